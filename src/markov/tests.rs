//! Each method against a closed form, on chains that no program made.

use dashu_ratio::RBig;

use super::{Chain, Counts, Depth, Endings, Move, Status};
use crate::base::meter::Meter;
use crate::base::weights::totals::ratio;

const UP: u8 = 1;
const DOWN: u8 = 2;

/// A walk on 0 to `top` that goes up with the chance 1/3, and counts its steps in each counter.
/// Without ends, a step past either side stays where it is.
fn walk(start: usize, top: usize, has_ends: bool, counters: usize) -> Chain {
    let mut chain = Chain::new(counters, 1u8.into());
    let is_end = |node| has_ends && (node == 0 || node == top);
    for node in 0..=top {
        chain.add_node(if is_end(node) { Status::Ended } else { Status::Unexplored }, 0);
    }
    chain.add_start(start, Counts::from_elem(0, counters), 1u8.into());
    let added = Counts::from_elem(1, counters);
    let step = |weight: u8| Move {
        weight: weight.into(),
        total: (UP + DOWN).into(),
        added: added.clone(),
    };
    for node in (0..=top).filter(|&node| !is_end(node)) {
        chain.connect(node, [(node.saturating_sub(1), step(DOWN)), (top.min(node + 1), step(UP))]);
    }
    chain
}

fn chance(endings: &Endings, is_wanted: impl Fn(usize, &[i64]) -> bool) -> RBig {
    let rows = endings.rows.iter().filter(|((node, counts), _)| is_wanted(*node, counts));
    ratio(&rows.map(|(_, weight)| weight).sum(), &endings.total)
}

#[track_caller]
fn assert_just_below(bound: RBig, truth: &RBig) {
    assert!(bound <= *truth && (truth - &bound).to_f64().value() < 1e-15, "{bound} for {truth}");
}

fn fraction(numerator: u64, denominator: u64) -> RBig {
    ratio(&numerator.into(), &denominator.into())
}

#[test]
fn a_gambler_wins_as_the_formula_of_ruin_says() {
    let meter = Meter::new(1.0, &|_| true);
    for (start, top) in [(1, 2), (3, 7), (20, 40)] {
        let (chain, truth) =
            (walk(start, top, true, 0), fraction((1 << start) - 1, (1 << top) - 1));
        let (components, wins) = (chain.components(), |node, _: &[i64]| node == top);
        assert_eq!(chance(&chain.absorb(&components, &meter).unwrap(), wins), truth);
        assert_just_below(chance(&chain.drain(&components, &meter).unwrap(), wins), &truth);
    }
}

#[test]
fn a_walk_between_two_squares_has_a_geometric_length() {
    let (meter, depth) = (
        Meter::new(1.0, &|_| true),
        Depth { cut: 1e-20, may_sketch: false, is_for_summary: false },
    );
    for (counters, is_exact) in [(1, true), (1, false), (2, true), (2, false)] {
        let chain = walk(1, 3, true, counters);
        let endings = chain.unroll(&chain.components(), depth, is_exact, &meter).unwrap();
        // Each way up and back has the chance 2/9.
        for trips in 0..8 {
            let is_ruin = |node, counts: &[i64]| node == 0 && counts[0] == 2 * i64::from(trips) + 1;
            let truth = fraction(2 * 2u64.pow(trips), 3 * 9u64.pow(trips));
            assert_just_below(chance(&endings, is_ruin), &truth);
        }
    }
}

#[test]
fn the_long_run_of_a_walk_halves_at_each_step_up() {
    let (meter, top) = (Meter::new(1.0, &|_| true), 12);
    let chain = walk(5, top, false, 0);
    let components = chain.components();
    let exact = chain.long_run(&components, &meter).unwrap();
    let rounded = chain.rounded_long_run(&components, &meter).unwrap();
    for square in 0..=top {
        let truth = fraction(1 << (top - square), (2 << top) - 1);
        assert_eq!(chance(&exact, |node, _| node == square), truth);
        assert_just_below(chance(&rounded, |node, _| node == square), &truth);
    }
    assert!(chain.absorb(&components, &meter).unwrap().never.is_one());
}
