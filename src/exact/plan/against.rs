//! Lets one walk over the faces compare a pool with another's highest or lowest die.
//!
//! As a number, the `highest(1, b)` of `count(a > highest(1, b))` would have to be known first,
//! which takes a walk for each value that it can have.

use rustc_hash::FxHashMap;

use super::Planner;
use crate::lang::ir::{DieRule, Expr, Kind, Mapper, Pool, Query, Slot, Stmt};
use crate::lang::ops::Test;
use crate::lang::pool_op::{Filter, Keep, PoolOp};
use crate::lang::reading::{Reading, Score};
use crate::lang::throw::Explosion;

impl Planner<'_> {
    pub(super) fn compare_in_the_walk(&self, stmts: &mut [Stmt], value: &mut Expr) {
        let mut pools = Pools::default();
        for stmt in stmts {
            if !pools.0.is_empty() {
                *stmt = stmt.map_children(&mut pools);
            }
            if let Stmt::Bind(slot, pool, _) = stmt
                && !self.is_mutable(*slot)
            {
                let known = Known {
                    is_positive: pools.is_positive(pool),
                    is_single: pools.is_single(pool),
                };
                pools.0.insert(*slot, known);
            }
        }
        *value = pools.expr(value);
    }
}

/// The pools that are bound so far.
#[derive(Default)]
struct Pools(FxHashMap<Slot, Known>);

struct Known {
    is_positive: bool,
    is_single: bool,
}

impl Pools {
    /// Whether all its dice are surely above zero.
    fn is_positive(&self, pool: &Pool) -> bool {
        match pool {
            Pool::Dice(_, DieRule::Fixed(throw), _) => {
                let penalty = i64::from(matches!(throw.explode, Some((Explosion::Penetrate, _))));
                throw.faces.lowest() > penalty && throw.max > 0
            }
            Pool::Var(slot) => self.0.get(slot).is_some_and(|it| it.is_positive),
            Pool::Union(parts) => parts.iter().all(|part| self.is_positive(part)),
            Pool::Op(op) => self.is_positive(op.pools().0),
            Pool::Draw(_, bag, _) => self.is_positive(bag),
            Pool::Range(first, _) => first.constant().is_some_and(|first| first > 0),
            Pool::Of(_, item) => match &item.kind {
                Kind::Read(query)
                    if let Query::Read(Reading::SUM, dice @ Pool::Dice(count, ..)) = &**query =>
                {
                    count.constant().is_some_and(|count| count > 0) && self.is_positive(dice)
                }
                _ => item.constant().is_some_and(|face| face > 0),
            },
            _ => false,
        }
    }

    /// Whether it surely has one die at most.
    fn is_single(&self, pool: &Pool) -> bool {
        match pool {
            Pool::Op(PoolOp::Keep(_, Keep::Highest(k) | Keep::Lowest(k))) => {
                k.constant() == Some(1)
            }
            Pool::Var(slot) => self.0.get(slot).is_some_and(|it| it.is_single),
            _ => false,
        }
    }

    /// The dice of `pool` that pass, if the test is against such a die.
    fn passing(&self, pool: &Pool, test: &Test<Expr>) -> Option<Pool> {
        let Kind::Read(query) = &test.value.kind else { return None };
        let Query::Read(Reading::SUM, other) = &**query else { return None };
        let is_bound = test.value.facts.reads.iter().any(|slot| self.0.contains_key(slot));
        let [pool, other] = [pool, other].map(|it| Box::new(it.clone()));
        (is_bound && self.is_single(&other) && self.is_positive(&pool))
            .then(|| Pool::Op(PoolOp::Against(pool, test.compare, other)))
    }
}

impl Mapper for Pools {
    fn expr(&mut self, expr: &Expr) -> Expr {
        if !expr.facts.reads.iter().any(|slot| self.0.contains_key(slot)) {
            return expr.clone();
        }
        let expr = expr.map_children(self);
        if let Kind::Read(query) = &expr.kind
            && let Query::Read(Reading::Additive(Score::Successes(test, None)), pool) = &**query
            && let Some(passing) = self.passing(pool, test)
        {
            return Expr::read(Query::Read(Reading::SIZE, passing), expr.span);
        }
        expr
    }

    fn pool(&mut self, pool: &Pool) -> Pool {
        let pool = pool.map_children(self);
        match &pool {
            Pool::Op(PoolOp::Only(dice, Filter::Test(test))) => {
                self.passing(dice, test).unwrap_or(pool)
            }
            _ => pool,
        }
    }
}
