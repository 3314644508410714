//! The constant records of a program, by number.

use std::sync::Arc;

use indexmap::IndexSet;

use super::typed::Type;
use crate::base::value::Value;
use crate::lang::form::Coding;
use crate::lang::ir::Table;

type Fields = Arc<[Arc<str>]>;

#[derive(Clone, Default)]
pub(super) struct Catalogue {
    /// For each kind, its fields in the order in which they were first written, and their types.
    kinds: Vec<(Fields, Vec<Type>)>,
    /// The kind and the fields of each record. Its place here is its number.
    all: IndexSet<(usize, Vec<i64>)>,
}

impl Catalogue {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// So that the dice of a pool go in the order of their fields.
    pub fn sort(&mut self) {
        self.all.sort_unstable();
    }

    pub fn codings(&self) -> impl Iterator<Item = Coding> {
        (0..self.kinds.len()).map(|kind| Coding::Record { kind })
    }

    pub fn fields(&self, kind: usize) -> &Arc<[Arc<str>]> {
        &self.kinds[kind].0
    }

    pub fn types(&self, kind: usize) -> &[Type] {
        &self.kinds[kind].1
    }

    /// The number of a record, which is added if it is new.
    pub fn code(&mut self, kind: usize, fields: Vec<i64>) -> i64 {
        self.all.insert_full((kind, fields)).0 as i64
    }

    pub fn values(&self, texts: &[String]) -> Arc<[Value]> {
        let record = |(kind, raws): &(usize, Vec<i64>)| {
            let (fields, types) = &self.kinds[*kind];
            let cells = raws.iter().zip(types).map(|(&raw, ty)| match ty {
                Type::Text => Value::Text(texts[raw as usize].clone()),
                _ => Value::Number(raw),
            });
            Value::Record(fields.iter().cloned().zip(cells).collect())
        };
        self.all.iter().map(record).collect()
    }

    /// One field of all the records of a kind.
    pub fn table(&self, kind: usize, field: usize) -> Table {
        let is_own = |(own, _): &(usize, Vec<i64>)| *own == kind;
        let first = self.all.iter().position(is_own).unwrap_or(0);
        let end = self.all.iter().rposition(is_own).map_or(0, |last| last + 1);
        let values = self.all[first..end].iter().map(|it| is_own(it).then(|| it.1[field]));
        Table { first: first as i64, values: values.collect() }
    }

    /// The kind with these fields, in whatever order, and where it has each of its own.
    pub fn kind_of(&mut self, fields: &Arc<[Arc<str>]>, types: Vec<Type>) -> (usize, Vec<usize>) {
        for (kind, (own_fields, own_types)) in self.kinds.iter().enumerate() {
            let place = |(own, ty): (&Arc<str>, &Type)| {
                fields.iter().position(|it| it == own).filter(|&place| types[place] == *ty)
            };
            let places: Option<Vec<usize>> = own_fields.iter().zip(own_types).map(place).collect();
            if let Some(places) = places.filter(|it| it.len() == fields.len()) {
                return (kind, places);
            }
        }
        self.kinds.push((Arc::clone(fields), types));
        (self.kinds.len() - 1, (0..fields.len()).collect())
    }
}
