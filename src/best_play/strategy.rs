//! A solved game, as a user of the library holds it.

use std::fmt;
use std::sync::Arc;

use super::advice::Advice;
use super::compile::compile;
use super::pools::Pools;
use super::round::{self, Round};
use super::solved::Solved;
use super::start::start_at;
use super::whole::ROOT;
use crate::base::error::{Error, ErrorKind};
use crate::base::fault::{Fault, Result};
use crate::base::fraction::Fraction;
use crate::base::limits::{Limits, Progress};
use crate::base::meter::Meter;
use crate::lang::compiled::{Compiled, Output};

/// A game that takes no more than this share of the budget is solved whole, whatever is asked.
const SHARE_FOR_WHOLE: f64 = 0.005;

/// The best play of a game. A clone shares it.
#[derive(Clone)]
pub struct Strategy {
    solved: Arc<Solved>,
    exact: Option<Fraction>,
    is_whole: bool,
}

impl Strategy {
    /// With `by_passes`, a game is solved pass by pass if it can be, however small it is.
    /// Only the positions with the values `at` are needed.
    pub(crate) fn find(
        program: &Compiled,
        limits: &Limits,
        by_passes: bool,
        at: &[(&str, &str)],
    ) -> Result<Self> {
        let Some(goal) = program.goal else {
            return Err(Fault::new(ErrorKind::Invalid, "this program has no goal, so it has no best play")
                .help("give it choices with `choose move in {\"roll\", \"hold\"}`, and a goal with `maximize score`"));
        };
        let goes_on = |share| limits.goes_on(Progress::Budget(share));
        let meter = Meter::new(limits.budget, &goes_on);
        let (mut code, pools) = (compile(program, goal, &meter)?, Pools::default());
        let mut is_whole = !start_at(&mut code, &pools, at);
        let mut small = None;
        if !is_whole {
            let meter = Meter::new(SHARE_FOR_WHOLE * limits.budget.min(1.0), &|_| true);
            let whole = compile(program, goal, &meter);
            small = whole
                .and_then(|code| Solved::new(code, Pools::default(), 1, by_passes, &meter))
                .ok();
            is_whole = small.is_some();
        }
        let solved = match small {
            Some(small) => Solved { budget: limits.budget, ..small },
            None => Solved::new(code, pools, limits.threads, by_passes, &meter)?,
        };
        let exact =
            solved.exact.as_ref().map(|value| value * dashu_ratio::RBig::from(solved.code.sign()));
        Ok(Self { exact: exact.map(Fraction::from_ratio), solved: Arc::new(solved), is_whole })
    }

    /// Whether it starts where the game does. One from [`solve_at`](crate::strategy::Strategist::solve_at)
    /// may start in the position that was asked for, and then has the value of that.
    pub fn is_whole(&self) -> bool {
        self.is_whole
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
        let worth = self.solved.first.solution.worths[ROOT as usize];
        f64::from(self.solved.code.sign()) * worth.value + 0.0
    }

    /// The same as a fraction, if that was affordable.
    pub fn exact_value(&self) -> Option<&Fraction> {
        self.exact.as_ref()
    }

    /// The most by which the value can be wrong. It is 0 if there is an exact one.
    pub fn error(&self) -> f64 {
        self.solved.first.solution.worths[ROOT as usize].error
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
    pub fn advice(&self, at: &[(&str, &str)]) -> Result<Vec<Advice>, Error> {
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
        if !self.is_whole {
            return Err(Error::plain(
                ErrorKind::Invalid,
                "only a part of this game is solved, so it cannot be played",
            ));
        }
        round::play(&self.solved, seed, moves).map_err(|fault| self.explain(&fault))
    }

    /// The game with every choice made by this strategy.
    pub(crate) fn played(&self) -> Compiled {
        self.solved.played_by(Arc::clone(&self.solved) as _)
    }

    #[cfg(feature = "report")]
    pub(crate) fn outputs(&self) -> &[Output] {
        self.solved.code.program.outputs.as_slice()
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
