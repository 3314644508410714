//! Says why a loop has too many states.

use super::graph::Graph;
use super::plan::StateLayout;
use super::state_table::State;
use super::throws;
use crate::base::fault::Fault;
use crate::base::hint::Change;
use crate::interpret::limits::{RUNAWAY, grows_for_ever};
use crate::interpret::spread::{MANY_STATES, Spread, widest};
use crate::markov::Status;

const MOST_COLUMNS: usize = 1000;

/// The values that one variable has taken.
struct Variable<'a> {
    name: Option<&'a str>,
    column: usize,
    values: usize,
    low: i64,
    high: i64,
    /// For a pool, `low` and `high` are numbers of dice.
    is_pool: bool,
}

impl Variable<'_> {
    fn label(&self) -> String {
        match self.name {
            Some(name) => format!("`{name}`"),
            None if self.is_pool => "the dice of `for`".to_owned(),
            None => "the count of `repeat`".to_owned(),
        }
    }

    fn range(&self) -> String {
        let Self { low, high, values, .. } = self;
        if self.is_pool && low == high {
            format!("through {values} pools of {low} dice")
        } else if self.is_pool {
            format!("through {values} pools of {low} to {high} dice")
        } else {
            format!("from {low} to {high}")
        }
    }

    fn farthest(&self) -> u64 {
        self.low.unsigned_abs().max(self.high.unsigned_abs())
    }
}

/// If a large chain broke the budget, names the variables that have the most values in it.
pub(super) fn too_many_states(
    fault: Fault,
    graph: &mut Graph<'_, '_>,
    layout: &StateLayout,
    start: &State,
) -> Fault {
    let nodes = graph.chain.len();
    let variables = variables(graph, layout, nodes);
    let Some(widest) = variables.first().filter(|_| nodes >= MANY_STATES) else { return fault };
    let start = measure(graph, widest.is_pool, start[widest.column]);
    let fault = if widest.farthest() > start.unsigned_abs().saturating_mul(2) {
        let (name, range) = (widest.label(), widest.range());
        Fault::limit(format!(
            "this loop has too many states for the budget: {name} grows, {range} so far"
        ))
        .help(format!("bound {name}, or end the loop when it passes some limit"))
    } else {
        too_large(nodes, &variables)
    };
    graph.evaluator.loops.is_hopeless = true;
    graph.evaluator.meter.with_ways_out(fault)
}

/// The same for `forever`. A variable grows if the later nodes still widen its range.
pub(super) fn endless_states(fault: Fault, graph: &Graph<'_, '_>, layout: &StateLayout) -> Fault {
    let (nodes, meter) = (graph.chain.len(), graph.evaluator.meter);
    let (all, earlier) = (variables(graph, layout, nodes), variables(graph, layout, nodes / 2));
    if nodes < MANY_STATES || all.is_empty() {
        return fault;
    }
    let has_widened = |now: &&Variable<'_>| {
        let before = earlier.iter().find(|before| before.column == now.column);
        before.is_some_and(|before| now.low < before.low || now.high > before.high)
    };
    let Some(growing) = all.iter().find(has_widened) else {
        return meter.with_ways_out(too_large(nodes, &all));
    };
    let evidence = format!("it goes {} so far", growing.range());
    let fault = grows_for_ever(growing.name.unwrap_or_default(), growing.is_pool, &evidence);
    meter.with_larger_budget(fault.hint("if it seldom strays far, to estimate", Change::Simulate))
}

/// If a pass of `forever` from this node failed on a huge number, names its variable.
pub(super) fn endless_overflow(
    fault: Fault,
    graph: &Graph<'_, '_>,
    layout: &StateLayout,
    node: usize,
) -> Fault {
    let largest = variables(graph, layout, node + 1).into_iter().max_by_key(Variable::farthest);
    match largest.filter(|variable| variable.farthest() > RUNAWAY) {
        Some(Variable { name: Some(name), .. }) => grows_for_ever(name, false, "it overflows"),
        _ => fault,
    }
}

fn too_large(nodes: usize, variables: &[Variable<'_>]) -> Fault {
    let range = |it: &Variable<'_>| format!("{} {}", it.label(), it.range());
    let ranges: Vec<String> = variables.iter().take(3).map(range).collect();
    Fault::limit(format!(
        "this loop has too many states for the budget: {nodes} so far, with {}",
        crate::base::words::listed(&ranges)
    ))
    .help(if variables.iter().any(|variable| variable.is_pool) {
        "give dice or cards that play alike the same value, or keep just their count"
    } else {
        "scale the game down, or keep fewer variables from pass to pass"
    })
}

/// The variables that vary among the first nodes, those with the most values first.
fn variables<'a>(graph: &Graph<'_, 'a>, layout: &StateLayout, nodes: usize) -> Vec<Variable<'a>> {
    let state = |node| {
        let is_playing = graph.chain.status(node) != Status::Ended;
        graph.state(node).filter(|_| is_playing).map(|state| &state[..])
    };
    let (slots, names) = (layout.slots(), &graph.evaluator.program.variables);
    let is_pool = |column: usize| layout.holds_pool(slots[column]);
    let measure = |column, value| measure(graph, is_pool(column), value);
    let variable = |Spread { column, values, low, high }| {
        let name = names.get(slots[column]).and_then(|it| it.name.as_deref());
        Variable { name, column, values, low, high, is_pool: is_pool(column) }
    };
    widest(0..nodes, state, slots.len().min(MOST_COLUMNS), measure)
        .into_iter()
        .map(variable)
        .collect()
}

/// A number itself, or the size of a pool.
fn measure(graph: &Graph<'_, '_>, is_pool: bool, value: i64) -> i64 {
    if is_pool { throws::size(graph.evaluator.memo.throws.get(value)) as i64 } else { value }
}
