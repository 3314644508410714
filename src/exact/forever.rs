//! The long run of a loop that never ends.

use super::blame;
use super::evaluator::Evaluator;
use super::graph::Graph;
use super::plan::{Cycle, StateLayout};
use super::state_table::StateTable;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::base::hint::Change;
use crate::markov::Explorer;

/// Solving takes about so much memory for each state. Counting it from the start soon stops a
/// chain that has no last state.
const BYTES_PER_STATE: f64 = 2500.0;
const SHARE_FOR_EXPLORING: f64 = 0.2;

impl Evaluator<'_> {
    /// The states at the end of a pass, averaged over an endless game.
    pub(super) fn long_run(
        &mut self,
        layout: &StateLayout,
        cycle: &Cycle,
        mut table: StateTable,
    ) -> Result<StateTable> {
        table.forget(&cycle.forget);
        let (meter, exact_work) = (self.meter, self.context.exact_work);
        // Whatever a pass lost to rounding, an endless game would lose altogether.
        self.set_exact_work(None);
        let mut graph = Graph::new(self, cycle.pass(layout, &[]), &table.rows, &table.total);
        let explored =
            meter.within(meter.share(SHARE_FOR_EXPLORING), || explore(&mut graph, layout));
        graph.evaluator.set_exact_work(exact_work);
        graph.evaluator.loops.is_hopeless = explored.is_err();
        explored?;

        let (chain, components) = (&graph.chain, graph.chain.components());
        let shares = graph.evaluator.context.exact_or_rounded(
            || chain.long_run(&components, meter),
            || chain.rounded_long_run(&components, meter),
        )?;
        let mut tops = graph.to_table(shares);
        tops.never += table.never;
        // The nodes lack what only the outputs need. One more pass sets that, and changes no share.
        self.run(layout, &cycle.body, tops)
    }
}

fn explore(graph: &mut Graph<'_, '_>, layout: &StateLayout) -> Result<()> {
    let meter = graph.evaluator.meter;
    let mut node = 0;
    while node < graph.chain.len() {
        let fits = meter.fit(graph.chain.len() as f64 * BYTES_PER_STATE);
        match fits.and_then(|()| graph.explore(node)) {
            Ok(()) if graph.chain.leaks(node) => return Err(unbounded_pass()),
            Ok(()) => node += 1,
            Err(fault) if fault.is_limit() => {
                return Err(blame::endless_states(fault, graph, layout));
            }
            Err(fault) if fault.kind() == ErrorKind::Arithmetic => {
                return Err(blame::endless_overflow(fault, graph, layout, node));
            }
            Err(fault) => return Err(fault),
        }
    }
    Ok(())
}

fn unbounded_pass() -> Fault {
    Fault::limit("a pass has results without bound, and in a long run even the rarest may matter")
        .help("cap the explosion or the count, as in `min(d6!, 100)`")
        .hint("to estimate the long run by playing", Change::Simulate)
}
