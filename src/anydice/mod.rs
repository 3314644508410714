//! Runs programs in AnyDice's language, which computes with whole distributions.
//!
//! The `interpreter` runs statements on a `scope` of `value`s, with the `operators` and those for
//! `dice`. A `call` runs a function, or one of the `built_ins`, once for each of the `cases` of its dice.

pub(crate) mod ast;
mod built_ins;
mod call;
mod cases;
mod dice;
mod interpreter;
mod lexer;
mod operators;
pub(crate) mod parser;
mod scope;
mod stack;
mod value;

use crate::base::fault::Result;
use crate::exact::{Algebra, Odds};
use crate::lang::compiled::{Output, Program};
use ast::Script;
use interpreter::Interpreter;

impl Program {
    /// The odds of each output, and a copy of the program that has their names and the run's notes.
    pub(crate) fn run_anydice(
        &self,
        script: &Script,
        algebra: Algebra<'_>,
    ) -> Result<(Vec<Odds>, Self)> {
        // On a small stack, each outermost call would otherwise have to get more of its own.
        let interpreter = Interpreter::new(script, &self.sources, algebra);
        let (outputs, notes) = stack::with_room_for_calls(|| interpreter.run())?;
        let (names, odds): (Vec<String>, _) = outputs.into_iter().unzip();
        let outputs = names.into_iter().map(Output::of_number).collect();
        Ok((odds, Self { outputs, notes, ..self.clone() }))
    }
}
