//! How large a value could be, which bounds how far an unresolved tail can move a mean.
//!
//! An explosion is taken as far as all but e^-115 of its rolls go, and even a value at the limit of
//! 64 bits cannot make so few plays matter. A variable that a loop multiplies is at that limit, and
//! so is one that it adds to any number of times.

use rustc_hash::FxHashMap;

use crate::base::fraction::Fraction;
use crate::lang::ir::{
    DieRule, Expr, Kind, Level, Loop, LoopKind, Pool, Query, Sides, Slot, Stmt, written,
};
use crate::lang::ops::{Binary, Unary};
use crate::lang::pool_op::{Keep, PoolOp};
use crate::lang::throw::{Explosion, Throw};

/// A play that went further would overflow.
const LIMIT: f64 = i64::MAX as f64;
const RAREST_EXPONENT: f64 = 115.0;
/// A variable that is not added to has mostly reached its full size after so many passes.
const FIRST_PASSES: usize = 2;
/// So many guesses are made at what a pass adds to a variable, before it is put at the limit.
const GUESSES: usize = 3;
const MOST_ROUNDS: usize = 8;
/// Each loop runs its body several times, so in one that lies deeper all is put at the limit.
const DEEPEST_LOOP: usize = 3;

/// For a loop that may make any number of passes.
pub(crate) const ANY_PASSES: f64 = LIMIT;

/// The most that the size of `expr` can be, if no loop without a count makes more than `open_passes`.
pub(crate) fn size(expr: &Expr, open_passes: f64) -> f64 {
    Sizes { open_passes, ..Sizes::default() }.expr(expr)
}

/// The same for each variable that some statements set.
pub(crate) fn of_variables(stmts: &[Stmt], open_passes: f64) -> FxHashMap<Slot, f64> {
    let mut sizes = Sizes { open_passes, ..Sizes::default() };
    sizes.run(stmts);
    sizes.numbers
}

/// Bounds on a pool: on how many dice it has, and on the sum of their sizes.
#[derive(Clone, Copy, Default, PartialEq)]
struct PoolSize {
    count: f64,
    total: f64,
    /// The size of any one die.
    face: f64,
}

impl PoolSize {
    fn alike(count: f64, face: f64) -> Self {
        Self { count, total: count * face, face }
    }

    fn raise(&mut self, other: Self) {
        self.count = self.count.max(other.count).min(LIMIT);
        self.total = self.total.max(other.total).min(LIMIT);
        self.face = self.face.max(other.face).min(LIMIT);
    }

    /// Puts at the limit whatever has grown.
    fn widen(&mut self, before: Self) {
        let widened = |now: f64, before: f64| if now > before { LIMIT } else { now };
        self.count = widened(self.count, before.count);
        self.total = widened(self.total, before.total);
        self.face = widened(self.face, before.face);
    }

    fn at_most(self, count: f64) -> Self {
        Self { count: self.count.min(count), total: self.total.min(count * self.face), ..self }
    }

    /// With the extra rolls of dice that stop with at least this chance.
    fn exploded(self, style: Explosion, stops: f64) -> Self {
        // Chernoff: for any t below 1, n dice that each explode with the chance q do so more than k
        // times with a chance below ((1 - q) / (1 - q^(1 - t)))^n q^(t k).
        let rarity = -(-stops).ln_1p();
        let bound = |t: f64| {
            let spread = self.count * (stops / -(-(1.0 - t) * rarity).exp_m1()).ln();
            ((RAREST_EXPONENT + spread) / (t * rarity)).abs()
        };
        let extra = match style {
            Explosion::Once => self.count,
            _ => bound(0.5).min(bound(0.9)).min(LIMIT),
        };
        let all = Self::alike(self.count + extra, self.face + 1.0);
        match style {
            Explosion::Compound => Self { count: self.count, total: all.total, face: all.total },
            _ => all,
        }
    }
}

#[derive(Default)]
struct Sizes {
    open_passes: f64,
    numbers: FxHashMap<Slot, f64>,
    pools: FxHashMap<Slot, PoolSize>,
    /// How many loops are around the code at hand.
    depth: usize,
}

impl Sizes {
    fn expr(&mut self, expr: &Expr) -> f64 {
        let size = match &expr.kind {
            Kind::Const(value) => (*value as f64).abs(),
            Kind::Var(slot) => self.numbers.get(slot).copied().unwrap_or(0.0),
            Kind::Unary(Unary::Not, _) | Kind::All(_) | Kind::Any(_) => 1.0,
            Kind::Unary(_, operand) => self.expr(operand),
            Kind::Chain(first, rest) => {
                let first = self.expr(first);
                rest.iter().fold(first, |left, (op, right)| self.apply(*op, left, right))
            }
            Kind::If(arms, otherwise) => {
                self.largest(arms.iter().map(|(_, value)| value).chain([otherwise]))
            }
            Kind::Match(_, arms, otherwise) => {
                self.largest(arms.iter().map(|arm| &arm.value).chain([otherwise]))
            }
            Kind::Block(stmts, value) => {
                self.run(stmts);
                self.expr(value)
            }
            Kind::Tuple(_) => LIMIT,
            Kind::Read(query) => {
                let (Query::Read(_, pool) | Query::Beats(pool, _)) = &**query;
                let dice = self.pool(pool);
                match &**query {
                    Query::Read(reading, _) => reading.largest(dice.count, dice.total),
                    Query::Beats(..) => dice.count,
                }
            }
        };
        size.min(LIMIT)
    }

    fn apply(&mut self, op: Binary, left: f64, operand: &Expr) -> f64 {
        let right = self.expr(operand);
        let size = match op {
            Binary::Add | Binary::Subtract => left + right,
            Binary::Multiply => left * right,
            Binary::DivideDown | Binary::DivideUp | Binary::DivideNearest => {
                let shrinks = operand.constant().is_some() && left < LIMIT;
                if shrinks { left / right.max(1.0) + 1.0 } else { left }
            }
            Binary::Remainder => right,
            Binary::Min | Binary::Max => left.max(right),
            Binary::Compare(_) => 1.0,
            Binary::Rank | Binary::Item => left,
        };
        size.min(LIMIT)
    }

    fn largest<'e>(&mut self, exprs: impl Iterator<Item = &'e Expr>) -> f64 {
        exprs.map(|expr| self.expr(expr)).fold(0.0, f64::max)
    }

    fn pool(&mut self, pool: &Pool) -> PoolSize {
        match pool {
            Pool::Dice(count, rule, _) => {
                let count = self.expr(count);
                self.thrown(count, rule)
            }
            Pool::Of(count, item) => PoolSize::alike(self.expr(count), self.expr(item)),
            Pool::Var(slot) => self.pools.get(slot).copied().unwrap_or_default(),
            Pool::Union(pools) => pools.iter().fold(PoolSize::default(), |all, pool| {
                let PoolSize { count, total, face } = self.pool(pool);
                PoolSize {
                    count: all.count + count,
                    total: all.total + total,
                    face: all.face.max(face),
                }
            }),
            Pool::Range(first, count) => {
                let count = self.expr(count);
                PoolSize::alike(count, self.expr(first) + count)
            }
            Pool::Op(PoolOp::Keep(pool, Keep::Highest(kept) | Keep::Lowest(kept)))
            | Pool::Draw(kept, pool, _) => self.pool(pool).at_most(self.expr(kept)),
            Pool::Chosen(chosen) => PoolSize::alike(chosen.most_dice as f64, chosen.largest as f64),
            Pool::Op(op) => self.pool(op.pools().0),
            Pool::Map(pool, table) => {
                let sizes = table.values.iter().flatten().map(|&value| (value as f64).abs());
                PoolSize::alike(self.pool(pool).count, sizes.fold(0.0, f64::max))
            }
            Pool::NextSubset(pool, _) => self.pool(pool),
        }
    }

    fn thrown(&mut self, count: f64, rule: &DieRule) -> PoolSize {
        let ends = |low: i64, high: i64| (low as f64).abs().max((high as f64).abs());
        let (face, explosion) = match rule {
            DieRule::Fixed(throw) => {
                let (low, high) = (throw.faces.lowest(), throw.faces.highest());
                let clamped = |face: i64| face.clamp(throw.min, throw.max);
                let face = ends(low, high).max(ends(clamped(low), clamped(high)));
                (face, throw.explode.map(|(style, _)| (style, least_chance_to_stop(throw))))
            }
            DieRule::Computed(parts) => {
                let (sides, rules) = &**parts;
                let (face, rarest) = match sides {
                    Sides::Listed(faces) => {
                        let rarest = Fraction::new(1, faces.total().clone()).to_f64();
                        (ends(faces.lowest(), faces.highest()), rarest)
                    }
                    Sides::Computed(sides) => {
                        let sides = self.expr(sides);
                        (sides, 1.0 / sides.max(1.0))
                    }
                };
                let stops = if rules.reroll_once.is_empty() { rarest } else { rarest * rarest };
                let face = face.max(self.largest(rules.min.iter().chain(&rules.max)));
                (face, rules.explode.as_ref().map(|(style, _)| (*style, stops)))
            }
        };
        let dice = PoolSize::alike(count, face);
        explosion.map_or(dice, |(style, stops)| dice.exploded(style, stops))
    }

    fn run(&mut self, stmts: &[Stmt]) {
        for stmt in stmts {
            match stmt {
                Stmt::Set(slot, value) => {
                    let size = self.expr(value);
                    self.raise(*slot, size);
                }
                Stmt::Bind(slot, pool, _) => {
                    let dice = self.pool(pool);
                    self.pools.entry(*slot).or_default().raise(dice);
                }
                Stmt::If(arms, otherwise) => {
                    for body in arms.iter().map(|(_, body)| body).chain([otherwise]) {
                        self.run(body);
                    }
                }
                Stmt::Loop(source) => self.repeat(source),
                Stmt::Discard | Stmt::Choose(_) => {}
            }
        }
    }

    /// Looks for a gain for each variable that no pass exceeds. Sizes are convex in each other, so
    /// a gain that holds for the first pass and for the last holds for all.
    fn repeat(&mut self, source: &Loop) {
        let passes = match source.kind {
            LoopKind::Counted => self.expr(&source.again),
            LoopKind::Tested | LoopKind::Forever => self.open_passes,
        };
        let changed = source.changed();
        for &slot in &changed {
            self.raise(slot, 0.0);
        }
        if self.depth >= DEEPEST_LOOP || !self.finds_gains(source, &changed, passes) {
            for &slot in &changed {
                self.raise(slot, LIMIT);
                self.pools.entry(slot).and_modify(|dice| dice.raise(PoolSize::alike(LIMIT, LIMIT)));
            }
            self.pass(source);
        }
    }

    fn finds_gains(&mut self, source: &Loop, changed: &[Slot], passes: f64) -> bool {
        for _ in 0..FIRST_PASSES {
            self.pass(source);
        }
        let starts: Vec<f64> = changed.iter().map(|slot| self.numbers[slot]).collect();
        let mut gains = vec![0.0; changed.len()];
        for round in 0..MOST_ROUNDS {
            let last = |place: usize, gain: f64| (starts[place] + passes * gain).min(LIMIT);
            for (place, &slot) in changed.iter().enumerate() {
                self.numbers.insert(slot, last(place, gains[place]));
            }
            let pools: Vec<_> = changed.iter().map(|slot| self.pools.get(slot).copied()).collect();
            self.pass(source);
            let mut holds = true;
            for (slot, before) in changed.iter().zip(pools) {
                if let Some((dice, before)) = self.pools.get_mut(slot).zip(before) {
                    holds &= *dice == before;
                    dice.widen(before);
                }
            }
            for (place, slot) in changed.iter().enumerate() {
                let gain = self.numbers[slot] - last(place, gains[place]);
                if gain > gains[place] {
                    // With room to spare, so that rounding does not call for another round.
                    gains[place] = if round < GUESSES { 1.01 * gain } else { LIMIT };
                    holds = false;
                }
            }
            if holds {
                return true;
            }
        }
        false
    }

    fn pass(&mut self, source: &Loop) {
        // What is declared in the body starts afresh.
        for slot in written(|visit| source.parts(Level::default(), visit)) {
            if slot >= source.first_own {
                self.numbers.remove(&slot);
                self.pools.remove(&slot);
            }
        }
        self.depth += 1;
        self.run(&source.body);
        self.depth -= 1;
    }

    fn raise(&mut self, slot: Slot, size: f64) {
        let known = self.numbers.entry(slot).or_default();
        *known = known.max(size);
    }
}

/// The chance that a roll ends on a face that does not explode, at once or after one reroll.
fn least_chance_to_stop(throw: &Throw) -> f64 {
    let mut chance = 0.0;
    for run in throw.pieces() {
        let share = Fraction::new(run.mass(), throw.faces.total().clone()).to_f64();
        if !throw.explodes(run.first) && !throw.rerolls(run.first) {
            chance += if throw.rerolls_once(run.first) { share * share } else { share };
        }
    }
    chance.min(1.0)
}
