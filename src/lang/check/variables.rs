//! Declaring variables, and assigning to them.

use super::typed::{Checked, CheckedPool, PoolVariable, Size, Type};
use super::{Binding, Checker};
use crate::base::fault::{Fault, Result, Site, Span};
use crate::lang::compiled::Variable;
use crate::lang::form::Coding;
use crate::lang::ir::{Expr, Pool, Slot, Stmt};
use crate::lang::ops::Binary;
use crate::lang::syntax::ast::{Ast, Declaration, Holder, Selector, Syntax};

impl<'a> Checker<'a> {
    pub(super) fn declaration(
        &mut self,
        source: &'a Declaration,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let Declaration { holder, keyword, name, ref value } = *source;
        let binding = match holder {
            Holder::Let => {
                let checked = self.expr(value)?;
                Binding::Fixed(self.roll_once(name, checked, value.span, out))
            }
            Holder::Var => match self.expr(value)? {
                parts if parts.is_compound() => {
                    let parts = self.cells(parts, value.span)?;
                    Binding::Compound(self.compound_variable(name, parts, out))
                }
                single => {
                    let (value, ty) = single.into_scalar(value.span)?;
                    let slot = self
                        .new_slot(Variable { is_mutable: true, ..self.named(name, ty.coding()) });
                    out.push(Stmt::Set(slot, value));
                    Binding::Mutable(slot, ty)
                }
            },
            Holder::Pool => {
                let mut pool = self.pool(value)?;
                if pool.is_written_empty() {
                    match self.foresight.empty_pools.iter().find(|(at, _)| *at == name) {
                        Some((_, guess)) => pool.coding = *guess,
                        None => drop(self.empty_pools.insert(name)),
                    }
                }
                Binding::Pool(self.new_pool_variable(name, pool, value.span, out))
            }
        };
        self.declare(name, binding)?;
        self.scope.keywords.insert(self.text(name), keyword);
        Ok(())
    }

    pub(super) fn named(&self, name: Span, coding: Coding) -> Variable {
        Variable { name: Some(self.text(name).into()), coding, ..Variable::default() }
    }

    fn new_pool_variable(
        &mut self,
        name: Span,
        mut value: CheckedPool,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> PoolVariable {
        let slot = self.new_slot(Variable { is_pool: true, ..self.named(name, value.coding) });
        self.pool_variables.insert(slot);
        out.append(&mut value.prelude);
        out.push(Stmt::Bind(slot, value.pool, Site(span)));
        PoolVariable { slot, coding: value.coding, nesting: self.scope.nesting }
    }

    /// Has `out` evaluate `value` into a slot, and returns the way to read it back.
    pub(super) fn roll_once(
        &mut self,
        name: Span,
        value: Checked,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked {
        match value {
            Checked::Scalar(ref expr, _) if expr.constant().is_some() => value,
            Checked::Scalar(expr, ty) => {
                Checked::Scalar(self.set_once(name, expr, ty.coding(), span, out), ty)
            }
            Checked::Total(expr, ty, forks) => {
                Checked::Total(self.set_once(name, expr, ty.coding(), span, out), ty, forks)
            }
            Checked::Compound(value) => self.keep_compound(name, *value, out).into(),
            Checked::Pool(mut dice) => {
                out.append(&mut dice.prelude);
                if matches!(dice.pool, Pool::Var(slot) if !self.can_change(slot)) {
                    return Checked::Pool(dice);
                }
                let (coding, size) = (dice.coding, dice.size);
                // A pool of one die is kept as its number, which every engine handles faster.
                if size == Size::One {
                    let die = self.set_once(name, dice.total(span), coding, span, out);
                    return CheckedPool::single(die, coding).into();
                }
                let slot = self.new_slot(Variable { is_pool: true, ..self.named(name, coding) });
                self.known.note_pool(slot, &dice.pool);
                out.push(Stmt::Bind(slot, dice.pool, Site(span)));
                CheckedPool { size, ..CheckedPool::new(Pool::Var(slot), coding) }.into()
            }
        }
    }

    pub(super) fn can_change(&self, slot: Slot) -> bool {
        self.pool_variables.contains(&slot) || self.variables[slot].is_mutable
    }

    fn set_once(
        &mut self,
        name: Span,
        value: Expr,
        coding: Coding,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Expr {
        if value.constant().is_some() && matches!(coding, Coding::Record { .. }) {
            return value;
        }
        let slot = self.new_slot(self.named(name, coding));
        self.known.note_number(slot, &value);
        out.push(Stmt::Set(slot, value));
        Expr::var(slot, span)
    }

    pub(super) fn assign(
        &mut self,
        span: Span,
        path: &'a [Selector],
        op: Option<Binary>,
        value: &'a Ast,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let name = self.text(span);
        let (slot, ty) = match self.scope.bindings.get(name) {
            Some(Binding::Compound(variable)) => {
                return self.assign_part((span, &variable.clone()), path, op, value, out);
            }
            Some(Binding::Mutable(..) | Binding::Pool(_)) if let [selector, ..] = path => {
                return self.refuse_part(span, selector);
            }
            Some(&Binding::Mutable(slot, ty)) => (slot, ty),
            Some(&Binding::Pool(variable)) => {
                return match op {
                    None => self.assign_pool(span, variable, value, out),
                    Some(op) => Err(self.refuse_pool_arithmetic(span, op, value)),
                };
            }
            None if !self.defs.defines(name, self.scope.defs) => {
                if let Some(fault) = self.out_of_reach(span) {
                    return Err(fault);
                }
                let fault =
                    self.suggest(span, Fault::name(span, format!("there is no variable `{name}`")));
                return Err(fault.help(format!("declare it first: `var {name} = ...`")));
            }
            _ => return Err(self.cannot_change(span, op.is_none())),
        };
        self.require_writable(span, slot)?;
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

    fn assign_pool(
        &mut self,
        span: Span,
        variable: PoolVariable,
        value: &'a Ast,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let name = self.text(span);
        self.require_writable(span, variable.slot)?;
        let mut pool = self.pool(value)?;
        if pool.coding != variable.coding && !pool.is_written_empty() {
            let (held, new) = (variable.coding.plural(), pool.coding.plural());
            let new = if held == new { "records with other fields" } else { new };
            let message = format!("`{name}` holds {held}, and cannot take {new}");
            return Err(Fault::mismatch(span.to(value.span), message).help("use a second variable"));
        }
        // Counted as progress, so that a right guess at an empty pool's type gets further.
        self.visited += 1;
        pool.coding = variable.coding;
        // Where every play passes by, a new slot will do, and the exact engine need not list its throws.
        if variable.nesting == self.scope.nesting {
            let renewed = self.new_pool_variable(span, pool, value.span, out);
            self.scope.bindings.insert(name, Binding::Pool(renewed));
            return Ok(());
        }
        self.variables[variable.slot].is_mutable = true;
        out.append(&mut pool.prelude);
        out.push(Stmt::Bind(variable.slot, pool.pool, Site(value.span)));
        Ok(())
    }

    pub(super) fn require_writable(&self, span: Span, slot: Slot) -> Result<()> {
        if slot >= self.scope.first_writable {
            return Ok(());
        }
        let name = self.text(span);
        let message = format!("a block that gives a value cannot change the outer `{name}`");
        Err(Fault::name(span, message).help(if self.variables[slot].is_pool {
            format!("change `{name}` in a statement before the block")
        } else {
            format!(
                "assign the block's value instead, as in `{name} = if ... {{ a }} else {{ b }}`"
            )
        }))
    }

    fn cannot_change(&self, span: Span, is_replaced: bool) -> Fault {
        let name = self.text(span);
        let mut fault = Fault::name(span, format!("`{name}` cannot change"));
        if let Some(&keyword) = self.scope.keywords.get(name) {
            fault = fault.rewrite("to keep a value that can change", keyword, "var");
            if self.holds_many_dice(name) && is_replaced {
                fault = fault.rewrite("to keep dice that can change", keyword, "pool");
            }
        }
        if self.scope.options.contains(name) && !self.scope.keywords.contains_key(name) {
            return fault.help(format!(
                "`{name}` is a copy; to change a list, go by its places: `for i in 1..size(list) {{ list[i] = ... }}`"
            ));
        }
        fault.otherwise(format!("only a `var` or a `pool` can: declare it as `var {name} = ...`"))
    }

    pub(super) fn holds_many_dice(&self, name: &str) -> bool {
        match self.scope.bindings.get(name) {
            Some(Binding::Fixed(Checked::Pool(pool))) => pool.size != Size::One,
            Some(Binding::Pool(_)) => true,
            _ => false,
        }
    }

    fn refuse_pool_arithmetic(&self, span: Span, op: Binary, value: &Ast) -> Fault {
        let (name, dice, whole) = (self.text(span), self.text(value.span), span.to(value.span));
        let fault =
            Fault::mismatch(whole, format!("`{name}` is a pool, so it can only be replaced"));
        let (label, function) = if op == Binary::Add {
            ("to add dice to it", "pool")
        } else {
            ("to take dice out of it", "without")
        };
        let is_number = value.literal().is_some() || matches!(value.kind, Syntax::Text);
        let dice =
            if is_number && op != Binary::Add { format!("pool({dice})") } else { dice.to_owned() };
        fault
            .rewrite(label, whole, format!("{name} = {function}({name}, {dice})"))
            .otherwise(format!("{label}, write `{name} = {function}({name}, ...)`"))
    }
}
