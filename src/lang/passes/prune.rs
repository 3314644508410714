//! Drops the statements that a value does not need.
//!
//! They still matter if they can fail or never end. Those are kept as writes to the dummy slot,
//! which are evaluated and take no room in a state.

use rustc_hash::{FxHashMap, FxHashSet};

use super::additions::slope;
use super::rewrite::zeroed;
use crate::base::cost;
use crate::base::fault::{Result, Span};
use crate::base::meter::Meter;
use crate::lang::compiled::{Compiled, Output};
use crate::lang::ir::{Expr, Kind, Loop, Query, Slot, Stmt};
use crate::lang::reading::Reading;

/// For each output, the program as a block that gives just that value.
pub(crate) fn slice_outputs(
    program: &Compiled,
    dummy: Slot,
    meter: &Meter<'_>,
) -> Result<Vec<Expr>> {
    let span = program.span;
    let value = |output: &Output| {
        let mut cells: Vec<Expr> =
            output.cells.iter().map(|(slot, _)| Expr::var(*slot, span)).collect();
        if output.is_joint() { Expr::new(Kind::Tuple(cells), span) } else { cells.remove(0) }
    };
    let values: Vec<Expr> = program.outputs.iter().map(value).collect();
    let mut for_any =
        Pruner { needed: program.output_slots().collect(), dummy, is_checked: &|_| false };
    for_any.settle(&program.body, meter)?;
    // What another output needs shows its errors there. The first output checks the rest.
    let index = Index::of(&program.body);
    let slice = |(place, value): (usize, Expr)| {
        let is_checked = |slot| place == 0 && !for_any.needed.contains(&slot);
        let stmts = if place == 0 { program.body.clone() } else { index.relevant_to(&value) };
        Ok(Expr::block(prune(&stmts, &value, dummy, &is_checked, meter)?, value, span))
    };
    values.into_iter().enumerate().map(slice).collect()
}

/// A block that gives 0, with only the statements that decide whether a play gets to its end.
pub(crate) fn slice_endings(
    stmts: &[Stmt],
    span: Span,
    dummy: Slot,
    meter: &Meter<'_>,
) -> Result<Expr> {
    let value = Expr::number(0, span);
    Ok(Expr::block(prune(stmts, &value, dummy, &|_| false, meter)?, value, span))
}

/// Finds the statements that a value may depend on, without a look at all the others.
struct Index<'a> {
    stmts: &'a [Stmt],
    writers: FxHashMap<Slot, Vec<usize>>,
    /// These matter to every value, since they may never end.
    loops: Vec<usize>,
}

impl<'a> Index<'a> {
    fn of(stmts: &'a [Stmt]) -> Self {
        let mut index = Self { stmts, writers: FxHashMap::default(), loops: Vec::new() };
        for (place, stmt) in stmts.iter().enumerate() {
            for slot in stmt.writes() {
                index.writers.entry(slot).or_default().push(place);
            }
            if stmt.facts().loops {
                index.loops.push(place);
            }
        }
        index
    }

    fn relevant_to(&self, value: &Expr) -> Vec<Stmt> {
        let mut places = self.loops.clone();
        let mut slots: Vec<Slot> = value.facts.reads.to_vec();
        slots.extend(places.iter().flat_map(|&place| self.stmts[place].facts().reads));
        let (mut seen_slots, mut seen_places) =
            (FxHashSet::default(), places.iter().copied().collect::<FxHashSet<_>>());
        while let Some(slot) = slots.pop() {
            let writers = self.writers.get(&slot).filter(|_| seen_slots.insert(slot));
            for &place in writers.into_iter().flatten().filter(|&&place| seen_places.insert(place))
            {
                places.push(place);
                slots.extend(self.stmts[place].facts().reads);
            }
        }
        places.sort_unstable();
        places.into_iter().map(|place| self.stmts[place].clone()).collect()
    }
}

/// The statements that `value` needs. `is_checked` says which unneeded writes may hide an error.
pub(crate) fn prune(
    stmts: &[Stmt],
    value: &Expr,
    dummy: Slot,
    is_checked: &dyn Fn(Slot) -> bool,
    meter: &Meter<'_>,
) -> Result<Vec<Stmt>> {
    Pruner { needed: value.facts.reads.iter().copied().collect(), dummy, is_checked }
        .settle(stmts, meter)
}

struct Pruner<'a> {
    needed: FxHashSet<Slot>,
    dummy: Slot,
    is_checked: &'a dyn Fn(Slot) -> bool,
}

impl Pruner<'_> {
    /// A pass can find a need that a later statement meets in a loop, so repeat until none does.
    fn settle(&mut self, stmts: &[Stmt], meter: &Meter<'_>) -> Result<Vec<Stmt>> {
        loop {
            meter.spend(stmts.len() as f64 * cost::PLAN_NODE)?;
            let before = self.needed.len();
            let kept = self.pass(stmts, false);
            if self.needed.len() == before {
                return Ok(kept);
            }
        }
    }

    fn pass(&mut self, stmts: &[Stmt], in_loop: bool) -> Vec<Stmt> {
        let mut kept: Vec<Stmt> =
            stmts.iter().rev().filter_map(|stmt| self.keep(stmt, in_loop)).collect();
        kept.reverse();
        kept
    }

    fn keep(&mut self, stmt: &Stmt, in_loop: bool) -> Option<Stmt> {
        let kept = match stmt {
            Stmt::Set(slot, _) | Stmt::Bind(slot, ..) if self.needed.contains(slot) => stmt.clone(),
            // Checking an unneeded counter's value would put it back in the state.
            Stmt::Set(slot, value)
                if in_loop && value.reads(*slot) && slope(value, *slot) == Some(1) =>
            {
                self.check(*slot, zeroed(value, *slot))?
            }
            Stmt::Set(slot, value) => self.check(*slot, value.clone())?,
            Stmt::Bind(slot, pool, site) => self.check(*slot, size_of_pool(pool, site.0))?,
            Stmt::If(arms, otherwise) => {
                let otherwise = self.pass(otherwise, in_loop);
                let arms: Vec<_> = arms
                    .iter()
                    .map(|(condition, body)| (condition.clone(), self.pass(body, in_loop)))
                    .collect();
                let is_idle = otherwise.is_empty()
                    && arms.iter().all(|(c, body)| body.is_empty() && !c.facts.loops);
                if is_idle && !stmt.writes().into_iter().chain([self.dummy]).all(self.is_checked) {
                    return None;
                }
                arms.iter().for_each(|(condition, _)| self.needed.extend(&condition.facts.reads));
                return Some(Stmt::If(arms, otherwise));
            }
            Stmt::Discard | Stmt::Choose(_) => stmt.clone(),
            Stmt::Loop(source) => {
                self.needed.extend(&source.again.facts.reads);
                let (body, again) = (self.pass(&source.body, true), source.again.clone());
                return Some(Stmt::Loop(Box::new(Loop { body, again, ..**source })));
            }
        };
        self.needed.extend(kept.facts().reads);
        Some(kept)
    }

    fn check(&self, slot: Slot, value: Expr) -> Option<Stmt> {
        let is_safe = matches!(value.kind, Kind::Const(_) | Kind::Var(_));
        (value.facts.loops || !is_safe && (self.is_checked)(slot))
            .then_some(Stmt::Set(self.dummy, value))
    }
}

/// The cheapest question that meets all of a pool's errors.
pub(crate) fn size_of_pool(pool: &crate::lang::ir::Pool, span: Span) -> Expr {
    Expr::read(Query::Read(Reading::SIZE, pool.clone()), span)
}
