//! What lists and records share: their limit, their fields, and making two of them alike.

use std::sync::Arc;

use super::Checker;
use super::typed::{Cell, Checked, CheckedPool, Compound, Size, Type};
use crate::base::fault::{Fault, Result, Span};
use crate::base::words::closest;
use crate::lang::form::{Coding, Form};
use crate::lang::ir::{Expr, Kind, Pool};
use crate::lang::ops::{Compare, Unary};

/// The most numbers or texts in one list.
pub(super) const MOST_CELLS: usize = 10_000;

impl Checker<'_> {
    /// Any value with its cells rolled. A number or a text is one cell by itself.
    pub(super) fn cells(&mut self, value: Checked, span: Span) -> Result<Compound> {
        match value {
            Checked::Compound(compound) => Ok(*compound),
            Checked::Pool(pool)
                if pool.size != Size::Any
                    && let Coding::Record { kind } = pool.coding =>
            {
                Ok(self.open_record(*pool, kind, span))
            }
            value => {
                let ((value, ty), mut prelude) = (value.into_scalar(span)?, Vec::new());
                let cells = [(self.settle(value, &mut prelude), ty)].into();
                Ok(Compound { prelude, form: Form::default(), cells })
            }
        }
    }

    /// The cells of `value` in the order of those of `model`, if it has the same form and types.
    pub(super) fn like(&mut self, model: &Compound, value: &Compound) -> Option<Vec<Cell>> {
        self.visited += value.cells.len() as u64;
        let width = model.form.width();
        let places: Vec<usize> = match (&model.form.fields, &value.form.fields) {
            (None, None) => vec![0],
            (Some(wanted), Some(own)) if wanted.len() == own.len() => {
                wanted.iter().map(|field| place_of_field(own, field)).collect::<Option<_>>()?
            }
            _ => return None,
        };
        if model.form.length != value.form.length {
            return None;
        }
        let cell = |(place, (_, wanted)): (usize, &Cell)| {
            let (cell, ty) = &value.cells[place / width * width + places[place % width]];
            wanted.join(*ty).map(|_| (cell.clone(), *ty))
        };
        model.cells.iter().enumerate().map(cell).collect()
    }

    /// A list as the pool of its items, or a record as a pool of one.
    pub(super) fn pool_of(&mut self, value: Compound, span: Span) -> Result<CheckedPool> {
        self.visited += value.cells.len() as u64;
        let (items, coding) = if value.form.fields.is_some() {
            let (codes, coding) = self.codes(&value, span)?;
            (codes.into_iter().map(|code| Expr::number(code, span)).collect(), coding)
        } else {
            let coding = value.cells.first().map_or(Coding::Number, |(_, ty)| ty.coding());
            (value.cells.iter().map(|(item, _)| item.clone()).collect::<Vec<_>>(), coding)
        };
        let pool = match &items[..] {
            [only] => CheckedPool::single(only.clone(), coding),
            _ => {
                let one = |item| Pool::Of(Expr::number(1, span), item);
                CheckedPool::new(union(items.into_iter().map(one).collect(), span), coding)
            }
        };
        Ok(CheckedPool { prelude: value.prelude, ..pool })
    }

    /// Two records are equal if all their fields are.
    pub(super) fn compare_records(
        &mut self,
        [left, right]: [Checked; 2],
        compare: Compare,
        span: Span,
    ) -> Result<Checked> {
        let (mut left, mut right) = (self.cells(left, span)?, self.cells(right, span)?);
        let Some(others) = self.like(&left, &right) else {
            let (left, right) = (describe(&left), describe(&right));
            return Err(Fault::mismatch(span, format!("{left} cannot be compared with {right}"))
                .help("compare one field at a time"));
        };
        if !matches!(compare, Compare::Equal | Compare::NotEqual) {
            let fault = Fault::mismatch(span, "records have no order");
            return Err(fault.help("compare one of their fields, as in `a.rank > b.rank`"));
        }
        let pairs = left.cells.iter().zip(others);
        let tests = pairs.map(|((own, _), (other, _))| Expr::equal(own.clone(), other)).collect();
        let mut answer = Expr::new(Kind::All(tests), span);
        if compare == Compare::NotEqual {
            answer = Expr::unary(Unary::Not, answer, span);
        }
        left.prelude.append(&mut right.prelude);
        Ok(Checked::Scalar(Expr::block(left.prelude, answer, span), Type::YesNo))
    }
}

/// One pool of all the parts, with the constant dice among them as ranges.
pub(super) fn union(mut parts: Vec<Pool>, span: Span) -> Pool {
    let constant = |part: &Pool| match part {
        Pool::Of(count, item) if count.constant() == Some(1) => item.constant(),
        _ => None,
    };
    let mut dice: Vec<i64> = parts.iter().filter_map(constant).collect();
    parts.retain(|part| constant(part).is_none());
    dice.sort_unstable();
    for run in dice.chunk_by(|a, b| a == b) {
        let (die, count) = (run[0], Expr::number(run.len() as i64, span));
        match parts.last_mut() {
            Some(Pool::Range(first, length))
                if run.len() == 1 && ends_before(first, length, die) =>
            {
                *length = Expr::number(length.constant().unwrap_or_default() + 1, span);
            }
            _ if run.len() == 1 => parts.push(Pool::Range(Expr::number(die, span), count)),
            _ => parts.push(Pool::Of(count, Expr::number(die, span))),
        }
    }
    Pool::Union(parts)
}

fn ends_before(first: &Expr, length: &Expr, die: i64) -> bool {
    first.constant().zip(length.constant()).and_then(|(a, b)| a.checked_add(b)) == Some(die)
}

pub(super) fn place_of_field(fields: &[Arc<str>], name: &str) -> Option<usize> {
    fields.iter().position(|field| **field == *name)
}

pub(super) fn no_such_field(fields: &[Arc<str>], name: &str, span: Span) -> Fault {
    let mut fault = Fault::mismatch(span, format!("there is no field `{name}`"));
    if let Some(other) = closest(name, fields.iter().map(|field| &**field)) {
        fault = fault.rewrite(format!("if you meant `{other}`"), span, other);
    }
    fault.help(format!("the fields are {}", fields.join(", ")))
}

/// Such as "a list of 3 numbers" or "a record of hits, crits".
pub(super) fn describe(value: &Compound) -> String {
    let Form { length, fields } = &value.form;
    let ty = |place: usize| value.cells.get(place).map_or(Type::Number, |(_, ty)| *ty);
    let field = |(place, name): (usize, &Arc<str>)| match ty(place) {
        Type::Text => format!("{name}: text"),
        _ => name.to_string(),
    };
    let fields =
        fields.as_ref().map(|it| Vec::from_iter(it.iter().enumerate().map(field)).join(", "));
    match (length, fields) {
        (None, None) => ty(0).noun().to_owned(),
        (None, Some(fields)) => format!("a record ({fields})"),
        (Some(length), None) => format!("a list of {length} ({})", ty(0).coding().plural()),
        (Some(length), Some(fields)) => format!("a list of {length} records ({fields})"),
    }
}

pub(super) fn too_long(span: Span) -> Fault {
    Fault::limit("a list or a record can hold at most 10,000 numbers or texts")
        .at(span)
        .help("where the order does not matter, use a pool")
}
