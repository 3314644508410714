//! The play-by-play engine's answer.

use crate::base::error::{Error, ErrorKind};
use crate::base::value::Value;
use crate::interpret::trace::{Event, Record, RolledDie};

/// One play of a program: its results, and the dice behind them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Play {
    values: Vec<Value>,
    record: Record,
    discarded: u64,
}

impl Play {
    pub(crate) fn new(values: Vec<Value>, record: Record, discarded: u64) -> Self {
        Self { values, record, discarded }
    }

    /// The value of each of the program's outputs.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// The result of a program that gives one number.
    ///
    /// ```
    /// let damage: i64 = astragal::Program::parse("2d6 + 3")?.roll(&mut rand::rng())?.number()?;
    /// assert!((5..=15).contains(&damage));
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Type`] if the program gives a text, or has several outputs.
    /// [`values`](Self::values) reads those.
    pub fn number(&self) -> Result<i64, Error> {
        let given = match &self.values[..] {
            [Value::Number(number)] => return Ok(*number),
            [Value::Text(text)] => format!("the text \"{text}\""),
            values => format!("{} results", values.len()),
        };
        let message = format!("this roll gives {given}, where one number is needed");
        Err(Error::plain(ErrorKind::Type, message).with_help("use a roll such as `2d6 + 3`"))
    }

    /// Every die that was thrown, in order, also those that were rerolled or dropped.
    ///
    /// The totals that a group such as `{2d6, 3d4}kh1` chooses among are not dice, and only
    /// [`events`](Self::events) has them. A [truncated](Self::is_truncated) play lacks its last dice.
    ///
    /// ```
    /// let play = astragal::Program::parse("4d6kh3")?.roll(&mut rand::rng())?;
    /// assert_eq!(play.dice().count(), 4);
    /// assert_eq!(play.dice().filter(|die| die.dropped).count(), 1);
    /// # Ok::<(), astragal::Error>(())
    /// ```
    pub fn dice(&self) -> impl Iterator<Item = &RolledDie> {
        let holds_totals = |index| self.record.totals.binary_search(&index).is_ok();
        self.events().iter().enumerate().flat_map(move |(index, event)| match event {
            Event::Throw { dice, .. } if !holds_totals(index) => &dice[..],
            _ => &[],
        })
    }

    /// What happened, in order.
    pub fn events(&self) -> &[Event] {
        &self.record.events
    }

    /// How many plays `given` discarded before this one.
    pub fn discarded(&self) -> u64 {
        self.discarded
    }

    /// Whether the play was too long to trace whole. About 100,000 dice and turns are kept.
    pub fn is_truncated(&self) -> bool {
        self.record.is_truncated
    }
}
