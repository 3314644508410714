//! `given`, which discards the plays that fail a condition.

use super::Checker;
use super::forever::in_forever;
use crate::base::fault::{Fault, Result, Span};
use crate::lang::ir::{Expr, Stmt};
use crate::lang::ops::Unary;
use crate::lang::syntax::ast::{Ast, Holder, Statement};

impl<'a> Checker<'a> {
    pub(super) fn given(
        &mut self,
        keyword: Span,
        condition: &'a Ast,
        previous: Option<&Statement>,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let span = keyword.to(condition.span);
        if self.scope.gives_value {
            return Err(self.refuse_in_value(span, condition, previous));
        }
        if self.forever.is_some() {
            return Err(in_forever(span));
        }
        let fails = Expr::unary(Unary::Not, self.number(condition)?, condition.span);
        if fails.facts.rolls && fails.facts.reads.is_empty() && self.scope.nesting == 0 {
            self.notes.insert(
                "this `given` rolls dice of its own, which say nothing about the others; name the roll first, as in `let r = 2d6; given r > 6; r`".into(),
            );
        }
        out.push(Stmt::If(vec![(fails, vec![Stmt::Discard])], Vec::new()));
        self.condition.get_or_insert(span);
        Ok(())
    }

    /// In a `def`, people expect only that roll to be made again.
    fn refuse_in_value(&self, span: Span, condition: &Ast, previous: Option<&Statement>) -> Fault {
        let message = "`given` discards the whole play, so it cannot stand in a `def` or a block that gives a value";
        let mut fault = Fault::syntax(span, message);
        if let Some(Statement::Declare(roll)) = previous {
            let (name, value) = (self.text(roll.name), self.text(roll.value.span));
            let until =
                format!("repeat {{ {name} = {value} }} until {}", self.text(condition.span));
            let (label, whole) = ("to roll again until it holds", roll.keyword.to(span));
            let start = if roll.holder == Holder::Var || !self.holds_many_dice(name) {
                format!("var {name} = {value}")
            } else {
                format!("pool {name} = pool()")
            };
            fault = fault.rewrite(label, whole, format!("{start}; {until}"));
        }
        fault
            .otherwise("to roll again until it holds, write `repeat { ... } until condition`")
            .help("to discard the play, name the result with `let`, and put `given` after that")
    }
}
