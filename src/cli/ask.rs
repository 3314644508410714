//! `astragal strategy --ask`: one position after another.

use super::failure::{Failure, Outcome};
use super::lines::{Line, Lines};
use super::terminal;
use crate::report::{self, Options};
use crate::strategy::Strategy;
use crate::study::Strategies;

pub fn run(strategies: &Strategies, options: &Options) -> Outcome {
    let Some(strategy) = strategies.strategy() else { return Ok(()) };
    let variables = strategy.variables();
    let names: Vec<&str> = variables.iter().map(|(name, _)| &**name).collect();
    let opening =
        variables.iter().filter_map(|(name, it)| Some(format!("{name}={}", it.as_ref()?)));
    if names.is_empty() {
        return Err(Failure::input(
            "this game's choices depend on no variable, so it has no positions to ask about",
        )
        .help("leave out --ask"));
    }
    let example = opening.collect::<Vec<_>>().join(" ");
    let example = if example.is_empty() { format!("{}=1", names[0]) } else { example };
    let advice = format!("type a position, such as `{example}`, or quit");
    terminal::note(&advice);
    let (mut lines, mut has_failed) = (Lines::open()?, false);
    loop {
        let line = match lines.read("position> ")? {
            Line::Text(line) => line,
            Line::Cancelled => continue,
            Line::End => break,
        };
        let answered = match line.trim_start_matches('\u{feff}').trim() {
            "" => continue,
            "q" | "quit" | "exit" => break,
            text => match pairs(text, &names) {
                Some(at) => answer(strategies, strategy, &at, options),
                None => {
                    Err(Failure::input("that does not start with a variable and `=`").help(&advice))
                }
            },
        };
        lines.remember(&line)?;
        match answered {
            Err(failure) if failure.is_bad_input() => has_failed |= failure.report() != 0,
            other => other?,
        }
    }
    if has_failed && !lines.is_interactive() { Err(Failure::silent(2)) } else { Ok(()) }
}

fn answer(
    strategies: &Strategies,
    strategy: &Strategy,
    at: &[(&str, &str)],
    options: &Options,
) -> Outcome {
    let advice = strategy.advice(at)?;
    terminal::print(|out| Ok(report::write_advice(out, strategies, &advice, options)?))
}

/// Each value runs up to the next name. A name is a word, or one of these, which may hold anything.
fn pairs<'t>(text: &'t str, names: &[&str]) -> Option<Vec<(&'t str, &'t str)>> {
    let is_gap = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let name_at = |start: usize| {
        let rest = &text[start..];
        let word = rest
            .split(|c: char| is_gap(c) || c == '=')
            .next()
            .filter(|it| it.starts_with(char::is_alphabetic));
        let is_followed = |name: &&str| {
            rest.strip_prefix(name).is_some_and(|it| it.trim_start().starts_with('='))
        };
        names.iter().copied().chain(word).find(is_followed).map(|name| &rest[..name.len()])
    };
    let (mut pairs, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let name = name_at(start)?;
        let from = start + name.len() + text[start + name.len()..].find('=')? + 1;
        let mut after_gaps =
            text[from..].match_indices(is_gap).map(|(at, gap)| from + at + gap.len());
        start = after_gaps.find(|&at| name_at(at).is_some()).unwrap_or(text.len());
        pairs.push((name, text[from..start].trim_matches(is_gap)));
    }
    Some(pairs)
}
