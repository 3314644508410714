//! Choices and goals.

use super::Parser;
use crate::base::fault::{Fault, Result, Span};
use crate::lang::syntax::ast::{Ast, Choose, Statement};

/// Each with whether it makes the goal large.
const GOALS: [(&str, bool); 4] =
    [("maximize", true), ("maximise", true), ("minimize", false), ("minimise", false)];

impl Parser<'_> {
    pub(super) fn choose(&mut self, keyword: Span) -> Result<Statement> {
        self.choices += 1;
        let (name, options) = self.name_and_options("choose move in {\"roll\", \"hold\"}")?;
        let mut test = self.clause("where")?;
        let player = self.clause("as")?;
        if test.is_none() {
            test = self.clause("where")?;
        }
        let next = self.upcoming();
        if next.peek_word() == "if" {
            let fault = Fault::syntax(next.ahead(2), "the test of a choice follows `where`");
            return Err(fault.rewrite("to allow only some options", next.ahead(2), "where"));
        }
        let (mut body, mut otherwise) = (None, None);
        if next.sees("{") {
            body = Some(self.block()?);
            if self.accept_with(true, |scan| scan.eat_keyword("else")) {
                otherwise = Some(self.block()?);
            }
        } else if next.peek_word() == "else" {
            return Err(Fault::syntax(next.ahead(4), "`else` needs a block before it")
                .help("write `choose x in options where test { ... } else { ... }`"));
        }
        let choose = Choose { keyword, name, options, test, player, body, otherwise };
        Ok(Statement::Choose(Box::new(choose)))
    }

    pub(super) fn clause(&mut self, word: &str) -> Result<Option<Ast>> {
        if self.accept_keyword(word) { self.expr().map(Some) } else { Ok(None) }
    }

    /// `None` unless a goal starts here. Its word is no keyword, and may be a name.
    pub(super) fn goal(&mut self, keyword: Span) -> Result<Option<Statement>> {
        let (word, mut after) = (self.scan.text(keyword), self.scan);
        let Some((_, is_maximized)) = GOALS.into_iter().find(|goal| after.eat_keyword(goal.0))
        else {
            return Ok(None);
        };
        let mut next = after;
        next.skip(false);
        let is_operator = ["and", "or", "of"].iter().any(|word| { next }.eat_keyword(word));
        let is_free = !self.declared.contains(word);
        let starts_value = match next.peek() {
            Some('(' | '{') => is_free,
            Some('-' | '+') => is_free && self.choices > 0,
            Some(first) => first == '"' || !next.peek_word().is_empty() && !is_operator,
            None => false,
        };
        if !starts_value {
            return Ok(None);
        }
        self.scan = after;
        let (name, value) = self.named_value(keyword)?;
        Ok(Some(Statement::Goal { keyword, is_maximized, name, value }))
    }
}
