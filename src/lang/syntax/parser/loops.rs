//! Loops.

use super::Parser;
use crate::base::fault::{Result, Span};
use crate::lang::syntax::ast::{Ast, Block, For, Loop, LoopForm, Statement, Syntax};

impl Parser<'_> {
    pub(super) fn headed_loop(&mut self, form: LoopForm, keyword: Span) -> Result<Statement> {
        let control = self.expr()?;
        Ok(Statement::Loop(Box::new(Loop { form, control, body: self.block()?, keyword })))
    }

    pub(super) fn for_loop(&mut self, keyword: Span) -> Result<Statement> {
        let (name, options) = self.name_and_options("for x in 1..6 { ... }")?;
        let (indices, choices) = (self.indices.len(), self.choices);
        let test = self.clause("where")?;
        let mut body = self.block()?;
        if let Some(test) = test {
            let span = body.span;
            let only_if = self.node(Syntax::If(vec![(test, body)], None), span);
            body = Block { statements: vec![Statement::Expr(only_if)], span };
        }
        let is_own = |&index: &Span| self.scan.text(index) == self.scan.text(name);
        let (is_index, has_choice) =
            (self.indices[indices..].iter().any(is_own), self.choices > choices);
        Ok(Statement::For(Box::new(For { name, options, body, keyword, is_index, has_choice })))
    }

    pub(super) fn name_and_options(&mut self, example: &str) -> Result<(Span, Ast)> {
        let name = self.name()?;
        self.declared.insert(self.scan.text(name));
        if !self.accept_keyword("in") {
            let next = self.upcoming();
            let wrong_word = next.ahead(next.peek_word().len().max(usize::from(next.sees("="))));
            return Err(next
                .expected("`in`")
                .rewrite("to go through the options", wrong_word, "in")
                .otherwise(format!("write `{example}`")));
        }
        Ok((name, self.item()?))
    }

    pub(super) fn forever(&mut self, keyword: Span) -> Result<Statement> {
        self.require_top_level(keyword, "for a loop that ends, use `while` or `repeat`")?;
        Ok(Statement::Forever { keyword, body: self.block()? })
    }

    pub(super) fn repeat(&mut self, keyword: Span) -> Result<Statement> {
        if !self.accept_with(true, |scan| scan.sees("{")) {
            return self.headed_loop(LoopForm::Counted, keyword);
        }
        let body = self.block()?;
        if !self.accept_with(true, |scan| scan.eat_keyword("until")) {
            let fault = self.upcoming().expected("`until`");
            return Err(fault.help("write `repeat { ... } until condition`, or `repeat 3 { ... }`"));
        }
        Ok(Statement::Loop(Box::new(Loop {
            form: LoopForm::Until,
            control: self.expr()?,
            body,
            keyword,
        })))
    }
}
