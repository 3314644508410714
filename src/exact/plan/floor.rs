//! Stops a variable that only falls, and is only compared with constants, just below the least of
//! them; and likewise one that only rises. All the huge rolls of `hp -= d6!` are then one state, and
//! nothing is left unresolved.

use super::steps::{Action, Step};
use crate::lang::ir::{DieRule, Expr, Kind, Part, Pool, Query, Slot};
use crate::lang::ops::Binary;
use crate::lang::passes::additions::addition;
use crate::lang::reading::Reading;
use crate::lang::throw::Explosion;

pub(super) fn add_floors(steps: &mut [Step], value: &Expr) {
    let mut slots = Vec::new();
    each_action(steps, &mut |action| {
        if let Action::Set(slot, value) = action
            && addition(*slot, value).and_then(|(_, amount)| growth(amount))
                == Some(Growth::Endless)
        {
            slots.push(*slot);
        }
    });
    slots.sort_unstable();
    slots.dedup();
    for slot in slots {
        let Some((op, limit)) = limit_of(slot, steps, value) else { continue };
        each_action(steps, &mut |action| {
            if let Action::Set(set, value) = action
                && *set == slot
                && value.reads(slot)
            {
                *value =
                    Expr::binary(value.clone(), op, Expr::number(limit, value.span), value.span);
            }
        });
    }
}

fn each_action(steps: &mut [Step], visit: &mut dyn FnMut(&mut Action)) {
    for step in steps {
        visit(&mut step.action);
        match &mut step.action {
            Action::If(arms, otherwise) => {
                for body in arms.iter_mut().map(|(_, body)| body).chain([otherwise]) {
                    each_action(body, visit);
                }
            }
            Action::Loop(cycle) => each_action(&mut cycle.body, visit),
            _ => {}
        }
    }
}

/// `Max` and a floor, or `Min` and a ceiling, past which the variable's value changes nothing.
fn limit_of(slot: Slot, steps: &mut [Step], value: &Expr) -> Option<(Binary, i64)> {
    let (mut marks, mut ops) = (Vec::new(), Vec::new());
    let mut is_tame = only_compares(slot, value, &mut marks);
    each_action(steps, &mut |action| {
        is_tame &= match action {
            Action::Set(set, value) if *set == slot && value.reads(slot) => {
                let step = addition(slot, value).filter(|(_, amount)| growth(amount).is_some());
                ops.extend(step.map(|(op, _)| op));
                step.is_some()
            }
            Action::Set(_, value) | Action::Reward(value, _) => {
                only_compares(slot, value, &mut marks)
            }
            Action::If(arms, _) => {
                arms.iter().all(|(condition, _)| only_compares(slot, condition, &mut marks))
            }
            Action::Loop(cycle) => only_compares(slot, &cycle.again, &mut marks),
            Action::Discard => true,
            Action::Throw(joint) => !joint.reads.contains(&slot),
        };
    });
    ops.dedup();
    match ops[..] {
        [Binary::Subtract] if is_tame => Some((Binary::Max, marks.iter().min()?.checked_sub(1)?)),
        [Binary::Add] if is_tame => Some((Binary::Min, marks.iter().max()?.checked_add(1)?)),
        _ => None,
    }
}

/// Whether `expr` reads a variable only to compare it with constants, which are added to `marks`.
fn only_compares(slot: Slot, expr: &Expr, marks: &mut Vec<i64>) -> bool {
    if !expr.reads(slot) {
        return true;
    }
    if let Kind::Chain(left, rest) = &expr.kind
        && let [(Binary::Compare(_), right)] = &rest[..]
    {
        for (variable, other) in [(left, right), (right, left)] {
            if let Some(mark) = other.constant().filter(|_| variable.kind == Kind::Var(slot)) {
                marks.push(mark);
                return true;
            }
        }
    }
    let mut is_tame = expr.kind != Kind::Var(slot);
    expr.kind.parts(&mut |part| {
        if let Part::Expr(inner, _) = part {
            is_tame &= only_compares(slot, inner, marks);
        }
    });
    is_tame
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Growth {
    Bounded,
    Endless,
}

/// `None` unless the value is surely never negative.
fn growth(expr: &Expr) -> Option<Growth> {
    let of_all = |exprs: &mut dyn Iterator<Item = &Expr>| {
        exprs.map(growth).try_fold(Growth::Bounded, |most, each| Some(most.max(each?)))
    };
    match &expr.kind {
        Kind::Const(0..) | Kind::All(_) | Kind::Any(_) => Some(Growth::Bounded),
        Kind::Chain(first, rest) => match &rest[..] {
            [.., (Binary::Compare(_), _)] => Some(Growth::Bounded),
            // What may be negative, as in `max(0, d8! - 2)`, may also explode.
            [(Binary::Max, second)] if growth(first).is_some() != growth(second).is_some() => {
                Some(if expr.facts.rolls && explodes(expr) {
                    Growth::Endless
                } else {
                    Growth::Bounded
                })
            }
            _ if rest.iter().all(|(op, _)| {
                matches!(op, Binary::Add | Binary::Multiply | Binary::Min | Binary::Max)
            }) =>
            {
                of_all(&mut rest.iter().map(|(_, operand)| operand).chain([first]))
            }
            _ => None,
        },
        Kind::If(arms, otherwise) => {
            of_all(&mut arms.iter().map(|(_, value)| value).chain([otherwise]))
        }
        Kind::Match(_, arms, otherwise) => {
            of_all(&mut arms.iter().map(|arm| &arm.value).chain([otherwise]))
        }
        Kind::Block(_, value) => growth(value),
        Kind::Read(query) => match &**query {
            Query::Read(Reading::SUM, Pool::Of(_, item)) => growth(item),
            Query::Read(Reading::SUM, Pool::Dice(_, DieRule::Fixed(throw), _)) => {
                let penalty = i64::from(matches!(throw.explode, Some((Explosion::Penetrate, _))));
                let growth =
                    if throw.explode.is_some() { Growth::Endless } else { Growth::Bounded };
                (throw.faces.lowest() >= penalty && throw.max >= 0).then_some(growth)
            }
            _ => None,
        },
        _ => None,
    }
}

fn explodes(expr: &Expr) -> bool {
    let mut found = matches!(&expr.kind, Kind::Read(_)) && growth(expr) == Some(Growth::Endless);
    expr.kind.parts(&mut |part| found |= matches!(part, Part::Expr(inner, _) if explodes(inner)));
    found
}
