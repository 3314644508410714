//! From the counts of one or more files to a log of samples.

use rustc_hash::FxHashMap;

use super::reader::{Log, LogReader};
use crate::base::hint::{Change, Hint};
use crate::base::words::grouped;
use crate::fairness::doubt::{Result, listed, past_limit, quoted};
use crate::fairness::infer::counted::Counted;
use crate::fairness::sample::MAX_ROLLS;
use crate::fairness::{Sample, infer};

#[derive(Default)]
pub struct Counts {
    pub dice: Vec<Counted>,
    /// What follows "Read".
    pub reading: String,
    pub notes: Vec<String>,
    /// How many values were skipped as invalid.
    pub skipped: u64,
}

pub fn finish(counts: Counts, options: &LogReader) -> Result<Log> {
    let mut log = Log { notes: counts.notes, ..Log::default() };
    let (mut dice, empty): (Vec<_>, Vec<_>) =
        counts.dice.into_iter().partition(|it| it.rolls() > 0);
    if !empty.is_empty() {
        log.notes.push(format!(
            "Without any rolls: {}.",
            listed(empty.iter().map(|it| quoted(&it.name)))
        ));
    }
    let rolls = dice.iter().map(Counted::rolls).fold(0, u64::saturating_add);
    if rolls > MAX_ROLLS {
        return Err(past_limit("the counts add up to more than 1e15")
            .with_help("check some of them at a time")
            .into());
    }
    if options.pooled && dice.len() > 1 {
        if options.die.is_none() {
            infer::refuse_mixed_sizes(&dice, options.skip_invalid)?;
        }
        log.warnings.extend(copies(&dice));
        log.notes.push(format!(
            "The {} dice are tested as one, with no check of their order.",
            dice.len()
        ));
        dice = vec![Counted::pool(&dice)];
    }
    log.reading = format!("Read {}", counts.reading);
    if let Some(model) = &options.die {
        for Counted { name, counts, order, .. } in dice {
            log.samples.push(Sample { name, model: model.clone(), counts, order });
        }
    } else {
        log.samples = infer::samples(&dice, options.skip_invalid, &mut log.notes)?;
    }
    let is_one_kind = log.samples.iter().all(|it| it.model() == log.samples[0].model());
    if options.die.is_none() && options.sides.is_none() && is_one_kind {
        log.reading += &format!("; {} assumed", log.samples[0].model().name());
        log.hints.push(Hint::new("if it is another die", [Change::Die(None)]));
    } else if options.die.is_none() && options.sides.is_none() {
        log.reading += "; the size of each die assumed";
    }
    if log.samples.len() > 1 && is_one_kind {
        log.hints.push(Hint::new("to test all the dice as one", [Change::Pooled]));
    }
    log.skipped = counts.skipped + rolls - log.samples.iter().map(Sample::rolls).sum::<u64>();
    match log.skipped {
        0 => log.reading += ".",
        1 => log.reading += "; 1 value skipped.",
        skipped => log.reading += &format!("; {} values skipped.", grouped(skipped)),
    }
    Ok(log)
}

/// A warning for the dice whose counts may have been copied, or handed in twice.
fn copies(dice: &[Counted]) -> Option<String> {
    let mut firsts = FxHashMap::default();
    let pairs = dice.iter().filter_map(|die| {
        let first: &Counted = firsts.entry(&die.counts).or_insert(die);
        (!std::ptr::eq(first, die))
            .then(|| format!("{} like {}", quoted(&die.name), quoted(&first.name)))
    });
    let pairs = listed(pairs);
    (!pairs.is_empty()).then(|| format!("Warning: some dice have identical counts: {pairs}. If they are copies, pooling counts the same rolls twice, which can look like bias."))
}
