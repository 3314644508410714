//! From text to a tree, as the program was written.

pub(crate) mod ast;
pub(crate) mod modifiers;
pub(crate) mod parser;
pub(crate) mod remark;
pub(crate) mod scanner;
