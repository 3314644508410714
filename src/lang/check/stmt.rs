//! Statements.

use super::typed::{Checked, CheckedPool, Type};
use super::{Binding, Checker};
use crate::lang::ast::{Ast, Block, Statement, Syntax};
use crate::lang::ir::{Expr, Kind, Pool, Stmt};
use crate::lang::ops::{Binary, Compare};
use crate::lang::program::{Output, Variable};
use crate::lang::source::{Fault, Result, Site, Span};

impl<'a> Checker<'a> {
    pub(super) fn statements(
        &mut self,
        statements: &'a [Statement],
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Declare { name, mutable: true, value } => self.var(*name, value, out),
            Statement::Declare { name, mutable: false, value } => {
                let checked = self.expr(value)?;
                let checked = self.roll_once(*name, checked, value.span, out);
                self.declare(*name, Binding::Fixed(checked))
            }
            Statement::Assign { name, op, value } => self.assign(*name, *op, value, out),
            Statement::Def(def) => self.define(def),
            Statement::Output { name, value } => self.output(*name, value, out),
            Statement::Loop(the_loop) => {
                self.deeper(the_loop.keyword, |checker| checker.repeat(the_loop, out))
            }
            Statement::Expr(ast) => self.deeper(ast.span, |checker| checker.action(ast, out)),
        })
    }

    pub(super) fn block(&mut self, block: &'a Block) -> Result<Vec<Stmt>> {
        let mut stmts = Vec::new();
        self.scoped(|checker| checker.statements(&block.statements, &mut stmts))?;
        Ok(stmts)
    }

    /// Has `out` evaluate `value` into a slot, and returns the way to read it back.
    pub(super) fn roll_once(
        &mut self,
        name: Span,
        value: Checked,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked {
        let name = Some(self.text(name).into());
        match value {
            Checked::Scalar(ref expr, _) if expr.constant().is_some() => value,
            Checked::Scalar(expr, ty) => {
                let slot =
                    self.new_slot(Variable { name, is_text: ty == Type::Text, is_mutable: false });
                out.push(Stmt::Set(slot, expr));
                Checked::Scalar(Expr::var(slot, span), ty)
            }
            Checked::Pool(pool) => {
                let CheckedPool { mut prelude, pool, is_text, is_single } = *pool;
                out.append(&mut prelude);
                if let Pool::Var(_) = pool {
                    return CheckedPool { prelude, pool, is_text, is_single }.into();
                }
                let slot = self.new_slot(Variable { name, is_text, is_mutable: false });
                // A pool of one die is kept as its number, which every engine handles faster.
                let pool = if is_single {
                    let one = CheckedPool { prelude: Vec::new(), pool, is_text, is_single };
                    out.push(Stmt::Set(slot, one.total(span)));
                    Pool::Of(Expr::number(1, span), Expr::var(slot, span))
                } else {
                    out.push(Stmt::Bind(slot, pool, Site(span)));
                    Pool::Var(slot)
                };
                CheckedPool { prelude, pool, is_text, is_single }.into()
            }
        }
    }

    fn var(&mut self, name: Span, value: &'a Ast, out: &mut Vec<Stmt>) -> Result<()> {
        let (value, ty) = self.scalar(value)?;
        let variable = Variable {
            name: Some(self.text(name).into()),
            is_text: ty == Type::Text,
            is_mutable: true,
        };
        let slot = self.new_slot(variable);
        out.push(Stmt::Set(slot, value));
        self.declare(name, Binding::Mutable(slot, ty))
    }

    fn assign(
        &mut self,
        span: Span,
        op: Option<Binary>,
        value: &'a Ast,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let name = self.text(span);
        let (slot, ty) = match self.scope.bindings.get(name) {
            Some(&Binding::Mutable(slot, ty)) => (slot, ty),
            None if !self.recipes.defines(name, self.scope.recipes) => {
                let fault =
                    self.suggest(span, Fault::name(span, format!("there is no variable `{name}`")));
                return Err(fault.help(format!("declare it first: `var {name} = ...`")));
            }
            _ => {
                let fault = Fault::name(span, format!("`{name}` cannot change"));
                return Err(
                    fault.help(format!("only a `var` can: declare it as `var {name} = ...`"))
                );
            }
        };
        if slot < self.scope.first_writable {
            return Err(Fault::name(
                span,
                format!("a block that gives a value cannot change the outer `{name}`"),
            )
            .help(format!(
                "assign the block's value instead, as in `{name} = if ... {{ a }} else {{ b }}`"
            )));
        }
        let whole = span.to(value.span);
        let (value, new) = match op {
            Some(op) => {
                (Expr::binary(Expr::var(slot, span), op, self.number(value)?, whole), Type::Number)
            }
            None => self.scalar(value)?,
        };
        let Some(joined) = ty.join(new) else {
            let fault = Fault::mismatch(
                whole,
                format!("`{name}` holds {}, and cannot take {}", ty.noun(), new.noun()),
            );
            return Err(fault.help("use a second variable"));
        };
        self.scope.bindings.insert(name, Binding::Mutable(slot, joined));
        out.push(Stmt::Set(slot, value));
        Ok(())
    }

    pub(super) fn output(
        &mut self,
        name: Option<Span>,
        value: &'a Ast,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let name = name.map_or_else(
            || self.sources.one_line(value.span),
            |name| self.unquoted(name).to_owned(),
        );
        let (value, ty) = self.scalar(value)?;
        let slot = self.new_slot(Variable::default());
        out.push(Stmt::Set(slot, value));
        self.outputs.push(Output {
            name,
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
