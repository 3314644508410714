//! Best play for games with `choose`, for one player or two.
//!
//! A [`Strategist`] solves a program that has a goal, and gives a [`Strategy`]: the goal's value,
//! [`Advice`] for every position, and a [`Round`] for a person to play. The other engines find the
//! strategy themselves, and play by it.
//!
//! ```
//! let game = astragal::Program::parse(
//!     r#"var r = d6
//!        choose move in {"keep", "reroll"}
//!        if move == "reroll" { r = d6 }
//!        maximize r"#,
//! )?;
//! let strategy = game.strategy()?;
//! assert_eq!(strategy.exact_value().unwrap().to_string(), "17/4");
//!
//! let position = strategy.advice(&[("r", "3")])?[0].positions().next().unwrap();
//! assert_eq!(position.options[position.best].option, "reroll".into());
//! assert_eq!(position.options[0].loss, Some(0.5));
//! # Ok::<(), astragal::Error>(())
//! ```

pub use crate::best_play::{
    Advice, Decision, Mistake, Offer, Position, Round, Rule, Rules, Shown, Strategy,
};

use super::handle::Program;
use crate::base::error::Error;
use crate::base::limits::Limits;

/// Finds the best play of games.
#[derive(Clone, Debug, Default)]
pub struct Strategist {
    limits: Limits,
    by_passes: bool,
}

impl Strategist {
    /// A strategist with the usual limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces all the limits. Only a large game uses more than one thread.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Solves even a small game pass by pass, so that tests can hold that method against the other.
    /// It is no part of the stable interface.
    #[doc(hidden)]
    #[must_use]
    pub fn always_by_passes(self) -> Self {
        Self { by_passes: true, ..self }
    }

    /// The best strategy for a program's goal. The program keeps it, so the engines need not find it again.
    ///
    /// # Errors
    ///
    /// If the program has no goal, the goal has no bound, the game cannot be made to end, a choice can
    /// have no legal option, any play can fail, or the budget is too small.
    pub fn solve(&self, program: &Program) -> Result<Strategy, Error> {
        self.solve_at(program, &[])
    }

    /// Enough of it for the [advice](Strategy::advice) on these values. If they make one position, or
    /// the start of one pass, then of a large game only what can follow from there is solved.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn solve_at(&self, program: &Program, at: &[(&str, &str)]) -> Result<Strategy, Error> {
        program.with_plays(|playable| {
            let strategy = Strategy::find(&playable.compiled, &self.limits, self.by_passes, at)?;
            if strategy.is_whole() {
                playable.at_best_play.get_or_init(|| strategy.played());
            }
            Ok(strategy)
        })
    }

    /// What player 1 gets by some rules. Each is the name of a choice, and an expression that gives
    /// the option from the variables there.
    ///
    /// ```
    /// use astragal::strategy::Strategist;
    ///
    /// let game = r#"let r = d6; choose move in {"keep", "reroll"}
    ///               maximize if move == "keep" { r } else { d6 }"#;
    /// let best = astragal::Program::parse(game)?.strategy()?;
    /// let greedy = [("move", r#"if r == 6 { "keep" } else { "reroll" }"#)];
    /// assert_eq!(Strategist::new().grade(&best, &greedy)?.exact_value.unwrap().to_string(), "47/12");
    ///
    /// let simple = Strategist::new().simple_rules(&best, 2)?;
    /// assert_eq!(simple.exact_value.as_ref(), best.exact_value());
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a rule is not valid or stalls the game, and as for [`solve`](Self::solve).
    pub fn grade(&self, best: &Strategy, rules: &[(&str, &str)]) -> Result<Rules, Error> {
        best.grade(rules, &self.limits)
    }

    /// Rules that a person can learn, with no more than `most_cases` for each choice. They are good,
    /// but need not be the best of their size. Their value is as sure as any.
    ///
    /// # Errors
    ///
    /// If `most_cases` is not from 1 to 30, none are found that end the game, or the budget is too small.
    pub fn simple_rules(&self, best: &Strategy, most_cases: usize) -> Result<Rules, Error> {
        best.simple_rules(most_cases, &self.limits)
    }
}
