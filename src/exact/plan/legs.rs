//! Throws a pool in legs, where one statement after another counts its faces.
//!
//! A leg walks the faces just far enough to answer one statement. All that a state then keeps of the
//! pool is its place in the walk, such as how many dice are left.

use std::rc::Rc;

use super::Planner;
use super::steps::{Ask, Joint, Leg};
use crate::lang::ir::{Expr, Kind, Part, Pool, Query};
use crate::lang::pool_op::PoolOp;
use crate::lang::reading::{Reading, Score};

/// Fewer counts than this are best found together, which can also be done with rounding.
pub(super) const LEAST_LEGS: usize = 4;

/// Whether it asks, anywhere, about just the dice that pass a test.
pub(super) fn counts_faces(expr: &Expr) -> bool {
    let mut found = matches!(&expr.kind, Kind::Read(query) if is_about_faces(query));
    expr.kind
        .parts(&mut |part| found = found || matches!(part, Part::Expr(it, _) if counts_faces(it)));
    found
}

fn is_about_faces(query: &Query) -> bool {
    matches!(
        query,
        Query::Read(Reading::Additive(Score::Successes(_, None)), _)
            | Query::Read(_, Pool::Op(PoolOp::Only(..)))
    )
}

impl Planner<'_> {
    /// A joint throw for each leg, or else the whole one, with the statement that it goes before.
    /// `needs` has each statement that is the first to need some asks, and how many those are.
    pub(super) fn in_legs(
        &mut self,
        whole: Joint,
        at: usize,
        needs: &[(usize, usize)],
    ) -> Vec<(usize, Joint)> {
        let mut rest = &whole.asks[..];
        let shares: Vec<&[Ask]> =
            needs.iter().filter_map(|need| rest.split_off(..need.1)).collect();
        let counts = |asks: &&&[Ask]| asks.iter().flat_map(|ask| &ask.query).any(is_about_faces);
        if shares.iter().filter(counts).count() < LEAST_LEGS {
            return vec![(at, whole)];
        }
        let sizes = shares.iter().map(|asks| asks.len()).collect();
        let mut leg = Leg::First(Rc::new(whole.clone()), sizes);
        let mut joints = Vec::new();
        for (asks, &(before, _)) in shares.into_iter().zip(needs) {
            let (before, reads) = match leg {
                Leg::First(..) => (at, whole.reads.clone()),
                Leg::From(place) => (before, vec![place]),
            };
            let place = self.new_slot();
            let mut asks = asks.to_vec();
            // The walk gives the place as one more answer, so the query is only a stand-in.
            asks.push(Ask {
                slot: place,
                query: Some(Query::Read(Reading::SIZE, Pool::Union(Vec::new()))),
            });
            let joint = Joint::new(whole.id, Vec::new(), asks, None, whole.span);
            joints.push((before, Joint { reads, leg: Some(leg), ..joint }));
            leg = Leg::From(place);
        }
        joints
    }
}
