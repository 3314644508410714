//! The Delta game as a plain function. `games/delta.dice` is the same game in the dice language.

use super::RollingDie;

/// Something that can be tossed for a face: a [`RollingDie`], or a script in a test.
pub trait Toss {
    /// The next face.
    fn toss(&mut self) -> u64;
}

impl Toss for RollingDie {
    fn toss(&mut self) -> u64 {
        RollingDie::toss(self)
    }
}

/// Plays the Delta game and returns the number of rolls, the first one included.
///
/// Delta is the sum of `a`'s rolls less the sum of `b`'s. Roll `a` first; after that roll `a`
/// while Delta is negative and `b` while it is positive; stop at zero.
///
/// ```
/// use astragal::{Die, RollingDie, delta_game};
///
/// let mut a = RollingDie::seeded(Die::default(), 1);
/// let mut b = RollingDie::seeded(Die::fair(20)?, 2);
/// assert!(delta_game(&mut a, &mut b) >= 2);
/// # Ok::<(), astragal::DieError>(())
/// ```
pub fn delta_game(a: &mut (impl Toss + ?Sized), b: &mut (impl Toss + ?Sized)) -> u64 {
    let mut delta = i128::from(a.toss());
    let mut rolls = 1;
    while delta != 0 {
        if delta < 0 {
            delta += i128::from(a.toss());
        } else {
            delta -= i128::from(b.toss());
        }
        rolls += 1;
    }
    rolls
}
