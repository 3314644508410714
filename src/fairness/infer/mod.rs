//! Which die made these values? It is assumed if the user has not said, or else asked about.
//!
//! An assumed die never convicts unless each of its faces was seen, and nothing else.

pub mod counted;
pub mod rivals;

use rustc_hash::FxHashMap;

use super::doubt::{Doubt, Result, listed, quoted, test_as};
use super::pearson::{holm, rough_p_value};
use super::{Checker, Model, Sample};
use crate::base::hint::{Change, Layout};
use counted::Counted;
use rivals::{COMMON_DICE, LARGEST_GUESSED, RIVALS, Rival, common_die, highest};

/// A rival must be so many times likelier, for each die in the log, to raise a doubt by itself.
const MUCH_LIKELIER: f64 = 100.0;
/// A little above the level of the test, since p-values may be rough or simulated.
const CONVICTING: f64 = 0.07;

struct Guess {
    die: Rival,
    /// The log itself says so, in a column of sizes or in the die's name.
    is_named: bool,
}

/// The samples of dice that were counted by value. Adds to the notes what it skips or reads anew.
pub fn samples(dice: &[Counted], skips: bool, notes: &mut Vec<String>) -> Result<Vec<Sample>> {
    let guesses = guess_all(dice, skips);
    let is_one_kind = guesses.iter().all(|guess| guess.die == guesses[0].die);
    let ask = |die: &Counted, guess: &Guess, message: String| {
        which_die(die, &guess.die, message, is_one_kind)
    };
    for (die, guess) in dice.iter().zip(&guesses) {
        if let Some(message) = misfit(die, guess, skips, dice.len()) {
            return Err(ask(die, guess, message));
        }
    }
    // A few rolls of each die may fit, and all of them together not.
    let together = (dice.len() > 1 && is_one_kind).then(|| Counted::pool(dice));
    if let Some(all) = &together
        && let Some(message) = misfit(all, &guesses[0], skips, 1)
    {
        return Err(ask(all, &guesses[0], message));
    }
    let mut models: FxHashMap<&str, Model> = FxHashMap::default();
    let mut samples = Vec::new();
    for (die, Guess { die: rival, .. }) in dice.iter().zip(&guesses) {
        if !models.contains_key(&rival.program[..]) {
            models.insert(&rival.program, Model::parse(&rival.program)?);
        }
        samples.push(sample(die, rival, &models[&rival.program[..]], notes));
    }
    for place in convicted(&samples)? {
        let (die, guess) = (&dice[place], &guesses[place]);
        if !guess.is_named
            && let Some(why) =
                weak_case(&die.counts, &together.as_ref().unwrap_or(die).counts, &guess.die)
        {
            let (whose, assumed) = (die.whose(), &guess.die.program);
            return Err(ask(
                die,
                guess,
                format!("{whose} would be biased for a {assumed}, but {why}"),
            ));
        }
    }
    Ok(samples)
}

/// Whether a check would find bias in any of them, or nearly so.
pub fn seem_biased(samples: &[Sample]) -> bool {
    let p_value = |sample: &Sample| {
        rough_p_value(sample.counts(), sample.model().faces().iter().map(|(_, chance)| *chance))
    };
    holm(&samples.iter().map(p_value).collect::<Vec<_>>()).iter().any(|&p| p < CONVICTING)
}

fn convicted(samples: &[Sample]) -> Result<Vec<usize>> {
    if !seem_biased(samples) {
        return Ok(Vec::new());
    }
    let reports = Checker::new().check(samples)?;
    Ok((0..reports.len()).filter(|&place| reports[place].p_adjusted < CONVICTING).collect())
}

pub fn refuse_mixed_sizes(dice: &[Counted], skips: bool) -> Result<()> {
    let guesses = guess_all(dice, skips);
    let Some(other) = guesses.iter().position(|it| it.die.program != guesses[0].die.program) else {
        return Ok(());
    };
    let describe = |place: usize| {
        format!("{} seems to be a {}", quoted(&dice[place].name), guesses[place].die.program)
    };
    Err(Doubt::unclear(format!("{}, and {}", describe(0), describe(other)))
        .help("dice of different sizes cannot be tested as one; test them apart")
        .or("if that is due to a slip", [Change::SkipInvalid])
        .or("if they are all the same die", [Change::Die(None)]))
}

fn guess_all(dice: &[Counted], skips: bool) -> Vec<Guess> {
    let sizes: Vec<usize> = dice.iter().map(|die| own_size(die, skips)).collect();
    let is_usual =
        |size: &usize| 2 * sizes.iter().filter(|&other| other == size).count() > sizes.len();
    let usual = COMMON_DICE.into_iter().find(is_usual);
    // In `d1`, `d2`, `d3` the dice are numbered.
    let are_sizes_named = dice.iter().all(|die| sides_in(&die.name) != Some(1));

    let mut guesses = Vec::new();
    for (die, own) in dice.iter().zip(sizes) {
        let values = &die.counts;
        let could_be = |&sides: &usize| {
            let top = if values[0] > 0 && sides == 10 { 10 } else { highest(values) };
            let chance_to_stay_low = (top as f64 / sides as f64).powf(die.rolls() as f64);
            own <= common_die(sides)
                && chance_to_stay_low * MUCH_LIKELIER * dice.len() as f64 >= 1.0
        };
        let in_name = sides_in(&die.name).filter(|_| are_sizes_named).filter(could_be);
        let named = die.sides.or(in_name.filter(|sides| (2..=LARGEST_GUESSED).contains(sides)));
        let sides = named.or(usual.filter(could_be)).unwrap_or(own);
        // In a set, no option could say that the 0 of one die is its 10.
        let has_zero = values[0] > 0 && values[sides] == 0 && (named.is_some() || dice.len() > 1);
        let is_tens = |it: &&Rival| it.is_tens() && it.slips(values) == 0 && highest(values) > 20;
        guesses.push(match RIVALS.iter().find(is_tens) {
            Some(tens) => Guess { die: tens.clone(), is_named: false },
            None if has_zero => Guess { die: Rival::with_zero(sides), is_named: named.is_some() },
            None => Guess { die: Rival::plain(sides), is_named: named.is_some() },
        });
    }
    guesses
}

/// The smallest common die that holds the values, or all but a few if those may be skipped.
fn own_size(die: &Counted, skips: bool) -> usize {
    let score = |sides: usize| Rival::plain(sides).score(&die.counts);
    // A tally may list faces that never came up.
    let mut size = common_die(highest(&die.first_lines));
    for smaller in COMMON_DICE.into_iter().filter(|_| skips && die.order.is_some()) {
        if score(smaller) > score(size) {
            size = smaller;
        }
    }
    size
}

/// The sides of the die in a name such as `red d20`.
pub fn sides_in(name: &str) -> Option<usize> {
    let lower = name.to_lowercase();
    let sides = |word: &str| word.trim_start_matches('1').strip_prefix('d')?.parse().ok();
    let mut found = lower.split([' ', '_', '(', ')']).filter_map(sides);
    found.next().filter(|_| found.next().is_none() && !name.contains(['+', '*', '/']))
}

/// Why the values do not fit the guess, which is one of so many.
fn misfit(die: &Counted, guess: &Guess, skips: bool, dice: usize) -> Option<String> {
    let (values, whose) = (&die.counts, die.whose());
    let margin = (MUCH_LIKELIER * dice as f64).ln();
    let is_much_likelier =
        |rival: &Rival| !guess.is_named && rival.score(values) > guess.die.score(values) + margin;
    let likelier = rivals::ranked(values).into_iter().next().filter(is_much_likelier);
    let stray =
        |of: &Rival| (0..values.len()).rfind(|&value| values[value] > 0 && !of.shows(value));
    let assumed = &guess.die.program;
    if let Some(best) = likelier.as_ref().filter(|it| it.program != *assumed) {
        let program = &best.program;
        return Some(match stray(best) {
            Some(value) => {
                let line = die.first_lines[value];
                format!(
                    "line {line}: {value} is a stray among {whose}, which otherwise fit {program}"
                )
            }
            None => format!("{whose} are more like those of {program} than of a {assumed}"),
        });
    }
    let may_skip = skips && likelier.is_none() && guess.die.slips(values) < die.rolls();
    let value = stray(&guess.die).filter(|_| !may_skip)?;
    Some(format!("line {}: {value} is not a face of a {assumed}", die.first_lines[value]))
}

/// Why bias in these values may be the fault of the assumption, and not of the die. Between its
/// lowest and highest face, it is enough that its set has shown each.
fn weak_case(values: &[u64], in_set: &[u64], assumed: &Rival) -> Option<String> {
    let ends = [assumed.faces[0].0, assumed.faces[assumed.faces.len() - 1].0];
    let is_seen = |value: usize| values[value] > 0 || in_set[value] > 0 && !ends.contains(&value);
    let unseen = assumed.faces.iter().filter(|(value, _)| !is_seen(*value));
    let unseen = listed(unseen.map(|(value, _)| value.to_string()));
    let is_likelier = |rival: &&Rival| rival.score(values) > assumed.score(values);
    if !unseen.is_empty() {
        Some(format!("{unseen} never came up"))
    } else if assumed.slips(values) > 0 {
        Some("it cannot show some of them".to_owned())
    } else if let Some(rival) = rivals::ranked(values).first().filter(is_likelier) {
        Some(format!("they fit {}", rival.program))
    } else {
        let smaller = rivals::smaller_in_mix(&assumed.counts(in_set))?;
        Some(format!("the rolls of a d{smaller} seem to be among them"))
    }
}

fn which_die(die: &Counted, assumed: &Rival, message: String, is_one_kind: bool) -> Doubt {
    let values = &die.counts;
    let mut doubt = Doubt::unclear(message);
    if !is_one_kind {
        doubt = doubt.help("if the dice differ, put each size in its name, as in `red d3`");
    }
    if 2 * values[11..].iter().sum::<u64>() > die.rolls() && highest(values) > 20 {
        doubt = doubt.or("if each digit is a roll", [Change::Layout(Layout::Digits)]);
    }
    let ranked = rivals::ranked(values);
    let is_close =
        |rival: &&Rival| rival.score(values) > ranked[0].score(values) - MUCH_LIKELIER.ln();
    let mut offered: Vec<&Rival> = ranked.iter().filter(is_close).take(3).collect();
    offered.extend(Some(assumed).filter(|it| it.slips(values) > 0));
    for rival in offered {
        let program = &rival.program;
        doubt = match rival.slips(values) {
            0 => doubt.or(format!("if {program} was rolled"), [test_as(program)]),
            _ => doubt.or(
                format!("if {program} was rolled, and the rest are no rolls"),
                [test_as(program), Change::SkipInvalid],
            ),
        };
    }
    if !is_one_kind {
        doubt = doubt.or("if it is a slip", [Change::SkipInvalid]);
    }
    doubt.or(
        format!("if you know what was rolled, be it a {} or another die", assumed.program),
        [Change::Die(None)],
    )
}

fn sample(die: &Counted, rival: &Rival, model: &Model, notes: &mut Vec<String>) -> Sample {
    let has_slips = rival.slips(&die.counts) > 0;
    let values: Vec<usize> = rival.faces.iter().map(|&(value, _)| value).collect();
    if has_slips {
        let strays = (0..die.counts.len()).filter(|&it| die.counts[it] > 0 && !rival.shows(it));
        let describe = |value: usize| {
            format!("{} × {value} (first on line {})", die.counts[value], die.first_lines[value])
        };
        let strays = listed(strays.map(describe));
        notes.push(format!("Skipped as invalid among {}: {strays}.", die.whose()));
    }
    if values.last() == Some(&0) {
        notes.push(format!("Among {}, a 0 was read as {}.", die.whose(), values.len()));
    }
    // The order was followed with the slips in it.
    let order = die.order.clone().filter(|_| !has_slips).map(|order| order.of_places(&values));
    Sample {
        name: die.name.clone(),
        model: model.clone(),
        counts: rival.counts(&die.counts),
        order,
    }
}
