//! Exact chances as whole numbers over their least common denominator.

use dashu_int::UBig;

use super::distribution::Distribution;
use super::options::{Cumulative, Format, Options};
use super::rows::{Row, Rows};
use crate::base::fraction::common_divisor;

/// A longer number of ways would be cut short in a table.
const MOST_DIGITS: usize = 20;

pub struct Ways {
    /// The weight of one way.
    unit: UBig,
    pub out_of: UBig,
}

impl Ways {
    /// `None` unless they were asked for and can be given.
    pub fn of(distribution: &Distribution<'_>, options: &Options) -> Option<Self> {
        options.ways.then(|| Self::find(distribution, options).ok()).flatten()
    }

    /// Or the reason why there are none.
    pub fn find(distribution: &Distribution<'_>, options: &Options) -> Result<Self, &'static str> {
        let odds = distribution.odds().filter(|_| distribution.entry.tallies().is_empty());
        let odds = odds.ok_or("counted plays have no ways")?;
        if distribution.is_cut() {
            return Err("where a tail is unresolved, the chances have no common denominator");
        }
        if odds.outcomes().len() == 0 {
            return Err("there is no row for each value");
        }
        let weights = (0..odds.outcomes().len()).map(|index| odds.weight(index));
        let unit = common_divisor(weights.chain([odds.whole()]));
        let out_of = odds.whole() / &unit;
        let is_export = matches!(options.format, Format::Json | Format::Csv);
        if !is_export && out_of >= UBig::from(10u8).pow(MOST_DIGITS) {
            return Err("the ways are too many for a table, but JSON and CSV have them");
        }
        Ok(Self { unit, out_of })
    }

    pub fn count(&self, weight: &UBig) -> String {
        (weight / &self.unit).to_string()
    }

    /// `3 ways in 8`
    pub fn to_yes(&self, question: &Distribution<'_>) -> String {
        let count = self.count_of_yes(question);
        format!("{count} way{} in {}", if count == "1" { "" } else { "s" }, self.out_of)
    }

    pub fn count_of_yes(&self, question: &Distribution<'_>) -> String {
        let yes = question.points().iter().find(|point| point.key == 1);
        self.count(&yes.map(|point| question.weight(point)).unwrap_or_default())
    }

    /// Those in each row, or up to it. Empty where there are none.
    pub fn in_rows(
        &self,
        rows: &Rows,
        distribution: &Distribution<'_>,
        cumulative: Option<Cumulative>,
    ) -> Vec<String> {
        let weights: Vec<UBig> = distribution.weights(cumulative).collect();
        let weight = |row: &Row| {
            let within = distribution.between(&row.low, &row.high)?;
            match cumulative {
                Some(Cumulative::AtLeast) => weights.get(within.start).cloned(),
                Some(Cumulative::AtMost) => weights[..within.end].last().cloned(),
                None if within.is_empty() => None,
                None => Some(weights[within].iter().sum()),
            }
        };
        rows.rows
            .iter()
            .map(|row| weight(row).map(|it| self.count(&it)).unwrap_or_default())
            .collect()
    }
}
