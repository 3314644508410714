//! The N-sided die, fair or loaded.

use std::fmt;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use rand::Rng;
use rand::distr::Distribution;

use super::bulk::{BLOCK, Stream};
use super::faces::Faces;
use super::lane::Cpu;
use super::run::Run;
use super::weight::Weight;
use crate::base::fraction::Fraction;
use crate::base::value::Value;

/// A die with faces 1 to N, fair or loaded.
///
/// A roll takes constant time. It is exactly unbiased when the weights reduce to whole numbers
/// whose sum fits 64 bits, and within 2<sup>-63</sup> a face otherwise. Cloning is cheap.
///
/// ```
/// use astragal::Die;
///
/// let die = Die::weighted(&[1.0, 2.0, 0.5, 1.0, 1.5, 2.0])?;
/// assert_eq!(die.sides(), 6);
/// assert_eq!(die.probability(5).to_string(), "3/16");
/// assert!((1..=6).contains(&die.roll(&mut rand::rng())));
/// # Ok::<(), astragal::DieError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Die {
    sides: u64,
    pub(super) faces: Arc<Faces>,
    /// For each run of faces, the weight of all the faces before it.
    before: Arc<[UBig]>,
}

/// Why a [`Die`] could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DieError {
    /// The number of sides was zero.
    #[error("a die needs at least one side")]
    ZeroSides,
    /// The list of weights was empty.
    #[error("a loaded die needs at least one weight")]
    NoWeights,
    /// A weight was below zero.
    #[error("face {face} has the negative weight {weight}; use 0 for a face that never shows")]
    NegativeWeight {
        /// The face, counted from 1.
        face: u64,
        /// Its weight.
        weight: f64,
    },
    /// A weight was NaN or infinite.
    #[error("face {face} has the weight {weight}; a weight must be a finite number")]
    NonFiniteWeight {
        /// The face, counted from 1.
        face: u64,
        /// Its weight.
        weight: f64,
    },
    /// Every weight was zero.
    #[error("all weights are zero; give at least one face a positive weight")]
    AllWeightsZero,
    /// This outcome of a [`CustomDie`](crate::CustomDie) had a weight below zero.
    #[error("the outcome {0} has a negative weight; use 0 for one that never shows")]
    NegativeOutcome(Value),
    /// The outcomes of a [`CustomDie`](crate::CustomDie) were not all numbers or all texts.
    #[error("a die shows either numbers or texts; give it outcomes of one kind")]
    MixedOutcomes,
    /// A die had too many sides to be a [`CustomDie`](crate::CustomDie).
    #[error("a die in a program can have at most 2^63 - 1 sides")]
    TooManySides,
}

impl Die {
    /// A fair die. Its size in memory does not depend on `sides`.
    ///
    /// # Errors
    ///
    /// [`DieError::ZeroSides`] if `sides` is zero.
    pub fn fair(sides: u64) -> Result<Self, DieError> {
        if sides == 0 {
            return Err(DieError::ZeroSides);
        }
        Ok(Self::new(sides, Faces::fair(1, sides)))
    }

    /// A die whose face `i + 1` has the relative weight `weights[i]`, built in linear time.
    ///
    /// A weight means its shortest decimal form, so `0.1` is exactly 1/10.
    ///
    /// # Errors
    ///
    /// If there are no weights, if one is negative, NaN or infinite, or if all are zero.
    pub fn weighted(weights: &[f64]) -> Result<Self, DieError> {
        if weights.is_empty() {
            return Err(DieError::NoWeights);
        }
        let exact = |(&weight, face): (&f64, u64)| match Weight::from_f64(weight) {
            Some(exact) => Ok(exact),
            None if weight.is_finite() => Err(DieError::NegativeWeight { face, weight }),
            None => Err(DieError::NonFiniteWeight { face, weight }),
        };
        let exact: Vec<Weight> = weights.iter().zip(1..).map(exact).collect::<Result<_, _>>()?;
        Self::from_exact(&exact)
    }

    pub(crate) fn from_exact(exact: &[Weight]) -> Result<Self, DieError> {
        let scale = exact.iter().fold(UBig::ONE, |scale, weight| weight.clear_denominator(&scale));
        let runs =
            exact.iter().zip(1..).map(|(w, first)| Run { first, len: 1, weight: w.times(&scale) });
        let faces = Faces::new(runs).ok_or(DieError::AllWeightsZero)?;
        Ok(Self::new(exact.len() as u64, faces))
    }

    fn new(sides: u64, faces: Faces) -> Self {
        let before = faces.runs().iter().scan(UBig::ZERO, |sum, run| {
            let next = &*sum + run.mass();
            Some(std::mem::replace(sum, next))
        });
        Self { sides, before: before.collect(), faces: Arc::new(faces) }
    }

    /// The number of faces, those of weight zero included.
    pub fn sides(&self) -> u64 {
        self.sides
    }

    /// The exact chance of a face; zero for a face that the die does not have.
    pub fn probability(&self, face: u64) -> Fraction {
        let weight = self.weight_up_to(face) - self.weight_up_to(face.saturating_sub(1));
        Fraction::new(weight, self.faces.total().clone())
    }

    /// For each face, the upper end of its share of the interval [0, 1).
    ///
    /// ```
    /// let bounds: Vec<_> = astragal::Die::fair(4)?.upper_bounds().map(|b| b.to_string()).collect();
    /// assert_eq!(bounds, ["1/4", "1/2", "3/4", "1"]);
    /// # Ok::<(), astragal::DieError>(())
    /// ```
    pub fn upper_bounds(&self) -> impl Iterator<Item = Fraction> + '_ {
        (1..=self.sides)
            .map(|face| Fraction::new(self.weight_up_to(face), self.faces.total().clone()))
    }

    fn weight_up_to(&self, face: u64) -> UBig {
        let runs = self.faces.runs();
        let Some(index) = runs.partition_point(|run| run.first as u64 <= face).checked_sub(1)
        else {
            return UBig::ZERO;
        };
        let run = &runs[index];
        &self.before[index] + &run.weight * run.len.min(face - run.first as u64 + 1)
    }

    /// The first face whose [upper bound](Self::upper_bounds) is above `z`, compared exactly;
    /// `None` if `z` is outside [0, 1).
    pub fn face_at(&self, z: f64) -> Option<u64> {
        if !(0.0..1.0).contains(&z) {
            return None;
        }
        let ticket = UBig::try_from((RBig::try_from(z).ok()? * self.faces.total()).floor()).ok()?;
        let index = self.before.partition_point(|before| *before <= ticket) - 1;
        let run = &self.faces.runs()[index];
        let offset = u64::try_from((ticket - &self.before[index]) / &run.weight).ok()?;
        Some(run.first as u64 + offset)
    }

    /// Rolls once. The same generator state gives the same face on every platform and in every
    /// release.
    pub fn roll<R: Rng + ?Sized>(&self, rng: &mut R) -> u64 {
        self.faces.sampler().sample(rng) as u64
    }

    /// Fills `rolls` with rolls, using SIMD.
    ///
    /// It takes one word from `rng` to seed its own generators, so the faces differ from those of
    /// repeated [`roll`](Self::roll)s. They are the same on every platform within one release.
    ///
    /// ```
    /// let mut rolls = [0; 1000];
    /// astragal::Die::default().fill(&mut rand::rng(), &mut rolls);
    /// assert!(rolls.iter().all(|face| (1..=6).contains(face)));
    /// ```
    pub fn fill<R: Rng + ?Sized>(&self, rng: &mut R, rolls: &mut [u64]) {
        let mut stream = Stream::new(Cpu::detect(), rng.next_u64());
        let mut faces = [0i64; 1024];
        for rolls in rolls.chunks_mut(faces.len()) {
            stream.roll(self.faces.sampler(), &mut faces[..rolls.len().next_multiple_of(BLOCK)]);
            for (roll, &face) in rolls.iter_mut().zip(&faces) {
                *roll = face as u64;
            }
        }
    }
}

/// A fair six-sided die.
impl Default for Die {
    fn default() -> Self {
        Self::new(6, Faces::fair(1, 6))
    }
}

impl Distribution<u64> for Die {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> u64 {
        self.roll(rng)
    }
}

impl fmt::Debug for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fair = matches!(self.faces.runs(), [run] if run.len == self.sides);
        f.debug_struct("Die").field("sides", &self.sides).field("fair", &fair).finish()
    }
}
