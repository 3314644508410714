//! A die with any numbers or texts for faces.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use rand::Rng;

use super::faces::Faces;
use super::numbered::{Die, DieError};
use super::run::Run;
use crate::base::fraction::{Fraction, lcm};
use crate::base::value::Value;

/// A die from any outcomes, all numbers or all texts, with exact weights. It can enter a program
/// through [`Template::bind`](crate::Template::bind). Cloning is cheap.
///
/// ```
/// use astragal::{CustomDie, Template};
///
/// let coin = CustomDie::new([("heads", 2), ("tails", 1)])?;
/// let both = Template::parse(r#"count(2 of coin == "heads")"#)?.bind(&[("coin", coin.into())])?;
/// assert_eq!(both.odds()?[0].probability(2).to_string(), "4/9");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CustomDie {
    /// If there are texts, a face is the place of one.
    faces: Arc<Faces>,
    texts: Arc<[String]>,
}

impl CustomDie {
    /// The weights are relative, and those of equal outcomes add up. So the
    /// [outcomes](crate::Odds::outcomes) of any exact odds make a die.
    ///
    /// # Errors
    ///
    /// If a weight is negative, none is positive, or the outcomes are not all numbers or all texts.
    pub fn new(
        outcomes: impl IntoIterator<Item = (impl Into<Value>, impl Into<Fraction>)>,
    ) -> Result<Self, DieError> {
        let mut weights = BTreeMap::<Value, RBig>::new();
        for (outcome, weight) in outcomes {
            let weight = weight.into();
            if weight < Fraction::from(0) {
                return Err(DieError::NegativeOutcome(outcome.into()));
            }
            *weights.entry(outcome.into()).or_default() += weight.to_ratio();
        }
        let scale = weights.values().fold(UBig::ONE, |scale, it| lcm(&scale, it.denominator()));
        let (mut runs, mut texts) = (Vec::new(), Vec::new());
        for (outcome, weight) in weights {
            let first = match outcome {
                Value::Number(number) => number,
                Value::Text(text) if texts.len() == runs.len() => {
                    texts.push(text);
                    runs.len() as i64
                }
                _ => return Err(DieError::MixedOutcomes),
            };
            let (numerator, denominator) = weight.into_parts();
            runs.push(Run {
                first,
                len: 1,
                weight: &scale / denominator * numerator.into_parts().1,
            });
        }
        let faces = Faces::new(runs).ok_or(DieError::AllWeightsZero)?;
        Ok(Self { faces: Arc::new(faces), texts: texts.into() })
    }

    /// Rolls once.
    pub fn roll<R: Rng + ?Sized>(&self, rng: &mut R) -> Value {
        let face = self.faces.sampler().sample(rng);
        if self.texts.is_empty() { face.into() } else { self.texts[face as usize].as_str().into() }
    }

    /// `None` if it shows texts.
    pub(crate) fn numbers(&self) -> Option<&Arc<Faces>> {
        self.texts.is_empty().then_some(&self.faces)
    }

    /// Each text that it can show, with its weight.
    pub(crate) fn weights(&self) -> impl Iterator<Item = (&str, UBig)> {
        self.faces.runs().iter().flat_map(move |run| {
            let texts = &self.texts[run.first as usize..=run.last() as usize];
            texts.iter().map(|text| (text.as_str(), run.weight.clone()))
        })
    }
}

impl TryFrom<Die> for CustomDie {
    type Error = DieError;

    /// Fails if the die has more sides than a number of the language can count.
    fn try_from(die: Die) -> Result<Self, DieError> {
        i64::try_from(die.sides()).map_err(|_| DieError::TooManySides)?;
        Ok(Self { faces: die.faces, texts: Arc::default() })
    }
}
