//! Runs a game's code from one position to the next.

use super::code::{Address, Code, Op, Register};
use super::pools::Pools;
use super::steps::{Memory, Steps};
use crate::base::cost;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, overflow};
use crate::base::meter::Meter;
use crate::exact::Oracle;
use crate::interpret::limits::{step_limit, tenfold_budget};

pub(super) enum Halt {
    At(u32),
    End,
    Rejected,
    /// The operation at this address is a roll or a choice.
    Branching(Address),
}

pub(super) struct Machine<'a, 'o> {
    pub steps: Steps<'a, 'o>,
    pub registers: Vec<i64>,
    /// The one checkpoint that stops a play.
    pub checkpoint: Option<u32>,
    /// The exits of a pass stop it too.
    pub stops_at_exits: bool,
    /// What has been gained since the last halt.
    pub gain: i64,
    /// Room for a sweep to work in.
    pub values: Vec<f64>,
    /// The operations that the meter has not counted yet.
    operations: u64,
    most_jumps: u64,
}

impl Machine<'_, '_> {
    pub fn with<T>(
        code: &Code,
        pools: &Pools,
        memory: &mut Memory,
        meter: &Meter<'_>,
        task: impl FnOnce(&mut Machine<'_, '_>) -> T,
    ) -> T {
        Oracle::with(&code.program, meter, |oracle| {
            task(&mut Machine {
                steps: Steps::new(code, pools, memory, meter, oracle),
                registers: code.registers.clone(),
                checkpoint: None,
                stops_at_exits: false,
                gain: 0,
                values: Vec::new(),
                operations: 0,
                most_jumps: step_limit(meter.budget()),
            })
        })
    }

    #[inline]
    pub fn load(&mut self, registers: &[Register], values: &[i64]) {
        for (place, &register) in registers.iter().enumerate() {
            self.registers[register as usize] = values[place];
        }
    }

    /// Has the meter count the operations so far, and so much more.
    #[inline]
    pub fn spend(&mut self, more: f64) -> Result<()> {
        self.steps.meter.spend(more + std::mem::take(&mut self.operations) as f64 * cost::OPERATION)
    }

    #[inline]
    pub fn run(&mut self, start: Address) -> Result<Halt> {
        let (code, registers) = (self.steps.code, &mut self.registers[..]);
        let ops = if self.stops_at_exits { &code.exits.ops[..] } else { &code.ops[..] };
        let (mut next, mut gain, mut operations, mut jumps_back) = (start as usize, 0i64, 0, 0);
        let halt = loop {
            let at = next;
            let placed = |fault: Fault| fault.at(code.spans[at]);
            (next, operations) = (next + 1, operations + 1);
            let target = match ops[at] {
                Op::Copy { to, from } => {
                    registers[to as usize] = registers[from as usize];
                    continue;
                }
                Op::Unary { op, to, from } => {
                    registers[to as usize] = op.apply(registers[from as usize]).map_err(placed)?;
                    continue;
                }
                Op::Binary { op, to, left, right } => {
                    let (left, right) = (registers[left as usize], registers[right as usize]);
                    registers[to as usize] = op.apply(left, right).map_err(placed)?;
                    continue;
                }
                Op::Ask { to, question } => {
                    registers[to as usize] = self.steps.answer(question, registers)?;
                    operations += OPERATIONS_TO_ASK;
                    continue;
                }
                Op::Gain { from, factor } => {
                    let added = registers[from as usize].checked_mul(registers[factor as usize]);
                    let sum = added.and_then(|added| added.checked_add(gain));
                    gain = sum.ok_or_else(|| placed(overflow()))?;
                    continue;
                }
                Op::Jump(target) => target,
                Op::Branch { compare, left, right, target } => {
                    if !compare.holds(registers[left as usize], registers[right as usize]) {
                        continue;
                    }
                    target
                }
                Op::Checkpoint(site) if self.checkpoint != Some(site) => continue,
                Op::Stop(site) | Op::Checkpoint(site) => break Halt::At(site),
                Op::Roll { .. } | Op::Choose(_) => break Halt::Branching(at as Address),
                Op::Reject => break Halt::Rejected,
                Op::End => break Halt::End,
            };
            next = target as usize;
            jumps_back += u64::from(next <= at);
            if jumps_back > self.most_jumps {
                return Err(placed(endless_loop(self.most_jumps)));
            }
        };
        self.gain = gain;
        self.operations += operations;
        Ok(halt)
    }
}

const OPERATIONS_TO_ASK: u64 = 3;

#[cold]
fn endless_loop(passes: u64) -> Fault {
    Fault::new(
        ErrorKind::Limit,
        format!("this loop makes over {passes} passes without a roll or a choice"),
    )
    .help("see to it that its test changes")
    .hint("if it is meant to be that long", tenfold_budget(passes))
}
