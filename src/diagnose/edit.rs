//! The one replacement that turns a text into another.

use std::ops::Range;

#[derive(PartialEq)]
pub(super) struct Edit {
    pub range: Range<usize>,
    pub replacement: String,
}

impl Edit {
    /// The smallest edit that splits no dice term, and no sign such as `<=`.
    pub fn between(old: &str, new: &str) -> Self {
        let is_in_word = |c: char| c.is_alphanumeric() || "<>=!".contains(c);
        let same_start = common_length(old.chars(), new.chars());
        let (old_rest, new_rest) = (&old[same_start..], &new[same_start..]);
        let same_end = common_length(old_rest.chars().rev(), new_rest.chars().rev());
        let start = old[..same_start].trim_end_matches(is_in_word).len();
        let kept = old[old.len() - same_end..].trim_start_matches(is_in_word).len();
        Self { range: start..old.len() - kept, replacement: new[start..new.len() - kept].into() }
    }

    /// Whether some bytes of the old text overlap or adjoin those that are replaced.
    pub fn covers(&self, old: Range<usize>) -> bool {
        old.start <= self.range.end && self.range.start <= old.end
    }

    /// Whether some bytes of the edited text overlap or adjoin the replacement.
    pub fn touches(&self, edited: Range<usize>) -> bool {
        edited.start <= self.range.start + self.replacement.len() && self.range.start <= edited.end
    }
}

fn common_length(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
