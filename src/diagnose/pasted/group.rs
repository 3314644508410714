//! Groups such as `{d6, d8}kh1`. One with a single item means its dice or its total.

use super::arithmetic::{self, Bounds, Tree};
use super::modifier;
use super::reader::{Reader, Reading};
use super::spell::spell;
use super::step::{DiceText, Step, steps};
use crate::lang::ops::Test;
use crate::lang::syntax::ast::{Selection, Stage};
use crate::lang::syntax::scanner::Scanner;

/// Reads the modifiers after a group's `items`. `is_parenthesized` is for Avrae's `(4d6)kh1`.
pub(super) fn read(
    scan: &mut Scanner<'_>,
    reading: &mut Reading,
    mut items: Vec<Tree>,
    is_parenthesized: bool,
) -> Option<Tree> {
    let written = modifier::read_all(scan, reading)?;
    let size = (items.len() > 1).then_some(items.len() as i64);
    let mut group = DiceText { text: String::new(), die: None, faces: None, size };
    let steps = steps(None, &written, &group, false, reading)?;
    if steps.iter().any(|step| step.stage() < Stage::Select) {
        return None;
    }
    if items.len() > 1 {
        let totals: Vec<_> = items.iter().map(|item| arithmetic::whole(item, reading)).collect();
        group.text = format!("{{{}}}", totals.join(", "));
        return Some(spell(&group, &steps, Bounds::UNKNOWN, reading));
    }
    let item = items.pop()?;
    if steps.is_empty() {
        return Some(Tree::Parenthesized(Box::new(item)));
    }
    // In Avrae, a sum in parentheses is one item, and only a lone term shows its dice.
    if is_parenthesized && reading.reader == Reader::Avrae && !matches!(item, Tree::Term { .. }) {
        return None;
    }
    if is_parenthesized || reading.reader.is_like_roll20() {
        on_dice(&item, steps, reading)
    } else {
        on_total(&item, &steps, reading)
    }
}

fn on_total(item: &Tree, steps: &[Step], reading: &mut Reading) -> Option<Tree> {
    let total = arithmetic::whole(item, reading);
    let text = match steps {
        [Step::Select(Selection::KeepHighest | Selection::KeepLowest, 1..)] => format!("({total})"),
        [Step::Count { success: Test { compare, value }, failure: None }] => {
            format!("(({total}) {} {value})", compare.symbol())
        }
        _ => return None,
    };
    reading.choose("take the group's total as its one die");
    Some(Tree::Term { text, bounds: Bounds::UNKNOWN, is_pool: false, takes_label: false })
}

fn on_dice(item: &Tree, mut steps: Vec<Step>, reading: &mut Reading) -> Option<Tree> {
    let mut pools = Vec::new();
    let mut bonus = split_sum(item, &mut pools)?;
    if let Some(Step::Count { success, failure }) = steps.last_mut() {
        // How the bonus is shared between several terms is not known.
        if bonus != 0 && pools.len() > 1 {
            return None;
        }
        for test in [Some(success), failure.as_mut()].into_iter().flatten() {
            test.value = test.value.checked_sub(bonus)?;
        }
        reading.choose(match std::mem::take(&mut bonus) {
            0 => "test each die of the group".to_owned(),
            bonus => format!("test each die with the {bonus:+} added"),
        });
    } else {
        reading.choose("choose among the group's dice");
    }
    let text = match pools[..] {
        [] => return None,
        [only] => only.to_owned(),
        _ => format!("pool({})", pools.join(", ")),
    };
    let dice = DiceText { text, die: None, faces: None, size: None };
    let kept = spell(&dice, &steps, Bounds::UNKNOWN, reading);
    if bonus == 0 {
        return Some(kept);
    }
    let text = format!("({}{bonus:+})", arithmetic::whole(&kept, reading));
    Some(Tree::Term { text, bounds: Bounds::UNKNOWN, is_pool: false, takes_label: false })
}

/// Collects the dice terms of a sum, and gives what its numbers add up to.
fn split_sum<'a>(node: &'a Tree, pools: &mut Vec<&'a str>) -> Option<i64> {
    match node {
        Tree::Number { digits, .. } => digits.parse().ok(),
        Tree::Term { text, is_pool: true, .. } => {
            pools.push(text);
            Some(0)
        }
        Tree::Binary { left, operator: "+", right, .. } => {
            split_sum(left, pools)?.checked_add(split_sum(right, pools)?)
        }
        Tree::Binary { left, operator: "-", right, .. } => {
            let Tree::Number { digits, .. } = &**right else { return None };
            split_sum(left, pools)?.checked_sub(digits.parse().ok()?)
        }
        _ => None,
    }
}
