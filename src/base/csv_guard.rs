//! Keeps a spreadsheet from running a text in a CSV file as a formula.

/// What starts a formula. Some spreadsheets take the full-width signs too.
const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// The text with an apostrophe wherever a formula could start. That is also after a semicolon,
/// since spreadsheets in many countries start a new cell there.
pub(crate) fn guarded(text: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(SIGNS) { format!("'{part}") } else { part.to_owned() }
    };
    text.split(';').map(guard).collect::<Vec<_>>().join(";")
}
