//! The choices that player 1 meets, and how often.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::best_play::solved::Solved;
use crate::best_play::whole::{Part, ROOT};
use crate::markov::decide::Mover;

/// Of a game that is solved pass by pass, the passes of so many plays stand for all.
const SAMPLED_PLAYS: usize = 12;
const MOST_IDLE_ROLLS: usize = 2;

/// A node of player 1, with the mean number of visits to it in a play.
#[derive(Clone)]
pub(super) struct Visit {
    pub part: Arc<Part>,
    pub node: u32,
    pub times: f64,
}

impl Visit {
    /// What each option loses against the best. One that never ends loses without bound, and so does
    /// one that changes nothing, since a rule would take it for ever.
    pub fn losses(&self) -> Vec<f64> {
        let Part { positions, solution } = &*self.part;
        let worth = |(to, gain): (u32, i64)| match self.comes_back(to, MOST_IDLE_ROLLS) {
            true => f64::NEG_INFINITY,
            false => solution.worths[to as usize].after(gain).value,
        };
        let values: Vec<f64> = positions.graph.edges(self.node).map(worth).collect();
        let best = values[solution.picks[self.node as usize] as usize];
        values.into_iter().map(|value| (best - value).max(0.0)).collect()
    }

    /// Whether no more than so many rolls surely lead from a node back here.
    fn comes_back(&self, node: u32, rolls: usize) -> bool {
        let graph = &self.part.positions.graph;
        let is_roll = rolls > 0 && graph.nodes[node as usize].mover == Mover::Chance;
        node == self.node
            || is_roll && graph.edges(node).all(|(to, _)| self.comes_back(to, rolls - 1))
    }
}

/// With whether the plays all end. `pick` gives player 1's edge, or `None` for the one that was solved for.
pub(super) fn visits(
    solved: &Solved,
    pick: &dyn Fn(&Part, u32) -> Option<usize>,
    meter: &Meter<'_>,
) -> Result<(Vec<Visit>, bool)> {
    let plays = if solved.pass_starts.is_some() { SAMPLED_PLAYS } else { 1 };
    let (mut all, mut do_all_end) = (Vec::new(), true);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for _ in 0..plays {
        let mut next = Some(Arc::clone(&solved.first));
        while let Some(part) = next.take() {
            let graph = &part.positions.graph;
            let is_own = |node: u32| graph.nodes[node as usize].mover == Mover::First;
            let edge = |node: u32| {
                let own = if is_own(node) { pick(&part, node) } else { None };
                own.unwrap_or(part.solution.picks[node as usize] as usize)
            };
            let (times, do_end) =
                solved.with_spreads(&part, |spreads| graph.visits(spreads, ROOT, edge, meter))?;
            do_all_end &= do_end;
            for (node, &times) in (0..).zip(&times).filter(|it| *it.1 > 0.0 && is_own(it.0)) {
                all.push(Visit { part: Arc::clone(&part), node, times: times / plays as f64 });
            }
            let Some(pass_starts) = &solved.pass_starts else { break };
            let (site, mut luck) = (pass_starts.checkpoints.pass_start, rng.random::<f64>());
            let is_drawn = |node: &u32| {
                luck -= times[*node as usize];
                luck < 0.0
            };
            if let Some(node) = part.positions.at(site).filter(|&it| it != ROOT).find(is_drawn) {
                next = Some(solved.pass_from(pass_starts, site, part.positions.key(node))?);
            }
        }
    }
    Ok((all, do_all_end))
}

/// No more than about `most` visits, which stand for all. Frequent ones all stay.
pub(super) fn thinned(mut visits: Vec<Visit>, most: usize) -> Vec<Visit> {
    if visits.len() <= most {
        return visits;
    }
    let mut times: Vec<f64> = visits.iter().map(|visit| visit.times).collect();
    times.sort_unstable_by(|a, b| b.total_cmp(a));
    // Half of the room is for the most frequent, and the rest stand for equal shares of the others.
    let least = times[most / 2..].iter().sum::<f64>() / (most / 2) as f64;
    let (least, mut rng) = (least.max(f64::MIN_POSITIVE), Xoshiro256PlusPlus::seed_from_u64(0));
    visits.retain_mut(|visit| {
        let stays = visit.times >= least * rng.random::<f64>();
        visit.times = visit.times.max(least);
        stays
    });
    visits
}
