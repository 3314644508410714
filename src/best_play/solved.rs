//! A solved game, which tells the engines what to choose.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dashu_ratio::RBig;
use smallvec::smallvec;

use super::again::{Again, Kept, Taken, not_solved};
use super::code::{Choosing, Code};
use super::columns::Column;
use super::machine::Machine;
use super::passes::{self, PassStarts};
use super::pools::Pools;
use super::positions::Key;
use super::steps::Memory;
use super::whole::{self, Part, ROOT};
use crate::base::fault::{Fault, Result};
use crate::base::fraction::Fraction;
use crate::base::meter::Meter;
use crate::lang::compiled::Compiled;
use crate::lang::ir::{self, Chosen, Expr, Pick, Policy, Pool, Query, SharedPolicy, Slot, Stmt};
use crate::lang::passes::classes::Classes;
use crate::lang::reading::Reading;
use crate::markov::decide::{Mover, Spread};

pub(super) struct Solved {
    pub code: Code,
    pub pools: Pools,
    /// The whole game or, if it has pass starts, what comes before them.
    pub first: Arc<Part>,
    pub pass_starts: Option<PassStarts>,
    pub exact: Option<RBig>,
    pub budget: f64,
    /// The rarest outcomes of some roll are not followed.
    pub has_cut_roll: bool,
    pub again: Mutex<Again>,
    /// Those of the rolls in `first`.
    pub spreads: Vec<Spread>,
}

impl Solved {
    pub fn new(
        code: Code,
        pools: Pools,
        threads: usize,
        by_passes: bool,
        meter: &Meter<'_>,
    ) -> Result<Self> {
        let mut memory = Memory::new(&code);
        let (first, pass_starts, exact) =
            Machine::with(&code, &pools, &mut memory, meter, |machine| {
                Ok::<_, Fault>(match passes::solve(machine, threads, by_passes)? {
                    Some((first, pass_starts)) => (first, Some(pass_starts), None),
                    None => whole::solve(machine).map(|(first, exact)| (first, None, exact))?,
                })
            })?;
        let again = Mutex::new(Again::new(&code));
        Ok(Self {
            code,
            pools,
            first: Arc::new(first),
            pass_starts,
            exact,
            budget: meter.budget(),
            has_cut_roll: memory.has_cut_roll(),
            again,
            spreads: memory.spreads,
        })
    }

    /// Solves again what follows a position, up to the pass starts.
    pub fn pass_from(&self, pass_starts: &PassStarts, site: u32, key: &[i64]) -> Result<Arc<Part>> {
        self.again().part_from(self.kept(pass_starts), site, key)
    }

    /// Calls `look` with the spreads of a part's rolls.
    pub fn with_spreads<T>(&self, part: &Arc<Part>, look: impl FnOnce(&[Spread]) -> T) -> T {
        if Arc::ptr_eq(part, &self.first) {
            look(&self.spreads)
        } else {
            look(self.again().spreads())
        }
    }

    /// The mean of the goal, and its exact value if that is known.
    pub fn value(&self) -> (f64, Option<Fraction>) {
        let (sign, worth) = (self.code.sign(), self.first.solution.worths[ROOT as usize]);
        let exact = self.exact.as_ref().map(|value| Fraction::from_ratio(value * RBig::from(sign)));
        (f64::from(sign) * worth.value + 0.0, exact)
    }

    fn again(&self) -> MutexGuard<'_, Again> {
        self.again.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn kept<'a>(&'a self, pass_starts: &'a PassStarts) -> Kept<'a> {
        Kept { code: &self.code, pools: &self.pools, pass_starts, budget: self.budget }
    }

    /// The places in a site's key whose values were merged.
    pub fn classes(&self, site: u32) -> &[(usize, Classes)] {
        if self.first.positions.merges_values {
            &self.code.sites[site as usize].classes
        } else {
            &[]
        }
    }

    /// The columns of a site, with the classes of those whose values were merged.
    pub fn columns(&self, site: u32) -> Vec<Column> {
        let mut columns = self.code.columns(site);
        for (place, classes) in self.classes(site) {
            columns[*place].classes = Some(classes.clone());
        }
        columns
    }

    /// That of the position that a choice is made in.
    fn key(&self, choice: &Choosing, known: &[&[i64]]) -> Result<Key> {
        let registers = &self.code.sites[choice.site as usize].key;
        let raw = |(&register, dice): (&u32, &&[i64])| match self.code.holds_pool(register) {
            true => self.pools.find(dice),
            false => dice.first().copied(),
        };
        let key: Option<Key> = registers.iter().zip(known).map(raw).collect();
        let mut key = key.ok_or_else(not_solved)?;
        for (place, classes) in self.classes(choice.site) {
            key[*place] = classes.merged(key[*place]);
        }
        Ok(key)
    }

    /// Calls `look` with the node of that position.
    pub fn with_position<T>(
        &self,
        choice: &Choosing,
        known: &[&[i64]],
        look: impl FnOnce(&Part, u32) -> T,
    ) -> Result<T> {
        let key = self.key(choice, known)?;
        let pass;
        let part = match &self.pass_starts {
            Some(pass_starts) => {
                pass = self.pass_from(pass_starts, choice.site, &key)?;
                &pass
            }
            None => &self.first,
        };
        let node = part.positions.find(choice.site, &key).filter(|&node| part.is_sure(node));
        Ok(look(part, node.ok_or_else(not_solved)?))
    }

    /// The option of an edge of a node. `None` if no option is legal there.
    pub fn option(&self, choice: &Choosing, part: &Part, node: u32, edge: u32) -> Option<Pick> {
        self.as_pick(choice, part.taken(node, edge))
    }

    fn as_pick(&self, choice: &Choosing, taken: Taken) -> Option<Pick> {
        let (raw, mover) = taken?;
        let option = match self.code.holds_pool(choice.slot as u32) {
            true => self.pools.dice(raw)[..].into(),
            false => smallvec![raw],
        };
        Some(Pick { option, player: if mover == Mover::Second { 2 } else { 1 } })
    }

    /// The game with its choices left to a policy.
    pub fn played_by(&self, policy: Arc<dyn Policy>) -> Compiled {
        let mut program = self.code.program.clone();
        self.replace_choices(&mut program.body, &SharedPolicy(policy));
        Compiled { has_choices: false, ..program }
    }

    fn replace_choices(&self, stmts: &mut Vec<Stmt>, policy: &SharedPolicy) {
        for mut stmt in std::mem::take(stmts) {
            if let Stmt::Choose(choice) = &stmt {
                stmts.extend(self.asking(choice, policy));
            } else {
                stmt.bodies_mut().into_iter().for_each(|body| self.replace_choices(body, policy));
                stmts.push(stmt);
            }
        }
    }

    fn asking(&self, choice: &ir::Choice, policy: &SharedPolicy) -> Vec<Stmt> {
        let (slot, span) = (choice.slot, choice.site.0);
        let choosing = self.code.choice_of(slot);
        let as_pool = |&register: &u32| {
            let slot = register as Slot;
            if self.code.holds_pool(register) {
                return Pool::Var(slot);
            }
            let number = self.code.readings.get(&slot).cloned().unwrap_or(Expr::var(slot, span));
            Pool::Of(Expr::number(1, span), number)
        };
        let known: Vec<Pool> =
            self.code.sites[choosing.site as usize].key.iter().map(as_pool).collect();
        let (most_dice, largest) = self.largest_option(choosing);
        let chosen = |only_tests| {
            let (known, policy) = (known.clone(), policy.clone());
            Pool::Chosen(Box::new(Chosen { slot, known, only_tests, most_dice, largest, policy }))
        };
        let read = |reading, pool| Expr::read(Query::Read(reading, pool), span);
        let mut stmts = Vec::from_iter(
            choice.has_option.map(|flag| Stmt::Set(flag, read(Reading::SIZE, chosen(true)))),
        );
        stmts.push(match self.code.holds_pool(slot as u32) {
            true => Stmt::Bind(slot, chosen(false), choice.site),
            false => Stmt::Set(slot, read(Reading::SUM, chosen(false))),
        });
        stmts
    }

    /// The most dice in an option, and the size of the largest die.
    fn largest_option(&self, choice: &Choosing) -> (u64, u64) {
        if self.pass_starts.is_some() {
            return (u64::MAX, u64::MAX);
        }
        let (mut most_dice, mut largest) = (1, 1);
        for node in self.first.positions.at(choice.site) {
            let best =
                self.option(choice, &self.first, node, self.first.solution.picks[node as usize]);
            let dice = best.map(|pick| pick.option).unwrap_or_default();
            most_dice = most_dice.max(dice.len() as u64);
            largest = dice.iter().map(|die| die.unsigned_abs()).fold(largest, u64::max);
        }
        (most_dice, largest)
    }
}

impl Policy for Solved {
    fn pick(&self, chosen: &Chosen, known: &[&[i64]]) -> Result<Option<Pick>> {
        let choice = self.code.choice_of(chosen.slot);
        if let Some(pass_starts) = &self.pass_starts {
            let key = self.key(choice, known)?;
            let taken = self.again().best(self.kept(pass_starts), choice.site, &key)?;
            return Ok(self.as_pick(choice, taken));
        }
        self.with_position(choice, known, |part, node| {
            self.option(choice, part, node, part.solution.picks[node as usize])
        })
    }
}
