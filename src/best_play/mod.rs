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

// A program is simplified and compiled to `code`, with the `liveness` that says what a position is.
// The `machine` runs that from one position to the next, asking `steps` about pools and rolls, and so
// finds the `positions`. They are solved as a `whole`, or if the `forecast` is large, in `passes`.
pub(crate) mod advice;
mod blame;
mod code;
pub(crate) mod columns;
mod compile;
mod filter;
mod forecast;
mod liveness;
mod machine;
mod pass;
mod passes;
mod pools;
mod position;
mod positions;
mod round;
pub(crate) mod scope;
mod simplify;
mod solved;
mod steps;
mod table;
mod whole;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

pub use advice::Advice;
pub use position::{Offer, Position};
pub use round::{Decision, Round};

use crate::base::error::{Error, ErrorKind};
use crate::base::fault::{Fault, Result};
use crate::base::fraction::Fraction;
use crate::base::meter::Meter;
use crate::base::threads::thread_count;
use crate::lang::compiled::{Output, Program};
use solved::Solved;

type Progress<'a> = Box<dyn Fn(f64) -> ControlFlow<()> + Send + Sync + 'a>;

/// Finds the best play of games.
pub struct Strategist<'a> {
    budget: f64,
    threads: usize,
    progress: Progress<'a>,
}

impl<'a> Strategist<'a> {
    /// A strategist with the usual budget, on the caller's thread alone.
    pub fn new() -> Self {
        Self { budget: 1.0, threads: 1, progress: Box::new(|_| ControlFlow::Continue(())) }
    }

    /// Scales the budget, which is worth about 30 seconds of one thread and 2 GiB.
    #[must_use]
    pub fn budget(self, scale: f64) -> Self {
        Self { budget: scale, ..self }
    }

    /// Uses up to this many threads for a large game, the caller's included; 0 means one for each
    /// core. The strategy does not depend on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Calls `report` now and then with the share of the budget that is spent. If it breaks,
    /// solving fails with [`ErrorKind::Cancelled`].
    #[must_use]
    pub fn on_progress(self, report: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// The best strategy for a program's goal.
    ///
    /// # Errors
    ///
    /// If the program has no goal, the goal has no bound, the game cannot be made to end, a choice can
    /// have no legal option, any play can fail, or the budget is too small.
    pub fn solve(&self, program: &Program) -> Result<Strategy, Error> {
        let goes_on = |share| (self.progress)(share).is_continue();
        let solved = solve(program, self.budget, self.threads, &goes_on);
        solved.map(Strategy::new).map_err(|fault| program.sources.explain(&fault))
    }
}

impl Default for Strategist<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Strategist<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Strategist").field("budget", &self.budget).finish_non_exhaustive()
    }
}

fn solve(
    program: &Program,
    budget: f64,
    threads: usize,
    goes_on: &dyn Fn(f64) -> bool,
) -> Result<Solved> {
    program.require_plays()?;
    let Some(goal) = program.goal else {
        return Err(Fault::new(ErrorKind::Invalid, "this program has no goal, so it has no best play")
            .help("give it choices with `choose move in {\"roll\", \"hold\"}`, and a goal with `maximize score`"));
    };
    Solved::new(program, goal, thread_count(threads), &Meter::new(budget, goes_on))
}

/// The best play of a game. A clone shares it.
#[derive(Clone)]
pub struct Strategy {
    solved: Arc<Solved>,
    exact: Option<Fraction>,
}

impl Strategy {
    fn new(solved: Solved) -> Self {
        let exact =
            solved.exact.as_ref().map(|value| value * dashu_ratio::RBig::from(solved.code.sign()));
        Self { exact: exact.map(Fraction::from_ratio), solved: Arc::new(solved) }
    }

    /// The output that is the goal.
    pub fn goal(&self) -> &Output {
        self.solved.code.program.goal().expect("only a program with a goal is solved")
    }

    /// Whether player 1 wants the goal large.
    pub fn is_maximized(&self) -> bool {
        self.solved.code.sign() > 0
    }

    /// The mean of the goal under best play.
    pub fn value(&self) -> f64 {
        let worth = self.solved.first.solution.worths[whole::ROOT as usize];
        f64::from(self.solved.code.sign()) * worth.value + 0.0
    }

    /// The same as a fraction, if that was affordable.
    pub fn exact_value(&self) -> Option<&Fraction> {
        self.exact.as_ref()
    }

    /// The most by which the value can be wrong. It is 0 if there is an exact one.
    pub fn error(&self) -> f64 {
        self.solved.first.solution.worths[whole::ROOT as usize].error
    }

    /// Whether the goal adds up variables that the play never reads. They are no part of a position,
    /// and the value of an option leaves out what they already hold.
    pub fn has_running_total(&self) -> bool {
        !self.solved.code.totals.is_empty()
    }

    /// The positions of each choice that have these values, each given with its variable's name: a
    /// number, a range such as `5..9`, a text, or a pool such as `[1, 3, 3]`. A choice with no such
    /// position is left out.
    ///
    /// # Errors
    ///
    /// If a value is not of its variable's kind, or no position has them all.
    pub fn advice(&self, at: &[(&str, &str)]) -> Result<Vec<Advice<'_>>, Error> {
        self.solved.advice(at).map_err(|fault| self.explain(&fault))
    }

    /// Plays with these moves for player 1, and the best ones for player 2, as far as the moves go. A
    /// move is the place of an option; where only one is legal, none is needed.
    ///
    /// ```
    /// let strategy = astragal::Program::parse("choose x in 1..6; maximize x == d6{6: 2}")?.strategy()?;
    /// let mut moves = Vec::new();
    /// while let Some(position) = strategy.play(42, &moves)?.waiting {
    ///     moves.push(position.best);
    /// }
    /// assert_eq!(strategy.play(42, &moves)?.loss(), Some(0.0));
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such option, and as for [`Roller::roll`](crate::Roller::roll).
    pub fn play(&self, seed: u64, moves: &[usize]) -> Result<Round, Error> {
        round::play(&self.solved, seed, moves).map_err(|fault| self.explain(&fault))
    }

    /// The game with every choice made by this strategy. The engines need not solve it again.
    pub fn program(&self) -> Program {
        self.solved.played_by(Arc::clone(&self.solved) as _)
    }

    #[cfg(feature = "report")]
    pub(crate) fn outputs(&self) -> &[Output] {
        self.solved.code.program.outputs()
    }

    fn explain(&self, fault: &Fault) -> Error {
        self.solved.code.program.sources.explain(fault)
    }
}

impl fmt::Debug for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Strategy").field("value", &self.value()).finish_non_exhaustive()
    }
}

impl Program {
    /// The best play for the program's goal. [`Strategist`] has more options.
    ///
    /// # Errors
    ///
    /// As for [`Strategist::solve`].
    pub fn strategy(&self) -> Result<Strategy, Error> {
        Strategist::new().solve(self)
    }

    /// What the engines run: the program itself, or if it has choices, its best play. That is kept.
    pub(crate) fn without_choices(
        &self,
        budget: f64,
        threads: usize,
        goes_on: &dyn Fn(f64) -> bool,
    ) -> Result<&Self> {
        if !self.has_choices {
            return Ok(self);
        }
        if let Some(known) = self.at_best_play.get() {
            return Ok(known);
        }
        let played = Strategy::new(solve(self, budget, threads, goes_on)?).program();
        Ok(self.at_best_play.get_or_init(|| Arc::new(played)))
    }
}
