//! Figures of the mean, or of the chance of yes, against a swept name.

use indexmap::IndexMap;

use super::figure::{Figure, Height, Mark, Scale, Series};
use crate::base::value::Value;
use crate::report::distribution::{Distribution, OutputKind};
use crate::report::labels::Labels;
use crate::study::case::SettingValue;
use crate::study::setting::Setting;

/// More bars than this are too thin to compare.
const MOST_BARS: usize = 60;

/// A series for each output, and for each value of the names that are not along the axis.
pub fn figure(
    blank: Figure,
    kind: OutputKind,
    distributions: &[Distribution<'_>],
    labels: &Labels<'_>,
) -> Figure {
    let names = distributions[0].entry.case().combination.swept();
    let is_numeric = |choice: &SettingValue<'_>| numbers(choice.setting).is_some();
    let axis = names.iter().rposition(is_numeric).unwrap_or(names.len() - 1);
    let setting = names[axis].setting;
    let as_texts = || setting.values.iter().map(|value| Value::from(value.as_str())).collect();
    let (scale, places) = Scale::for_values(&numbers(setting).unwrap_or_else(as_texts));
    let has_bars = !is_numeric(&names[axis]) && distributions.len() <= MOST_BARS;

    let mut all = IndexMap::new();
    for distribution in distributions {
        let entry = distribution.entry;
        let mut others = entry.case().combination.swept();
        let place = places[others.remove(axis).place];
        let other_places: Vec<usize> = others.iter().map(|other| other.place).collect();
        let key =
            (entry.case().position(), entry.place, entry.field(), distribution.run(), other_places);
        let series = all.entry(key).or_insert_with(|| Series {
            label: labels.with_source(labels.with_choices(entry, &others), distribution),
            mark: if has_bars { Mark::Bars } else { Mark::Line },
            points: Vec::new(),
        });
        let height = if kind == OutputKind::YesNo {
            Some(distribution.chance_of_yes())
        } else {
            distribution.mean()
        };
        series.points.extend(height.map(|height| (place, height)));
    }
    let mut series: Vec<Series> = all.into_values().collect();
    // A list may be in any order.
    for each in &mut series {
        each.points.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    let (y_label, height) = if kind == OutputKind::YesNo {
        ("chance of yes", Height::Chance)
    } else {
        ("mean", Height::Mean)
    };
    Figure {
        x_label: setting.name.clone(),
        y_label: y_label.into(),
        height,
        scale,
        series,
        ..blank
    }
}

/// The values of a setting, if they are all plain numbers.
fn numbers(setting: &Setting) -> Option<Vec<Value>> {
    setting.values.iter().map(|value| value.parse().ok().map(Value::Number)).collect()
}
