//! Writes out the loops and the long expressions that read a bound pool face by face.
//!
//! Each count of a face then stands in a statement of its own. The pool can be thrown in `legs`,
//! and a count is forgotten before the next is known.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::leaves;
use super::legs::{LEAST_LEGS, counts_faces};
use super::{MAX_ARRANGED, Planner};
use crate::base::fault::Span;
use crate::lang::ir::{
    Expr, Kind, Level, Loop, MAX_DEPTH, Mapper, Part, Pool, Query, Slot, Stmt, written,
};
use crate::lang::ops::Binary;
use crate::lang::reading::Reading;

const MOST_PASSES: usize = 1000;

impl Planner<'_> {
    /// Leaves the code as it is unless that gives enough such statements.
    pub(super) fn straighten(&mut self, stmts: &mut Vec<Stmt>, value: &mut Expr) {
        let is_thrown =
            |stmt: &Stmt| matches!(stmt, Stmt::Bind(slot, ..) if !self.is_mutable(*slot));
        if stmts.len() > MAX_ARRANGED || !stmts.iter().any(is_thrown) {
            return;
        }
        let (pools, known, out) = Default::default();
        let mut line =
            Line { planner: self, pools, known, out, loops: 0, passes: 0, span: value.span };
        let Some(last) = line.add_all(stmts).and_then(|()| line.split_value(value)) else { return };
        line.set_known(&Vec::from_iter(line.known.numbers.keys().copied()));
        let counts = |stmt: &&Stmt| {
            let mut found = false;
            stmt.parts(Level::default(), &mut |part| {
                found |= matches!(part, Part::Expr(expr, _) if line.reads_pool(&expr.facts.reads) && counts_faces(expr));
            });
            found
        };
        if line.out.iter().filter(counts).count() >= LEAST_LEGS {
            (*stmts, *value) = (line.out, last);
        }
    }
}

/// Code without those loops, as it is being written.
struct Line<'p, 'a> {
    planner: &'p mut Planner<'a>,
    /// The pools that are bound so far.
    pools: FxHashSet<Slot>,
    known: Known,
    out: Vec<Stmt>,
    /// How many loops are being written out, and their passes so far.
    loops: usize,
    passes: usize,
    span: Span,
}

/// What stands in the place of some slots. No statement has set them yet.
#[derive(Default)]
struct Known {
    numbers: BTreeMap<Slot, i64>,
    pools: FxHashMap<Slot, Pool>,
}

impl Mapper for Known {
    fn expr(&mut self, expr: &Expr) -> Expr {
        let is_known = |slot| self.numbers.contains_key(slot) || self.pools.contains_key(slot);
        match &expr.kind {
            _ if !expr.facts.reads.iter().any(is_known) => expr.clone(),
            Kind::Var(slot) => Expr::number(self.numbers[slot], expr.span),
            _ => expr.map_children(self),
        }
    }

    fn pool(&mut self, pool: &Pool) -> Pool {
        match pool {
            Pool::Var(slot) if let Some(known) = self.pools.get(slot) => known.clone(),
            _ => pool.map_children(self),
        }
    }
}

/// Each gives `None` if the passes of a loop are not known, or are too many.
impl Line<'_, '_> {
    fn reads_pool(&self, reads: &[Slot]) -> bool {
        reads.iter().any(|slot| self.pools.contains(slot))
    }

    fn add_all(&mut self, stmts: &[Stmt]) -> Option<()> {
        stmts.iter().try_for_each(|stmt| self.add(stmt))
    }

    fn add(&mut self, stmt: &Stmt) -> Option<()> {
        let reads_pool = self.reads_pool(&stmt.facts().reads);
        match stmt {
            Stmt::Set(slot, value) => {
                let value = self.split_value(value)?;
                self.known.numbers.remove(slot);
                match value.constant() {
                    Some(number) => drop(self.known.numbers.insert(*slot, number)),
                    None => self.out.push(Stmt::Set(*slot, value)),
                }
            }
            Stmt::Bind(slot, pool, site) if !self.planner.is_mutable(*slot) => {
                let pool = self.known.pool(pool);
                let facts = pool.facts();
                if self.loops == 0 {
                    self.out.push(Stmt::Bind(*slot, pool, *site));
                } else if !facts.rolls && facts.reads.iter().all(|it| self.pools.contains(it)) {
                    // Each pass would bind the same slot.
                    self.known.pools.insert(*slot, pool);
                } else {
                    return None;
                }
                self.pools.insert(*slot);
            }
            Stmt::Loop(source) if reads_pool => self.add_passes(source)?,
            Stmt::If(arms, otherwise)
                if reads_pool
                    && let [(test, body)] = &arms[..]
                    && let Some(holds) = self.known.expr(test).constant() =>
            {
                self.add_all(if holds != 0 { body } else { otherwise })?;
            }
            _ => {
                self.set_known(&stmt.writes());
                self.out.push(stmt.map_children(&mut self.known));
            }
        }
        (self.out.len() < MAX_ARRANGED).then_some(())
    }

    fn add_passes(&mut self, source: &Loop) -> Option<()> {
        let mut own = written(|visit| source.parts(Level::default(), visit));
        own.retain(|&slot| slot >= source.first_own);
        self.loops += 1;
        let mut again = 1;
        while again != 0 {
            self.passes += 1;
            self.add_all(&source.body).filter(|()| self.passes <= MOST_PASSES)?;
            again = self.known.expr(&source.again).constant()?;
            self.known.numbers.retain(|slot, _| !own.contains(slot));
        }
        self.loops -= 1;
        Some(())
    }

    /// Adds what can come before a value, and gives the rest.
    fn split_value(&mut self, value: &Expr) -> Option<Expr> {
        match &value.kind {
            Kind::Block(stmts, last) if self.reads_pool(&value.facts.reads) => {
                self.add_all(stmts)?;
                let (last, own) =
                    (self.split_value(last)?, written(|visit| value.kind.parts(visit)));
                self.known.numbers.retain(|slot, _| !own.contains(slot));
                Some(last)
            }
            Kind::Chain(first, rest) if self.reads_pool(&value.facts.reads) => {
                let mut so_far = self.split_value(first)?;
                for (op, operand) in rest {
                    if self.reads_pool(&so_far.facts.reads) && self.reads_pool(&operand.facts.reads)
                    {
                        let slot = self.planner.new_slot();
                        self.out.push(Stmt::Set(slot, so_far));
                        so_far = Expr::var(slot, value.span);
                    }
                    so_far = Expr::binary(so_far, *op, self.split_value(operand)?, value.span);
                    if so_far.facts.depth > MAX_DEPTH / 2 {
                        return None;
                    }
                }
                Some(so_far)
            }
            Kind::Read(query)
                if let Query::Read(reading @ Reading::Additive(_), pool) = &**query
                    && let parts = leaves(pool)
                    && self.reads_pool(&value.facts.reads)
                    && parts.len() >= LEAST_LEGS =>
            {
                let read = |part: &Pool| {
                    Expr::read(Query::Read(reading.clone(), part.clone()), value.span)
                };
                let terms = parts[1..].iter().map(|part| (Binary::Add, read(part))).collect();
                self.split_value(&Expr::chain(read(parts[0]), terms, value.span))
            }
            _ => Some(self.known.expr(value)),
        }
    }

    /// Sets those of the slots whose numbers were only known.
    fn set_known(&mut self, slots: &[Slot]) {
        for slot in slots {
            let number = self.known.numbers.remove(slot);
            self.out.extend(number.map(|it| Stmt::Set(*slot, Expr::number(it, self.span))));
        }
    }
}
