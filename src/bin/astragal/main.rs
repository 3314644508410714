//! The `astragal` command. Each subcommand has a file; the others hold arguments, files and the
//! terminal.

mod answers;
mod args;
mod check;
mod failure;
mod file;
mod games;
mod hints;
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

use std::process::ExitCode;

use args::Command;

fn main() -> ExitCode {
    signals::listen();
    let outcome = match args::parse() {
        Command::Roll(args) => roll::run(&args),
        Command::Stats(args) => stats::run(&args),
        Command::Odds(args) => odds::run(&args),
        Command::Strategy(args) => strategy::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Games(args) => games::run(&args),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man => manual::man(),
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
