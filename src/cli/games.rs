//! `astragal games`.

use std::io::Write;

use super::args::Games;
use super::failure::{Failure, Outcome};
use super::{options, programs, terminal};
use crate::report::Format;
use crate::{games, report};

const WHAT_NEXT: &str = "
Play one with `astragal roll delta`, solve it with `astragal odds delta`,
or read it with `astragal games delta`. Change a setting with `--set a=d8`.";

pub fn run(args: &Games) -> Outcome {
    let options = options::for_format(args.format);
    if let Some(name) = &args.name {
        let game = games::find(name).ok_or_else(|| unknown(name))?;
        return terminal::print(|out| Ok(report::write_game(out, game, &options)?));
    }
    terminal::print(|out| {
        report::write_games(out, games::all(), &options)?;
        if args.format == Format::Table {
            writeln!(out, "{WHAT_NEXT}")?;
        }
        Ok(())
    })
}

fn unknown(name: &str) -> Failure {
    let names: Vec<&str> = games::all().iter().map(games::Game::name).collect();
    Failure::input(format!("there is no bundled game `{name}`")).help(match programs::similar_game(
        name,
    ) {
        Some(game) => format!("did you mean `{game}`?"),
        None => format!("the games are {}", names.join(", ")),
    })
}
