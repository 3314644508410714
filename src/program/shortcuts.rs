//! The methods of a program that need no options.

use std::str::FromStr;

use rand::Rng;

use super::handle::Program;
use super::roller::Roller;
use super::simulator::Simulator;
use super::solver::Solver;
use super::strategy::Strategist;
use super::template::Template;
use crate::base::error::{Error, ErrorKind};
use crate::base::limits::Limits;
use crate::best_play::Strategy;
use crate::exact::Odds;
use crate::interpret::limits::DEFAULT_STEPS;
use crate::roll::Play;
use crate::simulate::Tally;

impl Program {
    /// Parses and checks a program. [`Template`] has more options.
    ///
    /// # Errors
    ///
    /// If the text is not a valid program, is ambiguous, or is past one of the language's limits.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Template::parse(text)?.with(&[])
    }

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
        let limits = Limits::new().budget(most_steps as f64 / DEFAULT_STEPS);
        match Roller::new(self, rng.next_u64()).limits(limits).roll() {
            // The usual advice is to raise the budget, which whoever typed the roll cannot do.
            Err(error) if error.is_limit() => {
                let message = format!("this roll costs more than the limit of {most_steps} steps");
                Err(Error::plain(ErrorKind::Limit, message)
                    .with_help("use fewer dice, or shorter loops"))
            }
            rolled => rolled,
        }
    }

    /// Plays `plays` times on this thread, and returns a tally for each output. [`Simulator`] has
    /// more options.
    ///
    /// # Errors
    ///
    /// As for [`Simulator::run`].
    pub fn simulate(&self, plays: u64, seed: u64) -> Result<Vec<Tally>, Error> {
        Simulator::new(seed).run(self, plays)
    }

    /// The exact odds of each output. [`Solver`] has more options.
    ///
    /// ```
    /// let odds = astragal::Program::parse("4d6kh3")?.odds()?;
    /// assert_eq!(odds[0].probability(18).to_string(), "7/432");
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Solver::solve`].
    pub fn odds(&self) -> Result<Vec<Odds>, Error> {
        Solver::new().solve(self)
    }

    /// The best play for the program's goal. [`Strategist`] has more options.
    ///
    /// # Errors
    ///
    /// As for [`Strategist::solve`].
    pub fn strategy(&self) -> Result<Strategy, Error> {
        Strategist::new().solve(self)
    }
}

impl FromStr for Program {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}
