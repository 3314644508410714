//! Makes samples of the counted dice. If no die was named, it assumes one, or refuses to.
//!
//! An assumed die must not convict: where another die explains the values much better, or at all
//! better when the assumed one would be called biased, the user is asked.

use rustc_hash::FxHashMap;

use super::column;
use super::die::{Die, could_be, pool, refuse_mixed_sizes};
use super::doubt::{Doubt, Result, listed, past_limit, quoted, test_as};
use super::faces::{LARGEST_GUESSED, common_die};
use super::headings::sides_in;
use super::reader::{Log, LogReader};
use super::rivals::{MUCH_LIKELIER, RIVALS, Rival, highest, smaller_in_mix};
use super::table::{Column, Table};
use crate::base::hint::{Change, Hint};
use crate::fairness::model::Model;
use crate::fairness::sample::{MAX_ROLLS, Sample};

/// A little above the level of the test, since the fit is a rough p-value.
const CONVICTING_FIT: f64 = 0.07;

/// `columns` is the table, if each die is one of its columns.
pub fn add_samples(
    log: &mut Log,
    mut dice: Vec<Die>,
    options: &LogReader,
    columns: Option<&Table<'_>>,
) -> Result<()> {
    if dice.iter().map(Die::rolls).fold(0, u64::saturating_add) > MAX_ROLLS {
        return Err(past_limit("the counts add up to more than 1e15").into());
    }
    if options.pooled && dice.len() > 1 {
        log.notes.push(format!(
            "The {} dice are tested as one, with no check of their order.",
            dice.len()
        ));
        let all = pool(&dice);
        if options.die.is_none() {
            refuse_mixed_sizes(&dice, &all)?;
        }
        dice = vec![all];
    }
    if let Some(model) = &options.die {
        for Die { name, counts, order, .. } in dice {
            log.samples.push(Sample { name, model: model.clone(), counts, order });
        }
        return Ok(());
    }
    let set = Set::new(&dice, options.skip_invalid);
    let assumed: Vec<Option<Rival>> = dice.iter().map(|die| set.assume(die)).collect();
    if let Some(doubtful) = assumed.iter().position(Option::is_none) {
        let mut doubt = set.doubt(&dice[doubtful]);
        if let Some(table) = columns {
            let sure = dice.iter().zip(&assumed).filter(|(_, rival)| rival.is_some());
            let sure: Vec<Column<'_>> = sure.map(|(die, _)| table.column(die.place.1)).collect();
            if !sure.is_empty() {
                doubt = doubt.or("if it is to be left out", column::choose(&sure));
            }
        }
        return Err(doubt);
    }
    let mut models: FxHashMap<String, Model> = FxHashMap::default();
    for (die, rival) in dice.into_iter().zip(assumed.into_iter().flatten()) {
        if !models.contains_key(&rival.program) {
            models.insert(rival.program.clone(), Model::parse(&rival.program)?);
        }
        let sample = sample(die, &rival, models[&rival.program].clone(), &mut log.notes);
        log.samples.push(sample);
    }
    log.notes.push(describe(&log.samples));
    if models.len() == 1 {
        log.hints.insert(0, Hint::new("if it is another die", [Change::Die(None)]));
    }
    Ok(())
}

/// What is known of all the dice of a log together.
struct Set<'a> {
    dice: &'a [Die],
    /// The size that most of the dice have.
    usual: Option<usize>,
    /// `d1`, `d2`, `d3` are numbers, not sizes.
    are_sizes_named: bool,
    skips: bool,
}

impl<'a> Set<'a> {
    fn new(dice: &'a [Die], skips: bool) -> Self {
        let mut sizes: Vec<usize> =
            dice.iter().map(|die| common_die(highest(&die.first_lines))).collect();
        sizes.sort_unstable();
        let median = sizes[sizes.len() / 2];
        let is_usual = 2 * sizes.iter().filter(|&&size| size == median).count() > sizes.len();
        Self {
            dice,
            usual: is_usual.then_some(median),
            are_sizes_named: dice.iter().all(|die| sides_in(&die.name) != Some(1)),
            skips,
        }
    }

    /// The sides that its name gives, if they fit.
    fn named_sides(&self, die: &Die) -> Option<usize> {
        let sides = sides_in(&die.name)
            .filter(|sides| self.are_sizes_named && (2..=LARGEST_GUESSED).contains(sides))?;
        let fits = |has_zero| Rival::sized(sides, has_zero).score(&die.counts).is_finite();
        (fits(false) || fits(true)).then_some(sides)
    }

    /// The die that the values are taken for, before any doubt.
    fn first_thought(&self, die: &Die) -> Rival {
        let values = &die.counts;
        let is_tens = |it: &&Rival| it.is_tens() && it.slips(values) == 0 && highest(values) > 20;
        if let Some(tens) = RIVALS.iter().find(is_tens) {
            return tens.clone();
        }
        let named = self.named_sides(die);
        let usual = self.usual.filter(|&sides| could_be(die, sides, self.dice.len()));
        // A tally may list faces that never came up.
        let sides = named.or(usual).unwrap_or(common_die(highest(&die.first_lines)));
        // In a set, no option could say that the 0 of one die is its 10.
        let is_zero_known = named.is_some() || self.dice.len() > 1 && values[sides] == 0;
        Rival::sized(sides, values[0] > 0 && is_zero_known)
    }

    /// The rivals that can explain the values, the best first, with their scores.
    fn ranked(&self, die: &Die) -> Vec<(f64, Rival)> {
        let mut rivals = RIVALS.clone();
        let top = highest(&die.counts).max(2);
        if common_die(top) != top && self.named_sides(die).is_none() {
            rivals.push(Rival::plain(top));
        }
        rivals.extend(Rival::with_bonus(&die.counts));
        let mut ranked: Vec<(f64, Rival)> =
            rivals.into_iter().map(|it| (it.score(&die.counts), it)).collect();
        ranked.retain(|(score, _)| score.is_finite());
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked
    }

    fn assume(&self, die: &Die) -> Option<Rival> {
        let (values, first) = (&die.counts, self.first_thought(die));
        let ranked = self.ranked(die);
        let dice = self.dice.len() as f64;
        let is_sure = |rival: &Rival| {
            let margin = if rival.fit(values) < CONVICTING_FIT / dice {
                1e-9
            } else {
                (MUCH_LIKELIER * dice).ln()
            };
            let score = rival.score(values);
            ranked.iter().all(|(other, _)| *other <= score + margin + 1e-12 * score.abs())
        };
        if (first.slips(values) == 0 || self.skips)
            && is_sure(&first)
            && smaller_in_mix(values, &first, self.dice.len()).is_none()
        {
            return Some(first);
        }
        let (_, best) = ranked.first()?;
        (self.skips && best.is_common() && best.slips(values) > 0).then(|| best.clone())
    }

    fn doubt(&self, die: &Die) -> Doubt {
        let (values, first) = (&die.counts, self.first_thought(die));
        let ranked = self.ranked(die);
        let (whose, top, assumed) = (die.whose(), highest(values), &first.program);
        let best = ranked.first().map(|(_, rival)| rival);
        let is_slip =
            |value: usize| best.is_some_and(|it| it.faces.iter().all(|face| face.0 != value));
        let slip = (0..values.len()).rfind(|&value| values[value] > 0 && is_slip(value));
        let mut doubt = Doubt::unclear(match slip {
            _ if let Some(smaller) = smaller_in_mix(values, &first, self.dice.len()) => {
                let message =
                    format!("{whose} look like those of a d{smaller} and a {assumed} together");
                return Doubt::unclear(message)
                    .help("give each die a column or a label of its own")
                    .or("if each column is a die", [Change::ReadAsColumns])
                    .or(format!("if it is one {assumed}"), [test_as(assumed)]);
            }
            Some(slip) => format!(
                "line {}: {slip} is a stray among {whose}, which otherwise fit {}",
                die.first_lines[slip],
                best.map_or(assumed, |best| &best.program)
            ),
            _ if values[0] > 0 => {
                format!("line {}: no common die has the face 0", die.first_lines[0])
            }
            _ if first.faces.len() > top => {
                format!(
                    "{whose} stop at {top} in {} rolls, so it may not be a {assumed}",
                    die.rolls()
                )
            }
            _ => format!("{whose} are more like those of another die than of a {assumed}"),
        });

        let margin = (MUCH_LIKELIER * self.dice.len() as f64).ln();
        let is_close = |rival: &Rival, die: &Die| {
            let best = self.ranked(die).first().map_or(0.0, |(score, _)| *score);
            rival.score(&die.counts) >= best - margin
        };
        // A die of an odd size is only worth a thought if it looks fair.
        let is_odd = |rival: &Rival| RIVALS.iter().all(|known| known.program != rival.program);
        let is_live = |it: &&Rival| {
            is_close(it, die)
                && (it.faces != first.faces || slip.is_some())
                && (!is_odd(it) || it.fit(values) > 1e-3)
        };
        let offered: Vec<&Rival> =
            ranked.iter().map(|(_, rival)| rival).filter(is_live).take(3).collect();
        for rival in &offered {
            let has_slips = self.dice.iter().any(|die| rival.slips(&die.counts) > 0);
            if self.dice.iter().all(|die| is_close(rival, die)) {
                let condition = format!(
                    "{}{}",
                    rival.condition,
                    if has_slips { ", with some slips" } else { "" }
                );
                let mut changes = vec![test_as(&rival.program)];
                changes.extend(has_slips.then_some(Change::SkipInvalid));
                doubt = doubt.or(condition, changes);
            }
        }
        if slip.is_some() && doubt.readings.is_empty() {
            doubt = doubt.or("if it is a slip", [Change::SkipInvalid]);
        }
        // The assumed die may be so loaded that its top faces are rare, but not a fifth of it.
        let is_one_size =
            self.dice.iter().all(|die| common_die(highest(&die.first_lines)) == first.faces.len());
        let reach = best.map_or(top, |best| best.faces.len().min(top));
        let has_few_slips = best.is_some_and(|best| (1..4).contains(&best.slips(values)));
        if is_one_size
            && !has_few_slips
            && first.slips(values) == 0
            && (10 * reach >= 7 * first.faces.len() || die.order.is_none())
        {
            doubt = doubt.or(format!("if it is a {assumed} all the same"), [test_as(assumed)]);
        }
        if self.dice.len() > 1 && !is_one_size {
            return doubt.help(
                "in a set of different dice, put each size in its heading or label, as in `red d3`",
            );
        }
        doubt.or("if you know what was rolled, such as `d20 + 5`", [Change::Die(None)])
    }
}

fn sample(die: Die, rival: &Rival, model: Model, notes: &mut Vec<String>) -> Sample {
    let slips = rival.slips(&die.counts);
    let values: Vec<usize> = rival.faces.iter().map(|&(value, _)| value).collect();
    if slips > 0 {
        let strays =
            (0..die.counts.len()).filter(|value| die.counts[*value] > 0 && !values.contains(value));
        let describe = |value: usize| {
            format!("{} × {value} (first on line {})", die.counts[value], die.first_lines[value])
        };
        notes.push(format!(
            "Skipped as invalid among {}: {}.",
            die.whose(),
            listed(strays.map(describe))
        ));
    }
    if values.last() == Some(&0) {
        notes.push(format!("Among {}, a 0 was read as {}.", die.whose(), values.len()));
    }
    // The order was followed with the slips in it.
    let order = die.order.filter(|_| slips == 0).map(|order| order.of_places(&values));
    Sample { name: die.name, model, counts: rival.counts(&die.counts), order }
}

fn describe(samples: &[Sample]) -> String {
    let first = samples[0].model().name();
    if samples.iter().all(|sample| sample.model().name() == first) {
        return format!("No die was named, so the values were taken for rolls of {first}.");
    }
    let each = samples.iter().map(|it| format!("{} for {}", quoted(it.name()), it.model().name()));
    format!("No die was named, so each was taken for the one that fits: {}.", listed(each))
}
