//! Long work: its progress bar, and stopping it with Ctrl-C.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::study::Runner;
use crate::{Limits, Progress};
use indicatif::{ProgressBar, ProgressStyle};

use super::signals;

/// Quick work shows no bar.
const DELAY: Duration = Duration::from_secs(1);
const BUDGET_STEPS: u64 = 1000;

/// A runner that shows its progress on a terminal, and stops at Ctrl-C, until it is dropped.
pub fn runner(budget: f64, threads: Option<u16>) -> Runner {
    let work = Work::start();
    let limits = Limits::new().budget(budget).threads(threads.map_or(0, usize::from));
    Runner::new().limits(limits.on_progress(move |progress| work.report(progress)))
}

struct Work {
    started: Instant,
    is_shown: bool,
    bar: OnceLock<ProgressBar>,
}

impl Work {
    fn start() -> Self {
        signals::set_working(true);
        Self { started: Instant::now(), is_shown: io::stderr().is_terminal(), bar: OnceLock::new() }
    }

    fn report(&self, progress: Progress) -> ControlFlow<()> {
        if self.is_shown && self.started.elapsed() > DELAY {
            self.show(progress);
        }
        if signals::is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn show(&self, progress: Progress) {
        let (done, total, template) = match progress {
            Progress::Budget(share) => {
                let done = (share * BUDGET_STEPS as f64) as u64;
                (done, BUDGET_STEPS, "solving {wide_bar} {percent}% of the budget")
            }
            Progress::Cases { done, total } => (done, total, "solving {wide_bar} {pos} of {len}"),
            Progress::Plays { done, total } => {
                (done, total, "{wide_bar} {percent}%, {human_pos} rolls, {eta} left")
            }
        };
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template(template);
            ProgressBar::new(total)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_position(done)
                .with_elapsed(self.started.elapsed())
        });
        bar.set_position(done.max(bar.position()));
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        signals::set_working(false);
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}
