//! `astragal roll`, and its prompt.

use std::io::Write;

use super::args::Roll;
use super::failure::Outcome;
use super::lines::{Line, Lines};
use super::{imports, options, programs, progress, terminal};
use crate::report::RollWriter;
use crate::study::{Runner, Session, Study};

const HELP: &str = "\
Type a roll such as 4d6kh3 or d20 + 5, or a bundled game such as delta.
`def sword = d8 + 3` is kept for later lines. `quit` or Ctrl-D leaves.";

pub fn run(args: &Roll) -> Outcome {
    programs::refuse_anydice(args.dialect)?;
    if args.words.is_empty() {
        return prompt(args);
    }
    let study = programs::load(&[args.words.join(" ")], &args.shared.set)?;
    play(args, &study, args.shared.seed.unwrap_or_else(rand::random))
}

fn play(args: &Roll, study: &Study, seed: u64) -> Outcome {
    progress::runner(args.shared.budget, None).prepare(study)?;
    let options = options::for_format(args.shared.format);
    terminal::print(|out| {
        let mut writer = RollWriter::new(out, args.times, seed, &options);
        let is_at_prompt = args.words.is_empty();
        if is_at_prompt {
            writer = writer.without_title();
        }
        for roll in Runner::new()
            .limits(crate::Limits::new().budget(args.shared.budget))
            .rolls(study, args.times, seed)
        {
            writer.write(&roll?)?;
        }
        Ok(writer.finish()?)
    })
}

fn prompt(args: &Roll) -> Outcome {
    let mut session = Session::new(&programs::settings(&args.shared.set)?);
    let mut lines = Lines::open()?;
    let first_seed = args.shared.seed.unwrap_or_else(rand::random);
    writeln!(std::io::stderr(), "{HELP} (seed {first_seed})")?;
    let mut text = String::new();
    for seed in (0..).map(|line| first_seed.wrapping_add(line)) {
        match lines.read(if text.is_empty() { "> " } else { ". " })? {
            Line::Text(line) => text = text + &line + "\n",
            Line::Cancelled => text.clear(),
            Line::End if text.is_empty() => break,
            Line::End => text += "\n\n",
        }
        // An open brace asks for more, until an empty line gives up.
        if !text.ends_with("\n\n") && session.is_unfinished(&text) {
            continue;
        }
        let entry = std::mem::take(&mut text);
        lines.remember(entry.trim())?;
        let done = match entry.trim() {
            "" => Ok(()),
            "quit" | "exit" => break,
            "help" | "?" => Ok(writeln!(std::io::stderr(), "{HELP}")?),
            entry => enter(args, &mut session, entry, seed),
        };
        match done {
            Err(failure) if failure.is_bad_input() => drop(failure.report()),
            done => done?,
        }
    }
    Ok(())
}

fn enter(args: &Roll, session: &mut Session, entry: &str, seed: u64) -> Outcome {
    let Some(study) = session.enter_with_imports(entry, imports::find_imports(None))? else {
        return Ok(());
    };
    programs::show_notes(&study);
    play(args, &study, seed)
}
