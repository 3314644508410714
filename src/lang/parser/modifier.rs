//! Modifiers, and the spellings of them that other dice tools read in more than one way.

use super::Parser;
use crate::lang::ast::{Ast, Modifier, Selection, Stage, Syntax};
use crate::lang::ops::{Compare, Test};
use crate::lang::scanner::{Scanner, too_large};
use crate::lang::source::{Fault, Result, Span};
use crate::lang::throw::Explosion;

#[derive(Clone, Copy)]
enum Word {
    RerollOnce,
    Reroll,
    Explode(Explosion),
    Min,
    Max,
    Select(Selection),
    Success,
    Failure,
    /// `r`, which tools disagree on.
    EitherReroll,
    /// `cs`, which counts successes in Foundry and only highlights them in Roll20.
    CountSuccesses,
}

/// Longer spellings come before the ones that they start with.
const WORDS: [(&str, Word); 24] = [
    ("ro", Word::RerollOnce),
    ("rr", Word::Reroll),
    ("r", Word::EitherReroll),
    ("!!", Word::Explode(Explosion::Compound)),
    ("!p", Word::Explode(Explosion::Penetrate)),
    ("!o", Word::Explode(Explosion::Once)),
    ("!", Word::Explode(Explosion::Add)),
    ("xo", Word::Explode(Explosion::Once)),
    ("x", Word::Explode(Explosion::Add)),
    ("e", Word::Explode(Explosion::Add)),
    ("min", Word::Min),
    ("mi", Word::Min),
    ("max", Word::Max),
    ("ma", Word::Max),
    ("kh", Word::Select(Selection::KeepHighest)),
    ("kl", Word::Select(Selection::KeepLowest)),
    ("k", Word::Select(Selection::KeepHighest)),
    ("dh", Word::Select(Selection::DropHighest)),
    ("dl", Word::Select(Selection::DropLowest)),
    ("d", Word::Select(Selection::DropLowest)),
    ("ph", Word::Select(Selection::DropHighest)),
    ("pl", Word::Select(Selection::DropLowest)),
    ("t", Word::Success),
    ("f", Word::Failure),
];

/// Whether the next word is spelled like a modifier, such as `kh3`.
pub(super) fn looks_like_one(mut scan: Scanner<'_>) -> bool {
    let is_known = WORDS.iter().any(|(spelling, _)| *spelling != "x" && scan.eat(spelling));
    is_known && !scan.peek().is_some_and(char::is_alphabetic)
}

impl<'a> Parser<'a> {
    /// Every modifier of the term that starts at `term`.
    pub(super) fn modifiers(&mut self, term: Span) -> Result<Vec<(Modifier, Span)>> {
        let base = self.scan.text(self.scan.since(term));
        let mut modifiers: Vec<(Modifier, Span)> = Vec::new();
        while let Some((spelling, word)) = self.modifier_word(term)? {
            let start = self.scan.advance(spelling.len());
            let modifier = self.modifier(term, start, word)?;
            modifiers.push((modifier, self.scan.since(start)));
        }
        let misplaced = modifiers.windows(2).find(|pair| {
            let (before, after) = (pair[0].0.stage(), pair[1].0.stage());
            before > after && (before, after) != (Stage::Select, Stage::Clamp)
        });
        let misplaced = misplaced.map(|pair| pair[1].1);
        modifiers.sort_by_key(|(modifier, _)| modifier.stage());
        if let Some(span) = misplaced {
            let ordered: String = modifiers.iter().map(|(_, span)| self.scan.text(*span)).collect();
            return Err(Fault::ambiguous(span, "this modifier is out of order").help(format!(
                "modifiers reroll, explode, clamp, keep, then count: `{base}{ordered}`"
            )));
        }
        Ok(modifiers)
    }

    fn modifier_word(&self, term: Span) -> Result<Option<(&'static str, Word)>> {
        let mut after = self.scan;
        if after.eat("!=") && !after.sees("=") {
            // A comparison, which the checker may refuse; but no number is followed by a modifier.
            let number = after.digits();
            if !number.is_empty()
                && after.peek().is_some_and(|c| c.is_alphabetic() && !"dD".contains(c))
            {
                let rewrite = format!(
                    "{}!{number}{}",
                    self.scan.text(self.scan.since(term)),
                    after.peek_word()
                );
                let fault =
                    Fault::ambiguous(self.scan.ahead(2), "`!=` after dice means \"is not\"");
                return Err(fault.help(format!("to explode on {number}: `{rewrite}`")));
            }
            return Ok(None);
        }
        if self.scan.sees("!ph") || self.scan.sees("!pl") {
            return Ok(Some(("!", Word::Explode(Explosion::Add))));
        }
        let mut words = WORDS.into_iter().chain([("cs", Word::CountSuccesses)]);
        match words.find(|(spelling, _)| self.scan.sees(spelling)) {
            None if self.scan.peek().is_some_and(char::is_alphabetic) => {
                Err(self.scan.expected("a modifier").help(
                    "the modifiers are ro, rr, !, !!, !p, !o, min, max, kh, kl, dh, dl, t and f",
                ))
            }
            found => Ok(found),
        }
    }

    fn modifier(&mut self, term: Span, word_span: Span, word: Word) -> Result<Modifier> {
        let before = self.scan.text(Span { start: term.start, end: word_span.start });
        let spelling = self.scan.text(word_span).to_ascii_lowercase();
        Ok(match word {
            Word::RerollOnce => Modifier::RerollOnce(self.required_test(term, Compare::Equal)?),
            Word::Reroll => Modifier::Reroll(self.required_test(term, Compare::Equal)?),
            Word::Success => Modifier::Success(self.required_test(term, Compare::AtLeast)?),
            Word::Failure => Modifier::Failure(self.required_test(term, Compare::Equal)?),
            Word::Min => Modifier::Min(self.signed_operand()?),
            Word::Max => Modifier::Max(self.signed_operand()?),
            Word::Select(selection) => {
                let count = self.operand()?;
                Modifier::Select(
                    selection,
                    count.unwrap_or(Ast { kind: Syntax::Number(1), span: self.scan.here() }),
                )
            }
            Word::Explode(style) if spelling == "e" => {
                Modifier::Explode(style, Some(self.required_test(term, Compare::Equal)?))
            }
            Word::Explode(style) => {
                if spelling == "x"
                    && let Some(operand) = self.operand()?
                {
                    let number = self.scan.text(operand.span);
                    let fault = Fault::ambiguous(
                        word_span.to(operand.span),
                        "`x` could multiply or explode",
                    );
                    return Err(fault.help(format!("to multiply: `{before} * {number}`")).help(
                        format!(
                            "to explode on {number}: `{before}!{number}{}`",
                            self.rest_of_term()
                        ),
                    ));
                }
                Modifier::Explode(style, self.test(term, Compare::Equal)?)
            }
            Word::EitherReroll => {
                let test = { self.scan }.take_while(|c| c.is_alphanumeric() || "<>=!".contains(c));
                let whole = term.to(self.scan.ahead(test.len()));
                return Err(Fault::ambiguous(
                    word_span,
                    "`r` rerolls once in Foundry and until clear in Roll20",
                )
                .rewrite("to reroll once", whole, format!("{before}ro{test}"))
                .rewrite(
                    "to reroll until clear",
                    whole,
                    format!("{before}rr{test}"),
                ));
            }
            Word::CountSuccesses => {
                let compare = self.scan.take_while(|c| "<>=".contains(c));
                let test = match (compare, self.scan.integer()?) {
                    (">", number) => number.saturating_add(1).to_string(),
                    (">=", number) => number.to_string(),
                    ("<", number) => format!("<={}", number.saturating_sub(1)),
                    ("<=", number) => format!("<={number}"),
                    (_, number) => format!("={number}"),
                };
                let message = "`cs` counts successes in Foundry and only highlights dice in Roll20";
                return Err(Fault::ambiguous(self.scan.since(word_span), message)
                    .help(format!("to count successes: `{before}t{test}`"))
                    .help(format!("for the total: `{before}`")));
            }
        })
    }

    fn rest_of_term(&self) -> &'a str {
        { self.scan }.take_while(|c| c.is_alphanumeric() || c == '!')
    }

    fn required_test(&mut self, term: Span, bare: Compare) -> Result<Test<Ast>> {
        self.test(term, bare)?.ok_or_else(|| {
            let written = self.scan.text(self.scan.since(term));
            self.scan
                .expected("a face to test")
                .help(format!("write `{written}1`, `{written}<=2`, or `{written}(n)` for a name"))
        })
    }

    /// `N`, which compares by `bare`; or `=N`, `<=N` or `>=N`.
    fn test(&mut self, term: Span, bare: Compare) -> Result<Option<Test<Ast>>> {
        if self.scan.sees("==") {
            return Ok(None);
        }
        let written = self.scan.text(self.scan.since(term));
        for (sign, compare) in
            [("<=", Compare::AtMost), (">=", Compare::AtLeast), ("=", Compare::Equal)]
        {
            if self.scan.eat(sign) {
                let total = |fault: Fault| {
                    fault.help(format!("to compare the total, put a space after `{written}`"))
                };
                return Ok(Some(Test { compare, value: self.signed_operand().map_err(total)? }));
            }
        }
        if let Some(sign @ ('<' | '>')) = self.scan.peek() {
            let start = self.scan.advance(1);
            let number = self.signed_operand().ok();
            let message =
                format!("a bare `{sign}` in a modifier includes the number in Roll20 only");
            let text = number.as_ref().map_or("N", |number| self.scan.text(number.span));
            let (step, operator) = if sign == '<' { (-1, '-') } else { (1, '+') };
            let strict = match number.as_ref().and_then(Ast::literal) {
                Some(number) => number.saturating_add(step).to_string(),
                None => format!("({text} {operator} 1)"),
            };
            let rest = self.rest_of_term();
            return Err(Fault::ambiguous(self.scan.since(start), message)
                .help(format!("to leave {text} out: `{written}{sign}={strict}{rest}`"))
                .help(format!("to include {text}: `{written}{sign}={text}{rest}`")));
        }
        Ok(self.operand()?.map(|value| Test { compare: bare, value }))
    }

    /// A whole number, or an expression in parentheses.
    fn operand(&mut self) -> Result<Option<Ast>> {
        if self.scan.sees("(") {
            return self.parenthesized().map(Some);
        }
        let start = self.scan.here();
        let digits = self.scan.digits();
        let span = self.scan.since(start);
        if digits.is_empty() {
            return Ok(None);
        }
        Ok(Some(self.node(Syntax::Number(digits.parse().map_err(|_| too_large(span))?), span)))
    }

    fn signed_operand(&mut self) -> Result<Ast> {
        let start = self.scan.here();
        let negative = !self.scan.eat("+") && self.scan.eat("-");
        let Some(operand) = self.operand()? else {
            let fault = self.scan.expected("a number");
            return Err(fault.help("it follows with no space; a name or a sum goes in parentheses"));
        };
        Ok(if negative {
            self.node(Syntax::Negate(Box::new(operand)), self.scan.since(start))
        } else {
            operand
        })
    }
}
