//! Turns pasted text into its plain form, so that the parser sees only one spelling of each sign.

/// A text in its plain form, with the way back to what was typed.
#[derive(Debug)]
pub(crate) struct Normalized {
    pub text: String,
    /// Offsets in the plain and the typed text, wherever the distance between them changes.
    shifts: Vec<(u32, u32)>,
}

impl Normalized {
    /// A text that was not typed, and stays as it is.
    pub fn verbatim(text: String) -> Self {
        Self { text, shifts: Vec::new() }
    }

    /// Where a byte of the plain text was in the typed one.
    pub fn typed_offset(&self, plain: usize) -> usize {
        let earlier = self.shifts.partition_point(|&(at, _)| at as usize <= plain);
        let (at, typed) = self.shifts[..earlier].last().copied().unwrap_or_default();
        // `≤` is one sign in three bytes, and becomes two.
        let is_inside_sign = plain == at as usize + 1
            && self.shifts.get(earlier).is_some_and(|&next| next == (at + 2, typed + 3));
        if is_inside_sign { typed as usize } else { typed as usize + plain - at as usize }
    }

    /// Adds the plain form of the typed bytes `from..to`.
    fn push(&mut self, plain: &str, from: usize, to: usize) {
        if plain.len() != to - from {
            let start = self.text.len();
            self.shifts.push((start as u32, from as u32));
            self.shifts.push(((start + plain.len()) as u32, to as u32));
        }
        self.text.push_str(plain);
    }
}

/// Replaces only line ends, for a language with other texts and comments.
pub(crate) fn normalize_line_ends(typed: &str) -> Normalized {
    let mut plain = Normalized { text: String::with_capacity(typed.len()), shifts: Vec::new() };
    let mut from = typed.len() - typed.trim_start_matches('\u{feff}').len();
    plain.push("", 0, from);
    while let Some(length) = typed[from..].find('\r') {
        let end = from + length;
        let next = end + if typed[end..].starts_with("\r\n") { 2 } else { 1 };
        plain.push(&typed[from..end], from, end);
        plain.push("\n", end, next);
        from = next;
    }
    plain.push(&typed[from..], from, typed.len());
    plain
}

/// Replaces typographic signs and line ends everywhere except inside texts and comments.
pub(crate) fn normalize(typed: &str) -> Normalized {
    let mut plain = Normalized { text: String::with_capacity(typed.len()), shifts: Vec::new() };
    let mut rest = typed.trim_start_matches('\u{feff}');
    let offset = |rest: &str| typed.len() - rest.len();
    plain.push("", 0, offset(rest));
    while let Some(original) = rest.chars().next() {
        let from = offset(rest);
        rest = rest.strip_prefix("\r\n").unwrap_or(&rest[original.len_utf8()..]);
        let sign = plain_char(original);
        let starts_comment =
            sign == '#' && (plain.text.is_empty() || plain.text.ends_with([' ', '\n']));
        match sign {
            '≤' => plain.push("<=", from, offset(rest)),
            '≥' => plain.push(">=", from, offset(rest)),
            '≠' => plain.push("!=", from, offset(rest)),
            _ => plain.push(sign.encode_utf8(&mut [0; 4]), from, offset(rest)),
        }
        if starts_comment {
            let (comment, after) = rest.split_at(rest.find(is_line_end).unwrap_or(rest.len()));
            plain.text.push_str(comment);
            rest = after;
        } else if sign == '"'
            && let Some((content, after)) = split_text(original, rest)
        {
            plain.text.push_str(content);
            plain.push("\"", offset(rest) + content.len(), offset(after));
            rest = after;
        }
    }
    plain
}

fn is_line_end(c: char) -> bool {
    c == '\n' || c == '\r'
}

/// A text's content and what follows its closing quote. Straight quotes may hold curly ones.
fn split_text(opening: char, rest: &str) -> Option<(&str, &str)> {
    let on_this_line = |is_quote: &dyn Fn(char) -> bool| {
        let (at, found) = rest.char_indices().find(|&(_, c)| is_line_end(c) || is_quote(c))?;
        (!is_line_end(found)).then(|| (&rest[..at], &rest[at + found.len_utf8()..]))
    };
    let straight = if opening == '"' { on_this_line(&|c| c == '"') } else { None };
    straight.or_else(|| on_this_line(&|c| plain_char(c) == '"'))
}

fn plain_char(c: char) -> char {
    match c {
        '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '−' | '–' | '—' | '‐' | '‑' => '-',
        '×' | '⋅' | '∗' => '*',
        '÷' => '/',
        '“' | '”' | '„' | '‟' => '"',
        '‘' | '’' => '\'',
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => ' ',
        // The full-width forms mirror ASCII.
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        c if c.is_whitespace() => ' ',
        c => c,
    }
}

/// A normalized line up to its comment.
pub(crate) fn without_comment(line: &str) -> &str {
    let mut in_text = false;
    let comment = line.find(|c| {
        in_text ^= c == '"';
        c == '#' && !in_text
    });
    &line[..comment.unwrap_or(line.len())]
}
