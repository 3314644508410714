//! A program as it was written. A name is the span that spells it.

use std::sync::Arc;

use dashu_int::UBig;

use crate::base::fault::Span;
use crate::die::faces::Faces;
use crate::die::weight::Weight;
use crate::lang::ops::{Binary, Compare, Test};
use crate::lang::throw::Explosion;

#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub body: Block,
    /// Of everything outside the `def`s.
    pub footprint: Footprint,
}

/// Enough to tell how large some code gets once its `def`s are expanded, without expanding them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Footprint {
    pub nodes: u64,
    pub mentions: Vec<Span>,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Declare(Box<Declaration>),
    /// `=`, or with an operator `+=` and `-=`.
    Assign {
        name: Span,
        /// The way to a part of the variable, as in `party[i].hp`.
        path: Vec<Selector>,
        op: Option<Binary>,
        value: Ast,
    },
    Def(Arc<Def>),
    Output {
        keyword: Span,
        name: Option<Span>,
        value: Ast,
        /// What is `given` for this output alone.
        condition: Option<Ast>,
    },
    /// The `def`s of its file take its place before the program is checked.
    Import {
        keyword: Span,
        path: Span,
    },
    Loop(Box<Loop>),
    For(Box<For>),
    Forever {
        keyword: Span,
        body: Block,
    },
    Given {
        keyword: Span,
        condition: Ast,
    },
    Choose(Box<Choose>),
    Show(Box<Show>),
    /// An output that is to be made large, or small.
    Goal {
        keyword: Span,
        is_maximized: bool,
        name: Option<Span>,
        value: Ast,
    },
    Expr(Ast),
}

#[derive(Clone, Debug)]
pub(crate) struct Choose {
    pub keyword: Span,
    /// What a person is asked, in quotes.
    pub question: Option<Span>,
    pub name: Span,
    pub options: Ast,
    pub test: Option<Ast>,
    pub player: Option<Ast>,
    /// What a person sees of an option.
    pub label: Option<Ast>,
    pub body: Option<Block>,
    pub otherwise: Option<Block>,
}

/// What a person sees of a game.
#[derive(Clone, Debug)]
pub(crate) struct Show {
    /// In quotes.
    pub caption: Span,
    pub value: Ast,
    pub is_tiles: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub holder: Holder,
    pub keyword: Span,
    pub name: Span,
    pub value: Ast,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Holder {
    Let,
    Var,
    Pool,
}

#[derive(Clone, Debug)]
pub(crate) struct Def {
    /// From the name to the end of the body.
    pub span: Span,
    pub name: Span,
    pub parameters: Vec<Parameter>,
    pub body: Ast,
    pub footprint: Footprint,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub name: Span,
    /// It is marked `def`, so its argument is evaluated again at each use.
    pub is_def: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub form: LoopForm,
    /// The condition, or the count.
    pub control: Ast,
    pub body: Block,
    pub keyword: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LoopForm {
    While,
    Until,
    Counted,
}

#[derive(Clone, Debug)]
pub(crate) struct For {
    pub name: Span,
    pub options: Ast,
    pub body: Block,
    pub keyword: Span,
    /// The body uses the name in the index of a list.
    pub is_index: bool,
    pub has_choice: bool,
}

/// `for x in options, y in options where test: body`.
#[derive(Clone, Debug)]
pub(crate) struct Each {
    pub keyword: Span,
    pub clauses: Vec<(Span, Ast)>,
    pub test: Option<Ast>,
    pub body: Ast,
}

#[derive(Clone, Debug)]
pub(crate) enum Selector {
    Item(Ast),
    Field(Span),
}

#[derive(Clone, Debug)]
pub(crate) struct Ast {
    pub kind: Syntax,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Syntax {
    Number(u64),
    /// Always refused, but later, when a rewrite can be offered.
    Decimal,
    Text,
    Name,
    Term(Box<Term>),
    Parenthesized(Box<Ast>),
    Negate(Box<Ast>),
    Plus(Box<Ast>),
    Not(Box<Ast>),
    Chain(Box<Ast>, Vec<(Operator, Ast)>),
    Comparison(Box<Comparison>),
    And(Vec<Ast>),
    Or(Vec<Ast>),
    Of(Box<Ast>, Box<Ast>),
    /// It stands only where a pool or options may.
    Range(Box<Ast>, Box<Ast>),
    Call(Span, Vec<Ast>),
    If(Vec<(Ast, Block)>, Option<Box<Block>>),
    Match(Box<Ast>, Vec<Arm>),
    Block(Block),
    List(Vec<Ast>),
    Record(Vec<(Span, Ast)>),
    Select(Box<Ast>, Box<Selector>),
    /// It stands only in a list or in `pool(...)`.
    Each(Box<Each>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Plain(Binary),
    /// `/`, which `ceil` and `round` can turn the other way.
    Slash,
}

#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    pub left: Ast,
    pub compare: Compare,
    pub right: Ast,
    /// No space comes before the operator.
    pub touches_left: bool,
    pub touches_right: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Arm {
    pub patterns: Vec<(Pattern, Span)>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pattern {
    Range(i64, i64),
    Text,
    Anything,
}

/// Dice or a group, with modifiers in the order in which they act.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub base: Base,
    pub modifiers: Vec<(Modifier, Span)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Base {
    Dice(Option<Box<Ast>>, Die),
    Group(Vec<Ast>),
}

#[derive(Clone, Debug)]
pub(crate) enum Die {
    Sides(i64),
    Computed(Box<Ast>),
    Numbers(Arc<Faces>),
    /// Each text, in its quotes, with its weight.
    Texts(Box<[(Span, UBig)]>),
    /// Some of its faces or weights have to be worked out.
    Listed(Vec<Entry>),
}

/// One entry of a list of faces.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub face: Face,
    pub span: Span,
    pub weight: WeightOf,
}

#[derive(Clone, Debug)]
pub(crate) enum Face {
    Range(i64, i64),
    Text,
    Computed(Box<Ast>),
}

#[derive(Clone, Debug)]
pub(crate) enum WeightOf {
    Literal(Weight),
    Computed(Box<Ast>),
}

#[derive(Clone, Debug)]
pub(crate) enum Modifier {
    RerollOnce(Test<Ast>),
    Reroll(Test<Ast>),
    Explode(Explosion, Option<Test<Ast>>),
    Min(Ast),
    Max(Ast),
    Select(Selection, Ast),
    Success(Test<Ast>),
    Failure(Test<Ast>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Selection {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

/// The steps that modifiers take, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Reroll,
    Explode,
    Clamp,
    Select,
    Success,
    Failure,
}

impl Modifier {
    pub fn stage(&self) -> Stage {
        match self {
            Self::RerollOnce(_) | Self::Reroll(_) => Stage::Reroll,
            Self::Explode(..) => Stage::Explode,
            Self::Min(_) | Self::Max(_) => Stage::Clamp,
            Self::Select(..) => Stage::Select,
            Self::Success(_) => Stage::Success,
            Self::Failure(_) => Stage::Failure,
        }
    }
}

impl Selector {
    pub fn span(&self) -> Span {
        match self {
            Self::Item(index) => index.span,
            Self::Field(name) => *name,
        }
    }
}

impl Ast {
    /// The value of a number written out, with or without a sign.
    pub fn literal(&self) -> Option<i64> {
        match &self.kind {
            Syntax::Number(number) => i64::try_from(*number).ok(),
            Syntax::Negate(inner) => match inner.kind {
                Syntax::Number(number) => 0i64.checked_sub_unsigned(number),
                _ => None,
            },
            Syntax::Plus(inner) => inner.literal(),
            _ => None,
        }
    }

    pub fn without_parentheses(&self) -> &Ast {
        match &self.kind {
            Syntax::Parenthesized(inner) => inner.without_parentheses(),
            _ => self,
        }
    }

    /// Whether it gives a value, unlike an `if` or `match` whose branches only do things.
    pub fn has_value(&self) -> bool {
        match &self.kind {
            Syntax::If(arms, otherwise) => arms
                .iter()
                .map(|(_, block)| block)
                .chain(otherwise.as_deref())
                .any(Block::has_value),
            Syntax::Match(_, arms) => arms.iter().any(|arm| arm.body.has_value()),
            Syntax::Block(block) => block.has_value(),
            _ => true,
        }
    }
}

impl Block {
    pub fn has_value(&self) -> bool {
        self.split_value().1.is_some()
    }

    /// The statements, and apart from them the last expression if it gives a value.
    pub fn split_value(&self) -> (&[Statement], Option<&Ast>) {
        match self.statements.split_last() {
            Some((Statement::Expr(last), rest)) if last.has_value() => (rest, Some(last)),
            _ => (&self.statements, None),
        }
    }
}
