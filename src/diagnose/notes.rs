//! Says how the tool that a roll comes from reads it, where that is not how it is read here.

use super::pasted::{Message, Reader, Reading};
use super::trial::{Trials, Verdict};
use crate::base::error::printable;
use crate::base::words::listed;
use crate::lang::check::MOST_NODES;

/// The notes on a valid program.
pub(crate) fn notes(text: &str) -> Vec<String> {
    let Some(message) = Message::new(text) else { return Vec::new() };
    let mut readings = likely_readings(&message);
    readings.retain(|reading| reading.gap.is_some() || !reading.differences.is_empty());
    by_tools(&readings, |reading| {
        if let Some(gap) = &reading.gap {
            return gap.clone();
        }
        let differences = listed(&reading.differences);
        match Trials::new(&[], MOST_NODES).run(&reading.text) {
            Verdict::Valid { .. } => format!("{differences}; for that, write `{}`", reading.text),
            _ => differences,
        }
    })
}

/// For a refused roll, what its tool does that no rewrite offers.
pub(super) fn unwritable_readings(message: &Message<'_>) -> Vec<String> {
    let mut readings = likely_readings(message);
    readings.retain(|reading| !reading.is_complete());
    by_tools(&readings, |reading| match &reading.gap {
        Some(gap) => gap.clone(),
        None => listed(&reading.differences),
    })
}

/// The readings of the tools that the message's command, brackets or spelling point to.
fn likely_readings(message: &Message<'_>) -> Vec<Reading> {
    let is_likely = |reading: &Reading| {
        message.has_command()
            || (message.is_inline && reading.reader == Reader::Roll20)
            || (reading.has_telltale && !reading.drops_text)
    };
    message.tools.iter().filter_map(|&tool| message.read(tool)).filter(is_likely).collect()
}

/// One sentence for each thing that some of the tools would do.
fn by_tools(readings: &[Reading], what: impl Fn(&Reading) -> String) -> Vec<String> {
    let mut all: Vec<(Vec<&str>, String)> = Vec::new();
    for reading in readings {
        let (tool, what) = (reading.reader.tool().unwrap_or_default(), what(reading));
        match all.iter_mut().find(|(_, known)| *known == what) {
            Some((tools, _)) => tools.push(tool),
            None => all.push((vec![tool], what)),
        }
    }
    all.iter().map(|(tools, what)| printable(&format!("{} would {what}", listed(tools)))).collect()
}
