//! The `astragal` command. Each subcommand has a file; the others hold arguments, files and the
//! terminal.

mod answers;
mod args;
mod ask;
mod check;
mod failure;
mod file;
mod games;
mod hints;
mod imports;
mod lines;
mod manual;
mod new_file;
mod odds;
mod options;
mod play;
mod programs;
mod progress;
mod roll;
mod signals;
mod stats;
mod strategy;
mod terminal;

use std::ffi::OsString;

use args::Command;
pub use file::program_text;
pub use imports::find_imports;

/// The limit on nesting needs no more. Windows gives a main thread less.
const LEAST_STACK: usize = 2 << 20;

/// Does what the command does with these arguments, of which the first is its own name, and returns
/// its exit status. It is for a process that does nothing else: it uses the standard streams, and
/// SIGINT, SIGTERM and SIGHUP end the process with status 1, even after it has returned.
///
/// ```
/// assert_eq!(astragal::cli::run(["astragal", "odds", "2d6", "--summary"]), 0);
/// ```
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let command = match args::parse(arguments.into_iter().map(Into::into).collect()) {
        Ok(command) => command,
        Err(usage) => {
            // There is nowhere left to report a failure to report.
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    signals::listen();
    let outcome = stacker::maybe_grow(LEAST_STACK, 4 * LEAST_STACK, || match command {
        Command::Roll(args) => roll::run(&args),
        Command::Stats(args) => stats::run(&args),
        Command::Odds(args) => odds::run(&args),
        Command::Strategy(args) => strategy::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Games(args) => games::run(&args),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man => manual::man(),
    });
    outcome.map_or_else(|failure| failure.report(), |()| 0)
}
