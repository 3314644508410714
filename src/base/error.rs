//! The error that parsing, rolling, simulating and solving share.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::hint::{Change, Hint, Rewrite};

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not in the dice language.
    Syntax,
    /// The text has two live readings.
    Ambiguous,
    /// A name is unknown, declared twice or never used.
    Name,
    /// A number, text or pool stands where another is needed.
    Type,
    /// A die, modifier or option cannot work, such as `d0` or `d1!`.
    Invalid,
    /// Overflow, or division by zero.
    Arithmetic,
    /// A size limit or the budget was reached.
    Limit,
    /// The caller asked to stop.
    Cancelled,
    /// A log could not be read.
    Io,
}

/// A program that was refused or that failed while it ran, or a log that could not be read.
///
/// It prints the line, a caret, the cause, and what to try:
///
/// ```
/// let error = astragal::Program::parse("d6r1").unwrap_err();
/// assert_eq!(error.kind(), astragal::ErrorKind::Ambiguous);
/// assert!(error.to_string().contains("d6ro1"));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    /// Every piece of advice, in words.
    help: Vec<String>,
    /// The hints among them, each with its place in `help`.
    hints: Vec<(usize, Hint)>,
    rewrites: Vec<Rewrite>,
    /// The circumstances, such as the values of a sweep.
    note: Option<String>,
    excerpt: Option<Excerpt>,
}

/// Where an error is, with the part of one line that shows it.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    /// What to call the text.
    pub origin: Option<String>,
    pub setting: Option<String>,
    pub is_imported: bool,
    /// In the text as it was typed.
    pub range: Option<Range<usize>>,
    pub line: usize,
    pub column: usize,
    pub text: String,
    pub marked: Range<usize>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: &str, excerpt: Option<Excerpt>) -> Self {
        Self(Box::new(Details {
            kind,
            message: printable(message),
            help: Vec::new(),
            hints: Vec::new(),
            rewrites: Vec::new(),
            note: None,
            excerpt,
        }))
    }

    /// An error that has no place in a program.
    pub(crate) fn plain(kind: ErrorKind, message: impl AsRef<str>) -> Self {
        Self::new(kind, message.as_ref(), None)
    }

    pub(crate) fn with_help(mut self, help: impl AsRef<str>) -> Self {
        self.0.help.push(printable(help.as_ref()));
        self
    }

    /// Adds a line to the note.
    pub(crate) fn with_note(mut self, line: &str) -> Self {
        let before = self.0.note.take().map_or_else(String::new, |note| note + "\n");
        self.0.note = Some(before + &printable(line));
        self
    }

    /// Says which of several files or sheets it is about.
    #[cfg(feature = "logs")]
    pub(crate) fn about(mut self, name: &str) -> Self {
        self.0.message = printable(&format!("{name}: {}", self.0.message));
        self
    }

    pub(crate) fn with_hint(
        mut self,
        purpose: impl Into<String>,
        changes: impl Into<Vec<Change>>,
    ) -> Self {
        let hint = Hint::new(purpose, changes);
        let words = hint.to_string();
        self.0.hints.push((self.0.help.len(), hint));
        self.with_help(words)
    }

    pub(crate) fn advises(&self, change: &Change) -> bool {
        self.hints().any(|hint| hint.changes().contains(change))
    }

    /// Puts words in the place of the hints to make this change.
    pub(crate) fn instead_of(mut self, change: &Change, words: &str) -> Self {
        let Details { help, hints, .. } = &mut *self.0;
        for (place, _) in hints.extract_if(.., |(_, hint)| hint.changes().contains(change)) {
            help[place] = words.to_owned();
        }
        self
    }

    pub(crate) fn is_limit(&self) -> bool {
        self.kind() == ErrorKind::Limit
    }

    /// The edit behind the last line of help.
    pub(crate) fn with_rewrite(mut self, rewrite: Rewrite) -> Self {
        self.0.rewrites.push(rewrite);
        self
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, in one line. Its wording may change between releases.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to try instead, in words. It includes the [hints](Self::hints) and the
    /// [rewrites](Self::rewrites).
    pub fn help(&self) -> &[String] {
        &self.0.help
    }

    /// The circumstances, if they matter: in a sweep, the values with which it happens, and for a
    /// log, its first rows. It may have several lines.
    pub fn note(&self) -> Option<&str> {
        self.0.note.as_deref()
    }

    /// The advice to try other options, as data.
    pub fn hints(&self) -> impl Iterator<Item = &Hint> {
        self.0.hints.iter().map(|(_, hint)| hint)
    }

    /// The edits that would mend the text, one for each thing that it may mean.
    pub fn rewrites(&self) -> impl Iterator<Item = &Rewrite> {
        self.0.rewrites.iter()
    }

    /// The same error, with its hints in a front end's own words.
    #[must_use]
    pub fn worded(mut self, word: impl Fn(&Hint) -> String) -> Self {
        let details = &mut *self.0;
        for (place, hint) in &details.hints {
            details.help[*place] = printable(&word(hint));
        }
        self
    }

    /// The bytes at fault, in the text just as it was given: that of the program, or of the
    /// [setting](Self::setting) if there is one. The range is empty where something is missing.
    ///
    /// ```
    /// let text = "2 × bonus";
    /// let error = astragal::Program::parse(text).unwrap_err();
    /// assert_eq!(&text[error.range().unwrap()], "bonus");
    /// ```
    pub fn range(&self) -> Option<Range<usize>> {
        self.0.excerpt.as_ref()?.range.clone()
    }

    /// The name of the setting whose value holds the fault, if it is not in the program itself.
    pub fn setting(&self) -> Option<&str> {
        self.0.excerpt.as_ref()?.setting.as_deref()
    }

    /// The name of the imported file that holds the fault, if it is in one.
    pub fn import(&self) -> Option<&str> {
        self.0.excerpt.as_ref().filter(|it| it.is_imported)?.origin.as_deref()
    }

    /// The line and column of the fault, counted from 1, if it has a place in the text.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.excerpt.as_ref().map(|excerpt| (excerpt.line, excerpt.column))
    }

    /// The same text as [`Display`](fmt::Display), with ANSI colours.
    pub fn to_colored_string(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(self.message()));
        if let Some(excerpt) = &self.0.excerpt {
            let snippet = Snippet::source(&excerpt.text)
                .line_start(excerpt.line)
                .path(excerpt.origin.as_deref());
            group = group
                .element(snippet.annotation(AnnotationKind::Primary.span(excerpt.marked.clone())));
        }
        group = group.elements(self.help().iter().map(|help| Level::HELP.message(help)));
        let text =
            renderer.render(&[group.elements(self.note().map(|note| Level::NOTE.message(note)))]);
        // With no line to show, the gutter under the title is only clutter.
        let is_clutter = |index: usize| index == 1 && self.0.excerpt.is_none();
        text.lines()
            .enumerate()
            .filter(|(index, _)| !is_clutter(*index))
            .map(|(_, line)| line)
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Error {}

/// Messages quote the user's text, which must neither steer the terminal nor flood it.
pub(crate) fn printable(text: &str) -> String {
    const MOST: usize = 600;
    let plain = |c: char| match c {
        '\n' | '\t' => ' ',
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    let mut shown: String = text.chars().take(MOST).map(plain).collect();
    if text.chars().nth(MOST).is_some() {
        shown.push('…');
    }
    shown
}
