//! Statements.

use super::Checker;
use super::typed::Type;
use crate::base::fault::{Fault, Result, Span};
use crate::lang::compiled::{Output, Variable};
use crate::lang::ir::{Expr, Kind, Stmt};
use crate::lang::ops::{Binary, Compare};
use crate::lang::syntax::ast::{Ast, Block, Statement, Syntax};

impl<'a> Checker<'a> {
    pub(super) fn statements(
        &mut self,
        statements: &'a [Statement],
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        statements.iter().enumerate().try_for_each(|(place, statement)| match statement {
            Statement::Declare(declaration) => self.declaration(declaration, out),
            Statement::Assign { name, op, value } => self.assign(*name, *op, value, out),
            Statement::Def(def) => self.define(def),
            Statement::Output { name, value, .. } => self.output(*name, value, out),
            Statement::Goal { keyword, is_maximized, name, value } => {
                self.goal(*keyword, *is_maximized, *name, value, out)
            }
            Statement::Choose(choose) => {
                self.deeper(choose.keyword, |checker| checker.choose(choose, out))
            }
            Statement::Loop(the_loop) => {
                self.deeper(the_loop.keyword, |checker| checker.repeat(the_loop, out))
            }
            Statement::For(the_loop) => {
                self.deeper(the_loop.keyword, |checker| checker.for_each(the_loop, out))
            }
            Statement::Forever { keyword, body } => {
                self.deeper(*keyword, |checker| checker.forever(*keyword, body, out))
            }
            Statement::Given { keyword, condition } => {
                self.given(*keyword, condition, statements[..place].last(), out)
            }
            Statement::Expr(ast) => self.deeper(ast.span, |checker| checker.action(ast, out)),
        })
    }

    pub(super) fn block(&mut self, block: &'a Block) -> Result<Vec<Stmt>> {
        let mut stmts = Vec::new();
        self.scoped(|checker| checker.statements(&block.statements, &mut stmts))?;
        Ok(stmts)
    }

    pub(super) fn output(
        &mut self,
        name: Option<Span>,
        value: &'a Ast,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let is_unnamed = name.is_none();
        let name = name.map_or_else(
            || self.sources.one_line(value.span),
            |name| self.unquoted(name).to_owned(),
        );
        let (value, ty) = self.scalar(value)?;
        let slot = self.new_slot(Variable::default());
        out.push(Stmt::Set(slot, value));
        self.outputs.push(Output {
            name,
            is_unnamed,
            slot,
            is_text: ty == Type::Text,
            is_yes_no: ty == Type::YesNo,
        });
        Ok(())
    }

    /// An expression that stands as a statement, and so must do something instead of giving a value.
    fn action(&mut self, ast: &'a Ast, out: &mut Vec<Stmt>) -> Result<()> {
        match &ast.kind {
            Syntax::If(arms, otherwise) => {
                let mut checked = Vec::new();
                for (condition, block) in arms {
                    checked.push((self.number(condition)?, self.block(block)?));
                }
                let otherwise =
                    otherwise.as_ref().map_or(Ok(Vec::new()), |block| self.block(block))?;
                out.push(Stmt::If(checked, otherwise));
            }
            Syntax::Match(subject, arms) => {
                let number = |index: usize| Expr::number(index as i64, ast.span);
                let chosen =
                    self.matching(subject, arms, ast.span, |_, index| Ok(number(index)))?;
                let slot = self.new_slot(Variable::default());
                out.push(Stmt::Set(slot, chosen));
                let mut checked = Vec::new();
                for (index, arm) in arms.iter().enumerate() {
                    let test = vec![(Binary::Compare(Compare::Equal), number(index))];
                    let condition =
                        Expr::new(Kind::Chain(Expr::var(slot, ast.span), test), ast.span);
                    checked.push((condition, self.block(&arm.body)?));
                }
                out.push(Stmt::If(checked, Vec::new()));
            }
            Syntax::Block(block) => out.append(&mut self.block(block)?),
            _ => {
                self.expr(ast)?;
                return Err(Fault::syntax(ast.span, "this value is never used")
                    .rewrite("to show it", ast.span.before(), "output ")
                    .otherwise("to show it, use `output` at the top level")
                    .help("to keep it, give it a name with `let`"));
            }
        }
        Ok(())
    }
}
