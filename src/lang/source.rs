//! Program text, places in it, and faults that point at those places.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Excerpt, printable};

/// A range of bytes. A program and its settings are numbered as if they were one text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// A span that comparisons ignore, so that code is equal wherever it was written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site(pub Span);

impl PartialEq for Site {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Site {}

impl Hash for Site {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// An [`Error`] that has not been joined to its line of text yet.
#[derive(Clone, Debug)]
pub(crate) struct Fault(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    span: Option<Span>,
    help: Vec<String>,
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), span: None, help: Vec::new() }))
    }

    pub fn syntax(span: Span, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Syntax, message).at(span)
    }

    pub fn ambiguous(span: Span, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Ambiguous, message).at(span)
    }

    pub fn name(span: Span, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Name, message).at(span)
    }

    pub fn mismatch(span: Span, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Type, message).at(span)
    }

    pub fn invalid(span: Span, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message).at(span)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled")
    }

    /// Gives the fault a place, unless it already has a more precise one.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

/// One normalized text: a program, or the value of a setting.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// A file's name, or `--set NAME`.
    pub origin: Option<String>,
    /// The number of this text's first byte.
    pub base: u32,
    pub text: Arc<str>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Source>);

impl Sources {
    pub fn add(&mut self, origin: Option<String>, text: String) -> &Source {
        let base = self.0.last().map_or(0, |last| last.base + last.text.len() as u32 + 1);
        self.0.push(Source { origin, base, text: text.into() });
        &self.0[self.0.len() - 1]
    }

    fn find(&self, span: Span) -> (&Source, usize, usize) {
        let source = &self.0[self.0.partition_point(|source| source.base <= span.start) - 1];
        (source, (span.start - source.base) as usize, (span.end - source.base) as usize)
    }

    pub fn text(&self, span: Span) -> &str {
        let (source, start, end) = self.find(span);
        &source.text[start..end]
    }

    /// The text of a span on one line, without its comments.
    pub fn one_line(&self, span: Span) -> String {
        let text = self.text(span);
        let code = |line| super::normalize::without_comment(line).trim();
        if text.contains('\n') {
            text.lines().map(code).collect::<Vec<_>>().join(" ")
        } else {
            text.to_owned()
        }
    }

    pub fn explain(&self, fault: &Fault) -> Error {
        let Details { kind, message, span, help } = &*fault.0;
        Error::new(*kind, message, help, span.map(|span| self.excerpt(span)))
    }

    fn excerpt(&self, span: Span) -> Excerpt {
        /// How much of a long line is shown around the mark, in bytes.
        const CONTEXT: usize = 60;
        let (source, start, end) = self.find(span);
        let text = &*source.text;
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = text.floor_char_boundary(end.min(line_end).min(start + 2 * CONTEXT));
        let from = text.ceil_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let to = text.floor_char_boundary(line_end.min(end + CONTEXT));
        let cut = |is_cut: bool| if is_cut { "..." } else { "" };
        let before = format!("{}{}", cut(from > line_start), printable(&text[from..start]));
        let marked = printable(&text[start..end]);
        Excerpt {
            origin: source.origin.as_deref().map(printable),
            line: text[..start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            marked: before.len()..before.len() + marked.len(),
            text: format!("{before}{marked}{}{}", printable(&text[end..to]), cut(to < line_end)),
        }
    }
}
