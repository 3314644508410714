//! Throws a pool of records as just the fields that are read from it.
//!
//! Five cards fall in millions of ways, but their suits in 56. With one field, the dice are thrown
//! with that field for their faces. Sums of several fields are added up die by die. Any other hand
//! is split: first how many cards each suit has, and then which ranks.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{MAX_ARRANGED, Planner};
use crate::base::cost;
use crate::base::fault::{Result, Site, Span};
use crate::lang::ir::{
    DieRule, Expr, Kind, Loop, LoopKind, Mapper, Pool, Query, Slot, Stmt, Table,
};
use crate::lang::ops::{Binary, Compare, Test, Unary};
use crate::lang::passes::rewrite::uses;
use crate::lang::pool_op::{Filter, PoolOp};
use crate::lang::reading::{Reading, Score};

/// A hand is not split into more classes than this.
const MOST_CLASSES: usize = 64;

impl Planner<'_> {
    pub(super) fn split_fields(
        &mut self,
        mut stmts: Vec<Stmt>,
        value: &mut Expr,
    ) -> Result<Vec<Stmt>> {
        if stmts.len() > MAX_ARRANGED {
            return Ok(stmts);
        }
        for stmt in &mut stmts {
            let mut nothing = Expr::number(0, value.span);
            if let Stmt::Loop(source) = stmt {
                source.body =
                    self.split_fields(std::mem::take(&mut source.body), &mut source.again)?;
                continue;
            }
            for body in stmt.bodies_mut() {
                *body = self.split_fields(std::mem::take(body), &mut nothing)?;
            }
        }
        // From the last, since a later pool may be made of an earlier one.
        for index in (0..stmts.len()).rev() {
            let Stmt::Bind(slot, pool, site) = stmts[index].clone() else { continue };
            let all_uses = uses(slot, &stmts[index + 1..], value);
            if self.is_mutable(slot) || !all_uses.iter().any(|it| it.is_listed) || !is_flat(&pool) {
                continue;
            }
            let mut reads = Reads { slot, bag: self.bag_of(&pool), ..Reads::default() };
            self.meter.spend(cost::PLAN_NODE * 10.0 * (stmts.len() - index) as f64)?;
            reads.rewrite(&mut stmts[index + 1..], value);
            if reads.count < all_uses.len() {
                continue;
            }
            let mut before = Vec::new();
            let are_sums = reads.count == reads.sum_count
                && leaves(&pool).iter().all(|it| !matches!(it, Pool::Draw(..)));
            if reads.tables.len() > 1 && are_sums {
                reads.totals = self.add_up(&pool, &reads.sums, site, &mut before);
            } else {
                reads.pools = self.field_pools(&pool, &reads.tables, site, &mut before);
            }
            reads.rewrite(&mut stmts[index + 1..], value);
            stmts.splice(index..=index, before);
        }
        Ok(stmts)
    }

    fn bag_of(&self, pool: &Pool) -> Option<Pool> {
        let Pool::Draw(_, bag, _) = pool else { return None };
        let can_change = bag.facts().reads.iter().any(|&slot| self.is_mutable(slot));
        (!can_change).then(|| Pool::clone(bag))
    }

    /// A variable for each sum, and a loop for each kind of die.
    fn add_up(
        &mut self,
        pool: &Pool,
        sums: &IndexSet<Sum>,
        site: Site,
        out: &mut Vec<Stmt>,
    ) -> Vec<Slot> {
        let span = site.0;
        let totals: Vec<Slot> = sums.iter().map(|_| self.new_variable()).collect();
        let add = |slot: Slot, term| {
            Stmt::Set(slot, Expr::binary(Expr::var(slot, span), Binary::Add, term, span))
        };
        out.extend(totals.iter().map(|&slot| Stmt::Set(slot, Expr::number(0, span))));
        for leaf in leaves(pool) {
            let read = |(score, table): &Sum, dice: Pool| {
                Expr::read(Query::Read(Reading::Additive(score.clone()), mapped(dice, table)), span)
            };
            let Some((count, die)) = like_dice(leaf, span) else {
                out.extend(
                    sums.iter().zip(&totals).map(|(sum, &slot)| add(slot, read(sum, leaf.clone()))),
                );
                continue;
            };
            let (left, face) = (self.new_variable(), self.new_slot());
            let one = Pool::Of(Expr::number(1, span), Expr::var(face, span));
            let mut body = vec![Stmt::Set(face, die)];
            body.extend(
                sums.iter().zip(&totals).map(|(sum, &slot)| add(slot, read(sum, one.clone()))),
            );
            let again = Expr::var(left, span);
            body.push(Stmt::Set(
                left,
                Expr::binary(again.clone(), Binary::Subtract, Expr::number(1, span), span),
            ));
            let passes =
                Loop { body, again: again.clone(), kind: LoopKind::Counted, first_own: face, site };
            out.push(Stmt::Set(left, Expr::unary(Unary::Count, count, span)));
            out.push(Stmt::If(vec![(again, vec![Stmt::Loop(Box::new(passes))])], Vec::new()));
        }
        totals
    }

    /// A bound pool for each table.
    fn field_pools(
        &mut self,
        pool: &Pool,
        tables: &IndexSet<Arc<Table>>,
        site: Site,
        out: &mut Vec<Stmt>,
    ) -> Vec<Slot> {
        let mut parts = vec![Vec::new(); tables.len()];
        for leaf in leaves(pool) {
            let pools = match leaf {
                _ if tables.len() == 1 => vec![thrown_as(leaf, &tables[0], site.0)],
                Pool::Draw(..) if let Some(pools) = self.split(leaf, tables, site, out) => pools,
                _ if leaf.facts().rolls => {
                    let whole = self.bind(leaf.clone(), site, out);
                    tables.iter().map(|table| mapped(Pool::Var(whole), table)).collect()
                }
                _ => tables.iter().map(|table| mapped(leaf.clone(), table)).collect(),
            };
            parts.iter_mut().zip(pools).for_each(|(parts, pool)| parts.push(pool));
        }
        parts.into_iter().map(|parts| self.bind(Pool::Union(parts), site, out)).collect()
    }

    /// Draws the classes that all the tables but the finest tell apart, and then within each class.
    fn split(
        &mut self,
        draw: &Pool,
        tables: &IndexSet<Arc<Table>>,
        site: Site,
        out: &mut Vec<Stmt>,
    ) -> Option<Vec<Pool>> {
        let Pool::Draw(_, bag, label) = draw else { return None };
        let finest =
            tables.iter().max_by_key(|it| it.values.iter().collect::<IndexSet<_>>().len())?;
        let mut classes = IndexSet::<Vec<Option<i64>>>::new();
        let class_of = finest.with(|(die, _)| {
            let values = tables.iter().map(|it| it.get(die).filter(|_| it != finest)).collect();
            Some(classes.insert_full(values).0 as i64)
        });
        if classes.len() > MOST_CLASSES {
            return None;
        }
        let span = site.0;
        let drawn = Pool::Var(self.bind(thrown_as(draw, &class_of, span), site, out));
        let within = |class: i64| {
            let is_own = Test { compare: Compare::Equal, value: Expr::number(class, span) };
            let count =
                Query::Read(Reading::Additive(Score::Successes(is_own, None)), drawn.clone());
            let members = class_of.with(|(die, own)| (own == Some(class)).then_some(die));
            let bag = Box::new(mapped(Pool::clone(bag), &Arc::new(members)));
            thrown_as(&Pool::Draw(Expr::read(count, span), bag, *label), finest, span)
        };
        let pool = |(place, table): (usize, &Arc<Table>)| match table == finest {
            true => Pool::Union((0..classes.len() as i64).map(within).collect()),
            false => {
                let values = classes.iter().map(|class| class[place]).collect();
                mapped(drawn.clone(), &Arc::new(Table { first: 0, values }))
            }
        };
        Some(tables.iter().enumerate().map(pool).collect())
    }

    fn bind(&mut self, pool: Pool, site: Site, out: &mut Vec<Stmt>) -> Slot {
        let slot = self.new_slot();
        out.push(Stmt::Bind(slot, pool, site));
        slot
    }
}

type Sum = (Score<Expr>, Arc<Table>);

/// Finds how the pool in a slot is read. Once it has been given what to put there, it does so.
#[derive(Default)]
struct Reads {
    slot: Slot,
    /// The pool that its dice were drawn from, if that cannot change.
    bag: Option<Pool>,
    tables: IndexSet<Arc<Table>>,
    sums: IndexSet<Sum>,
    /// The uses through a table, and how many of them are sums.
    count: usize,
    sum_count: usize,
    /// A slot for each of the tables, or for each of the sums.
    pools: Vec<Slot>,
    totals: Vec<Slot>,
}

impl Reads {
    fn rewrite(&mut self, stmts: &mut [Stmt], value: &mut Expr) {
        let copies = self.stmts(stmts);
        stmts.iter_mut().zip(copies).for_each(|(stmt, copy)| *stmt = copy);
        *value = self.expr(value);
    }

    /// If a pool is the slot's, through one table or several.
    fn table_of(&self, pool: &Pool) -> Option<Arc<Table>> {
        let Pool::Map(from, table) = pool else { return None };
        if **from == Pool::Var(self.slot) {
            return Some(Arc::clone(table));
        }
        Some(Arc::new(self.table_of(from)?.with(|(_, value)| table.get(value?))))
    }
}

impl Mapper for Reads {
    fn expr(&mut self, expr: &Expr) -> Expr {
        if !expr.reads(self.slot) {
            return expr.clone();
        }
        if let Kind::Read(query) = &expr.kind
            && let Query::Read(reading @ Reading::Additive(score), pool) = &**query
            && reading.operands().all(|it| it.constant().is_some())
            && let Some(table) = self.table_of(pool)
        {
            self.sum_count += 1;
            if let Some(&total) = self.totals.get(self.sums.insert_full((score.clone(), table)).0) {
                return Expr::var(total, expr.span);
            }
        }
        expr.map_children(self)
    }

    fn pool(&mut self, pool: &Pool) -> Pool {
        // The field of what is left in the bag is what is left of that field.
        if let Pool::Map(from, table) = pool
            && let Pool::Op(PoolOp::Without(bag, taken)) = &**from
            && (self.bag.as_ref(), &**taken) == (Some(&**bag), &Pool::Var(self.slot))
        {
            let [bag, taken] = [bag, taken].map(|it| Box::new(mapped(Pool::clone(it), table)));
            return Pool::Op(PoolOp::Without(bag, Box::new(self.pool(&taken))));
        }
        let Some(table) = self.table_of(pool) else { return pool.map_children(self) };
        self.count += 1;
        let place = self.tables.insert_full(table).0;
        self.pools.get(place).map_or_else(|| pool.clone(), |&slot| Pool::Var(slot))
    }
}

pub(super) fn leaves(pool: &Pool) -> Vec<&Pool> {
    if let Pool::Union(parts) = pool { parts.iter().flat_map(leaves).collect() } else { vec![pool] }
}

/// Whether no operator picks among its dice after they are rolled.
fn is_flat(pool: &Pool) -> bool {
    let is_plain = |leaf: &&Pool| match leaf {
        Pool::Dice(_, DieRule::Fixed(throw), _) => !throw.adds_dice(),
        _ => matches!(leaf, Pool::Of(..) | Pool::Draw(..)),
    };
    leaves(pool).iter().all(|leaf| is_plain(leaf) || !leaf.facts().rolls && !leaf.facts().loops)
}

fn mapped(pool: Pool, table: &Arc<Table>) -> Pool {
    Pool::Map(Box::new(pool), Arc::clone(table))
}

/// How many dice a leaf has, and one of them.
fn like_dice(leaf: &Pool, span: Span) -> Option<(Expr, Expr)> {
    match leaf {
        Pool::Of(count, item) => Some((count.clone(), item.clone())),
        Pool::Dice(count, rule, label) => {
            let one = Pool::Dice(Expr::number(1, span), rule.clone(), *label);
            Some((count.clone(), Expr::read(Query::Read(Reading::SUM, one), span)))
        }
        _ => None,
    }
}

/// A leaf whose dice show what a table makes of them.
fn thrown_as(leaf: &Pool, table: &Table, span: Span) -> Pool {
    // A die that the table leaves out shows a number that no other has, until it is filtered out.
    let used: IndexSet<i64> = table.values.iter().flatten().copied().collect();
    let unused = (0..).find(|number| !used.contains(number)).unwrap_or_default();
    let thrown = match (leaf, like_dice(leaf, span)) {
        (_, Some((count, die))) => Pool::Of(count, table.look_up(die, unused)),
        (Pool::Draw(count, bag, label), _) => {
            let filled = Arc::new(table.with(|(_, value)| value.or(Some(unused))));
            Pool::Draw(count.clone(), Box::new(mapped(Pool::clone(bag), &filled)), *label)
        }
        _ => return mapped(leaf.clone(), &Arc::new(table.clone())),
    };
    if !table.values.contains(&None) {
        return thrown;
    }
    let is_kept = Test { compare: Compare::NotEqual, value: Expr::number(unused, span) };
    Pool::Op(PoolOp::Only(Box::new(thrown), Filter::Test(is_kept)))
}
