//! Runs a block's plan on a table of states.

use std::rc::Rc;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::dist::{Dist, mix};
use super::evaluator::Evaluator;
use super::plan::{Action, Joint, Plan, StateLayout, Step};
use super::sequel::Sequel;
use super::state_table::{Cases, MANY_ROWS, State, StateTable};
use crate::base::cost::{GATHER_WORK, gcd_work, words};
use crate::base::fault::Result;
use crate::base::weights::list::{mass, merge};
use crate::base::weights::totals::{ratio, reduced};
use crate::lang::ir::{Expr, Kind, LoopKind, Slot};
use crate::lang::passes::prune::slice_endings;

impl Dist {
    pub(super) fn cases(&self) -> Cases<'_, i64> {
        Cases { cases: &self.weights, total: &self.total, never: &self.never }
    }
}

impl StateTable {
    /// The one state in which a block starts.
    pub fn start(layout: &StateLayout) -> Self {
        Self::certain(smallvec![0; layout.width()])
    }
}

impl Evaluator<'_> {
    pub(super) fn plan(&mut self, block: &Expr) -> Result<Rc<Plan>> {
        if let Some(plan) = self.memo.plans.get(block) {
            return Ok(Rc::clone(plan));
        }
        let plan = Rc::new(self.planner.plan(block)?);
        self.player.make_room(self.planner.slots());
        self.memo.plans.insert(block.clone(), Rc::clone(&plan));
        Ok(plan)
    }

    pub(super) fn block(&mut self, block: &Expr) -> Result<Arc<Dist>> {
        self.block_in_haste(block, false)
    }

    /// With `may_sketch`, a long count that the block ends with is followed just to its quartiles.
    pub(super) fn block_in_haste(&mut self, block: &Expr, may_sketch: bool) -> Result<Arc<Dist>> {
        let plan = self.plan(block)?;
        let Plan { layout, steps, value, .. } = &*plan;
        let Some((last, earlier)) = steps.split_last() else { return self.dist(value) };
        if let Some(dist) = self.random_count(steps, value)? {
            return Ok(Arc::new(dist));
        }
        let explored_before = self.loops.exploring_work;
        let table = self.run(layout, earlier, StateTable::start(layout))?;
        self.loops.may_sketch =
            may_sketch && plan.ends_with_count && table.rows.len() == 1 && table.never.is_zero();
        let table = self.run(layout, std::slice::from_ref(last), table)?;
        self.loops.may_sketch = false;
        let dist = self.value_in(layout, value, table)?;
        if dist.is_cut
            && let Some(rewards) = &plan.rewards
        {
            let exploring_work = self.loops.exploring_work - explored_before;
            let never = if dist.never.is_zero() { RBig::ZERO } else { self.true_never(block)? };
            let moments = self.true_moments(rewards, &never, exploring_work)?;
            if moments.is_some() {
                return Ok(Arc::new(dist.with_moments(|| moments)));
            }
        }
        Ok(Arc::new(dist))
    }

    /// The chance that a block is discarded or never ends. Without its counters, it has no tail
    /// that could hide some of that.
    fn true_never(&mut self, block: &Expr) -> Result<RBig> {
        let Kind::Block(stmts, _) = &block.kind else { return Ok(RBig::ZERO) };
        let endings = slice_endings(stmts, block.span, self.planner.dummy, self.meter)?;
        Ok(self.dist(&endings)?.never.clone())
    }

    /// The distribution of a block's value over the states in which its steps end.
    fn value_in(&mut self, layout: &StateLayout, value: &Expr, table: StateTable) -> Result<Dist> {
        if !value.is_fixed() {
            let dists = self.dists(layout, value, &table, Self::dist)?;
            let parts = table.rows.into_iter().map(|(_, weight)| weight).zip(dists).collect();
            return mix(parts, &table.total, &table.never, self.meter);
        }
        let values = self.fixed_in_rows(layout, value, &table)?;
        let mut weights = values
            .into_iter()
            .zip(table.rows)
            .map(|(value, (_, weight))| (value, weight))
            .collect();
        merge(&mut weights);
        Ok(Dist::new(weights, table.total, table.never))
    }

    /// The value in each row of an expression that rolls no dice. Rows are sorted, so one often
    /// agrees with the one before in all that it reads.
    fn fixed_in_rows(
        &mut self,
        layout: &StateLayout,
        expr: &Expr,
        table: &StateTable,
    ) -> Result<Vec<i64>> {
        let reads = &expr.facts.reads;
        let columns: SmallVec<[usize; 8]> =
            reads.iter().filter_map(|&slot| layout.find(slot)).collect();
        let mut values = Vec::with_capacity(table.rows.len());
        for (index, (state, _)) in table.rows.iter().enumerate() {
            let agrees = |column: &usize| state[*column] == table.rows[index - 1].0[*column];
            if index > 0 && columns.iter().all(agrees) {
                values.push(values[index - 1]);
            } else {
                self.load(layout, reads, state);
                values.push(self.fixed(expr)?);
            }
        }
        Ok(values)
    }

    /// Calls `find` with the variables among `reads` set as in each row.
    fn each_row<T>(
        &mut self,
        layout: &StateLayout,
        reads: &[Slot],
        table: &StateTable,
        mut find: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let load_and_find = |(state, _): &(State, UBig)| {
            self.load(layout, reads, state);
            find(self)
        };
        table.rows.iter().map(load_and_find).collect()
    }

    pub(super) fn load(&mut self, layout: &StateLayout, reads: &[Slot], state: &State) {
        for &slot in reads {
            let Some(column) = layout.find(slot) else { continue };
            self.player.values[slot] = state[column];
            if layout.holds_pool(slot) {
                self.memo.pool_slots.insert(slot);
            }
        }
    }

    /// The distribution of `expr` in each row.
    pub(super) fn dists(
        &mut self,
        layout: &StateLayout,
        expr: &Expr,
        table: &StateTable,
        find: fn(&mut Self, &Expr) -> Result<Arc<Dist>>,
    ) -> Result<Vec<Arc<Dist>>> {
        let mut held = 0.0;
        let mut seen = FxHashSet::default();
        self.each_row(layout, &expr.facts.reads, table, |evaluator| {
            let dist = find(evaluator, expr)?;
            if table.rows.len() > 1 && seen.insert(Arc::as_ptr(&dist)) {
                held += dist.bytes();
                evaluator.meter.fit(held)?;
            }
            Ok(dist)
        })
    }

    pub(super) fn run(
        &mut self,
        layout: &StateLayout,
        mut steps: &[Step],
        mut table: StateTable,
    ) -> Result<StateTable> {
        while let Some(step) = steps.split_off_first().filter(|_| !table.rows.is_empty()) {
            let rolls =
                matches!(step.action, Action::Set(..) | Action::Throw(_)) && !step.is_fixed();
            let mut sequel: &[Step] = &[];
            if rolls && table.rows.len() >= MANY_ROWS && !self.drops_overflow {
                (sequel, steps) =
                    steps.split_at(steps.iter().take_while(|it| it.is_fixed()).count());
            }
            self.meter.spend(table.rows.len() as f64 * GATHER_WORK)?;
            table = self.step(layout, step, sequel, table)?;
            if !rolls {
                table.forget(&step.forget);
            }
            if self.drops_overflow && layout.holds_chances() {
                table.drop_rarest(self.context.cut);
            }
            if self.context.exact_work.is_some() && layout.holds_chances() && table.is_long() {
                table.round();
                self.context.note_rounding();
            }
        }
        Ok(table)
    }

    /// A step that rolls also forgets its columns, and takes the steps of `sequel`.
    fn step(
        &mut self,
        layout: &StateLayout,
        step: &Step,
        sequel: &[Step],
        mut table: StateTable,
    ) -> Result<StateTable> {
        let (meter, mut sequel) = (self.meter, Sequel::new(layout, sequel));
        let mut finish = |state: &mut State, evaluator: &mut Self| {
            step.forget.iter().for_each(|&column| state[column] = 0);
            sequel.apply(state, evaluator)
        };
        match &step.action {
            Action::Set(slot, value) if value.is_fixed() => {
                let column = layout.column(*slot);
                let values = self.fixed_in_rows(layout, value, &table)?;
                for ((state, _), value) in table.rows.iter_mut().zip(values) {
                    state[column] = value;
                }
                Ok(table)
            }
            Action::Set(slot, value) => {
                let column = layout.column(*slot);
                let dists = self.dists(
                    layout,
                    value,
                    &table,
                    if *slot == self.planner.dummy { Self::checked } else { Self::dist },
                )?;
                let set = |state: &mut State, &value: &i64| {
                    state[column] = value;
                    finish(state, self)
                };
                table.spread(&dists.iter().map(|dist| dist.cases()).collect::<Vec<_>>(), set, meter)
            }
            Action::Throw(joint) => {
                let mut answers = self
                    .each_row(layout, &joint.reads, &table, |evaluator| evaluator.joint(joint))?;
                if let Some(earlier) = &joint.earlier {
                    answers = self.given_earlier(layout, earlier, answers, &mut table)?;
                }
                let columns: SmallVec<[usize; 8]> =
                    joint.new_asks().iter().map(|ask| layout.column(ask.slot)).collect();
                let set = |state: &mut State, answers: &State| {
                    for (place, &column) in columns.iter().enumerate() {
                        state[column] = answers[place];
                    }
                    finish(state, self)
                };
                let cases: Vec<_> = answers.iter().map(|table| table.cases()).collect();
                table = table.spread(&cases, set, meter)?;
                // What a leg is out of, the leg before has multiplied in.
                if joint.leg.is_some() {
                    table.reduce();
                }
                Ok(table)
            }
            Action::If(arms, otherwise) => {
                let mut ends = Vec::new();
                for (condition, body) in arms {
                    let taken;
                    (taken, table) = self.split(layout, condition, table)?;
                    ends.push(self.run(layout, body, taken)?);
                }
                ends.push(self.run(layout, otherwise, table)?);
                StateTable::union(ends, self.meter)
            }
            Action::Loop(cycle) if cycle.kind == LoopKind::Forever => {
                self.long_run(layout, cycle, table).map_err(|fault| fault.at(cycle.span))
            }
            Action::Loop(cycle) => self.solve_loop(layout, cycle, &step.forget, table),
            Action::Discard => {
                // Like a play that never ends, it is known to be in no outcome; see `given`.
                if layout.holds_chances() && !self.loops.drops_discarded {
                    table.never += ratio(&mass(&table.rows), &table.total);
                }
                table.rows.clear();
                Ok(table)
            }
            Action::Reward(value, factor) => self.reward(layout, value, *factor, table),
        }
    }

    /// For each row, the chances of the new answers, given the answers that the row already has.
    fn given_earlier(
        &mut self,
        layout: &StateLayout,
        earlier: &Joint,
        all: Vec<Arc<StateTable>>,
        table: &mut StateTable,
    ) -> Result<Vec<Arc<StateTable>>> {
        let before =
            self.each_row(layout, &earlier.reads, table, |evaluator| evaluator.joint(earlier))?;
        let mut given = Vec::new();
        for ((state, weight), (before, all)) in table.rows.iter_mut().zip(before.iter().zip(all)) {
            let known: State =
                earlier.asks.iter().map(|ask| state[layout.column(ask.slot)]).collect();
            // The chance of what is known is a factor of the row's weight, and cancels.
            let of_known: UBig =
                before.starting_with(&known).iter().map(|(_, weight)| weight).sum();
            if of_known.is_zero() {
                // It has been rounded away since.
                given.push(Arc::new(StateTable::new(Vec::new(), UBig::ONE)));
                continue;
            }
            let (rest, total) = reduced(weight, &(of_known * &all.total));
            *weight = rest;
            let rows = all.starting_with(&known).iter();
            let rows: Vec<_> = rows
                .map(|(answers, weight)| (answers[known.len()..].into(), weight * &before.total))
                .collect();
            self.meter
                .spend(gcd_work(words(&total), words(&total)) + rows.len() as f64 * GATHER_WORK)?;
            let mut cases = StateTable::new(rows, total);
            cases.reduce();
            given.push(Arc::new(cases));
        }
        Ok(given)
    }

    /// The plays in which a condition holds, and the others, which also carry what never ends.
    pub(super) fn split(
        &mut self,
        layout: &StateLayout,
        condition: &Expr,
        mut table: StateTable,
    ) -> Result<(StateTable, StateTable)> {
        let mut holds = Vec::new();
        if condition.is_fixed() {
            let mut truths = self.fixed_in_rows(layout, condition, &table)?.into_iter();
            holds.extend(table.rows.extract_if(.., |_| truths.next() != Some(0)));
        } else {
            let truth = |evaluator: &mut Self, condition: &Expr| {
                evaluator
                    .dist(condition)?
                    .map(|value| Ok((value != 0).into()), evaluator.meter)
                    .map(Arc::new)
            };
            let dists = self.dists(layout, condition, &table, truth)?;
            // For a moment, the truth is one more column.
            let cases: Vec<_> = dists.iter().map(|dist| dist.cases()).collect();
            let add = |state: &mut State, &truth: &i64| {
                state.push(truth);
                Ok(())
            };
            table = table.spread(&cases, add, self.meter)?;
            holds.extend(table.rows.extract_if(.., |(state, _)| state.pop() == Some(1)));
        }
        Ok((StateTable::new(holds, table.total.clone()), table))
    }
}
