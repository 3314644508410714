//! Gives variables their columns, and says when each can be forgotten.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::segments;
use super::steps::{Action, Clock, Cycle, StateLayout, Step};
use crate::exact::state_table::NARROW;
use crate::lang::ir::{Expr, LoopKind, Slot};
use crate::lang::passes::additions::Usage;

/// Fills in what each step forgets and each loop counts. `value` is evaluated after the steps, and
/// without one they are rewards.
pub(super) fn annotate(steps: &mut [Step], value: Option<&Expr>) -> StateLayout {
    let mut slots: Vec<Slot> = Usage::of(steps).written().collect();
    slots.sort_unstable();
    slots.dedup();
    let columns = slots.iter().copied().zip(0..).collect();
    let mut layout = StateLayout { slots, columns, pools: Vec::new(), has_layers: value.is_none() };
    // What is said of a loop's states names their columns.
    if let Some(value) = value
        && layout.width() > NARROW
        && !steps.iter().any(Step::has_loop)
    {
        share_columns(steps, value, &mut layout);
    }
    let mut live = value.iter().flat_map(|value| &value.facts.reads).copied().collect();
    walk_back(steps, &mut live, &mut layout);
    layout
}

/// Gives a column that is forgotten for good to the next slot that needs one.
fn share_columns(steps: &[Step], value: &Expr, layout: &mut StateLayout) {
    let own_slots = |step| {
        let usage = Usage::of(std::slice::from_ref(step));
        usage.touched().filter(|&slot| layout.find(slot).is_some()).collect::<BTreeSet<Slot>>()
    };
    let touched: Vec<_> = steps.iter().map(own_slots).collect();
    let mut last_steps = FxHashMap::default();
    for (place, slots) in touched.iter().enumerate() {
        last_steps.extend(slots.iter().map(|&slot| (slot, place)));
    }
    let (mut columns, mut free) = (BTreeMap::new(), Vec::new());
    layout.slots.clear();
    for (place, slots) in touched.iter().enumerate() {
        for &slot in slots {
            columns.entry(slot).or_insert_with(|| {
                free.pop().unwrap_or_else(|| {
                    layout.slots.push(slot);
                    layout.slots.len() - 1
                })
            });
        }
        let done = slots.iter().filter(|&&slot| last_steps[&slot] == place && !value.reads(slot));
        free.extend(done.map(|slot| columns[slot]));
    }
    layout.columns = columns.into_iter().collect();
}

/// Turns `live` from the slots needed after the steps into those needed before them.
fn walk_back(steps: &mut [Step], live: &mut FxHashSet<Slot>, layout: &mut StateLayout) {
    for step in steps.iter_mut().rev() {
        let mut usage = Usage::default();
        usage.add(&step.action);
        step.forget = layout.columns_of(usage.touched().filter(|slot| !live.contains(slot)));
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
    cycle.touched = layout.columns_of(usage.touched());
    cycle.forget = layout.columns_of(usage.touched().filter(|slot| !live.contains(slot)));
    if cycle.kind == LoopKind::Forever {
        return;
    }
    let counters = usage.added_to.iter().copied().filter(|&slot| usage.only_adds_to(slot));
    cycle.counters = layout.columns_of(counters);
    cycle.clock = Clock::of(cycle, usage);
    cycle.segments = segments::starts(cycle);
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
