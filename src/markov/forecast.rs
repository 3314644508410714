//! Foresees how much work it is to follow a chain pass by pass with exact weights.

use super::Chain;
use crate::budget::meter::Meter;
use crate::budget::{Result, cost};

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
}
