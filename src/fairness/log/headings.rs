//! What the words of a heading or a label suggest.

type Words = &'static [&'static str];

pub const COUNTS: Words = &[
    "count",
    "counts",
    "frequency",
    "freq",
    "tally",
    "times",
    "occurrences",
    "observed",
    "anzahl",
    "häufigkeit",
];
pub const FACES: Words = &["face", "faces", "side", "pips", "value", "outcome", "augenzahl"];
pub const RESULTS: Words = &[
    "result", "value", "outcome", "roll", "face", "rolled", "total", "sum", "score", "d4", "d6",
    "d8", "d10", "d12", "d20", "d100",
];
/// Figures that are worked out from counts.
pub const DERIVED: Words = &[
    "expected",
    "percent",
    "percentage",
    "%",
    "share",
    "cumulative",
    "difference",
    "pct",
    "prob",
    "probability",
    "relative",
    "theoretical",
];
pub const NOTES: Words = &[
    "note",
    "notes",
    "comment",
    "comments",
    "remark",
    "remarks",
    "memo",
    "date",
    "time",
    "timestamp",
    "day",
    "weekday",
    "datum",
    "notiz",
];
pub const DICE: Words = &["die", "dice", "würfel", "label", "colour", "color"];
pub const NAMES: Words = &["name", "id", "player", "student", "group", "team", "sides"];
/// Numbers that are often logged beside a roll.
pub const OTHER_NUMBERS: Words = &[
    "bonus", "mod", "modifier", "total", "damage", "dc", "ac", "level", "age", "session", "round",
];
/// What is numbered when each column or row is one more roll, and not one more die.
pub const THROWS: Words =
    &["roll", "throw", "trial", "toss", "try", "turn", "round", "wurf", "r", "t"];
pub const SUMS: Words = &["total", "totals", "sum", "summe", "gesamt"];
pub const AVERAGES: Words = &["mean", "average", "avg", "median", "stdev", "expected"];
/// These start a row of statistics, or are somebody's name.
pub const EXTREMES: Words = &["min", "max", "all"];

/// Whether a text is one of these words.
pub fn is(text: &str, words: Words) -> bool {
    let text = text.trim_end_matches(':');
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether a text is one of these words, or has one among its own.
pub fn has(text: &str, words: Words) -> bool {
    is(text, words) || text.split(|c: char| !c.is_alphanumeric()).any(|word| is(word, words))
}

/// `Roll` for `Roll #12`; `None` for a text that does not end in a number.
pub fn numbered(text: &str) -> Option<&str> {
    let text = text.trim_end_matches(':');
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.len() < text.len()).then(|| stem.trim_end_matches([' ', '#', '_', '-', '.']))
}

/// The face in `Face 3`, `# of 3s` or `Threes`, or else the whole text.
pub fn face_in(text: &str) -> &str {
    const PLURALS: [(&str, &str); 6] = [
        ("ones", "1"),
        ("twos", "2"),
        ("threes", "3"),
        ("fours", "4"),
        ("fives", "5"),
        ("sixes", "6"),
    ];
    let text = text.trim_end_matches(':');
    let last = text.rsplit(' ').next().unwrap_or(text);
    if let Some((_, face)) = PLURALS.iter().find(|(word, _)| word.eq_ignore_ascii_case(last)) {
        return face;
    }
    match numbered(text) {
        Some(stem) if is(stem, FACES) => text[stem.len()..].trim_start_matches([' ', '#', '_']),
        _ if last.starts_with(char::is_numeric) && last.ends_with('s') => {
            last.trim_end_matches(['s', '\'', '’'])
        }
        _ => text,
    }
}

/// The one number in a heading such as `How many 3s?`.
pub fn number_in(text: &str) -> Option<&str> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
    numbers.next().filter(|_| numbers.next().is_none())
}

/// The sides of the die in a name such as `red d20`.
pub fn sides_in(name: &str) -> Option<usize> {
    let lower = name.to_lowercase();
    let sides = |word: &str| word.trim_start_matches('1').strip_prefix('d')?.parse().ok();
    let mut found = lower.split([' ', '_', '(', ')']).filter_map(sides);
    found.next().filter(|_| found.next().is_none() && !name.contains(['+', '-', '*', '/']))
}
