//! Finds and replaces the uses of variables in checked code.

use std::convert::Infallible;

use crate::lang::ir::{
    Arm, Choice, Chosen, DieRule, Expr, Kind, Level, Loop, Options, Part, Pool, Query, Sides, Slot,
    Stmt,
};

/// Where each use of `slot` stands in some statements and the value after them.
pub(crate) fn uses(slot: Slot, stmts: &[Stmt], value: &Expr) -> Vec<Level> {
    fn find(slot: Slot, part: Part<'_>, outer: Level, found: &mut Vec<Level>) {
        match part {
            Part::PoolVar(used, level) if used == slot => found.push(outer.around(level)),
            Part::Expr(expr, level) if expr.reads(slot) => match &expr.kind {
                Kind::Var(_) => found.push(outer.around(level)),
                kind => kind.parts(&mut |part| find(slot, part, outer.around(level), found)),
            },
            _ => {}
        }
    }
    let (mut found, top) = (Vec::new(), Level::default());
    stmts.iter().for_each(|stmt| stmt.parts(top, &mut |part| find(slot, part, top, &mut found)));
    find(slot, Part::Expr(value, top), top, &mut found);
    found
}

fn sure<T>(result: Result<T, Infallible>) -> T {
    let Ok(value) = result;
    value
}

/// `expr` with zero in place of a variable.
pub(crate) fn zeroed(expr: &Expr, slot: Slot) -> Expr {
    let mut replace =
        |expr: &Expr| matches!(expr.kind, Kind::Var(_)).then(|| Expr::number(0, expr.span));
    Rewriter { slots: &[slot], on_expr: &mut replace, on_pool: &mut |_| None }.expr(expr)
}

/// Copies code from the top down, offering each part that reads one of `slots` for replacement.
pub(crate) struct Rewriter<'a> {
    pub slots: &'a [Slot],
    pub on_expr: &'a mut dyn FnMut(&Expr) -> Option<Expr>,
    /// Is offered the pool variables among the slots.
    pub on_pool: &'a mut dyn FnMut(Slot) -> Option<Pool>,
}

impl Rewriter<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Expr {
        if !self.slots.iter().any(|&slot| expr.reads(slot)) {
            return expr.clone();
        }
        if let Some(replacement) = (self.on_expr)(expr) {
            return replacement;
        }
        let kind = match &expr.kind {
            Kind::Const(_) | Kind::Var(_) => return expr.clone(),
            Kind::Unary(op, operand) => Kind::Unary(*op, self.expr(operand)),
            Kind::Chain(first, rest) => {
                return Expr::chain(
                    self.expr(first),
                    rest.iter().map(|(op, e)| (*op, self.expr(e))).collect(),
                    expr.span,
                );
            }
            Kind::All(parts) => Kind::All(parts.iter().map(|part| self.expr(part)).collect()),
            Kind::Any(parts) => Kind::Any(parts.iter().map(|part| self.expr(part)).collect()),
            Kind::If(arms, otherwise) => Kind::If(
                arms.iter().map(|(c, value)| (self.expr(c), self.expr(value))).collect(),
                self.expr(otherwise),
            ),
            Kind::Match(subject, arms, otherwise) => {
                let arms = arms.iter().map(|arm| Arm {
                    patterns: arm.patterns.clone(),
                    value: self.expr(&arm.value),
                });
                let arms = arms.collect();
                Kind::Match(self.expr(subject), arms, self.expr(otherwise))
            }
            Kind::Block(stmts, value) => Kind::Block(self.stmts(stmts), self.expr(value)),
            Kind::Read(query) => Kind::Read(Box::new(self.query(query))),
        };
        Expr::new(kind, expr.span)
    }

    pub fn query(&mut self, query: &Query) -> Query {
        match query {
            Query::Read(reading, pool) => Query::Read(
                sure(reading.map(&mut |operand| Ok(self.expr(operand)))),
                self.pool(pool),
            ),
            Query::Beats(attack, defence) => Query::Beats(self.pool(attack), self.pool(defence)),
        }
    }

    fn pool(&mut self, pool: &Pool) -> Pool {
        match pool {
            Pool::Dice(count, DieRule::Computed(parts), label) => {
                let sides = match &parts.0 {
                    Sides::Computed(sides) => Sides::Computed(self.expr(sides)),
                    listed => listed.clone(),
                };
                let rules = sure(parts.1.map(&mut |operand| Ok(self.expr(operand))));
                Pool::Dice(self.expr(count), DieRule::Computed(Box::new((sides, rules))), *label)
            }
            Pool::Dice(count, rule, label) => Pool::Dice(self.expr(count), rule.clone(), *label),
            Pool::Of(count, item) => Pool::Of(self.expr(count), self.expr(item)),
            Pool::Var(slot) => self
                .slots
                .contains(slot)
                .then(|| (self.on_pool)(*slot))
                .flatten()
                .unwrap_or(Pool::Var(*slot)),
            Pool::Union(pools) => Pool::Union(pools.iter().map(|pool| self.pool(pool)).collect()),
            Pool::Keep(pool, keep) => Pool::Keep(
                Box::new(self.pool(pool)),
                sure(keep.map(&mut |operand| Ok(self.expr(operand)))),
            ),
            Pool::Without(pool, other) => {
                Pool::Without(Box::new(self.pool(pool)), Box::new(self.pool(other)))
            }
            Pool::Range(first, count) => Pool::Range(self.expr(first), self.expr(count)),
            Pool::Only(pool, filter) => Pool::Only(
                Box::new(self.pool(pool)),
                sure(filter.map(&mut |operand| Ok(self.expr(operand)))),
            ),
            Pool::Distinct(pool) => Pool::Distinct(Box::new(self.pool(pool))),
            Pool::Draw(count, pool, label) => {
                Pool::Draw(self.expr(count), Box::new(self.pool(pool)), *label)
            }
            Pool::Chosen(chosen) => {
                let known = chosen.known.iter().map(|pool| self.pool(pool)).collect();
                Pool::Chosen(Box::new(Chosen { known, policy: chosen.policy.clone(), ..**chosen }))
            }
            Pool::NextSubset(whole, current) => {
                Pool::NextSubset(Box::new(self.pool(whole)), Box::new(self.pool(current)))
            }
        }
    }

    pub fn stmts(&mut self, stmts: &[Stmt]) -> Vec<Stmt> {
        let copy = |stmt: &Stmt| match stmt {
            Stmt::Set(slot, value) => Stmt::Set(*slot, self.expr(value)),
            Stmt::Bind(slot, pool, site) => Stmt::Bind(*slot, self.pool(pool), *site),
            Stmt::If(arms, otherwise) => Stmt::If(
                arms.iter().map(|(c, body)| (self.expr(c), self.stmts(body))).collect(),
                self.stmts(otherwise),
            ),
            Stmt::Discard => Stmt::Discard,
            Stmt::Choose(choice) => Stmt::Choose(Box::new(self.choice(choice))),
            Stmt::Loop(source) => Stmt::Loop(Box::new(Loop {
                body: self.stmts(&source.body),
                again: self.expr(&source.again),
                ..**source
            })),
        };
        stmts.iter().map(copy).collect()
    }

    fn choice(&mut self, choice: &Choice) -> Choice {
        let options = match &choice.options {
            Options::List(items) => Options::List(items.iter().map(|it| self.expr(it)).collect()),
            Options::Dice(pool) => Options::Dice(self.pool(pool)),
            Options::Subsets(pool) => Options::Subsets(self.pool(pool)),
        };
        let (test, player) = (self.expr(&choice.test), self.expr(&choice.player));
        Choice { prelude: self.stmts(&choice.prelude), options, test, player, ..*choice }
    }

    /// Rewrites statements and the value after them in place.
    pub fn rest(&mut self, stmts: &mut [Stmt], value: &mut Expr) {
        let copies = self.stmts(stmts);
        stmts.iter_mut().zip(copies).for_each(|(stmt, copy)| *stmt = copy);
        *value = self.expr(value);
    }
}
