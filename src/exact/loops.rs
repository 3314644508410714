//! Chooses how a loop is solved: with all its states or only the likely ones, exactly or rounded.

use dashu_int::UBig;

use super::evaluator::Evaluator;
use super::graph::{Graph, Pass};
use super::plan::{Clock, Cycle, StateLayout};
use super::state_table::{State, StateTable};
use super::{blame, throws};
use crate::base::fault::Result;
use crate::base::weights::ordered::OrderedMap;
use crate::lang::compiled::Variable;
use crate::markov::{Depth, Endings, Explorer, walk_lazily};

/// A chain with this many nodes may have no last one, and is cut off if that loses next to nothing.
const LARGE_CHAIN: usize = 1 << 18;
/// From so many nodes on, the size of a chain with a clock is foreseen.
const FORESEEN_CHAIN: usize = 1 << 14;
/// The share of the budget for following the likely states of a loop that may never get anywhere.
const SHARE_FOR_WANDERING: f64 = 0.1;
/// For a summary, a count whose mean has its own method is followed exactly for only this much.
const HASTY_EXACT_WORK: f64 = 3e8;
/// A larger pool is left out of the state in which a game is stuck.
const MOST_DICE_SHOWN: u64 = 1000;

impl Evaluator<'_> {
    /// The states in which a loop ends. `forget` lists the columns that are not needed after it.
    pub(super) fn solve_loop(
        &mut self,
        layout: &StateLayout,
        cycle: &Cycle,
        forget: &[usize],
        mut table: StateTable,
    ) -> Result<StateTable> {
        table.forget(&cycle.forget);
        let depth = Depth {
            cut: self.context.cut,
            may_sketch: std::mem::take(&mut self.loops.may_sketch),
            is_for_summary: self.loops.is_in_haste,
        };
        let pass = cycle.pass(layout, forget);
        let (meter, may_round) = (self.meter, layout.holds_chances());
        let clock = cycle.clock.as_ref().filter(|_| may_round);
        let allowance = clock.and(self.context.exact_work).unwrap_or(f64::INFINITY);
        let ends = match meter
            .within(allowance, || self.with_all_states(cycle, pass, &table, depth))
        {
            Err(fault) if fault.is_limit() && may_round => {
                let is_hopeless = std::mem::take(&mut self.loops.is_hopeless);
                let likely = match clock {
                    Some(clock) => self.by_the_clock(clock, pass, &table),
                    None if is_hopeless => meter.within(meter.share(SHARE_FOR_WANDERING), || {
                        self.with_likely_states(pass, &table.rows, &table.total, None)
                    }),
                    None => return Err(fault.at(cycle.span)),
                };
                likely.map_err(|later| {
                    self.loops.is_hopeless = is_hopeless;
                    if later.is_limit() { fault } else { later }
                })
            }
            ends => ends,
        };
        let mut ends = ends.map_err(|fault| fault.at(cycle.span))?;
        ends.never += table.never;
        Ok(ends)
    }

    fn with_all_states(
        &mut self,
        cycle: &Cycle,
        pass: Pass<'_>,
        table: &StateTable,
        depth: Depth,
    ) -> Result<StateTable> {
        let has_segments = pass.layout.holds_chances() && cycle.clock.is_none();
        let segments = if has_segments { &cycle.segments[..] } else { &[] };
        let mut graph = Graph::new(self, Pass { segments, ..pass }, &table.rows, &table.total);
        explore_all(&mut graph, cycle, pass.layout, &table.rows[0].0)?;
        let (chain, context) = (&graph.chain, &graph.evaluator.context);
        let (meter, components) = (context.meter, chain.components());
        let has_cycles = chain.has_cycles(&components);
        let endings = if !pass.layout.holds_chances() {
            chain.absorb(&components, meter)?
        } else if pass.counters.is_empty() {
            context.exact_or_rounded(
                || chain.absorb(&components, meter),
                || chain.drain(&components, meter),
            )?
        } else if !has_cycles {
            let allowance =
                if graph.evaluator.loops.is_in_haste { HASTY_EXACT_WORK } else { f64::INFINITY };
            let exact = || meter.within(allowance, || chain.unroll_to_the_end(&components, meter));
            context.exact_or_rounded(exact, || chain.unroll(&components, depth, false, meter))?
        } else if chain.counts_in_cycles(&components) {
            chain.unroll(&components, depth, context.exact_work.is_none(), meter)?
        } else {
            // The counters are bounded, and as part of the state they are exact.
            return self.with_all_states(cycle, Pass { counters: &[], ..pass }, table, depth);
        };
        graph.evaluator.loops.has_sketched |= endings.is_sketch;
        note_stuck(&mut graph, cycle, pass.layout, &endings);
        Ok(graph.to_table(endings))
    }

    /// Plays exactly so many passes with the clock out of the nodes, which then recur.
    fn by_the_clock(
        &mut self,
        clock: &Clock,
        pass: Pass<'_>,
        table: &StateTable,
    ) -> Result<StateTable> {
        let counters = [pass.counters, &[pass.layout.column(clock.slot)]].concat();
        let mut forget_between = pass.forget_between.to_vec();
        // Any pass may be the last.
        forget_between.retain(|column| pass.forget_after.contains(column));
        let pass = Pass {
            again: &clock.other_tests,
            counters: &counters,
            forget_between: &forget_between,
            ..pass
        };
        let mut by_passes = OrderedMap::<u64, Vec<_>>::default();
        for row in &table.rows {
            by_passes
                .entry(self.passes(clock, pass.layout, &row.0)?)
                .or_default()
                .push(row.clone());
        }
        let mut ends = Vec::new();
        for (passes, rows) in by_passes {
            ends.push(self.with_likely_states(pass, &rows, &table.total, Some(passes))?);
        }
        StateTable::union(ends, self.meter)
    }

    fn with_likely_states(
        &mut self,
        pass: Pass<'_>,
        rows: &[(State, UBig)],
        total: &UBig,
        passes: Option<u64>,
    ) -> Result<StateTable> {
        let (meter, cut) = (self.meter, self.context.cut);
        let mut graph = Graph::new(self, pass, rows, total);
        let endings = walk_lazily(&mut graph, passes, cut, meter)?;
        // The moments would need all the states.
        graph.evaluator.loops.exploring_work += meter.share(1.0);
        Ok(graph.to_table(endings))
    }

    /// How many passes the clock allows a play that starts in this state.
    fn passes(&mut self, clock: &Clock, layout: &StateLayout, state: &State) -> Result<u64> {
        self.load(layout, &clock.test.facts.reads, state);
        for passes in 1.. {
            let value = &mut self.player.values[clock.slot];
            *value = crate::lang::ops::Binary::Add.apply(*value, clock.step)?;
            if self.fixed(&clock.test)? == 0 {
                return Ok(passes);
            }
        }
        unreachable!("the clock overflows first")
    }
}

impl Cycle {
    pub(super) fn pass<'p>(
        &'p self,
        layout: &'p StateLayout,
        forget_after: &'p [usize],
    ) -> Pass<'p> {
        let Self { body, again, counters, forget, .. } = self;
        Pass { layout, body, again, segments: &[], counters, forget_between: forget, forget_after }
    }
}

/// Finds every state that the loop can reach, or all those on this side of a horizon.
fn explore_all(
    graph: &mut Graph<'_, '_>,
    cycle: &Cycle,
    layout: &StateLayout,
    start: &State,
) -> Result<()> {
    let (meter, cut) = (graph.evaluator.meter, graph.evaluator.context.cut);
    let (spent_before, explored_before) = (meter.spent(), graph.evaluator.loops.exploring_work);
    let mut forecast = Forecast { passes: None, played: 0, layer: 0..graph.chain.len() };
    let mut node = 0;
    while node < graph.chain.len() {
        if node == LARGE_CHAIN && graph.chain.cut_at_horizon(node, cut) {
            break;
        }
        let explored = match &cycle.clock {
            Some(clock) if node == forecast.layer.end => {
                forecast.next_layer(graph, clock, layout, start)
            }
            _ => Ok(()),
        };
        match explored.and_then(|()| graph.explore(node)) {
            Ok(()) => node += 1,
            Err(fault) if fault.is_limit() => {
                return Err(blame::too_many_states(fault, graph, layout, start));
            }
            Err(fault) => return Err(fault),
        }
    }
    graph.evaluator.loops.exploring_work =
        explored_before + (meter.spent() - spent_before) * graph.chain.saving_by_segments();
    Ok(())
}

/// With a clock, each pass has nodes of its own. If those layers do not shrink, they show the size
/// of the whole chain long before it is found.
struct Forecast {
    passes: Option<u64>,
    played: u64,
    layer: std::ops::Range<usize>,
}

impl Forecast {
    const TRUST: f64 = 0.7;

    fn next_layer(
        &mut self,
        graph: &mut Graph<'_, '_>,
        clock: &Clock,
        layout: &StateLayout,
        start: &State,
    ) -> Result<()> {
        let next = self.layer.end..graph.chain.len();
        let is_shrinking = next.len() < self.layer.len();
        (self.played, self.layer) = (self.played + 1, next);
        // A loop that can end sooner may have a horizon.
        if is_shrinking
            || self.layer.end < FORESEEN_CHAIN
            || self.layer.len() < 16 && clock.other_tests.constant().is_none()
        {
            return Ok(());
        }
        let passes = match self.passes {
            Some(passes) => passes,
            None => *self.passes.insert(graph.evaluator.passes(clock, layout, start)?),
        };
        let more =
            Self::TRUST * self.layer.len() as f64 * passes.saturating_sub(self.played) as f64;
        graph.evaluator.meter.fit(graph.bytes_with(more))
    }
}

/// Remembers the variables of the first state that was found to have no way out.
fn note_stuck(graph: &mut Graph<'_, '_>, cycle: &Cycle, layout: &StateLayout, endings: &Endings) {
    let Some(state) = endings.stuck.and_then(|node| graph.state(node)) else { return };
    let program = graph.evaluator.program;
    let mut named = Vec::new();
    for (column, (&slot, &raw)) in layout.slots().iter().zip(state).enumerate() {
        let matters = cycle.touched.contains(&column)
            && !cycle.forget.contains(&column)
            && !cycle.counters.contains(&column);
        let variable = program.variables.get(slot).filter(|_| matters && slot < cycle.first_own);
        let Some(Variable { name: Some(name), coding, is_pool, .. }) = variable else { continue };
        if !is_pool {
            named.push((name.to_string(), program.value(*coding, raw)));
            continue;
        }
        let throw = graph.evaluator.memo.throws.get(raw);
        if layout.holds_pool(slot) && throws::size(throw) <= MOST_DICE_SHOWN {
            named.push((name.to_string(), program.pool_value(*coding, throws::each_die(throw))));
        }
    }
    graph.evaluator.stuck.get_or_insert(named);
}
