//! What to say about text that stands where a statement should end, or an operand begin.

use super::{Parser, modifier, phrases};
use crate::base::fault::{Fault, Span};
use crate::base::words::closest;
use crate::lang::syntax::ast::{Statement, Syntax};
use crate::lang::syntax::remark::is_remark;
use crate::lang::syntax::scanner::{self, Scanner};

const FROM_A_SHEET: &str =
    "a value from a character sheet needs its number in its place, or a name that you set";
const ADVANTAGE: [&str; 4] = ["adv", "dis", "advantage", "disadvantage"];

impl Parser<'_> {
    pub(super) fn stray_text(&self, statement: &Statement) -> Fault {
        let next = self.upcoming();
        let mut fault = next.expected("an operator or the end of the statement");
        let gap = self.scan.here().to(next.here());
        if let Some(term) = self.last_term.filter(|term| term.end == gap.end) {
            fault = fault.in_term(term);
        }
        let expr = if let Statement::Expr(expr) = statement { Some(expr.span) } else { None };
        let is_name = matches!(statement, Statement::Expr(it) if matches!(it.kind, Syntax::Name));
        let run = |sign: char| next.ahead({ next }.take_while(|c| c == sign).len());
        match next.peek() {
            Some('#') => self.unspaced_hash(fault, expr, next),
            Some('=') if next.sees("=>") => fault.rewrite("for at least", next.ahead(2), ">="),
            Some('=') if next.sees("=<") => fault.rewrite("for at most", next.ahead(2), "<="),
            Some('=') => fault
                .rewrite("to test for equality", run('='), "==")
                .otherwise("to compare, write `==`"),
            Some('&') if next.sees("&{") => {
                fault.help("Roll20's `&{...}` only changes the display, so leave it out")
            }
            Some('&') => self.as_keyword(fault, "to require both", run('&'), "and"),
            Some('|') => self.as_keyword(fault, "to require either", run('|'), "or"),
            Some('.') if next.sees("..") => {
                fault.help("a range is no value: write `pool(1..6)` for one die of each, or `d{1..6}` to roll one")
            }
            Some('?') => fault.help("write `if condition { a } else { b }`"),
            Some(',') => fault.help("for several results, write `output a; output b`"),
            Some(':') if is_name => {
                fault.help("a record is written `(a: 1, b: 2)`, and a named result `output \"a\": d6`")
            }
            Some('^') => fault.help("there are no powers: multiply, as in `x * x`"),
            Some('[') if next.sees("[[") => fault.help("give each `[[ ]]` as a roll of its own"),
            Some('[') => {
                fault.otherwise("a label holds a letter and follows dice or a number: `2d6[fire]`")
            }
            _ => self.stray_word(fault, expr, gap),
        }
    }

    /// Proposes `keyword` for `sign`, with spaces where it has none.
    fn as_keyword(&self, fault: Fault, label: &str, sign: Span, keyword: &str) -> Fault {
        let mut after = self.upcoming();
        after.advance(self.scan.text(sign).len());
        after.take_while(|c| c == ' ');
        fault
            .rewrite(label, after.since(self.scan.here()), format!(" {keyword} "))
            .otherwise(format!("write `{keyword}`"))
    }

    fn unspaced_hash(&self, fault: Fault, expr: Option<Span>, mut next: Scanner<'_>) -> Fault {
        let hash = next.advance(1);
        let after = next.take_while(|c| c != '\n');
        if is_remark(after.trim()) {
            return fault.rewrite("to make the remark a comment", hash, " #");
        }
        let fault = fault.otherwise("a comment needs a space before its `#`");
        let Some(times) = expr.filter(|&expr| self.scan.text(expr).parse::<u64>().is_ok()) else {
            return fault;
        };
        let roll = after.split([';', '#']).next().unwrap_or(after).trim_end();
        let span = Span { start: hash.start, end: hash.end + roll.len() as u32 };
        let label = format!("to add up {} rolls", self.scan.text(times));
        fault.rewrite(label, span, format!(" of ({roll})"))
    }

    /// `gap` is the space between the statement and the word.
    fn stray_word(&self, fault: Fault, expr: Option<Span>, gap: Span) -> Fault {
        let next = self.upcoming();
        let word = next.peek_word();
        let follows_dice = self.last_term.is_some_and(|term| term.end == gap.start);
        let follows_number = self.scan.previous().is_some_and(|c| c.is_ascii_digit());
        if scanner::starts_with_die(next.rest()) {
            let fault = fault.otherwise(
                "join dice with `+`; a computed count goes in parentheses, as in `(n)d6`",
            );
            let is_count = follows_number && !follows_dice;
            return if is_count { fault.rewrite("for one dice term", gap, "") } else { fault };
        }
        if next.sees("x") && word[1..].chars().all(|c| c.is_ascii_digit()) {
            let fault = fault.otherwise("to multiply, write `*`");
            let fault = fault.rewrite("to multiply", next.ahead(1), "*");
            let Some(expr) = expr else { return fault };
            let mut end = next;
            let after = end.take_while(|c| !"\n;#".contains(c))[1..].trim_end();
            let before = self.scan.text(expr);
            let (times, roll) = match (before.parse::<u64>(), after.trim().parse::<u64>()) {
                (Ok(times), Err(_)) => (times, after.trim()),
                (Err(_), Ok(times)) => (times, before),
                _ => return fault,
            };
            let span = expr.to(next.ahead(1 + after.len()));
            return fault.rewrite(
                format!("to add up {times} rolls"),
                span,
                format!("{times} of ({roll})"),
            );
        }
        if modifier::looks_like_one(next) && gap.start == gap.end && !follows_dice {
            return fault
                .otherwise("only dice, and a group such as `{d6, d8}`, take modifiers")
                .otherwise("other pools take functions, as in `highest(2, p)` or `count(p >= 5)`");
        }
        if modifier::looks_like_one(next) {
            let fault = fault.otherwise("a modifier follows its dice directly, with no space");
            return if follows_dice { fault.rewrite("to modify the dice", gap, "") } else { fault };
        }
        if ADVANTAGE.iter().any(|known| known.eq_ignore_ascii_case(word)) {
            return fault.otherwise("to roll twice and keep one, use `kh1`, `kl1`, `max` or `min`");
        }
        if let Some(expr) = expr
            && let Some(keyword) = closest(self.scan.text(expr), scanner::keywords())
            && self.scan.text(expr).len() > 2
        {
            let fault = fault.otherwise(format!("did you mean `{keyword}`?"));
            return fault.rewrite(format!("if you meant `{keyword}`"), expr, keyword);
        }
        let fault = phrases::propose(fault, next, follows_dice.then_some(gap));
        let line = { next }.take_while(|c| c != '\n');
        let (remark, _) = line.split_once(" #").unwrap_or((line, ""));
        let fault = fault.otherwise(
            "write what changes the roll with operators and modifiers; a mere remark goes after `#`",
        );
        if gap.start < gap.end && is_remark(remark) && !self.declared.contains(word) {
            return fault.rewrite("to make the remark a comment", next.here(), "# ");
        }
        fault
    }

    pub(super) fn missing_operand(&self) -> Fault {
        let fault = self.scan.expected("dice, a number or a name");
        let mut after = self.scan;
        if after.eat("?{") {
            return self.query(fault, after);
        }
        match after.peek() {
            Some('\'') => {
                let fault = fault.otherwise("a text goes in double quotes");
                after.advance(1);
                let text = after.take_while(|c| c != '\'' && c != '\n');
                if !after.eat("'") {
                    return fault;
                }
                fault.rewrite("for a text", after.since(self.scan.here()), format!("\"{text}\""))
            }
            Some('!' | '/') if after.sees("!r") || after.sees("/r") => {
                fault.otherwise("a chat command can only start the program, so leave it out")
            }
            // No rewrite, since `not` takes a whole comparison and `!` only its left side.
            Some('!') => fault.otherwise("write `not`"),
            Some('[') if after.sees("[[") => {
                fault.otherwise("write parentheses for the inner `[[ ]]`")
            }
            Some('[') => fault.otherwise("functions take parentheses, as in `highest(3, 4d6)`"),
            Some('*') if after.previous() == Some('*') => {
                fault.help("there are no powers: multiply, as in `x * x`")
            }
            Some('@' | '%') => fault.help(FROM_A_SHEET),
            Some('&') => fault.help("Roll20's `&{...}` only changes the display, so leave it out"),
            _ => fault,
        }
    }

    /// Roll20's `?{prompt|default}`. `after` is at the prompt.
    fn query(&self, fault: Fault, mut after: Scanner<'_>) -> Fault {
        let fault =
            fault.otherwise("a query needs its answer in its place, or a name that you set");
        let query = after.take_while(|c| c != '}' && c != '\n');
        match query.split_once('|') {
            Some((prompt, default)) if default.trim().parse::<u64>().is_ok() && after.eat("}") => {
                let rest = after.take_while(|_| true);
                let answered =
                    format!("{}{}", default.trim(), answered(rest, prompt, default.trim()));
                fault.rewrite(
                    "to take the query's default",
                    after.since(self.scan.here()),
                    answered,
                )
            }
            _ => fault,
        }
    }
}

/// The text with the answer in place of each query with this prompt, since they all share it.
fn answered(text: &str, prompt: &str, answer: &str) -> String {
    let mut parts = text.split("?{");
    let mut answered = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}') {
            Some((query, rest)) if query.split('|').next() == Some(prompt) => {
                answered += &format!("{answer}{rest}");
            }
            _ => answered += &format!("?{{{part}"),
        }
    }
    answered
}
