//! The syntax of AnyDice's language. `crate::anydice` runs it.

pub(crate) mod ast;
mod lexer;
mod parser;

pub(super) use parser::parse;
