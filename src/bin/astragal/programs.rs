//! From PROGRAM arguments and `--set` flags to checked programs.

use std::io::Read;
use std::path::Path;

use astragal::{ErrorKind, Program, Template, games};

use crate::failure::{Failure, Outcome};
use crate::{file, terminal};

const MAX_COMBINATIONS: u64 = 10_000;
/// More than the largest program takes in any encoding.
const MAX_FILE_BYTES: u64 = 34 << 20;

/// One `--set` name with one of its values.
#[derive(Clone)]
pub struct Setting {
    pub name: String,
    pub value: String,
    pub is_swept: bool,
}

/// One program with one value for each setting.
pub struct Case {
    /// The program's place on the command line.
    pub position: usize,
    /// The name of its game or file, or else the names of its outputs.
    pub title: String,
    /// It was given as text, and has no name of its own.
    pub is_text: bool,
    pub settings: Vec<Setting>,
    pub program: Program,
}

impl Case {
    /// Says which values of a sweep an error came with.
    pub fn blame(&self, error: astragal::Error) -> Failure {
        blame(&self.settings, error)
    }
}

fn blame(settings: &[Setting], error: astragal::Error) -> Failure {
    let swept: Vec<String> =
        settings.iter().filter(|s| s.is_swept).map(|s| format!("{}={}", s.name, s.value)).collect();
    match error.kind() {
        ErrorKind::Syntax
        | ErrorKind::Ambiguous
        | ErrorKind::Name
        | ErrorKind::Type
        | ErrorKind::Cancelled => error.into(),
        _ if swept.is_empty() => error.into(),
        _ => Failure::from(error).note(format!("this happens with {}", swept.join(", "))),
    }
}

/// Every program with every combination of settings, in that order.
pub fn load(arguments: &[String], sets: &[String]) -> Outcome<Vec<Case>> {
    refuse_stray_operators(arguments)?;
    let templates = arguments
        .iter()
        .map(|argument| read(argument).map_err(|failure| hint_at_game(argument, failure)));
    let cases = combine(&templates.collect::<Outcome<Vec<_>>>()?, sets);
    cases.map_err(|failure| {
        arguments.iter().fold(failure, |failure, argument| hint_at_game(argument, failure))
    })
}

pub fn combine(templates: &[(Option<String>, Template)], sets: &[String]) -> Outcome<Vec<Case>> {
    let combinations = combinations(sets)?;
    let (mut cases, mut notes) = (Vec::new(), Vec::new());
    for (position, (name, template)) in templates.iter().enumerate() {
        // A setting may be meant for just some of the programs.
        let applies = |name: &str| {
            template.mentions(name) || !templates.iter().any(|(_, other)| other.mentions(name))
        };
        let applying: Vec<bool> =
            combinations[0].iter().map(|setting| applies(&setting.name)).collect();
        for settings in &combinations {
            let pairs = settings.iter().zip(&applying).filter(|(_, applies)| **applies);
            let pairs: Vec<(&str, &str)> =
                pairs.map(|(setting, _)| (&*setting.name, &*setting.value)).collect();
            let program = template.with(&pairs).map_err(|error| blame(settings, error))?;
            for note in program.notes() {
                if !notes.contains(note) {
                    terminal::note(note);
                    notes.push(note.clone());
                }
            }
            let outputs = || {
                program.outputs().iter().map(|output| output.name()).collect::<Vec<_>>().join(", ")
            };
            let title = name.clone().unwrap_or_else(outputs);
            cases.push(Case {
                position,
                title,
                is_text: name.is_none(),
                settings: settings.clone(),
                program,
            });
        }
    }
    Ok(cases)
}

/// A parsed program, with its name if it is a game or a file.
fn read(argument: &str) -> Outcome<(Option<String>, Template)> {
    let (trimmed, path) = (argument.trim(), Path::new(argument));
    let is_dice_file = !trimmed.contains('#')
        && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dice"));
    Ok(if let Some(game) = games::find(trimmed) {
        (Some(trimmed.to_owned()), Template::parse_named(trimmed, game.source())?)
    } else if argument == "-" {
        (None, Template::parse(&read_text(path)?)?)
    } else if is_dice_file || path.exists() && !path.is_dir() {
        (Some(argument.to_owned()), Template::parse_named(argument, &read_text(path)?)?)
    } else {
        (None, Template::parse(trimmed)?)
    })
}

fn read_text(path: &Path) -> Outcome<String> {
    let mut bytes = Vec::new();
    let read = file::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes);
    read.map_err(|error| {
        Failure::input(format!("cannot read the file {}: {error}", path.display()))
    })?;
    let (text, _, is_broken) = encoding_rs::UTF_8.decode(&bytes);
    let text = if is_broken { encoding_rs::WINDOWS_1252.decode(&bytes).0 } else { text };
    if text.contains('\0') {
        let failure = Failure::input(format!("{} is not a text file", path.display()));
        return Err(failure.help("save the program as plain text, in UTF-8"));
    }
    Ok(text.into_owned())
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
        None if !argument.ends_with(".dice")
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

/// Every way to choose one value for each `--set`. The last one varies fastest.
fn combinations(sets: &[String]) -> Outcome<Vec<Vec<Setting>>> {
    let mut all = vec![Vec::new()];
    for set in sets {
        let Some((name, value)) = set
            .split_once('=')
            .map(|(name, value)| (name.trim(), value.trim()))
            .filter(|(name, _)| !name.is_empty())
        else {
            let failure = Failure::input(format!("--set {set} is not of the form NAME=VALUE"));
            return Err(failure.help("write --set n=3, --set a=d8, or --set n=1..5"));
        };
        let range = value.split_once("..").and_then(|(low, high)| {
            Some((low.trim().parse::<i64>().ok()?, high.trim().parse::<i64>().ok()?))
        });
        let values: Vec<String> = match range {
            None => vec![value.to_owned()],
            Some((low, high)) if low > high => {
                return Err(Failure::input(format!("the range in --set {set} is empty"))
                    .help(format!("write --set {name}={high}..{low}")));
            }
            Some((low, high)) if low.abs_diff(high) >= MAX_COMBINATIONS / all.len() as u64 => {
                return Err(Failure::input("a sweep can have at most 10,000 combinations")
                    .help("narrow the ranges"));
            }
            Some((low, high)) => (low..=high).map(|value| value.to_string()).collect(),
        };
        let setting = |value: &String| Setting {
            name: name.to_owned(),
            value: value.clone(),
            is_swept: range.is_some(),
        };
        all = all
            .iter()
            .flat_map(|before| values.iter().map(|value| [&before[..], &[setting(value)]].concat()))
            .collect();
    }
    Ok(all)
}
