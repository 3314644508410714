//! Choices and goals, and what a person sees of them.

use super::Parser;
use crate::base::fault::{Fault, Result, Span};
use crate::lang::syntax::ast::{Ast, Choose, Show, Statement};

/// Each with whether it makes the goal large.
const GOALS: [(&str, bool); 4] =
    [("maximize", true), ("maximise", true), ("minimize", false), ("minimise", false)];

impl Parser<'_> {
    pub(super) fn choose(&mut self, keyword: Span) -> Result<Statement> {
        self.choices += 1;
        let question = self.caption();
        let (name, options) = self.name_and_options("choose move in {\"roll\", \"hold\"}")?;
        let mut clauses = [("where", None), ("as", None), ("called", None)];
        // They come in any order.
        for _ in 0..clauses.len() {
            for (word, clause) in clauses.iter_mut().filter(|(_, clause)| clause.is_none()) {
                *clause = self.clause(word)?;
            }
        }
        let [test, player, label] = clauses.map(|(_, clause)| clause);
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
        let choose =
            Choose { keyword, question, name, options, test, player, label, body, otherwise };
        Ok(Statement::Choose(Box::new(choose)))
    }

    /// `None` unless a `show` starts here. Its word is no keyword, and may be a name.
    pub(super) fn show(&mut self) -> Result<Option<Statement>> {
        let mut after = self.scan;
        let is_word = after.eat_keyword("show");
        after.skip(false);
        let starts_name = !after.peek_word().is_empty() && !self.declared.contains("show");
        if !is_word || !after.sees("\"") && !starts_name {
            return Ok(None);
        }
        self.scan = after;
        let Some(caption) = self.caption() else {
            return Err(Fault::syntax(after.ahead(1), "`show` needs a caption and a colon")
                .help("write `show \"Score\": score`; for a result of the program, use `output`"));
        };
        let value = self.expr()?;
        let is_tiles = self.accept_keyword("as");
        if is_tiles && !self.accept_keyword("tiles") {
            return Err(self
                .upcoming()
                .expected("`tiles`")
                .help("a pool is drawn as dice, or `as tiles`"));
        }
        Ok(Some(Statement::Show(Box::new(Show { caption, value, is_tiles }))))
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
