//! Chooses the rows that show some distributions: folds the negligible, and groups the many.

use std::slice;

use indexmap::IndexSet;

use super::distribution::Distribution;
use super::document::Block;
use super::numbers::{counted, percent, round_step};
use super::options::{Cumulative, Options};
use super::text;
use crate::base::hint::{Change, Hint};
use crate::base::value::Value;
use crate::base::words::grouped;

/// Distributions this short show every row.
const SHORT_TABLE: usize = 24;
/// Longer tables than this group their values into ranges.
const LONG_TABLE: usize = 120;
/// The most ranges that they are grouped into.
const MOST_RANGES: f64 = 50.0;
/// The same two for a side of a grid.
pub const LONG_SIDE: usize = 40;
const MOST_SIDE_RANGES: f64 = 20.0;
/// A row is negligible if it is below both this chance, and this share of the likeliest row's.
const NEGLIGIBLE_CHANCE: f64 = 5e-5;
const NEGLIGIBLE_SHARE: f64 = 1.0 / 500.0;

/// The values from `low` to `high`, both included.
pub struct Row {
    pub low: Value,
    pub high: Value,
}

pub struct Rows {
    pub rows: Vec<Row>,
    /// How many values a row stands for, if they are grouped.
    pub step: Option<u64>,
    /// Some that are not negligible are left out.
    is_clipped: bool,
}

impl Row {
    pub fn label(&self, cumulative: Option<Cumulative>) -> String {
        match cumulative {
            None if self.low != self.high => format!("{}..{}", self.low, self.high),
            Some(Cumulative::AtMost) => text::value(&self.high),
            _ => text::value(&self.low),
        }
    }
}

impl Rows {
    /// A row for each value that is not negligible in some distribution.
    pub fn notable(distributions: &[Distribution<'_>], options: &Options) -> Self {
        let mut values = Vec::new();
        for distribution in distributions {
            let points = distribution.points();
            let highest = points.iter().map(|point| point.chance).fold(0.0, f64::max);
            let keeps_all = options.all_rows || points.len() <= SHORT_TABLE;
            let least = NEGLIGIBLE_CHANCE.min(highest * NEGLIGIBLE_SHARE);
            let notable = points.iter().filter(|point| keeps_all || point.chance >= least);
            values.extend(notable.map(|point| distribution.value(point)));
        }
        let mut texts = IndexSet::new();
        for distribution in distributions {
            texts = merged(texts, distribution.texts());
        }
        let place = |value: &Value| match value {
            Value::Text(text) => texts.get_index_of(text),
            _ => None,
        };
        values.sort_by(|a, b| place(a).cmp(&place(b)).then_with(|| a.cmp(b)));
        values.dedup();
        Self::of(values)
    }

    /// A row for each of these values.
    pub fn of(values: Vec<Value>) -> Self {
        let row = |value: Value| Row { low: value.clone(), high: value };
        Self { rows: values.into_iter().map(row).collect(), step: None, is_clipped: false }
    }

    /// The notable rows, in ranges if there are too many for a table.
    pub fn for_table(distributions: &[Distribution<'_>], options: &Options) -> Self {
        Self::grouped(distributions, options, LONG_TABLE, MOST_RANGES)
    }

    /// The same for one side of a grid.
    pub fn for_side(field: &Distribution<'_>, options: &Options) -> Self {
        Self::grouped(slice::from_ref(field), options, LONG_SIDE, MOST_SIDE_RANGES)
    }

    /// The notable rows of records or lists, but only the likeliest if they are too many.
    pub fn likeliest(distributions: &[Distribution<'_>], options: &Options) -> Self {
        let mut notable = Self::notable(distributions, options);
        if options.all_rows || notable.rows.len() <= LONG_TABLE {
            return notable;
        }
        let mut ranked: Vec<(f64, Row)> = notable.rows.drain(..).map(|row| (0.0, row)).collect();
        for distribution in distributions {
            for (highest, row) in &mut ranked {
                let place = distribution.key(&row.low);
                *highest =
                    place.map_or(0.0, |it| distribution.points()[it as usize].chance).max(*highest);
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        notable.rows.extend(ranked.into_iter().take(LONG_TABLE).map(|(_, row)| row));
        notable.rows.sort_by(|a, b| a.low.cmp(&b.low));
        Self { is_clipped: true, ..notable }
    }

    fn grouped(
        distributions: &[Distribution<'_>],
        options: &Options,
        most_rows: usize,
        most_ranges: f64,
    ) -> Self {
        let notable = Self::notable(distributions, options);
        let numbers: Vec<i64> = notable.rows.iter().filter_map(|row| row.low.as_number()).collect();
        if options.all_rows || numbers.len() <= most_rows {
            return notable;
        }
        let (low, high) = (i128::from(numbers[0]), i128::from(numbers[numbers.len() - 1]));
        let step = round_step((high - low + 1) as f64 / most_ranges) as i128;
        // Ranges such as 1..20 for what starts there, and 40..59 otherwise.
        let origin = i128::from((1..=step).contains(&low));
        let start_of =
            |number: &i64| (i128::from(*number) - origin).div_euclid(step) * step + origin;
        let mut starts: Vec<i128> = numbers.iter().map(start_of).collect();
        starts.dedup();
        // A run may have missed the ends, and the tables of two runs should line up.
        let knows_ends = distributions.iter().any(|each| each.odds().is_some());
        let (least, most) =
            if knows_ends { (low, high) } else { (i64::MIN.into(), i64::MAX.into()) };
        let bound = |value: i128| Value::Number(value.clamp(least, most) as i64);
        let row = |start| Row { low: bound(start), high: bound(start + step - 1) };
        Self { rows: starts.into_iter().map(row).collect(), step: Some(step as u64), ..notable }
    }

    /// The chance in each row, or up to it. `None` where there is none.
    pub fn chances(
        &self,
        distribution: &Distribution<'_>,
        cumulative: Option<Cumulative>,
    ) -> Vec<Option<f64>> {
        let running = cumulative.map(|way| distribution.running_chances(way)).unwrap_or_default();
        let chance = |row: &Row| {
            let within = distribution.between(&row.low, &row.high)?;
            // A text from beyond the ends may well be that of another output.
            let is_beyond = within.end == 0 || within.start == distribution.points().len();
            match cumulative {
                _ if is_beyond && row.low.as_number().is_none() && distribution.run().is_none() => {
                    None
                }
                Some(Cumulative::AtLeast) => running.get(within.start).copied(),
                Some(Cumulative::AtMost) => running.get(within.end.checked_sub(1)?).copied(),
                None if within.is_empty() => None,
                // A sum of floats could fall just short of a certainty.
                None if within.len() == distribution.points().len() => {
                    distribution.running_chances(Cumulative::AtLeast).first().copied()
                }
                None => Some(distribution.points()[within].iter().map(|point| point.chance).sum()),
            }
        };
        self.rows.iter().map(chance).collect()
    }

    /// A sentence on what these rows group and leave out, if they do.
    pub fn remark(&self, distributions: &[Distribution<'_>]) -> Option<Block> {
        let mut remarks = Vec::new();
        if let Some(step) = self.step {
            remarks.push(format!("Values are shown in steps of {}", grouped(step)));
        }
        let folded: Vec<Vec<f64>> = distributions.iter().map(|each| self.folded(each)).collect();
        let most = folded.iter().map(|chances| chances.iter().sum()).fold(0.0, f64::max);
        if most > 0.0 {
            let most = percent(most);
            remarks.push(match &folded[..] {
                [only] if self.is_clipped => {
                    let rows = counted(only.len() as u64, "row");
                    format!("Only the likeliest are shown: {rows} with {most} in all folded")
                }
                _ if self.is_clipped => {
                    format!("Only the likeliest are shown, without up to {most} of a column")
                }
                [only] => {
                    let rows = counted(only.len() as u64, "negligible row");
                    format!("{rows} with {most} in all folded")
                }
                _ => format!("Negligible rows folded, with at most {most} of any column"),
            });
        }
        if remarks.is_empty() {
            return None;
        }
        Some(Block::Advice(remarks.join(". "), Hint::new("to see every row", [Change::AllRows])))
    }

    /// The row that each point of a distribution is in, if it is in any.
    pub fn places(&self, distribution: &Distribution<'_>) -> Vec<Option<usize>> {
        let mut places = vec![None; distribution.points().len()];
        for (place, row) in self.rows.iter().enumerate() {
            places[distribution.between(&row.low, &row.high).unwrap_or_default()].fill(Some(place));
        }
        places
    }

    /// The chances of the values that are in no row.
    fn folded(&self, distribution: &Distribution<'_>) -> Vec<f64> {
        let placed = distribution.points().iter().zip(self.places(distribution));
        placed.filter(|(_, place)| place.is_none()).map(|(point, _)| point.chance).collect()
    }
}

/// The known texts in their order, with each new one before the known one that follows it.
fn merged<'a>(known: IndexSet<&'a String>, more: &'a IndexSet<String>) -> IndexSet<&'a String> {
    let mut before = vec![Vec::new(); known.len()];
    let mut waiting = Vec::new();
    for text in more {
        match known.get_index_of(text) {
            Some(place) => before[place].append(&mut waiting),
            None => waiting.push(text),
        }
    }
    let mut all = IndexSet::new();
    for (text, before) in known.into_iter().zip(before) {
        all.extend(before);
        all.insert(text);
    }
    all.extend(waiting);
    all
}
