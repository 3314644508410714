//! Gives variables their columns, and says when each can be forgotten.

use rustc_hash::FxHashSet;

use super::segments;
use super::steps::{Action, Clock, Cycle, StateLayout, Step};
use crate::lang::ir::{Expr, LoopKind, Slot};
use crate::lang::passes::additions::Usage;

/// Fills in what each step forgets and each loop counts. `value` is evaluated after the steps, and
/// without one they are rewards.
pub(super) fn annotate(steps: &mut [Step], value: Option<&Expr>) -> StateLayout {
    let mut slots: Vec<Slot> = Usage::of(steps).written().collect();
    slots.sort_unstable();
    slots.dedup();
    let mut layout = StateLayout { slots, pools: Vec::new(), has_layers: value.is_none() };
    let mut live = value.iter().flat_map(|value| &value.facts.reads).copied().collect();
    walk_back(steps, &mut live, &mut layout);
    layout
}

/// Turns `live` from the slots needed after the steps into those needed before them.
fn walk_back(steps: &mut [Step], live: &mut FxHashSet<Slot>, layout: &mut StateLayout) {
    for step in steps.iter_mut().rev() {
        let mut usage = Usage::default();
        usage.add(&step.action);
        step.forget = columns(usage.touched().filter(|slot| !live.contains(slot)), layout);
        match &mut step.action {
            Action::If(arms, otherwise) => {
                let after = live.clone();
                walk_back(otherwise, live, layout);
                for (condition, body) in arms {
                    let mut needed = after.clone();
                    walk_back(body, &mut needed, layout);
                    live.extend(needed.iter().chain(&condition.facts.reads));
                }
            }
            Action::Loop(cycle) => walk_loop(cycle, &usage, live, layout),
            action => {
                if let Action::Throw(joint) = action {
                    layout.pools.extend(
                        joint.asks.iter().filter(|ask| ask.query.is_none()).map(|ask| ask.slot),
                    );
                }
                for slot in usage.set.keys() {
                    live.remove(slot);
                }
                live.extend(usage.read.iter().chain(&usage.added_to));
            }
        }
    }
}

fn walk_loop(
    cycle: &mut Cycle,
    usage: &Usage,
    live: &mut FxHashSet<Slot>,
    layout: &mut StateLayout,
) {
    // Any outer variable that the loop reads may be needed by the next pass.
    let is_own = |slot: &&Slot| **slot >= cycle.first_own && usage.set.contains_key(slot);
    live.extend(usage.read.iter().chain(&usage.added_to).filter(|slot| !is_own(slot)));
    live.extend(&cycle.again.facts.reads);
    walk_back(&mut cycle.body, live, layout);
    cycle.touched = columns(usage.touched(), layout);
    cycle.forget = columns(usage.touched().filter(|slot| !live.contains(slot)), layout);
    if cycle.kind == LoopKind::Forever {
        return;
    }
    let counters = usage.added_to.iter().copied().filter(|&slot| usage.only_adds_to(slot));
    cycle.counters = columns(counters, layout);
    cycle.clock = Clock::of(cycle, usage);
    cycle.segments = segments::starts(cycle);
}

fn columns(slots: impl Iterator<Item = Slot>, layout: &StateLayout) -> Vec<usize> {
    let mut columns: Vec<usize> = slots.filter_map(|slot| layout.find(slot)).collect();
    columns.sort_unstable();
    columns.dedup();
    columns
}

/// Makes the counters of counted loops ordinary variables. Returns false if another loop has one,
/// or never ends.
pub(super) fn drop_counters(steps: &mut [Step]) -> bool {
    steps.iter_mut().all(|step| match &mut step.action {
        Action::If(arms, otherwise) => {
            arms.iter_mut().map(|(_, body)| body).chain([otherwise]).all(|body| drop_counters(body))
        }
        Action::Loop(cycle) if cycle.kind == LoopKind::Forever => false,
        Action::Loop(cycle) => {
            (std::mem::take(&mut cycle.counters).is_empty() || cycle.kind == LoopKind::Counted)
                && drop_counters(&mut cycle.body)
        }
        _ => true,
    })
}
