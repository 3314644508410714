//! The chance of each ending in fixed point. Nodes are taken out one by one: the plays in a node
//! move on, and so will those that come to it later. Nothing is subtracted, so rounding down at
//! each step gives lower bounds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{Chain, Components, Counts, Endings, Status};
use crate::budget::meter::Meter;
use crate::budget::{Result, cost};
use crate::weights::fixed::{self, Fixed};

/// The chance of each next node, in ascending order of node.
type Row = Vec<(u32, Fixed)>;

impl Chain {
    /// The endings without their counters.
    pub fn drain(&self, components: &Components, meter: &Meter<'_>) -> Result<Endings> {
        let mut chances = Vec::new();
        self.round_moves(&mut chances);
        let mut masses = vec![0; self.len()];
        for (node, _, weight) in &self.starts {
            masses[*node] += fixed::chance(weight, &self.total);
        }
        let (mut ends, mut never, mut stuck) = (Vec::new(), 0, None);
        for members in components.iter() {
            let first = members[0] as usize;
            if self.status(first) == Status::Ended {
                ends.push(((first, Counts::new()), masses[first]));
            } else if self.is_trap(members, components) {
                never += members.iter().map(|&node| masses[node as usize]).sum::<Fixed>();
                stuck = stuck.or(self.stuck_node(members));
            } else if let [node] = *members {
                let edges = self.edges(first);
                meter.spend(cost::EXACT_EDGE + edges.len() as f64 * cost::ROUNDED_EDGE)?;
                let staying: Fixed = edges
                    .iter()
                    .filter(|edge| edge.to == node)
                    .map(|edge| chances[edge.with as usize])
                    .sum();
                for edge in edges.iter().filter(|edge| edge.to != node) {
                    let chance = fixed::over(chances[edge.with as usize], fixed::ONE - staying);
                    masses[edge.to as usize] += fixed::times(masses[first], chance);
                }
            } else {
                let rows = members.iter().map(|&node| self.row(node, &chances)).collect();
                drain_cycles(members, rows, &mut masses, meter)?;
            }
        }
        Ok(Endings { stuck, ..Endings::rounded(ends, never) })
    }

    fn row(&self, node: u32, chances: &[Fixed]) -> Row {
        let mut row: Row = self
            .edges(node as usize)
            .iter()
            .map(|edge| (edge.to, chances[edge.with as usize]))
            .collect();
        row.sort_unstable();
        row.chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|it| it.1).sum()))
            .collect()
    }
}

/// Moves all the mass of a component's members to the nodes after it.
fn drain_cycles(
    members: &[u32],
    mut rows: Vec<Row>,
    masses: &mut [Fixed],
    meter: &Meter<'_>,
) -> Result<()> {
    let places: FxHashMap<u32, usize> = members.iter().copied().zip(0..).collect();
    // For each member, the others that lead to it.
    let mut sources: Vec<Vec<usize>> = vec![Vec::new(); members.len()];
    for (source, row) in rows.iter().enumerate() {
        for &target in row.iter().filter_map(|(to, _)| places.get(to)).filter(|&&it| it != source) {
            sources[target].push(source);
        }
    }
    // Markowitz's rule: next comes the node that adds the fewest new edges.
    let fill = |place: usize, rows: &[Row], sources: &[Vec<usize>]| {
        rows[place].len() as u64 * sources[place].len() as u64
    };
    let mut queue: BinaryHeap<_> =
        (0..rows.len()).map(|place| Reverse((fill(place, &rows, &sources), place))).collect();
    let mut is_gone = vec![false; rows.len()];
    let mut entries: usize = rows.iter().map(Vec::len).sum();
    while let Some(Reverse((queued_fill, place))) = queue.pop() {
        if is_gone[place] || queued_fill != fill(place, &rows, &sources) {
            continue;
        }
        is_gone[place] = true;
        let (node, mut row) = (members[place], std::mem::take(&mut rows[place]));
        entries -= row.len();
        meter.spend(row.len() as f64 * cost::EXACT_EDGE)?;
        let leaving = fixed::ONE - take(&mut row, node);
        for (to, chance) in &mut row {
            *chance = fixed::over(*chance, leaving);
            masses[*to as usize] += fixed::times(masses[node as usize], *chance);
        }
        let own_sources = std::mem::take(&mut sources[place]);
        for &source in &own_sources {
            meter.spend((rows[source].len() + row.len()) as f64 * 2.0 * cost::ROUNDED_PRODUCT)?;
            entries -= rows[source].len();
            let share = take(&mut rows[source], node);
            for gained in add_scaled(&mut rows[source], &row, share) {
                if let Some(&target) = places.get(&gained).filter(|&&target| target != source) {
                    sources[target].push(source);
                }
            }
            entries += rows[source].len();
        }
        meter.fit(entries as f64 * 2.0 * cost::EDGE_BYTES)?;
        let targets: Vec<usize> =
            row.iter().filter_map(|(to, _)| places.get(to).copied()).collect();
        for &target in &targets {
            sources[target].retain(|&source| source != place);
        }
        let changed = own_sources.into_iter().chain(targets);
        queue.extend(changed.map(|other| Reverse((fill(other, &rows, &sources), other))));
    }
    Ok(())
}

/// Removes the edge to a node, and returns its chance.
fn take(row: &mut Row, node: u32) -> Fixed {
    row.binary_search_by_key(&node, |(to, _)| *to).map_or(0, |place| row.remove(place).1)
}

/// Adds a share of `other` to a row, and returns the nodes that it gains.
fn add_scaled(row: &mut Row, other: &Row, share: Fixed) -> Vec<u32> {
    let mut gained = Vec::new();
    let mut old =
        std::mem::replace(row, Vec::with_capacity(row.len() + other.len())).into_iter().peekable();
    for &(to, chance) in other {
        row.extend(std::iter::from_fn(|| old.next_if(|(earlier, _)| *earlier < to)));
        let before = old.next_if(|(same, _)| *same == to).map(|(_, chance)| chance);
        if before.is_none() {
            gained.push(to);
        }
        row.push((to, before.unwrap_or(0) + fixed::times(share, chance)));
    }
    row.extend(old);
    gained
}
