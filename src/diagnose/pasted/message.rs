//! What stands around a formula in a chat message: a command, `[[ ]]`, `adv` and a comment.

use super::formula::Formula;
use super::reader::Reader::{self, Avrae, DiceMaiden, Foundry, Roll20};
use super::reader::Reading;
use super::{MAX_ROLL, arithmetic};
use crate::lang::syntax::ast::Selection;
use crate::lang::syntax::remark::is_remark;
use crate::lang::syntax::scanner::{ACCEPTED_COMMANDS, Scanner};

const TOOLS: &[Reader] = &[Foundry, Roll20, Avrae, DiceMaiden];

/// Each command with the tools that have it.
const COMMANDS: [(&[&str], &[Reader]); 5] = [
    (&["/r", "/roll"], &[Foundry, Roll20, DiceMaiden]),
    (&["/gmroll"], &[Foundry, Roll20]),
    (&["/gr"], &[Roll20]),
    (
        &["/gmr", "/br", "/broll", "/blindroll", "/sr", "/selfroll", "/pr", "/publicroll"],
        &[Foundry],
    ),
    (&["!r", "!roll", "!rr", "!rrr"], &[Avrae]),
];

/// One line that may be a roll from another tool.
pub(crate) struct Message<'a> {
    /// In lower case; empty if there is none.
    command: &'static str,
    /// The tools that it may come from.
    pub tools: &'static [Reader],
    /// Its command is one that a program cannot have, or stands inside the `[[ ]]`.
    has_foreign_command: bool,
    /// It is in `[[ ]]`.
    pub is_inline: bool,
    /// All that follows the command and the `[[`.
    pub body: &'a str,
}

impl<'a> Message<'a> {
    pub fn new(text: &'a str) -> Option<Self> {
        let body = text.trim();
        if body.len() > MAX_ROLL || body.contains('\n') {
            return None;
        }
        let mut message =
            Self { command: "", tools: TOOLS, has_foreign_command: false, is_inline: false, body };
        message.take_command();
        // After a command, `[[ ]]` may also be one operand of the formula.
        let is_whole = body.ends_with("]]") && body.matches("[[").count() == 1;
        if let Some(inside) = message.body.strip_prefix("[[")
            && (is_whole || !message.has_command())
        {
            message.is_inline = true;
            message.body = inside.trim_start();
            message.take_command();
        }
        Some(message)
    }

    fn take_command(&mut self) {
        let mut scan = Scanner::over(self.body);
        if !scan.eat("/") && !scan.eat("!") {
            return;
        }
        let word = &self.body[..1 + scan.take_while(char::is_alphabetic).len()];
        for (commands, tools) in COMMANDS {
            if let Some(command) = commands.iter().find(|known| known.eq_ignore_ascii_case(word)) {
                (self.command, self.tools) = (command, tools);
                self.has_foreign_command = self.is_inline || !ACCEPTED_COMMANDS.contains(command);
                self.body = scan.rest().trim_start();
            }
        }
    }

    pub fn has_command(&self) -> bool {
        !self.command.is_empty()
    }

    /// `None` if the reader would refuse the message.
    pub fn read(&self, reader: Reader) -> Option<Reading> {
        let (mut body, advantage) = take_advantage(self.body, reader);
        let is_bare_command = body.is_empty() && self.tools == [Avrae];
        if is_bare_command {
            body.push_str("1d20");
        }
        let mut formula = Formula::new(Scanner::over(&body), reader);
        formula.advantage = advantage;
        if is_bare_command {
            formula.reading.choose("roll a d20");
        }
        if self.has_foreign_command && !self.repeats() {
            formula.reading.choose(format!("leave out `{}`", self.command));
        }
        let mut text = self.formula(&mut formula)?;
        let Formula { mut scan, mut reading, advantage: unused, .. } = formula;
        if let Some(keep) = unused {
            text = self.without_d20(text, keep, &mut reading)?;
        }
        if self.is_inline {
            scan.take_while(|c| c == ' ');
            scan.eat("]]").then_some(())?;
        }
        text += &comment(scan.rest(), &mut reading)?;
        reading.text = text;
        if reader == DiceMaiden {
            // Too little is known of it to name it for a roll that any tool might read so.
            reading.has_telltale = reading.has_spaced_part || !reading.differences.is_empty();
            return (reading.has_telltale && !self.is_inline).then_some(reading);
        }
        Some(reading)
    }

    /// Dice Maiden's reading, if the message has its spaces.
    pub fn spaced_reading(&self) -> Option<Reading> {
        let reading = self.read(DiceMaiden).filter(|_| self.tools.contains(&DiceMaiden))?;
        (reading.has_spaced_part && reading.is_complete()).then_some(reading)
    }

    fn repeats(&self) -> bool {
        matches!(self.command, "!rr" | "!rrr")
    }

    /// The formula, with the repetition that Avrae's `!rr` and `!rrr` ask for.
    fn formula(&self, formula: &mut Formula<'_>) -> Option<String> {
        let times = if self.repeats() { Some(formula.spaced_number()?) } else { None };
        let node = formula.comparison()?;
        let roll = arithmetic::total(&node, &mut formula.reading);
        let Some(times) = times else { return Some(roll) };
        if self.command == "!rr" {
            formula.reading.choose(format!("add up {times} rolls"));
            return Some(format!("{times} of ({roll})"));
        }
        let target = formula.spaced_number()?;
        formula.reading.choose(format!("count how many of {times} rolls reach {target}"));
        Some(format!("count({times} of ({roll}) >= {target})"))
    }

    /// What becomes of a roll with `adv` or `dis` that has no d20 to take it.
    fn without_d20(&self, roll: String, keep: Selection, reading: &mut Reading) -> Option<String> {
        if reading.reader != Avrae {
            let (function, which) =
                if keep == Selection::KeepHighest { ("max", "higher") } else { ("min", "lower") };
            reading.choose(format!("keep the {which} of two whole rolls"));
            return Some(format!("{function}({roll}, {roll})"));
        }
        // Only a message that is plainly Avrae's may lose the word.
        if !self.has_command() {
            return None;
        }
        reading.is_surprising = true;
        reading.choose("roll just once, since only a leading d20 takes `adv` or `dis`");
        Some(roll)
    }
}

/// The text without its first word for advantage or disadvantage, and the die that this keeps.
fn take_advantage(text: &str, reader: Reader) -> (String, Option<Selection>) {
    let mut words: Vec<&str> = text.split(' ').collect();
    for index in 0..words.len() {
        let word = match reader {
            Avrae => words[index].to_owned(),
            // Only Avrae looks inside comments.
            Reader::Guess { .. } if words[index].starts_with('#') => break,
            Reader::Guess { .. } => words[index].to_lowercase(),
            _ => break,
        };
        let keep = match word.as_str() {
            "adv" => Selection::KeepHighest,
            "dis" => Selection::KeepLowest,
            "advantage" if reader != Avrae => Selection::KeepHighest,
            "disadvantage" | "disadv" if reader != Avrae => Selection::KeepLowest,
            _ => continue,
        };
        let follows_with = index > 0 && words[index - 1].eq_ignore_ascii_case("with");
        words.drain(index - usize::from(follows_with)..=index);
        return (words.join(" ").trim().to_owned(), Some(keep));
    }
    (text.to_owned(), None)
}

/// What follows the formula, as a comment of this language.
fn comment(rest: &str, reading: &mut Reading) -> Option<String> {
    let is_spaced = rest.starts_with(' ');
    let rest = rest.trim();
    if rest.is_empty() || rest == "#" {
        return Some(String::new());
    }
    if is_spaced && rest.starts_with('#') {
        return Some(format!(" {rest}"));
    }
    if let Some(words) = rest.strip_prefix('!').map(str::trim_start)
        && reading.reader == DiceMaiden
        && is_spaced
        && (words.starts_with(char::is_alphabetic) || rest.starts_with("! ") && has_a_word(words))
    {
        reading.has_spaced_part = true;
        reading.choose("make the remark a comment");
        return Some(format!(" # {words}"));
    }
    let (words, is_comment) = match rest.strip_prefix('#') {
        Some(words) => (words.trim_start(), true),
        None => (rest, is_spaced && !matches!(reading.reader, Foundry | DiceMaiden)),
    };
    let (remark, _) = words.split_once(" #").unwrap_or((words, ""));
    if is_comment && is_remark(remark) {
        reading.choose("make the remark a comment");
        return Some(format!(" # {words}"));
    }
    if reading.reader == Avrae && !is_spaced {
        reading.drops_text = true;
        reading.differ(format!("take `{rest}` for a comment"));
        return Some(String::new());
    }
    None
}

/// Whether a text has more letters in a row than any modifier has.
fn has_a_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|letters| letters.chars().count() > 3)
}
