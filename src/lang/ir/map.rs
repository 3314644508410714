//! Copies checked code, with what each piece holds replaced.

use std::convert::Infallible;

use super::{Arm, Choice, Chosen, DieRule, Expr, Kind, Loop, Options, Pool, Query, Sides, Stmt};

/// Says what takes the place of each expression and pool.
pub(crate) trait Mapper: Sized {
    fn expr(&mut self, expr: &Expr) -> Expr;
    fn pool(&mut self, pool: &Pool) -> Pool;

    fn stmts(&mut self, stmts: &[Stmt]) -> Vec<Stmt> {
        stmts.iter().map(|stmt| stmt.map_children(self)).collect()
    }

    fn exprs(&mut self, exprs: &[Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }
}

fn operand(with: &mut impl Mapper, expr: &Expr) -> Result<Expr, Infallible> {
    Ok(with.expr(expr))
}

impl Expr {
    /// What becomes constant is folded.
    pub fn map_children(&self, with: &mut impl Mapper) -> Self {
        let kind = match &self.kind {
            Kind::Const(_) | Kind::Var(_) => return self.clone(),
            Kind::Unary(op, inner) => return Self::unary(*op, with.expr(inner), self.span),
            Kind::Chain(first, rest) => {
                let first = with.expr(first);
                let rest = rest.iter().map(|(op, operand)| (*op, with.expr(operand)));
                return Self::chain(first, rest.collect(), self.span);
            }
            Kind::All(parts) => Kind::All(with.exprs(parts)),
            Kind::Any(parts) => Kind::Any(with.exprs(parts)),
            Kind::Tuple(parts) => Kind::Tuple(with.exprs(parts)),
            Kind::If(arms, otherwise) => {
                let arms = arms.iter().map(|(test, value)| (with.expr(test), with.expr(value)));
                Kind::If(arms.collect(), with.expr(otherwise))
            }
            Kind::Match(subject, arms, otherwise) => {
                let arm = |arm: &Arm| Arm { value: with.expr(&arm.value), ..arm.clone() };
                let arms = arms.iter().map(arm).collect();
                Kind::Match(with.expr(subject), arms, with.expr(otherwise))
            }
            Kind::Block(stmts, value) => Kind::Block(with.stmts(stmts), with.expr(value)),
            Kind::Read(query) => Kind::Read(Box::new(match &**query {
                Query::Read(reading, pool) => {
                    let Ok(reading) = reading.map(&mut |it| operand(with, it));
                    Query::Read(reading, with.pool(pool))
                }
                Query::Beats(attack, defence) => {
                    Query::Beats(with.pool(attack), with.pool(defence))
                }
            })),
        };
        Self::new(kind, self.span)
    }
}

impl Pool {
    pub fn map_children(&self, with: &mut impl Mapper) -> Self {
        match self {
            Self::Dice(count, DieRule::Computed(parts), label) => {
                let sides = match &parts.0 {
                    Sides::Computed(sides) => Sides::Computed(with.expr(sides)),
                    listed => listed.clone(),
                };
                let Ok(rules) = parts.1.map(&mut |it| operand(with, it));
                Self::Dice(with.expr(count), DieRule::Computed(Box::new((sides, rules))), *label)
            }
            Self::Dice(count, rule, label) => Self::Dice(with.expr(count), rule.clone(), *label),
            Self::Of(count, item) => Self::Of(with.expr(count), with.expr(item)),
            Self::Range(first, count) => Self::Range(with.expr(first), with.expr(count)),
            Self::Var(slot) => Self::Var(*slot),
            Self::Union(pools) => Self::Union(pools.iter().map(|pool| with.pool(pool)).collect()),
            Self::Op(op) => {
                let Ok(op) = op.map(with, |with, pool| Ok(Box::new(with.pool(pool))), operand);
                Self::Op(op)
            }
            Self::Draw(count, pool, label) => {
                Self::Draw(with.expr(count), Box::new(with.pool(pool)), *label)
            }
            Self::Map(pool, table) => Self::Map(Box::new(with.pool(pool)), table.clone()),
            Self::NextSubset(whole, current) => {
                Self::NextSubset(Box::new(with.pool(whole)), Box::new(with.pool(current)))
            }
            Self::Chosen(chosen) => {
                let known = chosen.known.iter().map(|pool| with.pool(pool)).collect();
                Self::Chosen(Box::new(Chosen { known, policy: chosen.policy.clone(), ..**chosen }))
            }
        }
    }
}

impl Stmt {
    pub fn map_children(&self, with: &mut impl Mapper) -> Self {
        match self {
            Self::Set(slot, value) => Self::Set(*slot, with.expr(value)),
            Self::Bind(slot, pool, site) => Self::Bind(*slot, with.pool(pool), *site),
            Self::If(arms, otherwise) => {
                let arms = arms.iter().map(|(test, body)| (with.expr(test), with.stmts(body)));
                Self::If(arms.collect(), with.stmts(otherwise))
            }
            Self::Loop(source) => {
                let (body, again) = (with.stmts(&source.body), with.expr(&source.again));
                Self::Loop(Box::new(Loop { body, again, ..**source }))
            }
            Self::Discard => Self::Discard,
            Self::Choose(choice) => {
                let options = match &choice.options {
                    Options::List(items) => Options::List(with.exprs(items)),
                    Options::Dice(pool) => Options::Dice(with.pool(pool)),
                    Options::Subsets(pool) => Options::Subsets(with.pool(pool)),
                };
                let (test, player) = (with.expr(&choice.test), with.expr(&choice.player));
                let prelude = with.stmts(&choice.prelude);
                let rule = choice.rule.as_ref().map(|rule| with.pool(rule));
                Self::Choose(Box::new(Choice { prelude, options, test, player, rule, ..**choice }))
            }
        }
    }
}
