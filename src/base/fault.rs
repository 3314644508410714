//! Places in a text, and errors that point at them but have not been joined to it yet.

use std::hash::{Hash, Hasher};

use super::error::{Error, ErrorKind};
use super::hint::Change;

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
    /// It is a limit that rounding would meet too.
    is_final: bool,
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
            is_final: false,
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

    pub fn made_final(mut self) -> Self {
        self.0.is_final = true;
        self
    }

    pub fn may_pass_if_rounded(&self) -> bool {
        self.is_limit() && !self.0.is_final
    }

    pub fn is_limit(&self) -> bool {
        self.kind() == ErrorKind::Limit
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

#[cold]
pub(crate) fn overflow() -> Fault {
    Fault::new(ErrorKind::Arithmetic, OVERFLOW).help(format!(
        "numbers run from {} to {}; scale them down",
        i64::MIN,
        i64::MAX
    ))
}

const OVERFLOW: &str = "overflow: the result does not fit 64 bits";

impl Fault {
    pub fn is_overflow(&self) -> bool {
        self.message() == OVERFLOW
    }
}
