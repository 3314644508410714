//! A way to read a table, as data: its layout, and a role for each column.

use super::column::{self, Column, Kind, mention_all};
use super::table::Table;
use crate::base::hint::Layout;
use crate::fairness::doubt::{Doubt, Result, listed};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "page", derive(serde::Serialize, ts_rs::TS), serde(rename_all = "camelCase"))]
pub enum Role {
    Rolls,
    Counts,
    /// It says which die the row is of.
    Label,
    Sides,
    Faces,
    LeftOut,
    /// Nothing has been seen in it yet.
    Unseen,
}

/// What tells dice apart, besides their labels.
#[derive(Clone, Copy, PartialEq)]
pub enum Dice {
    Together,
    ByColumn,
    ByRow,
}

#[derive(Clone)]
pub struct Reading<'a> {
    pub table: &'a Table<'a>,
    pub columns: &'a [Column<'a>],
    pub layout: Layout,
    pub dice: Dice,
    pub roles: Vec<Role>,
    /// The role of the columns that only come after the head.
    pub beyond: Role,
}

impl<'a> Reading<'a> {
    /// With only the roles that the user has stated.
    pub fn stated(table: &'a Table<'a>, columns: &'a [Column<'a>], layout: Layout) -> Result<Self> {
        let options = table.options;
        let beyond = if options.columns.is_empty() { Role::Unseen } else { Role::LeftOut };
        let unstated =
            |it: &Column<'_>| if it.kind == Kind::Empty { beyond } else { Role::LeftOut };
        let roles = columns.iter().map(unstated).collect();
        let mut reading = Self { table, columns, layout, dice: Dice::Together, roles, beyond };
        for (names, role) in [
            (&options.columns[..], reading.values()),
            (&options.by[..], Role::Label),
            (options.faces.as_slice(), Role::Faces),
            (options.sides.as_slice(), Role::Sides),
        ] {
            for name in names {
                for column in column::find(columns, name)? {
                    if ![role, Role::LeftOut, Role::Unseen].contains(&reading.roles[column.index]) {
                        return Err(Doubt::invalid(format!("{} has two roles", column.mention()))
                            .help("choose each column for one thing"));
                    }
                    reading.roles[column.index] = role;
                }
            }
        }
        Ok(reading)
    }

    /// The role of the columns that are counted.
    pub fn values(&self) -> Role {
        if matches!(self.layout, Layout::Tally | Layout::Counts) {
            Role::Counts
        } else {
            Role::Rolls
        }
    }

    #[inline]
    pub fn role(&self, column: usize) -> Role {
        self.roles.get(column).copied().unwrap_or(self.beyond)
    }

    pub fn set(&mut self, columns: &[&Column<'_>], role: Role) {
        for column in columns {
            self.roles[column.index] = role;
        }
    }

    pub fn with(&self, role: Role) -> Vec<&'a Column<'a>> {
        self.columns.iter().filter(|column| self.roles[column.index] == role).collect()
    }

    /// The columns of some kinds that have no role yet.
    pub fn open(&self, kinds: &[Kind]) -> Vec<&'a Column<'a>> {
        let mut columns = self.with(Role::LeftOut);
        columns.retain(|column| kinds.contains(&column.kind));
        columns
    }

    /// What follows "Read as".
    pub fn describe(&self) -> String {
        let (labels, sides, faces) =
            (self.with(Role::Label), self.with(Role::Sides), self.with(Role::Faces));
        let values = self.with(self.values());
        let place = mention_all(&values);
        let is_by_column = self.dice == Dice::ByColumn && values.len() > 1;
        let has_merged = self.table.header.iter().any(|header| !header.merged.is_empty());
        let mut words = match self.layout {
            Layout::Tally if faces.is_empty() => "a tally with the faces across the top".to_owned(),
            Layout::Tally => {
                format!("a tally: faces in {}, counts in {place}", mention_all(&faces))
            }
            Layout::Counts => "the counts of the faces in order".to_owned(),
            _ if is_by_column && has_merged => format!("a die under each heading of {place}"),
            _ if is_by_column => format!("a die in each of {place}"),
            _ if self.beyond == Role::Rolls && self.with(Role::LeftOut).is_empty() => {
                "a list of rolls".to_owned()
            }
            _ => format!("rolls in {place}"),
        };
        if self.layout == Layout::Digits {
            words += ", one to a character";
        }
        if self.dice == Dice::ByRow {
            words += ", and a die for each row";
        } else if !labels.is_empty() {
            words += &format!(", split by {}", mention_all(&labels));
        }
        if !sides.is_empty() {
            words += &format!(", with each die's size in {}", mention_all(&sides));
        }
        words
    }

    /// A note on the columns that have something in them, but no role.
    pub fn left_out(&self) -> Option<String> {
        let describe = |column: &&Column<'_>| match column.kind {
            Kind::RowNumbers => format!("{} (row numbers)", column.mention()),
            Kind::Values => format!("{} (other numbers)", column.mention()),
            _ => format!("{} (text)", column.mention()),
        };
        let columns = self.open(&[Kind::Text, Kind::Names, Kind::RowNumbers, Kind::Values]);
        (!columns.is_empty())
            .then(|| format!("Left out: {}.", listed(columns.iter().map(describe))))
    }
}
