//! How modifiers are spelled, here and in other dice tools.

use super::ast::Selection;
use crate::lang::ops::{Compare, Test};
use crate::lang::throw::Explosion;

/// What a spelling means in this language.
#[derive(Clone, Copy)]
pub(crate) enum Word {
    RerollOnce,
    Reroll,
    Explode(Explosion),
    Min,
    Max,
    Select(Selection),
    Success,
    Failure,
    /// `r`, which tools disagree on.
    EitherReroll,
    /// `cs`, which counts successes in Foundry and only highlights them in Roll20.
    CountSuccesses,
}

/// Another dice tool.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tool {
    Foundry,
    Roll20,
    Avrae,
    DiceMaiden,
    /// An unknown one, which also writes all that this language does.
    Guess,
}

/// Each with its meaning here and the tools that write it. Longer spellings come before the ones
/// that they start with.
const SPELLINGS: &[(&str, Option<Word>, &[Tool])] = {
    use {Explosion::*, Selection::*, Tool::*, Word::*};
    &[
        ("ro", Some(RerollOnce), &[Roll20, Avrae]),
        ("rr", Some(Reroll), &[Foundry, Avrae]),
        ("ra", None, &[Avrae]),
        ("r", Some(EitherReroll), &[Foundry, Roll20, DiceMaiden]),
        ("!!", Some(Explode(Compound)), &[Roll20]),
        ("!p", Some(Explode(Penetrate)), &[Roll20]),
        ("!o", Some(Explode(Once)), &[]),
        ("!", Some(Explode(Add)), &[Roll20]),
        ("xo", Some(Explode(Once)), &[Foundry]),
        ("x", Some(Explode(Add)), &[Foundry]),
        ("even", None, &[Foundry]),
        ("odd", None, &[Foundry]),
        ("e", Some(Explode(Add)), &[Avrae, DiceMaiden]),
        ("ie", None, &[DiceMaiden]),
        ("ir", None, &[DiceMaiden]),
        ("min", Some(Min), &[Foundry]),
        ("mi", Some(Min), &[Avrae]),
        ("max", Some(Max), &[Foundry]),
        ("ma", Some(Max), &[Avrae]),
        ("ms", None, &[Foundry]),
        ("kh", Some(Select(KeepHighest)), &[Foundry, Roll20, Avrae]),
        ("kl", Some(Select(KeepLowest)), &[Foundry, Roll20, Avrae, DiceMaiden]),
        ("k", Some(Select(KeepHighest)), &[Foundry, Roll20, Avrae, DiceMaiden]),
        ("dh", Some(Select(DropHighest)), &[Foundry, Roll20]),
        ("dl", Some(Select(DropLowest)), &[Foundry, Roll20]),
        ("df", None, &[Foundry, Guess]),
        ("d", Some(Select(DropLowest)), &[Foundry, Roll20, DiceMaiden]),
        ("ph", Some(Select(DropHighest)), &[Avrae]),
        ("pl", Some(Select(DropLowest)), &[Avrae]),
        ("p", None, &[Avrae]),
        ("t", Some(Success), &[DiceMaiden]),
        ("f", Some(Failure), &[Roll20, DiceMaiden]),
        ("cs", Some(CountSuccesses), &[Foundry, Roll20]),
        ("cf", None, &[Foundry, Roll20, Guess]),
        ("sf", None, &[Foundry]),
        ("sa", None, &[Roll20, Guess]),
        ("sd", None, &[Roll20, Guess]),
        ("s", None, &[Roll20, Guess]),
    ]
};

pub(crate) fn our_words() -> impl Iterator<Item = (&'static str, Word)> {
    SPELLINGS.iter().filter_map(|&(spelling, word, _)| Some((spelling, word?)))
}

pub(crate) fn spellings_of(tool: Tool) -> impl Iterator<Item = &'static str> {
    let is_written = move |(_, word, tools): &&(_, Option<Word>, &[Tool])| {
        tools.contains(&tool) || tool == Tool::Guess && word.is_some()
    };
    SPELLINGS.iter().filter(is_written).map(|(spelling, ..)| *spelling)
}

/// The `t` modifier for a test that is `==`, `<=` or `>=`.
pub(crate) fn success_modifier(Test { compare, value }: Test<i64>) -> String {
    match compare {
        Compare::AtLeast if value >= 0 => format!("t{value}"),
        Compare::Equal => format!("t={value}"),
        _ => format!("t{}{value}", compare.symbol()),
    }
}

/// The faces that pass, in words: "8 or more".
pub(crate) fn faces_of(Test { compare, value }: Test<i64>) -> String {
    match compare {
        Compare::AtLeast => format!("{value} or more"),
        Compare::AtMost => format!("{value} or less"),
        _ => value.to_string(),
    }
}

/// The dice that pass, in words: "dice that show 8 or more".
pub(crate) fn counted_dice(test: Test<i64>) -> String {
    format!("dice that show {}", faces_of(test))
}
