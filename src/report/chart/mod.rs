//! Charts. This file decides what to show; `figure` draws it.

mod figure;

use astragal::Value;
use astragal::fairness::{FaceReport, Report};

use super::column::{Column, Row, notable_values};
use super::{compare, text};
use crate::args::View;
use crate::failure::Outcome;
use figure::{Figure, Mark, Scale, Series};

/// Bars for one distribution, and lines for several. `caption` goes under the title.
pub fn distributions(columns: &[Column<'_>], view: &View, caption: &str) -> Outcome<String> {
    let (title, caption) = (compare::title(columns), caption.to_owned());
    let figure = Figure { title, caption, y_label: "chance".into(), ..Figure::default() };
    if columns.len() > 1 && columns.iter().all(|column| column.is_yes_no) {
        return figure::draw(&[answers(columns, figure)]);
    }
    let values = notable_values(columns, view.all);
    let (mut scale, places) = Scale::for_values(&values);
    if let ([only], Scale::Numbers { .. }) = (columns, &scale)
        && only.is_yes_no
    {
        scale = Scale::Names(
            values
                .iter()
                .map(|value| if **value == Value::Number(1) { "yes" } else { "no" }.to_owned())
                .collect(),
        );
    }
    let is_cumulative = view.is_cumulative() && columns.iter().any(|column| column.mean.is_some());
    let rows: Vec<Row> = values.iter().map(|value| Row::single(value)).collect();
    let has_names = matches!(scale, Scale::Names(_));
    let series = |column: &Column<'_>| {
        let chances = column.chances(&rows, view);
        // A line covers its own range, and falls to zero at values in it that cannot come up.
        let (first, last) =
            (chances.iter().position(Option::is_some), chances.iter().rposition(Option::is_some));
        let own = first.zip(last).map_or(0..0, |(first, last)| first..last + 1);
        let points = own.map(|index| (places[index], chances[index].unwrap_or(0.0))).collect();
        let mark =
            if columns.len() == 1 && !is_cumulative || has_names { Mark::Bars } else { Mark::Line };
        Series { label: column.label.clone(), mark, points }
    };
    let name = if columns.iter().all(|column| column.name == columns[0].name)
        && !columns[0].case.is_text
    {
        columns[0].name
    } else {
        "result"
    };
    let y_label = match (is_cumulative, view.at_least) {
        (false, _) => figure.y_label.clone(),
        (true, true) => "chance of this or more".into(),
        (true, false) => "chance of this or less".into(),
    };
    figure::draw(&[Figure {
        x_label: name.into(),
        y_label,
        scale,
        series: columns.iter().map(series).collect(),
        ..figure
    }])
}

/// For each die, its share of each face against the model's, with the intervals.
pub fn checks(reports: &[Report]) -> Outcome<String> {
    let figure = |report: &Report| {
        let (scale, places) =
            Scale::for_values(&report.faces.iter().map(|face| &face.value).collect::<Vec<_>>());
        let series = |label: &str, mark, height: &dyn Fn(&FaceReport) -> f64| Series {
            label: label.to_owned(),
            mark,
            points: places.iter().copied().zip(report.faces.iter().map(height)).collect(),
        };
        let lows = report.faces.iter().map(|face| face.interval.0).collect();
        Figure {
            title: super::check::title(report),
            caption: super::check::conclusion(report),
            x_label: "face".into(),
            y_label: "share of the rolls".into(),
            series: vec![
                series("observed", Mark::Bars, &|face| face.count as f64 / report.rolls as f64),
                series("expected", Mark::Levels, &|face| face.chance),
                series("95% interval", Mark::Intervals(lows), &|face| face.interval.1),
            ],
            scale,
        }
    };
    figure::draw(&reports.iter().map(figure).collect::<Vec<_>>())
}

/// The chance of yes: a line over the last swept name, or a bar for each question.
fn answers(columns: &[Column<'_>], figure: Figure) -> Figure {
    let figure = Figure { y_label: "chance of yes".into(), ..figure };
    let Some(axis) = columns[0].case.swept().last() else {
        let points = (0..)
            .zip(columns)
            .map(|(place, column)| (f64::from(place), column.chance_of_yes()))
            .collect();
        let scale = Scale::Names(columns.iter().map(|column| column.label.clone()).collect());
        return Figure {
            x_label: "question".into(),
            scale,
            series: vec![Series { label: String::new(), mark: Mark::Bars, points }],
            ..figure
        };
    };
    let value = |column: &Column<'_>| {
        column
            .case
            .swept()
            .last()
            .and_then(|setting| setting.value.parse::<i64>().ok())
            .unwrap_or(0)
    };
    let (origin, mut series) = (value(&columns[0]), Vec::<Series>::new());
    let has_subjects = columns.iter().any(|column| column.subject != columns[0].subject);
    for column in columns {
        let others = column
            .case
            .swept()
            .filter(|setting| setting.name != axis.name)
            .map(|s| format!("{}={}", s.name, s.value));
        let label = has_subjects
            .then(|| column.subject.clone())
            .into_iter()
            .chain(others)
            .collect::<Vec<_>>()
            .join(", ");
        let point = (value(column).abs_diff(origin) as f64, column.chance_of_yes());
        match series.iter_mut().rfind(|series| series.label == label && point.0 > 0.0) {
            Some(series) => series.points.push(point),
            None => series.push(Series { label, mark: Mark::Line, points: vec![point] }),
        }
    }
    let span = value(&columns[columns.len() - 1]).abs_diff(origin) as f64;
    Figure { x_label: axis.name.clone(), scale: Scale::Numbers { origin, span }, series, ..figure }
}

impl Scale {
    /// A scale for ascending values, and the place of each on it.
    fn for_values(values: &[&Value]) -> (Self, Vec<f64>) {
        match values.iter().map(|value| value.as_number()).collect::<Option<Vec<i64>>>().as_deref()
        {
            Some(numbers @ &[origin, ..]) => {
                let places: Vec<f64> =
                    numbers.iter().map(|number| number.abs_diff(origin) as f64).collect();
                (Self::Numbers { origin, span: places[places.len() - 1] }, places)
            }
            _ => (
                Self::Names(values.iter().map(|value| text::value(value)).collect()),
                (0..values.len()).map(|place| place as f64).collect(),
            ),
        }
    }
}
