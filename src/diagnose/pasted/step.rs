//! What each modifier does for each reader, and in which order.

use super::modifier::Written;
use super::reader::{Reader, Reading};
use crate::lang::ops::{Compare, Test};
use crate::lang::syntax::ast::{Selection, Stage};
use crate::lang::syntax::modifiers::{counted_dice, faces_of};
use crate::lang::throw::Explosion;

/// One thing that is done to the dice of a term.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    Reroll {
        once: bool,
        tests: Vec<Test<i64>>,
    },
    /// Reroll, once, at most `limit` of the dice that show `face`.
    RerollSome {
        limit: i64,
        face: i64,
    },
    Explode(Explosion, Option<Test<i64>>),
    /// Add a die for each match, but at most `limit`.
    AddSome {
        limit: i64,
        test: Test<i64>,
    },
    /// `min` or `max`, with its number.
    Clamp(&'static str, i64),
    Select(Selection, i64),
    KeepMatching(Test<i64>),
    DropMatching(Test<i64>),
    Count {
        success: Test<i64>,
        failure: Option<Test<i64>>,
    },
    /// Count the dice that leave this remainder when halved.
    CountParity(i64),
    /// Matching dice are worth -1, or with `negates` minus their face.
    Penalize {
        test: Test<i64>,
        negates: bool,
    },
    /// The total less `target`, or with `is_under` the other way around.
    Margin {
        target: i64,
        is_under: bool,
    },
    Multiply(i64),
}

impl Step {
    pub fn stage(&self) -> Stage {
        match self {
            Self::Reroll { .. } | Self::RerollSome { .. } => Stage::Reroll,
            Self::Explode(..) | Self::AddSome { .. } => Stage::Explode,
            Self::Clamp(..) => Stage::Clamp,
            Self::Select(..) | Self::KeepMatching(_) | Self::DropMatching(_) => Stage::Select,
            _ => Stage::Success,
        }
    }

    pub fn subtracts(&self) -> bool {
        matches!(
            self,
            Self::Count { failure: Some(_), .. } | Self::Penalize { .. } | Self::Margin { .. }
        )
    }
}

/// The steps of a term, in the order in which the reader takes them. `first` goes before all that
/// are written, and `is_alone` says that the term is the whole formula.
pub(super) fn steps(
    first: Option<Step>,
    written: &[Written<'_>],
    dice: &DiceText,
    is_alone: bool,
    reading: &mut Reading,
) -> Option<Vec<Step>> {
    let has_first = first.is_some();
    let mut term = Term { steps: Vec::from_iter(first), dice, is_alone, reading };
    for modifier in written {
        term.add(modifier)?;
    }
    let Term { mut steps, .. } = term;
    if steps.iter().rev().skip(1).any(|step| matches!(step, Step::Multiply(_))) {
        return None;
    }
    let merges = written.windows(2).any(|pair| merge(&pair[0], &pair[1]))
        || (has_first && written.first().is_some_and(|next| next.word.starts_with('k')));
    if reading.reader == Reader::Avrae && merges {
        reading.needs_program("merge neighbouring modifiers of one kind");
    }
    if reading.reader == Reader::DiceMaiden {
        // Rerolls and explosions come first, in the order in which they are written.
        steps.sort_by_key(|step| step.stage().max(Stage::Explode));
    } else if !reading.reader.goes_left_to_right() {
        put_in_order(&mut steps, reading);
    }
    Some(steps)
}

/// Whether Avrae makes one modifier of two, with another result than taking them in turn.
fn merge(first: &Written<'_>, second: &Written<'_>) -> bool {
    match (first.word, second.word) {
        ("p", "p") | ("ph", "pl") | ("pl", "ph") => false,
        ("k" | "kh" | "kl", "k" | "kh" | "kl") | ("p" | "ph" | "pl", "p" | "ph" | "pl") => true,
        (first, second) => first == "ra" && second == "ra",
    }
}

fn put_in_order(steps: &mut [Step], reading: &mut Reading) {
    for pair in steps.windows(2) {
        let (before, after) = (pair[0].stage(), pair[1].stage());
        let is_harmless = (before, after) == (Stage::Select, Stage::Clamp);
        if before > after && !is_harmless {
            reading.choose(format!("{} before {}", verbs(after).0, verbs(before).1));
        }
    }
    steps.sort_by_key(Step::stage);
}

fn verbs(stage: Stage) -> (&'static str, &'static str) {
    match stage {
        Stage::Reroll => ("reroll", "rerolling"),
        Stage::Explode => ("explode", "exploding"),
        Stage::Clamp => ("clamp", "clamping"),
        Stage::Select => ("keep or drop", "keeping or dropping"),
        Stage::Success | Stage::Failure => ("count", "counting"),
    }
}

struct Term<'a> {
    steps: Vec<Step>,
    dice: &'a DiceText,
    is_alone: bool,
    reading: &'a mut Reading,
}

impl Term<'_> {
    /// `None` if the reader would refuse the modifier, or what it does with it is not known.
    fn add(&mut self, written: &Written<'_>) -> Option<()> {
        let reader = self.reading.reader;
        let is_fate = self.dice.faces == Some((-1, 1));
        let suits_fate = matches!(written.word, "r" | "rr" | "k" | "kh" | "kl" | "d" | "dh" | "dl");
        if reader == Reader::Foundry && is_fate && !suits_fate {
            self.reading.surprise(format!("ignore `{}` on Fate dice", written.text));
            return Some(());
        }
        match written.word {
            "r" | "ir" | "e" | "ie" | "f" | "d" if reader == Reader::DiceMaiden => {
                self.add_dice_maidens(written)
            }
            "r" | "ro" | "rr" => self.reroll(written),
            "!" | "!!" | "!p" | "!o" | "x" | "xo" | "e" | "ra" => self.explode(written),
            "min" | "mi" => self.push(Step::Clamp("min", written.number?)),
            "max" | "ma" => self.push(Step::Clamp("max", written.number?)),
            "k" | "p" if reader == Reader::Avrae => self.select_matching(written),
            "k" | "kh" => self.select(Selection::KeepHighest, written),
            "kl" => self.select(Selection::KeepLowest, written),
            "d" | "dl" | "pl" => self.select(Selection::DropLowest, written),
            "dh" | "ph" => self.select(Selection::DropHighest, written),
            "s" | "sa" | "sd" => self.ignore(),
            "cs" | "cf" if reader == Reader::Roll20 => written.number.and_then(|_| self.ignore()),
            "cf" if reader.is_lenient() && self.counts() => self.subtract_failures(written),
            "" | "t" | "cs" | "cf" => self.count(written),
            "f" => self.subtract_failures(written),
            "df" if self.counts() => self.subtract_failures(written),
            _ if reader == Reader::Foundry => self.score(written),
            _ => None,
        }
    }

    /// Its numbers are thresholds: `r2` is 2 or less, and `e5` is 5 or more.
    fn add_dice_maidens(&mut self, written: &Written<'_>) -> Option<()> {
        let (lowest, highest) = self.dice.faces?;
        let value = written.number.unwrap_or(highest);
        let threshold = |compare, end| Test {
            compare: if value == end { Compare::Equal } else { compare },
            value,
        };
        let (low, high) =
            (threshold(Compare::AtMost, lowest), threshold(Compare::AtLeast, highest));
        let (phrase, step) = match written.word {
            "r" if value == lowest => {
                self.reading.choose("reroll once");
                return self.push(Step::Reroll { once: true, tests: vec![low] });
            }
            "r" => ("reroll once", Step::Reroll { once: true, tests: vec![low] }),
            "ir" => ("reroll until clear", Step::Reroll { once: false, tests: vec![low] }),
            "e" => ("explode only once", Step::Explode(Explosion::Once, Some(high))),
            "ie" => ("explode", Step::Explode(Explosion::Add, Some(high))),
            "f" => {
                if value != lowest {
                    self.reading.differ(format!("count {} as failures", counted_dice(low)));
                }
                return self.subtract_failures(&Written { sign: "<=", ..*written });
            }
            // `2d6 d8` has lost its `+`.
            _ if self.dice.size.is_some_and(|size| size <= value) => return None,
            _ => return self.select(Selection::DropLowest, written),
        };
        let test = if written.word.ends_with('r') { low } else { high };
        self.reading.differ(format!("{phrase} on {}", faces_of(test)));
        self.push(step)
    }

    fn push(&mut self, step: Step) -> Option<()> {
        self.steps.push(step);
        Some(())
    }

    fn counts(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Count { .. }))
    }

    fn ignore(&mut self) -> Option<()> {
        self.reading.choose("leave out what only changes the display");
        Some(())
    }

    /// The modifier's test. A bare number compares by `bare`.
    fn test(&self, written: &Written<'_>, bare: Compare) -> Option<Test<i64>> {
        let is_foundrys = matches!(written.word, "cs" | "cf" | "df" | "x" | "xo");
        let step = if self.reading.reader.is_like_roll20() && !is_foundrys { 0 } else { 1 };
        let number = written.number?;
        let (compare, value) = match written.sign {
            "<" => (Compare::AtMost, number.checked_sub(step)?),
            ">" => (Compare::AtLeast, number.checked_add(step)?),
            "<=" => (Compare::AtMost, number),
            ">=" => (Compare::AtLeast, number),
            "=" => (Compare::Equal, number),
            _ => (bare, number),
        };
        Some(Test { compare, value })
    }

    fn reroll(&mut self, written: &Written<'_>) -> Option<()> {
        let reader = self.reading.reader;
        let r_is_once =
            matches!(reader, Reader::Foundry | Reader::Guess { rerolls_once: true, .. });
        let once = written.word == "ro" || (written.word == "r" && r_is_once);
        let ones = Test { compare: Compare::Equal, value: 1 };
        let test =
            if written.number.is_some() { self.test(written, Compare::Equal)? } else { ones };
        let how = if once { "once" } else { "until clear" };
        if let Some(limit) = written.limit {
            let phrase = format!("reroll at most {limit} of the {}", counted_dice(test));
            if !once || test.compare != Compare::Equal {
                self.reading.needs_program(&phrase);
            }
            self.reading.surprise(phrase);
            return self.push(Step::RerollSome { limit, face: test.value });
        }
        if written.number.is_none() || matches!(written.sign, "<" | ">") {
            self.reading.choose(format!("reroll {how} on {}", faces_of(test)));
        } else if written.word == "r" {
            self.reading.choose(format!("reroll {how}"));
        }
        if reader != Reader::Foundry
            && let Some(Step::Reroll { once: same, tests }) = self.steps.last_mut()
            && *same == once
        {
            tests.push(test);
            return Some(());
        }
        self.push(Step::Reroll { once, tests: vec![test] })
    }

    fn explode(&mut self, written: &Written<'_>) -> Option<()> {
        let reader = self.reading.reader;
        let test = self.test(written, Compare::Equal);
        let highest = self.dice.faces.map(|(_, highest)| highest);
        let is_x_and_number = written.word == "x" && written.sign.is_empty() && test.is_some();
        if reader.is_lenient() && is_x_and_number && highest.is_some() && written.number > highest {
            self.reading.choose("multiply");
            return self.push(Step::Multiply(written.number?));
        }
        let style = match written.word {
            "!!" => Explosion::Compound,
            "!p" => Explosion::Penetrate,
            "!o" | "xo" => Explosion::Once,
            _ => Explosion::Add,
        };
        if let Some(limit) = if written.word == "ra" { Some(1) } else { written.limit } {
            let phrase = format!("explode at most {limit} of the {}", counted_dice(test?));
            // With more, the added dice could use some up.
            if limit > 1 && style != Explosion::Once {
                self.reading.needs_program(&phrase);
            }
            self.reading.surprise(phrase);
            return self.push(Step::AddSome { limit, test: test? });
        }
        if written.word == "!" && written.sign == "=" {
            self.reading.differ(format!("explode on {}", faces_of(test?)));
        } else if is_x_and_number || matches!(written.sign, "<" | ">") {
            self.reading.choose(format!("explode on {}", faces_of(test?)));
        }
        if reader != Reader::Foundry && self.merge_explosion(style, test) {
            return Some(());
        }
        self.push(Step::Explode(style, test))
    }

    /// Joins `!5!6` into `!>=5`, since a term of this language explodes on one test.
    fn merge_explosion(&mut self, style: Explosion, test: Option<Test<i64>>) -> bool {
        let Some(Step::Explode(same, earlier)) = self.steps.last_mut() else { return false };
        let highest = self.dice.faces.map(|(_, highest)| highest);
        let lowest_match = |test: Option<Test<i64>>| match test {
            None => highest,
            Some(Test { compare: Compare::Equal, value }) => Some(value),
            Some(_) => None,
        };
        if let (Some(a), Some(b)) = (lowest_match(*earlier), lowest_match(test))
            && *same == style
            && a.abs_diff(b) == 1
            && Some(a.max(b)) == highest
        {
            let both = Test { compare: Compare::AtLeast, value: a.min(b) };
            *earlier = Some(both);
            self.reading.choose(format!("explode on {}", faces_of(both)));
        } else {
            self.reading.needs_program("explode on several tests at once");
        }
        true
    }

    fn select(&mut self, selection: Selection, written: &Written<'_>) -> Option<()> {
        let mut count = written.number.unwrap_or(1);
        if self.reading.reader == Reader::Foundry {
            if count == 0 {
                self.reading.surprise(format!("read the 0 of `{}` as 1", written.text));
                count = 1;
            }
            let keeps_size = |step: &Step| matches!(step.stage(), Stage::Reroll | Stage::Clamp);
            let takes_all = self.dice.size.is_some_and(|size| size <= count);
            if written.word.starts_with('d') && takes_all && self.steps.iter().all(keeps_size) {
                self.reading.surprise("drop no dice when asked to drop them all");
                return Some(());
            }
        }
        self.push(Step::Select(selection, count))
    }

    fn select_matching(&mut self, written: &Written<'_>) -> Option<()> {
        let test = self.test(written, Compare::Equal)?;
        if written.word == "k" {
            self.reading.surprise(format!("keep only the {}", counted_dice(test)));
            return self.push(Step::KeepMatching(test));
        }
        self.reading.differ(format!("drop the {}", counted_dice(test)));
        self.push(Step::DropMatching(test))
    }

    fn count(&mut self, written: &Written<'_>) -> Option<()> {
        let bare = if written.word == "t" { Compare::AtLeast } else { Compare::Equal };
        let success = self.test(written, bare)?;
        let phrase = format!("count {}", counted_dice(success));
        if written.word.is_empty() {
            // For a single die, counting it and comparing it come to the same.
            let is_same = self.is_alone && self.keeps_one() && matches!(written.sign, "<=" | ">=");
            if is_same { self.reading.choose(phrase) } else { self.reading.differ(phrase) }
        } else if written.word != "t" || matches!(written.sign, "<" | ">") {
            self.reading.choose(phrase);
        }
        self.push(Step::Count { success, failure: None })
    }

    fn keeps_one(&self) -> bool {
        match self.steps.last() {
            Some(Step::Select(Selection::KeepHighest | Selection::KeepLowest, kept)) => *kept == 1,
            Some(Step::Explode(..)) => false,
            _ => self.dice.size == Some(1),
        }
    }

    fn subtract_failures(&mut self, written: &Written<'_>) -> Option<()> {
        let mut test = self.test(written, Compare::Equal);
        let (success, failure) = self.steps.iter_mut().find_map(|step| match step {
            Step::Count { success, failure: failure @ None } => Some((*success, failure)),
            _ => None,
        })?;
        if test.is_none() && written.word == "df" {
            test = misses(success);
        }
        let test = test?;
        if written.word == "df" && (success.passes(test.value) || test.passes(success.value)) {
            self.reading.needs_program("let a failure cancel a success on the same die");
        }
        *failure = Some(test);
        if written.word != "f" || matches!(written.sign, "<" | ">") {
            self.reading.choose(format!("count {} as failures", counted_dice(test)));
        }
        Some(())
    }

    /// Foundry's other ways to score the dice.
    fn score(&mut self, written: &Written<'_>) -> Option<()> {
        if let "even" | "odd" = written.word {
            self.reading.choose(format!("count the {} dice", written.word));
            return self.push(Step::CountParity(i64::from(written.word == "odd")));
        }
        if written.word == "ms" {
            let (target, is_under) = (written.number?, written.sign.starts_with('<'));
            let side = if is_under { "under" } else { "over" };
            self.reading.choose(format!("take the margin {side} {target}"));
            return self.push(Step::Margin { target, is_under });
        }
        let (test, negates) = (self.test(written, Compare::Equal)?, written.word == "sf");
        let worth = if negates { "minus their face" } else { "-1" };
        self.reading.choose(format!("make {} worth {worth}", counted_dice(test)));
        self.push(Step::Penalize { test, negates })
    }
}

/// The test for the faces that miss a target.
fn misses(target: Test<i64>) -> Option<Test<i64>> {
    let (compare, value) = match target.compare {
        Compare::AtLeast => (Compare::AtMost, target.value.checked_sub(1)?),
        Compare::AtMost => (Compare::AtLeast, target.value.checked_add(1)?),
        _ => return None,
    };
    Some(Test { compare, value })
}

/// What the steps start from.
pub(super) struct DiceText {
    /// A dice term, a group, or a call that gives a pool.
    pub text: String,
    /// One die of a dice term, such as `d6`.
    pub die: Option<String>,
    /// Its lowest and highest face.
    pub faces: Option<(i64, i64)>,
    pub size: Option<i64>,
}
