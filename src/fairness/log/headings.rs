//! What the words of a heading suggest. They break ties and raise doubts, but make no reading fit.

type Words = &'static str;

pub const COUNTS: Words = "count counts frequency freq tally times occurrences observed";
pub const FACES: Words = "face faces side pips value outcome";
/// What else may head the faces of a tally.
pub const NUMBERS: Words = "number result score";
/// What heads the rolls of a numbered list.
pub const RESULTS: Words = "roll result value outcome face rolled natural";
/// What is numbered when each column or row is one more roll.
pub const THROWS: Words = "roll throw trial toss try turn round no nr r t";
pub const DICE: Words = "die dice label colour color";
pub const PEOPLE: Words = "name id player student group team";
pub const NOTES: Words = "note notes comment comments remark remarks day weekday";
/// Numbers that are often written beside rolls or counts.
pub const OTHER_NUMBERS: Words = "sides bonus mod modifier total dc level";
/// What is worked out or foretold, and not observed.
pub const DERIVED: Words = "expected theoretical predicted prediction estimate guess percent \
    percentage relative cumulative";
pub const SUMS: Words = "total totals sum summe gesamt";
/// Besides sums, what starts a row of statistics.
pub const STATISTICS: Words = "mean average avg median mode range stdev";
/// These start a row of statistics, or are somebody's name.
pub const EXTREMES: Words = "min max";
/// What makes words between spaces a phrase, and not headings.
pub const GLUE: Words = "of my the with from for our";

const SPELT_OUT: Words = "one two three four five six seven eight nine ten eleven twelve";

/// Whether a text is one of these words.
pub fn is(text: &str, words: Words) -> bool {
    let text = text.trim_end_matches([':', '.']);
    words.split(' ').any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether a text has one of these words among its own.
pub fn has(text: &str, words: Words) -> bool {
    text.split(|c: char| !c.is_alphanumeric()).any(|word| is(word, words))
}

/// Whether a text has a word for numbers that are neither rolls nor counts.
pub fn names_other_numbers(text: &str) -> bool {
    has(text, OTHER_NUMBERS) || has(text, DERIVED)
}

/// Whether a text is one of these words and a number, as `Roll #12` is.
pub fn is_numbered(text: &str, words: Words) -> bool {
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.len() < text.len() && is(stem.trim_end_matches([' ', '#', '_', '-']), words)
}

/// The one number in a text such as `How many 3?`.
pub fn number_in(text: &str) -> Option<usize> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
    numbers.next().filter(|_| numbers.next().is_none())?.parse().ok()
}

/// The face that a text plainly names, as `Face 3`, `Count of 3`, `3s` and `Threes` do.
pub fn face_in(text: &str) -> Option<usize> {
    let last = text.rsplit(' ').next().unwrap_or(text).to_lowercase();
    let is_last = |word: &str| matches!(last.strip_prefix(word), Some("" | "s" | "es"));
    if let Some(place) = SPELT_OUT.split(' ').position(is_last) {
        return Some(place + 1);
    }
    let is_plural = last.starts_with(char::is_numeric) && last.ends_with('s');
    number_in(text).filter(|_| is_plural || is_numbered(text, FACES) || has(text, COUNTS))
}
