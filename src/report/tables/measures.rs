//! The few figures that sum a distribution up, in words.

use crate::report::distribution::Distribution;
use crate::report::document::Block;
use crate::report::options::Options;
use crate::report::text::{self, shorten};

/// The most tied values that are named.
const MOST_TIES: usize = 4;

pub fn deviation(distribution: &Distribution<'_>, options: &Options) -> Option<String> {
    distribution.variance().map(|variance| options.decimal(variance.sqrt()))
}

/// `±0.05`, for the mean of a run.
pub fn margin(distribution: &Distribution<'_>, options: &Options) -> Option<String> {
    distribution
        .mean_interval()
        .map(|[low, high]| format!("±{}", options.decimal((high - low) / 2.0)))
}

/// `13.18% to 20.45%`, for the share of yes in a run.
pub fn interval(question: &Distribution<'_>, options: &Options) -> Option<String> {
    let [low, high] = question.mean_interval()?.map(|end| options.percent(end));
    Some(format!("{low} to {high}"))
}

/// `2 to 12`; with a star if there may be more in the tail.
pub fn range(distribution: &Distribution<'_>) -> Option<String> {
    let (low, high) = distribution.range()?;
    Some(format!("{low} to {high}{}", if distribution.has_open_range() { "*" } else { "" }))
}

pub fn quartiles(distribution: &Distribution<'_>) -> Option<String> {
    distribution.quartiles().map(|[low, median, high]| format!("{low}, {median}, {high}"))
}

/// A percentile's value, or a sign that the unresolved tail could move it.
pub fn percentile(value: Option<i64>) -> String {
    value.map_or_else(|| "?".to_owned(), |value| value.to_string())
}

/// `hit`, or `tie: hit, miss`.
pub fn likeliest(distribution: &Distribution<'_>) -> Option<String> {
    let names: Vec<String> = distribution.likeliest().iter().map(text::value).collect();
    match &names[..] {
        [] => None,
        [only] => Some(shorten(only, 60)),
        _ if names.len() > MOST_TIES => Some(format!("tie of {} values", names.len())),
        _ => Some(shorten(&format!("tie: {}", names.join(", ")), 60)),
    }
}

/// The measures of numbers. `mean` is the mean as it should be shown.
pub fn all(distribution: &Distribution<'_>, mean: Option<String>, options: &Options) -> Block {
    let mut known: Vec<_> = mean.map(|mean| ("mean", mean)).into_iter().collect();
    known.extend(margin(distribution, options).map(|margin| ("95% margin", margin)));
    known.extend(deviation(distribution, options).map(|deviation| ("sd", deviation)));
    known.extend(range(distribution).map(|range| ("range", range)));
    known.extend(quartiles(distribution).map(|quartiles| ("quartiles", quartiles)));
    let each = |(percent, value)| format!("{} ({percent}%)", percentile(value));
    let percentiles: Vec<String> =
        distribution.percentiles(options).into_iter().map(each).collect();
    if !percentiles.is_empty() {
        known.push(("percentiles", percentiles.join(", ")));
    }
    Block::Measures(known)
}

/// A run's distance from the exact odds, where there are several runs to compare.
pub fn distance(distribution: &Distribution<'_>, options: &Options) -> Option<String> {
    if distribution.entry.tallies().len() < 2 {
        return None;
    }
    distribution.distance().map(|distance| options.percent(distance))
}
