//! `astragal roll`, and its prompt.

use std::io::Write;

use astragal::{Roller, Template, games};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::args::Roll;
use crate::failure::{Failure, Outcome};
use crate::programs::{self, Case};
use crate::report::roll::PlayWriter;
use crate::terminal;

const HELP: &str = "\
Type a roll such as 4d6kh3 or d20 + 5, or a bundled game such as delta.
`def sword = d8 + 3` is kept for later lines. `quit` or Ctrl-D leaves.";

pub fn run(args: &Roll) -> Outcome {
    if args.words.is_empty() {
        return prompt(args);
    }
    let cases = programs::load(&[args.words.join(" ")], &args.shared.set)?;
    play(args, &cases, args.shared.seed.unwrap_or_else(rand::random), true)
}

fn play(args: &Roll, cases: &[Case], seed: u64, has_title: bool) -> Outcome {
    terminal::print(|out| {
        let mut writer = PlayWriter::new(out, args.shared.format, seed, args.times, has_title);
        for case in cases {
            let mut roller = Roller::new(&case.program, seed).budget(args.shared.budget);
            for number in 1..=args.times {
                writer.write(case, number, &roller.roll().map_err(|error| case.blame(error))?)?;
            }
        }
        Ok(writer.finish()?)
    })
}

fn prompt(args: &Roll) -> Outcome {
    let broken =
        |error: ReadlineError| Failure::other(format!("cannot read from the terminal: {error}"));
    let mut editor = DefaultEditor::new().map_err(broken)?;
    let first_seed = args.shared.seed.unwrap_or_else(rand::random);
    writeln!(std::io::stderr(), "{HELP} (seed {first_seed})")?;
    let (mut defs, mut text) = (Defs::default(), String::new());
    for seed in (0..).map(|line| first_seed.wrapping_add(line)) {
        match editor.readline(if text.is_empty() { "> " } else { ". " }) {
            Ok(line) => text = text + &line + "\n",
            Err(ReadlineError::Interrupted) => text.clear(),
            Err(ReadlineError::Eof) if text.is_empty() => break,
            Err(ReadlineError::Eof) => text += "\n\n",
            Err(error) => return Err(broken(error)),
        }
        // An open brace asks for more, until an empty line gives up.
        if text.matches('{').count() > text.matches('}').count() && !text.ends_with("\n\n") {
            continue;
        }
        let entry = std::mem::take(&mut text);
        editor.add_history_entry(entry.trim()).map_err(broken)?;
        let done = match entry.trim() {
            "" => Ok(()),
            "quit" | "exit" => break,
            "help" | "?" => Ok(writeln!(std::io::stderr(), "{HELP}")?),
            entry => defs
                .enter(entry, &args.shared.set)
                .and_then(|cases| play(args, &cases, seed, false)),
        };
        match done {
            Err(failure) if failure.is_bad_input() => drop(failure.report()),
            done => done?,
        }
    }
    Ok(())
}

/// The name and text of each `def` entered so far.
#[derive(Clone, Default)]
struct Defs(Vec<(String, String)>);

impl Defs {
    /// Keeps the entry's `def`s if it is valid, and returns what it has to roll.
    fn enter(&mut self, entry: &str, sets: &[String]) -> Outcome<Vec<Case>> {
        // Settings apply to the lines that use them.
        let check = |text: &str| {
            let template = Template::parse(text)?;
            let is_used = |set: &&String| {
                set.split('=').next().is_some_and(|name| template.mentions(name.trim()))
            };
            let sets: Vec<String> = sets.iter().filter(is_used).cloned().collect();
            programs::combine(&[(None, template)], &sets)
        };
        if let Some(game) =
            games::find(entry).filter(|_| self.0.iter().all(|(name, _)| name != entry))
        {
            return check(game.source());
        }
        let template = Template::parse(entry)?;
        let new: Vec<(String, String)> =
            template.definitions().map(|(name, text)| (name.to_owned(), text)).collect();
        let mut others = self.clone();
        others.0.retain(|(name, _)| new.iter().all(|(other, _)| other != name));
        // A new version takes the old one's place, so that the `def`s which use it still see it.
        let mut updated = self.clone();
        for def in &new {
            match updated.0.iter_mut().find(|(name, _)| *name == def.0) {
                Some(old) => *old = def.clone(),
                None => updated.0.push(def.clone()),
            }
        }
        if let Err(failure) = check(&updated.before("0")) {
            updated = Self([&others.0[..], &new].concat());
            check(&updated.before("0")).map_err(|_| failure)?;
        }
        let cases = if template.has_output() || new.is_empty() {
            check(&others.before(entry))?
        } else {
            Vec::new()
        };
        *self = updated;
        Ok(cases)
    }

    fn before(&self, entry: &str) -> String {
        // On one line, an entry may start with a sign. Only a first line may have a chat command.
        let entry = if self.0.is_empty() {
            entry
        } else {
            ["/roll ", "/r ", "!r "]
                .iter()
                .fold(entry, |entry, command| entry.trim_start_matches(command))
        };
        let entry = if self.0.is_empty() {
            entry
        } else {
            entry.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]")).unwrap_or(entry)
        };
        self.0.iter().map(|(_, text)| format!("{text}; ")).collect::<String>() + entry
    }
}
