//! Runs a block's plan on a table of states.

use std::rc::Rc;
use std::sync::Arc;

use dashu_int::{Sign, UBig};
use dashu_ratio::RBig;
use smallvec::smallvec;

use super::dist::{Dist, Moments, mix};
use super::eval::Evaluator;
use super::plan::{Action, Layout, Plan, Step};
use super::table::{Cases, State, Table};
use crate::budget::cost::GATHER_WORK;
use crate::fraction::lcm;
use crate::lang::ir::{Expr, Slot};
use crate::lang::source::Result;
use crate::weights::list::merge;
use crate::weights::totals::ratio;

impl Dist {
    fn cases(&self) -> Cases<'_, i64> {
        Cases { cases: &self.weights, total: &self.total, never: &self.never }
    }
}

impl Evaluator<'_> {
    pub(super) fn block(&mut self, block: &Expr) -> Result<Arc<Dist>> {
        let plan = match self.memo.plans.get(block) {
            Some(plan) => Rc::clone(plan),
            None => {
                let plan = Rc::new(self.plan(block)?);
                self.memo.plans.insert(block.clone(), Rc::clone(&plan));
                plan
            }
        };
        let Plan { layout, steps, value, .. } = &*plan;
        if steps.is_empty() {
            return self.dist(value);
        }
        if let Some(dist) = self.random_count(steps, value)? {
            return Ok(Arc::new(dist));
        }
        let table = self.run(layout, steps, Table::certain(smallvec![0; layout.width()]))?;
        let dist = if value.is_fixed() {
            let rows = self
                .each_row(layout, &value.facts.reads, &table, |evaluator| evaluator.fixed(value))?;
            let mut weights = rows
                .into_iter()
                .zip(table.rows)
                .map(|(value, (_, weight))| (value, weight))
                .collect();
            merge(&mut weights);
            Dist::new(weights, table.total, table.never)
        } else {
            let dists = self.dists(layout, value, &table, Self::dist)?;
            let parts = table.rows.into_iter().map(|(_, weight)| weight).zip(dists).collect();
            mix(parts, &table.total, &table.never, self.meter)?
        };
        if dist.is_cut
            && let Some((layout, steps)) = &plan.for_moments
            && let Some(moments) = self.true_moments(layout, steps, &dist.never)?
        {
            return Ok(Arc::new(dist.with_moments(|| Some(moments))));
        }
        Ok(Arc::new(dist))
    }

    /// Calls `find` with the variables among `reads` set as in each row.
    fn each_row<T>(
        &mut self,
        layout: &Layout,
        reads: &[Slot],
        table: &Table,
        mut find: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let load_and_find = |(state, _): &(State, UBig)| {
            self.load(layout, reads, state);
            find(self)
        };
        table.rows.iter().map(load_and_find).collect()
    }

    fn load(&mut self, layout: &Layout, reads: &[Slot], state: &State) {
        for &slot in reads {
            let Some(column) = layout.find(slot) else { continue };
            self.player.values[slot] = state[column];
            if layout.holds_pool(slot) {
                self.memo.pool_slots.insert(slot);
            }
        }
    }

    /// The distribution of `expr` in each row.
    fn dists(
        &mut self,
        layout: &Layout,
        expr: &Expr,
        table: &Table,
        find: fn(&mut Self, &Expr) -> Result<Arc<Dist>>,
    ) -> Result<Vec<Arc<Dist>>> {
        let mut held = 0.0;
        let mut last: Option<Arc<Dist>> = None;
        let mut seen = rustc_hash::FxHashSet::default();
        self.each_row(layout, &expr.facts.reads, table, |evaluator| {
            let dist = find(evaluator, expr)?;
            if table.rows.len() > 1
                && !last.as_ref().is_some_and(|last| Arc::ptr_eq(last, &dist))
                && seen.insert(Arc::as_ptr(&dist))
            {
                held += dist.bytes();
                evaluator.meter.fit(held)?;
            }
            last = Some(Arc::clone(&dist));
            Ok(dist)
        })
    }

    pub(super) fn run(
        &mut self,
        layout: &Layout,
        steps: &[Step],
        mut table: Table,
    ) -> Result<Table> {
        for step in steps {
            if table.rows.is_empty() {
                break;
            }
            self.meter.spend(table.rows.len() as f64 * GATHER_WORK)?;
            table = self.step(layout, step, table)?;
            table.forget(&step.forget);
        }
        Ok(table)
    }

    fn step(&mut self, layout: &Layout, step: &Step, mut table: Table) -> Result<Table> {
        let forget = |state: &mut State| step.forget.iter().for_each(|&column| state[column] = 0);
        match &step.action {
            Action::Set(slot, value) if value.is_fixed() => {
                let column = layout.column(*slot);
                for (state, _) in &mut table.rows {
                    self.load(layout, &value.facts.reads, state);
                    state[column] = self.fixed(value)?;
                }
                Ok(table)
            }
            Action::Set(slot, value) => {
                let column = layout.column(*slot);
                let dists = self.dists(
                    layout,
                    value,
                    &table,
                    if *slot == self.discard { Self::checked } else { Self::dist },
                )?;
                let set = |state: &mut State, &value: &i64| {
                    state[column] = value;
                    forget(state);
                };
                table.spread(
                    &dists.iter().map(|dist| dist.cases()).collect::<Vec<_>>(),
                    set,
                    self.meter,
                )
            }
            Action::Throw(joint) => {
                let answers = self
                    .each_row(layout, &joint.reads, &table, |evaluator| evaluator.joint(joint))?;
                let set = |state: &mut State, answers: &State| {
                    joint
                        .asks
                        .iter()
                        .zip(answers)
                        .for_each(|(ask, &answer)| state[layout.column(ask.slot)] = answer);
                    forget(state);
                };
                table.spread(
                    &answers.iter().map(|table| table.cases()).collect::<Vec<_>>(),
                    set,
                    self.meter,
                )
            }
            Action::If(arms, otherwise) => {
                let mut ends = Vec::new();
                for (condition, body) in arms {
                    let taken;
                    (taken, table) = self.split(layout, condition, table)?;
                    ends.push(self.run(layout, body, taken)?);
                }
                ends.push(self.run(layout, otherwise, table)?);
                Table::union(ends, self.meter)
            }
            Action::Loop(cycle) => self.solve_loop(layout, cycle, &step.forget, table),
            Action::Reward(value, factor) => self.reward(layout, value, *factor, table),
        }
    }

    /// The plays in which a condition holds, and the others, which also carry what never ends.
    pub(super) fn split(
        &mut self,
        layout: &Layout,
        condition: &Expr,
        mut table: Table,
    ) -> Result<(Table, Table)> {
        let mut holds = Vec::new();
        if condition.is_fixed() {
            for row in std::mem::take(&mut table.rows) {
                self.load(layout, &condition.facts.reads, &row.0);
                (if self.fixed(condition)? == 0 { &mut table.rows } else { &mut holds }).push(row);
            }
        } else {
            let truth = |evaluator: &mut Self, condition: &Expr| {
                evaluator
                    .dist(condition)?
                    .map(|value| Ok((value != 0).into()), evaluator.meter)
                    .map(Arc::new)
            };
            let dists = self.dists(layout, condition, &table, truth)?;
            // The truth rides in the spare column for a moment.
            let column = layout.column(self.discard);
            let cases: Vec<_> = dists.iter().map(|dist| dist.cases()).collect();
            table = table.spread(&cases, |state, &truth| state[column] = truth, self.meter)?;
            holds.extend(
                table.rows.extract_if(.., |(state, _)| std::mem::take(&mut state[column]) != 0),
            );
        }
        Ok((Table::new(holds, table.total.clone()), table))
    }

    /// The moments of a sum of rewards, which need no cut however large the sum can get.
    ///
    /// A row's last column says which moment its weight is part of, and with which sign. A reward r
    /// then moves weight just as a roll would: (x + r) = x + r, and (x + r)^2 = x^2 + 2 x r + r^2.
    /// So loops are solved by the same chains. `None` if anything was cut on the way.
    fn true_moments(
        &mut self,
        layout: &Layout,
        steps: &[Step],
        never: &RBig,
    ) -> Result<Option<Moments>> {
        let table = self.run(layout, steps, Table::certain(smallvec![0; layout.width()]))?;
        let mut moments = [RBig::ZERO; 3];
        for (state, weight) in &table.rows {
            let layer = state[layout.width() - 1];
            moments[layer.unsigned_abs() as usize] +=
                ratio(weight, &table.total) * RBig::from(if layer < 0 { -1 } else { 1 });
        }
        Ok((&moments[0] + never == RBig::ONE).then_some(Moments(moments)))
    }

    fn reward(
        &mut self,
        layout: &Layout,
        value: &Expr,
        factor: i64,
        table: Table,
    ) -> Result<Table> {
        let column = layout.width() - 1;
        let dists = self.dists(layout, value, &table, Self::dist)?;
        let mut moves = Vec::new();
        for ((state, _), dist) in table.rows.iter().zip(dists) {
            self.meter.spend(20.0 * dist.pass_work())?;
            // Unknown moments lose the row, which `true_moments` notices.
            let [ends, first, second] = dist.moments().map_or([RBig::ZERO; 3], |moments| moments.0);
            let (first, second) = (first * RBig::from(factor), second * RBig::from(factor).pow(2));
            let (layer, sign) =
                (state[column], if first.sign() == Sign::Negative { -1 } else { 1 });
            let mut shares = match layer.abs() {
                0 => vec![(layer, ends), (sign, first), (2, second)],
                1 => vec![(layer, ends), (2 * layer * sign, first * RBig::from(2))],
                _ => vec![(layer, ends)],
            };
            shares.retain(|(_, share)| !share.is_zero());
            let total =
                shares.iter().fold(UBig::ONE, |total, (_, share)| lcm(&total, share.denominator()));
            let weight = |share: RBig| (share * &total).into_parts().0.into_parts().1;
            moves.push((
                shares.into_iter().map(|(layer, share)| (layer, weight(share))).collect::<Vec<_>>(),
                total,
            ));
        }
        let never = RBig::ZERO;
        let cases: Vec<_> =
            moves.iter().map(|(cases, total)| Cases { cases, total, never: &never }).collect();
        table.spread(&cases, |state, &layer| state[column] = layer, self.meter)
    }
}
