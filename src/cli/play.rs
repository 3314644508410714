//! `astragal play`: a person against the perfect opponent.

use std::io::{self, Write};

use super::args::Play;
use super::failure::{Failure, Outcome};
use super::{answers, options, programs, progress, terminal};
use crate::Value;
use crate::report::Format;
use crate::report::{Options, RoundWriter, visible};
use crate::strategy::{Position, Strategy};

pub fn run(args: &Play) -> Outcome {
    if args.program == "-" {
        return Err(Failure::input("standard input is needed for your moves")
            .help("save the game as a .dice file, and give its name"));
    }
    if args.shared.format != Format::Table {
        return Err(Failure::input("a game at the prompt has no other format")
            .help("for the strategy as data, use `astragal strategy`"));
    }
    let study = programs::load(std::slice::from_ref(&args.program), &args.shared.set)?;
    if study.cases().len() > 1 {
        return Err(Failure::input("a sweep is several games").help("give each --set one value"));
    }
    let strategies = progress::runner(args.shared.budget, args.threads).strategies(&study)?;
    let Some(strategy) = strategies.strategy() else { return Ok(()) };
    let options = options::for_format(Format::Table);
    for game in 0.. {
        let seed = args.shared.seed.map_or_else(rand::random, |seed: u64| seed.wrapping_add(game));
        say(&format!("A game of {} (seed {seed})\n", visible(&study.first().title())))?;
        if !play(strategy, seed, &options)? || !wants_another()? {
            break;
        }
        say("\n")?;
    }
    Ok(())
}

fn say(text: &str) -> Outcome {
    terminal::print(|out| Ok(out.write_all(text.as_bytes())?))
}

/// Returns false if the person leaves before the end.
fn play(strategy: &Strategy, seed: u64, options: &Options) -> Outcome<bool> {
    let (mut writer, mut moves) = (RoundWriter::new(strategy, options), Vec::new());
    loop {
        let round = strategy.play(seed, &moves)?;
        terminal::print(|out| Ok(writer.write(out, &round)?))?;
        let Some(position) = &round.waiting else { return Ok(true) };
        let Some(taken) = ask_move(position)? else { return Ok(false) };
        moves.push(taken);
    }
}

fn ask_move(position: &Position) -> Outcome<Option<usize>> {
    let count = position.options.len();
    let prompt = match position.question {
        Some(_) => format!("Option 1 to {count}, or quit? "),
        None => format!("Choose {} (option 1 to {count}, or quit)? ", visible(&position.choice)),
    };
    while let Some(answer) = answers::ask(&prompt, &say)? {
        let by_number = answer.parse().ok().filter(|number| (1..=count).contains(number));
        let is_meant = |&place: &usize| {
            let offer = &position.options[place];
            let parts = offer.label.iter().flat_map(Value::parts);
            let texts = parts.filter(|it| matches!(it, Value::Text(_)));
            texts.chain([&offer.option]).any(|name| is_named(name, &answer))
        };
        let meant: Vec<usize> = (0..count).filter(is_meant).collect();
        let by_name = meant.first().copied().filter(|_| meant.len() == 1);
        match by_number.map(|number: usize| number - 1).or(by_name) {
            Some(taken) => return Ok(Some(taken)),
            None if matches!(&*answer, "q" | "quit" | "exit") => break,
            None if answer.is_empty() || !meant.is_empty() => {
                writeln!(io::stderr(), "Sorry, type the number of an option.")?
            }
            None => {
                writeln!(io::stderr(), "Sorry, `{}` is none of the options.", visible(&answer))?
            }
        }
    }
    Ok(None)
}

/// Case, spaces, commas, brackets and the order of a pool's dice do not count. A lone number is never a pool.
fn is_named(option: &Value, answer: &str) -> bool {
    let words = |text: &str| {
        let words = text.split([' ', ',', '"', '[', ']']).filter(|word| !word.is_empty());
        let mut words: Vec<String> = words.map(str::to_lowercase).collect();
        if matches!(option, Value::Pool(_)) {
            words.sort();
        }
        words
    };
    let is_number_for_pool = matches!(option, Value::Pool(_)) && answer.parse::<i64>().is_ok();
    !answer.is_empty() && !is_number_for_pool && words(&option.to_string()) == words(answer)
}

fn wants_another() -> Outcome<bool> {
    while let Some(answer) = answers::ask("Another game (y or n)? ", &say)? {
        match &*answer.to_lowercase() {
            "y" | "yes" => return Ok(true),
            "n" | "no" | "q" | "quit" => break,
            _ => writeln!(io::stderr(), "Sorry, type y or n.")?,
        }
    }
    Ok(false)
}
