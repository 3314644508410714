//! A graph without cycles, made ready to be solved again and again for other worths of its open ends.
//!
//! It finds values only, with one bound on all their errors. That takes a third of the time.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::floats::Worth;
use super::order::{Order, Part};
use super::{Graph, LARGEST_VALUE, Mover, Spread};

/// A bound on the errors is of no use if it is above this share of a value, or of 1.
const LOOSEST: f64 = 1e-10;

/// Values have places: first a zero, then the open ends, and then one for each step.
#[derive(Default)]
pub(crate) struct Sweep {
    steps: Vec<Step>,
    /// The places that the steps read.
    sources: Vec<u32>,
    chances: Vec<f64>,
    results: Vec<u32>,
    worst: Path,
}

enum Step {
    Add {
        source: u32,
        gain: f64,
    },
    /// With the place of its first chance.
    Mean(Range<u32>, u32),
    Most(Range<u32>),
    Least(Range<u32>),
}

/// The most that any way to an end adds up.
#[derive(Clone, Copy, Default)]
struct Path {
    /// Operations that round.
    roundings: f64,
    gains: f64,
    missing: f64,
}

impl Path {
    fn max(self, other: Self) -> Self {
        Self {
            roundings: self.roundings.max(other.roundings),
            gains: self.gains.max(other.gains),
            missing: self.missing.max(other.missing),
        }
    }
}

impl Sweep {
    /// It will give the worths of `starts` from those of `ends`. Any other node without edges is worth
    /// nothing. `None` if the graph has a cycle.
    pub fn new(
        graph: &Graph,
        spreads: &[Spread],
        ends: impl ExactSizeIterator<Item = u32>,
        starts: impl Iterator<Item = u32>,
    ) -> Option<Self> {
        let order = Order::of(graph);
        let [Part::Singles(nodes)] = order.parts()[..] else { return None };
        let (mut sweep, first_step) = (Self::default(), 1 + ends.len() as u32);
        let (mut places, mut paths) =
            (vec![0; graph.nodes.len()], vec![Path::default(); graph.nodes.len()]);
        ends.zip(1..).for_each(|(node, place)| places[node as usize] = place);
        let (mut sums, mut first_chances) = (FxHashMap::default(), FxHashMap::default());
        for &node in nodes {
            let (mover, label) =
                (graph.nodes[node as usize].mover, graph.nodes[node as usize].label);
            let (first, mut path) = (sweep.sources.len() as u32, Path::default());
            for (to, gain) in graph.edges(node) {
                let (mut source, mut onward) = (places[to as usize], paths[to as usize]);
                if gain != 0 {
                    let add = Step::Add { source, gain: gain as f64 };
                    source =
                        *sums.entry((source, gain)).or_insert_with(|| first_step + sweep.push(add));
                    onward.roundings += 4.0;
                    onward.gains += (gain as f64).abs();
                }
                sweep.sources.push(source);
                path = path.max(onward);
            }
            let sources = first..sweep.sources.len() as u32;
            let spread = (mover == Mover::Chance).then(|| &spreads[label as usize]);
            places[node as usize] = match (mover, spread) {
                (Mover::Nobody, _) => continue,
                _ if sources.len() == 1 && spread.is_none_or(Spread::is_whole) => {
                    sweep.sources.pop()?
                }
                (_, Some(spread)) => {
                    path.roundings += sources.len() as f64 + 3.0;
                    path.missing += spread.missing;
                    let chances = *first_chances.entry(label).or_insert_with(|| {
                        sweep.chances.extend(&spread.chances);
                        (sweep.chances.len() - spread.chances.len()) as u32
                    });
                    first_step + sweep.push(Step::Mean(sources, chances))
                }
                (Mover::Second, _) => first_step + sweep.push(Step::Least(sources)),
                _ => first_step + sweep.push(Step::Most(sources)),
            };
            paths[node as usize] = path;
            sweep.worst = sweep.worst.max(path);
        }
        sweep.results = starts.map(|node| places[node as usize]).collect();
        sweep.steps.shrink_to_fit();
        sweep.sources.shrink_to_fit();
        Some(sweep)
    }

    fn push(&mut self, step: Step) -> u32 {
        self.steps.push(step);
        self.steps.len() as u32 - 1
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.steps[..])
            + size_of_val(&self.sources[..])
            + size_of_val(&self.chances[..])
            + size_of_val(&self.results[..])
    }

    /// `values` is room to work in. `None` if one bound is too loose for all the results.
    pub fn solve(&self, ends: &[Worth], values: &mut Vec<f64>) -> Option<Vec<Worth>> {
        values.clear();
        values.push(0.0);
        values.extend(ends.iter().map(|end| end.value));
        for step in &self.steps {
            let each = |sources: &Range<u32>| {
                self.sources[sources.start as usize..sources.end as usize]
                    .iter()
                    .map(|&it| values[it as usize])
            };
            let value = match step {
                Step::Add { source, gain } => values[*source as usize] + gain,
                Step::Mean(sources, first) => each(sources)
                    .zip(&self.chances[*first as usize..])
                    .map(|(it, chance)| it * chance)
                    .sum(),
                Step::Most(sources) => {
                    each(sources).fold(f64::NEG_INFINITY, |a, b| if a > b { a } else { b })
                }
                Step::Least(sources) => {
                    each(sources).fold(f64::INFINITY, |a, b| if a < b { a } else { b })
                }
            };
            values.push(value);
        }

        let (mut size, mut error) = (0.0f64, 0.0f64);
        for end in ends.iter().filter(|end| !end.is_trap()) {
            (size, error) = (size.max(end.value.abs()), error.max(end.error));
        }
        let Path { roundings, gains, missing } = self.worst;
        error += roundings * f64::EPSILON / 2.0 * (size + gains) + missing * LARGEST_VALUE;
        let worth = |&place: &u32| Worth { value: values[place as usize], error };
        let results: Vec<Worth> = self.results.iter().map(worth).collect();
        results.iter().all(|it| error <= LOOSEST * it.value.abs().max(1.0)).then_some(results)
    }
}
