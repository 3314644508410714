//! Where the unresolved part of a distribution lies.

/// Stands for no bound, and is far enough from overflow to be added and scaled.
const FAR: i128 = 1 << 100;

/// The least and the greatest value that something may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    low: i128,
    high: i128,
}

impl Span {
    pub const ANYWHERE: Self = Self { low: -FAR, high: FAR };

    fn new(a: i128, b: i128) -> Self {
        let widened =
            |end: i128| if end.unsigned_abs() > 1 << 90 { end.signum() * FAR } else { end };
        Self { low: widened(a.min(b)), high: widened(a.max(b)) }
    }

    pub fn between(low: i64, high: i64) -> Self {
        Self::new(low.into(), high.into())
    }

    pub fn from(low: i128) -> Self {
        Self::new(low, FAR)
    }

    pub fn ends(self) -> Option<(i64, i64)> {
        Some((self.low.try_into().ok()?, self.high.try_into().ok()?))
    }

    pub fn has_one_end(self) -> bool {
        (self.low == -FAR) != (self.high == FAR)
    }

    pub fn starts_at(self, value: i64) -> bool {
        self.low >= value.into()
    }

    /// The least span that holds both.
    pub fn or(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub fn times(self, factor: i64) -> Self {
        Self::new(
            self.low.saturating_mul(factor.into()).max(-FAR),
            self.high.saturating_mul(factor.into()).max(-FAR),
        )
    }

    pub fn min(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.min(other.high))
    }

    pub fn max(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.max(other.high))
    }
}
