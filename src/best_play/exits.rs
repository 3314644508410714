//! Finds the exits of a pass: the places after its last roll or choice where it first needs an outer
//! variable that none of those depends on.
//!
//! Up to there, all pass starts that differ only in such variables have the same graph. In Yahtzee, the
//! choice of a box depends on which are open, and the upper sum is needed only to add up the score.

use std::collections::BTreeSet;

use super::code::{Address, Checkpoints, Code, Exits, Op, Register, Site};

/// `unchanging` are the registers that are in no position.
pub(super) fn find(code: &mut Code, unchanging: &[Register]) {
    code.exits.first_site = code.sites.len() as u32;
    let Some(Checkpoints { pass_start, middle, first_own }) = code.checkpoints else { return };
    let (top, start) =
        (code.sites[pass_start as usize].start - 1, code.sites[middle as usize].start);
    let is_outer = |register: &Register| *register < first_own && !unchanging.contains(register);
    let outer =
        |address| code.reads(address).into_iter().chain(code.written(address)).filter(is_outer);

    let rest = reached(vec![start], |it| if it == top { Vec::new() } else { code.successors(it) });
    let decides = |it: &Address| {
        matches!(code.ops[*it as usize], Op::Roll { .. } | Op::Choose(_) | Op::Reject)
    };
    let sources = code.sources();
    let early = reached(rest.iter().copied().filter(decides).collect(), |it| {
        sources[it as usize].iter().copied().filter(|it| *it != top && rest.contains(it)).collect()
    });
    let deciding: BTreeSet<Register> = early.iter().flat_map(|&it| outer(it)).collect();
    let is_steady = !early.iter().flat_map(|&it| code.written(it)).any(|it| is_outer(&it));

    let is_exit = |it: Address| it == top || outer(it).any(|it| !deciding.contains(&it));
    let mut exits =
        reached(vec![start], |it| if is_exit(it) { Vec::new() } else { code.successors(it) });
    exits.retain(|&it| is_exit(it));
    let mut ops = code.ops.clone();
    for start in exits {
        ops[start as usize] = Op::Stop(code.sites.len() as u32);
        let span = code.spans[start as usize];
        code.sites.push(Site { start, key: Vec::new(), classes: Vec::new(), span });
    }
    code.exits = Exits { ops, deciding: deciding.into_iter().collect(), is_steady, ..code.exits };
}

fn reached(mut waiting: Vec<Address>, next: impl Fn(Address) -> Vec<Address>) -> BTreeSet<Address> {
    let mut found = BTreeSet::new();
    while let Some(address) = waiting.pop() {
        if found.insert(address) {
            waiting.extend(next(address));
        }
    }
    found
}
