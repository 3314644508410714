//! Says why a loop has too many states.

use rustc_hash::FxHashSet;

use super::graph::Graph;
use super::plan::Layout;
use super::table::State;
use super::throws;
use crate::budget::Fault;

/// With fewer nodes than this, the cost lies inside the passes.
const MANY_NODES: usize = 1000;
const SAMPLED_NODES: usize = 100_000;
const MOST_COLUMNS: usize = 1000;

/// The values that one variable has taken.
struct Variable {
    name: String,
    values: usize,
    low: i64,
    high: i64,
    start: i64,
    /// For a pool, `low`, `high` and `start` are numbers of dice.
    is_pool: bool,
}

impl Variable {
    fn range(&self) -> String {
        let Self { low, high, values, .. } = self;
        if self.is_pool {
            format!("through {values} pools of {low} to {high} dice")
        } else {
            format!("from {low} to {high}")
        }
    }
}

/// If a large chain broke the budget, names the variables that have the most values in it.
pub(super) fn too_many_states(
    fault: Fault,
    graph: &mut Graph<'_, '_>,
    layout: &Layout,
    start: &State,
) -> Fault {
    let nodes = graph.chain.len();
    if nodes < MANY_NODES {
        return fault;
    }
    let sample = (0..nodes).step_by(nodes / SAMPLED_NODES + 1);
    let playing = sample.filter(|&node| graph.chain.status(node) != crate::markov::Status::Ended);
    let states: Vec<&State> = playing.filter_map(|node| graph.state(node)).collect();
    let mut variables = Vec::new();
    for (column, &slot) in layout.slots().iter().enumerate().take(MOST_COLUMNS) {
        let values: FxHashSet<i64> = states.iter().map(|state| state[column]).collect();
        let is_pool = layout.holds_pool(slot);
        let measure = |&value: &i64| {
            if is_pool {
                throws::size(graph.evaluator.memo.throws.get(value)) as i64
            } else {
                value
            }
        };
        let name =
            match graph.evaluator.program.variables.get(slot).and_then(|it| it.name.as_deref()) {
                Some(name) => format!("`{name}`"),
                None if is_pool => "the dice of `for`".to_owned(),
                None => "the count of `repeat`".to_owned(),
            };
        if let (Some(low), Some(high)) =
            (values.iter().map(measure).min(), values.iter().map(measure).max())
        {
            let start = measure(&start[column]);
            variables.push(Variable { name, values: values.len(), low, high, start, is_pool });
        }
    }
    variables.retain(|variable| variable.values > 1);
    variables.sort_by_key(|variable| std::cmp::Reverse(variable.values));
    let Some(widest) = variables.first() else { return fault };
    let Variable { name, low, high, start, .. } = widest;
    let grows =
        low.unsigned_abs().max(high.unsigned_abs()) > start.unsigned_abs().saturating_mul(2);
    let fault = if grows {
        Fault::limit(format!(
            "this loop has too many states for the budget: {name} grows, {} so far",
            widest.range()
        ))
        .help(format!("bound {name}, or end the loop when it passes some limit"))
    } else {
        let range = |it: &Variable| format!("{} {}", it.name, it.range());
        let ranges: Vec<String> = variables.iter().take(3).map(range).collect();
        Fault::limit(format!(
            "this loop has too many states for the budget: {nodes} so far, with {}",
            crate::words::listed(&ranges)
        ))
        .help("scale the game down, or keep fewer variables from pass to pass")
    };
    graph.evaluator.loops.is_hopeless = true;
    graph.evaluator.meter.with_ways_out(fault)
}
