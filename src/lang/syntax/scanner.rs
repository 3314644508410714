//! A cursor that reads the language's tokens on demand.
//!
//! There is no token list: what `!`, `<` or `d` means depends on whether it touches a die, so the
//! parser asks for the token that it can use.

use crate::base::fault::{Fault, Result, Span};
use crate::lang::source::Source;

const KEYWORDS: [&str; 20] = [
    "and", "choose", "def", "else", "for", "forever", "given", "if", "import", "in", "let",
    "match", "not", "of", "or", "output", "repeat", "until", "var", "while",
];

pub(crate) fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

pub(crate) fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS.into_iter()
}

/// Whether `text` begins with a die, such as `d6` or `dw{`.
pub(crate) fn starts_with_die(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'd' | b'D', b'0'..=b'9' | b'%' | b'f' | b'F' | b'{' | b'(', ..]
            | [b'd' | b'D', b'w' | b'W', b'{', ..]
    )
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[derive(Clone, Copy)]
pub(crate) struct Scanner<'a> {
    text: &'a str,
    base: u32,
    at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { text: source.text(), base: source.base, at: 0 }
    }

    /// A cursor on a text that is no part of a program.
    pub fn over(text: &'a str) -> Self {
        Self { text, base: 0, at: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn previous(&self) -> Option<char> {
        self.text[..self.at].chars().next_back()
    }

    pub fn at_digit(&self) -> bool {
        self.peek().is_some_and(|c| c.is_ascii_digit())
    }

    pub fn at_line_start(&self) -> bool {
        self.text[..self.at].trim_end_matches(' ').ends_with('\n')
    }

    /// The empty span at the cursor.
    pub fn here(&self) -> Span {
        self.ahead(0)
    }

    /// The span of the next `len` bytes.
    pub fn ahead(&self, len: usize) -> Span {
        let start = self.base + self.at as u32;
        Span { start, end: start + len as u32 }
    }

    /// From the start of `first` up to the cursor.
    pub fn since(&self, first: Span) -> Span {
        first.to(self.here())
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.text[(span.start - self.base) as usize..(span.end - self.base) as usize]
    }

    pub fn advance(&mut self, len: usize) -> Span {
        let span = self.ahead(len);
        self.at += len;
        span
    }

    /// Whether `token` is next, in any letter case.
    pub fn sees(&self, token: &str) -> bool {
        let next = self.rest().as_bytes().get(..token.len());
        next.is_some_and(|next| next.eq_ignore_ascii_case(token.as_bytes()))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let seen = self.sees(token);
        if seen {
            self.at += token.len();
        }
        seen
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let len = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += len;
        &rest[..len]
    }

    pub fn digits(&mut self) -> &'a str {
        self.take_while(|c| c.is_ascii_digit())
    }

    /// Digits with an optional fraction and exponent. The dots of `1..6` are no decimal point.
    pub fn decimal(&mut self) -> &'a str {
        let start = self.here();
        self.digits();
        let mut fraction = *self;
        if fraction.eat(".") && !fraction.digits().is_empty() {
            *self = fraction;
        }
        let mut exponent = *self;
        if self.here() != start && exponent.eat("e") {
            let _signed = exponent.eat("-") || exponent.eat("+");
            if !exponent.digits().is_empty() {
                *self = exponent;
            }
        }
        self.text(self.since(start))
    }

    /// The letters, digits and underscores at the cursor.
    pub fn peek_word(&self) -> &'a str {
        { *self }.take_while(is_word_char)
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.sees(keyword) && self.peek_word().len() == keyword.len() && self.eat(keyword)
    }

    /// Skips spaces and comments, and line ends too if `lines`.
    pub fn skip(&mut self, lines: bool) {
        loop {
            self.take_while(|c| c == ' ' || (lines && c == '\n'));
            if self.peek() != Some('#') || !matches!(self.previous(), None | Some(' ' | '\n')) {
                return;
            }
            self.take_while(|c| c != '\n');
        }
    }

    /// Reads `"text"` at the cursor and returns what is between the quotes.
    pub fn quoted(&mut self) -> Result<&'a str> {
        let start = self.advance(1);
        let content = self.take_while(|c| c != '"' && c != '\n');
        if !self.eat("\"") {
            let fault = Fault::syntax(self.since(start), "this text has no closing quote");
            return Err(fault.help("end it with `\"` on the same line"));
        }
        Ok(content)
    }

    /// Reads a whole number with an optional sign.
    pub fn integer(&mut self) -> Result<i64> {
        let start = self.here();
        let _signed = self.eat("-") || self.eat("+");
        if self.digits().is_empty() {
            return Err(self.expected("a whole number"));
        }
        let span = self.since(start);
        self.text(span).parse().map_err(|_| too_large(span))
    }

    /// The fault of finding something else where `wanted` should be.
    pub fn expected(&self, wanted: &str) -> Fault {
        let (len, found) = match self.peek() {
            None => (0, "the end of the program".to_owned()),
            Some('\n') => (0, "the end of the line".to_owned()),
            Some(' ') => (1, "a space".to_owned()),
            Some(c) if is_word_char(c) => {
                (self.peek_word().len(), format!("`{}`", self.peek_word()))
            }
            Some(c) if c.is_ascii_graphic() => (1, format!("`{c}`")),
            Some(c) => (c.len_utf8(), format!("the character U+{:04X}", c as u32)),
        };
        let fault = Fault::syntax(self.ahead(len), format!("expected {wanted}, found {found}"));
        if self.peek_word().eq_ignore_ascii_case("given") {
            return fault.otherwise(
                "`given` is a statement of its own: `let r = d6; given r > 2; output r`",
            );
        }
        fault
    }
}

pub(crate) fn too_large(span: Span) -> Fault {
    Fault::limit("this number does not fit 64 bits")
        .at(span)
        .help(format!("the largest number is {}", i64::MAX))
}

/// The commands that a program may start with.
pub(crate) const ACCEPTED_COMMANDS: [&str; 4] = ["/roll", "/r", "!roll", "!r"];
