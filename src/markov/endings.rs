//! How the plays of a chain end.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::Counts;
use super::mass::Mass;
use crate::base::cost::{bytes, product_work, words};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::fixed::{self, Fixed};
use crate::base::weights::totals::{common_total, ratio};

/// A node, and the values of the counters there.
pub(super) type Place = (usize, Counts);

pub(crate) struct Endings {
    /// A place may be listed more than once.
    pub rows: Vec<(Place, UBig)>,
    pub total: UBig,
    pub never: RBig,
    /// A node from which no play ends.
    pub stuck: Option<usize>,
    pub is_rounded: bool,
    /// Only the places of the quartiles are true; the plays between them are lumped together.
    pub is_sketch: bool,
}

impl Endings {
    pub(super) fn exact(ends: Vec<(Place, Mass)>, meter: &Meter<'_>) -> Result<Self> {
        let mut total = common_total(ends.iter().map(|(_, mass)| &mass.total), meter)?;
        meter.fit(bytes(ends.len() as f64, words(&total)))?;
        let mut rows = Vec::with_capacity(ends.len());
        for (place, mass) in ends.into_iter().filter(|(_, mass)| !mass.weight.is_zero()) {
            meter.spend(
                3.0 * product_work(words(&mass.total), words(&total) - words(&mass.total)),
            )?;
            rows.push((place, &total / mass.total * mass.weight));
        }
        crate::base::weights::totals::reduce(&mut rows, &mut total);
        Ok(Self {
            rows,
            total,
            never: RBig::ZERO,
            stuck: None,
            is_rounded: false,
            is_sketch: false,
        })
    }

    pub(super) fn rounded(ends: Vec<(Place, Fixed)>, never: Fixed) -> Self {
        let total = UBig::from(fixed::ONE);
        let some = ends.into_iter().filter(|(_, weight)| *weight > 0);
        Self {
            rows: some.map(|(place, weight)| (place, weight.into())).collect(),
            never: ratio(&never.into(), &total),
            total,
            stuck: None,
            is_rounded: true,
            is_sketch: false,
        }
    }
}
