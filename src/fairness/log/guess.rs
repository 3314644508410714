//! Chooses a die for a log that came without one, or refuses to.

use super::collect::Die;
use super::{Result, listed, quoted, unclear};
use crate::fairness::model::Model;
use crate::fairness::sample::Sample;
use crate::hint::Change;
use crate::lang::program::Value;

pub(super) const COIN: &str = r#"d{"H", "T"}"#;
pub(super) const COMMON_DICE: [usize; 7] = [4, 6, 8, 10, 12, 20, 100];
const COMMON_SUMS: [&str; 9] = ["2d6", "3d6", "2d4", "3d4", "2d8", "2d10", "4d6", "4d6kh3", "2d12"];

/// The rolls as a sample of the smallest common die that holds them. Their places are their values.
pub(super) fn sample(name: String, die: Die) -> Result<Sample> {
    let Die { counts, first_lines, mut order } = die;
    let highest = counts.iter().rposition(|&count| count > 0).unwrap_or(0);
    // A tally may list faces that never came up.
    let highest_listed = first_lines.iter().rposition(|&line| line > 0).unwrap_or(0);
    let sides =
        COMMON_DICE.into_iter().find(|&sides| sides >= highest_listed).unwrap_or(highest_listed);
    let rolls = counts.iter().sum::<u64>() as f64;
    let ask = |why: String, die: &str| {
        Err(unclear(why).with_hint(format!("if {die} was rolled"), [test_as(die)]))
    };
    let whose = if name == "die" {
        "the values".to_owned()
    } else {
        format!("the values of {}", quoted(&name))
    };

    if first_lines[0] > 0 {
        let (purpose, die) = match highest {
            0..=1 => ("if the faces are 0 and 1", "d{0, 1}"),
            2..=10 => ("if a 0 stands for 10", "d10"),
            _ => ("if a 0 stands for 100", "d100"),
        };
        let error = unclear(format!("line {}: no common die has the face 0", first_lines[0]));
        return Err(error.with_hint(purpose, [test_as(die)]));
    }
    if let Some(sum) = likelier_sum(&counts, sides).filter(|_| first_lines[1] == 0) {
        return ask(
            format!(
                "{whose} have a hump in the middle, like totals of {sum} and unlike a d{sides}"
            ),
            sum,
        );
    }
    if highest_listed + 2 <= sides
        && highest_listed * 5 <= sides * 4
        && (highest_listed as f64 / sides as f64).powf(rolls) < 1e-4
    {
        let smaller = COMMON_DICE
            .into_iter()
            .rev()
            .find(|&smaller| smaller < sides)
            .filter(|&smaller| is_stray(&counts, smaller, sides));
        if smaller.is_none() {
            return ask(
                format!("{whose} stop at {highest}, which is far short of a d{sides}"),
                &format!("d{}", highest.max(2)),
            );
        }
    }
    if let Some(smaller) = COMMON_DICE
        .into_iter()
        .find(|&smaller| smaller < sides && is_stray(&counts, smaller, sides) && order.is_some())
    {
        let why = format!(
            "line {}: {highest} would make this a d{sides}, but nearly all of {whose} fit a d{smaller}",
            first_lines[highest]
        );
        return Err(unclear(why)
            .with_hint("if those are slips", [test_as(&format!("d{smaller}")), Change::SkipInvalid])
            .with_hint("if they are rolls", [test_as(&format!("d{sides}"))]));
    }
    order.iter_mut().for_each(|order| order.keep_places(1..sides + 1));
    Ok(Sample {
        name,
        model: Model::parse(&format!("d{sides}"))?,
        counts: counts[1..=sides].to_vec(),
        order,
    })
}

pub(super) fn test_as(die: &str) -> Change {
    Change::Die(Some(die.to_owned()))
}

/// Whether the values above `smaller` are so few, for a die of `sides`, that they look like slips.
fn is_stray(counts: &[u64], smaller: usize, sides: usize) -> bool {
    let (above, rolls) =
        (counts[smaller + 1..].iter().sum::<u64>() as f64, counts.iter().sum::<u64>() as f64);
    let expected = rolls * (sides - smaller) as f64 / sides as f64;
    above > 0.0 && expected >= 12.0 && above <= expected / 12.0
}

/// A common sum of dice that explains the rolls at least twenty times better than one die does.
fn likelier_sum(counts: &[u64], sides: usize) -> Option<&'static str> {
    let gain = |sum: &str| {
        let model = Model::parse(sum).ok()?;
        let seen = counts.iter().zip(0..).filter(|(count, _)| **count > 0);
        seen.map(|(&count, value)| {
            Some(
                count as f64
                    * (model.faces()[model.place(&Value::Number(value))?].1 * sides as f64).ln(),
            )
        })
        .sum::<Option<f64>>()
    };
    let gains = COMMON_SUMS
        .into_iter()
        .filter(|_| counts[1] == 0 && sides > 6)
        .filter_map(|sum| Some((gain(sum)?, sum)));
    gains.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(gain, _)| *gain > 20f64.ln()).map(
        |(best, sum)| {
            // Two d6 are by far the most common, so they win a near tie.
            if gain("2d6").is_some_and(|gain| gain > best - 3.0) { "2d6" } else { sum }
        },
    )
}

pub(super) fn note(samples: &[Sample]) -> String {
    let first = samples[0].model().name();
    if samples.iter().all(|sample| sample.model().name() == first) {
        return format!("Taken for a {first}, the smallest common die that holds the values.");
    }
    let each = samples
        .iter()
        .map(|sample| format!("{} for a {}", quoted(sample.name()), sample.model().name()));
    format!(
        "Each die is taken for the smallest common one that holds its values: {}.",
        listed(each, samples.len())
    )
}
