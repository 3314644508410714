//! Long work: its progress bar, and stopping it with Ctrl-C.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};

use astragal::study::{Progress, Runner};
use indicatif::{ProgressBar, ProgressStyle};

/// Quick work shows no bar.
const DELAY: Duration = Duration::from_secs(1);
const BUDGET_STEPS: u64 = 1000;

static IS_WORKING: AtomicBool = AtomicBool::new(false);
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A runner that shows its progress on a terminal, and stops at Ctrl-C, until it is dropped.
pub fn runner(budget: f64, threads: Option<u16>) -> Runner<'static> {
    let work = Work::start();
    let runner = Runner::new().budget(budget).threads(threads.map_or(0, usize::from));
    runner.on_progress(move |progress| work.report(progress))
}

struct Work {
    started: Instant,
    is_shown: bool,
    bar: OnceLock<ProgressBar>,
}

impl Work {
    fn start() -> Self {
        static HANDLER: Once = Once::new();
        let on_interrupt = || match IS_WORKING.load(Relaxed) {
            true => IS_INTERRUPTED.store(true, Relaxed),
            false => std::process::exit(130),
        };
        IS_WORKING.store(true, Relaxed);
        // Without a handler, Ctrl-C still ends the program.
        HANDLER.call_once(|| drop(ctrlc::set_handler(on_interrupt)));
        Self { started: Instant::now(), is_shown: io::stderr().is_terminal(), bar: OnceLock::new() }
    }

    fn report(&self, progress: Progress) -> ControlFlow<()> {
        if self.is_shown && self.started.elapsed() > DELAY {
            self.show(progress);
        }
        if IS_INTERRUPTED.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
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
            _ => return,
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
        IS_WORKING.store(false, Relaxed);
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}
