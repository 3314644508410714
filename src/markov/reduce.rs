//! Takes the nodes of a component out one by one. Edges into a node are led on to where it leads.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::Chain;
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::Meter;

/// A rounded chance.
pub(super) trait Chance: Copy {
    const ZERO: Self;
    /// The work of a product and a sum.
    const PRODUCT_WORK: f64;

    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn over(self, other: Self) -> Self;
    /// The chance to leave a node, from that of staying and those of its other edges.
    fn leaving(staying: Self, others: &[(u32, Self)]) -> Self;
}

/// The chance of each next node, in ascending order of node.
pub(super) type Row<C> = Vec<(u32, C)>;

/// A node as it was when it was taken out.
pub(super) struct Removed<'a, C> {
    pub node: u32,
    pub leaving: C,
    /// Where a play goes when it leaves.
    pub onward: &'a [(u32, C)],
    /// The members that led here, and their chances of doing so.
    pub inward: Vec<(u32, C)>,
}

impl Chain {
    /// `chances` has those of all the moves.
    pub(super) fn row<C: Chance>(&self, node: u32, chances: &[C]) -> Row<C> {
        let edges = self.edges(node as usize).iter();
        let mut row: Row<C> = edges.map(|edge| (edge.to, chances[edge.with as usize])).collect();
        row.sort_by_key(|(to, _)| *to);
        row.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, sum(same))).collect()
    }
}

pub(super) fn sum<C: Chance>(row: &[(u32, C)]) -> C {
    row.iter().fold(C::ZERO, |sum, (_, chance)| sum.plus(*chance))
}

/// `rows` are those of `members`.
pub(super) fn take_out<C: Chance>(
    members: &[u32],
    mut rows: Vec<Row<C>>,
    meter: &Meter<'_>,
    mut visit: impl FnMut(Removed<'_, C>) -> Result<()>,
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
    let fill = |place: usize, rows: &[Row<C>], sources: &[Vec<usize>]| {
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
        let leaving = C::leaving(take(&mut row, node), &row);
        for (_, chance) in &mut row {
            *chance = chance.over(leaving);
        }
        let own_sources = std::mem::take(&mut sources[place]);
        let mut inward = Vec::with_capacity(own_sources.len());
        for &source in &own_sources {
            meter.spend((rows[source].len() + row.len()) as f64 * 2.0 * C::PRODUCT_WORK)?;
            entries -= rows[source].len();
            let share = take(&mut rows[source], node);
            inward.push((members[source], share));
            for gained in add_scaled(&mut rows[source], &row, share) {
                if let Some(&target) = places.get(&gained).filter(|&&target| target != source) {
                    sources[target].push(source);
                }
            }
            entries += rows[source].len();
        }
        meter.fit(entries as f64 * 2.0 * cost::EDGE_BYTES)?;
        visit(Removed { node, leaving, onward: &row, inward })?;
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
fn take<C: Chance>(row: &mut Row<C>, node: u32) -> C {
    row.binary_search_by_key(&node, |(to, _)| *to).map_or(C::ZERO, |place| row.remove(place).1)
}

/// Adds a share of `other` to a row, and returns the nodes that it gains.
fn add_scaled<C: Chance>(row: &mut Row<C>, other: &Row<C>, share: C) -> Vec<u32> {
    let mut gained = Vec::new();
    let mut old =
        std::mem::replace(row, Vec::with_capacity(row.len() + other.len())).into_iter().peekable();
    for &(to, chance) in other {
        row.extend(std::iter::from_fn(|| old.next_if(|(earlier, _)| *earlier < to)));
        let before = old.next_if(|(same, _)| *same == to).map(|(_, chance)| chance);
        if before.is_none() {
            gained.push(to);
        }
        row.push((to, before.unwrap_or(C::ZERO).plus(share.times(chance))));
    }
    row.extend(old);
    gained
}
