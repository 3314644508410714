//! Lists, records, and pools that are made from them or from options.
//!
//! A record has the fields `a` and `b`. In a pool, brute force knows it as `10 * a + b`.

use std::fmt::{self, Display, Formatter};

use super::{Num, Options, Pool, joined};

pub const FIELDS: [&str; 2] = ["a", "b"];
pub const DECK: [i64; 5] = [11, 12, 13, 21, 23];
pub const FACES: [i64; 4] = [1, 10, 10, 22];
const DIE: &str = "d{(a: 0, b: 1), (b: 0, a: 1): 2, (a: 2, b: 2)}";
pub const DEFS: &str = "def one = 1
def thrice(def x) = max(x, x) - x
def swapped(r) = (a: r.b, b: r.a)
def reversed(l) = [for i in 1..size(l): l[size(l) + 1 - i]]
";

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Three numbers.
    List,
    Record,
    /// A list of two records.
    Party,
}

pub enum Whole {
    Var(usize),
    Written(Shape, Vec<Num>),
    /// A list with an item for each value of a name.
    Each(usize, Num),
    If(Num, Box<[Whole; 2]>),
    /// A `def` that puts the numbers of a list or a record in the opposite order.
    Def(&'static str, Box<Whole>),
    Member(usize, Num),
    Face,
}

/// One number of a variable.
pub struct Place {
    pub name: usize,
    pub index: Option<Num>,
    pub field: Option<usize>,
}

pub enum Made {
    Items(usize),
    Each {
        name: usize,
        options: Options,
        test: Num,
        body: Num,
    },
    If(Num, [Pool; 2]),
    Field(Pool, usize),
    Deck,
    /// So many dice with records for faces, and whether that is written with `of`.
    Symbols(Num, bool),
    Only(usize, usize, &'static str, Num),
}

fn record(cells: &[Num]) -> String {
    format!("(a: {}, b: {})", cells[0], cells[1])
}

impl Display for Whole {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Var(name) => write!(f, "v{name}"),
            Self::Written(Shape::List, cells) => write!(f, "[{}]", joined(cells, ", ")),
            Self::Written(Shape::Record, cells) => write!(f, "{}", record(cells)),
            Self::Written(_, cells) => write!(f, "[{}, {}]", record(cells), record(&cells[2..])),
            Self::Each(name, item) => write!(f, "[for v{name} in 1..3: {item}]"),
            Self::If(test, arms) => {
                write!(f, "(if {test} {{ {} }} else {{ {} }})", arms[0], arms[1])
            }
            Self::Def(name, whole) => write!(f, "{name}({whole})"),
            Self::Member(name, index) => write!(f, "v{name}[{index}]"),
            Self::Face => write!(f, "swapped(swapped({DIE}))"),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.name)?;
        self.index.as_ref().map_or(Ok(()), |index| write!(f, "[{index}]"))?;
        self.field.map_or(Ok(()), |field| write!(f, ".{}", FIELDS[field]))
    }
}

impl Display for Made {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Items(name) => write!(f, "pool(v{name})"),
            Self::Each { name, options, test, body } => {
                write!(f, "pool(for v{name} in {options} where {test}: {body})")
            }
            Self::If(test, [yes, no]) => write!(f, "(if {test} {{ {yes} }} else {{ {no} }})"),
            Self::Field(cards, field) => write!(f, "({cards}).{}", FIELDS[*field]),
            Self::Deck => {
                write!(f, "pool(for s in 1..2, r in 1..3 where s * r != 4: (a: s, b: r))")
            }
            Self::Symbols(count, true) => write!(f, "(({count}) of {DIE})"),
            Self::Symbols(count, false) => write!(f, "({count}){DIE}"),
            Self::Only(name, field, op, value) => {
                write!(f, "only(v{name}.{} {op} {value})", FIELDS[*field])
            }
        }
    }
}
