//! The bundled games, as a list or one by one.

use std::io::{self, Write};

use serde::Serialize;

use super::document::{Block, Document, Table, html};
use super::export::csv::{CsvRows, text_cell};
use super::export::json::{self, FORMAT};
use super::options::{Format, Options};
use crate::games::Game;
use crate::program::template::Template;

#[derive(Serialize)]
struct GamesJson {
    format: u32,
    games: Vec<GameJson>,
}

#[derive(Serialize)]
struct GameJson {
    name: &'static str,
    source: &'static str,
    summary: &'static str,
}

/// Writes a list of games, with what each answers and what can be set in it.
///
/// # Errors
///
/// If `out` fails.
pub fn write_games(out: &mut impl Write, games: &[Game], options: &Options) -> io::Result<()> {
    let cells = |game: &Game| [game.name().to_owned(), game.summary().to_owned(), settings(game)];
    let mut document = Document::default();
    match options.format {
        Format::Json => {
            let entry = |game: &Game| GameJson {
                name: game.name(),
                source: game.source(),
                summary: game.summary(),
            };
            let games = games.iter().map(entry).collect();
            return json::write(out, &GamesJson { format: FORMAT, games });
        }
        Format::Csv => {
            let mut rows = CsvRows::new(out);
            rows.row(["name", "summary", "settings"])?;
            for game in games {
                rows.row(cells(game).map(|cell| text_cell(&cell)))?;
            }
            return rows.finish();
        }
        Format::Markdown | Format::Html => {
            let mut table = Table::new(["game", "question", "settings"]).left_aligned(3);
            for game in games {
                table.row(cells(game));
            }
            document.table(table);
        }
        Format::Table => {
            for [name, summary, settings] in games.iter().map(cells) {
                document.add(Block::Heading(name));
                document.add(Block::Line(format!("  {summary}")));
                document.add(Block::Line(format!("  settings: {settings}")));
            }
        }
    }
    document.write(out, options)
}

/// Writes one game's program.
///
/// # Errors
///
/// If `out` fails.
pub fn write_game(out: &mut impl Write, game: Game, options: &Options) -> io::Result<()> {
    match options.format {
        Format::Table => out.write_all(game.source().as_bytes()),
        Format::Markdown => write!(out, "```\n{}```\n", game.source()),
        Format::Html => {
            let lines: Vec<String> = game.source().lines().map(html::escaped).collect();
            writeln!(out, "<pre>{}</pre>", lines.join("\n"))
        }
        Format::Json | Format::Csv => write_games(out, &[game], options),
    }
}

/// The `def`s without parameters, as `name=value`.
fn settings(game: &Game) -> String {
    let Ok(template) = Template::parse(game.source()) else { return String::new() };
    let settings: Vec<String> =
        template.defaults().map(|(name, value)| format!("{name}={value}")).collect();
    settings.join(", ")
}
