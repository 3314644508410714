//! Which die a cell belongs to, by the label of its row and by its column.

use rustc_hash::FxHashMap;

use super::cell::{folded, whole_number};
use super::reading::{Dice, Reading, Role};
use super::row::Row;
use crate::base::hint::{Change, Layout};
use crate::fairness::doubt::{Doubt, Result, past_limit, quoted};
use crate::fairness::infer::counted::{Counted, NAMELESS};
use crate::fairness::infer::rivals::LARGEST_GUESSED;
use crate::fairness::infer::sides_in;

pub const MAX_DICE: usize = 1000;
/// The dice times the faces, which bounds the memory.
const MAX_FACES_IN_ALL: usize = 1_000_000;

pub struct Roster<'a> {
    reading: &'a Reading<'a>,
    label_columns: Vec<usize>,
    sides_column: Option<usize>,
    /// For each column, the first that is of the same die.
    owners: Vec<usize>,
    /// Each die, with its label's number and its column.
    dice: Vec<((usize, usize), Counted)>,
    /// The number of each label: as it was written, and folded.
    spellings: FxHashMap<String, usize>,
    numbers: FxHashMap<String, usize>,
    /// For each label, the die of each column.
    places: Vec<Vec<Option<usize>>>,
    /// Of the row at hand. The label is looked up once the row has a roll.
    label: String,
    number: Option<usize>,
}

impl<'a> Roster<'a> {
    pub fn new(reading: &'a Reading<'a>) -> Self {
        let mut owners: Vec<usize> = (0..reading.roles.len()).collect();
        for &column in reading.table.header.iter().flat_map(|header| &header.merged) {
            owners[column] = owners[column - 1];
        }
        Self {
            reading,
            label_columns: reading.with(Role::Label).iter().map(|it| it.index).collect(),
            sides_column: reading.with(Role::Sides).pop().map(|it| it.index),
            owners,
            dice: Vec::new(),
            spellings: FxHashMap::default(),
            numbers: FxHashMap::default(),
            places: Vec::new(),
            label: String::new(),
            number: None,
        }
    }

    #[inline]
    pub fn start_row(&mut self, row: &Row) {
        if self.reading.dice == Dice::ByRow {
            (self.label, self.number) = (format!("line {}", row.line), None);
        } else if !self.label_columns.is_empty() || self.sides_column.is_some() {
            self.label.clear();
            self.number = None;
            for &column in &self.label_columns {
                if !self.label.is_empty() && !row.cell(column).is_empty() {
                    self.label.push(' ');
                }
                self.label.push_str(row.cell(column).trim_end_matches(':'));
            }
            if let Some(column) = self.sides_column {
                let size = sides(row.cell(column)).map_or("?".to_owned(), |it| it.to_string());
                self.label += &format!("{}d{size}", if self.label.is_empty() { "" } else { " " });
            }
        }
    }

    #[inline]
    pub fn die_at(&mut self, row: &Row, column: usize) -> Result<&mut Counted> {
        let column = match self.reading.dice {
            Dice::ByColumn => self.owners.get(column).copied().unwrap_or(column),
            _ => 0,
        };
        let number = match self.number {
            Some(number) => number,
            None => self.look_up_label(),
        };
        let die = match self.places[number].get(column) {
            Some(&Some(die)) => die,
            _ => self.add_die(row, number, column)?,
        };
        Ok(&mut self.dice[die].1)
    }

    fn look_up_label(&mut self) -> usize {
        let number = self.spellings.get(&self.label).copied().unwrap_or_else(|| {
            let number = *self
                .numbers
                .entry(folded(self.label.trim_end_matches('.')))
                .or_insert(self.places.len());
            self.places.resize(self.numbers.len(), Vec::new());
            if self.spellings.len() < 2 * MAX_DICE {
                self.spellings.insert(self.label.clone(), number);
            }
            number
        });
        *self.number.insert(number)
    }

    #[cold]
    fn add_die(&mut self, row: &Row, number: usize, column: usize) -> Result<usize> {
        let (line, faces) = (row.line, self.reading.table.faces.len());
        let one_die =
            |doubt: Doubt| doubt.or("if all are rolls of one die", [Change::Layout(Layout::Rolls)]);
        if self.label.is_empty() && !self.label_columns.is_empty() {
            let doubt = Doubt::invalid(format!("line {line}: this row has no label"));
            return Err(one_die(doubt.help("give every row the name of its die")));
        }
        if self.dice.len() == MAX_DICE || self.dice.len() * faces > MAX_FACES_IN_ALL {
            return Err(one_die(too_many_dice()));
        }
        let size = self.sides_column.map(|column| row.cell(column));
        if let Some(cell) = size.filter(|cell| sides(cell).is_none()) {
            return Err(Doubt::invalid(format!(
                "line {line}: {} is not the size of a die",
                quoted(cell)
            ))
            .help("write a number from 2 to 100, or a die such as d20"));
        }
        let die = Counted::new(self.name(column), size.and_then(sides), faces);
        self.dice.push(((number, column), die));
        let places = &mut self.places[number];
        places.resize(places.len().max(column + 1), None);
        Ok(*places[column].insert(self.dice.len() - 1))
    }

    fn name(&self, column: usize) -> String {
        let reading = self.reading;
        let is_only_column = reading.with(reading.values()).len() == 1;
        let heading = reading.columns.get(column).map_or("", |it| it.heading);
        let has_twin = |name: &str| self.dice.iter().any(|(_, die)| die.name == name);
        let name = match (&self.label[..], heading) {
            ("", _) if reading.dice != Dice::ByColumn => NAMELESS.to_owned(),
            ("", "") if is_only_column => NAMELESS.to_owned(),
            (label, _) if reading.dice != Dice::ByColumn || is_only_column && !label.is_empty() => {
                label.to_owned()
            }
            (label, "") => format!("{label} column {}", column + 1),
            (label, heading) => format!("{label} {heading}"),
        };
        let name = name.trim();
        if has_twin(name) { format!("{name} (column {})", column + 1) } else { name.to_owned() }
    }

    /// Ragged columns may start late, and labels keep the order in which they came.
    pub fn into_dice(mut self) -> Vec<Counted> {
        self.dice.sort_by_key(|(place, _)| *place);
        self.dice.into_iter().map(|(_, die)| die).collect()
    }
}

fn sides(cell: &str) -> Option<usize> {
    let number = whole_number(cell).and_then(|number| number.try_into().ok());
    number.or_else(|| sides_in(cell)).filter(|sides| (2..=LARGEST_GUESSED).contains(sides))
}

pub fn too_many_dice() -> Doubt {
    let error = past_limit("a check can have at most 1,000 dice, and 1,000,000 faces in all");
    Doubt::from(error).help("check some of them at a time")
}
