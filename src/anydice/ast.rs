//! An AnyDice program as it was written. Variables and function names are numbered.

use indexmap::IndexSet;

use crate::base::fault::Span;
use crate::lang::ops::Compare;

pub(crate) type Variable = usize;

#[derive(Debug)]
pub(crate) struct Script {
    pub body: Vec<Statement>,
    pub variables: IndexSet<String>,
    /// The words of each function that is called or defined, with `?` for each parameter.
    pub signatures: IndexSet<String>,
    /// Some variable is read that nothing sets.
    pub has_unset_variable: bool,
}

#[derive(Debug)]
pub(crate) enum Statement {
    Assign(Variable, Expr),
    Output { keyword: Span, value: Expr, name: Option<Span> },
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    Loop(Variable, Expr, Vec<Statement>),
    Set { option: Span, value: Setting },
    Define(Function),
    Result(Expr),
}

#[derive(Debug)]
pub(crate) enum Setting {
    Text(Span),
    Number(Expr),
}

#[derive(Debug)]
pub(crate) struct Function {
    pub keyword: Span,
    pub signature: usize,
    pub parameters: Vec<(Variable, Type)>,
    pub body: Vec<Statement>,
    pub uses: Uses,
}

/// What some code mentions.
#[derive(Debug, Default)]
pub(crate) struct Uses {
    pub variables: IndexSet<Variable>,
    pub signatures: IndexSet<usize>,
    pub makes_dice: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Type {
    Any,
    Number,
    Sequence,
    Dice,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: Form,
    pub span: Span,
    /// It has no variable and no call.
    pub is_constant: bool,
}

#[derive(Debug)]
pub(crate) enum Form {
    Number(i64),
    Variable(Variable),
    Sequence(Vec<Item>),
    Prefix(Prefix, Box<Expr>),
    /// Applied from left to right. Flat, so that a long sum is not a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Call(usize, Vec<Expr>),
}

/// `first..last:copies`
#[derive(Debug)]
pub(crate) struct Item {
    pub first: Expr,
    pub last: Option<Expr>,
    pub copies: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Prefix {
    Die,
    Minus,
    Plus,
    Not,
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Dice,
    At,
    Power,
    Multiply,
    Divide,
    Add,
    Subtract,
    Compare(Compare),
    And,
    Or,
}
