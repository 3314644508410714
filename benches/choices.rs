//! Best play against solvers that are written for one game, on one thread and in the same run.

use std::collections::HashMap;
use std::time::Instant;

use astragal::strategy::Strategist;
use astragal::{Program, Simulator, Template, games};

const GOAL: usize = 100;

/// The first player's chance in Pig. The turns of two scores depend only on each other and on larger scores.
fn pig() -> f64 {
    let mut at_start = [[0.5; GOAL]; GOAL];
    for low in (0..GOAL).rev() {
        for high in (low..GOAL).rev() {
            loop {
                let before = at_start[low][high];
                at_start[high][low] = pig_turn(high, &at_start[low]);
                at_start[low][high] = pig_turn(low, &at_start[high]);
                if (at_start[low][high] - before).abs() < 1e-14 {
                    break;
                }
            }
        }
    }
    at_start[0][0]
}

/// `replies` has the opponent's chance against each score that the player could bank.
fn pig_turn(score: usize, replies: &[f64; GOAL]) -> f64 {
    let mut wins = [1.0; GOAL + 6];
    for total in (score..GOAL).rev() {
        let rolling =
            (1.0 - replies[score] + wins[total + 2..=total + 6].iter().sum::<f64>()) / 6.0;
        wins[total] = rolling.max(1.0 - replies[total]);
    }
    wins[score]
}

/// Every pool of up to five dice, smallest first.
struct Hands {
    dice: Vec<Vec<usize>>,
    /// For each pool, those with one die more, and those with one less.
    larger: Vec<Vec<usize>>,
    smaller: Vec<Vec<usize>>,
}

impl Hands {
    fn new() -> Self {
        let mut hands =
            Self { dice: vec![Vec::new()], larger: Vec::new(), smaller: vec![Vec::new()] };
        let mut places = HashMap::new();
        while hands.dice[hands.larger.len()].len() < 5 {
            let (from, mut larger) = (hands.larger.len(), Vec::new());
            for face in 1..=6 {
                let mut dice = [&hands.dice[from][..], &[face]].concat();
                dice.sort_unstable();
                let place = *places.entry(dice.clone()).or_insert(hands.dice.len());
                if place == hands.dice.len() {
                    hands.dice.push(dice);
                    hands.smaller.push(Vec::new());
                }
                hands.smaller[place].push(from);
                larger.push(place);
            }
            hands.larger.push(larger);
        }
        hands
    }

    /// The worth of a turn, given that of each final hand.
    fn turn(&self, worths: &mut [f64]) -> f64 {
        for throws_left in (0..3).rev() {
            for (place, larger) in self.larger.iter().enumerate().rev() {
                worths[place] = larger.iter().map(|&it| worths[it]).sum::<f64>() / 6.0;
            }
            for (place, smaller) in self.smaller.iter().enumerate().filter(|_| throws_left > 0) {
                worths[place] = smaller.iter().map(|&it| worths[it]).fold(worths[place], f64::max);
            }
        }
        worths[0]
    }
}

/// What five sorted dice score in each box.
fn scores(dice: &[usize], is_joker: bool) -> [usize; 13] {
    let count = |face| dice.iter().filter(|&&die| die == face).count();
    let (sum, most) = (dice.iter().sum(), (1..=6).map(count).max().unwrap_or(0));
    let has_run = |length| (1..=7 - length).any(|low| (low..low + length).all(|it| count(it) > 0));
    let is_full_house = most == 3 && (1..=6).any(|face| count(face) == 2);
    let pay = |holds: bool, points| if holds { points } else { 0 };
    let mut scores = std::array::from_fn(|place| (place + 1) * count(place + 1));
    scores[6..].copy_from_slice(&[
        pay(most >= 3, sum),
        pay(most >= 4, sum),
        pay(is_joker || is_full_house, 25),
        pay(is_joker || has_run(4), 30),
        pay(is_joker || has_run(5), 40),
        pay(most == 5, 50),
        sum,
    ]);
    scores
}

struct Yahtzee {
    hands: Hands,
    /// For each hand, without a joker and with one.
    scores: Vec<[[usize; 13]; 2]>,
    known: Vec<Option<f64>>,
}

impl Yahtzee {
    fn solve() -> f64 {
        let hands = Hands::new();
        let scores =
            hands.dice.iter().map(|dice| [false, true].map(|it| scores(dice, it))).collect();
        Self { hands, scores, known: vec![None; 1 << 20] }.worth((1 << 13) - 1, 0, false)
    }

    #[inline]
    fn worth(&mut self, open: usize, upper: usize, has_fifty: bool) -> f64 {
        let key = open << 7 | upper << 1 | usize::from(has_fifty);
        self.known[key].unwrap_or_else(|| {
            let worth = self.turn(open, upper, has_fifty);
            *self.known[key].insert(worth)
        })
    }

    #[inline(never)]
    fn turn(&mut self, open: usize, upper: usize, has_fifty: bool) -> f64 {
        let mut worths = vec![0.0f64; self.scores.len()];
        for (hand, best) in worths.iter_mut().enumerate().skip(self.hands.larger.len()) {
            let (lowest, highest) = (self.hands.dice[hand][0], self.hands.dice[hand][4]);
            let is_joker = lowest == highest && open & (1 << 11 | 1 << (lowest - 1)) == 0;
            let extra = if lowest == highest && has_fifty { 100 } else { 0 };
            for place in (0..13).filter(|place| open & 1 << place != 0) {
                let gain = self.scores[hand][usize::from(is_joker)][place];
                let new_upper = if place < 6 { (upper + gain).min(63) } else { upper };
                let bonus = if upper < 63 && new_upper == 63 { 35 } else { 0 };
                let rest = self.worth(
                    open - (1 << place),
                    new_upper,
                    has_fifty || place == 11 && gain > 0,
                );
                *best = best.max((gain + bonus + extra) as f64 + rest);
            }
        }
        self.hands.turn(&mut worths)
    }
}

fn compare(game: &str, runs: usize, by_hand: fn() -> f64) {
    let measure = |solve: &dyn Fn() -> f64| {
        let timed = |_| {
            let start = Instant::now();
            let value = solve();
            (start.elapsed().as_secs_f64(), value)
        };
        (0..runs)
            .map(timed)
            .fold((f64::MAX, 0.0), |best, run| if run.0 < best.0 { run } else { best })
    };
    let program =
        Program::parse(games::find(game).expect("it is bundled").source()).expect("it is valid");
    let (theirs, their_value) = measure(&by_hand);
    let (ours, value) = measure(&|| Strategist::new().solve(&program).expect("it fits").value());
    assert!((value - their_value).abs() < 1e-9, "{game}: the values are {value} and {their_value}");
    println!("{game:18} {value:10.6} {theirs:8.2} s {ours:8.2} s {:6.1}x", ours / theirs);
}

/// What it costs to use a large game, each as a share of solving it.
fn use_a_large_game() {
    const PLAYS: u64 = 10_000;
    let source = games::find("yahtzee-solitaire").expect("it is bundled").source();
    let template = Template::parse(source).expect("it is valid");
    let seconds = |task: &dyn Fn(&Program)| {
        let program = template.with(&[("boxes", "pool(3..13)")]).expect("it is valid");
        let start = Instant::now();
        task(&program);
        start.elapsed().as_secs_f64()
    };
    let solving = seconds(&|game| drop(Strategist::new().solve(game).expect("it fits")));
    let playing =
        seconds(&|game| drop(Simulator::new(1).threads(1).run(game, PLAYS).expect("it fits")));
    let at = [("open", "3,7,9,13"), ("upper", "40"), ("fifty", "0")];
    let asking = seconds(&|game| drop(Strategist::new().solve_at(game, &at).expect("it fits")));
    println!("\nYahtzee with eleven boxes is solved in {solving:.2} s.");
    println!("Solved and played {PLAYS} times: {:.2}x", playing / solving);
    println!("Solved from a position with four boxes: {:.2}x", asking / solving);
}

fn main() {
    println!("                        value    by hand   astragal   ratio");
    compare("pig-for-two", 3, pig);
    compare("yahtzee-solitaire", 1, Yahtzee::solve);
    use_a_large_game();
}
