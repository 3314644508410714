//! Says why no position has some values.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use super::code::Choosing;
use super::columns::Column;
use super::filter::Filter;
use super::scope;
use super::solved::Solved;
use super::whole::Part;
use crate::base::value::Value;
use crate::base::words::listed;

const MOST_LISTED: usize = 6;

impl Solved {
    /// About the first value that no position in these parts has together with those before it.
    pub(super) fn why_missing(&self, at: &[(&str, &str)], parts: &[Arc<Part>]) -> Option<String> {
        let has = |columns: &[Column], name: &str| columns.iter().position(|it| it.name == name);
        let mut all =
            self.code.choices.iter().map(|choice| (choice.site, self.columns(choice.site)));
        let Some((site, columns)) =
            all.rfind(|(_, it)| at.iter().all(|(name, _)| has(it, name).is_some()))
        else {
            let own = |choice: &Choosing| {
                let names =
                    self.code.columns(choice.site).into_iter().map(|it| format!("`{}`", it.name));
                format!(
                    "`{}` goes by {}",
                    self.code.column(choice.slot).name,
                    listed(&Vec::from_iter(names))
                )
            };
            let each: Vec<String> = self.code.choices.iter().take(MOST_LISTED).map(own).collect();
            return Some(format!("no one choice depends on all of these: {}", each.join("; ")));
        };
        let keys = |count: usize| {
            let filter = Filter::new(&at[..count], &columns, &self.code, &self.pools).ok();
            let keys = parts.iter().flat_map(|part| {
                let is_choice =
                    |node: &u32| part.positions.graph.nodes[*node as usize].mover.is_player();
                part.positions.at(site).filter(is_choice).map(|node| part.positions.key(node))
            });
            keys.filter(move |key| filter.as_ref().is_some_and(|it| it.passes(key)))
        };
        let first = (0..at.len()).find(|&count| keys(count + 1).next().is_none())?;
        let (name, place) = (at[first].0, has(&columns, at[first].0)?);
        let raws: BTreeSet<i64> = keys(first).map(|key| key[place]).collect();
        let values = raws.into_iter().map(|raw| self.code.shown(&columns[place], raw, &self.pools));
        let before = if first == 0 {
            String::new()
        } else {
            format!("with {}, ", scope::values(&at[..first]))
        };
        Some(format!("{before}at a choice `{name}` {}", in_words(&values.collect())?))
    }
}

fn in_words(values: &BTreeSet<Value>) -> Option<String> {
    let (first, last) = (values.first()?, values.last()?);
    let span = |low: &dyn Display, high: &dyn Display| match (low.to_string(), high.to_string()) {
        (low, high) if low == high => low,
        (low, high) => format!("{low} to {high}"),
    };
    if values.len() <= MOST_LISTED {
        let each: Vec<String> = values.iter().map(Value::to_string).collect();
        return Some(format!("is only ever {}", each.join(" or ")));
    }
    let pools =
        values.iter().filter_map(|it| if let Value::Pool(dice) = it { Some(dice) } else { None });
    let sizes: BTreeSet<usize> = pools.clone().map(|dice| dice.len()).collect();
    let faces: BTreeSet<&Value> = pools.flatten().collect();
    Some(match (first.as_number().zip(last.as_number()), faces.first().zip(faces.last())) {
        (Some((low, high)), _) if high.abs_diff(low) < values.len() as u64 => {
            format!("is from {low} to {high}")
        }
        (Some((low, high)), _) => format!("is from {low} to {high}, with gaps"),
        (_, Some((low, high))) => {
            format!(
                "holds {} dice, which show {}, as {last} does",
                span(sizes.first()?, sizes.last()?),
                span(low, high)
            )
        }
        _ => format!("is one of {} values, such as {first}", values.len()),
    })
}
