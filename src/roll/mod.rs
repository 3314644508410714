//! The first engine: one play at a time, with every die traced.

mod play;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub use crate::interpret::trace::{Event, RolledDie};
pub use play::Play;

use crate::base::error::{Error, ErrorKind};
use crate::base::fault::{Fault, Result};
use crate::interpret::limits::{DEFAULT_STEPS, step_limit, too_rare};
use crate::interpret::player::Player;
use crate::interpret::trace::Tracer;
use crate::lang::compiled::Program;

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
    /// On overflow, division by zero, an invalid computed die, too many steps, or a `given` that
    /// holds too seldom. The plays that it discards count towards the limit on steps.
    pub fn roll(&mut self) -> Result<Play, Error> {
        self.play(step_limit(self.budget)).map_err(|fault| self.program.sources.explain(&fault))
    }

    fn play(&mut self, most_steps: u64) -> Result<Play> {
        self.program.require_plays()?;
        let budget = most_steps as f64 / DEFAULT_STEPS;
        let program = self.program.without_choices(budget, 1, &|_| true)?;
        let mut player = Player::new(program, most_steps, &|| true);
        player.rng = self.rng.clone();
        let ending = skip_discarded(program, &mut player, most_steps).and_then(|discarded| {
            player.start_at(0);
            player.tracer = Some(Tracer::new(program));
            player.run(&program.body).map(|()| discarded)
        });
        self.rng = player.rng.clone();
        let discarded = ending?;
        let values = program
            .outputs
            .iter()
            .map(|output| program.value(output.is_text, player.values[output.slot]));
        let values = values.collect();
        Ok(Play::new(values, player.tracer.map(Tracer::finish).unwrap_or_default(), discarded))
    }
}

/// Turns the player's dice to the start of a play that is kept, and returns how many were not.
fn skip_discarded(program: &Program, player: &mut Player<'_>, most_steps: u64) -> Result<u64> {
    let Some(condition) = program.condition else { return Ok(0) };
    let (mut discarded, mut effort) = (0, 0);
    while effort <= most_steps {
        let start = player.rng.clone();
        player.start_at(0);
        player.run(&program.body)?;
        if !player.is_discarded() {
            player.rng = start;
            return Ok(discarded);
        }
        discarded += 1;
        effort += player.effort();
    }
    Err(too_rare(discarded, 0, most_steps).at(condition))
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

    /// Like [`roll`](Self::roll), but takes at most `most_steps` steps. A step is a die, a reroll,
    /// an explosion, a loop pass or an item of an `of`. Time and memory are bounded in proportion.
    ///
    /// ```
    /// use astragal::{ErrorKind, Program};
    ///
    /// let mut rng = rand::rng();
    /// assert!(Program::parse("100d6")?.roll_within(&mut rng, 100).is_ok());
    /// let error = Program::parse("101d6")?.roll_within(&mut rng, 100).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Limit);
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Limit`] if the play costs more, and otherwise as for [`Roller::roll`].
    pub fn roll_within<R: Rng + ?Sized>(
        &self,
        rng: &mut R,
        most_steps: u64,
    ) -> Result<Play, Error> {
        Roller::new(self, rng.next_u64()).play(most_steps).map_err(|mut fault| {
            // The usual advice is to raise the budget, which whoever typed the roll cannot do.
            if fault.kind() == ErrorKind::Limit {
                let message = format!("this roll costs more than the limit of {most_steps} steps");
                fault = Fault::limit(message).help("use fewer dice, or shorter loops");
            }
            self.sources.explain(&fault)
        })
    }
}
