//! Finds the registers that make a position: those that may still be read before they are set.

use rustc_hash::FxHashSet;

use super::code::{Address, Code, Op, Options, Register};
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::lang::form::Coding;
use crate::lang::ops::Binary;
use crate::lang::passes::classes::Classes;

/// Fills in the key of each site.
pub(super) fn find_keys(code: &mut Code, unchanging: &[Register], meter: &Meter<'_>) -> Result<()> {
    let mut readers = vec![Vec::new(); code.registers.len()];
    let mut sources = vec![Vec::new(); code.ops.len()];
    for address in 0..code.ops.len() as Address {
        reads(code, address).into_iter().for_each(|it| readers[it as usize].push(address));
        successors(code, address).into_iter().for_each(|it| sources[it as usize].push(address));
    }
    unchanging.iter().for_each(|&register| readers[register as usize].clear());
    let unchanging: FxHashSet<Register> = unchanging.iter().copied().collect();

    // For each operation, the last register that was found to be needed before it.
    let mut marks = vec![Register::MAX; code.ops.len()];
    for (register, readers) in (0..).zip(readers) {
        let (mut classes, mut needing, mut comparing) =
            (Classes::default(), Vec::new(), Vec::new());
        for address in readers {
            match code.ops[address as usize] {
                Op::Branch { compare, right, .. }
                | Op::Binary { op: Binary::Compare(compare), right, .. }
                    if unchanging.contains(&right)
                        && code.column(register as usize).coding == Coding::Number =>
                {
                    classes.split(compare, code.registers[right as usize]);
                    comparing.push(address);
                }
                _ => needing.push(address),
            }
        }
        // The sites that only the second walk gets to have no other use for it.
        for (mut needing, classes) in [(needing, None), (comparing, Some(classes))] {
            while let Some(address) = needing.pop() {
                if std::mem::replace(&mut marks[address as usize], register) == register {
                    continue;
                }
                meter.spend(cost::CYCLE_MOVE)?;
                if let Op::Stop(site) | Op::Checkpoint(site) = code.ops[address as usize] {
                    let site = &mut code.sites[site as usize];
                    site.classes.extend(classes.clone().map(|classes| (site.key.len(), classes)));
                    site.key.push(register);
                }
                let sources = sources[address as usize].iter().copied();
                needing.extend(sources.filter(|&source| written(code, source) != Some(register)));
            }
        }
    }
    Ok(())
}

fn reads(code: &Code, address: Address) -> Vec<Register> {
    match code.ops[address as usize] {
        Op::Copy { from, .. } | Op::Unary { from, .. } | Op::Gain { from, .. } => vec![from],
        Op::Binary { left, right, .. } | Op::Branch { left, right, .. } => vec![left, right],
        Op::Ask { question, .. } | Op::Roll { question, .. } => {
            code.questions[question as usize].reads.clone()
        }
        Op::Choose(choice) => {
            let choice = &code.choices[choice as usize];
            match &choice.options {
                Options::List(items) => [&items[..], &[choice.player]].concat(),
                Options::Dice(pool) | Options::Subsets(pool) => vec![*pool, choice.player],
            }
        }
        Op::Jump(_) | Op::Stop(_) | Op::Checkpoint(_) | Op::Reject | Op::End => Vec::new(),
    }
}

fn written(code: &Code, address: Address) -> Option<Register> {
    match code.ops[address as usize] {
        Op::Copy { to, .. }
        | Op::Unary { to, .. }
        | Op::Binary { to, .. }
        | Op::Ask { to, .. }
        | Op::Roll { to, .. } => Some(to),
        Op::Choose(choice) => Some(code.choices[choice as usize].slot as Register),
        _ => None,
    }
}

fn successors(code: &Code, address: Address) -> Vec<Address> {
    match code.ops[address as usize] {
        Op::Jump(target) => vec![target],
        Op::Branch { target, .. } => vec![address + 1, target],
        Op::Choose(choice) => {
            [address + 1].into_iter().chain(code.choices[choice as usize].otherwise).collect()
        }
        Op::Reject | Op::End => Vec::new(),
        _ => vec![address + 1],
    }
}
