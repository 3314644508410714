//! The dice language: from text to a checked program.
//!
//! ```text
//! text -> normalize -> syntax -> check -> ir -> passes
//! ```
//!
//! `built_ins` lists the functions. `ops`, `pool_op`, `reading` and `throw` say what the operators, the
//! pool functions and the dice modifiers mean.

pub(crate) mod built_ins;
pub(crate) mod check;
pub(crate) mod compiled;
pub(crate) mod display;
pub(crate) mod form;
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
