//! Walks over checked code, and the facts that are gathered that way.

use smallvec::SmallVec;

use super::{Choice, DISCARDED, Expr, Kind, Loop, Options, Pool, Query, Slot, Stmt};

/// What a piece of code does, gathered when it is built.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    /// The slots that it reads and does not own, ascending.
    pub reads: SmallVec<[Slot; 2]>,
    pub rolls: bool,
    /// It may not get to its end, because of a loop or a `given`.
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
    /// It is in a pool whose every die must be known, as one that is drawn from.
    pub is_listed: bool,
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

    fn listed(self) -> Self {
        Self { is_listed: true, ..self.operand() }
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
            is_listed: self.is_listed || inner.is_listed,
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
            Self::Tuple(parts) => parts.iter().for_each(|part| visit(Part::Expr(part, level))),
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
                for operand in rule.operands() {
                    visit(Part::Expr(operand, level.operand()));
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
            Self::Op(op) => {
                op.operands().into_iter().for_each(|it| visit(Part::Expr(it, level.operand())));
                let (first, second) = op.pools();
                [first].into_iter().chain(second).for_each(|pool| pool.parts(level, visit));
            }
            Self::Range(first, count) => {
                visit(Part::Expr(first, level.operand()));
                visit(Part::Expr(count, level.operand()));
            }
            Self::Draw(count, pool, _) => {
                visit(Part::Dice);
                visit(Part::Expr(count, level.operand()));
                pool.parts(level.listed(), visit);
            }
            Self::Map(pool, _) => pool.parts(level.listed(), visit),
            Self::NextSubset(whole, current) => {
                whole.parts(level.listed(), visit);
                current.parts(level.listed(), visit);
            }
            Self::Chosen(chosen) => {
                chosen.known.iter().for_each(|pool| pool.parts(level.listed(), visit))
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

    /// The lists of statements that it holds, apart from those in its expressions.
    pub fn bodies(&self) -> Vec<&[Stmt]> {
        match self {
            Self::If(arms, last) => arms.iter().map(|arm| &arm.1[..]).chain([&last[..]]).collect(),
            Self::Loop(source) => vec![&source.body],
            _ => Vec::new(),
        }
    }

    pub fn bodies_mut(&mut self) -> Vec<&mut Vec<Stmt>> {
        match self {
            Self::If(arms, last) => arms.iter_mut().map(|arm| &mut arm.1).chain([last]).collect(),
            Self::Loop(source) => vec![&mut source.body],
            _ => Vec::new(),
        }
    }

    pub fn may_discard(&self) -> bool {
        self.writes().first() == Some(&DISCARDED)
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
            Self::Discard => {
                visit(Part::Write(DISCARDED));
                visit(Part::Loop);
            }
            Self::Choose(choice) => choice.parts(level, visit),
        }
    }
}

impl Choice {
    fn parts<'a>(&'a self, level: Level, visit: Visit<'_, 'a>) {
        self.prelude.iter().for_each(|stmt| stmt.parts(level, visit));
        match &self.options {
            Options::List(items) => items.iter().for_each(|item| visit(Part::Expr(item, level))),
            Options::Dice(pool) | Options::Subsets(pool) => pool.parts(level.listed(), visit),
        }
        visit(Part::Expr(&self.test, level.repeated()));
        visit(Part::Expr(&self.player, level));
        self.rule.iter().for_each(|rule| rule.parts(level.listed(), visit));
        for &slot in [&self.slot].into_iter().chain(&self.has_option) {
            visit(Part::Write(slot));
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
