//! How large a value could be, which bounds how far an unresolved tail can move a mean.

use rustc_hash::FxHashMap;

use crate::lang::ir::{DieRule, Expr, Kind, Pool, Query, Sides, Slot, Stmt};
use crate::lang::ops::{Binary, Keep, Reading, Unary};

/// The most that the size of `expr` can be, if no explosion or loop gets further than `reach`.
pub(super) fn size(expr: &Expr, reach: f64) -> f64 {
    Sizes { reach, numbers: FxHashMap::default(), pools: FxHashMap::default() }.expr(expr)
}

/// The same, with nothing counted for explosions.
pub(super) fn plain_size(expr: &Expr) -> f64 {
    size(expr, 0.0)
}

/// Bounds on a pool.
#[derive(Clone, Copy, Default)]
struct Dice {
    count: f64,
    face: f64,
    explodes: bool,
}

struct Sizes {
    reach: f64,
    numbers: FxHashMap<Slot, f64>,
    pools: FxHashMap<Slot, Dice>,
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
                rest.iter().fold(first, |left, (op, right)| apply(*op, left, self.expr(right)))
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
            Kind::Read(query) => {
                let (Query::Read(_, pool) | Query::Beats(pool, _)) = &**query;
                let dice = self.pool(pool);
                let each =
                    if matches!(**query, Query::Read(Reading::Sum, _)) { dice.face } else { 1.0 };
                dice.count * each + if dice.explodes { self.reach } else { 0.0 }
            }
        };
        // A play that went further would overflow.
        size.min(i64::MAX as f64)
    }

    fn largest<'e>(&mut self, exprs: impl Iterator<Item = &'e Expr>) -> f64 {
        exprs.map(|expr| self.expr(expr)).fold(0.0, f64::max)
    }

    fn pool(&mut self, pool: &Pool) -> Dice {
        match pool {
            Pool::Dice(count, rule, _) => {
                let ends = |low: i64, high: i64| (low as f64).abs().max((high as f64).abs());
                let (face, explodes) = match rule {
                    DieRule::Fixed(throw) => {
                        let clamped = |face: i64| face.clamp(throw.min, throw.max);
                        (
                            ends(clamped(throw.faces.lowest()), clamped(throw.faces.highest())),
                            throw.explode.is_some(),
                        )
                    }
                    DieRule::Computed(parts) => {
                        let face = match &parts.0 {
                            Sides::Listed(faces) => ends(faces.lowest(), faces.highest()),
                            Sides::Computed(sides) => self.expr(sides),
                        };
                        (
                            face.max(self.largest(parts.1.min.iter().chain(&parts.1.max))),
                            parts.1.explode.is_some(),
                        )
                    }
                };
                Dice { count: self.expr(count), face, explodes }
            }
            Pool::Of(count, item) => {
                Dice { count: self.expr(count), face: self.expr(item), explodes: false }
            }
            Pool::Var(slot) => self.pools.get(slot).copied().unwrap_or_default(),
            Pool::Union(pools) => pools.iter().fold(Dice::default(), |all, pool| {
                let dice = self.pool(pool);
                Dice {
                    count: all.count + dice.count,
                    face: all.face.max(dice.face),
                    explodes: all.explodes || dice.explodes,
                }
            }),
            Pool::Keep(pool, Keep::Highest(kept) | Keep::Lowest(kept)) => {
                let dice = self.pool(pool);
                Dice { count: dice.count.min(self.expr(kept)), ..dice }
            }
            Pool::Keep(pool, _) | Pool::Without(pool, _) => self.pool(pool),
        }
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
                    self.pools.insert(*slot, dice);
                }
                Stmt::If(arms, otherwise) => {
                    for body in arms.iter().map(|(_, body)| body).chain([otherwise]) {
                        self.run(body);
                    }
                }
                // One more pass from the farthest states finds a prize that they have not won yet.
                Stmt::Loop(source) => {
                    for slot in source.changed() {
                        self.raise(slot, self.reach);
                    }
                    self.run(&source.body);
                }
            }
        }
    }

    fn raise(&mut self, slot: Slot, size: f64) {
        let known = self.numbers.entry(slot).or_default();
        *known = known.max(size);
    }
}

fn apply(op: Binary, left: f64, right: f64) -> f64 {
    match op {
        Binary::Add | Binary::Subtract => left + right,
        Binary::Multiply => left * right,
        Binary::DivideDown | Binary::DivideUp | Binary::DivideNearest => left,
        Binary::Remainder => right,
        Binary::Min | Binary::Max => left.max(right),
        Binary::Compare(_) => 1.0,
    }
}
