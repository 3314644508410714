//! The sorted throws that states hold. A state keeps a throw as its number here.

use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::interpret::pool_store::PoolStore;

/// Faces in ascending order, each with the number of dice that show it.
pub(super) type Counted = Vec<(i64, u64)>;

#[derive(Default)]
pub(super) struct Throws(PoolStore<(i64, u64)>);

impl Throws {
    pub fn number(&mut self, throw: Counted, meter: &Meter<'_>) -> Result<i64> {
        let (number, _) = self.0.number(&throw);
        meter.fit(self.0.bytes).map(|()| number)
    }

    pub fn get(&self, number: i64) -> &[(i64, u64)] {
        self.0.get(number).map_or(&[], |throw| throw)
    }
}

pub(super) fn size(throw: &[(i64, u64)]) -> u64 {
    throw.iter().fold(0, |size, (_, count)| size.saturating_add(*count))
}

pub(super) fn each_die(throw: &[(i64, u64)]) -> impl Iterator<Item = i64> {
    throw.iter().flat_map(|&(face, count)| std::iter::repeat_n(face, count as usize))
}

pub(super) fn counted(sorted: &[i64]) -> Counted {
    sorted.chunk_by(|a, b| a == b).map(|set| (set[0], set.len() as u64)).collect()
}
