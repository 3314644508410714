//! Solves a large game pass by pass, keeping only the values where a pass of its main loop starts.
//!
//! That works if no play comes back to a pass start. Each thread searches depth first in an order of its
//! own, and uses what the others have found. A value does not depend on who finds it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use rustc_hash::FxHashSet;

use super::blame::Scene;
use super::code::Checkpoints;
use super::forecast::forecast;
use super::key_table::KeyTable;
use super::machine::Machine;
use super::pass::{Opening, PassStart};
use super::rest::{Pass, Rests, deciding};
use super::steps::Memory;
use super::whole::{Part, ROOT};
use crate::base::cost;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::base::meter::Meter;
use crate::base::threads::with_helpers;
use crate::markov::decide::{Order, Worth};

/// A game that is foreseen to have fewer moves than this is solved as one graph.
const MANY_MOVES: f64 = 1e7;
/// A thread may do work again that another has done, so it has more than the budget.
const THREAD_BUDGET: f64 = 2.0;

/// The pass starts that are solved.
pub(super) struct PassStarts {
    pub checkpoints: Checkpoints,
    /// The value of a key is its place among the worths.
    pub table: KeyTable,
    worths: Vec<Worth>,
    pub rests: Rests,
    /// It is the same on any number of threads, whatever each has to work out anew.
    work: f64,
    /// The deciding variables of the rests that are paid for.
    paid: FxHashSet<PassStart>,
}

impl PassStarts {
    pub fn worth(&self, pass_start: &[i64]) -> Option<Worth> {
        self.table.find(pass_start.iter().copied()).map(|place| self.worths[place as usize])
    }

    /// Solves a part that leads only to these pass starts.
    pub fn solve(&self, part: &mut Part, machine: &Machine<'_, '_>) -> Result<()> {
        let ends = part.positions.at(self.checkpoints.pass_start);
        let ends = ends.filter_map(|node| Some((node, self.worth(part.positions.key(node))?)));
        part.solve(ends.collect(), &Order::of(&part.positions.graph), machine)
    }
}

/// The start of the game, and its pass starts. `None` if it is better solved as one graph, or must be.
pub(super) fn solve(
    machine: &mut Machine<'_, '_>,
    threads: usize,
    is_forced: bool,
) -> Result<Option<(Part, PassStarts)>> {
    let (code, pools, meter) = (machine.steps.code, machine.steps.pools, machine.steps.meter);
    let Some(checkpoints) = code.checkpoints else { return Ok(None) };
    let rests = Rests::default();
    let mut start = match worthwhile_start(checkpoints, &rests, machine, is_forced) {
        Ok(Some((start, Ok(())))) => start,
        Ok(Some((_, Err(refusal)))) => {
            return Err(refusal.at(code.sites[checkpoints.pass_start as usize].span));
        }
        Err(fault) if fault.kind() == ErrorKind::Cancelled => return Err(fault),
        // The whole graph meets the same error, if a play can get there, and can say more of it.
        _ => return Ok(None),
    };
    let table = KeyTable::new(code.sites[checkpoints.pass_start as usize].key.len());
    let (worths, paid) = Default::default();
    let pass_starts = RwLock::new(PassStarts {
        checkpoints,
        table,
        worths,
        rests: Rests::default(),
        work: 0.0,
        paid,
    });
    let (firsts, is_over) = (
        Vec::from_iter(start.pass_starts(checkpoints).map(PassStart::from)),
        AtomicBool::new(false),
    );
    let budget = THREAD_BUDGET * meter.budget();
    let search = |number: usize, after_pass: &mut dyn FnMut(&PassStarts) -> Result<()>| {
        let goes_on = |_| !is_over.load(Relaxed);
        Machine::with(
            code,
            pools,
            &mut Memory::new(code),
            &Meter::new(budget, &goes_on),
            |machine| {
                let Some(opening) = Opening::new(checkpoints, machine)? else { return Ok(false) };
                Search { pass_starts: &pass_starts, rests: &rests, opening, number }
                    .run(&firsts, machine, after_pass)
            },
        )
    };
    // The first thread meets any error itself.
    let help = |number| drop(search(number, &mut |_| Ok(())));
    let is_solved = with_helpers(threads, help, || {
        let mut counted = 0.0;
        let is_solved = search(0, &mut |pass_starts| {
            let fits = meter.fit(pass_starts.worths.len() as f64 * cost::POSITION_BYTES);
            let spent = fits.and_then(|()| {
                meter.spend(pass_starts.work - std::mem::replace(&mut counted, pass_starts.work))
            });
            spent.map_err(|fault| {
                too_many_passes(fault, meter).at(code.sites[checkpoints.pass_start as usize].span)
            })
        });
        is_over.store(true, Relaxed);
        is_solved
    });
    if !is_solved? {
        return Ok(None);
    }
    let pass_starts =
        PassStarts { rests, ..pass_starts.into_inner().unwrap_or_else(PoisonError::into_inner) };
    pass_starts.solve(&mut start, machine)?;
    if start.solution.worths[ROOT as usize].is_trap() {
        return Err(Scene { code, pools, positions: &start.positions }.trap(&start.solution, ROOT));
    }
    Ok(Some((start, pass_starts)))
}

/// The start of a game that is to be solved pass by pass, and whether it seems to fit the budget.
fn worthwhile_start(
    checkpoints: Checkpoints,
    rests: &Rests,
    machine: &mut Machine<'_, '_>,
    is_forced: bool,
) -> Result<Option<(Part, Result<()>)>> {
    let Some(opening) = Opening::new(checkpoints, machine)? else { return Ok(None) };
    let Some(start) = opening.start(machine)? else { return Ok(None) };
    if is_forced {
        return Ok(Some((start, Ok(()))));
    }
    let Some(size) =
        forecast(&opening, &start, rests, machine)?.filter(|it| it.moves >= MANY_MOVES)
    else {
        return Ok(None);
    };
    let meter = machine.steps.meter;
    if meter.afford(size.work).is_ok() {
        return Ok(Some((start, Ok(()))));
    }
    let unit = 10f64.powf(size.pass_starts.log10().floor());
    let pass_starts = (size.pass_starts / unit).floor() * unit;
    let refusal = Fault::limit(format!(
        "this game needs a larger budget: a pass of this loop can start in some {pass_starts} positions or more"
    ));
    Ok(Some((start, Err(meter.with_larger_budget(refusal)))))
}

fn too_many_passes(fault: Fault, meter: &Meter<'_>) -> Fault {
    if !fault.is_limit() {
        return fault;
    }
    meter.with_larger_budget(Fault::limit(
        "this game needs a larger budget: a pass of this loop can start in too many positions",
    ))
}

struct Search<'a> {
    pass_starts: &'a RwLock<PassStarts>,
    rests: &'a Rests,
    opening: Opening,
    /// That of the thread.
    number: usize,
}

/// A pass start that waits for those that it leads to.
struct Waiting {
    pass_start: PassStart,
    pass: Pass,
    /// Those of the pass's nexts, as far as they were known when it was found.
    worths: Vec<Option<Worth>>,
    unsolved: Vec<PassStart>,
}

impl Search<'_> {
    fn read(&self) -> RwLockReadGuard<'_, PassStarts> {
        self.pass_starts.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns false if a play can come back to a pass start, or a pass is too large.
    fn run(
        mut self,
        firsts: &[PassStart],
        machine: &mut Machine<'_, '_>,
        after_pass: &mut dyn FnMut(&PassStarts) -> Result<()>,
    ) -> Result<bool> {
        let (mut firsts, mut path) = (firsts.to_vec(), Vec::<Waiting>::new());
        let (mut on_path, mut held) = (FxHashSet::<PassStart>::default(), 0.0);
        loop {
            match path.last_mut().map_or(&mut firsts, |last| &mut last.unsolved).pop() {
                Some(pass_start) if self.read().worth(&pass_start).is_some() => {}
                Some(pass_start) => {
                    let pass = self.rests.pass(&self.opening, &pass_start, machine)?;
                    let Some(pass) = pass.filter(|_| on_path.insert(pass_start.clone())) else {
                        return Ok(false);
                    };
                    held += pass.bytes();
                    // A loop with no last pass may still have a horizon.
                    if machine.steps.meter.fit(THREAD_BUDGET * 2.0 * held).is_err() {
                        return Ok(false);
                    }
                    path.push(self.waiting(pass_start, pass));
                }
                None => {
                    let Some(waiting) = path.pop() else {
                        return after_pass(&self.read()).map(|()| true);
                    };
                    held -= waiting.pass.bytes();
                    on_path.remove(&waiting.pass_start);
                    self.finish(waiting, machine)?;
                    after_pass(&self.read())?;
                }
            }
        }
    }

    fn waiting(&self, pass_start: PassStart, pass: Pass) -> Waiting {
        let pass_starts = self.read();
        let worths: Vec<_> = pass.nexts().map(|next| pass_starts.worth(next)).collect();
        let unknown = pass.nexts().zip(&worths).filter(|(_, worth)| worth.is_none());
        let mut unsolved: Vec<PassStart> = unknown.map(|(next, _)| next.into()).collect();
        // Threads start far from each other: at the end, the middle, a quarter, and so on.
        let share = (self.number as u32).reverse_bits() as f64 / (u32::MAX as f64 + 1.0);
        let turn = (share * unsolved.len() as f64) as usize;
        unsolved.rotate_left(turn);
        Waiting { pass_start, pass, worths, unsolved }
    }

    fn finish(&mut self, waiting: Waiting, machine: &mut Machine<'_, '_>) -> Result<()> {
        let Waiting { pass_start, mut pass, worths, .. } = waiting;
        let pass_starts = self.read();
        let worth = |(next, known): (_, Option<Worth>)| known.or_else(|| pass_starts.worth(next));
        let nexts: Vec<Worth> = pass.nexts().zip(worths).filter_map(worth).collect();
        drop(pass_starts);
        let (middles, rest_work) = pass.middles(&nexts, (&self.opening, &pass_start), machine)?;
        let (worth, opening_work) = self.opening.worth(&middles, machine)?;

        let rest = deciding(machine.steps.code, self.opening.checkpoints.pass_start, &pass_start);
        let mut pass_starts = self.pass_starts.write().unwrap_or_else(PoisonError::into_inner);
        if pass_starts.worth(&pass_start).is_none() {
            let place = pass_starts.worths.len() as i64;
            pass_starts.table.insert(pass_start.iter().copied(), place);
            pass_starts.worths.push(worth);
            pass_starts.work += (rest_work + opening_work).ceil();
            if pass_starts.paid.insert(rest) {
                pass_starts.work += pass.rest.work();
            }
        }
        Ok(())
    }
}
