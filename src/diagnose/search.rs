//! Finds the ways to mend a text, by following each proposal until no fault is left.

use super::edit::Edit;
use super::pasted::{self, Message, Reader, Reading};
use super::trial::{Trials, Verdict};
use crate::base::fault::Fault;
use crate::base::words::listed;
use crate::lang::source::Source;

const MAX_REWRITES: usize = 6;
const MAX_EDITS: usize = 64;

/// A text after some edits.
#[derive(Clone, Default)]
pub(super) struct Mend {
    pub text: String,
    /// What the edits mean, such as "to reroll once".
    meanings: Vec<String>,
    /// The tools that read the original just so.
    tools: Vec<&'static str>,
    open_names: Vec<String>,
    edits: usize,
    /// Who has read the foreign spellings so far, and so reads the rest.
    reader: Option<Reader>,
    /// Each kind of fault so far, with the proposal that was taken for it.
    answers: Vec<(String, usize)>,
}

impl Mend {
    pub fn label(&self) -> String {
        let mut phrases = Vec::new();
        // "to reroll once and explode on 6" needs no second "to".
        let mut follows_to = false;
        for meaning in &self.meanings {
            phrases.push(if follows_to { meaning.trim_start_matches("to ") } else { meaning });
            follows_to = meaning.starts_with("to ");
        }
        let mut label = listed(&phrases);
        if !self.tools.is_empty() {
            label += &format!(", as in {}", listed(&self.tools));
        }
        if !self.open_names.is_empty() {
            let names: Vec<_> = self.open_names.iter().map(|name| format!("`{name}`")).collect();
            label += &format!(", given a value for {}", listed(&names));
        }
        label
    }

    fn edited(&self, text: String, meanings: impl IntoIterator<Item = String>) -> Self {
        let mut next = Self {
            text,
            meanings: self.meanings.clone(),
            edits: self.edits + 1,
            reader: self.reader,
            answers: self.answers.clone(),
            ..Self::default()
        };
        for meaning in meanings {
            if !next.meanings.contains(&meaning) {
                next.meanings.push(meaning);
            }
        }
        next
    }

    fn read_as(&self, reading: &Reading, text: String) -> Self {
        let meanings = reading.choices.iter().map(|choice| format!("to {choice}"));
        let mut next = self.edited(text, meanings);
        next.reader = Some(reading.reader);
        // After any other edit, the text is no longer what the tool would be given.
        next.tools.extend(reading.reader.tool().filter(|_| self.edits == 0));
        next
    }

    /// The text without its command, spaces and letter case, to tell repeats by.
    fn essence(&self) -> String {
        let roll = Message::new(&self.text).map_or(&*self.text, |message| message.body);
        roll.trim_end_matches(']').replace(' ', "").to_lowercase()
    }
}

pub(super) struct Search<'a> {
    trials: Trials<'a>,
    /// The texts that compile.
    pub mended: Vec<Mend>,
    /// Labelled edits that mend the first fault, but are not known to leave none.
    pub partial: Vec<(String, Edit)>,
}

impl<'a> Search<'a> {
    pub fn run(trials: Trials<'a>, source: &Source, fault: &Fault) -> Self {
        let mut search = Self { trials, mended: Vec::new(), partial: Vec::new() };
        for mend in proposals(&Mend::default(), source, fault) {
            let (label, edit) = (mend.label(), Edit::between(source.text(), &mend.text));
            let fault_left = search.follow(mend);
            let is_no_better = fault_left.is_some_and(|range| edit.touches(range));
            let is_at_fault = fault.span().is_some_and(|span| edit.covers(source.range(span)));
            if is_at_fault
                && !is_no_better
                && search.partial.iter().all(|(_, known)| *known != edit)
            {
                search.partial.push((label, edit));
            }
        }
        search
    }

    /// Keeps the text if it compiles, or else mends it further and gives the place of its fault.
    fn follow(&mut self, mut mend: Mend) -> Option<std::ops::Range<usize>> {
        match self.trials.run(&mend.text) {
            Verdict::Valid { open_names } => {
                mend.open_names = open_names;
                self.keep(mend);
                None
            }
            Verdict::Faulty(fault, source) => {
                if mend.edits < MAX_EDITS {
                    for next in proposals(&mend, &source, &fault) {
                        self.follow(next);
                    }
                }
                fault.span().map(|span| source.range(span))
            }
            Verdict::Unknown => None,
        }
    }

    fn keep(&mut self, mend: Mend) {
        let essence = mend.essence();
        if let Some(same) = self.mended.iter_mut().find(|known| known.essence() == essence) {
            same.tools.extend(mend.tools);
        } else if self.mended.len() < MAX_REWRITES {
            self.mended.push(mend);
        }
    }
}

/// The next edits to try on a text that has `fault`.
fn proposals(mend: &Mend, source: &Source, fault: &Fault) -> Vec<Mend> {
    // Where Dice Maiden's spaces are in use, joining the pieces up would give them other meanings.
    if mend.edits == 0
        && let Some(reading) = Message::new(source.text()).and_then(|it| it.spaced_reading())
    {
        return vec![mend.read_as(&reading, reading.text.clone())];
    }
    let answered = mend.answers.iter().find(|(message, _)| message == fault.message());
    let mut all = if answered.is_none() { readings(mend, source, fault) } else { Vec::new() };
    if mend.reader.is_some() && !all.is_empty() {
        return all;
    }
    for (index, proposal) in fault.proposals().enumerate() {
        if answered.is_some_and(|&(_, answer)| answer != index) || !source.holds(proposal.span) {
            continue;
        }
        let mut text = source.text().to_owned();
        text.replace_range(source.range(proposal.span), &proposal.replacement);
        if text != source.text() {
            let mut next = mend.edited(text, [proposal.label.clone()]);
            next.answers.push((fault.message().to_owned(), index));
            all.push(next);
        }
    }
    all
}

/// What other tools make of the whole text, or else what the term at fault may mean.
fn readings(mend: &Mend, source: &Source, fault: &Fault) -> Vec<Mend> {
    let text = source.text();
    let is_understood = fault.term().is_none() && fault.proposals().next().is_some();
    if mend.reader.is_none()
        && let Some(message) = Message::new(text)
        && (message.has_command() || !is_understood)
    {
        let readings = whole_readings(&message);
        if !readings.is_empty() {
            return readings.iter().map(|read| mend.read_as(read, read.text.clone())).collect();
        }
    }
    // The fault may be in a setting, and the term that uses it in the program.
    let Some(term) = fault.term().filter(|&term| source.holds(term)) else { return Vec::new() };
    let start = source.range(term).start;
    let readers = mend.reader.map_or_else(|| Reader::guesses(text), |reader| vec![reader]);
    let mut all = Vec::new();
    for reader in readers {
        if let Some((reading, length)) = pasted::read_term(&text[start..], reader)
            && is_worth_offering(&reading)
        {
            let text = format!("{}{}{}", &text[..start], reading.text, &text[start + length..]);
            all.push(mend.read_as(&reading, text));
        }
    }
    all
}

fn whole_readings(message: &Message<'_>) -> Vec<Reading> {
    let read = |readers: &[Reader]| -> Vec<Reading> {
        let readings = readers.iter().filter_map(|&reader| message.read(reader));
        readings.filter(is_worth_offering).collect()
    };
    let mut readings = read(message.tools);
    let is_settled = message.has_command() && readings.iter().any(|read| !read.is_surprising);
    if !is_settled {
        readings.extend(read(&Reader::guesses(message.body)));
    }
    if !message.has_command() {
        readings.sort_by_key(|read| read.is_surprising);
    }
    readings
}

fn is_worth_offering(reading: &Reading) -> bool {
    reading.is_complete() && !reading.choices.is_empty()
}
