//! How the plain numbers of the engines stand for texts, records and lists.

use std::sync::Arc;

use crate::base::value::Value;

/// What one number stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Coding {
    #[default]
    Number,
    /// A place among the program's texts.
    Text,
    /// A place among its constant records. Those of one kind have the same fields.
    Record { kind: usize },
}

impl Coding {
    pub fn plural(self) -> &'static str {
        match self {
            Self::Number => "numbers",
            Self::Text => "texts",
            Self::Record { .. } => "records",
        }
    }
}

/// How some numbers or texts, its cells, make up a value. The default is one cell by itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Form {
    /// For a list.
    pub length: Option<usize>,
    /// For a record, or a list of records.
    pub fields: Option<Arc<[Arc<str>]>>,
}

impl Form {
    pub fn is_single(&self) -> bool {
        *self == Self::default()
    }

    /// The cells of a record, or of one item.
    pub fn width(&self) -> usize {
        self.fields.as_ref().map_or(1, |fields| fields.len())
    }

    /// The way to a cell, as `[2].hp` is.
    pub fn path(&self, cell: usize) -> String {
        let item = self.length.map(|_| format!("[{}]", cell / self.width() + 1));
        let field = self.fields.as_ref().map(|fields| format!(".{}", fields[cell % self.width()]));
        item.into_iter().chain(field).collect()
    }

    pub fn value(&self, mut cells: impl Iterator<Item = Value>) -> Value {
        let mut item = || match &self.fields {
            Some(fields) => Value::Record(fields.iter().cloned().zip(&mut cells).collect()),
            None => cells.next().expect("a form has its cells"),
        };
        match self.length {
            Some(length) => Value::List((0..length).map(|_| item()).collect()),
            None => item(),
        }
    }
}
