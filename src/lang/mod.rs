//! The dice language: from text to a checked [`Program`].
//!
//! ```text
//! text -> normalize -> parser -> ast -> check -> ir
//! ```
//!
//! `ops`, `filter` and `throw` say what the operators and the dice modifiers mean. `advice` tries out the
//! rewrites that an error offers, and `pasted` knows how other dice tools read a roll. `anydice` parses that
//! tool's whole language.

mod advice;
pub(crate) mod anydice;
mod ast;
mod check;
pub(crate) mod definitions;
pub(crate) mod filter;
pub(crate) mod ir;
mod normalize;
pub(crate) mod ops;
mod parser;
mod pasted;
pub(crate) mod program;
mod scanner;
pub(crate) mod settled;
pub(crate) mod source;
pub(crate) mod template;
pub(crate) mod throw;

pub(crate) use check::{closest, no_such_player};
pub use program::{Output, Program, Value};
pub use template::{Dialect, Template};
