//! How steps use their variables, and those that a value only adds up, as rewards.

use super::steps::{Action, Cycle, Step};
use crate::base::weights::ordered::OrderedMap;
use crate::lang::ir::{Expr, Slot};
use crate::lang::passes::additions::{Usage, slope};
use crate::lang::passes::rewrite::zeroed;

impl Usage {
    pub fn of(steps: &[Step]) -> Self {
        let mut usage = Self::default();
        steps.iter().for_each(|step| usage.add(&step.action));
        usage
    }

    pub fn add(&mut self, action: &Action) {
        match action {
            Action::Set(slot, value) => self.add_assignment(*slot, value),
            Action::Throw(joint) => {
                for ask in joint.new_asks() {
                    *self.set.entry(ask.slot).or_default() += 1;
                }
                self.read.extend(&joint.reads);
            }
            Action::If(arms, otherwise) => {
                arms.iter().for_each(|(condition, _)| self.read.extend(&condition.facts.reads));
                arms.iter()
                    .flat_map(|(_, body)| body)
                    .chain(otherwise)
                    .for_each(|step| self.add(&step.action));
            }
            Action::Loop(cycle) => {
                self.read.extend(&cycle.again.facts.reads);
                cycle.body.iter().for_each(|step| self.add(&step.action));
            }
            Action::Discard => {}
            Action::Reward(value, _) => self.read.extend(&value.facts.reads),
        }
    }
}

/// The steps and their value as rewards, with every variable left out that the value just adds up.
/// `None` if there is no such variable.
pub(super) fn as_rewards(steps: &[Step], value: &Expr) -> Option<Vec<Step>> {
    let usage = Usage::of(steps);
    let declared = steps
        .iter()
        .filter_map(|step| if let Action::Set(slot, _) = step.action { Some(slot) } else { None });
    let sums = declared.filter(|slot| {
        value.reads(*slot) && usage.set.get(slot) == Some(&1) && !usage.read.contains(slot)
    });
    let factors: OrderedMap<Slot, i64> =
        sums.take(64).filter_map(|slot| Some((slot, slope(value, slot)?))).collect();
    if factors.is_empty() {
        return None;
    }
    let mut steps = with_rewards(steps, &factors);
    steps.push(
        Action::Reward(factors.keys().fold(value.clone(), |value, &slot| zeroed(&value, slot)), 1)
            .into(),
    );
    Some(steps)
}

fn with_rewards(steps: &[Step], factors: &OrderedMap<Slot, i64>) -> Vec<Step> {
    let convert = |step: &Step| match &step.action {
        Action::Set(slot, value) if factors.contains_key(slot) => {
            Action::Reward(zeroed(value, *slot), factors[slot])
        }
        Action::If(arms, otherwise) => {
            let arms = arms
                .iter()
                .map(|(condition, body)| (condition.clone(), with_rewards(body, factors)));
            Action::If(arms.collect(), with_rewards(otherwise, factors))
        }
        Action::Loop(cycle) => Action::Loop(Cycle {
            body: with_rewards(&cycle.body, factors),
            again: cycle.again.clone(),
            touched: Vec::new(),
            forget: Vec::new(),
            counters: Vec::new(),
            clock: None,
            segments: Vec::new(),
            ..*cycle
        }),
        other => other.clone(),
    };
    steps.iter().map(convert).map(Step::from).collect()
}
