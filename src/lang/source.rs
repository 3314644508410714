//! Program text, places in it, and faults that point at those places.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::normalize::{Normalized, normalize, without_comment};
use crate::error::{Error, ErrorKind, Excerpt, printable};
use crate::hint::Change;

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

    /// The empty span at its start.
    pub fn before(self) -> Span {
        Span { start: self.start, end: self.start }
    }

    /// The empty span at its end.
    pub fn after(self) -> Span {
        Span { start: self.end, end: self.end }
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
    help: Vec<Help>,
    proposals: Vec<Proposal>,
    /// The start of a dice term or group that may be in another tool's spelling.
    term: Option<Span>,
}

#[derive(Clone, Debug)]
enum Help {
    Words(String),
    Hint {
        purpose: String,
        change: Change,
    },
    /// Words for when there is no rewrite to offer.
    Otherwise(String),
}

/// An edit that may mend a fault.
#[derive(Clone, Debug)]
pub(crate) struct Proposal {
    pub label: String,
    pub span: Span,
    pub replacement: String,
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            span: None,
            help: Vec::new(),
            proposals: Vec::new(),
            term: None,
        }))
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
        self.0.help.push(Help::Words(help.into()));
        self
    }

    /// Advises another option. `purpose` starts the sentence, and the front end finishes it.
    pub fn hint(mut self, purpose: impl Into<String>, change: Change) -> Self {
        self.0.help.push(Help::Hint { purpose: purpose.into(), change });
        self
    }

    /// The same for a program that cannot be played.
    pub fn without_simulation(mut self) -> Self {
        self.0.help.retain(|help| !matches!(help, Help::Hint { change: Change::Simulate, .. }));
        self
    }

    /// Proposes to replace `span`. `label` says what the program then means. It is offered only
    /// if the program then compiles.
    pub fn rewrite(
        mut self,
        label: impl Into<String>,
        span: Span,
        replacement: impl Into<String>,
    ) -> Self {
        let (label, replacement) = (label.into(), replacement.into());
        self.0.proposals.push(Proposal { label, span, replacement });
        self
    }

    /// Says what to do if there turns out to be no rewrite.
    pub fn otherwise(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(Help::Otherwise(help.into()));
        self
    }

    /// Proposes what other tools would make of the term that starts at `term`, unless the fault
    /// is in a term inside that one.
    pub fn in_term(mut self, term: Span) -> Self {
        self.0.term.get_or_insert(term);
        self
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn term(&self) -> Option<Span> {
        self.0.term
    }

    pub fn proposals(&self) -> impl Iterator<Item = &Proposal> {
        self.0.proposals.iter()
    }

    /// The name that a hint advises to set.
    pub fn name_to_set(&self) -> Option<&str> {
        self.0.help.iter().find_map(|help| match help {
            Help::Hint { change: Change::Set { name, .. }, .. } => Some(name.as_str()),
            _ => None,
        })
    }

    /// Adds the fault's words and hints to its error.
    pub fn add_help(&self, mut error: Error, is_unmended: bool) -> Error {
        for help in self.0.help.iter().cloned() {
            error = match help {
                Help::Otherwise(_) if !is_unmended => error,
                Help::Words(words) | Help::Otherwise(words) => error.with_help(words),
                Help::Hint { purpose, change } => error.with_hint(purpose, [change]),
            };
        }
        error
    }

    pub fn is_limit(&self) -> bool {
        self.kind() == ErrorKind::Limit
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

/// Where a text came from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// The program, with the name of its file or game if it has one.
    Program(Option<String>),
    /// The value of the setting with this name.
    Setting(String),
    /// A text before the program, whose `def`s it can use.
    Earlier,
}

/// One normalized text.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub origin: Origin,
    /// The number of this text's first byte.
    pub base: u32,
    plain: Arc<Normalized>,
}

impl Source {
    pub fn text(&self) -> &str {
        &self.plain.text
    }

    /// The bytes of this text that a span stands for.
    pub fn range(&self, span: Span) -> Range<usize> {
        (span.start - self.base) as usize..(span.end - self.base) as usize
    }

    /// Where some bytes of this text were before it was normalized.
    pub fn typed_range(&self, range: Range<usize>) -> Range<usize> {
        self.plain.typed_offset(range.start)..self.plain.typed_offset(range.end)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Source>);

impl Sources {
    pub fn add(&mut self, origin: Origin, typed: &str) -> &Source {
        self.add_normalized(origin, normalize(typed))
    }

    pub fn add_normalized(&mut self, origin: Origin, plain: Normalized) -> &Source {
        let base = self.0.last().map_or(0, |last| last.base + last.text().len() as u32 + 1);
        self.0.push(Source { origin, base, plain: Arc::new(plain) });
        &self.0[self.0.len() - 1]
    }

    /// The same texts, to stand before a new program.
    pub fn as_earlier(&self) -> Self {
        let earlier = |source: &Source| Source { origin: Origin::Earlier, ..source.clone() };
        Self(self.0.iter().map(earlier).collect())
    }

    pub fn source_of(&self, span: Span) -> &Source {
        &self.0[self.0.partition_point(|source| source.base <= span.start) - 1]
    }

    pub fn text(&self, span: Span) -> &str {
        let source = self.source_of(span);
        &source.text()[source.range(span)]
    }

    /// Sorts places as a reader meets them: settings stand for `def`s, and so come first.
    pub fn reading_order(&self, span: Span) -> impl Ord + use<> {
        let is_setting = matches!(self.source_of(span).origin, Origin::Setting(_));
        (!is_setting, span.start)
    }

    /// The line that a span starts on, from 1.
    pub fn line(&self, span: Span) -> usize {
        let source = self.source_of(span);
        source.text()[..source.range(span).start].matches('\n').count() + 1
    }

    /// The text of a span on one line, without its comments.
    pub fn one_line(&self, span: Span) -> String {
        let text = self.text(span);
        let code = |line| without_comment(line).trim();
        if text.contains('\n') {
            text.lines().map(code).collect::<Vec<_>>().join(" ")
        } else {
            text.to_owned()
        }
    }

    /// The error for a fault that no rewrite can mend, such as one met in play.
    pub fn explain(&self, fault: &Fault) -> Error {
        fault.add_help(self.bare_error(fault), true)
    }

    /// The cause and the place, without any help.
    pub fn bare_error(&self, fault: &Fault) -> Error {
        Error::new(fault.kind(), fault.message(), fault.span().map(|span| self.excerpt(span)))
    }

    fn excerpt(&self, span: Span) -> Excerpt {
        /// How much of a long line is shown around the mark, in bytes.
        const CONTEXT: usize = 60;
        let source = self.source_of(span);
        let (text, Range { start, end }) = (source.text(), source.range(span));
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = text.floor_char_boundary(end.min(line_end).min(start + 2 * CONTEXT));
        let from = text.ceil_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let to = text.floor_char_boundary(line_end.min(end + CONTEXT));
        let cut = |is_cut: bool| if is_cut { "..." } else { "" };
        let before = format!("{}{}", cut(from > line_start), printable(&text[from..start]));
        let marked = printable(&text[start..end]);
        let (origin, setting) = match &source.origin {
            Origin::Program(name) => (name.clone(), None),
            Origin::Setting(name) => (Some(format!("setting {name}")), Some(name.clone())),
            Origin::Earlier => (Some("an earlier entry".to_owned()), None),
        };
        let is_editable = !matches!(source.origin, Origin::Earlier);
        Excerpt {
            origin: origin.as_deref().map(printable),
            setting,
            range: is_editable.then(|| source.typed_range(source.range(span))),
            line: self.line(span),
            column: text[line_start..start].chars().count() + 1,
            marked: before.len()..before.len() + marked.len(),
            text: format!("{before}{marked}{}{}", printable(&text[end..to]), cut(to < line_end)),
        }
    }
}
