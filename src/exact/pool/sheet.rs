//! What a fold holds while it walks the faces.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::binomial::choices;
use super::machine::{Machine, Registers};
use crate::base::cost::{product_work, words};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::list::Weights;
use crate::base::weights::ordered::OrderedMap;
use crate::base::weights::polynomial::Polynomial;
use crate::lang::ir::Slot;

/// Like dice of one source.
pub(super) struct Group {
    pub source: usize,
    /// The register with the number of its dice that are not placed yet.
    pub left: usize,
    /// The faces still to come, next last.
    pub faces: Weights,
    /// Their weight.
    pub rest: UBig,
    /// The dice are drawn from a bag without replacement, and a weight is a number of copies there.
    pub is_drawn: bool,
}

impl Group {
    /// The weight of all the ways for so many dice to show faces of this weight.
    pub fn ways(&self, weight: &UBig, dice: u64, meter: &Meter<'_>) -> Result<UBig> {
        if self.is_drawn {
            let copies = u64::try_from(weight).unwrap_or(u64::MAX);
            return if dice > copies { Ok(UBig::ZERO) } else { choices(copies, dice, meter) };
        }
        let power = meter.raise(weight, dice)?;
        let length = words(weight) * dice as f64;
        meter.spend(product_work(length, length))?;
        Ok(power)
    }
}

/// The states of a walk, each with its weights by the value of the machine's exponent.
pub(super) type Sheet = OrderedMap<Registers, Polynomial>;

pub(super) struct Fold {
    pub machine: Machine,
    pub groups: Vec<Group>,
    /// For each source, the register that gathers its dice of the current face.
    pub pending: Vec<(usize, usize)>,
    /// The ways to start: how many dice each group has, and a weight.
    pub cases: Vec<(Vec<u64>, UBig)>,
    pub total: UBig,
    pub never: RBig,
    pub bound: Vec<(Slot, usize)>,
    /// The weights are chances in fixed point, and not numbers of ways.
    pub is_rounded: bool,
    /// The last face that the walk has passed.
    pub previous: Option<i64>,
}
