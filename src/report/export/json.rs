//! What every JSON report is written with.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::base::value::Value;
use crate::report::distribution::Distribution;
use crate::report::options::Options;
use crate::report::text::is_hidden;

/// The version of every JSON report. Fields may be added, but never changed.
pub const FORMAT: u32 = 1;

pub fn write(out: &mut impl Write, report: &impl Serialize) -> io::Result<()> {
    write_part(out, report)?;
    writeln!(out)
}

pub fn write_part(out: &mut impl Write, part: &impl Serialize) -> io::Result<()> {
    Ok(part.serialize(&mut serde_json::Serializer::with_formatter(out, EscapeHidden))?)
}

/// JSON allows raw characters that a terminal would act on.
struct EscapeHidden;

impl serde_json::ser::Formatter for EscapeHidden {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if fragment.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|c| {
            if is_hidden(c) { write!(out, "\\u{:04x}", c as u32) } else { write!(out, "{c}") }
        })
    }
}

/// A list that is written as it is made, since it may have millions of items.
pub struct Streamed<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// A value as JSON.
pub struct Json(pub Value);

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Value::Number(number) => serializer.serialize_i64(*number),
            Value::Text(text) => serializer.serialize_str(text),
            Value::Pool(items) | Value::List(items) => {
                serializer.collect_seq(items.iter().cloned().map(Json))
            }
            Value::Record(fields) => serializer
                .collect_map(fields.iter().map(|(name, value)| (&**name, Json(value.clone())))),
            Value::Missing => serializer.serialize_none(),
        }
    }
}

/// As `{"5": 6, "90": 14}`.
pub struct Percentiles(Vec<(f64, Option<i64>)>);

impl Percentiles {
    /// `None` if none were asked for, or the output is no number.
    pub fn of(distribution: &Distribution<'_>, options: &Options) -> Option<Self> {
        Some(Self(distribution.percentiles(options))).filter(|it| !it.0.is_empty())
    }
}

impl Serialize for Percentiles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(percent, value)| (percent.to_string(), value)))
    }
}
