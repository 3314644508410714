//! Reads an AnyDice program. No word is reserved, and statements have nothing between them.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::ast::{
    Expr, Form, Function, Item, Operator, Prefix, Script, Setting, Statement, Type, Uses, Variable,
};
use super::lexer::{Lexeme, Lexer, Token};
use crate::base::error::printable;
use crate::base::fault::{Fault, Result, Span};
use crate::lang::ops::Compare;
use crate::lang::source::Source;

const MAX_NESTING: usize = 128;

/// Each with how tightly it binds.
const OPERATORS: [(&str, Operator, u8); 15] = [
    ("d", Operator::Dice, 6),
    ("@", Operator::At, 5),
    ("^", Operator::Power, 4),
    ("*", Operator::Multiply, 3),
    ("/", Operator::Divide, 3),
    ("+", Operator::Add, 2),
    ("-", Operator::Subtract, 2),
    ("=", Operator::Compare(Compare::Equal), 1),
    ("!=", Operator::Compare(Compare::NotEqual), 1),
    ("<", Operator::Compare(Compare::Less), 1),
    ("<=", Operator::Compare(Compare::AtMost), 1),
    (">", Operator::Compare(Compare::Greater), 1),
    (">=", Operator::Compare(Compare::AtLeast), 1),
    ("&", Operator::And, 0),
    ("|", Operator::Or, 0),
];
const PREFIXES: [(&str, Prefix); 5] = [
    ("d", Prefix::Die),
    ("-", Prefix::Minus),
    ("+", Prefix::Plus),
    ("!", Prefix::Not),
    ("#", Prefix::Length),
];

pub(crate) fn parse(source: &Source) -> Result<Script> {
    let mut lexer = Lexer::new(source);
    let next = lexer.next()?;
    let (variables, signatures, uses, read, set) = Default::default();
    let mut parser = Parser {
        lexer,
        next,
        last: next.span,
        depth: 0,
        has_output: false,
        variables,
        signatures,
        uses,
        read,
        set,
    };
    let body = parser.statements()?;
    if parser.next.kind != Lexeme::End {
        return Err(parser.expected("a statement"));
    }
    if !parser.has_output {
        return Err(Fault::syntax(parser.last, "the program has no output")
            .help("add one, as in `output 2d6`"));
    }
    let Parser { variables, signatures, read, set, .. } = parser;
    Ok(Script { body, variables, signatures, has_unset_variable: !read.is_subset(&set) })
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    next: Token<'a>,
    /// The token before that.
    last: Span,
    depth: usize,
    has_output: bool,
    variables: IndexSet<String>,
    signatures: IndexSet<String>,
    /// Those of the function that is being read.
    uses: Uses,
    read: FxHashSet<Variable>,
    set: FxHashSet<Variable>,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<Token<'a>> {
        self.last = self.next.span;
        Ok(std::mem::replace(&mut self.next, self.lexer.next()?))
    }

    fn accept(&mut self, text: &str) -> Result<bool> {
        if self.next.text == text { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text)? { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> Fault {
        let found = match self.next.kind {
            Lexeme::End => "the end".to_owned(),
            Lexeme::Text => "a text".to_owned(),
            _ => format!("`{}`", printable(&self.next.text.chars().take(30).collect::<String>())),
        };
        let fault = Fault::syntax(self.next.span, format!("expected {what}, found {found}"));
        match self.next.kind {
            Lexeme::Number if self.last.end == self.next.span.start => {
                fault.help("a name in AnyDice has no digits, and a die has a small `d`")
            }
            Lexeme::Sign if self.next.text == "." => {
                fault.help("AnyDice has no decimals; for 1.5 times, write `* 3 / 2`")
            }
            Lexeme::Word => fault
                .help("in AnyDice, variables are in capitals, and a call is in square brackets"),
            _ => fault,
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            let fault = Fault::limit(format!("the program is nested more than {MAX_NESTING} deep"));
            return Err(fault.at(self.next.span).help("keep inner parts in variables"));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn variable(&mut self) -> Result<Variable> {
        if self.next.kind != Lexeme::Variable {
            return Err(self.expected("a variable"));
        }
        let name = self.advance()?.text.to_owned();
        Ok(self.variables.insert_full(name).0)
    }

    fn variable_to_set(&mut self) -> Result<Variable> {
        let variable = self.variable()?;
        self.set.insert(variable);
        Ok(variable)
    }

    /// What is between the quotes.
    fn text(&mut self) -> Result<Span> {
        if self.next.kind != Lexeme::Text {
            return Err(self.expected("a text in quotes"));
        }
        let Span { start, end } = self.advance()?.span;
        Ok(Span { start: start + 1, end: end - 1 })
    }

    fn statements(&mut self) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        while self.next.kind != Lexeme::End && self.next.text != "}" {
            if let Some(Statement::Result(_)) = statements.last() {
                return Err(self
                    .expected("`}`")
                    .help("`result` must be the last statement of its block"));
            }
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn block(&mut self) -> Result<Vec<Statement>> {
        self.expect("{")?;
        let statements = self.nested(Self::statements)?;
        self.expect("}").map(|()| statements)
    }

    fn statement(&mut self) -> Result<Statement> {
        let keyword = self.next.span;
        if self.next.kind == Lexeme::Variable {
            let variable = self.variable_to_set()?;
            self.expect(":")?;
            return Ok(Statement::Assign(variable, self.expr()?));
        }
        if self.accept("output")? {
            self.has_output = true;
            let value = self.expr()?;
            let name = if self.accept("named")? { Some(self.text()?) } else { None };
            return Ok(Statement::Output { keyword, value, name });
        }
        if self.accept("if")? {
            return self.branches();
        }
        if self.accept("loop")? {
            let variable = self.variable_to_set()?;
            self.expect("over")?;
            return Ok(Statement::Loop(variable, self.expr()?, self.block()?));
        }
        if self.accept("set")? {
            let option = self.text()?;
            self.expect("to")?;
            let is_text = self.next.kind == Lexeme::Text;
            let value =
                if is_text { Setting::Text(self.text()?) } else { Setting::Number(self.expr()?) };
            return Ok(Statement::Set { option, value });
        }
        if self.accept("function")? {
            return self.expect(":").and_then(|()| self.function(keyword));
        }
        if self.accept("result")? {
            self.expect(":")?;
            return Ok(Statement::Result(self.expr()?));
        }
        Err(self
            .expected("a statement")
            .help("a value is shown with `output`, and returned with `result:`"))
    }

    fn branches(&mut self) -> Result<Statement> {
        let mut arms = Vec::new();
        loop {
            arms.push((self.expr()?, self.block()?));
            if !self.accept("else")? {
                return Ok(Statement::If(arms, Vec::new()));
            }
            if !self.accept("if")? {
                return Ok(Statement::If(arms, self.block()?));
            }
        }
    }

    /// Words and the things that `parameter` reads, up to `end`.
    fn signature(
        &mut self,
        end: &str,
        mut parameter: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<usize> {
        let mut words = Vec::new();
        while self.next.text != end {
            if self.next.kind == Lexeme::End {
                return Err(self.expected(&format!("`{end}`")));
            }
            if self.next.kind == Lexeme::Word && !self.sees_legacy() {
                words.push(self.advance()?.text);
            } else {
                parameter(self)?;
                words.push("?");
            }
            self.accept(",")?;
        }
        Ok(self.signatures.insert_full(words.join(" ")).0)
    }

    fn sees_legacy(&self) -> bool {
        self.next.text == "legacy"
            && self.lexer.clone().next().is_ok_and(|it| it.kind == Lexeme::Text)
    }

    fn function(&mut self, keyword: Span) -> Result<Statement> {
        let mut parameters = Vec::new();
        let signature = self.signature("{", |parser| {
            if parser.next.text == "d" {
                return Err(Fault::syntax(parser.next.span, "`d` cannot be a word of a function")
                    .help("it always makes dice; choose another word"));
            }
            parameters.push((parser.variable_to_set()?, parser.parameter_type()?));
            Ok(())
        })?;
        let outer = std::mem::take(&mut self.uses);
        let body = self.block()?;
        let uses = std::mem::replace(&mut self.uses, outer);
        Ok(Statement::Define(Function { keyword, signature, parameters, body, uses }))
    }

    fn parameter_type(&mut self) -> Result<Type> {
        if !self.accept(":")? {
            return Ok(Type::Any);
        }
        let ty = match self.next.text {
            "n" => Type::Number,
            "s" => Type::Sequence,
            "d" => Type::Dice,
            "?" => Type::Any,
            _ => return Err(self.expected("`n`, `s`, `d` or `?`")),
        };
        self.advance().map(|_| ty)
    }

    fn expr(&mut self) -> Result<Expr> {
        self.nested(|parser| parser.chain(0))
    }

    /// An expression whose operators bind at least so tightly.
    fn chain(&mut self, least: u8) -> Result<Expr> {
        let (first, mut rest) = (self.prefixed()?, Vec::new());
        let binds = |text: &str| OPERATORS.into_iter().find(|it| it.0 == text && it.2 >= least);
        while let Some((_, operator, tightness)) = binds(self.next.text) {
            self.advance()?;
            self.uses.makes_dice |= operator == Operator::Dice;
            rest.push((operator, self.chain(tightness + 1)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        let is_constant = first.is_constant && rest.iter().all(|(_, operand)| operand.is_constant);
        Ok(Expr {
            span: first.span.to(self.last),
            kind: Form::Chain(Box::new(first), rest),
            is_constant,
        })
    }

    fn prefixed(&mut self) -> Result<Expr> {
        let start = self.next.span;
        let Some((_, prefix)) = PREFIXES.into_iter().find(|it| it.0 == self.next.text) else {
            return self.primary();
        };
        self.advance()?;
        self.uses.makes_dice |= prefix == Prefix::Die;
        let operand = self.nested(Self::prefixed)?;
        let (span, is_constant) = (start.to(self.last), operand.is_constant);
        Ok(Expr { kind: Form::Prefix(prefix, Box::new(operand)), span, is_constant })
    }

    fn primary(&mut self) -> Result<Expr> {
        let start = self.next.span;
        let (kind, is_constant) = match (self.next.kind, self.next.text) {
            // As in AnyDice, a number too large is the largest.
            (Lexeme::Number, _) => {
                (Form::Number(self.advance()?.text.parse().unwrap_or(i64::MAX)), true)
            }
            (Lexeme::Variable, _) => {
                let variable = self.variable()?;
                self.uses.variables.insert(variable);
                self.read.insert(variable);
                (Form::Variable(variable), false)
            }
            (_, "(") => {
                self.advance()?;
                let inner = self.expr()?;
                self.expect(")")?;
                (inner.kind, inner.is_constant)
            }
            (_, "{") => self.sequence()?,
            (_, "[") => (self.call()?, false),
            (_, "legacy") => {
                return Err(Fault::syntax(start, "AnyDice's `legacy` notation is not supported")
                    .help(
                        "write the roll in today's notation, as `[highest 3 of 4d6]` for `4d6h3`",
                    ));
            }
            _ => return Err(self.expected("a value")),
        };
        Ok(Expr { kind, span: start.to(self.last), is_constant })
    }

    fn sequence(&mut self) -> Result<(Form, bool)> {
        self.advance()?;
        let (mut items, mut is_constant) = (Vec::new(), true);
        while !self.accept("}")? {
            let first = self.expr()?;
            let last = if self.accept("..")? { Some(self.expr()?) } else { None };
            let copies = if self.accept(":")? { Some(self.expr()?) } else { None };
            is_constant &=
                [&first].into_iter().chain(&last).chain(&copies).all(|it| it.is_constant);
            items.push(Item { first, last, copies });
            if !self.accept(",")? && self.next.text != "}" {
                return Err(self.expected("`,` or `}`"));
            }
        }
        Ok((Form::Sequence(items), is_constant))
    }

    fn call(&mut self) -> Result<Form> {
        self.advance()?;
        let mut arguments = Vec::new();
        let signature = self.signature("]", |parser| parser.expr().map(|it| arguments.push(it)))?;
        self.uses.signatures.insert(signature);
        self.advance().map(|_| Form::Call(signature, arguments))
    }
}
