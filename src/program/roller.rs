//! Plays a program once at a time.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::handle::Program;
use crate::base::error::Error;
use crate::base::limits::{Limits, Progress};
use crate::base::value::Value;
use crate::interpret::limits::step_limit;
use crate::roll::{self, Play};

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
pub struct Roller {
    program: Program,
    rng: Xoshiro256PlusPlus,
    limits: Limits,
}

impl Roller {
    /// One seed gives the same plays on every platform, within one release.
    pub fn new(program: &Program, seed: u64) -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { program: program.clone(), rng, limits: Limits::new() }
    }

    /// The limits of each play, and of finding the best play of a game with choices.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Plays once more.
    ///
    /// # Errors
    ///
    /// On overflow, division by zero, an invalid computed die, too many steps, or a `given` that
    /// holds too seldom. The plays that it discards count towards the limit on steps.
    pub fn roll(&mut self) -> Result<Play, Error> {
        self.play(true)
    }

    /// The [values](Play::values) that [`roll`](Self::roll) would give. It is faster, since it
    /// records no dice.
    ///
    /// # Errors
    ///
    /// As for [`roll`](Self::roll).
    pub fn values(&mut self) -> Result<Vec<Value>, Error> {
        self.play(false).map(|play| play.values)
    }

    fn play(&mut self, is_traced: bool) -> Result<Play, Error> {
        let Self { program, rng, limits } = self;
        let watch = || limits.goes_on(Progress::Plays { done: 0, total: 1 });
        program.with_plays(|playable| {
            let most_steps = step_limit(limits.budget);
            roll::play(playable.without_choices(limits)?, rng, most_steps, &watch, is_traced)
        })
    }
}
