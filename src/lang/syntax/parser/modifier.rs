//! Modifiers, and the spellings of them that other dice tools read in more than one way.

use super::Parser;
use crate::base::fault::{Fault, Result, Span};
use crate::lang::ops::{Compare, Test};
use crate::lang::syntax::ast::{Ast, Modifier, Stage, Syntax};
use crate::lang::syntax::modifiers::{Word, our_words};
use crate::lang::syntax::scanner::{Scanner, too_large};
use crate::lang::throw::Explosion;

/// Whether the next word is spelled like a modifier, such as `kh3`.
pub(super) fn looks_like_one(mut scan: Scanner<'_>) -> bool {
    let is_known = our_words().any(|(spelling, _)| scan.eat(spelling));
    is_known && !scan.peek().is_some_and(char::is_alphabetic)
}

impl Parser<'_> {
    /// Every modifier of the term that starts at `term`.
    pub(super) fn modifiers(&mut self, term: Span) -> Result<Vec<(Modifier, Span)>> {
        let modifiers = self.modifiers_in_order(term).map_err(|fault| fault.in_term(term))?;
        self.last_term = Some(self.scan.since(term));
        Ok(modifiers)
    }

    fn modifiers_in_order(&mut self, term: Span) -> Result<Vec<(Modifier, Span)>> {
        let mut modifiers: Vec<(Modifier, Span)> = Vec::new();
        while let Some((spelling, word)) = self.modifier_word()? {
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
            return Err(Fault::ambiguous(span, "this modifier is out of order")
                .otherwise("modifiers reroll, explode, clamp, keep, then count"));
        }
        Ok(modifiers)
    }

    fn modifier_word(&self) -> Result<Option<(&'static str, Word)>> {
        let mut after = self.scan;
        if after.eat("!=") && !after.sees("=") {
            // A comparison, which the checker may refuse; but no number is followed by a modifier.
            let number = after.digits();
            if !number.is_empty()
                && after.peek().is_some_and(|c| c.is_alphabetic() && !"dD".contains(c))
            {
                let fault =
                    Fault::ambiguous(self.scan.ahead(2), "`!=` after dice means \"is not\"");
                return Err(fault.otherwise(format!("to explode on {number}, leave out the `=`")));
            }
            return Ok(None);
        }
        if self.scan.sees("!ph") || self.scan.sees("!pl") {
            return Ok(Some(("!", Word::Explode(Explosion::Add))));
        }
        match our_words().find(|(spelling, _)| self.scan.sees(spelling)) {
            None if self.scan.peek().is_some_and(char::is_alphabetic) => {
                Err(self.scan.expected("a modifier").otherwise(
                    "the modifiers are ro, rr, !, !!, !p, !o, min, max, kh, kl, dh, dl, t and f",
                ))
            }
            found => Ok(found),
        }
    }

    fn modifier(&mut self, term: Span, word_span: Span, word: Word) -> Result<Modifier> {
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
                    let span = word_span.to(operand.span);
                    return Err(Fault::ambiguous(span, "`x` could multiply or explode")
                        .rewrite("to multiply", span, format!(" * {number}"))
                        .otherwise("write `*` to multiply, or `!` to explode"));
                }
                Modifier::Explode(style, self.test(term, Compare::Equal)?)
            }
            Word::EitherReroll => {
                let message = "`r` rerolls once in Foundry and until clear in Roll20";
                return Err(Fault::ambiguous(word_span, message)
                    .otherwise("write `ro` to reroll once, or `rr` to reroll until clear"));
            }
            Word::CountSuccesses => {
                let message = "`cs` counts successes in Foundry and only highlights dice in Roll20";
                return Err(Fault::ambiguous(word_span, message)
                    .otherwise("to count successes, write a last modifier such as `t>=5`"));
            }
        })
    }

    fn required_test(&mut self, term: Span, bare: Compare) -> Result<Test<Ast>> {
        self.test(term, bare)?.ok_or_else(|| {
            self.scan
                .expected("a face to test")
                .otherwise("follow it with a face, a test such as `<=2`, or a name in parentheses")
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
            return Err(self.bare_sign(sign));
        }
        Ok(self.operand()?.map(|value| Test { compare: bare, value }))
    }

    fn bare_sign(&mut self, sign: char) -> Fault {
        let start = self.scan.advance(1);
        let name = self.scan.peek_word();
        let computed = if self.scan.sees("(") {
            let open = self.scan.here();
            self.parenthesized().ok().map(|_| {
                let text = self.scan.text(self.scan.since(open));
                &text[1..text.len() - 1]
            })
        } else if name.starts_with(char::is_alphabetic) {
            self.scan.advance(name.len());
            Some(name)
        } else {
            self.scan.digits();
            None
        };
        let span = self.scan.since(start);
        let message = format!("a bare `{sign}` in a modifier includes the number in Roll20 only");
        let fault = Fault::ambiguous(span, message).otherwise(format!(
            "write `{sign}=` and a face that should match, or an expression in parentheses"
        ));
        let Some(value) = computed else { return fault };
        let next = if sign == '>' { '+' } else { '-' };
        fault.rewrite(format!("to include `{value}`"), span, format!("{sign}=({value})")).rewrite(
            format!("to leave out `{value}`"),
            span,
            format!("{sign}=(({value}) {next} 1)"),
        )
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
            let fault = fault.help("it follows with no space; a name or a sum goes in parentheses");
            let name = self.scan.peek_word();
            if name.is_empty() {
                return Err(fault);
            }
            return Err(fault.rewrite(
                "to use the name",
                self.scan.ahead(name.len()),
                format!("({name})"),
            ));
        };
        Ok(if negative {
            self.node(Syntax::Negate(Box::new(operand)), self.scan.since(start))
        } else {
            operand
        })
    }
}
