//! From PROGRAM arguments and `--set` flags to a study.

use std::path::Path;

use super::failure::{Failure, Outcome};
use super::{file, imports, terminal};
use crate::study::{Setting, Study};
use crate::{Dialect, Template, games};

/// Every program with every combination of settings. Their notes are shown.
pub fn load(arguments: &[String], sets: &[String]) -> Outcome<Study> {
    load_in(None, arguments, sets)
}

/// Without a dialect, each program has that of its file's extension.
pub fn load_in(dialect: Option<Dialect>, arguments: &[String], sets: &[String]) -> Outcome<Study> {
    refuse_stray_operators(arguments)?;
    let mut templates = Vec::new();
    for argument in arguments {
        templates.push(read(argument, dialect).map_err(|failure| hint_at_game(argument, failure))?);
    }
    let study = Study::new(&templates, &settings(sets)?).map_err(|error| {
        arguments.iter().fold(error.into(), |failure, argument| hint_at_game(argument, failure))
    })?;
    show_notes(&study);
    Ok(study)
}

pub fn show_notes(study: &Study) {
    for note in study.notes() {
        terminal::note(note);
    }
}

pub fn settings(sets: &[String]) -> Outcome<Vec<Setting>> {
    let mut settings = Vec::new();
    for set in sets {
        let Some((name, value)) = set.split_once('=').filter(|(name, _)| !name.trim().is_empty())
        else {
            let failure = Failure::input(format!("--set {set} is not of the form NAME=VALUE"));
            return Err(failure.help("write --set n=3, --set a=d8, or --set n=1..5"));
        };
        settings.push(Setting::new(name, value)?);
    }
    Ok(settings)
}

pub fn refuse_anydice(dialect: Option<Dialect>) -> Outcome {
    if dialect != Some(Dialect::AnyDice) {
        return Ok(());
    }
    Err(Failure::input("an AnyDice program works on whole distributions, so it cannot be rolled")
        .help("for its results, use `astragal odds --dialect anydice`"))
}

fn read(argument: &str, dialect: Option<Dialect>) -> Outcome<Template> {
    let (trimmed, path) = (argument.trim(), Path::new(argument));
    let ends_in = |wanted: &str| {
        !trimmed.contains('#') && path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted))
    };
    let dialect = match dialect {
        Some(dialect) => dialect,
        None if ends_in("anydice") => Dialect::AnyDice,
        None => Dialect::Astragal,
    };
    let (name, text) = if let Some(game) = games::find(trimmed) {
        return Ok(Template::parse_named(trimmed, game.source())?);
    } else if argument == "-" {
        (None, file::read_text(path)?)
    } else if ends_in("dice") || ends_in("anydice") || path.exists() && !path.is_dir() {
        (Some(argument), file::read_text(path)?)
    } else {
        (None, trimmed.to_owned())
    };
    Ok(Template::parse_in(dialect, name, &text)?.with_imports(imports::find_imports(name))?)
}

/// The bundled game that `name` is a misspelling or the start of.
pub fn similar_game(name: &str) -> Option<&'static str> {
    let lower = name.trim().trim_end_matches(".dice").to_lowercase();
    let is_close = |game: &&str| {
        lower.len() >= 3
            && lower.len() < 40
            && (game.starts_with(&lower)
                || strsim::damerau_levenshtein(game, &lower) <= game.len().div_ceil(4))
    };
    games::all().iter().map(games::Game::name).filter(|game| *game != name).find(is_close)
}

fn hint_at_game(argument: &str, failure: Failure) -> Failure {
    match similar_game(argument) {
        Some(game) => failure.help(format!("did you mean the bundled game `{game}`?")),
        None if !argument.ends_with("dice")
            && argument.contains(['/', '.'])
            && !argument.contains([' ', '{', '('])
            && argument.ends_with(char::is_alphabetic)
            && !Path::new(argument).exists() =>
        {
            failure.help(format!("if you meant a file, there is no file {argument}"))
        }
        None => failure,
    }
}

/// `odds 2d6 + 3` would otherwise be three programs.
fn refuse_stray_operators(arguments: &[String]) -> Outcome {
    let is_stray = |(index, argument): (usize, &String)| {
        let word = argument.trim();
        let is_inside = index > 0 && index + 1 < arguments.len();
        let is_sign = |c| "+-*/%<>=!×÷−".contains(c);
        match word {
            "-" => is_inside || index > 0 && arguments[..index].contains(argument),
            "and" | "or" | "of" | "x" => is_inside,
            _ if Path::new(argument).exists() || word.is_empty() => false,
            _ if word.chars().all(is_sign) || word.ends_with(['+', '-', '*', '<', '>', '=']) => {
                true
            }
            _ => {
                index > 0
                    && (word.starts_with(['+', '*', '<', '>', '='])
                        || word.parse::<i64>().is_ok_and(|n| n < 0))
            }
        }
    };
    if arguments.len() < 2 || !arguments.iter().enumerate().any(is_stray) {
        return Ok(());
    }
    let joined = arguments.iter().map(|word| word.trim()).collect::<Vec<_>>().join(" ");
    Err(Failure::input(
        "each argument is a program of its own, and one of these is a stray operator",
    )
    .help(format!("quote the whole roll: '{joined}'")))
}
