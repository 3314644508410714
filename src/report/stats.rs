//! The report of `astragal stats`.

use std::io::{self, Write};

use astragal::{Odds, Tally, Value};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::column::Column;
use super::export::{self, FORMAT, Json, Streamed, number_cell, value_cell};
use super::page::{Block, Page, Table};
use super::text::{self, chance, counted, decimal, rounded_percent, shorten};
use super::{Entry, Format, Identity, compare};
use crate::args::{Sort, Stats};

/// One series of plays of every case.
pub struct Run<'a> {
    pub results: Vec<Entry<'a, Tally>>,
    /// The exact odds of each result, or none at all.
    pub expected: &'a [Odds],
    /// How many plays were asked for.
    pub plays: u64,
    pub seed: u64,
    pub is_partial: bool,
}

impl<'a> Run<'a> {
    pub fn write(&self, out: &mut impl Write, args: &Stats) -> io::Result<()> {
        match (args.shared.format, &self.results[..]) {
            (Format::Json, _) => self.json(out, args),
            (Format::Csv, _) => self.csv(out, args),
            (format, [only]) => self.single(out, only, args, format),
            (format, _) => {
                let columns = self.columns();
                let mut page =
                    Page::default().with(Block::Title(self.heading(&compare::title(&columns))));
                compare::add(&mut page, &columns, &args.view, false);
                page.write(out, format)
            }
        }
    }

    /// The counted distributions, each followed by its exact one if there is one.
    pub fn columns(&self) -> Vec<Column<'a>> {
        let mut columns = Vec::new();
        for (index, entry) in self.results.iter().enumerate() {
            columns.push(counted_column(entry));
            // A grid has no room for a second number in each cell.
            if let Some(odds) = self
                .expected
                .get(index)
                .filter(|_| !(entry.output.is_yes_no() && entry.case.swept().count() == 2))
            {
                let (label, subject) =
                    (format!("{} exact", entry.label), format!("{} exact", entry.subject));
                columns.push(Column { label, subject, ..super::odds::column(entry, odds) });
            }
        }
        columns
    }

    pub fn caption(&self) -> String {
        format!("{}, seed {}", counted(self.plays, "roll"), self.seed)
    }

    fn heading(&self, subject: &str) -> String {
        let trials = self.results.iter().map(|entry| entry.result.trials()).max().unwrap_or(0);
        let rolls = format!(
            "{}{}",
            if self.is_partial && self.results.len() > 1 { "up to " } else { "" },
            counted(trials, "roll")
        );
        let partial = if self.is_partial {
            format!("; partial, interrupted before {}", text::grouped(self.plays))
        } else {
            String::new()
        };
        format!("{rolls} of {subject} (seed {}{partial})", self.seed)
    }

    fn expected_chance(&self, index: usize, value: &Value) -> Option<f64> {
        self.expected.get(index).map(|odds| chance(&odds.probability(value.clone())))
    }

    /// The Dice Roll Stats Calculator's own report.
    fn single(
        &self,
        out: &mut impl Write,
        entry: &Entry<'_, Tally>,
        args: &Stats,
        format: Format,
    ) -> io::Result<()> {
        let (tally, column, view) = (&entry.result, counted_column(entry), &args.view);
        let (trials, counts) = (tally.trials(), rows(entry, args));
        let is_cumulative = counts.iter().any(|(.., sum)| sum.is_some());
        let all_whole =
            counts.iter().all(|(_, count, _)| u128::from(*count) * 100 % u128::from(trials) == 0);
        let percent =
            |chance, is_whole| rounded_percent(chance, if is_whole { 0 } else { 2 }) + "%";
        let mut header = vec!["count", "percent"];
        header.extend(
            self.expected
                .first()
                .map(|_| "expected")
                .into_iter()
                .chain(is_cumulative.then(|| view.value_heading())),
        );
        let cells = |(value, count, sum): &(Value, u64, Option<f64>)| {
            let mut cells = vec![
                text::value(value),
                count.to_string(),
                percent(*count as f64 / trials as f64, all_whole),
            ];
            cells.extend(self.expected_chance(0, value).map(|chance| percent(chance, false)));
            cells.extend(sum.map(|sum| percent(sum, all_whole)));
            cells
        };
        let (name, title) = (entry.output.name(), self.heading(&entry.case.heading()));
        let is_pair = is_pair_of_dice(name);
        let mut page = Page::default();
        if format == Format::Markdown {
            let mut table = Table::new(
                [if is_pair { "dice pair total" } else { name }].into_iter().chain(header),
            );
            counts.iter().for_each(|row| table.row(cells(row)));
            page = page.with(Block::Title(title)).with(table);
        } else {
            writeln!(out, "{}", text::visible(&title))?;
            let name = shorten(name, 40);
            let lines = if is_pair { vec!["dice", "pair", "total"] } else { vec!["", &name] };
            write_tally(out, &lines, &header, || counts.iter().map(cells))?;
        }
        if let Some(summary) =
            column.summary(column.mean.map(decimal)).filter(|_| !is_pair && !column.is_yes_no)
        {
            page.add(Block::Gap);
            page.text(summary);
            let exact = self.expected.first().map(|odds| super::odds::column(entry, odds));
            exact.and_then(|exact| exact.mean.zip(exact.deviation())).inspect(|(mean, sd)| {
                page.text(format!("expected mean {}   sd {sd}", decimal(*mean)))
            });
        }
        page.write(out, format)
    }

    fn json(&self, out: &mut impl Write, args: &Stats) -> io::Result<()> {
        #[derive(Serialize)]
        struct Report<R> {
            format: u32,
            seed: String,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            partial: bool,
            results: R,
        }
        #[derive(Serialize)]
        struct Item<'a, O> {
            #[serde(flatten)]
            identity: Identity<'a>,
            trials: u64,
            outcomes: O,
            mean: Option<f64>,
            variance: Option<f64>,
        }
        #[derive(Serialize)]
        struct Outcome {
            value: Json,
            count: u64,
            #[serde(skip_serializing_if = "Option::is_none")]
            probability: Option<f64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            at_least: Option<f64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            at_most: Option<f64>,
        }
        let items = || {
            self.results.iter().enumerate().map(|(index, entry @ Entry { result: tally, .. })| {
                let outcome = move |(value, count, sum): (Value, u64, Option<f64>)| Outcome {
                    at_least: sum.filter(|_| args.view.at_least),
                    at_most: sum.filter(|_| args.view.at_most),
                    probability: self.expected_chance(index, &value),
                    value: Json(value),
                    count,
                };
                let outcomes = Streamed(move || rows(entry, args).into_iter().map(outcome));
                Item {
                    identity: entry.identity(),
                    trials: tally.trials(),
                    outcomes,
                    mean: tally.mean(),
                    variance: tally.variance(),
                }
            })
        };
        export::json(
            out,
            &Report {
                format: FORMAT,
                seed: self.seed.to_string(),
                partial: self.is_partial,
                results: Streamed(items),
            },
        )
    }

    fn csv(&self, out: &mut impl Write, args: &Stats) -> io::Result<()> {
        let mut header =
            self.results[0].identity().header(&["value", "count", "share", "trials", "seed"]);
        header.extend(self.expected.first().map(|_| "probability".to_owned()));
        let is_cumulative = args.view.is_cumulative();
        header.extend(is_cumulative.then(|| args.view.value_heading().replace(' ', "_")));
        let rows = self.results.iter().enumerate().flat_map(|(index, entry)| {
            let trials = entry.result.trials();
            rows(entry, args).into_iter().map(move |(value, count, sum)| {
                let own = [
                    value_cell(&value),
                    count.to_string(),
                    number_cell(count as f64 / trials as f64),
                    trials.to_string(),
                    self.seed.to_string(),
                ];
                entry.identity().cells(
                    own.into_iter()
                        .chain(self.expected_chance(index, &value).map(number_cell))
                        .chain(is_cumulative.then(|| number_cell(sum))),
                )
            })
        });
        export::csv(out, &header, rows)
    }
}

/// Each value with its count, and with its cumulative share if that was asked for.
fn rows(entry: &Entry<'_, Tally>, args: &Stats) -> Vec<(Value, u64, Option<f64>)> {
    let (tally, view) = (&entry.result, &args.view);
    let is_cumulative = view.is_cumulative() && tally.mean().is_some();
    let counts = if args.sort == Sort::Count && !is_cumulative {
        tally.by_count()
    } else {
        tally.counts().to_vec()
    };
    let (trials, mut before) = (tally.trials(), 0);
    let row = |(value, count): (Value, u64)| {
        let sum = if view.at_least { trials - before } else { before + count };
        before += count;
        (value, count, is_cumulative.then(|| sum as f64 / trials as f64))
    };
    counts.into_iter().map(row).collect()
}

fn counted_column<'a>(entry: &Entry<'a, Tally>) -> Column<'a> {
    let (tally, trials) = (&entry.result, entry.result.trials());
    let points = tally
        .counts()
        .iter()
        .map(|(value, count)| (value.clone(), *count as f64 / trials as f64))
        .collect();
    let quartile = |quarters: u128| {
        let mut sum = 0;
        let reached = tally.counts().iter().find(|(_, count)| {
            sum += u128::from(*count);
            4 * sum >= quarters * u128::from(trials)
        });
        reached?.0.as_number()
    };
    let quartiles = (|| Some([quartile(1)?, quartile(2)?, quartile(3)?]))();
    Column {
        mean: tally.mean(),
        variance: tally.variance(),
        quartiles,
        ..Column::new(entry, points)
    }
}

/// Whether a name is two like dice and nothing else, such as `2d6` or `2dw{1, 2}`.
fn is_pair_of_dice(name: &str) -> bool {
    let Some(die) = name.strip_prefix("2d").or(name.strip_prefix("2D")) else { return false };
    let (sides, faces) = die.split_once('{').unwrap_or((die, "}"));
    let is_one_list = faces.find('}').is_some_and(|end| end + 1 == faces.len());
    is_one_list
        && (sides.bytes().all(|byte| byte.is_ascii_digit())
            || ["w", "F", "f", "%"].contains(&sides))
}

/// Writes the calculator's table. The first heading has several lines, and starts at the margin.
fn write_tally<I: Iterator<Item = Vec<String>>>(
    out: &mut impl Write,
    lines: &[&str],
    header: &[&str],
    rows: impl Fn() -> I,
) -> io::Result<()> {
    let heading = lines.iter().map(|line| line.width()).max().unwrap_or(0);
    let mut widths = vec![if lines.len() == 3 { 4 } else { heading.max(4) }, 6, 8, 8, 8];
    rows().for_each(|row| {
        widths
            .iter_mut()
            .zip(row)
            .for_each(|(width, cell)| *width = shorten(&cell, 40).width().max(*width))
    });
    widths.truncate(header.len() + 1);
    // Where each column ends.
    let gaps = [0, 3].into_iter().chain(std::iter::repeat(2));
    let ends: Vec<usize> = widths
        .iter()
        .zip(gaps)
        .scan(0, |end, (width, gap)| Some(*end + gap + width).inspect(|next| *end = *next))
        .collect();
    let line = |start: &str, cells: &mut dyn Iterator<Item = (String, &usize)>| {
        cells.fold(start.to_owned(), |line, (cell, end)| {
            format!("{line}{}{cell}", " ".repeat(end.saturating_sub(line.width() + cell.width())))
        })
    };
    writeln!(out, "{}", "-".repeat(ends[ends.len() - 1]))?;
    for (text, from_end) in lines.iter().zip((0..lines.len()).rev()) {
        let cells = match from_end {
            0 => header,
            1 => &["roll"][..],
            _ => &[],
        };
        writeln!(
            out,
            "{}",
            line(text, &mut cells.iter().map(|cell| (*cell).to_owned()).zip(&ends[1..]))
        )?;
    }
    writeln!(out, "{}", line("", &mut widths.iter().map(|&width| "-".repeat(width)).zip(&ends)))?;
    rows().try_for_each(|row| {
        writeln!(out, "{}", line("", &mut row.iter().map(|cell| shorten(cell, 40)).zip(&ends)))
    })
}
