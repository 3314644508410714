//! How a log is to be counted: the role of each column.

use super::doubt::{Result, invalid};
use super::reader::LogReader;
use super::table::{Column, Table};
use crate::base::hint::Hint;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Rolls,
    /// Says which die the row is of.
    Label,
    /// In a tally, the face that the row counts.
    Face,
    /// In a tally, the counts of the row's face or, if no column has that, of the heading's.
    Counts,
    /// Numbers the rows.
    Index,
    /// With the reason.
    LeftOut(&'static str),
    /// Nothing is known of it yet.
    Open,
}

/// What tells dice apart, besides the labels.
#[derive(Clone, Copy, PartialEq)]
pub enum Dice {
    Together,
    ByColumn,
    ByRow,
}

/// How a cell that is no face may still hold rolls.
#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    Never,
    IntoWords,
    IntoCharacters,
}

pub struct Plan {
    pub roles: Vec<Role>,
    /// The role of the columns past those.
    pub beyond: Role,
    pub dice: Dice,
    pub cut: Cut,
    pub notes: Vec<String>,
    pub hints: Vec<Hint>,
}

impl Plan {
    /// A plan with only what the options say. The chosen columns get the role `chosen`.
    pub fn new(options: &LogReader, table: &Table<'_>, chosen: Role) -> Result<Self> {
        let mut plan = Self {
            roles: vec![Role::Open; table.width],
            beyond: if options.columns.is_empty() {
                Role::Open
            } else {
                Role::LeftOut("not chosen")
            },
            dice: Dice::Together,
            cut: Cut::Never,
            notes: Vec::new(),
            hints: Vec::new(),
        };
        for name in &options.by {
            plan.set(table.find(name)?, Role::Label);
        }
        for name in &options.columns {
            let column = table.find(name)?;
            if plan.role(column.index) == Role::Label {
                let message =
                    format!("{} cannot both name the dice and hold their rolls", column.mention());
                return Err(invalid(message).with_help("choose it for only one of these").into());
            }
            plan.set(column, chosen);
        }
        Ok(plan)
    }

    #[inline]
    pub fn role(&self, column: usize) -> Role {
        self.roles.get(column).copied().unwrap_or(self.beyond)
    }

    pub fn set(&mut self, column: Column<'_>, role: Role) {
        self.roles[column.index] = role;
    }

    /// The columns that have a role.
    pub fn with<'a>(&self, role: Role, table: &'a Table<'a>) -> Vec<Column<'a>> {
        let indexes = (0..self.roles.len()).filter(|&index| self.roles[index] == role);
        indexes.map(|index| table.column(index)).collect()
    }

    /// The columns that have something in them and no role yet.
    pub fn open<'a>(&self, table: &'a Table<'a>) -> Vec<Column<'a>> {
        table.columns().filter(|column| self.role(column.index) == Role::Open).collect()
    }

    /// Leaves out every column that still has no role. An empty one stays open unless columns were chosen.
    pub fn leave_out_the_rest(&mut self, table: &Table<'_>, reason: &'static str) {
        if self.beyond == Role::Open {
            for column in self.open(table) {
                self.set(column, Role::LeftOut(reason));
            }
        }
        for role in self.roles.iter_mut().filter(|role| **role == Role::Open) {
            *role = self.beyond;
        }
    }
}
