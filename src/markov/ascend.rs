//! Follows one counter that only goes up, or only down, value by value instead of pass by pass, in fixed point.
//!
//! Plays that reach a node with the same count after different numbers of passes are followed once.

use smallvec::smallvec;

use super::endings::Place;
use super::walk::{advise_larger_tail, negligible};
use super::{Chain, Depth, Edge, Endings, Move, Status};
use crate::base::cost;
use crate::base::fault::{Result, overflow};
use crate::base::meter::Meter;
use crate::base::weights::fixed::{self, Fixed};

/// The most weights that are held for the counts to come.
const MAX_WEIGHTS: u64 = 8_000_000;
const MAX_LEVELS: u64 = 1000;
/// A sketch begins after so many counts.
const LONG_COUNT: usize = 100_000;

/// The plays that have one count.
#[derive(Clone)]
struct Level {
    weights: Vec<Fixed>,
    /// The nodes that have any.
    nodes: Vec<u32>,
}

impl Level {
    #[inline]
    fn add(&mut self, node: u32, weight: Fixed) {
        let sum = &mut self.weights[node as usize];
        if *sum == 0 && weight > 0 {
            self.nodes.push(node);
        }
        *sum += weight;
    }
}

impl Chain {
    /// Whether there is one counter, and every pass that goes on moves it in this direction, 1 or -1.
    pub(super) fn only_moves(&self, direction: i64) -> bool {
        let never_back =
            |with: &Move| matches!(with.added[..], [added] if added.signum() != -direction);
        let moves = |edge: &Edge| {
            self.added(edge)[0] != 0 || self.status(edge.to as usize) == Status::Ended
        };
        let always_moves =
            |segment| self.nodes_of_segment(segment).all(|node| self.edges(node).iter().all(moves));
        self.moves.iter().all(never_back) && (0..self.segments()).any(always_moves)
    }

    /// The longest step of the one counter, if it goes only one way, by steps that are small enough.
    pub(super) fn longest_step(&self) -> Option<i64> {
        if !self.only_moves(1) && !self.only_moves(-1) {
            return None;
        }
        let steps = self.edges.iter().map(|edge| self.added(edge)[0]);
        let longest = steps.max_by_key(|step| step.unsigned_abs()).filter(|&step| step != 0)?;
        let levels = longest.unsigned_abs().saturating_add(1);
        (levels <= MAX_LEVELS && levels * self.len() as u64 <= MAX_WEIGHTS).then_some(longest)
    }

    pub(super) fn ascend(
        &self,
        mut plays: Vec<(Place, Fixed)>,
        longest_step: i64,
        can_end: &[bool],
        depth: Depth,
        meter: &Meter<'_>,
    ) -> Result<Endings> {
        let (rise, direction) = (longest_step.unsigned_abs() as usize, longest_step.signum());
        let mut chances = Vec::new();
        self.round_moves(&mut chances);
        let moves: Vec<(Fixed, usize)> = chances
            .into_iter()
            .zip(self.moves.iter().map(|with| with.added[0].unsigned_abs() as usize))
            .collect();
        // A ring: the level of the count at hand is followed by those of the next counts.
        let mut levels = vec![Level { weights: vec![0; self.len()], nodes: Vec::new() }; rise + 1];
        let (cut, floor) = (fixed::from_f64(depth.cut), negligible(depth.cut));
        let mut left: Fixed = plays.iter().map(|(_, weight)| weight).sum();
        plays.sort_by_key(|((_, counts), _)| -i128::from(counts[0]) * i128::from(direction));
        let mut count = plays.last().map_or(0, |((_, counts), _)| counts[0]);
        let mut record =
            Record { ends: Vec::new(), lump: 0, margin: 4 * cut.min(fixed::ONE / 8) + (1 << 67) };
        let mut nodes = Vec::new();
        for step in 0.. {
            let (here, left_before, ends_before) = (step % levels.len(), left, record.ends.len());
            while let Some(((node, _), weight)) =
                plays.pop_if(|((_, counts), _)| counts[0] == count)
            {
                levels[here].add(node as u32, weight);
            }
            let mut followed = 0;
            // A segment that adds nothing leads to more nodes of this level.
            while !levels[here].nodes.is_empty() {
                std::mem::swap(&mut levels[here].nodes, &mut nodes);
                // Neighbours in the chain are neighbours in memory.
                nodes.sort_unstable();
                for node in nodes.drain(..).map(|node| node as usize) {
                    let weight = std::mem::take(&mut levels[here].weights[node]);
                    left -= weight;
                    if self.status(node) == Status::Ended {
                        record.ends.push(((node, smallvec![count]), weight));
                    } else if weight >= floor && can_end[node] {
                        followed += self.edges(node).len();
                        left += spread(weight, self.edges(node), &moves, &mut levels, here);
                    }
                }
            }
            meter.spend(cost::NEXT_COUNT + followed as f64 * cost::ROUNDED_PRODUCT)?;
            let is_sketch = depth.may_sketch && step > LONG_COUNT && ends_before > 0;
            if is_sketch {
                record.lump_unless_quartile(ends_before, count - direction, left_before, left);
            } else if step % 1024 == 0 {
                meter.fit(record.ends.len() as f64 * cost::ENDING_BYTES).map_err(|fault| {
                    advise_larger_tail(fault, depth.cut)
                        .help("a summary of the count itself needs no list of its values")
                })?;
            }
            count = count.checked_add(direction).ok_or_else(overflow)?;
            if is_sketch && left + record.margin < fixed::ONE / 4 {
                record.lump += left;
                record.flush(count);
                return Ok(Endings { is_sketch: true, ..Endings::rounded(record.ends, 0) });
            }
            if left <= cut {
                break;
            }
        }
        meter.spend(record.ends.len() as f64 * cost::ENDING)?;
        Ok(Endings::rounded(record.ends, 0))
    }
}

/// Moves a weight along some edges, and returns how much of it arrives.
#[inline(never)]
fn spread(
    weight: Fixed,
    edges: &[Edge],
    moves: &[(Fixed, usize)],
    levels: &mut [Level],
    here: usize,
) -> Fixed {
    let (mut arrived, count) = (0, levels.len());
    let mut rest = edges;
    // Neighbouring edges mostly add the same, and then go to one level.
    while let Some(first) = rest.first() {
        let added = moves[first.with as usize].1;
        let Level { weights, nodes } = &mut levels[(here + added) % count];
        let (weights, mut followed) = (&mut weights[..], 0);
        for edge in rest {
            let (chance, own) = moves[edge.with as usize];
            if own != added {
                break;
            }
            let (share, sum) = (fixed::times(weight, chance), &mut weights[edge.to as usize]);
            if *sum == 0 && share > 0 {
                nodes.push(edge.to);
            }
            *sum += share;
            arrived += share;
            followed += 1;
        }
        rest = &rest[followed..];
    }
    arrived
}

struct Record {
    ends: Vec<(Place, Fixed)>,
    /// The plays that have ended since the last one on record.
    lump: Fixed,
    /// More than all that is unresolved.
    margin: Fixed,
}

impl Record {
    /// Takes the endings of one count off the record again, unless a quartile may be among them.
    fn lump_unless_quartile(
        &mut self,
        first: usize,
        count_before: i64,
        left_before: Fixed,
        left: Fixed,
    ) {
        let is_crossed = |quarters: Fixed| {
            let mark = fixed::ONE / 4 * quarters;
            left_before + self.margin >= mark && left <= mark + self.margin
        };
        if (1..4).any(is_crossed) {
            self.flush(count_before);
        } else {
            self.lump += self.ends.drain(first..).map(|(_, weight)| weight).sum::<Fixed>();
        }
    }

    fn flush(&mut self, count: i64) {
        let ((node, _), _) = self.ends[0];
        self.ends.push(((node, smallvec![count]), std::mem::take(&mut self.lump)));
    }
}
