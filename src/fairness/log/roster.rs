//! Which die a cell belongs to, by the label of its row and by its column.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::die::Die;
use super::doubt::{Doubt, Result, invalid, listed, past_limit, quoted};
use super::plan::{Dice, Plan, Role};
use super::row::Row;
use super::table::Table;
use crate::base::hint::Change;

const MAX_DICE: usize = 1000;
/// The dice times the faces, which bounds the memory.
const MAX_FACES_IN_ALL: usize = 1_000_000;

pub struct Roster<'a> {
    table: &'a Table<'a>,
    plan: &'a Plan,
    label_columns: Vec<usize>,
    pub dice: Vec<Die>,
    /// For each label, the die of each column.
    labels: IndexMap<String, Vec<Option<usize>>, FxBuildHasher>,
    /// The label of the row at hand, and its place among those once it has a roll.
    label: String,
    label_place: Option<usize>,
}

impl<'a> Roster<'a> {
    pub fn new(table: &'a Table<'a>, plan: &'a Plan) -> Self {
        Self {
            table,
            plan,
            label_columns: plan.with(Role::Label, table).iter().map(|it| it.index).collect(),
            dice: Vec::new(),
            labels: IndexMap::default(),
            label: String::new(),
            label_place: None,
        }
    }

    pub fn has_labels(&self) -> bool {
        !self.label_columns.is_empty()
    }

    pub fn read_label(&mut self, row: &Row) {
        if self.plan.dice == Dice::ByRow {
            (self.label, self.label_place) = (format!("line {}", row.line), None);
        } else if self.has_labels() {
            self.label.clear();
            self.label_place = None;
            for cell in self.label_columns.iter().map(|&column| row.cell(column)) {
                if !self.label.is_empty() && !cell.is_empty() {
                    self.label.push(' ');
                }
                self.label.push_str(cell.trim_end_matches(':'));
            }
        }
    }

    #[inline]
    pub fn die_at(&mut self, line: u64, column: usize) -> Result<&mut Die> {
        let column = if self.plan.dice == Dice::ByColumn { column } else { 0 };
        if self.label_place.is_none() {
            self.label_place = self.labels.get_index_of(&self.label);
        }
        let die = match self.label_place.and_then(|label| *self.labels[label].get(column)?) {
            Some(die) => die,
            None => self.add_die(line, column)?,
        };
        Ok(&mut self.dice[die])
    }

    #[cold]
    fn add_die(&mut self, line: u64, column: usize) -> Result<usize> {
        let faces = self.table.faces.len();
        if self.label.is_empty() && self.has_labels() {
            let error = invalid(format!("line {line}: this roll has no label"));
            return Err(error.with_help("give every row the name of its die").into());
        }
        if self.dice.len() == MAX_DICE || self.dice.len() * faces > MAX_FACES_IN_ALL {
            let error = past_limit("a log can hold at most 1,000 dice, and 1,000,000 faces in all");
            return Err(
                Doubt::from(error).or("if these are all rolls of one die", [Change::ReadAsRolls])
            );
        }
        let columns = self
            .plan
            .roles
            .iter()
            .filter(|role| matches!(role, Role::Rolls | Role::Counts))
            .count();
        let source = self.table.column(column);
        let name = match (self.plan.dice, self.label.as_str()) {
            (Dice::ByColumn, "") if columns > 1 || !source.heading().is_empty() => source.name(),
            (_, "") => "die".to_owned(),
            (Dice::ByColumn, label) if columns > 1 => format!("{label} {}", source.name()),
            (_, label) => label.to_owned(),
        };
        let entry = self.labels.entry(self.label.clone());
        let label = entry.index();
        let of_label = entry.or_default();
        of_label.resize(of_label.len().max(column + 1), None);
        of_label[column] = Some(self.dice.len());
        self.dice.push(Die::new(name, (label, column), faces));
        Ok(self.dice.len() - 1)
    }
}

/// A label with a roll or two among dice with many is most likely a slip.
pub fn misspelt_labels(dice: &[Die]) -> Option<String> {
    let most = dice.iter().map(Die::rolls).max()?;
    let rare = || dice.iter().filter(|die| die.rolls().saturating_mul(15) <= most.min(60));
    rare().next()?;
    let names = listed(rare().map(|die| quoted(&die.name)));
    Some(format!("Warning: very few rolls have the label {names}. Is it misspelt?"))
}
