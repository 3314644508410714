//! Loops as absorbing Markov chains.
//!
//! A node is a state at the top of the loop, or one in which the loop has ended. `absorb` finds the
//! chance of each ending. Counters stay out of the nodes: an edge says what it adds to them, and
//! `unroll` follows them pass by pass.

mod absorb;
mod ascend;
mod eliminate;
mod horizon;
mod mass;
mod unroll;

use dashu_int::UBig;
use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::eval::Evaluator;
use super::plan::{Cycle, Layout};
use super::table::{State, Table, state_bytes};
use crate::budget::cost::{bytes, words};
use crate::error::ErrorKind;
use crate::hint::Change;
use crate::lang::source::{Fault, Result};

/// A chain with this many nodes may have no last one, and is cut off if that loses next to nothing.
const LARGE_CHAIN: usize = 1 << 18;

/// A value for each counter.
type Counts = SmallVec<[i64; 2]>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Playing(State),
    Ended(State),
    /// Something inside a pass never ended.
    Lost,
}

struct Edge {
    to: u32,
    weight: UBig,
}

#[derive(Default)]
struct Chain {
    nodes: IndexSet<Node, FxBuildHasher>,
    /// For each node, where its edges end in `edges`, and the total that their weights are out of.
    rows: Vec<(usize, UBig)>,
    edges: Vec<Edge>,
    /// For each edge in turn, what it adds to each counter.
    increments: Vec<i64>,
    counters: Vec<usize>,
    /// The nodes that the loop starts in, with the counters' values and weights out of `total`.
    starts: Vec<(usize, Counts, UBig)>,
    total: UBig,
}

impl Chain {
    fn edge_range(&self, node: usize) -> std::ops::Range<usize> {
        node.checked_sub(1).map_or(0, |before| self.rows[before].0)..self.rows[node].0
    }

    fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.edge_range(node)]
    }

    fn increments(&self, edge: usize) -> &[i64] {
        &self.increments[edge * self.counters.len()..][..self.counters.len()]
    }

    /// Moves the counters out of a state.
    fn take_counts(&self, state: &mut State) -> Counts {
        self.counters.iter().map(|&column| std::mem::take(&mut state[column])).collect()
    }

    fn add_edge(&mut self, node: Node, counts: &[i64], weight: UBig) {
        self.edges.push(Edge { to: self.nodes.insert_full(node).0 as u32, weight });
        self.increments.extend(counts);
    }

    /// Whether the state being explored holds a number that only repeated doubling would reach.
    fn has_run_away(&self) -> bool {
        matches!(self.nodes.get_index(self.rows.len()), Some(Node::Playing(state)) if state.iter().any(|value| value.unsigned_abs() > 1 << 31))
    }

    fn components(&self) -> Components {
        let mut graph = DiGraph::<(), ()>::with_capacity(self.nodes.len(), self.edges.len());
        let nodes: Vec<_> = self.nodes.iter().map(|_| graph.add_node(())).collect();
        for &from in &nodes {
            graph.extend_with_edges(
                self.edges(from.index()).iter().map(|edge| (from, nodes[edge.to as usize])),
            );
        }
        let mut components = Components { members: Vec::new(), of: vec![0; nodes.len()] };
        // Kosaraju's algorithm does not recurse, and lists the components last first.
        for (index, members) in kosaraju_scc(&graph).into_iter().rev().enumerate() {
            members.iter().for_each(|node| components.of[node.index()] = index as u32);
            components.members.extend(members.iter().map(|node| node.index() as u32));
        }
        components
    }
}

/// The sets of nodes that can reach each other, numbered so that no edge leads to an earlier one.
struct Components {
    members: Vec<u32>,
    of: Vec<u32>,
}

impl Components {
    fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        self.members.chunk_by(|&a, &b| self.together(a as usize, b))
    }

    fn together(&self, from: usize, to: u32) -> bool {
        self.of[from] == self.of[to as usize]
    }
}

fn suggest_larger_tail(fault: Fault) -> Fault {
    fault.hint("to follow the counters for fewer passes", Change::Tail(0.001))
}

impl Evaluator<'_> {
    /// The states in which a loop ends. `forget` lists the columns that are not needed after it.
    pub(super) fn solve_loop(
        &mut self,
        layout: &Layout,
        cycle: &Cycle,
        forget: &[usize],
        mut table: Table,
    ) -> Result<Table> {
        table.forget(&cycle.forget);
        let mut chain = Chain { counters: cycle.counters.clone(), ..Chain::default() };
        let solved = self.solve_chain(&mut chain, layout, cycle, forget, &table);
        let (mut ends, stuck) =
            solved.map_err(|fault| self.blame(fault, &chain, layout).at(cycle.span))?;
        if let Some(Node::Playing(state)) = stuck.map(|node| &chain.nodes[node])
            && self.stuck.is_none()
        {
            let shown =
                layout.slots().iter().zip(state).enumerate().filter(|(column, (slot, _))| {
                    **slot < cycle.first_own
                        && cycle.touched.contains(column)
                        && !cycle.forget.contains(column)
                        && !cycle.counters.contains(column)
                });
            let named = shown.filter(|(_, (slot, _))| !layout.holds_pool(**slot)).filter_map(
                |(_, (&slot, &raw))| {
                    let variable = self.program.variables.get(slot)?;
                    Some((
                        variable.name.as_deref()?.to_owned(),
                        self.program.value(variable.is_text, raw),
                    ))
                },
            );
            self.stuck = Some(named.collect());
        }
        ends.never += table.never;
        Ok(ends)
    }

    /// The endings, and a node from which there is none.
    fn solve_chain(
        &mut self,
        chain: &mut Chain,
        layout: &Layout,
        cycle: &Cycle,
        forget: &[usize],
        table: &Table,
    ) -> Result<(Table, Option<usize>)> {
        let explored = self.explore(chain, layout, cycle, forget, table);
        // Nor does a variable that overflows matter, if that happens only in the tail.
        if explored.as_ref().is_err_and(|fault| {
            fault.kind() != ErrorKind::Arithmetic
                || !chain.has_run_away()
                || !chain.cut_at_horizon(self.cut)
        }) {
            explored?;
        }
        let components = chain.components();
        if chain.counters.is_empty() {
            return chain.absorb(&components, self.meter);
        }
        let edges = (0..chain.nodes.len())
            .flat_map(|from| chain.edge_range(from).map(move |edge| (from, edge)));
        let mut in_cycles = edges
            .filter(|&(from, edge)| components.together(from, chain.edges[edge].to))
            .peekable();
        let has_cycles = in_cycles.peek().is_some();
        if has_cycles
            && in_cycles.all(|(_, edge)| chain.increments(edge).iter().all(|&added| added == 0))
        {
            // No cycle counts, so the counters are bounded, and as part of the state they are exact.
            *chain = Chain::default();
            return self.solve_chain(chain, layout, cycle, forget, table);
        }
        chain.unroll(&components, has_cycles.then_some(self.cut), self.meter)
    }

    /// Finds every state that the loop can reach, by playing one pass from each.
    fn explore(
        &mut self,
        chain: &mut Chain,
        layout: &Layout,
        cycle: &Cycle,
        forget: &[usize],
        table: &Table,
    ) -> Result<()> {
        chain.total = table.total.clone();
        for (mut state, weight) in table.rows.iter().cloned() {
            let counts = chain.take_counts(&mut state);
            chain.starts.push((chain.nodes.insert_full(Node::Playing(state)).0, counts, weight));
        }
        let (node_bytes, mut edge_bytes) = (state_bytes(layout.width()) + 100.0, 0.0);
        while let Some(node) = chain.nodes.get_index(chain.rows.len()) {
            let node = node.clone();
            if chain.rows.len() == LARGE_CHAIN && chain.cut_at_horizon(self.cut) {
                break;
            }
            let Node::Playing(state) = node else {
                chain.rows.push((chain.edges.len(), UBig::ONE));
                continue;
            };
            let passed = self.run(layout, &cycle.body, Table::certain(state))?;
            let (mut again, mut done) = self.split(layout, &cycle.again, passed)?;
            again.forget(&cycle.forget);
            done.forget(forget);
            let (playing, mut pass) = (again.rows.len(), again);
            pass.rows.append(&mut done.rows);
            let (never, scale) = done.never.into_parts();
            if !never.is_zero() {
                let lost = never.into_parts().1 * &pass.total;
                pass.rows.iter_mut().for_each(|(_, weight)| *weight *= &scale);
                pass.total *= scale;
                chain.add_edge(Node::Lost, &vec![0; chain.counters.len()], lost);
            } else {
                pass.reduce();
            }
            edge_bytes += bytes(pass.rows.len() as f64, words(&pass.total)) * 1.5;
            self.meter.spend(300.0 + 150.0 * pass.rows.len() as f64)?;
            self.meter.fit(chain.nodes.len() as f64 * node_bytes + edge_bytes)?;
            for (index, (mut state, weight)) in pass.rows.into_iter().enumerate() {
                let counts = chain.take_counts(&mut state);
                chain.add_edge(
                    if index < playing { Node::Playing(state) } else { Node::Ended(state) },
                    &counts,
                    weight,
                );
            }
            chain.rows.push((chain.edges.len(), pass.total));
        }
        Ok(())
    }

    /// If a large chain broke the budget, names the variable that has the most values in it.
    fn blame(&self, fault: Fault, chain: &Chain, layout: &Layout) -> Fault {
        let is_explored = chain.rows.len() == chain.nodes.len();
        if fault.kind() != ErrorKind::Limit
            || chain.nodes.len() < 1000
            || is_explored && !chain.counters.is_empty()
        {
            return fault;
        }
        let sample = chain.nodes.iter().step_by(chain.nodes.len() / 100_000 + 1);
        let states: Vec<&State> = sample
            .filter_map(|node| if let Node::Playing(state) = node { Some(state) } else { None })
            .collect();
        let values =
            |column: usize| states.iter().map(|state| state[column]).collect::<FxHashSet<_>>();
        let Some(column) =
            (0..layout.slots().len().min(1000)).max_by_key(|&column| values(column).len())
        else {
            return fault;
        };
        let name = self
            .program
            .variables
            .get(layout.slots()[column])
            .and_then(|variable| variable.name.as_deref());
        let name = name.map_or("the count of `repeat`".to_owned(), |name| format!("`{name}`"));
        let (low, high) = values(column)
            .into_iter()
            .fold((i64::MAX, i64::MIN), |(low, high), v| (low.min(v), high.max(v)));
        let message = format!(
            "this loop has too many states for the budget: {name} grows, from {low} to {high} so far"
        );
        self.meter.with_ways_out(
            Fault::limit(message)
                .help(format!("bound {name}, or end the loop when it passes some limit")),
        )
    }
}
