//! Reads the answer to a question.

use std::io::{self, BufRead, IsTerminal, Read};

use super::failure::{Failure, Outcome};

const LONGEST_ANSWER: u64 = 1024;

/// Has `say` put the question. `None` at the end of input.
pub fn ask(question: &str, say: &dyn Fn(&str) -> Outcome) -> Outcome<Option<String>> {
    let unreadable = |error| Failure::other(format!("cannot read the answer: {error}"));
    say(question)?;
    let (mut answer, mut input) = (Vec::new(), io::stdin().lock());
    let length =
        input.by_ref().take(LONGEST_ANSWER).read_until(b'\n', &mut answer).map_err(unreadable)?;
    if length as u64 == LONGEST_ANSWER && !answer.ends_with(b"\n") {
        input.skip_until(b'\n').map_err(unreadable)?;
    }
    // A terminal has echoed the line end; a pipe has not.
    if length == 0 || !input.is_terminal() {
        say("\n")?;
    }
    let answer = String::from_utf8_lossy(&answer);
    Ok((length > 0).then(|| answer.trim_start_matches('\u{feff}').trim().to_owned()))
}
