//! Finds the variable that only counts a loop's passes up to a limit, as `repeat n` has.

use super::steps::{Action, Clock, Cycle};
use crate::lang::ir::{Expr, Kind};
use crate::lang::ops::Binary;
use crate::lang::passes::additions::{Usage, addition};

impl Clock {
    /// `usage` is that of the whole loop.
    pub(super) fn of(cycle: &Cycle, usage: &Usage) -> Option<Self> {
        let tests = match &cycle.again.kind {
            Kind::All(tests) => tests.clone(),
            _ => vec![cycle.again.clone()],
        };
        let in_body = Usage::of(&cycle.body);
        cycle.body.iter().enumerate().find_map(|(place, tick)| {
            let Action::Set(slot, value) = &tick.action else { return None };
            let step = match addition(*slot, value)? {
                (Binary::Add, amount) => amount.constant()?,
                (_, amount) => amount.constant()?.checked_neg()?,
            };
            if step == 0 || in_body.read.contains(slot) {
                return None;
            }
            let (own, others): (Vec<Expr>, Vec<Expr>) =
                tests.iter().cloned().partition(|test| test.reads(*slot));
            let [test] = &own[..] else { return None };
            let is_written = |steps| Usage::of(steps).written().any(|written| written == *slot);
            let has_one_tick =
                !is_written(&cycle.body[..place]) && !is_written(&cycle.body[place + 1..]);
            let is_steady = usage.written().all(|written| written == *slot || !test.reads(written));
            let other_tests = match others[..] {
                [] => Expr::number(1, test.span),
                _ => Expr::new(Kind::All(others), test.span),
            };
            let is_clock = has_one_tick && is_steady && test.is_fixed() && !other_tests.facts.loops;
            is_clock.then(|| Self { slot: *slot, step, test: test.clone(), other_tests })
        })
    }
}
