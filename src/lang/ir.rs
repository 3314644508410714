//! The checked program that all three engines run.
//!
//! It is much smaller than the language. Every `def` is expanded, every name is a slot, a text is
//! its index in the program's list, all loops have one form, and a pool is never used as a number.
//! The operands of a pool or a reading roll no dice: the checker rolls them into slots first.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::ops::{Binary, Keep, Reading, Unary};
use super::source::{Result, Site, Span};
use super::throw::{Rules, Throw};
use crate::die::faces::Faces;

/// How deep checked code may be. The engines recurse, so this bounds their stacks. It is five
/// times the nesting limit, because one pair of brackets can hold several operators.
pub(crate) const MAX_DEPTH: u16 = 640;

/// Where a variable lives. No two variables share a slot, and there is no recursion.
pub(crate) type Slot = usize;

/// An expression that gives a number or a text. Clones share their nodes.
#[derive(Clone, Debug)]
pub(crate) struct Expr(Arc<Node>);

#[derive(Debug)]
pub(crate) struct Node {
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
    Var(Slot),
    Union(Vec<Pool>),
    Keep(Box<Pool>, Keep<Expr>),
    Without(Box<Pool>, Box<Pool>),
}

/// What a trace shows of a dice term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub site: Site,
    pub is_text: bool,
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
}

/// Runs `body`, and again for as long as `again` holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Loop {
    pub body: Vec<Stmt>,
    pub again: Expr,
    /// It came from `repeat n`, so it is certain to end.
    pub counted: bool,
    /// Variables declared in the body have this slot or a later one.
    pub first_own: Slot,
    pub site: Site,
}

/// What a piece of code does, gathered when it is built.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    /// The slots that it reads and does not own, ascending.
    pub reads: SmallVec<[Slot; 2]>,
    pub rolls: bool,
    pub loops: bool,
    pub depth: u16,
    /// About how many nodes it has.
    pub size: u32,
}

impl Facts {
    /// The facts of a list of statements, whose `reads` include the slots that it writes and reads.
    pub fn of(parts: impl FnOnce(&mut dyn FnMut(Part<'_>))) -> Self {
        let mut facts = Self::default();
        parts(&mut |part| facts.add(part));
        facts.reads.sort_unstable();
        facts.reads.dedup();
        facts
    }

    fn add(&mut self, part: Part<'_>) {
        self.size = self.size.saturating_add(1);
        match part {
            Part::Expr(expr, level) => {
                self.size = self.size.saturating_add(expr.facts.size);
                self.reads.extend_from_slice(&expr.facts.reads);
                self.rolls |= expr.facts.rolls;
                self.loops |= expr.facts.loops;
                self.depth = self.depth.max(expr.facts.depth.saturating_add(level.depth));
            }
            Part::PoolVar(slot, level) => {
                self.reads.push(slot);
                self.depth = self.depth.max(level.depth);
            }
            Part::Dice => self.rolls = true,
            Part::Loop => self.loops = true,
            Part::Write(_) => {}
        }
    }
}

/// One of the things that a piece of code holds, not counting what is inside its expressions.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Expr(&'a Expr, Level),
    PoolVar(Slot, Level),
    Write(Slot),
    Dice,
    Loop,
}

/// Where a [`Part`] stands within the code that holds it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Level {
    pub depth: u16,
    /// It may be evaluated more than once, as in a loop or the item of an `of`.
    pub repeated: bool,
    /// It may not be evaluated at all.
    pub conditional: bool,
    /// It is in an operand of a pool or a reading, where no dice may be rolled.
    pub in_operand: bool,
}

impl Level {
    fn deeper(self) -> Self {
        Self { depth: self.depth.saturating_add(1), ..self }
    }

    fn repeated(self) -> Self {
        Self { repeated: true, conditional: true, ..self }
    }

    fn operand(self) -> Self {
        Self { in_operand: true, ..self }
    }

    fn conditional(self) -> Self {
        Self { conditional: true, ..self }
    }

    /// The level of a part that stands at `inner` within a part at this level.
    pub fn around(self, inner: Level) -> Self {
        let (repeated, conditional) =
            (self.repeated || inner.repeated, self.conditional || inner.conditional);
        Self {
            depth: self.depth.saturating_add(inner.depth),
            repeated,
            conditional,
            in_operand: self.in_operand || inner.in_operand,
        }
    }
}

type Visit<'v, 'a> = &'v mut dyn FnMut(Part<'a>);

impl Kind {
    pub fn parts<'a>(&'a self, visit: Visit<'_, 'a>) {
        let level = Level::default().deeper();
        // The first of these is always evaluated, and it decides which of the others are.
        let mut choice = |exprs: &mut dyn Iterator<Item = &'a Expr>| {
            for (index, expr) in exprs.enumerate() {
                visit(Part::Expr(expr, if index == 0 { level } else { level.conditional() }));
            }
        };
        match self {
            Self::Const(_) | Self::Var(_) => {}
            Self::Unary(_, operand) => visit(Part::Expr(operand, level)),
            Self::Chain(first, rest) => {
                [first]
                    .into_iter()
                    .chain(rest.iter().map(|(_, e)| e))
                    .for_each(|e| visit(Part::Expr(e, level)));
            }
            Self::All(parts) | Self::Any(parts) => choice(&mut parts.iter()),
            Self::If(arms, otherwise) => {
                choice(&mut arms.iter().flat_map(|(c, v)| [c, v]).chain([otherwise]))
            }
            Self::Match(subject, arms, otherwise) => {
                choice(
                    &mut [subject, otherwise].into_iter().chain(arms.iter().map(|arm| &arm.value)),
                );
            }
            Self::Block(stmts, value) => {
                visit(Part::Expr(value, level));
                stmts.iter().for_each(|stmt| stmt.parts(level, visit));
            }
            Self::Read(query) => query.parts(level, visit),
        }
    }
}

impl Query {
    pub fn parts<'a>(&'a self, level: Level, visit: Visit<'_, 'a>) {
        match self {
            Self::Read(reading, pool) => {
                reading.operands().for_each(|operand| visit(Part::Expr(operand, level.operand())));
                pool.parts(level, visit);
            }
            Self::Beats(attack, defence) => {
                [attack, defence].iter().for_each(|pool| pool.parts(level, visit))
            }
        }
    }
}

impl Pool {
    pub fn parts<'a>(&'a self, level: Level, visit: Visit<'_, 'a>) {
        let level = level.deeper();
        match self {
            Self::Dice(count, rule, _) => {
                visit(Part::Dice);
                visit(Part::Expr(count, level.operand()));
                if let DieRule::Computed(parts) = rule {
                    let sides =
                        if let Sides::Computed(sides) = &parts.0 { Some(sides) } else { None };
                    parts
                        .1
                        .operands()
                        .chain(sides)
                        .for_each(|operand| visit(Part::Expr(operand, level.operand())));
                }
            }
            Self::Of(count, item) => {
                visit(Part::Expr(count, level.operand()));
                visit(Part::Expr(
                    item,
                    if count.constant() == Some(1) { level } else { level.repeated() },
                ));
            }
            Self::Var(slot) => visit(Part::PoolVar(*slot, level)),
            Self::Union(pools) => pools.iter().for_each(|pool| pool.parts(level, visit)),
            Self::Keep(pool, keep) => {
                keep.operands().for_each(|operand| visit(Part::Expr(operand, level.operand())));
                pool.parts(level, visit);
            }
            Self::Without(pool, cancelling) => {
                [pool, cancelling].iter().for_each(|pool| pool.parts(level, visit))
            }
        }
    }

    pub fn facts(&self) -> Facts {
        Facts::of(|visit| self.parts(Level::default(), visit))
    }
}

impl Stmt {
    pub fn facts(&self) -> Facts {
        Facts::of(|visit| self.parts(Level::default(), visit))
    }

    pub fn writes(&self) -> Vec<Slot> {
        written(|visit| self.parts(Level::default(), visit))
    }

    pub fn parts<'a>(&'a self, level: Level, visit: Visit<'_, 'a>) {
        match self {
            Self::Set(slot, value) => {
                visit(Part::Expr(value, level));
                visit(Part::Write(*slot));
            }
            Self::Bind(slot, pool, _) => {
                pool.parts(level, visit);
                visit(Part::Write(*slot));
            }
            Self::If(arms, otherwise) => {
                for (index, (condition, _)) in arms.iter().enumerate() {
                    visit(Part::Expr(
                        condition,
                        if index == 0 { level } else { level.conditional() },
                    ));
                }
                let bodies = arms.iter().flat_map(|(_, body)| body).chain(otherwise);
                bodies.for_each(|stmt| stmt.parts(level.deeper().conditional(), visit));
            }
            Self::Loop(the_loop) => the_loop.parts(level, visit),
        }
    }
}

impl Loop {
    /// The outer variables that the loop writes.
    pub fn changed(&self) -> Vec<Slot> {
        let mut slots = written(|visit| self.parts(Level::default(), visit));
        slots.retain(|&slot| slot < self.first_own);
        slots
    }

    pub fn parts<'a>(&'a self, level: Level, visit: Visit<'_, 'a>) {
        let level = level.deeper().repeated();
        visit(Part::Loop);
        self.body.iter().for_each(|stmt| stmt.parts(level, visit));
        visit(Part::Expr(&self.again, level));
    }
}

/// The slots that some code writes, ascending.
pub(crate) fn written(parts: impl FnOnce(&mut dyn FnMut(Part<'_>))) -> Vec<Slot> {
    let mut slots = Vec::new();
    parts(&mut |part| slots.extend(if let Part::Write(slot) = part { Some(slot) } else { None }));
    slots.sort_unstable();
    slots.dedup();
    slots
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
        Self(Arc::new(Node { hash: FxBuildHasher.hash_one(&kind), kind, span, facts }))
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
    type Target = Node;

    #[inline]
    fn deref(&self) -> &Node {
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
