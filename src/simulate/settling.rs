//! Decides how the games of `forever` get into their long run, and refuses one that has none in sight.
//!
//! No warm-up can prove that a game has settled, so the exact engine is asked first. The trial games
//! have dice of their own, so the verdict does not depend on the seed of a run.

use std::sync::{Arc, OnceLock};

use super::period::{Beat, common_period};
use super::trial::{Doubt, Length, Trial};
use super::watched::Watched;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::base::limits::Limits;
use crate::die::lane::Cpu;
use crate::exact::Exact;
use crate::interpret::limits::{RUNAWAY, grows_for_ever, step_limit, tenfold_budget};
use crate::interpret::player::{Player, Watch};
use crate::interpret::start::Start;
use crate::lang::compiled::{Compiled, Endless};
use crate::lang::ir::Slot;

/// The exact engine gets this share of the budget at first, and all of it if the trial fails.
const CHEAP_SHARE: f64 = 0.05;
/// A trial game may take these shares of the steps of one play, the second if the first is too few.
const TRIAL_SHARES: [f64; 2] = [0.02, 0.1];
/// A pool that has gained so many dice is taken to go on gaining.
const RUNAWAY_DICE: usize = 500;
const MOST_SETUPS: usize = 1000;
/// The steps of a pass, if `given` has kept no game to measure.
const GUESSED_EFFORT: u64 = 10;

/// How a program's games start, once that is found, and under which limit on steps.
pub(crate) type KeptStart = OnceLock<(u64, Arc<Start>)>;

pub(super) struct Settling<'a> {
    pub program: &'a Compiled,
    pub game: Endless<'a>,
    pub cpu: Cpu,
    pub limits: &'a Limits,
    pub watch: Watch<'a>,
}

impl Settling<'_> {
    pub fn start(&self, kept: &KeptStart) -> Result<Arc<Start>> {
        if let Some((limit, start)) = kept.get()
            && *limit == self.limit()
        {
            return Ok(Arc::clone(start));
        }
        let start = self.find_start().map_err(|fault| fault.at(self.game.passes.site.0))?;
        let start = Arc::new(start);
        kept.get_or_init(|| (self.limit(), Arc::clone(&start)));
        Ok(start)
    }

    fn limit(&self) -> u64 {
        step_limit(self.limits.budget)
    }

    fn find_start(&self) -> Result<Start> {
        if let Some(start) = self.known_start(CHEAP_SHARE)? {
            return Ok(start);
        }
        let watched = Watched::new(self.program, self.game);
        let mut trial = Trial::new(&watched, self.cpu, self.limit(), self.watch);
        let [short, long] = TRIAL_SHARES;
        if let Ok(warm_up) = trial.warm_up(self.affordable_length(short)?)? {
            return Ok(Start::WarmUp(warm_up));
        }
        let length = self.affordable_length(long)?;
        match trial.warm_up(length)? {
            Ok(warm_up) => Ok(Start::WarmUp(warm_up)),
            Err(doubt) => self.known_start(1.0)?.ok_or_else(|| self.refusal(doubt, length.passes)),
        }
    }

    fn known_start(&self, share: f64) -> Result<Option<Start>> {
        let solver = Exact::new().with_limits(self.limits.clone());
        Ok(solver.long_run_states(self.program, self.game, share)?.map(Start::Known))
    }

    /// Plays one game for this share of a play's steps, which also shows what soon gets out of hand.
    fn affordable_length(&self, share: f64) -> Result<Length> {
        let mut player = Player::new(self.program, self.limit(), self.watch);
        for _ in 0..MOST_SETUPS {
            player.start_at(0);
            player.run(self.game.setup)?;
            if !player.is_discarded() {
                break;
            }
        }
        let allowance = (share * self.limit() as f64) as u64;
        if player.is_discarded() {
            return Ok(Length { passes: allowance / GUESSED_EFFORT, period: 1 });
        }
        let changed = self.game.passes.changed();
        let first_sizes: Vec<usize> = changed.iter().map(|&it| player.pool(it).len()).collect();
        let mut beats = vec![Beat::default(); changed.len()];
        let (mut passes, mut effort) = (0, 0);
        while effort <= allowance {
            passes += 1;
            player.start_at(0);
            if let Err(fault) = player.pass(self.game.passes) {
                return Err(self.blame_overflow(fault, &player, passes));
            }
            for (&slot, first_size) in changed.iter().zip(&first_sizes) {
                let size = player.pool(slot).len();
                if size > first_size + RUNAWAY_DICE && passes > 1 {
                    let evidence = format!("it has {size} dice after {passes} passes");
                    return Err(self.grows(slot, &evidence));
                }
            }
            for (&slot, beat) in changed.iter().zip(&mut beats) {
                beat.see(passes, player.values[slot]);
            }
            effort += player.effort();
        }
        Ok(Length { passes, period: common_period(&beats, passes) })
    }

    fn blame_overflow(&self, fault: Fault, player: &Player<'_>, pass: u64) -> Fault {
        let size = |slot: &Slot| player.values[*slot].unsigned_abs();
        match self.game.passes.changed().into_iter().max_by_key(size) {
            Some(slot) if fault.kind() == ErrorKind::Arithmetic && size(&slot) > RUNAWAY => {
                self.grows(slot, &format!("it overflows in pass {pass}"))
            }
            _ => fault,
        }
    }

    fn refusal(&self, doubt: Doubt, passes: u64) -> Fault {
        let fault = match doubt {
            Doubt::Grows(slot, value) => {
                self.grows(slot, &format!("it gets to {value} in about {passes} passes"))
            }
            Doubt::Drifts(name) => {
                Fault::limit(format!("`{name}` has not settled after {passes} passes"))
            }
            Doubt::SeldomChanges(name) => Fault::limit(format!(
                "`{name}` hardly ever changes in {passes} passes, so playing cannot show its long run"
            )),
        };
        fault
            .help("the exact odds cannot tell either; a game with fewer states may let them")
            .hint("if it only settles late", tenfold_budget(self.limit()))
    }

    fn grows(&self, slot: Slot, evidence: &str) -> Fault {
        let variable = &self.program.variables[slot];
        grows_for_ever(variable.name.as_deref().unwrap_or_default(), variable.is_pool, evidence)
    }
}
