//! Cuts an AnyDice program into tokens, one at a time.

use crate::base::fault::{Fault, Result, Span};
use crate::lang::source::Source;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lexeme {
    Number,
    /// Capitals and underscores.
    Variable,
    /// Small letters. A lone `d` is a sign.
    Word,
    Text,
    Sign,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Lexeme,
    pub text: &'a str,
    pub span: Span,
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    source: &'a Source,
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, rest: source.text() }
    }

    fn take(&mut self, kind: Lexeme, length: usize) -> Token<'a> {
        let start = self.source.base + (self.source.text().len() - self.rest.len()) as u32;
        let text;
        (text, self.rest) = self.rest.split_at(length);
        Token { kind, text, span: Span { start, end: start + length as u32 } }
    }

    fn take_while(&mut self, kind: Lexeme, belongs: fn(char) -> bool) -> Token<'a> {
        self.take(kind, self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()))
    }

    /// All up to the next `mark`, which is also what comes first.
    fn take_between(&mut self, mark: char, what: &str) -> Result<Token<'a>> {
        match self.rest[1..].find(mark) {
            Some(inside) => Ok(self.take(Lexeme::Text, inside + 2)),
            None => Err(Fault::syntax(
                self.take(Lexeme::Sign, 1).span,
                format!("this {what} is never closed"),
            )
            .help(format!("end it with another `{mark}`"))),
        }
    }

    pub fn next(&mut self) -> Result<Token<'a>> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('\\') {
            self.take_between('\\', "comment")?;
            self.rest = self.rest.trim_start();
        }
        let Some(first) = self.rest.chars().next() else { return Ok(self.take(Lexeme::End, 0)) };
        let is_long_sign = ["..", "!=", "<=", ">="].iter().any(|sign| self.rest.starts_with(sign));
        Ok(match first {
            '"' => self.take_between('"', "text")?,
            '0'..='9' => self.take_while(Lexeme::Number, |c| c.is_ascii_digit()),
            'A'..='Z' | '_' => {
                self.take_while(Lexeme::Variable, |c| c.is_ascii_uppercase() || c == '_')
            }
            'a'..='z' => match self.take_while(Lexeme::Word, |c| c.is_ascii_lowercase()) {
                token if token.text == "d" => Token { kind: Lexeme::Sign, ..token },
                token => token,
            },
            _ if is_long_sign => self.take(Lexeme::Sign, 2),
            _ => self.take(Lexeme::Sign, first.len_utf8()),
        })
    }
}
