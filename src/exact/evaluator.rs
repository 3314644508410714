//! What the exact engine holds while it solves one program.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::{Cache, Inputs};
use super::context::Context;
use super::dist::Dist;
use super::plan::{Plan, Planner};
use super::shared::{Entry, Key, SharedCache, Task};
use super::state_table::Places;
use super::state_table::StateTable;
use super::throws::Throws;
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::value::Value;
use crate::interpret::limits::step_limit;
use crate::interpret::player::{Player, Watch};
use crate::lang::compiled::Compiled;
use crate::lang::ir::{Expr, Part, Slot};

/// What an evaluator has found so far. Results are kept by the bits of their cut too.
#[derive(Default)]
pub(super) struct Memo {
    pub throws: Throws,
    /// The variables that hold an index of those.
    pub pool_slots: FxHashSet<Slot>,
    pub plans: FxHashMap<Expr, Rc<Plan>>,
    pub joints: Cache<(Slot, Inputs, u64), StateTable>,
    pub places: Places,
    pub dists: Cache<(Expr, Inputs, u64), Dist>,
    pub is_deeper_too_costly: bool,
}

pub(super) struct Evaluator<'a> {
    pub program: &'a Compiled,
    pub meter: &'a Meter<'a>,
    pub context: Context<'a>,
    pub planner: Planner<'a>,
    /// Holds the variables, and evaluates whatever rolls no dice.
    pub player: Player<'a>,
    pub loops: Notes,
    /// The variables of a state from which the program never ends.
    pub stuck: Option<Vec<(String, Value)>>,
    /// Plays that overflow in a loop, or are too rare to matter after it, are left unresolved.
    pub drops_overflow: bool,
    pub memo: Memo,
    pub shared: &'a SharedCache,
    /// For each of the program's variables, whether it is mutable.
    pub mutable: Arc<[bool]>,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        program: &'a Compiled,
        meter: &'a Meter<'a>,
        shared: &'a SharedCache,
        budget: f64,
        watch: Watch<'a>,
    ) -> Self {
        let new_player = || Player::new(program, step_limit(budget), watch);
        let (planner, mut player) = (Planner::new(program, meter, new_player()), new_player());
        player.make_room(planner.slots());
        Self {
            program,
            meter,
            context: Context {
                meter,
                texts: &program.texts,
                cut: 0.0,
                exact_work: None,
                is_rounded: Cell::new(false),
            },
            planner,
            player,
            loops: Default::default(),
            stuck: None,
            drops_overflow: false,
            memo: Memo::default(),
            shared,
            mutable: program.variables.iter().map(|variable| variable.is_mutable).collect(),
        }
    }

    /// See [`Context::exact_work`].
    pub fn set_exact_work(&mut self, work: Option<f64>) {
        if std::mem::replace(&mut self.context.exact_work, work) != work {
            (self.memo.dists, self.memo.joints) = Default::default();
        }
    }

    pub fn set_drops_overflow(&mut self, drops: bool) {
        if std::mem::replace(&mut self.drops_overflow, drops) != drops {
            (self.memo.dists, self.memo.joints) = Default::default();
        }
    }

    /// The value of an expression that [`Expr::is_fixed`].
    pub fn fixed(&mut self, expr: &Expr) -> Result<i64> {
        self.player.start_at(0);
        let value = self.lay_out_pools(expr).and_then(|()| self.player.eval(expr));
        self.player.forget_pools();
        let value = value?;
        let by_size =
            cost::FIXED_NODE * f64::from(expr.facts.size + 1) * (self.player.steps + 1) as f64;
        self.meter.spend(by_size.max(self.player.operations as f64))?;
        Ok(value)
    }

    /// Gives the player the dice of the bound pools that `expr` reads, one by one.
    fn lay_out_pools(&mut self, expr: &Expr) -> Result<()> {
        for &slot in expr.facts.reads.iter().filter(|slot| self.memo.pool_slots.contains(slot)) {
            let throw = self.memo.throws.get(self.player.values[slot]);
            self.player.set_counted_pool(slot, throw).map_err(|fault| fault.at(expr.span))?;
        }
        Ok(())
    }

    /// The values that the code with these parts depends on. Operands stand for the variables in
    /// them, so that `min(a, 3) of d6` is worked out three times and not once for each `a`.
    pub fn inputs(&mut self, parts: impl FnOnce(&mut dyn FnMut(Part<'_>))) -> Option<Inputs> {
        let mut inputs = Some(Inputs::new());
        parts(&mut |part| match (part, &mut inputs) {
            (Part::Expr(expr, _), Some(values)) if expr.is_fixed() => match self.fixed(expr) {
                Ok(value) => values.push(value),
                Err(_) => inputs = None,
            },
            (Part::Expr(expr, _), Some(values)) => {
                values.extend(expr.facts.reads.iter().map(|&slot| self.player.values[slot]))
            }
            (Part::PoolVar(slot, _), Some(values)) => values.push(self.player.values[slot]),
            _ => {}
        });
        inputs
    }
}

/// What a block tells its loops, and they tell it.
#[derive(Default)]
pub(super) struct Notes {
    /// Only a summary is wanted, and the moments do not depend on the chances.
    pub is_in_haste: bool,
    /// The next loop may follow its count just to the quartiles.
    pub may_sketch: bool,
    pub has_sketched: bool,
    /// The work of finding states so far, as if no pass had been cut into segments.
    pub exploring_work: f64,
    /// A loop had too many states, and rounding would not change that.
    pub is_hopeless: bool,
    /// Discarded plays count as unresolved, which sets them apart from those that never end.
    pub drops_discarded: bool,
    /// The chance that a pass leaves unresolved is shared out among its other results.
    pub shares_out_tails: bool,
}

/// Results that took this much work are offered to the solver's other programs.
const WORTH_SHARING: f64 = 50e3;

impl Evaluator<'_> {
    /// What `compute` gives, at the cost that it has, though perhaps without calling it.
    pub(super) fn shared_or_computed(
        &mut self,
        expr: &Expr,
        task: Task,
        compute: impl FnOnce(&mut Self) -> Result<Arc<Dist>>,
    ) -> Result<Arc<Dist>> {
        if !expr.facts.reads.is_empty() || self.drops_overflow {
            return compute(self);
        }
        let texts = Arc::clone(&self.program.texts);
        let (cut_bits, exact_work_bits) =
            (self.context.cut.to_bits(), self.context.exact_work.map(f64::to_bits));
        let key = Key { expr: expr.clone(), task, texts, cut_bits, exact_work_bits };
        let meter = self.meter;
        // A program that cannot pay does the work, to be refused where it would be on its own.
        if let Some(known) = self.shared.get(&key)
            && meter.can_pay(&known.bill)
        {
            meter.pay(&known.bill)?;
            self.context.is_rounded.update(|was_rounded| was_rounded || known.is_rounded);
            // A copy, like a new result, is not the same object as any other. Mixing can tell.
            return Ok(Arc::new(Dist::clone(&known.dist)));
        }
        let (refusals, was_rounded) = (meter.refusals(), self.context.is_rounded.take());
        let (dist, bill) = meter.billed(|| compute(self));
        let is_rounded = self.context.is_rounded.get();
        self.context.is_rounded.set(was_rounded || is_rounded);
        let dist = dist?;
        // Another program would not learn where this one gets stuck, and may afford what this could not.
        if bill.work > WORTH_SHARING && dist.never.is_zero() && meter.refusals() == refusals {
            self.shared.insert(key, Entry { dist: Arc::clone(&dist), bill, is_rounded });
        }
        Ok(dist)
    }
}
