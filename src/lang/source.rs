//! The texts of a program and its settings, which turn a fault into an error with its line.

use std::ops::Range;
use std::sync::Arc;

use super::normalize::{Normalized, normalize, without_comment};
use crate::base::error::{Error, Excerpt, printable};
use crate::base::fault::{Fault, Span};

/// Where a text came from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// The program, with the name of its file or game if it has one.
    Program(Option<String>),
    /// The value of the setting with this name.
    Setting(String),
    /// A text before the program, whose `def`s it can use.
    Earlier,
    /// A file that is imported, with its name.
    Imported(String),
    /// The rule for the choice with this name.
    Rule(String),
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

    pub fn holds(&self, span: Span) -> bool {
        self.base <= span.start && (span.end - self.base) as usize <= self.text().len()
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
        let earlier = |source: &Source| match source.origin {
            Origin::Imported(_) => source.clone(),
            _ => Source { origin: Origin::Earlier, ..source.clone() },
        };
        Self(self.0.iter().map(earlier).collect())
    }

    /// The names of the files that are imported.
    pub fn imported(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|source| match &source.origin {
            Origin::Imported(name) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn source_of(&self, span: Span) -> &Source {
        &self.0[self.0.partition_point(|source| source.base <= span.start) - 1]
    }

    pub fn text(&self, span: Span) -> &str {
        let source = self.source_of(span);
        &source.text()[source.range(span)]
    }

    /// Sorts places as a reader meets them: settings and imports stand for `def`s, and so come first.
    pub fn reading_order(&self, span: Span) -> impl Ord + use<> {
        let rank = match self.source_of(span).origin {
            Origin::Setting(_) => 0,
            Origin::Imported(_) => 1,
            Origin::Earlier | Origin::Program(_) | Origin::Rule(_) => 2,
        };
        (rank, span.start)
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
            Origin::Rule(name) => (Some(format!("the rule for {name}")), None),
            Origin::Earlier => (Some("an earlier entry".to_owned()), None),
            Origin::Imported(name) => (Some(name.clone()), None),
        };
        let is_editable = matches!(source.origin, Origin::Program(_) | Origin::Setting(_));
        Excerpt {
            origin: origin.as_deref().map(printable),
            setting,
            is_imported: matches!(source.origin, Origin::Imported(_)),
            range: is_editable.then(|| source.typed_range(source.range(span))),
            line: self.line(span),
            column: text[line_start..start].chars().count() + 1,
            marked: before.len()..before.len() + marked.len(),
            text: format!("{before}{marked}{}{}", printable(&text[end..to]), cut(to < line_end)),
        }
    }
}
