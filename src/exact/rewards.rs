//! The moments of a sum of rewards, which need no cut however large the sum can get.
//!
//! A row's last column says which moment its weight is part of. A reward r then moves weight just as
//! a roll would: (x + r) = x + r, and (x + r)^2 = x^2 + 2 x r + r^2. So loops are solved by the
//! same chains as ever.

use std::sync::Arc;

use dashu_int::{Sign, UBig};
use dashu_ratio::RBig;

use super::dist::Dist;
use super::evaluator::Evaluator;
use super::moments::Moments;
use super::plan::{Rewards, StateLayout};
use super::state_table::{Cases, State, StateTable};
use crate::base::fault::Result;
use crate::base::fraction::lcm;
use crate::base::weights::ordered::OrderedMap;
use crate::base::weights::totals::ratio;
use crate::lang::ir::Expr;

/// Exact moments must leave some of the budget, since the chances give them to many digits anyway.
const SHARE_OF_BUDGET: f64 = 0.9;
/// In a large loop, they cost about so many times what it took to find its states.
const COST_PER_EXPLORING: f64 = 45.0;

/// Weights cannot be negative, so what is to be subtracted from a moment has a layer of its own.
#[derive(Clone, Copy)]
struct Layer {
    /// 0 for the chance, 1 for the mean, 2 for the mean of the square.
    moment: usize,
    sign: Sign,
}

impl Layer {
    fn from_column(value: i64) -> Self {
        Self { moment: value as usize / 2, sign: Sign::from(value % 2 == 1) }
    }

    fn to_column(self) -> i64 {
        2 * self.moment as i64 + i64::from(self.sign == Sign::Negative)
    }

    /// The layers that a reward moves weight to, with their weights and the total of those.
    fn moves(self, reward: &Dist, factor: i64) -> (Vec<(i64, UBig)>, UBig) {
        // Unknown moments lose the row, which `true_moments` notices.
        let [ends, first, second] = reward.moments().map_or([RBig::ZERO; 3], |moments| moments.0);
        let (first, second) = (first * RBig::from(factor), second * RBig::from(factor).pow(2));
        let mut shares = match self.moment {
            0 => vec![(0, ends), (1, first), (2, second)],
            1 => vec![(1, ends), (2, first * RBig::from(2))],
            _ => vec![(2, ends)],
        };
        shares.retain(|(_, share)| !share.is_zero());
        let total =
            shares.iter().fold(UBig::ONE, |total, (_, share)| lcm(&total, share.denominator()));
        let case = |(moment, share): (usize, RBig)| {
            let (sign, weight) = (share * &total).into_parts().0.into_parts();
            (Self { moment, sign: sign * self.sign }.to_column(), weight)
        };
        (shares.into_iter().map(case).collect(), total)
    }
}

impl Evaluator<'_> {
    /// `None` if anything was cut on the way, or they cost too much.
    pub(super) fn true_moments(
        &mut self,
        rewards: &Rewards,
        never: &RBig,
        exploring_work: f64,
    ) -> Result<Option<Moments>> {
        let (Rewards { layout, steps }, meter) = (rewards, self.meter);
        let allowance = meter.share(SHARE_OF_BUDGET);
        if COST_PER_EXPLORING * exploring_work > allowance {
            return Ok(None);
        }
        let table =
            match meter.within(allowance, || self.run(layout, steps, StateTable::start(layout))) {
                // The chances have met any overflow that matters.
                Err(fault) if fault.is_limit() || fault.is_overflow() => return Ok(None),
                table => table?,
            };
        let mut moments = [RBig::ZERO; 3];
        for (state, weight) in &table.rows {
            let Layer { moment, sign } = Layer::from_column(state[layout.width() - 1]);
            moments[moment] += ratio(weight, &table.total) * sign;
        }
        Ok((&moments[0] + never == RBig::ONE).then_some(Moments(moments)))
    }

    pub(super) fn reward(
        &mut self,
        layout: &StateLayout,
        value: &Expr,
        factor: i64,
        table: StateTable,
    ) -> Result<StateTable> {
        let column = layout.width() - 1;
        let dists = self.dists(layout, value, &table, Self::dist)?;
        // Most rows have the same reward.
        let mut moves = OrderedMap::default();
        let mut places = Vec::new();
        for ((state, _), dist) in table.rows.iter().zip(&dists) {
            self.meter.spend(20.0 * dist.pass_work())?;
            let entry = moves.entry((state[column], dist.certain().ok_or(Arc::as_ptr(dist))));
            places.push(entry.index());
            entry.or_insert_with(|| Layer::from_column(state[column]).moves(dist, factor));
        }
        let never = RBig::ZERO;
        let cases_at = |&place: &usize| {
            let (cases, total) = &moves[place];
            Cases { cases, total, never: &never }
        };
        let cases: Vec<_> = places.iter().map(cases_at).collect();
        let set = |state: &mut State, &layer: &i64| {
            state[column] = layer;
            Ok(())
        };
        table.spread(&cases, set, self.meter)
    }
}
