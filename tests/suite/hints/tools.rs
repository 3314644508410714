//! Random rolls in the spelling of Foundry, Roll20 and Avrae, and their means by brute force.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::rngs::StdRng;

/// Less likely chains of explosions are left out.
const NEGLIGIBLE: f64 = 1e-11;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Foundry,
    Roll20,
    Avrae,
}

/// A comparison as it is written; an empty sign is equality.
#[derive(Clone, Copy)]
struct Test(&'static str, i64);

#[derive(Clone, Copy)]
enum Modifier {
    RerollOnce(Test),
    Reroll(Test),
    Explode(Test),
    KeepHighest(usize),
    DropLowest(usize),
    KeepMatching(Test),
    Count(Test),
}

pub struct Term {
    tool: Tool,
    count: usize,
    sides: i64,
    modifiers: Vec<Modifier>,
}

/// The chance of each sorted handful of dice.
type Hands = BTreeMap<Vec<i64>, f64>;

impl Term {
    pub fn random(tool: Tool, rng: &mut StdRng) -> Self {
        let (count, sides) = (rng.random_range(2..=3), rng.random_range(5..=6));
        let low = [Test("", 1), Test("", 2), Test("<", 2), Test("<", 3)][rng.random_range(0..4)];
        let top = if tool == Tool::Roll20 { Test(">", sides) } else { Test(">", sides - 1) };
        let high = [Test("", sides), top][rng.random_range(0..2)];
        let middle = Test(["<", ">"][rng.random_range(0..2)], rng.random_range(3..=4));
        let mut modifiers = vec![
            [Modifier::RerollOnce(low), Modifier::Reroll(low)][rng.random_range(0..2)],
            Modifier::Explode(high),
            [Modifier::KeepHighest(2), Modifier::DropLowest(1)][rng.random_range(0..2)],
        ];
        if tool == Tool::Avrae && rng.random_bool(0.3) {
            modifiers[2] = Modifier::KeepMatching([middle, high][rng.random_range(0..2)]);
        }
        modifiers.swap(rng.random_range(0..3), rng.random_range(0..3));
        // Whether Roll20 rerolls the dice that explosions add is not known.
        if tool == Tool::Roll20 {
            let explodes = rng.random_bool(0.5);
            modifiers.retain(|modifier| match modifier {
                Modifier::RerollOnce(_) | Modifier::Reroll(_) => !explodes,
                Modifier::Explode(_) => explodes,
                _ => true,
            });
        }
        modifiers.retain(|_| rng.random_bool(0.7));
        if tool != Tool::Avrae && rng.random_bool(0.4) {
            modifiers.push(Modifier::Count(middle));
        }
        Self { tool, count, sides, modifiers }
    }

    pub fn text(&self) -> String {
        let mut text = format!("{}d{}", self.count, self.sides);
        for modifier in &self.modifiers {
            // The spellings of Foundry, Roll20 and Avrae.
            let (words, Test(sign, number)) = match *modifier {
                Modifier::RerollOnce(test) => (["r", "ro", "ro"], test),
                Modifier::Reroll(test) => (["rr", "r", "rr"], test),
                Modifier::Explode(test) => (["x", "!", "e"], test),
                Modifier::KeepHighest(n) => (["kh", "k", "kh"], Test("", n as i64)),
                Modifier::DropLowest(n) => (["dl", "d", "pl"], Test("", n as i64)),
                Modifier::KeepMatching(test) => (["", "", "k"], test),
                Modifier::Count(test) => (["cs", "", ""], test),
            };
            text += &format!("{}{sign}{number}", words[self.tool as usize]);
        }
        text
    }

    pub fn mean(&self) -> f64 {
        let mut modifiers = self.modifiers.clone();
        if self.tool == Tool::Roll20 {
            modifiers.sort_by_key(|modifier| match modifier {
                Modifier::RerollOnce(_) | Modifier::Reroll(_) | Modifier::Explode(_) => 0,
                Modifier::Count(_) => 2,
                _ => 1,
            });
        }
        let mut hands = Hands::from([(Vec::new(), 1.0)]);
        for _ in 0..self.count {
            hands = joined(&hands, &self.die(|_| true));
        }
        for modifier in modifiers {
            let mut next = Hands::new();
            for (hand, chance) in &hands {
                for (after, then) in self.apply(modifier, hand) {
                    *next.entry(after).or_default() += chance * then;
                }
            }
            hands = next;
        }
        hands.iter().map(|(hand, chance)| hand.iter().sum::<i64>() as f64 * chance).sum()
    }

    fn passes(&self, Test(sign, number): Test, face: i64) -> bool {
        let is_included = face == number && (sign.is_empty() || self.tool == Tool::Roll20);
        is_included || (sign == "<" && face < number) || (sign == ">" && face > number)
    }

    /// One die that is rolled until it shows an allowed face.
    fn die(&self, is_allowed: impl Fn(i64) -> bool) -> Hands {
        let faces: Vec<i64> = (1..=self.sides).filter(|&face| is_allowed(face)).collect();
        faces.iter().map(|&face| (vec![face], 1.0 / faces.len() as f64)).collect()
    }

    /// One die with all that its explosions add.
    fn exploding_die(&self, test: Test) -> Hands {
        let mut done = Hands::new();
        let mut going = Hands::from([(Vec::new(), 1.0)]);
        while !going.is_empty() {
            let mut next = Hands::new();
            for face in 1..=self.sides {
                let rolled = joined(&going, &Hands::from([(vec![face], 1.0 / self.sides as f64)]));
                let into = if self.passes(test, face) { &mut next } else { &mut done };
                for (hand, chance) in rolled {
                    *into.entry(hand).or_default() += chance;
                }
            }
            going = next;
        }
        done
    }

    /// One pass of a modifier over a hand.
    fn apply(&self, modifier: Modifier, hand: &[i64]) -> Hands {
        let split = |test| hand.iter().partition::<Vec<i64>, _>(|&&face| self.passes(test, face));
        let (kept, added, die) = match modifier {
            Modifier::RerollOnce(test) => (split(test).1, split(test).0.len(), self.die(|_| true)),
            Modifier::Reroll(test) => {
                (split(test).1, split(test).0.len(), self.die(|face| !self.passes(test, face)))
            }
            Modifier::Explode(test) => {
                (hand.to_vec(), split(test).0.len(), self.exploding_die(test))
            }
            Modifier::KeepHighest(n) => {
                (hand[hand.len().saturating_sub(n)..].to_vec(), 0, Hands::new())
            }
            Modifier::DropLowest(n) => (hand[n..].to_vec(), 0, Hands::new()),
            Modifier::KeepMatching(test) => (split(test).0, 0, Hands::new()),
            Modifier::Count(test) => (vec![split(test).0.len() as i64], 0, Hands::new()),
        };
        (0..added).fold(Hands::from([(kept, 1.0)]), |hands, _| joined(&hands, &die))
    }
}

fn joined(left: &Hands, right: &Hands) -> Hands {
    let mut both = Hands::new();
    for (a, p) in left {
        for (b, q) in right.iter().filter(|(_, q)| p * *q > NEGLIGIBLE) {
            let mut hand = [&a[..], &b[..]].concat();
            hand.sort_unstable();
            *both.entry(hand).or_default() += p * q;
        }
    }
    both
}
