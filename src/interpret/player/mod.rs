//! Runs a program one value at a time.

mod pools;

use std::collections::VecDeque;
use std::iter::repeat_n;

use indexmap::IndexSet;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxBuildHasher;

use super::limits::{check_held, check_operations, reserve, too_many_steps};
use super::trace::{Mark, Tracer};
use crate::base::fault::{Fault, Result};
use crate::lang::compiled::Compiled;
use crate::lang::ir::{DISCARDED, Expr, Kind, Loop, LoopKind, Pool, Stmt};

/// Asked now and then whether the work should go on.
pub(crate) type Watch<'a> = &'a (dyn Fn() -> bool + Sync);

/// Dice handled between two looks at the [`Watch`].
const TICKS_PER_LOOK: u64 = 1 << 18;
/// A loop pass may be any amount of work, so it counts as this many dice.
const TICKS_PER_PASS: u64 = 1 << 10;

/// One play of an endless game stops after so many passes.
pub(crate) const FIRST_PASSES: u64 = 10;

/// So many choices back, the variables are remembered.
const REMEMBERED_CHOICES: usize = 100;

/// The number and the dice in each slot.
pub(crate) type Variables = (Vec<i64>, Vec<Vec<i64>>);

pub(crate) struct Player<'a> {
    program: &'a Compiled,
    pub values: Vec<i64>,
    pools: Vec<Vec<i64>>,
    pub rng: Xoshiro256PlusPlus,
    /// What [`Kind::Tuple`] has given, by its number.
    pub tuples: IndexSet<Box<[i64]>, FxBuildHasher>,
    pub tracer: Option<Tracer<'a>>,
    /// If it is given, it gets the variables as they were at the last few choices.
    pub at_choices: Option<VecDeque<Variables>>,
    /// Steps taken in this play.
    pub steps: u64,
    /// Expressions evaluated and bound dice read in this play, neither of which is a step.
    pub operations: u64,
    /// The most dice that a pool which can change has held.
    pub largest_variable: usize,
    limit: u64,
    /// The dice of the pools being evaluated, innermost last.
    stack: Vec<i64>,
    /// How many dice `pools` holds.
    held: usize,
    ticks: u64,
    watch: Watch<'a>,
}

impl<'a> Player<'a> {
    pub fn new(program: &'a Compiled, limit: u64, watch: Watch<'a>) -> Self {
        Self {
            program,
            values: vec![0; program.variables.len()],
            pools: vec![Vec::new(); program.variables.len()],
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
            tuples: IndexSet::default(),
            tracer: None,
            at_choices: None,
            steps: 0,
            operations: 0,
            largest_variable: 0,
            limit,
            stack: Vec::new(),
            held: 0,
            ticks: 0,
            watch,
        }
    }

    /// Makes room for more slots than the program has.
    pub fn make_room(&mut self, slots: usize) {
        self.pools.resize(slots, Vec::new());
        self.values.resize(slots, 0);
    }

    /// Turns to a play that has taken so many steps.
    pub fn start_at(&mut self, steps: u64) {
        (self.steps, self.operations) = (steps, 0);
        self.values[DISCARDED] = 0;
    }

    /// Whether a `given` has ended this play.
    #[inline]
    pub fn is_discarded(&self) -> bool {
        self.values[DISCARDED] != 0
    }

    /// About how many steps this play is worth, with all else that it has done.
    pub fn effort(&self) -> u64 {
        const OPERATIONS_PER_STEP: u64 = 10;
        1 + self.steps + self.operations / OPERATIONS_PER_STEP
    }

    /// Binds a pool that is given as faces with their counts.
    pub fn set_counted_pool(&mut self, slot: usize, faces: &[(i64, u64)]) -> Result<()> {
        let size = faces.iter().fold(0, |size: u64, (_, count)| size.saturating_add(*count));
        check_held(size.saturating_add(self.held as u64), self.limit)?;
        reserve(&mut self.pools[slot], size)?;
        self.operations += size;
        let dice = faces.iter().flat_map(|&(face, count)| repeat_n(face, count as usize));
        self.set_pool(slot, dice);
        Ok(())
    }

    /// Drops all dice, also those that a failed evaluation left behind.
    pub fn forget_pools(&mut self) {
        self.stack.clear();
        if self.held > 0 {
            self.pools.iter_mut().for_each(empty);
            self.held = 0;
        }
    }

    pub fn restore(&mut self, (values, pools): Variables) {
        self.held = pools.iter().map(Vec::len).sum();
        (self.values, self.pools) = (values, pools);
    }

    fn remember_choice(&mut self) {
        if let Some(earlier) = &mut self.at_choices {
            if earlier.len() == REMEMBERED_CHOICES {
                earlier.pop_front();
            }
            earlier.push_back((self.values.clone(), self.pools.clone()));
        }
    }

    pub fn pool(&self, slot: usize) -> &[i64] {
        &self.pools[slot]
    }

    pub fn set_pool(&mut self, slot: usize, dice: impl IntoIterator<Item = i64>) {
        let pool = &mut self.pools[slot];
        self.held -= pool.len();
        pool.clear();
        pool.extend(dice);
        self.held += pool.len();
    }

    pub fn run(&mut self, stmts: &[Stmt]) -> Result<()> {
        for stmt in stmts {
            match stmt {
                Stmt::Set(slot, value) => {
                    self.values[*slot] = self.eval(value)?;
                    self.trace(|tracer| tracer.assigned(*slot));
                }
                Stmt::Bind(slot, pool, site) => {
                    self.bind(*slot, pool).map_err(|fault| fault.at(site.0))?;
                }
                Stmt::If(arms, otherwise) => {
                    let body = self.first_that_holds(arms)?.unwrap_or(otherwise);
                    self.run(body)?;
                }
                Stmt::Loop(the_loop) => self.repeat(the_loop)?,
                Stmt::Discard => self.values[DISCARDED] = 1,
                Stmt::Choose(_) => unreachable!("the strategy has made the choices"),
            }
            if self.is_discarded() {
                break;
            }
        }
        Ok(())
    }

    fn bind(&mut self, slot: usize, pool: &Pool) -> Result<()> {
        let (start, mark) = (self.stack.len(), self.mark());
        self.throw(pool, None)?;
        self.trace(|tracer| tracer.close(mark));
        let bound = &mut self.pools[slot];
        self.held -= bound.len();
        empty(bound);
        reserve(bound, (self.stack.len() - start) as u64)?;
        bound.extend(self.stack.drain(start..));
        self.held += bound.len();
        if self.program.variables[slot].is_mutable {
            self.largest_variable = self.largest_variable.max(bound.len());
        }
        Ok(())
    }

    pub fn repeat(&mut self, the_loop: &Loop) -> Result<()> {
        self.trace(Tracer::start_loop);
        for number in 1.. {
            self.pass(the_loop)?;
            if self.is_discarded() {
                break;
            }
            let again = self.eval(&the_loop.again)?;
            if let Some(tracer) = &mut self.tracer {
                tracer.turn(the_loop, number, &self.values, &self.pools);
            }
            if again == 0 || the_loop.kind == LoopKind::Forever && number == FIRST_PASSES {
                break;
            }
        }
        self.trace(|tracer| tracer.loop_depth -= 1);
        Ok(())
    }

    #[inline]
    pub fn pass(&mut self, the_loop: &Loop) -> Result<()> {
        self.step(1)
            .and_then(|()| self.tick(TICKS_PER_PASS))
            .map_err(|fault| fault.at(the_loop.site.0))?;
        self.run(&the_loop.body)
    }

    #[inline]
    pub fn eval(&mut self, expr: &Expr) -> Result<i64> {
        self.operations += 1;
        match expr.kind {
            Kind::Const(value) => Ok(value),
            Kind::Var(slot) => Ok(self.values[slot]),
            _ => self.compute(expr).map_err(|fault| fault.at(expr.span)),
        }
    }

    fn compute(&mut self, expr: &Expr) -> Result<i64> {
        match &expr.kind {
            Kind::Const(_) | Kind::Var(_) => self.eval(expr),
            Kind::Unary(op, operand) => op.apply(self.eval(operand)?),
            Kind::Chain(first, rest) => {
                let mut value = self.eval(first)?;
                for (op, operand) in rest {
                    value = op.apply(value, self.eval(operand)?)?;
                }
                Ok(value)
            }
            Kind::All(parts) => self.finds(parts, false).map(|found| (!found).into()),
            Kind::Any(parts) => self.finds(parts, true).map(i64::from),
            Kind::If(arms, otherwise) => {
                let value = self.first_that_holds(arms)?.unwrap_or(otherwise);
                self.eval(value)
            }
            Kind::Match(subject, arms, otherwise) => {
                let subject = self.eval(subject)?;
                self.eval(
                    arms.iter().find(|arm| arm.fits(subject)).map_or(otherwise, |arm| &arm.value),
                )
            }
            Kind::Block(stmts, value) => self.run(stmts).and_then(|()| self.eval(value)),
            Kind::Read(query) => self.answer(query, expr.span),
            Kind::Tuple(parts) => {
                let tuple = parts.iter().map(|part| self.eval(part)).collect::<Result<_>>()?;
                Ok(self.tuples.insert_full(tuple).0 as i64)
            }
        }
    }

    /// Evaluates parts until one has this truth.
    fn finds(&mut self, parts: &[Expr], truth: bool) -> Result<bool> {
        for part in parts {
            if (self.eval(part)? != 0) == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn first_that_holds<'b, T>(&mut self, arms: &'b [(Expr, T)]) -> Result<Option<&'b T>> {
        for (condition, body) in arms {
            if self.eval(condition)? != 0 {
                return Ok(Some(body));
            }
        }
        Ok(None)
    }

    #[inline]
    fn step(&mut self, steps: u64) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.limit {
            return Err(too_many_steps(self.limit));
        }
        check_operations(self.operations, self.limit)
    }

    #[inline]
    fn tick(&mut self, ticks: u64) -> Result<()> {
        self.ticks += ticks;
        if self.ticks < TICKS_PER_LOOK { Ok(()) } else { self.look() }
    }

    /// Fails if the caller wants to stop.
    pub fn look(&mut self) -> Result<()> {
        self.ticks = 0;
        if (self.watch)() { Ok(()) } else { Err(Fault::cancelled()) }
    }

    #[inline]
    fn trace(&mut self, record: impl FnOnce(&mut Tracer<'a>)) {
        if let Some(tracer) = &mut self.tracer {
            record(tracer);
        }
    }

    fn mark(&self) -> Mark {
        self.tracer.as_ref().map(Tracer::mark).unwrap_or_default()
    }
}

/// Takes the dice out of a bound pool. The room of a large one is given back, since only the dice
/// that are held count against the limit.
fn empty(pool: &mut Vec<i64>) {
    const ROOM_KEPT: usize = 1024;
    pool.clear();
    pool.shrink_to(ROOM_KEPT);
}
