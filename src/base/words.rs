//! Wording that errors, notes and reports share.

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn listed(phrases: &[impl AsRef<str>]) -> String {
    let phrases: Vec<&str> = phrases.iter().map(AsRef::as_ref).collect();
    match phrases.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => phrases.concat(),
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn closest<'c>(
    word: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<&'c str> {
    const LONGEST: usize = 64;
    let lower = word.to_lowercase();
    let scored = candidates
        .into_iter()
        .filter(|candidate| {
            word.len() <= LONGEST && candidate.len() <= LONGEST && *candidate != word
        })
        .map(|candidate| {
            (strsim::damerau_levenshtein(&lower, &candidate.to_lowercase()), candidate)
        });
    scored.min().filter(|&(distance, _)| distance <= word.len() / 3).map(|(_, candidate)| candidate)
}

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}
