//! How often a play is at each node, once every pick is made.

use super::order::{Order, Part};
use super::{Graph, Mover, Spread};
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::Meter;

/// Plays that are rarer than this are not followed.
const RARE: f64 = 1e-13;
const MOST_ROUNDS: usize = 2000;
/// If more than this share of the plays in a cycle stay for the second half of the rounds, they are stuck.
const STUCK_SHARE: f64 = 0.999;

impl Graph {
    /// The mean number of visits to each node, and whether the plays all end. `pick` gives the
    /// number of the edge that a player takes.
    pub fn visits(
        &self,
        spreads: &[Spread],
        start: u32,
        mut pick: impl FnMut(u32) -> usize,
        meter: &Meter<'_>,
    ) -> Result<(Vec<f64>, bool)> {
        meter.spend(self.targets.len() as f64 * cost::CYCLE_MOVE)?;
        let (mut visits, mut picks) = (vec![0.0; self.nodes.len()], vec![None; self.nodes.len()]);
        let (mut waiting, mut do_all_end) = (visits.clone(), true);
        waiting[start as usize] = 1.0;
        let mut move_on = |nodes: &[u32]| -> Result<f64> {
            for &node in nodes.iter().rev() {
                let (at, plays) = (node as usize, std::mem::take(&mut waiting[node as usize]));
                if plays < RARE {
                    continue;
                }
                visits[at] += plays;
                if self.nodes[at].mover == Mover::Chance {
                    let chances = &spreads[self.nodes[at].label as usize].chances;
                    for (edge, (to, _)) in self.edges(node).enumerate() {
                        waiting[to as usize] += plays * chances[edge];
                    }
                } else if self.nodes[at].mover.is_player() {
                    let edge = *picks[at].get_or_insert_with(|| pick(node) as u32);
                    waiting[self.targets[(self.nodes[at].edges.start + edge) as usize] as usize] +=
                        plays;
                }
            }
            meter.spend(nodes.len() as f64 * cost::CYCLE_MOVE)?;
            Ok(nodes.iter().map(|&node| waiting[node as usize]).sum::<f64>())
        };
        let order = Order::of(self);
        for Part::Singles(nodes) | Part::Cycle(nodes) in order.parts().into_iter().rev() {
            let mut left_halfway = f64::INFINITY;
            for round in 0..=MOST_ROUNDS {
                let left = move_on(nodes)?;
                if left < RARE {
                    break;
                } else if round == MOST_ROUNDS / 2 {
                    left_halfway = left;
                } else if round == MOST_ROUNDS {
                    do_all_end &= left <= STUCK_SHARE * left_halfway;
                }
            }
        }
        Ok((visits, do_all_end))
    }
}
