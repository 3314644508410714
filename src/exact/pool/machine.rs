//! What a fold remembers between faces.
//!
//! Dice are fed in sorted order, as "so many show this face". They flow from sources through keeps,
//! unions and cancellations to the readers, which hold the answers so far. All that the machine
//! remembers is a row of registers, so throws that leave it alike are merged.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use crate::base::fault::{Fault, Result};
use crate::base::meter::Meter;
use crate::lang::ops::Binary;
use crate::lang::pool_op::{Filter, Keep, PoolOp};
use crate::lang::reading::{Pattern, Reading};

pub(super) type Registers = SmallVec<[i64; 8]>;
/// A number for each node.
pub(super) type Flows = SmallVec<[i64; 8]>;

/// No limit on the dice that a keep takes; or no guess at its input's size.
const UNBOUNDED: i64 = i64::MAX;

/// A pool. Its inputs are earlier nodes.
pub(super) enum Flow {
    Source,
    Union(Vec<usize>),
    /// With its first register. A keep has three: the dice still to skip, still to take, and still
    /// to come by the guess. `Against` has one: whether the die to compare with has come.
    Op(PoolOp<usize, i64>, usize),
}

/// Two registers: the answer so far, and what else it must remember.
pub(super) struct Reader {
    pub kind: ReaderKind,
    pub register: usize,
}

pub(super) enum ReaderKind {
    Read(Reading<i64>, usize),
    Beats(usize, usize),
    Throw(usize),
}

#[derive(Default)]
pub(super) struct Machine {
    pub nodes: Vec<Flow>,
    pub readers: Vec<Reader>,
    pub registers: usize,
    pub descending: bool,
    /// The reader whose answer is a series' exponent instead of a register.
    pub exponent: Option<usize>,
    /// Partial throws: each is an earlier one, from 1, with a face and its count. 0 is no dice.
    pub throws: IndexSet<(i64, i64, i64), FxBuildHasher>,
}

/// The face being fed.
#[derive(Clone, Copy)]
pub(super) struct Face<'a> {
    pub value: i64,
    /// The face before was next to this one.
    pub continues: bool,
    pub texts: &'a [String],
}

impl Machine {
    pub fn allocate(&mut self, registers: usize) -> usize {
        self.registers += registers;
        self.registers - registers
    }

    /// The sources that feed a node.
    fn sources(&self, node: usize) -> Vec<usize> {
        let mut feeds = vec![false; node + 1];
        feeds[node] = true;
        self.spread_back(&mut feeds, None);
        (0..=node)
            .filter(|&index| feeds[index] && matches!(self.nodes[index], Flow::Source))
            .collect()
    }

    /// Marks the inputs of marked nodes. With registers, only those that are still listened to.
    fn spread_back(&self, marked: &mut [bool], registers: Option<&[i64]>) {
        let is_open = |register: usize| registers.is_none_or(|it| it[register + 1] > 0);
        for index in (0..marked.len()).rev() {
            match &self.nodes[index] {
                _ if !marked[index] => {}
                Flow::Source => {}
                Flow::Union(inputs) => inputs.iter().for_each(|&input| marked[input] = true),
                Flow::Op(PoolOp::Keep(input, _), register) => marked[*input] |= is_open(*register),
                Flow::Op(PoolOp::Against(input, compare, _), register)
                    if registers.is_some_and(|it| it[*register] == 1) =>
                {
                    marked[*input] |= compare.holds(0, 1);
                }
                Flow::Op(op, _) => {
                    let (first, second) = op.pools();
                    [first].into_iter().chain(second).for_each(|&input| marked[input] = true);
                }
            }
        }
    }

    pub fn filters(&self) -> impl Iterator<Item = &Filter<i64>> {
        self.nodes.iter().filter_map(|node| {
            if let Flow::Op(PoolOp::Only(_, filter), _) = node { Some(filter) } else { None }
        })
    }

    /// Whether the dice of one face may be fed in several lots, source by source in order.
    pub fn takes_lots(&self) -> bool {
        let takes = |reader: &Reader| match reader.kind {
            ReaderKind::Read(reading, _) => matches!(reading, Reading::Additive(_)),
            // A tie must find the defender's die already placed.
            ReaderKind::Beats(attack, defence) => {
                self.sources(defence).last() < self.sources(attack).first()
            }
            ReaderKind::Throw(_) => false,
        };
        let passes_lots = |node: &Flow| {
            matches!(
                node,
                Flow::Source | Flow::Union(_) | Flow::Op(PoolOp::Keep(..) | PoolOp::Only(..), _)
            )
        };
        self.readers.iter().all(takes) && self.nodes.iter().all(passes_lots)
    }

    /// Whether it works only on the way down.
    pub fn must_descend(&self) -> bool {
        self.readers.iter().any(|reader| matches!(reader.kind, ReaderKind::Beats(..)))
            || self.nodes.iter().any(|node| matches!(node, Flow::Op(PoolOp::Against(..), _)))
    }

    /// Which nodes can still change an answer.
    pub fn mattering(&self, registers: &[i64]) -> SmallVec<[bool; 16]> {
        let mut matters = smallvec![false; self.nodes.len()];
        for reader in &self.readers {
            match reader.kind {
                ReaderKind::Read(_, node) | ReaderKind::Throw(node) => matters[node] = true,
                ReaderKind::Beats(a, b) => (matters[a], matters[b]) = (true, true),
            }
        }
        for node in &self.nodes {
            if let Flow::Op(PoolOp::Keep(input, _), register) = *node {
                matters[input] |= registers[register + 2] != UNBOUNDED;
            }
        }
        self.spread_back(&mut matters, Some(registers));
        matters
    }

    /// How many dice the keeps must see when the walk goes down, and when it goes up.
    pub fn dice_to_see(&self, mut sizes: Flows) -> (u64, u64) {
        let (mut down, mut up) = (0u64, 0u64);
        for index in 0..self.nodes.len() {
            sizes[index] = self.most_dice(index, &sizes);
            if let Flow::Op(PoolOp::Keep(input, keep), _) = self.nodes[index] {
                let range = keep.range(sizes[input] as u64);
                down = down.saturating_add(sizes[input] as u64 - range.start);
                up = up.saturating_add(range.end);
            }
        }
        (down, up)
    }

    fn most_dice(&self, index: usize, sizes: &[i64]) -> i64 {
        match &self.nodes[index] {
            Flow::Source => sizes[index],
            Flow::Union(inputs) => {
                inputs.iter().fold(0, |sum: i64, &input| sum.saturating_add(sizes[input]))
            }
            Flow::Op(PoolOp::Keep(input, keep), _) => {
                let range = keep.range(sizes[*input] as u64);
                (range.end - range.start) as i64
            }
            Flow::Op(op, _) => sizes[*op.pools().0],
        }
    }

    /// Sets up the keeps for sources of these sizes. A keep that counts from the far end of a pool
    /// of unknown size guesses the size, so there may be several starts; wrong guesses die out.
    pub fn starts(
        &self,
        registers: Registers,
        mut sizes: Flows,
        meter: &Meter<'_>,
    ) -> Result<Vec<Registers>> {
        let (mut starts, mut is_known) = (vec![registers], vec![true; self.nodes.len()]);
        for (index, node) in self.nodes.iter().enumerate() {
            sizes[index] = self.most_dice(index, &sizes);
            if sizes[index] == UNBOUNDED {
                let fault = Fault::limit("this pool has too many dice to count in 64 bits");
                return Err(fault.help("use a smaller pool"));
            }
            is_known[index] = match node {
                Flow::Source => true,
                Flow::Union(inputs) => inputs.iter().all(|&input| is_known[input]),
                Flow::Op(PoolOp::Keep(input, _), _) => is_known[*input],
                Flow::Op(..) => false,
            };
            let Flow::Op(PoolOp::Keep(input, keep), register) = *node else { continue };
            let window = |size: i64, guess| {
                let range = keep.range(size as u64);
                let skip = if self.descending { size as u64 - range.end } else { range.start };
                [
                    if range.is_empty() { 0 } else { skip as i64 },
                    (range.end - range.start) as i64,
                    guess,
                ]
            };
            let settings = match (keep, self.descending) {
                _ if is_known[input] => vec![window(sizes[input], UNBOUNDED)],
                (Keep::Highest(k), true) | (Keep::Lowest(k), false) => {
                    vec![[0, k, UNBOUNDED]]
                }
                _ => {
                    meter.fit(starts.len() as f64 * sizes[input] as f64 * 400.0)?;
                    (0..=sizes[input]).map(|size| window(size, size)).collect()
                }
            };
            let set = |start: &Registers, setting: &[i64; 3]| {
                let mut start = start.clone();
                start[register..register + 3].copy_from_slice(setting);
                start
            };
            starts = starts
                .iter()
                .flat_map(|start| settings.iter().map(move |setting| set(start, setting)))
                .collect();
        }
        Ok(starts)
    }

    /// Feeds the dice that `flows` gives for each source. Returns what that adds to the exponent,
    /// or `None` if it proves a guess wrong.
    pub fn feed(
        &mut self,
        registers: &mut [i64],
        flows: &mut [i64],
        face: Face<'_>,
    ) -> Result<Option<i64>> {
        for (index, node) in self.nodes.iter().enumerate() {
            flows[index] = match node {
                Flow::Source => continue,
                Flow::Union(inputs) => {
                    inputs.iter().try_fold(0, |sum, &input| Binary::Add.apply(sum, flows[input]))?
                }
                Flow::Op(PoolOp::Without(input, other), _) => {
                    (flows[*input] - flows[*other]).max(0)
                }
                Flow::Op(PoolOp::Only(input, filter), _) => {
                    flows[*input] * i64::from(filter.passes(face.value))
                }
                Flow::Op(PoolOp::Distinct(input), _) => flows[*input].min(1),
                Flow::Op(PoolOp::Against(input, compare, other), register) => {
                    // The walk goes down, so a die before the other is above it, or above none.
                    let above = i64::from(flows[*other] == 0) - 2 * registers[*register];
                    registers[*register] |= flows[*other];
                    flows[*input] * i64::from(compare.holds(above, 0))
                }
                Flow::Op(PoolOp::Keep(input, _), register) => {
                    let ([skip, take, guess], dice) = (split(registers, *register), flows[*input]);
                    if *guess < dice {
                        return Ok(None);
                    } else if *guess != UNBOUNDED {
                        *guess -= dice;
                    }
                    let skipped = dice.min(*skip);
                    let taken = (dice - skipped).min(*take);
                    (*skip, *take) = (*skip - skipped, *take - taken);
                    taken
                }
            };
        }
        let mut shift = 0;
        for (index, reader) in self.readers.iter().enumerate() {
            let [answer, memory] = split(registers, reader.register);
            match reader.kind {
                ReaderKind::Read(Reading::Sorted(pattern), node) => {
                    read_sorted(pattern, face, flows[node], answer, memory)?
                }
                ReaderKind::Read(Reading::Additive(score), node) if flows[node] > 0 => {
                    let score =
                        Binary::Multiply.apply(score.of(face.value, face.texts), flows[node])?;
                    *answer = Binary::Add.apply(*answer, score)?;
                }
                // The memory is how many more attackers than defenders have been placed.
                ReaderKind::Beats(attack, defence) => {
                    *answer += flows[defence].min((*memory).max(0));
                    *memory += flows[attack] - flows[defence];
                }
                ReaderKind::Throw(node) if flows[node] > 0 => {
                    *answer =
                        self.throws.insert_full((*answer, face.value, flows[node])).0 as i64 + 1;
                }
                ReaderKind::Read(Reading::Additive(_), _) | ReaderKind::Throw(_) => {}
            }
            if self.exponent == Some(index) {
                shift = std::mem::take(answer);
            }
        }
        Ok(Some(shift))
    }

    /// Whether every guess came true.
    pub fn accepts(&self, registers: &[i64]) -> bool {
        self.nodes.iter().all(|node| !matches!(node, Flow::Op(PoolOp::Keep(..), register) if !matches!(registers[register + 2], 0 | UNBOUNDED)))
    }

    /// The faces and counts of a finished throw, ascending.
    pub fn throw(&self, mut answer: i64) -> Vec<(i64, u64)> {
        let mut throw = Vec::new();
        while let Some(&(earlier, face, count)) =
            self.throws.get_index((answer as usize).wrapping_sub(1))
        {
            throw.push((face, count as u64));
            answer = earlier;
        }
        throw.sort_unstable();
        throw
    }
}

/// Takes in the number of `dice` that show a face, which may be 0. Each face comes once, in order,
/// but the order may be up or down. Both registers start at 0; `fold` allocates them.
fn read_sorted(
    pattern: Pattern<i64>,
    face: Face<'_>,
    dice: i64,
    answer: &mut i64,
    memory: &mut i64,
) -> Result<()> {
    match pattern {
        Pattern::LargestSet => *answer = dice.max(*answer),
        Pattern::Sets(size) => *answer += i64::from(dice == size),
        Pattern::LongestRun => {
            let before = if face.continues { *memory } else { 0 };
            *memory = if dice == 0 { 0 } else { before + 1 };
            *answer = (*memory).max(*answer);
        }
    }
    Ok(())
}

fn split<const N: usize>(registers: &mut [i64], first: usize) -> &mut [i64; N] {
    registers[first..].first_chunk_mut().expect("the registers were allocated")
}
