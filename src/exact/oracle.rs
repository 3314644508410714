//! The outcomes of one roll at a time, for a caller that keeps the variables itself.

use dashu_int::UBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::evaluator::Evaluator;
use super::plan::Joint;
use super::shared::SharedCache;
use super::throws;
use crate::base::cost::{OVERHEAD, bytes};
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, Span};
use crate::base::meter::Meter;
use crate::lang::compiled::Compiled;
use crate::lang::ir::{Expr, Pool, Slot};

/// So little of an explosion that not even a value at the limit of 64 bits could make it matter.
const CUT: f64 = 1e-36;

/// The weights fall short of the total if an explosion is cut off.
pub(crate) struct Outcomes<T> {
    pub values: Vec<T>,
    pub weights: Vec<UBig>,
    pub total: UBig,
}

pub(crate) struct Oracle<'a> {
    program: &'a Compiled,
    meter: &'a Meter<'a>,
    shared: &'a SharedCache,
    /// Made when it is first needed, since many short tasks never meet a new roll.
    evaluator: Option<Evaluator<'a>>,
    joints: FxHashMap<Pool, Joint>,
}

impl<'a> Oracle<'a> {
    pub fn with<T>(
        program: &Compiled,
        meter: &Meter<'_>,
        task: impl FnOnce(&mut Oracle<'_>) -> T,
    ) -> T {
        let (shared, joints) = (&SharedCache::default(), FxHashMap::default());
        task(&mut Oracle { program, meter, shared, evaluator: None, joints })
    }

    fn evaluator(&mut self) -> &mut Evaluator<'a> {
        let Self { program, meter, shared, .. } = *self;
        self.evaluator.get_or_insert_with(|| {
            let mut evaluator = Evaluator::new(program, meter, shared, meter.budget(), &|| true);
            evaluator.context.cut = CUT;
            evaluator
        })
    }

    pub fn set_number(&mut self, slot: Slot, value: i64) {
        self.evaluator().player.values[slot] = value;
    }

    pub fn set_pool(&mut self, slot: Slot, sorted: &[i64]) -> Result<()> {
        let Evaluator { memo, player, meter, .. } = self.evaluator();
        player.values[slot] = memo.throws.number(throws::counted(sorted), meter)?;
        memo.pool_slots.insert(slot);
        Ok(())
    }

    pub fn number(&mut self, expr: &Expr) -> Result<Outcomes<i64>> {
        let dist = self.evaluator().dist(expr)?;
        require_end(&dist.never, expr.span)?;
        let (values, weights) = dist.weights.iter().cloned().unzip();
        Ok(Outcomes { values, weights, total: dist.total.clone() })
    }

    /// Each outcome is sorted, and so is their list.
    pub fn pool(&mut self, pool: &Pool, span: Span) -> Result<Outcomes<Vec<i64>>> {
        if !self.joints.contains_key(pool) {
            let evaluator = self.evaluator();
            let id = evaluator.planner.new_slot();
            evaluator.player.make_room(evaluator.planner.slots());
            self.joints.insert(pool.clone(), Joint::whole_throw(id, id, pool.clone(), span));
        }
        let joint = self.joints[pool].clone();
        let evaluator = self.evaluator();
        let table = evaluator.joint(&joint)?;
        require_end(&table.never, span)?;
        let throw = |number: i64| evaluator.memo.throws.get(number);
        let dice: f64 = table.rows.iter().map(|row| throws::size(throw(row.0[0])) as f64).sum();
        evaluator.meter.fit(bytes(dice, 1.0))?;
        evaluator.meter.spend(dice + OVERHEAD * table.rows.len() as f64)?;
        let mut rows: Vec<(Vec<i64>, UBig)> = Vec::new();
        for (state, weight) in &table.rows {
            rows.push((throws::each_die(throw(state[0])).collect(), weight.clone()));
        }
        rows.sort_unstable();
        let (values, weights) = rows.into_iter().unzip();
        Ok(Outcomes { values, weights, total: table.total.clone() })
    }
}

fn require_end(never: &RBig, span: Span) -> Result<()> {
    if never.is_zero() {
        return Ok(());
    }
    let fault = Fault::new(ErrorKind::Invalid, "this roll may never end, so the game has no value");
    Err(fault.at(span).help("give its loop a way out from every state"))
}
