//! Foresees how much work it is to follow a chain pass by pass with exact weights.

use super::{Chain, Move, Status};
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::fraction::Fraction;
use crate::base::meter::Meter;

impl Chain {
    /// How many times an edge is followed in all the passes, if so many are affordable.
    pub(super) fn count_crossings(&self, meter: &Meter<'_>) -> Result<f64> {
        let mut playing: Vec<u32> = self.starts.iter().map(|start| start.0 as u32).collect();
        let (mut reached_in, mut crossings) = (vec![0u32; self.len()], 0.0);
        for pass in 1.. {
            for node in std::mem::take(&mut playing) {
                crossings += self.edges(node as usize).len() as f64;
                for edge in self.edges(node as usize) {
                    if std::mem::replace(&mut reached_in[edge.to as usize], pass) != pass {
                        playing.push(edge.to);
                    }
                }
            }
            meter.afford(crossings * cost::EXACT_EDGE)?;
            if playing.is_empty() {
                break;
            }
        }
        Ok(crossings)
    }

    /// The same from these chances of being at each node, until no more than `cut` is playing.
    /// `None` if that takes more than `most_passes`, or is not affordable.
    pub(super) fn crossings_to_cut(
        &self,
        mut playing: Vec<f64>,
        can_end: &[bool],
        cut: f64,
        most_passes: usize,
        meter: &Meter<'_>,
    ) -> Option<f64> {
        let chance = |with: &Move| Fraction::new(with.weight.clone(), with.total.clone()).to_f64();
        let chances: Vec<f64> = self.moves.iter().map(chance).collect();
        let mut crossings = 0.0;
        for _ in 0..most_passes {
            let mut next = vec![0.0; self.len()];
            for (node, &mass) in playing.iter().enumerate().filter(|(_, mass)| **mass > 0.0) {
                crossings += self.edges(node).len() as f64;
                for edge in self.edges(node) {
                    let to = edge.to as usize;
                    if can_end[to] && self.status(to) != Status::Ended {
                        next[to] += mass * chances[edge.with as usize];
                    }
                }
            }
            meter.afford(crossings * cost::EXACT_EDGE).ok()?;
            if next.iter().sum::<f64>() <= cut {
                return Some(crossings);
            }
            playing = next;
        }
        None
    }
}
