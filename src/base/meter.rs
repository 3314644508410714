//! Counts work and memory. Counting, unlike a clock, gives the same answer on every machine.

use std::cell::Cell;

use dashu_int::UBig;

use super::cost::{bytes, product_work, words};
use super::fault::{Fault, Result};
use super::hint::Change;

const WORK: f64 = 30e9;
/// The most that one structure may take. A few are alive at once, and vectors grow by doubling.
pub(crate) const BYTES: f64 = 640e6;
const WORK_PER_REPORT: f64 = 10e6;
/// Forecasts are low, so the budget that is advised has so much to spare.
const MARGIN: f64 = 5.0;
/// What needs a larger budget than this would take hours, or more memory than a machine has.
const LARGEST_NEED: f64 = 40.0;

/// What some work took from the budget, and the room that it needed there.
pub(crate) struct Bill {
    pub work: f64,
    peak: Peak,
}

/// The most that was asked for at one time.
#[derive(Clone, Copy, Default)]
struct Peak {
    /// Spent and foreseen together.
    work: f64,
    bytes: f64,
}

pub(crate) struct Meter<'a> {
    /// A whole number, so that sums are exact in any order.
    spent: Cell<f64>,
    peak: Cell<Peak>,
    next_report: Cell<f64>,
    /// Bytes of finished results.
    kept: Cell<f64>,
    /// The most that may be spent, for now.
    limit: Cell<f64>,
    /// How often something was over the budget.
    refusals: Cell<u64>,
    /// The budget that the last of those was foreseen to need.
    needed: Cell<f64>,
    budget: f64,
    report: &'a dyn Fn(f64) -> bool,
}

impl<'a> Meter<'a> {
    pub fn new(budget: f64, report: &'a dyn Fn(f64) -> bool) -> Self {
        let budget = if budget.is_nan() { 0.0 } else { budget };
        Self {
            spent: Cell::new(0.0),
            peak: Cell::default(),
            next_report: Cell::new(0.0),
            kept: Cell::new(0.0),
            limit: Cell::new(WORK * budget),
            refusals: Cell::new(0),
            needed: Cell::new(0.0),
            budget,
            report,
        }
    }

    #[inline]
    pub fn spend(&self, work: f64) -> Result<()> {
        self.spent.set(self.spent.get() + work.ceil());
        if self.spent.get() < self.next_report.get() { Ok(()) } else { self.look() }
    }

    fn look(&self) -> Result<()> {
        self.afford(0.0)?;
        self.next_report.set((self.spent.get() + WORK_PER_REPORT).min(self.limit.get()));
        if (self.report)((self.spent.get() / self.share(1.0)).min(1.0)) {
            Ok(())
        } else {
            Err(Fault::cancelled())
        }
    }

    /// Refuses work that is known beforehand to be too much, without spending it.
    pub fn afford(&self, work: f64) -> Result<()> {
        let work = self.spent.get() + work.ceil();
        self.raise_peak(Peak { work, bytes: 0.0 });
        if self.allows_work(work) { Ok(()) } else { Err(self.over_budget("work", work / WORK)) }
    }

    /// Refuses a structure that is too large.
    pub fn fit(&self, bytes: f64) -> Result<()> {
        self.raise_peak(Peak { work: 0.0, bytes });
        if self.has_room(bytes) {
            return Ok(());
        }
        Err(self.over_budget("memory", (self.kept.get() + bytes) / BYTES))
    }

    fn allows_work(&self, total: f64) -> bool {
        total <= self.limit.get()
    }

    fn has_room(&self, bytes: f64) -> bool {
        self.kept.get() + bytes <= BYTES * self.budget
    }

    fn raise_peak(&self, to: Peak) {
        let Peak { work, bytes } = self.peak.get();
        self.peak.set(Peak { work: work.max(to.work), bytes: bytes.max(to.bytes) });
    }

    pub fn spent(&self) -> f64 {
        self.spent.get()
    }

    pub fn budget(&self) -> f64 {
        self.budget
    }

    pub fn refusals(&self) -> u64 {
        self.refusals.get()
    }

    /// The work that is this share of the whole budget.
    pub fn share(&self, share: f64) -> f64 {
        share * WORK * self.budget
    }

    /// Runs a task that may spend no more than `allowance` of what is left.
    pub fn within<T>(&self, allowance: f64, task: impl FnOnce() -> T) -> T {
        let limit = self.limit.get();
        self.limit.set(limit.min(self.spent.get() + allowance));
        self.next_report.set(self.next_report.get().min(self.limit.get()));
        let result = task();
        self.limit.set(limit);
        result
    }

    /// Runs a task on an allowance of its own, which takes nothing from what is left.
    pub fn beside<T>(&self, allowance: f64, task: impl FnOnce() -> T) -> T {
        let left = self.limit.get() - self.spent.get();
        self.grant(allowance);
        let result = self.within(allowance, task);
        self.limit.set(self.spent.get() + left);
        self.next_report.set(self.next_report.get().min(self.limit.get()));
        result
    }

    /// Sees to it that this much work is left, whatever has been spent.
    pub fn grant(&self, work: f64) {
        self.limit.set(self.limit.get().max(self.spent.get() + work));
    }

    /// Runs `task`, and returns its bill too.
    pub fn billed<T>(&self, task: impl FnOnce() -> T) -> (T, Bill) {
        let (spent_before, peak_before) = (self.spent.get(), self.peak.take());
        let result = task();
        let peak = self.peak.get();
        self.raise_peak(peak_before);
        let work = self.spent.get() - spent_before;
        let peak = Peak { work: work.max(peak.work - spent_before), bytes: peak.bytes };
        (result, Bill { work, peak })
    }

    /// Whether the task that ran up this bill would fit the budget if it ran now.
    pub fn can_pay(&self, bill: &Bill) -> bool {
        self.allows_work(self.spent.get() + bill.peak.work) && self.has_room(bill.peak.bytes)
    }

    /// Counts a task as if it ran now.
    pub fn pay(&self, bill: &Bill) -> Result<()> {
        self.afford(bill.peak.work)?;
        self.fit(bill.peak.bytes)?;
        self.spend(bill.work)
    }

    /// Counts a result that stays in memory to the end.
    pub fn keep(&self, bytes: f64) -> Result<()> {
        self.fit(bytes)?;
        self.kept.set(self.kept.get() + bytes);
        Ok(())
    }

    /// `base` to a power, unless that is too large. The work is left for the caller to spend.
    pub fn raise(&self, base: &UBig, exponent: u64) -> Result<UBig> {
        // The powers of 0 and 1 are small, however large the exponent is.
        let exponent = if *base <= UBig::ONE { exponent.min(1) } else { exponent };
        let length = words(base) * exponent as f64;
        self.fit(bytes(1.0, length))?;
        self.afford(product_work(length, length))?;
        let exponent =
            usize::try_from(exponent).map_err(|_| self.over_budget("memory", f64::MAX))?;
        Ok(base.pow(exponent))
    }

    /// `needed` is the least budget that would have got this far.
    #[cold]
    fn over_budget(&self, what: &str, needed: f64) -> Fault {
        self.refusals.set(self.refusals.get() + 1);
        self.needed.set(needed);
        let far = if self.is_out_of_reach() { "far " } else { "" };
        let message = format!("the exact odds need {far}more {what} than the budget allows");
        self.with_ways_out(Fault::limit(message))
    }

    fn is_out_of_reach(&self) -> bool {
        self.needed.get() > LARGEST_NEED.max(10.0 * self.budget)
    }

    pub fn with_ways_out(&self, fault: Fault) -> Fault {
        self.with_larger_budget(fault.hint("to estimate the odds by playing", Change::Simulate))
    }

    pub fn with_larger_budget(&self, fault: Fault) -> Fault {
        if self.is_out_of_reach() {
            return fault.help("no budget is likely to serve, so scale it down");
        }
        let least = (10.0 * self.budget).max(MARGIN * self.needed.get()).max(1.0);
        let unit = 10f64.powf(least.log10().floor());
        let larger = (least / unit).ceil() * unit;
        fault.hint("to allow more time and memory", Change::Budget(larger))
    }
}

/// Refuses a task of many parts as soon as its pace shows that it cannot finish. It is for tasks
/// whose numbers grow, so that later parts cost no less than earlier ones.
pub(crate) struct Pace<'a> {
    meter: &'a Meter<'a>,
    parts_left: f64,
    /// The parts left and the work spent at the last look.
    last_look: (f64, f64),
}

impl<'a> Pace<'a> {
    const WORK_PER_LOOK: f64 = 30e6;
    /// Parts are not all alike, so only so much of a forecast is believed.
    const TRUST: f64 = 0.7;

    pub fn new(meter: &'a Meter<'a>, parts: f64) -> Self {
        Self { meter, parts_left: parts, last_look: (parts, meter.spent()) }
    }

    #[inline]
    pub fn finish(&mut self, parts: f64) -> Result<()> {
        self.parts_left -= parts;
        let (done, work) =
            (self.last_look.0 - self.parts_left, self.meter.spent() - self.last_look.1);
        if work < Self::WORK_PER_LOOK || done <= 0.0 {
            return Ok(());
        }
        self.last_look = (self.parts_left, self.meter.spent());
        self.meter.afford(Self::TRUST * work / done * self.parts_left.max(0.0))
    }
}
