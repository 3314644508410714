//! Turns pasted text into its plain form, so that the parser sees only one spelling of each sign.

/// Replaces typographic signs and line ends everywhere except inside texts and comments.
pub(crate) fn normalize(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut plain = String::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some(original) = rest.chars().next() {
        rest = &rest[original.len_utf8()..];
        let line = || &rest[..rest.find('\n').unwrap_or(rest.len())];
        match plain_char(original) {
            '#' if plain.is_empty() || plain.ends_with([' ', '\n']) => {
                let comment = line();
                plain.push('#');
                plain.push_str(comment);
                rest = &rest[comment.len()..];
            }
            '"' => {
                plain.push('"');
                if let Some((content, after)) = split_text(original, rest) {
                    plain.push_str(content);
                    plain.push('"');
                    rest = after;
                }
            }
            '≤' => plain.push_str("<="),
            '≥' => plain.push_str(">="),
            '≠' => plain.push_str("!="),
            c => plain.push(c),
        }
    }
    plain
}

/// A text's content and what follows its closing quote. Straight quotes may hold curly ones.
fn split_text(opening: char, rest: &str) -> Option<(&str, &str)> {
    let on_this_line = |is_quote: &dyn Fn(char) -> bool| {
        let (at, found) = rest.char_indices().find(|&(_, c)| c == '\n' || is_quote(c))?;
        (found != '\n').then(|| (&rest[..at], &rest[at + found.len_utf8()..]))
    };
    let straight = if opening == '"' { on_this_line(&|c| c == '"') } else { None };
    straight.or_else(|| on_this_line(&|c| plain_char(c) == '"'))
}

fn plain_char(c: char) -> char {
    match c {
        '\n' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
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
