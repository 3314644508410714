//! A checked program in either language, with what has been found out about it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::anydice::ast::Script;
use crate::base::error::{Error, ErrorKind};
use crate::base::fault::{Fault, Result};
use crate::base::hint::Change;
use crate::base::limits::Limits;
use crate::best_play::Strategy;
use crate::lang::compiled::{Compiled, Output};
use crate::lang::source::Sources;
use crate::simulate::KeptStart;

/// A checked program in the dice language: a roll such as `4d6kh3`, or a whole game. Cloning is cheap.
///
/// [`roll`](Self::roll) plays it once, [`simulate`](Self::simulate) plays it many times, and
/// [`odds`](Self::odds) solves it exactly.
///
/// ```
/// let attack: astragal::Program = "d20 + 5 >= 15".parse()?;
/// assert_eq!(attack.odds()?[0].probability(1).to_string(), "11/20");
/// # Ok::<(), astragal::Error>(())
/// ```
#[derive(Clone)]
pub struct Program(pub(super) Language);

#[derive(Clone)]
pub(super) enum Language {
    Astragal(Arc<Playable>),
    AnyDice(Arc<AnyDice>),
}

pub(super) struct Playable {
    pub compiled: Arc<Compiled>,
    /// The same game with every choice made by the best strategy, once that is found.
    pub at_best_play: OnceLock<Compiled>,
    pub start: KeptStart,
}

pub(super) struct AnyDice {
    pub script: Arc<Script>,
    pub sources: Sources,
    /// These two are empty until it has run.
    pub outputs: Vec<Output>,
    pub notes: Vec<String>,
}

impl Program {
    pub(super) fn new(compiled: Arc<Compiled>) -> Self {
        let (at_best_play, start) = Default::default();
        Self(Language::Astragal(Arc::new(Playable { compiled, at_best_play, start })))
    }

    /// The program's results, in order. An AnyDice program has them only once it has run, as the
    /// program of an [`Entry`](crate::study::Entry) has. Any other has at least one.
    pub fn outputs(&self) -> &[Output] {
        match &self.0 {
            Language::Astragal(it) => &it.compiled.outputs,
            Language::AnyDice(it) => &it.outputs,
        }
    }

    /// The names of the files that it imports, directly or not.
    pub fn imports(&self) -> impl Iterator<Item = &str> {
        self.compiled().into_iter().flat_map(|compiled| compiled.sources.imported())
    }

    /// Remarks on valid text that may not mean what its writer expects, such as `d66`, or a
    /// roll that the tool it was pasted from reads another way.
    pub fn notes(&self) -> &[String] {
        match &self.0 {
            Language::Astragal(it) => &it.compiled.notes,
            Language::AnyDice(it) => &it.notes,
        }
    }

    /// The output that `maximize` or `minimize` names, if there is one.
    pub fn goal(&self) -> Option<&Output> {
        self.compiled()?.goal()
    }

    /// `None` for an AnyDice program.
    pub(crate) fn compiled(&self) -> Option<&Compiled> {
        self.playable().ok().map(|it| &*it.compiled)
    }

    pub(crate) fn is_endless(&self) -> bool {
        self.compiled().is_some_and(|it| it.forever.is_some())
    }

    /// Whether it has a `given`.
    #[cfg(feature = "report")]
    pub(crate) fn has_condition(&self) -> bool {
        self.compiled().is_some_and(|it| it.condition.is_some())
    }

    /// A copy that keeps its best play and its long run to itself, and drops them when it is dropped.
    pub(crate) fn detached(&self) -> Self {
        self.playable().map_or_else(|_| self.clone(), |it| Self::new(Arc::clone(&it.compiled)))
    }

    /// Does some work that needs single plays.
    pub(super) fn with_plays<T>(
        &self,
        work: impl FnOnce(&Playable) -> Result<T>,
    ) -> Result<T, Error> {
        self.playable().and_then(work).map_err(|fault| self.explain(&fault))
    }

    /// Finds and keeps the best play, if there are choices. Fails if it cannot be played.
    pub(crate) fn prepare(&self, limits: &Limits) -> Result<(), Error> {
        self.with_plays(|it| it.without_choices(limits).map(drop))
    }

    pub(crate) fn require_plays(&self) -> Result<(), Error> {
        self.with_plays(|_| Ok(()))
    }

    fn playable(&self) -> Result<&Playable> {
        if let Language::Astragal(playable) = &self.0 {
            return Ok(playable);
        }
        let message = "an AnyDice program works on whole distributions, so it cannot be rolled";
        Err(Fault::new(ErrorKind::Invalid, message).hint("for its results", Change::Solve))
    }

    pub(super) fn explain(&self, fault: &Fault) -> Error {
        match &self.0 {
            Language::Astragal(it) => it.compiled.sources.explain(fault),
            Language::AnyDice(it) => it.sources.explain(fault),
        }
    }
}

impl Playable {
    /// What the engines run: the program itself or, if it has choices, its best play.
    pub fn without_choices(&self, limits: &Limits) -> Result<&Compiled> {
        if !self.compiled.has_choices {
            return Ok(&self.compiled);
        }
        if let Some(known) = self.at_best_play.get() {
            return Ok(known);
        }
        let strategy = Strategy::find(&self.compiled, limits, false, &[])?;
        Ok(self.at_best_play.get_or_init(|| strategy.played()))
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outputs: Vec<&str> = self.outputs().iter().map(Output::name).collect();
        f.debug_struct("Program").field("outputs", &outputs).finish_non_exhaustive()
    }
}
