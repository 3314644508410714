//! Finds the registers that make a position: those that may still be read before they are set.

use rustc_hash::FxHashSet;

use super::code::{Address, Code, Op, Register};
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::lang::form::Coding;
use crate::lang::ops::Binary;
use crate::lang::passes::classes::Classes;

/// Fills in the key of each site.
pub(super) fn find_keys(code: &mut Code, unchanging: &[Register], meter: &Meter<'_>) -> Result<()> {
    let mut readers = vec![Vec::new(); code.registers.len()];
    let sources = code.sources();
    for address in 0..code.ops.len() as Address {
        code.reads(address).into_iter().for_each(|it| readers[it as usize].push(address));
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
                let mut sites =
                    [code.ops.get(address as usize), code.exits.ops.get(address as usize)].map(
                        |op| match op {
                            Some(Op::Stop(site) | Op::Checkpoint(site)) => Some(*site),
                            _ => None,
                        },
                    );
                if sites[0] == sites[1] {
                    sites[1] = None;
                }
                for site in sites.into_iter().flatten() {
                    let site = &mut code.sites[site as usize];
                    site.classes.extend(classes.clone().map(|classes| (site.key.len(), classes)));
                    site.key.push(register);
                }
                let sources = sources[address as usize].iter().copied();
                needing.extend(sources.filter(|&source| code.written(source) != Some(register)));
            }
        }
    }
    Ok(())
}
