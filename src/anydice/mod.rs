//! Runs programs in AnyDice's language, which computes with whole distributions.
//!
//! The `lexer` and the `parser` make an `ast`. The `interpreter` runs statements on a `scope` of `value`s, with the `operators` and those for
//! `dice`. A `call` runs a function, or one of the `built_ins`, once for each of the `cases` of its dice.

pub(crate) mod ast;
mod built_ins;
mod call;
mod cases;
mod dice;
mod functions;
mod interpreter;
mod lexer;
mod operators;
pub(crate) mod parser;
mod scope;
mod stack;
mod value;

use crate::base::fault::Result;
use crate::exact::Algebra;
use crate::lang::source::Sources;
use ast::Script;
use interpreter::{Interpreter, NamedOdds};

/// The name and the odds of each output, and the run's notes.
pub(crate) fn run(
    script: &Script,
    sources: &Sources,
    algebra: Algebra<'_>,
) -> Result<(Vec<NamedOdds>, Vec<String>)> {
    let interpreter = Interpreter::new(script, sources, algebra);
    // On a small stack, each outermost call would otherwise have to get more of its own.
    stack::with_room_for_calls(|| interpreter.run())
}
