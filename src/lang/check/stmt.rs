//! Statements.

use super::Checker;
use super::branches::switch;
use crate::base::fault::{Fault, Result};
use crate::lang::ir::Stmt;
use crate::lang::syntax::ast::{Ast, Block, Statement, Syntax};

impl<'a> Checker<'a> {
    pub(super) fn statements(
        &mut self,
        statements: &'a [Statement],
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        statements.iter().enumerate().try_for_each(|(place, statement)| match statement {
            Statement::Declare(declaration) => self.declaration(declaration, out),
            Statement::Assign { name, path, op, value } => {
                self.assign(*name, path, *op, value, out)
            }
            Statement::Def(def) => self.define(def),
            Statement::Output { name, value, condition, .. } => {
                self.output(*name, value, condition.as_ref(), out)
            }
            Statement::Import { keyword, path } => {
                Err(Fault::syntax(keyword.to(*path), "nothing can be imported here")
                    .help("copy the `def`s that are needed into the program"))
            }
            Statement::Goal { keyword, is_maximized, name, value } => {
                self.goal(*keyword, *is_maximized, *name, value, out)
            }
            Statement::Show(show) => self.show(show),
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
                let place = self.matching(subject, arms)?.place(ast.span);
                let place = self.copy(place, out);
                let bodies = arms.iter().map(|arm| self.block(&arm.body));
                out.push(switch(&place, bodies.collect::<Result<_>>()?));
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
