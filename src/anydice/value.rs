//! Numbers, sequences and dice, and the memory that they hold.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::base::cost::{OVERHEAD, words};
use crate::base::fault::{Fault, Result, overflow};
use crate::exact::{Algebra, Dist};

pub(super) type Items = SmallVec<[i64; 12]>;

#[derive(Clone)]
pub(super) enum Value {
    Number(i64),
    Sequence(Rc<Sequence>),
    Dice(Rc<Dice>),
}

pub(super) struct Sequence {
    pub items: Items,
    _room: Option<Room>,
}

/// So many of one die. The empty die has a count of 0, and a hollow one has 1 but no outcomes either.
pub(super) struct Dice {
    pub count: u64,
    pub die: Arc<Dist>,
    /// The number after the `d`, if it was made so. Its sign is that of the faces.
    pub sides: Option<i64>,
    total: OnceCell<(Arc<Dist>, Room)>,
    _room: Room,
}

/// Bytes that count as held until this is dropped.
struct Room {
    bytes: f64,
    held: Rc<Cell<f64>>,
}

impl Drop for Room {
    fn drop(&mut self) {
        self.held.set(self.held.get() - self.bytes);
    }
}

/// Makes values, within the budget.
pub(super) struct Maker<'a> {
    pub algebra: Algebra<'a>,
    held: Rc<Cell<f64>>,
    /// Pools, digits and `sort` start from the lowest.
    pub is_lowest_first: bool,
    /// Zero was raised to a negative power.
    pub has_infinity: Cell<bool>,
}

impl<'a> Maker<'a> {
    pub fn new(algebra: Algebra<'a>) -> Self {
        Self {
            algebra,
            held: Rc::default(),
            is_lowest_first: false,
            has_infinity: Cell::new(false),
        }
    }

    pub fn held(&self) -> f64 {
        self.held.get()
    }

    /// Fails unless there is room for so many bytes more.
    pub fn fit(&self, bytes: f64) -> Result<()> {
        self.algebra.meter.fit(self.held.get() + bytes)
    }

    fn room(&self, bytes: f64) -> Result<Room> {
        self.fit(bytes)?;
        self.held.set(self.held.get() + bytes);
        Ok(Room { bytes, held: Rc::clone(&self.held) })
    }

    pub fn sequence(&self, items: Items) -> Result<Value> {
        let room =
            if items.spilled() { Some(self.room(size_of_val(&items[..]) as f64)?) } else { None };
        Ok(Value::Sequence(Rc::new(Sequence { items, _room: room })))
    }

    pub fn pool(&self, count: u64, die: Arc<Dist>, sides: Option<i64>) -> Result<Value> {
        self.algebra.meter.spend(4.0 * OVERHEAD)?;
        let room = self.room(die.bytes().ceil())?;
        Ok(Value::Dice(Rc::new(Dice { count, die, sides, total: OnceCell::new(), _room: room })))
    }

    pub fn die(&self, die: impl Into<Arc<Dist>>) -> Result<Value> {
        let die = self.algebra.shortened(die.into())?;
        if die.weights.is_empty() {
            return Err(too_rounded("every outcome of this die"));
        }
        self.pool(1, die, None)
    }

    pub fn empty_die(&self) -> Result<Value> {
        self.pool(0, Arc::new(Dist::empty()), None)
    }

    pub fn hollow_die(&self) -> Result<Value> {
        self.pool(1, Arc::new(Dist::empty()), None)
    }

    /// As [`as_die`](Self::as_die), for a use that needs even its least likely outcomes.
    pub fn whole_die(&self, value: &Value) -> Result<Arc<Dist>> {
        let die = self.as_die(value)?;
        if die.is_cut {
            Err(too_rounded("outcomes of this die that are needed here"))
        } else {
            Ok(die)
        }
    }

    pub fn total(&self, dice: &Dice) -> Result<Arc<Dist>> {
        if dice.count < 2 {
            return Ok(Arc::clone(&dice.die));
        }
        if let Some(total) = dice.known_total() {
            return Ok(Arc::clone(total));
        }
        let total = Arc::new(self.algebra.sum(dice.count, &dice.die)?);
        let room = self.room(total.bytes().ceil())?;
        Ok(Arc::clone(&dice.total.get_or_init(|| (total, room)).0))
    }

    /// A number or a sequence is a die that always shows its sum.
    pub fn as_die(&self, value: &Value) -> Result<Arc<Dist>> {
        match value {
            Value::Dice(dice) => self.total(dice),
            _ => Ok(Arc::new(Dist::point(self.sum(value)?))),
        }
    }

    /// Dice have none, and give 0.
    #[inline]
    pub fn sum(&self, value: &Value) -> Result<i64> {
        match value {
            Value::Number(number) => Ok(*number),
            _ => {
                self.spend_on(value.items())?;
                let sum: i128 = value.items().iter().copied().map(i128::from).sum();
                i64::try_from(sum).map_err(|_| overflow())
            }
        }
    }

    /// Counts a pass over some items. A few are part of the cost of any operation.
    #[inline]
    pub fn spend_on(&self, items: &[i64]) -> Result<()> {
        const FEW: usize = 16;
        if items.len() > FEW { self.algebra.meter.spend(items.len() as f64) } else { Ok(()) }
    }
}

fn too_rounded(what: &str) -> Fault {
    Fault::limit(format!("the fractions grew too long, and rounding them may have lost {what}"))
        .help("use fewer dice, or fewer rounds of feeding a die into itself")
}

impl Dice {
    pub fn known_total(&self) -> Option<&Arc<Dist>> {
        self.total.get().map(|(total, _)| total)
    }
}

impl Value {
    /// A number is one item, and dice have none.
    #[inline]
    pub fn items(&self) -> &[i64] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Sequence(sequence) => &sequence.items,
            Self::Dice(_) => &[],
        }
    }

    pub fn is_dice(&self) -> bool {
        matches!(self, Self::Dice(_))
    }

    pub fn is_empty_die(&self) -> bool {
        matches!(self, Self::Dice(dice) if dice.count == 0)
    }

    pub fn has_no_outcomes(&self) -> bool {
        matches!(self, Self::Dice(dice) if dice.die.weights.is_empty())
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Sequence(_) => "a sequence",
            Self::Dice(_) => "a die",
        }
    }

    /// The work of comparing it with another.
    pub fn comparison_work(&self) -> f64 {
        const PER_NUMBER: f64 = 4.0;
        match self {
            Self::Dice(dice) => {
                dice.die.weights.len() as f64 * (PER_NUMBER + words(&dice.die.total) / 4.0)
            }
            _ => self.items().len() as f64 * PER_NUMBER,
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Dice(a), Self::Dice(b)) => {
                (a.count, a.sides) == (b.count, b.sides)
                    && (Arc::ptr_eq(&a.die, &b.die)
                        || (&a.die.weights, &a.die.total) == (&b.die.weights, &b.die.total))
            }
            _ => self.noun() == other.noun() && self.items() == other.items(),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Dice(dice) => {
                (dice.count, dice.die.weights.first(), dice.die.weights.last()).hash(state)
            }
            _ => self.items().hash(state),
        }
    }
}

/// As it stands in the name of an output.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dice = match self {
            Self::Number(number) => return write!(f, "{number}"),
            Self::Sequence(_) => return write!(f, "{{?}}"),
            Self::Dice(dice) => dice,
        };
        let count = if dice.count > 1 { dice.count.to_string() } else { String::new() };
        match dice.sides {
            _ if dice.count == 0 => write!(f, "d{{}}"),
            None => write!(f, "{count}d{{?}}"),
            Some(0) => write!(f, "{count}d{{0..0}}"),
            Some(sides @ 1..) => write!(f, "{count}d{sides}"),
            Some(sides) => write!(f, "-{count}d{}", sides.unsigned_abs()),
        }
    }
}
