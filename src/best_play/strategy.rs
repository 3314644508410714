//! A solved game, as a user of the library holds it.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

use super::advice::Advice;
use super::compile::compile;
use super::pools::Pools;
use super::round::{self, Round};
use super::solved::Solved;
use super::start::start_at;
use super::thumb::{self, Rules};
use super::whole::ROOT;
use crate::base::error::{Error, ErrorKind};
use crate::base::fault::{Fault, Result};
use crate::base::fraction::Fraction;
use crate::base::limits::{Limits, Progress};
use crate::base::meter::Meter;
use crate::base::value::Value;
use crate::lang::compiled::{Compiled, Output};

/// A game that takes no more than this share of the budget is solved whole, whatever is asked.
const SHARE_FOR_WHOLE: f64 = 0.005;

/// The best play of a game. A clone shares it.
#[derive(Clone)]
pub struct Strategy {
    solved: Arc<Solved>,
    value: f64,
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
        let (value, exact) = solved.value();
        Ok(Self { value, exact, solved: Arc::new(solved), is_whole })
    }

    pub(crate) fn grade(&self, rules: &[(&str, &str)], limits: &Limits) -> Result<Rules, Error> {
        self.require_whole()?;
        thumb::grade(&self.solved, rules, limits)
    }

    pub(crate) fn simple_rules(&self, most: usize, limits: &Limits) -> Result<Rules, Error> {
        self.require_whole()?;
        thumb::find(&self.solved, most, limits)
    }

    /// Whether only the values of its pass starts are kept.
    #[cfg(feature = "report")]
    pub(crate) fn is_by_passes(&self) -> bool {
        self.solved.pass_starts.is_some()
    }

    fn require_whole(&self) -> Result<(), Error> {
        let message = "only a part of this game is solved, so it cannot be played";
        if self.is_whole { Ok(()) } else { Err(Error::plain(ErrorKind::Invalid, message)) }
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
        self.value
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

    /// The names that [`advice`](Self::advice) takes values for, each with the value that it has where
    /// a game starts, if it has one there. Dice that are thrown before the first choice are an example.
    pub fn variables(&self) -> Vec<(String, Option<Value>)> {
        let code = &self.solved.code;
        let columns = code.choices.iter().flat_map(|choice| code.columns(choice.site));
        let mut variables: IndexMap<_, _> = columns.map(|column| (column.name, None)).collect();
        let round = self.play(0, &[]).ok();
        let first = round
            .and_then(|it| it.waiting.or_else(|| Some(it.decisions.into_iter().next()?.position)));
        for (name, value) in first.into_iter().flat_map(|position| position.state) {
            variables.entry(name).and_modify(|known| *known = Some(value));
        }
        variables.into_iter().collect()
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
        self.require_whole()?;
        round::play(&self.solved, seed, moves).map_err(|fault| self.explain(&fault))
    }

    /// What the dice of a pool variable show, in the positions that are kept. `None` if it is no
    /// pool, or has more faces than `most`.
    #[cfg(feature = "page")]
    pub(crate) fn faces_of(&self, name: &str, most: usize) -> Option<Vec<Value>> {
        let Solved { code, pools, first, pass_starts, .. } = &*self.solved;
        let mut columns = code.choices.iter().flat_map(|choice| code.columns(choice.site));
        // A first pass must be solved again, which is of no use for a number.
        columns.find(|it| it.name == name && it.is_pool)?;
        let first_pass = pass_starts.as_ref().and_then(|it| {
            let key = first.pass_starts(it.checkpoints).next()?;
            self.solved.pass_from(it, it.checkpoints.pass_start, key).ok()
        });
        let mut faces = std::collections::BTreeSet::new();
        for choice in &code.choices {
            let columns = code.columns(choice.site);
            let Some(place) = columns.iter().position(|it| it.name == name && it.is_pool) else {
                continue;
            };
            let positions = &first_pass.as_ref().unwrap_or(first).positions;
            for node in positions.at(choice.site) {
                let dice = pools.dice(positions.key(node)[place]);
                faces
                    .extend(dice.iter().map(|&die| code.program.value(columns[place].coding, die)));
            }
        }
        (1..=most).contains(&faces.len()).then(|| faces.into_iter().collect())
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
