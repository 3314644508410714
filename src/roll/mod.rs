//! The first engine: one play at a time, with every die traced.

pub(crate) mod limits;
pub(crate) mod player;
mod trace;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub use trace::{Event, RolledDie};

use crate::error::Error;
use crate::lang::program::{Program, Value};
use limits::step_limit;
use player::Player;
use trace::Tracer;

/// One play of a program: its results, and the dice behind them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Play {
    values: Vec<Value>,
    events: Vec<Event>,
    is_truncated: bool,
}

impl Play {
    /// The value of each of the program's outputs.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// What happened, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Whether the play was too long to trace whole. About 100,000 dice and turns are kept.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }
}

/// Plays a program again and again from one seed.
///
/// ```
/// use astragal::{Program, Roller};
///
/// let program = Program::parse("4d6kh3")?;
/// let mut roller = Roller::new(&program, 42);
/// for _ in 0..6 {
///     println!("{}", roller.roll()?.values()[0]);
/// }
/// # Ok::<(), astragal::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Roller<'a> {
    program: &'a Program,
    rng: Xoshiro256PlusPlus,
    budget: f64,
}

impl<'a> Roller<'a> {
    /// One seed gives the same plays on every platform, within one release.
    pub fn new(program: &'a Program, seed: u64) -> Self {
        Self { program, rng: Xoshiro256PlusPlus::seed_from_u64(seed), budget: 1.0 }
    }

    /// Scales the limit of 10,000,000 steps in one play.
    #[must_use]
    pub fn budget(mut self, scale: f64) -> Self {
        self.budget = scale;
        self
    }

    /// Plays once more.
    ///
    /// # Errors
    ///
    /// On overflow, division by zero, an invalid computed die, or too many steps.
    pub fn roll(&mut self) -> Result<Play, Error> {
        let program = self.program;
        let mut player = Player::new(program, step_limit(self.budget), &|| true);
        player.rng = self.rng.clone();
        player.tracer = Some(Tracer::new(program));
        let ending = player.run(&program.body);
        self.rng = player.rng.clone();
        ending.map_err(|fault| program.sources.explain(&fault))?;
        let values = program
            .outputs
            .iter()
            .map(|output| program.value(output.is_text, player.values[output.slot]));
        let values = values.collect();
        let (events, is_truncated) = player.tracer.map(Tracer::finish).unwrap_or_default();
        Ok(Play { values, events, is_truncated })
    }
}

impl Program {
    /// Plays once. [`Roller`] has more options.
    ///
    /// ```
    /// let play = astragal::Program::parse("2d6 + 3")?.roll(&mut rand::rng())?;
    /// assert!(play.values()[0].as_number().is_some_and(|total| (5..=15).contains(&total)));
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Roller::roll`].
    pub fn roll<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<Play, Error> {
        Roller::new(self, rng.next_u64()).roll()
    }
}
