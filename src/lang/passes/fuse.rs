//! Turns many additions to a variable into one. `t += d6`, written or repeated 2,000 times, is then
//! the sum `2000d6`, and not 2,000 ever larger tables.

use rustc_hash::FxHashSet;

use super::additions::addition;
use super::size::{self, size};
use crate::base::weights::ordered::OrderedMap;
use crate::lang::ir::{Expr, Kind, Loop, LoopKind, Pool, Query, Slot, Stmt};
use crate::lang::ops::Binary;
use crate::lang::reading::Reading;

/// Terms this small, added to a variable that stays below `LARGE`, fit 64 bits in any order.
const SMALL: f64 = 1e9;
const LARGE: f64 = 1e17;
/// Enough to see which variables a loop multiplies.
const SOME_PASSES: f64 = 1000.0;

type Term = (Binary, Expr);

/// The variables whose additions must keep their order, since that may decide whether they overflow.
pub(crate) fn near_the_limit(program: &[Stmt]) -> FxHashSet<Slot> {
    let sizes = size::of_variables(program, SOME_PASSES).into_iter();
    sizes.filter(|(_, size)| *size >= LARGE).map(|(slot, _)| slot).collect()
}

pub(crate) fn fuse(stmts: Vec<Stmt>, large: &FxHashSet<Slot>) -> Vec<Stmt> {
    let (mut fused, mut waiting) = (Vec::new(), OrderedMap::<Slot, Vec<Term>>::default());
    for stmt in stmts {
        if let Some((slot, term)) = as_term(&stmt, large) {
            waiting.entry(slot).or_default().push(term);
            continue;
        }
        if !waiting.is_empty() {
            let facts = stmt.facts();
            let mut touched = facts.reads.into_iter().chain(stmt.writes());
            if facts.loops || touched.any(|slot| waiting.contains_key(&slot)) {
                fused.extend(waiting.drain(..).map(add_up));
            }
        }
        match stmt {
            Stmt::If(arms, otherwise) => match repeated_terms(&arms, &otherwise, large) {
                Some(sums) => fused.extend(sums),
                None => {
                    let arms =
                        arms.into_iter().map(|(condition, body)| (condition, fuse(body, large)));
                    fused.push(Stmt::If(arms.collect(), fuse(otherwise, large)));
                }
            },
            Stmt::Loop(source) => {
                fused.push(Stmt::Loop(Box::new(Loop { body: fuse(source.body, large), ..*source })))
            }
            other => fused.push(other),
        }
    }
    fused.extend(waiting.into_iter().map(add_up));
    fused
}

/// What a statement adds to a variable, if that is all it does and it reads nothing else.
fn as_term(stmt: &Stmt, large: &FxHashSet<Slot>) -> Option<(Slot, Term)> {
    let (slot, term) = match stmt {
        Stmt::Set(slot, value) => {
            let (op, amount) = addition(*slot, value)?;
            (*slot, (op, amount.clone()))
        }
        Stmt::If(arms, otherwise) if otherwise.is_empty() => {
            let [(condition, body)] = &arms[..] else { return None };
            let ([only], true) = (&body[..], condition.facts.reads.is_empty()) else { return None };
            let (slot, (op, amount)) = as_term(only, large)?;
            let nothing = Expr::number(0, amount.span);
            (
                slot,
                (
                    op,
                    Expr::new(Kind::If(vec![(condition.clone(), amount)], nothing), condition.span),
                ),
            )
        }
        _ => return None,
    };
    let facts = &term.1.facts;
    let is_simple = facts.reads.is_empty() && !facts.loops && facts.depth < 100;
    let is_small = is_simple && !large.contains(&slot) && size(&term.1, 0.0) < SMALL;
    is_small.then_some((slot, term))
}

fn add_up((slot, mut terms): (Slot, Vec<Term>)) -> Stmt {
    let span = terms[0].1.span;
    let (op, sum) = match terms.len() {
        1 => terms.remove(0),
        _ => (Binary::Add, Expr::chain(Expr::number(0, span), terms, span)),
    };
    Stmt::Set(slot, Expr::binary(Expr::var(slot, span), op, sum, span))
}

/// For a `repeat n` that only adds terms: the additions of `n` of each.
fn repeated_terms(
    arms: &[(Expr, Vec<Stmt>)],
    otherwise: &[Stmt],
    large: &FxHashSet<Slot>,
) -> Option<Vec<Stmt>> {
    let ([(count, body)], []) = (arms, otherwise) else { return None };
    let [Stmt::Loop(source)] = &body[..] else { return None };
    // The last statement counts the passes down.
    let (_, additions) = source
        .body
        .split_last()
        .filter(|_| source.kind == LoopKind::Counted && source.again == *count)?;
    if additions.is_empty() || !additions.iter().all(|stmt| as_term(stmt, large).is_some()) {
        return None;
    }
    let repeated = |stmt: &Stmt| {
        let Stmt::Set(slot, value) = stmt else { return None };
        let (op, amount) = addition(*slot, value)?;
        let (count, span) = (count.clone(), amount.span);
        let sum = if amount.is_fixed() {
            Expr::binary(count, Binary::Multiply, amount.clone(), span)
        } else {
            Expr::read(Query::Read(Reading::SUM, Pool::Of(count, amount.clone())), span)
        };
        Some(add_up((*slot, vec![(op, sum)])))
    };
    fuse(additions.to_vec(), large).iter().map(repeated).collect()
}
