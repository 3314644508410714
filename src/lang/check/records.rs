//! Records in pools and on faces. Each is a constant, and the engines know it by a number.

use std::sync::Arc;

use super::Checker;
use super::compound::{no_such_field, place_of_field};
use super::typed::{Cell, Checked, CheckedPool, Compound, Size, Type};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::form::{Coding, Form};
use crate::lang::ir::{Pool, Table};

const MOST_RECORDS: usize = 10_000;

impl Checker<'_> {
    /// The numbers of a record, or of those in a list.
    pub(super) fn codes(&mut self, records: &Compound, span: Span) -> Result<(Vec<i64>, Coding)> {
        let fields = records.form.fields.as_ref().expect("they are records");
        let types = records.cells.iter().take(fields.len()).map(|(_, ty)| Type::of(ty.coding()));
        let (kind, places) = self.foresight.records.kind_of(fields, types.collect());
        let mut codes = Vec::new();
        for cells in records.cells.chunks(fields.len()) {
            let raws = places.iter().map(|&place| self.known.number(&cells[place].0));
            let raws = raws.collect::<Option<_>>().ok_or_else(|| not_constant(span))?;
            codes.push(self.foresight.records.code(kind, raws));
        }
        self.visited += kind as u64;
        if self.foresight.records.len() > MOST_RECORDS {
            let fault = Fault::limit("the pools of a program can hold 10,000 different records");
            return Err(fault.at(span).help("leave out the fields that the game never reads"));
        }
        Ok((codes, Coding::Record { kind }))
    }

    /// A pool of one record, as that record.
    pub(super) fn open_record(&mut self, pool: CheckedPool, kind: usize, span: Span) -> Compound {
        let mut prelude = Vec::new();
        let code = self.settle(pool.raw(span), &mut prelude);
        let fields = Arc::clone(self.foresight.records.fields(kind));
        let types = self.foresight.records.types(kind).to_vec();
        let cell = |(field, ty): (usize, Type)| -> Cell {
            (self.field_table(kind, field).look_up(code.clone(), 0), ty)
        };
        let cells = types.into_iter().enumerate().map(cell).collect();
        Compound { prelude, form: Form { length: None, fields: Some(fields) }, cells }
    }

    pub(super) fn field_table(&mut self, kind: usize, field: usize) -> Table {
        self.visited += self.foresight.records.len() as u64;
        self.foresight.records.table(kind, field)
    }

    /// The place of a field among those of a kind, and its type.
    pub(super) fn field_of_kind(&self, kind: usize, name: Span) -> Result<(usize, Type)> {
        let fields = self.foresight.records.fields(kind);
        let place = place_of_field(fields, self.text(name));
        let place = place.ok_or_else(|| no_such_field(fields, self.text(name), name))?;
        Ok((place, self.foresight.records.types(kind)[place]))
    }

    /// The pool of one field of a pool's records.
    pub(super) fn field_of_pool(
        &mut self,
        pool: CheckedPool,
        kind: usize,
        name: Span,
        span: Span,
    ) -> Result<Checked> {
        let (field, ty) = self.field_of_kind(kind, name)?;
        let (table, size) = (self.field_table(kind, field), pool.size);
        if size == Size::One {
            return Ok(CheckedPool::single(table.look_up(pool.raw(span), 0), ty.coding()).into());
        }
        // A number that is missing counts as 0, as any empty pool does.
        let size = if ty == Type::Text { size } else { Size::Any };
        Ok(CheckedPool { coding: ty.coding(), size, ..self.mapped(pool, table, span) }.into())
    }

    pub(super) fn mapped(
        &mut self,
        mut pool: CheckedPool,
        table: Table,
        span: Span,
    ) -> CheckedPool {
        let facts = pool.pool.facts();
        if facts.rolls || facts.loops {
            pool = self.thrown(pool, span);
        }
        pool.map(|pool| each_mapped(*pool, &Arc::new(table)))
    }
}

/// Each part is mapped by itself, so that the exact engine can throw it as just that field.
fn each_mapped(pool: Pool, table: &Arc<Table>) -> Pool {
    match pool {
        Pool::Union(parts) if parts.iter().all(|part| matches!(part, Pool::Var(_))) => {
            Pool::Union(parts.into_iter().map(|part| each_mapped(part, table)).collect())
        }
        pool => Pool::Map(Box::new(pool), Arc::clone(table)),
    }
}

fn not_constant(span: Span) -> Fault {
    Fault::mismatch(span, "a record in a pool or on a face must be known before the first roll")
        .help("to keep one that was drawn or rolled, name it with `let` or `pool`, and not `var`")
        .help("for records that change, use a list")
}
