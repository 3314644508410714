//! Writing lists and records, and reading their parts.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Checker;
use super::compound::{MOST_CELLS, describe, no_such_field, place_of_field, too_long};
use super::typed::{Cell, Checked, Compound, Type};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::form::{Coding, Form};
use crate::lang::ir::{Arm, Expr, Kind, Stmt};
use crate::lang::ops::{Binary, no_such_item};
use crate::lang::syntax::ast::{Ast, Selector, Syntax};

/// A list that is being put together.
#[derive(Default)]
pub(super) struct Items {
    pub prelude: Vec<Stmt>,
    first: Option<Compound>,
    cells: Vec<Cell>,
}

impl Items {
    pub fn finish(self) -> Compound {
        let form = self.first.map(|first| first.form).unwrap_or_default();
        let form = Form { length: Some(self.cells.len() / form.width()), ..form };
        Compound { prelude: self.prelude, form, cells: self.cells.into() }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn list_value(&mut self, written: &'a [Ast]) -> Result<Compound> {
        let mut items = Items::default();
        self.note_repeated_parameter(written);
        for item in written {
            match &item.kind {
                Syntax::Each(each) => self.each_in_list(each, &each.clauses, &mut items)?,
                Syntax::Range(..) => {
                    let options = self.options(item, &mut items.prelude)?;
                    for number in self.items_of_list(options, item.span, &mut items.prelude)? {
                        self.add_item(number, item.span, &mut items)?;
                    }
                }
                _ => {
                    let value = self.expr(item).map_err(|it| self.unquoted_item(item, it))?;
                    self.add_item(value, item.span, &mut items)?;
                }
            }
        }
        Ok(items.finish())
    }

    pub(super) fn add_item(&mut self, value: Checked, span: Span, items: &mut Items) -> Result<()> {
        let mut item = self.cells(value, span)?;
        if item.form.length.is_some() {
            return Err(Fault::mismatch(span, "a list cannot hold lists").help(
                "use a list of records, or one list with an index such as `3 * (row - 1) + column`",
            ));
        }
        items.prelude.append(&mut item.prelude);
        let first = items.first.get_or_insert_with(|| item.clone());
        let Some(cells) = self.like(first, &item) else {
            let (own, first) = (describe(&item), describe(first));
            return Err(Fault::mismatch(
                span,
                format!("this item is {own}, but the first is {first}"),
            )
            .help("make all the items of a list alike; a record can mix numbers and texts"));
        };
        items.cells.extend(cells);
        if items.cells.len() > MOST_CELLS { Err(too_long(span)) } else { Ok(()) }
    }

    pub(super) fn record_value(&mut self, written: &'a [(Span, Ast)]) -> Result<Compound> {
        let (mut prelude, mut fields, mut cells) = (Vec::new(), IndexSet::new(), Vec::new());
        for (name, ast) in written {
            if !fields.insert(self.text(*name)) {
                let message = format!("the record already has a field `{}`", self.text(*name));
                return Err(Fault::name(*name, message).help("choose another name"));
            }
            let value = self.expr(ast)?;
            if value.is_compound() {
                let message =
                    format!("a field is a number or a text, and this is {}", value.noun());
                let total = format!("pool({})", self.text(ast.span));
                return Err(Fault::mismatch(ast.span, message)
                    .rewrite("for its total", ast.span, total)
                    .help("give each part a field of its own"));
            }
            let (value, ty) = value.into_scalar(ast.span)?;
            cells.push((self.settle(value, &mut prelude), ty));
            if cells.len() > MOST_CELLS {
                return Err(too_long(*name));
            }
        }
        let form = Form { length: None, fields: Some(fields.into_iter().map(Arc::from).collect()) };
        Ok(Compound { prelude, form, cells: cells.into() })
    }

    pub(super) fn select(
        &mut self,
        from: &'a Ast,
        part: &'a Selector,
        span: Span,
    ) -> Result<Checked> {
        match (self.expr(from)?, part) {
            (Checked::Compound(whole), Selector::Field(name)) if whole.form.fields.is_some() => {
                self.field(*whole, *name, span)
            }
            (Checked::Compound(list), Selector::Item(index)) if list.form.length.is_some() => {
                let Compound { mut prelude, form, cells } = *list;
                let index = self.index(index, form.length.unwrap_or(0), &mut prelude)?;
                Ok(self.item_at(&form, &cells, &index).after(prelude, span))
            }
            (Checked::Pool(pool), Selector::Field(name))
                if let Coding::Record { kind } = pool.coding =>
            {
                self.field_of_pool(*pool, kind, *name, span)
            }
            (value, _) => Err(self.has_no_part(&value, from.span, part, span)),
        }
    }

    /// Of a list of records, the list of that field.
    fn field(&mut self, whole: Compound, name: Span, span: Span) -> Result<Checked> {
        let place = self.place_in(&whole.form, name)?;
        let cells: Arc<[Cell]> =
            whole.cells.iter().skip(place).step_by(whole.form.width()).cloned().collect();
        self.visited += cells.len() as u64;
        let form = Form { fields: None, ..whole.form };
        Ok(from_cells(form, cells).after(whole.prelude, span))
    }

    pub(super) fn place_in(&self, form: &Form, name: Span) -> Result<usize> {
        let (fields, text) = (form.fields.as_deref().unwrap_or_default(), self.text(name));
        place_of_field(fields, text).ok_or_else(|| no_such_field(fields, text, name))
    }

    /// An index that rolls nothing, and fails unless it is from 1 to `length`.
    pub(super) fn index(
        &mut self,
        ast: &'a Ast,
        length: usize,
        prelude: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        let index = self.operand(ast, prelude)?;
        let index = self.known.number(&index).map_or(index, |it| Expr::number(it, ast.span));
        let length = length as i64;
        if length == 0 {
            let fault = Fault::invalid(ast.span, "the list is empty, so it has no items");
            return Err(
                fault.help("a list keeps its length; give it its items where it is written")
            );
        }
        // One that is too large fails only if it is reached, since the length may be a setting.
        if let Some(place) = ast.literal().filter(|&place| place < 1) {
            let fault = no_such_item(place, length).at(ast.span);
            return Err(match place {
                0 => fault.rewrite("for the first item", ast.span, "1"),
                -1 => fault.rewrite("for the last item", ast.span, length.to_string()),
                _ => fault,
            });
        }
        Ok(Expr::binary(index, Binary::Item, Expr::number(length, ast.span), ast.span))
    }

    /// `index` rolls nothing, and is within the list.
    pub(super) fn item_at(&mut self, form: &Form, cells: &[Cell], index: &Expr) -> Checked {
        let width = form.width();
        let cells = match index.constant() {
            Some(place) => cells[(place as usize - 1) * width..][..width].into(),
            None => {
                self.visited += cells.len() as u64;
                (0..width)
                    .map(|field| pick(cells.iter().skip(field).step_by(width), index))
                    .collect()
            }
        };
        from_cells(Form { length: None, fields: form.fields.clone() }, cells)
    }

    pub(super) fn has_no_part(
        &self,
        value: &Checked,
        at: Span,
        part: &Selector,
        span: Span,
    ) -> Fault {
        let (noun, from) = (value.noun(), self.text(at));
        let Selector::Item(index) = part else {
            return Fault::mismatch(
                at.to(part.span()),
                format!("this is {noun}, so it has no fields"),
            )
            .help("a record is written `(hits: 1, crits: 0)`");
        };
        let fault =
            Fault::mismatch(span, format!("this is {noun}, and only a list has numbered items"));
        let is_label = matches!(index.kind, Syntax::Name) && !self.is_known(self.text(index.span));
        match value {
            _ if is_label => fault.rewrite("if the brackets hold a label", span, from),
            Checked::Pool(_) => {
                let nth = format!("nth({}, {from})", self.text(index.span));
                fault.rewrite("to count from the highest die", span, nth)
            }
            _ => fault,
        }
        .help("a list is written `[d6, d6]`, or `[for i in 1..4: d6]`")
    }
}

pub(super) fn from_cells(form: Form, cells: Arc<[Cell]>) -> Checked {
    if form.is_single() {
        return Checked::Scalar(cells[0].0.clone(), cells[0].1);
    }
    Compound { prelude: Vec::new(), form, cells }.into()
}

/// The cell at a place that is computed. Equal cells share an arm.
fn pick<'c>(cells: impl Iterator<Item = &'c Cell>, index: &Expr) -> Cell {
    let (mut places, mut common) = (IndexMap::<&Expr, Vec<(i64, i64)>>::new(), None::<Type>);
    for ((cell, ty), place) in cells.zip(1..) {
        common = common.unwrap_or(*ty).join(*ty);
        let ranges = places.entry(cell).or_default();
        match ranges.last_mut() {
            Some((_, last)) if *last + 1 == place => *last = place,
            _ => ranges.push((place, place)),
        }
    }
    let arm = |(value, patterns): (&Expr, _)| Arm { patterns, value: value.clone() };
    let mut arms: Vec<Arm> = places.into_iter().map(arm).collect();
    let last = arms.pop().expect("the list has an item").value;
    (Expr::new(Kind::Match(index.clone(), arms, last), index.span), common.unwrap_or(Type::Number))
}
