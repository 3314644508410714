//! The checked program that all three engines run.
//!
//! It is much smaller than the language. Every `def` is expanded, every name is a slot, a text is
//! its index in the program's list, and so is a record in a pool. Any other record or list is a slot
//! for each of its cells. All loops have one form, and a pool is never used as a number.
//! The operands of a pool or a reading roll no dice: the checker rolls them into slots first.

mod choice;
mod map;
mod parts;
#[cfg(test)]
pub(crate) mod print;
mod table;

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

pub(crate) use choice::{Choice, Chosen, Options, Pick, Policy, SharedPolicy};
pub(crate) use map::Mapper;
pub(crate) use parts::{Facts, Level, Part, written};
pub(crate) use table::Table;

use super::form::Coding;
use super::ops::{Binary, Compare, Unary};
use super::pool_op::PoolOp;
use super::reading::Reading;
use super::throw::{Rules, Throw};
use crate::base::fault::{Result, Site, Span};
use crate::die::faces::Faces;

/// How deep checked code may be. The engines recurse, so this bounds their stacks. It is five
/// times the nesting limit, because one pair of brackets can hold several operators.
pub(crate) const MAX_DEPTH: u16 = 640;

/// Where a variable lives. No two variables share a slot, and there is no recursion.
pub(crate) type Slot = usize;

/// The slot that says whether a `given` has discarded the play.
pub(crate) const DISCARDED: Slot = 0;

/// An expression that gives a number or a text. Clones share their nodes.
#[derive(Clone, Debug)]
pub(crate) struct Expr(Arc<ExprData>);

#[derive(Debug)]
pub(crate) struct ExprData {
    pub kind: Kind,
    pub span: Span,
    pub facts: Facts,
    hash: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Const(i64),
    Var(Slot),
    Unary(Unary, Expr),
    /// Applied from left to right. Flat, so that a long sum is not a deep tree.
    Chain(Expr, Vec<(Binary, Expr)>),
    /// 1 if every part holds; stops at the first that does not.
    All(Vec<Expr>),
    /// 1 if any part holds; stops at the first that does.
    Any(Vec<Expr>),
    /// The value of the first arm whose condition holds, else the last expression.
    If(Vec<(Expr, Expr)>, Expr),
    Match(Expr, Vec<Arm>, Expr),
    /// Statements that write only the block's own slots, then a value.
    Block(Vec<Stmt>, Expr),
    Read(Box<Query>),
    /// The number that the player gives to these values together. Only the exact engine makes one,
    /// for a joint output.
    Tuple(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Arm {
    /// Inclusive ranges.
    pub patterns: Vec<(i64, i64)>,
    pub value: Expr,
}

impl Arm {
    #[inline]
    pub fn fits(&self, subject: i64) -> bool {
        self.patterns.iter().any(|&(low, high)| low <= subject && subject <= high)
    }
}

/// A question that turns pools into a number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Query {
    Read(Reading<Expr>, Pool),
    Beats(Pool, Pool),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pool {
    /// A count, and the die that is thrown so many times.
    Dice(Expr, DieRule, Label),
    /// A count, and the item that is evaluated so many times.
    Of(Expr, Expr),
    /// A first value and a count: one die of each value from there up.
    Range(Expr, Expr),
    Var(Slot),
    Union(Vec<Pool>),
    Op(PoolOp<Box<Pool>, Expr>),
    /// So many dice at random from a pool that rolls none.
    Draw(Expr, Box<Pool>, Label),
    /// What a table makes of each die of a pool that rolls none: a field of its records.
    Map(Box<Pool>, Arc<Table>),
    /// The subset of the first pool that follows the second. Neither pool rolls dice.
    NextSubset(Box<Pool>, Box<Pool>),
    Chosen(Box<Chosen>),
}

/// What a trace shows of a dice term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub site: Site,
    pub coding: Coding,
    /// It stands in a branch, and has no dice if another is taken.
    pub is_optional: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DieRule {
    Fixed(Arc<Throw>),
    Computed(Box<(Sides, Rules<Expr>)>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sides {
    Listed(Arc<Faces>),
    Computed(Expr),
}

impl DieRule {
    pub fn operands(&self) -> Vec<&Expr> {
        match self {
            Self::Fixed(_) => Vec::new(),
            Self::Computed(parts) => match &**parts {
                (Sides::Listed(_), rules) => rules.operands().collect(),
                (Sides::Computed(sides), rules) => rules.operands().chain([sides]).collect(),
            },
        }
    }

    /// The throw, given a way to evaluate its operands.
    pub fn resolve(&self, value: &mut impl FnMut(&Expr) -> Result<i64>) -> Result<Arc<Throw>> {
        let (sides, rules) = match self {
            Self::Fixed(throw) => return Ok(Arc::clone(throw)),
            Self::Computed(parts) => &**parts,
        };
        let faces = match sides {
            Sides::Listed(faces) => Arc::clone(faces),
            Sides::Computed(sides) => Throw::fair_faces(value(sides)?)?,
        };
        Throw::new(faces, rules.map(value)?).map(Arc::new)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stmt {
    Set(Slot, Expr),
    /// Throws a pool and keeps its dice in a slot.
    Bind(Slot, Pool, Site),
    If(Vec<(Expr, Vec<Stmt>)>, Vec<Stmt>),
    Loop(Box<Loop>),
    /// Sets [`DISCARDED`] and ends the play. It stands in an `If`, and never within an expression.
    Discard,
    /// Only `strategy` meets one. The engines get a program with [`Chosen`] in its place.
    Choose(Box<Choice>),
}

/// Runs `body`, and again for as long as `again` holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Loop {
    pub body: Vec<Stmt>,
    pub again: Expr,
    pub kind: LoopKind,
    /// Variables declared in the body have this slot or a later one.
    pub first_own: Slot,
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LoopKind {
    Tested,
    /// `again` is the number of passes that are left, so it is certain to end.
    Counted,
    /// It never ends, and what follows it describes the end of a pass in the long run.
    Forever,
}

impl Expr {
    pub fn new(kind: Kind, span: Span) -> Self {
        let mut facts = Facts::of(|visit| kind.parts(visit));
        match &kind {
            Kind::Var(slot) => facts.reads.push(*slot),
            Kind::Block(..) => {
                let own = written(|visit| kind.parts(visit));
                facts.reads.retain(|slot| own.binary_search(slot).is_err());
            }
            _ => {}
        }
        facts.reads.shrink_to_fit();
        Self(Arc::new(ExprData { hash: FxBuildHasher.hash_one(&kind), kind, span, facts }))
    }

    pub fn number(value: i64, span: Span) -> Self {
        Self::new(Kind::Const(value), span)
    }

    pub fn var(slot: Slot, span: Span) -> Self {
        Self::new(Kind::Var(slot), span)
    }

    pub fn read(query: Query, span: Span) -> Self {
        Self::new(Kind::Read(Box::new(query)), span)
    }

    /// `stmts` followed by `value`, or just `value` if there are none.
    pub fn block(stmts: Vec<Stmt>, value: Expr, span: Span) -> Self {
        if stmts.is_empty() { value } else { Self::new(Kind::Block(stmts, value), span) }
    }

    /// A chain, folded if it is constant. One that fails is kept: its branch may never be taken.
    pub fn chain(first: Expr, rest: Vec<(Binary, Expr)>, span: Span) -> Self {
        let fold = |sum, (op, operand): &(Binary, Expr)| op.checked(sum, operand.constant()?);
        match first.constant().and_then(|first| rest.iter().try_fold(first, fold)) {
            Some(value) => Self::number(value, span),
            None if rest.is_empty() => first,
            None => Self::new(Kind::Chain(first, rest), span),
        }
    }

    pub fn binary(left: Expr, op: Binary, right: Expr, span: Span) -> Self {
        Self::chain(left, vec![(op, right)], span)
    }

    pub fn unary(op: Unary, operand: Expr, span: Span) -> Self {
        if let (Unary::Not, Kind::Chain(left, rest)) = (op, &operand.kind)
            && let [(Binary::Compare(compare), right)] = &rest[..]
        {
            return Self::binary(
                left.clone(),
                Binary::Compare(compare.opposite()),
                right.clone(),
                span,
            );
        }
        match operand.constant().and_then(|value| op.apply(value).ok()) {
            Some(value) => Self::number(value, span),
            None => Self::new(Kind::Unary(op, operand), span),
        }
    }

    /// `yes` if `test` holds, and else `no`.
    pub fn either(test: Expr, yes: Expr, no: Expr, span: Span) -> Self {
        match test.constant() {
            Some(0) => no,
            Some(_) => yes,
            None => Self::new(Kind::If(vec![(test, yes)], no), span),
        }
    }

    pub fn equal(left: Expr, right: Expr) -> Self {
        let span = left.span;
        Self::binary(left, Binary::Compare(Compare::Equal), right, span)
    }

    #[inline]
    pub fn constant(&self) -> Option<i64> {
        if let Kind::Const(value) = self.kind { Some(value) } else { None }
    }

    /// Whether the variables alone decide its value, and it is certain to end.
    pub fn is_fixed(&self) -> bool {
        !self.facts.rolls && !self.facts.loops
    }

    pub fn reads(&self, slot: Slot) -> bool {
        self.facts.reads.binary_search(&slot).is_ok()
    }
}

impl Deref for Expr {
    type Target = ExprData;

    #[inline]
    fn deref(&self) -> &ExprData {
        &self.0
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.hash == other.0.hash && self.kind == other.kind)
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}
