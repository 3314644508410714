//! Solves a large game pass by pass, keeping only the values at the top of its main loop.
//!
//! That works if no play comes back to a top. Each thread searches depth first in an order of its
//! own, and uses what the others have found. A value does not depend on who finds it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use rustc_hash::FxHashSet;

use super::blame::Scene;
use super::code::Gates;
use super::forecast::forecast;
use super::machine::Machine;
use super::pass::{Opening, Top};
use super::steps::Memory;
use super::table::Table;
use super::whole::{Part, ROOT};
use crate::base::cost;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::base::hint::Change;
use crate::base::meter::Meter;
use crate::base::threads::with_helpers;
use crate::markov::decide::{Order, Worth};

/// A game that is foreseen to have fewer moves than this is solved as one graph.
const MANY_MOVES: f64 = 1e7;
/// A thread may do work again that another has done, so it has more than the budget.
const THREAD_BUDGET: f64 = 2.0;

/// The tops that are solved.
pub(super) struct Tops {
    pub gates: Gates,
    /// The value of a key is its place among the worths.
    pub table: Table,
    worths: Vec<Worth>,
    work: f64,
}

impl Tops {
    pub fn worth(&self, top: &[i64]) -> Option<Worth> {
        self.table.find(top.iter().copied()).map(|place| self.worths[place as usize])
    }

    /// Solves a part that leads only to these tops.
    pub fn solve(&self, part: &mut Part, machine: &Machine<'_, '_>) -> Result<()> {
        let worths: Vec<Worth> = part.tops(self.gates).filter_map(|top| self.worth(top)).collect();
        part.solve(self.gates.top, worths.into_iter(), &Order::of(&part.positions.graph), machine)
    }
}

/// The start of the game, and its tops. `None` if it is better solved as one graph, or must be.
pub(super) fn solve(
    machine: &mut Machine<'_, '_>,
    threads: usize,
    is_forced: bool,
) -> Result<Option<(Part, Tops)>> {
    let (code, pools, meter) = (machine.steps.code, machine.steps.pools, machine.steps.meter);
    let Some(gates) = code.gates else { return Ok(None) };
    let mut start = match worthwhile_start(gates, machine, is_forced) {
        Ok(Some((start, Ok(())))) => start,
        Ok(Some((_, Err(refusal)))) => return Err(refusal.at(code.sites[gates.top as usize].span)),
        Err(fault) if fault.kind() == ErrorKind::Cancelled => return Err(fault),
        // The whole graph meets the same error, if a play can get there, and can say more of it.
        _ => return Ok(None),
    };
    let table = Table::new(code.sites[gates.top as usize].key.len());
    let tops = RwLock::new(Tops { gates, table, worths: Vec::new(), work: 0.0 });
    let (firsts, is_over) =
        (Vec::from_iter(start.tops(gates).map(Top::from)), AtomicBool::new(false));
    let budget = THREAD_BUDGET * meter.budget();
    let search = |number: usize, after_pass: &mut dyn FnMut(&Tops) -> Result<()>| {
        let goes_on = |_| !is_over.load(Relaxed);
        Machine::with(
            code,
            pools,
            &mut Memory::new(code),
            &Meter::new(budget, &goes_on),
            |machine| {
                let Some(opening) = Opening::new(gates, machine)? else { return Ok(false) };
                Search { tops: &tops, opening, number, spares: Vec::new() }
                    .run(&firsts, machine, after_pass)
            },
        )
    };
    // The first thread meets any error itself.
    let help = |number| drop(search(number, &mut |_| Ok(())));
    let is_solved = with_helpers(threads, help, || {
        let mut counted = 0.0;
        let is_solved = search(0, &mut |tops| {
            let fits = meter.fit(tops.worths.len() as f64 * cost::POSITION_BYTES);
            let spent = fits
                .and_then(|()| meter.spend(tops.work - std::mem::replace(&mut counted, tops.work)));
            spent.map_err(|fault| {
                too_many_passes(fault, meter).at(code.sites[gates.top as usize].span)
            })
        });
        is_over.store(true, Relaxed);
        is_solved
    });
    if !is_solved? {
        return Ok(None);
    }
    let tops = tops.into_inner().unwrap_or_else(PoisonError::into_inner);
    tops.solve(&mut start, machine)?;
    if start.solution.worths[ROOT as usize].is_trap() {
        return Err(Scene { code, pools, positions: &start.positions }.trap(&start.solution, ROOT));
    }
    Ok(Some((start, tops)))
}

/// The start of a game that is to be solved pass by pass, and whether it seems to fit the budget.
fn worthwhile_start(
    gates: Gates,
    machine: &mut Machine<'_, '_>,
    is_forced: bool,
) -> Result<Option<(Part, Result<()>)>> {
    /// The forecast is low, so the budget that is advised has so much to spare.
    const MARGIN: f64 = 5.0;
    let Some(opening) = Opening::new(gates, machine)? else { return Ok(None) };
    let Some(start) = opening.start(machine)? else { return Ok(None) };
    if is_forced {
        return Ok(Some((start, Ok(()))));
    }
    let Some(size) = forecast(&opening, &start, machine)?.filter(|it| it.moves >= MANY_MOVES)
    else {
        return Ok(None);
    };
    let meter = machine.steps.meter;
    if meter.afford(size.work).is_ok() {
        return Ok(Some((start, Ok(()))));
    }
    let needed = MARGIN * size.work / meter.share(1.0) * meter.budget();
    let unit = 10f64.powf(size.tops.log10().floor());
    let tops = (size.tops / unit).floor() * unit;
    let refusal = Fault::limit(format!(
        "this game needs a larger budget: a pass of this loop can start in some {tops} positions or more"
    ));
    let budget = Change::Budget((needed / 10.0).ceil() * 10.0);
    Ok(Some((start, Err(refusal.hint("to allow more time and memory", budget)))))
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
    tops: &'a RwLock<Tops>,
    opening: Opening,
    /// That of the thread.
    number: usize,
    spares: Vec<Part>,
}

/// A top that waits for those that it leads to.
struct Waiting {
    top: Top,
    rest: Part,
    unsolved: Vec<Top>,
}

impl Search<'_> {
    fn read(&self) -> RwLockReadGuard<'_, Tops> {
        self.tops.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns false if a play can come back to a top, or a pass is too large.
    fn run(
        mut self,
        firsts: &[Top],
        machine: &mut Machine<'_, '_>,
        after_pass: &mut dyn FnMut(&Tops) -> Result<()>,
    ) -> Result<bool> {
        let (mut firsts, mut path) = (firsts.to_vec(), Vec::<Waiting>::new());
        let (mut on_path, mut held) = (FxHashSet::<Top>::default(), 0.0);
        loop {
            match path.last_mut().map_or(&mut firsts, |last| &mut last.unsolved).pop() {
                Some(top) if self.read().worth(&top).is_some() => {}
                Some(top) => {
                    let mut rest = self.spares.pop().unwrap_or_else(|| Part::new(machine));
                    if !on_path.insert(top.clone())
                        || !self.opening.explore_rest(&top, &mut rest, machine)?
                    {
                        return Ok(false);
                    }
                    held += rest.positions.bytes();
                    // A loop with no last pass may still have a horizon.
                    if machine.steps.meter.fit(THREAD_BUDGET * 2.0 * held).is_err() {
                        return Ok(false);
                    }
                    path.push(Waiting { unsolved: self.unsolved(&rest), top, rest });
                }
                None => {
                    let Some(Waiting { top, mut rest, .. }) = path.pop() else {
                        return after_pass(&self.read()).map(|()| true);
                    };
                    self.finish(&top, &mut rest, machine)?;
                    after_pass(&self.read())?;
                    held -= rest.positions.bytes();
                    on_path.remove(&top);
                    self.spares.push(rest);
                }
            }
        }
    }

    fn unsolved(&self, rest: &Part) -> Vec<Top> {
        let tops = self.read();
        let mut unsolved: Vec<Top> =
            rest.tops(tops.gates).filter(|top| tops.worth(top).is_none()).map(Top::from).collect();
        // Threads start far from each other: at the end, the middle, a quarter, and so on.
        let share = (self.number as u32).reverse_bits() as f64 / (u32::MAX as f64 + 1.0);
        let turn = (share * unsolved.len() as f64) as usize;
        unsolved.rotate_left(turn);
        unsolved
    }

    fn finish(&mut self, top: &[i64], rest: &mut Part, machine: &Machine<'_, '_>) -> Result<()> {
        let tops = self.read();
        let worths: Vec<Worth> = rest.tops(tops.gates).filter_map(|top| tops.worth(top)).collect();
        drop(tops);
        let worth = self.opening.solve(rest, &worths, machine)?;
        let mut tops = self.tops.write().unwrap_or_else(PoisonError::into_inner);
        if tops.worth(top).is_none() {
            let place = tops.worths.len() as i64;
            tops.table.insert(top.iter().copied(), place);
            tops.worths.push(worth);
            tops.work += self.opening.work_with(rest);
        }
        Ok(())
    }
}
