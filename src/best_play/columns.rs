//! The variables of a position as a person sees them.

use super::code::{Choosing, Code};
use super::pools::Pools;
use crate::base::error::ErrorKind;
use crate::base::fault::Fault;
use crate::base::value::Value;
use crate::lang::form::Coding;
use crate::lang::ir::{Kind, Query, Slot};
use crate::lang::passes::classes::Classes;
use crate::lang::reading::Reading;

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub name: String,
    /// The program gave it no name.
    pub is_hidden: bool,
    pub coding: Coding,
    pub is_pool: bool,
    /// If its values were merged, each stands for its class.
    pub classes: Option<Classes>,
}

impl Code {
    /// One for each register of a site's key, with different names.
    pub(super) fn columns(&self, site: u32) -> Vec<Column> {
        let mut columns: Vec<Column> = Vec::new();
        for &register in &self.sites[site as usize].key {
            let mut column = self.column(register as Slot);
            let stem = column.name.clone();
            for number in 2.. {
                if columns.iter().all(|other| other.name != column.name) {
                    break;
                }
                column.name = format!("{stem}_{number}");
            }
            columns.push(column);
        }
        columns
    }

    pub(super) fn column(&self, slot: Slot) -> Column {
        let variable = self.program.variables.get(slot).cloned().unwrap_or_default();
        let is_pool = self.holds_pool(slot as u32);
        let unnamed = if self.countdowns.contains(&slot) { "passes_left" } else { "unnamed" };
        let mut column = Column {
            name: variable.name.as_deref().unwrap_or(unnamed).to_owned(),
            is_hidden: variable.name.is_none(),
            coding: variable.coding,
            is_pool,
            classes: None,
        };
        if let Some(reading) = self.readings.get(&slot)
            && let Kind::Read(query) = &reading.kind
            && !matches!(**query, Query::Read(Reading::SUM, _))
        {
            (column.name, column.coding) =
                (self.program.sources.one_line(reading.span), Coding::Number);
        }
        column
    }

    pub(super) fn shown(&self, column: &Column, raw: i64, pools: &Pools) -> Value {
        if column.is_pool {
            self.program.pool_value(column.coding, pools.dice(raw).iter().copied())
        } else {
            self.program.value(column.coding, raw)
        }
    }
}

/// ` with hp = 3, turn = 2`
pub(crate) fn with_variables(code: &Code, pools: &Pools, site: u32, key: &[i64]) -> String {
    let columns = code.columns(site);
    let named = columns.iter().zip(key).filter(|(column, _)| !column.is_hidden);
    let each = named.map(|(it, &raw)| format!("{} = {}", it.name, code.shown(it, raw, pools)));
    match each.collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => none,
        variables => format!(" with {variables}"),
    }
}

pub(super) fn no_option(code: &Code, pools: &Pools, choice: &Choosing, key: &[i64]) -> Fault {
    let state = with_variables(code, pools, choice.site, key);
    Fault::new(ErrorKind::Invalid, format!("no option is legal{state}"))
        .help("say what happens then: `choose x in options where test { ... } else { ... }`")
}
