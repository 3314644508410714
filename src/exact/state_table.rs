//! The joint distribution of a block's variables.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;
use smallvec::SmallVec;

use crate::base::cost::{GATHER_WORK, bytes, product_work, words};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::fixed;
use crate::base::weights::list::{Gather, merge};
use crate::base::weights::totals::{self, common_total, ratio};

/// A value for each of a block's variables. One that is no longer needed holds 0, so that states
/// which differ only there are one state.
pub(super) type State = SmallVec<[i64; NARROW]>;

/// A state of more columns needs an allocation.
pub(super) const NARROW: usize = 6;

/// From so many rows on, it pays to look up what has been met before.
pub(super) const MANY_ROWS: usize = 32;

/// The memory of a state beyond that of a plain number.
pub(super) fn state_bytes(columns: usize) -> f64 {
    48.0 + if columns > NARROW { 8.0 * columns as f64 + 16.0 } else { 0.0 }
}

#[derive(Clone, Debug)]
pub(super) struct StateTable {
    pub rows: Vec<(State, UBig)>,
    pub total: UBig,
    pub never: RBig,
}

/// For each place between two legs of a throw: the chances of the next leg's answers, and of the
/// place after it.
#[derive(Default)]
pub(super) struct Places {
    pub tables: Vec<Arc<StateTable>>,
    pub bytes: f64,
}

/// What a row turns into: weighted cases over a total, as in a table or a distribution.
pub(super) struct Cases<'a, C> {
    pub cases: &'a [(C, UBig)],
    pub total: &'a UBig,
    pub never: &'a RBig,
}

impl StateTable {
    pub fn new(rows: Vec<(State, UBig)>, total: UBig) -> Self {
        Self { rows, total, never: RBig::ZERO }
    }

    pub fn certain(state: State) -> Self {
        Self::new(vec![(state, UBig::ONE)], UBig::ONE)
    }

    pub fn bytes(&self) -> f64 {
        let columns = self.rows.first().map_or(0, |(state, _)| state.len());
        200.0 + self.rows.len() as f64 * (bytes(1.0, words(&self.total)) + state_bytes(columns))
    }

    pub fn cases(&self) -> Cases<'_, State> {
        Cases { cases: &self.rows, total: &self.total, never: &self.never }
    }

    /// The rows of a merged table whose first columns are these.
    pub fn starting_with(&self, start: &[i64]) -> &[(State, UBig)] {
        let rows =
            &self.rows[self.rows.partition_point(|(state, _)| state[..start.len()] < *start)..];
        &rows[..rows.partition_point(|(state, _)| state.starts_with(start))]
    }

    /// Clears some columns, and merges the rows that then agree.
    pub fn forget(&mut self, columns: &[usize]) {
        for (state, _) in &mut self.rows {
            columns.iter().for_each(|&column| state[column] = 0);
        }
        merge(&mut self.rows);
    }

    pub fn reduce(&mut self) {
        totals::reduce(&mut self.rows, &mut self.total);
    }

    /// Leaves out the rows whose chances are so small that they could not add up to more than `cut`.
    pub fn drop_rarest(&mut self, cut: f64) {
        let share = RBig::try_from(cut / self.rows.len().max(1) as f64).unwrap_or_default();
        let least = UBig::try_from((share * &self.total).floor()).unwrap_or_default();
        self.rows.retain(|(_, weight)| *weight > least);
    }

    pub fn is_long(&self) -> bool {
        self.total.bit_len() > 2 * fixed::BITS
    }

    /// Makes the weights short lower bounds.
    pub fn round(&mut self) {
        fixed::round_all(&mut self.rows, &self.total);
        self.total = fixed::ONE.into();
    }

    /// Replaces each row by its cases, which `apply` writes into its state.
    pub fn spread<C>(
        self,
        cases: &[Cases<'_, C>],
        mut apply: impl FnMut(&mut State, &C) -> Result<()>,
        meter: &Meter<'_>,
    ) -> Result<Self> {
        let common = common_total(cases.iter().map(|cases| cases.total), meter)?;
        let columns = self.rows.first().map_or(0, |(state, _)| state.len());
        let work = product_work(words(&self.total), words(&common)) + GATHER_WORK + columns as f64;
        meter.afford(cases.iter().map(|cases| cases.cases.len() as f64).sum::<f64>() * work)?;
        let row_bytes = bytes(1.0, words(&self.total) + words(&common)) + state_bytes(columns);
        let mut rows = Gather::new(row_bytes);
        if self.rows.len() >= MANY_ROWS {
            rows.expect_repeats();
        }
        let mut never = self.never;
        for ((state, weight), cases) in self.rows.into_iter().zip(cases) {
            meter.spend((cases.cases.len() + 1) as f64 * work)?;
            if !cases.never.is_zero() {
                never += ratio(&weight, &self.total) * cases.never;
            }
            let scale =
                if *cases.total == common { weight } else { &common / cases.total * weight };
            for (case, weight) in cases.cases {
                let mut state = State::from_slice(&state);
                apply(&mut state, case)?;
                rows.push(state, weight * &scale, meter)?;
            }
        }
        Ok(Self { rows: rows.finish(), total: self.total * common, never })
    }

    /// Puts together tables that hold different plays. Equal rows are left for [`Self::forget`].
    pub fn union(mut tables: Vec<StateTable>, meter: &Meter<'_>) -> Result<Self> {
        tables.retain(|table| !table.rows.is_empty() || !table.never.is_zero());
        if tables.len() < 2 {
            return Ok(tables.pop().unwrap_or_else(|| Self::new(Vec::new(), UBig::ONE)));
        }
        let mut union =
            Self::new(Vec::new(), common_total(tables.iter().map(|table| &table.total), meter)?);
        for mut table in tables {
            let scale = &union.total / &table.total;
            meter.spend(
                table.rows.len() as f64
                    * (product_work(words(&scale), words(&table.total)) + GATHER_WORK),
            )?;
            if !scale.is_one() {
                table.rows.iter_mut().for_each(|(_, weight)| *weight *= &scale);
            }
            union.rows.append(&mut table.rows);
            meter.fit(union.bytes())?;
            if !table.never.is_zero() {
                union.never += table.never;
            }
        }
        Ok(union)
    }
}
