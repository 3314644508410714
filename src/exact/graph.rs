//! A loop as a Markov chain. A node is a state at the top of the loop, or one in which it has ended.

use dashu_int::UBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::evaluator::Evaluator;
use super::plan::{StateLayout, Step};
use super::state_table::{State, StateTable, state_bytes};
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::weights::list::mass;
use crate::lang::ir::Expr;
use crate::markov::{Chain, Counts, Endings, Explorer, Move, Status};

/// How one pass of a loop is played.
#[derive(Clone, Copy)]
pub(super) struct Pass<'p> {
    pub layout: &'p StateLayout,
    pub body: &'p [Step],
    pub again: &'p Expr,
    /// The places in the body where a pass stops at a node before it goes on.
    pub segments: &'p [usize],
    /// The columns that stay out of the nodes.
    pub counters: &'p [usize],
    /// The columns that are not needed by the next pass, and those that are not after the loop.
    pub forget_between: &'p [usize],
    pub forget_after: &'p [usize],
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum LoopState {
    /// At the start of the segment with this number.
    Playing(u8, State),
    Ended(State),
    /// Something inside a pass never ended.
    Lost,
}

pub(super) struct Graph<'p, 'a> {
    pub evaluator: &'p mut Evaluator<'a>,
    pass: Pass<'p>,
    nodes: IndexSet<LoopState, FxBuildHasher>,
    pub chain: Chain,
}

impl<'p, 'a> Graph<'p, 'a> {
    /// The plays start in these rows, whose weights are out of `total`.
    pub fn new(
        evaluator: &'p mut Evaluator<'a>,
        pass: Pass<'p>,
        rows: &[(State, UBig)],
        total: &UBig,
    ) -> Self {
        let chain = Chain::new(pass.counters.len(), total.clone());
        let mut graph = Self { evaluator, pass, nodes: IndexSet::default(), chain };
        for (mut state, weight) in rows.iter().cloned() {
            let counts = graph.take_counts(&mut state);
            let node = graph.number(LoopState::Playing(0, state));
            graph.chain.add_start(node, counts, weight);
        }
        graph
    }

    fn take_counts(&self, state: &mut State) -> Counts {
        self.pass.counters.iter().map(|&column| std::mem::take(&mut state[column])).collect()
    }

    fn number(&mut self, node: LoopState) -> usize {
        let (status, segment) = match node {
            LoopState::Playing(segment, _) => (Status::Unexplored, segment),
            LoopState::Ended(_) => (Status::Ended, 0),
            LoopState::Lost => (Status::Lost, 0),
        };
        let (number, is_new) = self.nodes.insert_full(node);
        if is_new {
            self.chain.add_node(status, segment);
        }
        number
    }

    /// A node's variables, with the counters at 0.
    pub fn state(&self, node: usize) -> Option<&State> {
        match &self.nodes[node] {
            LoopState::Playing(_, state) | LoopState::Ended(state) => Some(state),
            LoopState::Lost => None,
        }
    }

    /// The memory that the chain would take with so many more nodes like its own.
    pub fn bytes_with(&self, more: f64) -> f64 {
        let nodes = self.chain.len() as f64;
        (self.chain.bytes() / nodes + state_bytes(self.pass.layout.width())) * (nodes + more)
    }

    pub fn to_table(&self, endings: Endings) -> StateTable {
        let row = |((node, counts), weight): ((usize, Counts), UBig)| {
            let mut state = self.state(node)?.clone();
            for (&column, count) in self.pass.counters.iter().zip(counts) {
                state[column] = count;
            }
            Some((state, weight))
        };
        let mut rows = Vec::with_capacity(endings.rows.len());
        rows.extend(endings.rows.into_iter().filter_map(row));
        if endings.is_rounded {
            self.evaluator.context.note_rounding();
        }
        StateTable { rows, total: endings.total, never: endings.never }
    }
}

impl Explorer for Graph<'_, '_> {
    fn chain(&self) -> &Chain {
        &self.chain
    }

    fn explore(&mut self, node: usize) -> Result<()> {
        match self.play_from(node) {
            Err(fault) if fault.is_overflow() && self.evaluator.drops_overflow => {
                // A node without edges leaves its plays unresolved.
                self.chain.connect(node, []);
                Ok(())
            }
            played => played,
        }
    }
}

impl Graph<'_, '_> {
    /// Plays one pass from a node, or one segment of it.
    fn play_from(&mut self, node: usize) -> Result<()> {
        let LoopState::Playing(segment, state) = self.nodes[node].clone() else { return Ok(()) };
        let Pass { layout, body, again, segments, counters, forget_between, forget_after } =
            self.pass;
        let start = if segment == 0 { 0 } else { segments[usize::from(segment) - 1] };
        let end = segments.get(usize::from(segment)).copied();
        let steps = &body[start..end.unwrap_or(body.len())];
        let mut next = self.evaluator.run(layout, steps, StateTable::certain(state))?;
        let mut done = StateTable::new(Vec::new(), UBig::ONE);
        let next_segment = if end.is_some() { segment + 1 } else { 0 };
        if next_segment == 0 {
            (next, done) = self.evaluator.split(layout, again, next)?;
            next.forget(forget_between);
            done.forget(forget_after);
        } else {
            done.never = std::mem::take(&mut next.never);
        }
        let playing = next.rows.len();
        next.rows.append(&mut done.rows);

        if self.evaluator.loops.shares_out_tails && done.never.is_zero() && !next.rows.is_empty() {
            next.total = mass(&next.rows);
        }

        let mut edges = Vec::with_capacity(next.rows.len() + 1);
        let (never, scale) = done.never.into_parts();
        if never.is_zero() {
            next.reduce();
        } else {
            let weight = never.into_parts().1 * &next.total;
            for (_, weight) in &mut next.rows {
                *weight *= &scale;
            }
            next.total *= scale;
            let added = Counts::from_elem(0, counters.len());
            edges.push((
                self.number(LoopState::Lost),
                Move { weight, total: next.total.clone(), added },
            ));
        }
        let meter = self.evaluator.meter;
        meter.spend(cost::NEW_NODE + cost::NEW_EDGE * next.rows.len() as f64)?;
        for (index, (mut state, weight)) in next.rows.into_iter().enumerate() {
            let added = self.take_counts(&mut state);
            let to = self.number(if index < playing {
                LoopState::Playing(next_segment, state)
            } else {
                LoopState::Ended(state)
            });
            edges.push((to, Move { weight, total: next.total.clone(), added }));
        }
        self.chain.connect(node, edges);
        meter.fit(self.bytes_with(0.0))
    }
}
