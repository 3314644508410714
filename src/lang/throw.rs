//! A die together with the modifiers that act on it alone: reroll, explode and clamp.

use std::sync::Arc;

use super::ops::{Compare, Test};
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::die::faces::Faces;
use crate::die::run::Run;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Explosion {
    /// `!`: each extra roll is another die.
    Add,
    /// `!!`: extra rolls add into the same die.
    Compound,
    /// `!p`: like `Add`, with 1 taken from each extra die.
    Penetrate,
    /// `!o`: like `Add`, but an extra die does not explode.
    Once,
}

/// The modifiers as written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rules<T> {
    pub reroll_once: Vec<Test<T>>,
    pub reroll: Vec<Test<T>>,
    pub explode: Option<(Explosion, Option<Test<T>>)>,
    pub min: Option<T>,
    pub max: Option<T>,
}

impl<T> Default for Rules<T> {
    fn default() -> Self {
        Self { reroll_once: Vec::new(), reroll: Vec::new(), explode: None, min: None, max: None }
    }
}

impl<T> Rules<T> {
    pub fn map<U, E>(&self, f: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Rules<U>, E> {
        Ok(Rules {
            reroll_once: self
                .reroll_once
                .iter()
                .map(|test| test.map(f))
                .collect::<Result<_, E>>()?,
            reroll: self.reroll.iter().map(|test| test.map(f)).collect::<Result<_, E>>()?,
            explode: match &self.explode {
                Some((style, test)) => {
                    Some((*style, test.as_ref().map(|test| test.map(f)).transpose()?))
                }
                None => None,
            },
            min: self.min.as_ref().map(&mut *f).transpose()?,
            max: self.max.as_ref().map(f).transpose()?,
        })
    }

    pub fn operands(&self) -> impl Iterator<Item = &T> {
        let explode = self.explode.iter().filter_map(|(_, test)| test.as_ref());
        let tests = self.reroll_once.iter().chain(&self.reroll).chain(explode);
        tests.map(|test| &test.value).chain(&self.min).chain(&self.max)
    }
}

/// A die and its modifiers with every number known. Throwing it is certain to end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Throw {
    pub faces: Arc<Faces>,
    pub reroll_once: Vec<Test<i64>>,
    pub reroll: Vec<Test<i64>>,
    pub explode: Option<(Explosion, Test<i64>)>,
    pub min: i64,
    pub max: i64,
}

impl Throw {
    pub fn new(faces: Arc<Faces>, rules: Rules<i64>) -> Result<Self> {
        let invalid = |message: String| Fault::new(ErrorKind::Invalid, message);
        let Rules { reroll_once, reroll, explode, min, max } = rules;
        let (min, max) = (min.unwrap_or(i64::MIN), max.unwrap_or(i64::MAX));
        if min > max {
            let fault = invalid(format!("no die can be both at least {min} and at most {max}"));
            return Err(fault.help("`min` raises and `max` lowers, so swap the two numbers"));
        }
        let mut throw = Self { faces, reroll_once, reroll, explode: None, min, max };
        if throw.reroll.is_empty() && explode.is_none() {
            return Ok(throw);
        }
        let showing = throw.showing();
        let Some(highest) = showing.last().map(Run::last) else {
            let fault = invalid("every face is rerolled, so this roll would never end".into());
            return Err(fault.help("leave a face that is not rerolled, or reroll once with `ro`"));
        };
        if let Some((style, test)) = explode {
            let test = test.unwrap_or(Test { compare: Compare::Equal, value: highest });
            let always =
                showing.iter().all(|run| test.passes(run.first) && test.passes(run.last()));
            if always && style != Explosion::Once {
                let fault = invalid("every face explodes, so this roll would never end".into());
                return Err(
                    fault.help("leave a face that does not explode, or explode once with `!o`")
                );
            }
            throw.explode = Some((style, test));
        }
        Ok(throw)
    }

    /// The faces of a die with a computed number of sides.
    pub fn fair_faces(sides: i64) -> Result<Arc<Faces>> {
        if sides < 1 {
            let fault = Fault::new(
                ErrorKind::Invalid,
                format!("a die needs at least one side, not {sides}"),
            );
            return Err(fault.help("the smallest die is `d1`"));
        }
        Ok(Arc::new(Faces::fair(1, sides as u64)))
    }

    pub fn is_plain(&self) -> bool {
        self.reroll_once.is_empty()
            && self.reroll.is_empty()
            && self.explode.is_none()
            && !self.clamps()
    }

    pub fn clamps(&self) -> bool {
        (self.min, self.max) != (i64::MIN, i64::MAX)
    }

    /// Whether one die thrown can put more than one in the pool.
    pub fn adds_dice(&self) -> bool {
        self.explode.is_some_and(|(style, _)| style != Explosion::Compound)
    }

    #[inline]
    pub fn rerolls_once(&self, face: i64) -> bool {
        self.reroll_once.iter().any(|test| test.passes(face))
    }

    #[inline]
    pub fn rerolls(&self, face: i64) -> bool {
        self.reroll.iter().any(|test| test.passes(face))
    }

    #[inline]
    pub fn explodes(&self, face: i64) -> bool {
        self.explode.is_some_and(|(_, test)| test.passes(face))
    }

    /// The die's runs, cut so that all faces of a run take each test alike.
    pub fn pieces(&self) -> Vec<Run> {
        let tests = self
            .reroll_once
            .iter()
            .chain(&self.reroll)
            .chain(self.explode.iter().map(|(_, test)| test));
        Run::isolate(self.faces.runs(), tests.map(|test| test.value))
    }

    /// The pieces that a roll can end on.
    fn showing(&self) -> Vec<Run> {
        self.pieces().into_iter().filter(|run| !self.rerolls(run.first)).collect()
    }

    /// Whether a die in the pool could pass `test`. For compounding dice it errs towards yes.
    pub fn can_pass(&self, test: &Test<i64>) -> bool {
        self.showing().iter().any(|run| {
            let (mut low, mut high) = (run.first, run.last());
            match self.explode {
                Some((Explosion::Penetrate, _)) => low = low.saturating_sub(1),
                Some((Explosion::Compound, _)) if self.explodes(low) => {
                    (low, high) = (if self.faces.lowest() < 0 { i64::MIN } else { low }, i64::MAX);
                }
                _ => {}
            }
            test.passes_any(low.clamp(self.min, self.max), high.clamp(self.min, self.max))
        })
    }
}
