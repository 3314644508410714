//! Standard output, notes, progress and Ctrl-C.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::Outcome;
use crate::report::text::visible;

static IS_WORKING: AtomicBool = AtomicBool::new(false);
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Writes results to standard output.
pub fn print(write: impl FnOnce(&mut BufWriter<StdoutLock<'static>>) -> Outcome) -> Outcome {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = write(&mut out);
    out.flush()?;
    written
}

pub fn note(text: &str) {
    // A note that cannot be shown is no reason to stop.
    let _ = writeln!(io::stderr(), "note: {}", visible(text));
}

/// The columns that a table may take.
pub fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured =
        || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    asked.or_else(measured).unwrap_or(80).clamp(40, 400)
}

pub fn has_colour() -> bool {
    io::stdout().is_terminal()
        && anstream::stdout().current_choice() != anstream::ColorChoice::Never
}

/// Long work. While it lasts, Ctrl-C asks it to stop, and after a second a terminal shows a bar.
pub struct Work {
    started: Instant,
    length: u64,
    template: &'static str,
    is_shown: bool,
    bar: OnceLock<ProgressBar>,
}

impl Work {
    pub fn start(length: u64, template: &'static str) -> Self {
        static HANDLER: Once = Once::new();
        let on_interrupt = || match IS_WORKING.load(Relaxed) {
            true => IS_INTERRUPTED.store(true, Relaxed),
            false => std::process::exit(130),
        };
        IS_WORKING.store(true, Relaxed);
        // Without a handler, Ctrl-C still ends the program.
        HANDLER.call_once(|| drop(ctrlc::set_handler(on_interrupt)));
        Self {
            started: Instant::now(),
            length,
            template,
            is_shown: io::stderr().is_terminal(),
            bar: OnceLock::new(),
        }
    }

    pub fn report(&self, done: u64) -> ControlFlow<()> {
        if self.is_shown && self.started.elapsed() > Duration::from_secs(1) {
            let style = || {
                ProgressStyle::with_template(self.template)
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            let bar = self.bar.get_or_init(|| {
                ProgressBar::new(self.length)
                    .with_style(style())
                    .with_position(done)
                    .with_elapsed(self.started.elapsed())
            });
            bar.set_position(done.max(bar.position()));
        }
        if self.is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn is_interrupted(&self) -> bool {
        IS_INTERRUPTED.load(Relaxed)
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        IS_WORKING.store(false, Relaxed);
        self.bar.get().inspect(|bar| bar.finish_and_clear());
    }
}
