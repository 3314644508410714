//! A program's outputs.

use super::Checker;
use super::typed::{Checked, Compound, Type};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::compiled::{Output, Variable};
use crate::lang::form::{Coding, Form};
use crate::lang::ir::{Expr, Stmt};
use crate::lang::syntax::ast::Ast;

impl<'a> Checker<'a> {
    pub(super) fn output(
        &mut self,
        name: Option<Span>,
        value: &'a Ast,
        given: Option<&'a Ast>,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let (is_unnamed, span) = (name.is_none(), value.span.to(given.unwrap_or(value).span));
        let name =
            name.map_or_else(|| self.sources.one_line(span), |name| self.unquoted(name).to_owned());
        let condition = given.map(|given| self.condition_of_output(given, out)).transpose()?;
        let Compound { mut prelude, form, cells } = self.result(value)?;
        // Where the condition fails, the value is not worked out, so it cannot fail either.
        let is_mutable = condition.is_some();
        let mut slots = Vec::new();
        for (cell, ty) in cells.iter() {
            let slot = self.new_slot(Variable { is_mutable, ..Variable::default() });
            prelude.push(Stmt::Set(slot, cell.clone()));
            slots.push((slot, ty.coding()));
        }
        match condition {
            Some((holds, _)) => {
                let nothing = slots.iter().map(|(slot, _)| Stmt::Set(*slot, Expr::number(0, span)));
                out.push(Stmt::If(vec![(Expr::var(holds, span), prelude)], nothing.collect()));
            }
            None => out.append(&mut prelude),
        }
        let is_yes_no = form.is_single() && cells[0].1 == Type::YesNo;
        self.outputs.push(Output { name, is_unnamed, form, cells: slots, condition, is_yes_no });
        Ok(())
    }

    fn result(&mut self, ast: &'a Ast) -> Result<Compound> {
        match self.expr(ast)? {
            Checked::Compound(empty) if empty.cells.is_empty() => {
                Err(Fault::mismatch(ast.span, "this list is empty, so there is nothing to show")
                    .help("give it an item, as in `[d6, d8]`"))
            }
            value if value.is_compound() => self.cells(value, ast.span),
            Checked::Pool(pool) if let Coding::Record { kind } = pool.coding => {
                let (fields, text) = (self.foresight.records.fields(kind), self.text(ast.span));
                let sums: Vec<String> =
                    fields.iter().map(|it| format!("{it}: rolled.{it}")).collect();
                let totals = format!("{{ let rolled = {text}; ({}) }}", sums.join(", "));
                Err(Fault::mismatch(ast.span, "a pool of several records has no single value")
                    .rewrite("for the total of each field", ast.span, totals)
                    .help(format!("read one of its fields: {}", fields.join(", "))))
            }
            value => {
                let cells = [value.into_scalar(ast.span)?].into();
                Ok(Compound { prelude: Vec::new(), form: Form::default(), cells })
            }
        }
    }

    fn condition_of_output(
        &mut self,
        given: &'a Ast,
        out: &mut Vec<Stmt>,
    ) -> Result<(usize, Span)> {
        let holds = self.number(given)?;
        if holds.facts.rolls && holds.facts.reads.is_empty() {
            let message =
                "this condition rolls dice of its own, which say nothing about the output";
            return Err(Fault::ambiguous(given.span, message)
                .help("name the roll first: `let r = 2d6; output r given r > 6`"));
        }
        let slot = self.new_slot(Variable::default());
        out.push(Stmt::Set(slot, holds));
        Ok((slot, given.span))
    }
}
