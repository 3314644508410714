//! The pool functions that look at one play's dice in order. Each may reorder what it is given.

use std::cmp::Ordering;

use crate::base::fault::Result;
use crate::lang::reading::Pattern;

pub(super) fn read(pattern: Pattern<i64>, dice: &mut [i64]) -> Result<i64> {
    dice.sort_unstable();
    let sets = dice.chunk_by(|a, b| a == b).map(|set| set.len() as i64);
    Ok(match pattern {
        Pattern::LargestSet => sets.max().unwrap_or(0),
        Pattern::Sets(size) => sets.filter(|&len| len == size).count() as i64,
        Pattern::LongestRun => {
            let runs = dice.chunk_by(|a, b| a.abs_diff(*b) <= 1);
            runs.map(|run| run[run.len() - 1] - run[0] + 1).max().unwrap_or(0)
        }
    })
}

/// How many pairs `attack` wins outright, when both pools are paired off from the top.
pub(crate) fn beats(attack: &mut [i64], defence: &mut [i64]) -> i64 {
    attack.sort_unstable();
    defence.sort_unstable();
    attack.iter().rev().zip(defence.iter().rev()).filter(|(a, d)| a > d).count() as i64
}

/// The dice that are left after each of `cancelling` removes one equal die.
pub(crate) fn without(dice: &mut [i64], cancelling: &mut [i64]) -> Vec<i64> {
    dice.sort_unstable();
    cancelling.sort_unstable();
    let mut next = 0;
    let survives = |&face: &i64| loop {
        match cancelling.get(next).map(|other| other.cmp(&face)) {
            None | Some(Ordering::Greater) => return true,
            Some(order) => {
                next += 1;
                if order.is_eq() {
                    return false;
                }
            }
        }
    };
    dice.iter().copied().filter(survives).collect()
}

/// The pool after `current` among those that `whole` contains: by size, and then by their lowest
/// dice. After the last comes `whole` again.
pub(crate) fn next_subset(whole: &mut [i64], current: &mut [i64]) -> Vec<i64> {
    whole.sort_unstable();
    current.sort_unstable();
    for place in (0..current.len()).rev() {
        let higher = &whole[whole.partition_point(|&die| die <= current[place])..];
        if let Some(end) = higher.get(..current.len() - place) {
            return [&current[..place], end].concat();
        }
    }
    whole[..whole.len().min(current.len() + 1)].to_vec()
}
