//! `astragal games`.

use std::io::Write;

use astragal::{Template, games};
use serde_json::json;

use crate::args::Games;
use crate::failure::{Failure, Outcome};
use crate::report::page::{Page, Table};
use crate::report::{Format, export};
use crate::{programs, terminal};

pub fn run(args: &Games) -> Outcome {
    let listed = match &args.name {
        None => games::all().to_vec(),
        Some(name) => vec![games::find(name).ok_or_else(|| unknown(name))?],
    };
    terminal::print(|out| {
        match (args.format, &args.name) {
            (Format::Json, _) => {
                let entry = |game: &games::Game| json!({"name": game.name(), "summary": game.summary(), "source": game.source()});
                export::json(
                    out,
                    &json!({"format": 1, "games": listed.iter().map(entry).collect::<Vec<_>>()}),
                )?;
            }
            (Format::Csv, _) => {
                let rows = listed.iter().map(|game| {
                    [game.name(), game.summary(), &settable(game)].map(export::text_cell).to_vec()
                });
                export::csv(out, &["name", "summary", "settings"], rows)?;
            }
            (Format::Table, Some(_)) => out.write_all(listed[0].source().as_bytes())?,
            (Format::Markdown, Some(_)) => write!(out, "```\n{}```\n", listed[0].source())?,
            (Format::Table, None) => {
                for game in &listed {
                    writeln!(
                        out,
                        "{}\n  {}\n  --set: {}",
                        game.name(),
                        game.summary(),
                        settable(game)
                    )?;
                }
                writeln!(
                    out,
                    "\nPlay one with `astragal roll delta`, solve it with `astragal odds delta`,"
                )?;
                writeln!(out, "or read it with `astragal games delta`.")?;
            }
            (Format::Markdown, None) => {
                let mut table = Table::new(["game", "question", "settings"]).left_aligned(0..3);
                listed.iter().for_each(|game| {
                    table.row([game.name().into(), game.summary().into(), settable(game)])
                });
                Page::default().with(table).write(out, args.format)?;
            }
        }
        Ok(())
    })
}

/// The `def`s without parameters, as `name=value`.
fn settable(game: &games::Game) -> String {
    let template = Template::parse(game.source());
    let setting = |(name, text): (&str, String)| {
        Some(format!("{name}={}", text.strip_prefix(&format!("def {name} = "))?))
    };
    template
        .iter()
        .flat_map(Template::definitions)
        .filter_map(setting)
        .collect::<Vec<_>>()
        .join(", ")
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
