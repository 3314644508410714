//! The dice language: from text to a checked [`Program`].
//!
//! ```text
//! text -> normalize -> parser -> ast -> check -> ir
//! ```
//!
//! `ops`, `filter` and `throw` say what the operators and the dice modifiers mean. `advice` tries out the
//! rewrites that an error offers, and `pasted` knows how other dice tools read a roll. `anydice` parses that
//! tool's whole language.

pub(crate) mod built_ins;
pub(crate) mod check;
pub(crate) mod compiled;
pub(crate) mod ir;
pub(crate) mod normalize;
pub(crate) mod ops;
pub(crate) mod passes;
pub(crate) mod pool_op;
pub(crate) mod reading;
pub(crate) mod source;
pub(crate) mod syntax;
pub(crate) mod throw;

pub(crate) use check::no_such_player;
