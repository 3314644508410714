//! Moves a `let` that is used once to its use.
//!
//! `let a = 10d6; let b = 10d6; a + b` then is a sum of two independent rolls, instead of a table
//! of every pair. A pool that only selects from bound pools is replaced at all of its uses.

use super::{MAX_ARRANGED, Planner};
use crate::base::cost;
use crate::base::fault::Result;
use crate::lang::ir::{Expr, Kind, Level, MAX_DEPTH, Part, Pool, Slot, Stmt};
use crate::lang::passes::prune::size_of_pool;
use crate::lang::passes::rewrite::{Rewriter, uses};

/// A selection is copied to its uses only up to this size, since copies of copies double.
const MAX_COPIED_NODES: usize = 2000;

/// What is left in the place of a statement that has moved.
enum Left {
    Nothing,
    /// Its use may not be reached, so its errors must be found here.
    Check(Expr),
}

impl Planner<'_> {
    pub(super) fn sink(&mut self, mut stmts: Vec<Stmt>, value: &mut Expr) -> Result<Vec<Stmt>> {
        for stmt in &mut stmts {
            let mut nothing = Expr::number(0, value.span);
            match stmt {
                Stmt::If(arms, otherwise) => {
                    for body in arms.iter_mut().map(|(_, body)| body).chain([otherwise]) {
                        *body = self.sink(std::mem::take(body), &mut nothing)?;
                    }
                }
                Stmt::Loop(source) => {
                    source.body = self.sink(std::mem::take(&mut source.body), &mut source.again)?
                }
                _ => {}
            }
        }
        if stmts.len() > MAX_ARRANGED {
            return Ok(stmts);
        }
        for index in (0..stmts.len()).rev() {
            self.meter.spend(
                cost::PLAN_NODE
                    * ((stmts.len() - index) as f64 + f64::from(value.facts.size) / 5.0),
            )?;
            let (moved, rest) = stmts[index..].split_first_mut().expect("the index is in range");
            match self.try_to_move(moved, rest, value) {
                Some(Left::Check(check)) => *moved = Stmt::Set(self.dummy, check),
                Some(Left::Nothing) => drop(stmts.remove(index)),
                None => {}
            }
        }
        Ok(stmts)
    }

    /// `None` if `stmt` must stay.
    fn try_to_move(&self, stmt: &Stmt, rest: &mut [Stmt], value: &mut Expr) -> Option<Left> {
        let (Stmt::Set(slot, _) | Stmt::Bind(slot, ..)) = *stmt else { return None };
        let facts = stmt.facts();
        if slot == self.dummy || self.is_mutable(slot) || facts.reads.contains(&slot) {
            return None;
        }
        let found = uses(slot, rest, value);
        let is_selection = matches!(stmt, Stmt::Bind(..)) && !facts.rolls && !facts.loops;
        let may_move = match found[..] {
            [only] if only.in_operand && matches!(stmt, Stmt::Bind(..)) => is_selection,
            [only] if !only.repeated => !(only.conditional && facts.loops),
            _ => {
                is_selection && found.len().saturating_mul(facts.size as usize) <= MAX_COPIED_NODES
            }
        };
        // What it reads must be the same at the use. A plain assignment writes after it reads.
        let end = if value.reads(slot) {
            rest.len()
        } else {
            rest.iter().rposition(|s| s.facts().reads.contains(&slot))?
        };
        let passed = if matches!(rest.get(end), Some(Stmt::Set(..))) {
            &rest[..end]
        } else {
            &rest[..rest.len().min(end + 1)]
        };
        let is_stable = passed
            .iter()
            .flat_map(Stmt::writes)
            .all(|written| written != slot && !facts.reads.contains(&written));
        let is_shallow = found.iter().all(|level| level.depth + facts.depth + 2 <= MAX_DEPTH);
        let passes_given = rest[..end].iter().any(Stmt::may_discard);
        if !(may_move && is_stable && is_shallow) || passes_given && facts.loops {
            return None;
        }
        let check = match stmt {
            Stmt::Bind(_, pool, site) => {
                Rewriter {
                    slots: &[slot],
                    on_expr: &mut |_| None,
                    on_pool: &mut |_| Some(pool.clone()),
                }
                .rest(rest, value);
                let can_fail = facts.rolls || !has_safe_operands(pool);
                can_fail.then(|| size_of_pool(pool, site.0))
            }
            Stmt::Set(_, moved) => {
                let stays = |pool: &Pool| {
                    !moved.is_fixed()
                        && is_operand(slot, |visit| pool.parts(Level::default(), visit))
                };
                if !moved.is_fixed() && (takes_operand(slot, value) || binds(rest, &stays)) {
                    return None;
                }
                // Operands roll no dice, so the roll goes just before the code that has it as one.
                let mut place = |expr: &Expr| match &expr.kind {
                    Kind::Var(_) => Some(moved.clone()),
                    _ if moved.is_fixed() => None,
                    Kind::Block(stmts, value) => Some(Expr::block(
                        [std::slice::from_ref(stmt), stmts].concat(),
                        value.clone(),
                        expr.span,
                    )),
                    _ => takes_operand(slot, expr)
                        .then(|| Expr::block(vec![stmt.clone()], expr.clone(), expr.span)),
                };
                Rewriter { slots: &[slot], on_expr: &mut place, on_pool: &mut |_| None }
                    .rest(rest, value);
                Some(moved.clone())
            }
            _ => None,
        };
        let may_be_skipped = passes_given || found.iter().all(|level| level.conditional);
        Some(check.filter(|_| may_be_skipped).map_or(Left::Nothing, Left::Check))
    }
}

/// Whether `expr` is a question with `slot` in one of its operands.
fn takes_operand(slot: Slot, expr: &Expr) -> bool {
    is_operand(slot, |visit| expr.kind.parts(visit)) && matches!(expr.kind, Kind::Read(_))
}

fn is_operand(slot: Slot, parts: impl FnOnce(&mut dyn FnMut(Part<'_>))) -> bool {
    let mut found = false;
    parts(&mut |part| {
        found |= matches!(part, Part::Expr(expr, level) if level.in_operand && expr.reads(slot))
    });
    found
}

/// Whether any of the statements binds a pool that passes `test`. Loops cannot hold a single use.
fn binds(stmts: &[Stmt], test: &dyn Fn(&Pool) -> bool) -> bool {
    stmts.iter().any(|stmt| match stmt {
        Stmt::Bind(_, pool, _) => test(pool),
        Stmt::If(arms, otherwise) => {
            arms.iter().map(|(_, body)| body).chain([otherwise]).any(|body| binds(body, test))
        }
        _ => false,
    })
}

fn has_safe_operands(pool: &Pool) -> bool {
    let mut is_safe = true;
    pool.parts(Level::default(), &mut |part| {
        is_safe &=
            !matches!(part, Part::Expr(expr, _) if expr.constant().is_none_or(|value| value < 0));
    });
    is_safe
}
