//! A distribution in floating point, and the choice of the rows that show it.

use astragal::Value;

use super::Entry;
use super::text::{self, counted, decimal, percent};
use crate::args::View;
use crate::programs::Case;

/// Tables this short show every row.
const SHORT_TABLE: usize = 24;
/// Longer tables than this group their values into ranges.
const LONG_TABLE: usize = 120;

/// One result, exact or counted.
pub struct Column<'a> {
    pub case: &'a Case,
    pub name: &'a str,
    pub label: String,
    pub subject: String,
    pub is_yes_no: bool,
    /// Each possible value with its chance, ascending.
    pub points: Vec<(Value, f64)>,
    /// Some chance lies beyond the points.
    pub is_cut: bool,
    pub mean: Option<f64>,
    pub variance: Option<f64>,
    pub quartiles: Option<[i64; 3]>,
}

impl<'a> Column<'a> {
    pub fn new<T>(entry: &Entry<'a, T>, points: Vec<(Value, f64)>) -> Self {
        let is_yes_no = entry.output.is_yes_no()
            && points.iter().all(|(value, _)| matches!(value, Value::Number(0 | 1)));
        let (case, name, label, subject) =
            (entry.case, entry.output.name(), entry.label.clone(), entry.subject.clone());
        Self {
            case,
            name,
            label,
            subject,
            is_yes_no,
            points,
            is_cut: false,
            mean: None,
            variance: None,
            quartiles: None,
        }
    }

    pub fn chance_of_yes(&self) -> f64 {
        self.points
            .iter()
            .find(|(value, _)| *value == Value::Number(1))
            .map_or(0.0, |(_, chance)| *chance)
    }

    /// The chance in each row, or beyond it if the view is cumulative. `None` where there is none.
    pub fn chances(&self, rows: &[Row], view: &View) -> Vec<Option<f64>> {
        let place = |value: &Value, after: bool| {
            self.points.partition_point(|(own, _)| own < value || after && own == value)
        };
        let is_numeric = self.points.first().is_some_and(|(value, _)| value.as_number().is_some());
        // Summing from the far end keeps small cumulative chances accurate.
        let mut sums = vec![0.0; if view.is_cumulative() { self.points.len() + 1 } else { 0 }];
        for step in 1..sums.len() {
            sums[step] = sums[step - 1]
                + self.points[if view.at_least { self.points.len() - step } else { step - 1 }].1;
        }
        let whole = sums.last().copied().filter(|all| (all - 1.0).abs() < 1e-9);
        let chance = |row: &Row| {
            let (start, end) = (place(&row.low, false), place(&row.high, true));
            if sums.is_empty() || !is_numeric || row.low.as_number().is_none() {
                return (start < end)
                    .then(|| self.points[start..end].iter().map(|(_, chance)| chance).sum());
            }
            let count = if view.at_least { self.points.len() - start } else { end };
            let is_certain = count == self.points.len() && whole.is_some();
            (count > 0).then(|| if is_certain { 1.0 } else { sums[count].min(1.0f64.next_down()) })
        };
        rows.iter().map(chance).collect()
    }

    /// `2 to 12`; with a star if a tail was cut off.
    pub fn range(&self) -> Option<String> {
        let (low, high) = (self.points.first()?.0.as_number()?, self.points.last()?.0.as_number()?);
        Some(format!("{low} to {high}{}", if self.is_cut { "*" } else { "" }))
    }

    pub fn deviation(&self) -> Option<String> {
        self.variance.map(|variance| decimal(variance.sqrt()))
    }

    pub fn quartile_list(&self) -> Option<String> {
        self.quartiles.map(|[low, median, high]| format!("{low}, {median}, {high}"))
    }

    /// The measures on one line. `mean` is the mean as it should be shown.
    pub fn summary(&self, mean: Option<String>) -> Option<String> {
        let measures = [
            ("mean", Some(mean?)),
            ("sd", self.deviation()),
            ("range", self.range()),
            ("quartiles", self.quartile_list()),
        ];
        let known =
            measures.into_iter().filter_map(|(name, measure)| Some(format!("{name} {}", measure?)));
        Some(known.collect::<Vec<_>>().join("   "))
    }
}

/// The values from `low` to `high`, both included.
pub struct Row {
    pub low: Value,
    pub high: Value,
}

impl Row {
    pub fn single(value: &Value) -> Self {
        Self { low: value.clone(), high: value.clone() }
    }

    pub fn label(&self, view: &View) -> String {
        match (view.at_least, view.at_most) {
            (false, false) if self.low != self.high => format!("{}..{}", self.low, self.high),
            (_, true) => text::value(&self.high),
            _ => text::value(&self.low),
        }
    }
}

impl View {
    pub fn is_cumulative(&self) -> bool {
        self.at_least || self.at_most
    }

    pub fn value_heading(&self) -> &'static str {
        match (self.at_least, self.at_most) {
            (true, _) => "at least",
            (_, true) => "at most",
            _ => "value",
        }
    }
}

/// The values that are not negligible in some column, ascending.
pub fn notable_values<'c>(columns: &'c [Column<'_>], keep_all: bool) -> Vec<&'c Value> {
    let mut values = Vec::new();
    for column in columns {
        let highest = column.points.iter().map(|(_, chance)| *chance).fold(0.0, f64::max);
        let least = if keep_all || column.points.len() <= SHORT_TABLE {
            0.0
        } else {
            (highest / 500.0).min(5e-5)
        };
        values.extend(
            column.points.iter().filter(|(_, chance)| *chance >= least).map(|(value, _)| value),
        );
    }
    values.sort();
    values.dedup();
    values
}

/// The rows of a table of these columns, and a sentence on what they leave out.
pub fn choose_rows(columns: &[Column<'_>], view: &View) -> (Vec<Row>, Option<String>) {
    let values = notable_values(columns, view.all);
    let numbers: Vec<i64> = values.iter().filter_map(|value| value.as_number()).collect();
    let mut rows: Vec<Row> = Vec::new();
    let mut remarks = Vec::new();
    if !view.all && numbers.len() > LONG_TABLE {
        let (low, high) = (i128::from(numbers[0]), i128::from(numbers[numbers.len() - 1]));
        let width = round_step((high - low + 1) as f64 / 50.0) as i128;
        // Ranges such as 1..20 for what starts at 1, and 40..59 otherwise.
        let origin = i128::from(low == 1);
        let mut starts: Vec<i128> = numbers
            .iter()
            .map(|&n| (i128::from(n) - origin).div_euclid(width) * width + origin)
            .collect();
        starts.dedup();
        let bound = |value: i128| Value::Number(value.clamp(low, high) as i64);
        rows.extend(
            starts.iter().map(|&start| Row { low: bound(start), high: bound(start + width - 1) }),
        );
        remarks.push(format!("Values are shown in steps of {}", text::grouped(width as u64)));
    }
    let grouped = if rows.is_empty() { 0 } else { numbers.len() };
    rows.extend(values[grouped..].iter().map(|value| Row::single(value)));
    let is_shown = |value: &Value| {
        rows.get(rows.partition_point(|row| row.high < *value)).is_some_and(|row| row.low <= *value)
    };
    let hidden = columns.iter().map(|column| {
        column.points.iter().filter(|(value, _)| !is_shown(value)).collect::<Vec<_>>()
    });
    let hidden: Vec<Vec<_>> = hidden.collect();
    let most = hidden
        .iter()
        .map(|points| points.iter().map(|(_, chance)| chance).sum())
        .fold(0.0, f64::max);
    match &hidden[..] {
        _ if most == 0.0 => {}
        [only] => remarks.push(format!(
            "{} with {} in all folded",
            counted(only.len() as u64, "negligible row"),
            percent(most)
        )),
        _ => remarks
            .push(format!("Negligible rows folded, with at most {} of any column", percent(most))),
    }
    (rows, (!remarks.is_empty()).then(|| format!("{}; --all shows every row.", remarks.join(". "))))
}

/// The least of 1, 2, 5, 10, 20, 50 and so on that is at least `size`.
pub fn round_step(size: f64) -> f64 {
    let unit = 10f64.powf(size.log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .into_iter()
        .map(|digit| digit * unit)
        .find(|&step| step >= size)
        .unwrap_or(unit * 10.0)
}
