//! A die that carries its own generator.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Die;

/// A [`Die`] that owns a generator and remembers its most recent roll.
///
/// ```
/// use astragal::{Die, RollingDie};
///
/// let mut die = RollingDie::seeded(Die::default(), 1);
/// assert_eq!(die.num_pips(), None);
/// let face = die.toss();
/// assert_eq!(die.num_pips(), Some(face));
/// ```
#[derive(Clone, Debug)]
pub struct RollingDie {
    die: Die,
    rng: Xoshiro256PlusPlus,
    last: Option<u64>,
}

impl RollingDie {
    /// A die whose rolls are the same for one seed on every platform and in every release.
    pub fn seeded(die: Die, seed: u64) -> Self {
        Self { die, rng: Xoshiro256PlusPlus::seed_from_u64(seed), last: None }
    }

    /// A die seeded from another generator, such as `rand::rng()`.
    pub fn from_rng<R: Rng + ?Sized>(die: Die, rng: &mut R) -> Self {
        Self::seeded(die, rng.next_u64())
    }

    /// Rolls the die and returns the face.
    pub fn toss(&mut self) -> u64 {
        *self.last.insert(self.die.roll(&mut self.rng))
    }

    /// The most recent roll; `None` before the first.
    pub fn num_pips(&self) -> Option<u64> {
        self.last
    }

    /// The die being rolled.
    pub fn die(&self) -> &Die {
        &self.die
    }
}
