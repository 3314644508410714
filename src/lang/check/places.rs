//! Variables that hold a list or a record, and assigning to their parts.

use std::sync::Arc;

use super::Checker;
use super::compound::describe;
use super::lists::from_cells;
use super::typed::{Cell, Checked, Compound, Type};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::compiled::{Variable, Whole};
use crate::lang::form::Form;
use crate::lang::ir::{Expr, Kind, Mapper, Slot, Stmt};
use crate::lang::ops::Binary;
use crate::lang::passes::rewrite::Rewriter;
use crate::lang::syntax::ast::{Ast, Selector};

/// The part of a variable that an assignment changes.
struct Place {
    form: Form,
    /// Its cells for each value of the index, or just once if there is none.
    targets: Vec<Vec<Cell>>,
    /// One that is computed.
    index: Option<Expr>,
}

impl<'a> Checker<'a> {
    /// Gives each cell a slot, and returns what reads them.
    pub(super) fn compound_variable(
        &mut self,
        name: Span,
        value: Compound,
        out: &mut Vec<Stmt>,
    ) -> Compound {
        let Compound { mut prelude, form, cells } = value;
        out.append(&mut prelude);
        let slots = self.variables.len()..self.variables.len() + cells.len();
        let whole = Arc::new(Whole { name: self.text(name).into(), form: form.clone(), slots });
        let mut readers = Vec::new();
        for (place, (cell, ty)) in cells.iter().enumerate() {
            let variable = self.named_cell(name, &form, place, *ty);
            let slot = self.new_slot(Variable {
                is_mutable: true,
                whole: Some(Arc::clone(&whole)),
                ..variable
            });
            out.push(Stmt::Set(slot, cell.clone()));
            readers.push((Expr::var(slot, name), Type::of(ty.coding())));
        }
        Compound { prelude, form, cells: readers.into() }
    }

    /// The same value, with cells that no later statement can change.
    pub(super) fn keep_compound(
        &mut self,
        name: Span,
        value: Compound,
        out: &mut Vec<Stmt>,
    ) -> Compound {
        let Compound { mut prelude, form, cells } = value;
        out.append(&mut prelude);
        let mut kept = Vec::new();
        for (place, (cell, ty)) in cells.iter().enumerate() {
            let is_lasting =
                matches!(cell.kind, Kind::Var(slot) if !self.variables[slot].is_mutable);
            let cell = if is_lasting { cell.clone() } else { self.copy(cell.clone(), out) };
            if let Kind::Var(slot) = cell.kind
                && self.variables[slot].name.is_none()
            {
                self.variables[slot] = self.named_cell(name, &form, place, *ty);
            }
            kept.push((cell, *ty));
        }
        Compound { prelude, form, cells: kept.into() }
    }

    fn named_cell(&mut self, name: Span, form: &Form, place: usize, ty: Type) -> Variable {
        self.visited += 1;
        let name = format!("{}{}", self.text(name), form.path(place));
        Variable { name: Some(name.into()), coding: ty.coding(), ..Variable::default() }
    }

    pub(super) fn assign_part(
        &mut self,
        (name, variable): (Span, &Compound),
        path: &'a [Selector],
        op: Option<Binary>,
        ast: &'a Ast,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let Place { form, targets, index } = self.place(name, variable, path, out)?;
        let (span, cells) = (name.to(ast.span), targets[0][..].into());
        let model = Compound { prelude: Vec::new(), form, cells };
        if let Some((first, _)) = model.cells.first() {
            self.require_writable(name, slot_of(first))?;
        }
        let values = self.new_cells(&model, op, ast, span, out)?;
        let set_all = |targets: &[Cell], values: &[Expr]| -> Vec<Stmt> {
            let set = |((target, _), value): (&Cell, &Expr)| {
                let changed = op.map(|op| Expr::binary(target.clone(), op, value.clone(), span));
                Stmt::Set(slot_of(target), changed.unwrap_or_else(|| value.clone()))
            };
            targets.iter().zip(values).map(set).collect()
        };
        let Some(index) = index else {
            out.extend(set_all(&targets[0], &values));
            return Ok(());
        };
        let mut arms = Vec::new();
        for (targets, place) in targets.iter().zip(1..) {
            self.visited += values.iter().map(|it| 1 + u64::from(it.facts.size)).sum::<u64>();
            self.defs.limit_size(self.visited, span)?;
            let values: Vec<Expr> = values.iter().map(|it| at_place(it, &index, place)).collect();
            arms.push((
                Expr::equal(index.clone(), Expr::number(place, span)),
                set_all(targets, &values),
            ));
        }
        // The first test fails for an index that is out of range.
        let last = if arms.len() > 1 { arms.pop() } else { None };
        out.push(Stmt::If(arms, last.map(|(_, body)| body).unwrap_or_default()));
        Ok(())
    }

    fn place(
        &mut self,
        name: Span,
        variable: &Compound,
        path: &'a [Selector],
        out: &mut Vec<Stmt>,
    ) -> Result<Place> {
        let (mut form, mut index, mut at) = (variable.form.clone(), None, name);
        let mut targets = vec![&variable.cells[..]];
        for selector in path {
            match (selector, form.length) {
                (Selector::Item(ast), Some(length)) => {
                    let place = self.index(ast, length, out)?;
                    let items = targets[0].chunks(form.width());
                    targets = match place.constant() {
                        Some(place) => items.skip(place as usize - 1).take(1).collect(),
                        None => items.collect(),
                    };
                    index = place.constant().is_none().then_some(place);
                    form.length = None;
                }
                (Selector::Field(field), None) if form.fields.is_some() => {
                    let place = self.place_in(&form, *field)?;
                    targets.iter_mut().for_each(|cells| *cells = &cells[place..=place]);
                    form.fields = None;
                }
                (Selector::Field(field), Some(_)) if form.fields.is_some() => {
                    return Err(Fault::mismatch(at.to(*field), "this is a field of every item")
                        .help(format!(
                            "change one item, as in `{}[1].{}`",
                            self.text(name),
                            self.text(*field)
                        )));
                }
                _ => {
                    let value = from_cells(form, targets[0].into());
                    return Err(self.has_no_part(&value, at, selector, at.to(selector.span())));
                }
            }
            at = at.to(selector.span());
        }
        Ok(Place { form, targets: targets.into_iter().map(<[Cell]>::to_vec).collect(), index })
    }

    /// What each cell gets, or with `op` what it is changed by.
    fn new_cells(
        &mut self,
        model: &Compound,
        op: Option<Binary>,
        ast: &'a Ast,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Result<Vec<Expr>> {
        if op.is_some() && (!model.form.is_single() || model.cells[0].1 == Type::Text) {
            let message = format!("only a number can be added to, and this is {}", describe(model));
            return Err(Fault::mismatch(span, message).help(match model.form.length {
                Some(_) => "change one item at a time, as in `hp[1] += 2`; a list keeps its length",
                None => "change one number at a time, as in `total.hits += roll.hits`",
            }));
        }
        let value = self.expr(ast)?;
        let mut value = if model.form.is_single() {
            // One cell is evaluated once, so it may roll where it stands.
            let cells = [value.into_scalar(ast.span)?].into();
            Compound { prelude: Vec::new(), form: Form::default(), cells }
        } else {
            self.cells(value, ast.span)?
        };
        let Some(cells) = self.like(model, &value) else {
            let message =
                format!("this holds {}, and cannot take {}", describe(model), describe(&value));
            return Err(Fault::mismatch(span, message).help("use a second variable"));
        };
        out.append(&mut value.prelude);
        // In `hp = [hp[2], hp[1]]`, all is read before anything is written.
        let has_several = cells.len() > 1;
        let value = |(cell, _): Cell| {
            let may_change =
                cell.facts.reads.iter().any(|&slot| self.variables[slot].whole.is_some());
            if has_several && may_change { self.copy(cell, out) } else { cell }
        };
        Ok(cells.into_iter().map(value).collect())
    }

    /// The fault of assigning to a part of a variable that has none.
    pub(super) fn refuse_part(&mut self, name: Span, selector: &Selector) -> Result<()> {
        let value = self.name(name)?;
        if matches!(value, Checked::Pool(_)) && matches!(selector, Selector::Field(_)) {
            let fault =
                Fault::mismatch(name.to(selector.span()), "the dice of a pool cannot change");
            return Err(fault.help("keep records that change in a `var`, or in a list"));
        }
        Err(self.has_no_part(&value, name, selector, name.to(selector.span())))
    }
}

fn slot_of(cell: &Expr) -> Slot {
    let Kind::Var(slot) = cell.kind else { unreachable!("a variable's cells read their slots") };
    slot
}

/// `value` where the index is known to be `place`, so that `hp[i] = max(0, hp[i] - 1)` picks once.
fn at_place(value: &Expr, index: &Expr, place: i64) -> Expr {
    let mut picked = |expr: &Expr| match &expr.kind {
        Kind::Match(subject, arms, last) if subject == index => {
            Some(arms.iter().find(|arm| arm.fits(place)).map_or(last, |arm| &arm.value).clone())
        }
        _ => None,
    };
    Rewriter { slots: &index.facts.reads, on_expr: &mut picked, on_pool: &mut |_| None }.expr(value)
}
