//! Dice terms, groups and labels.

use std::sync::Arc;

use super::Parser;
use crate::base::fault::{Fault, Result, Span};
use crate::die::faces::Faces;
use crate::die::weight::Weight;
use crate::lang::syntax::ast::{Ast, Base, Die, Stage, Syntax, Term};
use crate::lang::syntax::scanner::{Scanner, starts_with_die};

impl Parser<'_> {
    /// A dice term, from its `d` on.
    pub(super) fn dice(&mut self, count: Option<Ast>) -> Result<Ast> {
        let start = count.as_ref().map_or(self.scan.here(), |count| count.span);
        self.scan.advance(1);
        let die = self.die(start)?;
        let modifiers = self.modifiers(start)?;
        let term = Term { base: Base::Dice(count.map(Box::new), die), modifiers };
        Ok(self.node(Syntax::Term(Box::new(term)), self.scan.since(start)))
    }

    fn die(&mut self, term: Span) -> Result<Die> {
        if self.scan.eat("w{") {
            return self.weights(term);
        }
        if self.scan.eat("{") {
            return self.listed_faces(term);
        }
        if self.scan.sees("(") {
            return Ok(Die::Computed(Box::new(self.parenthesized()?)));
        }
        let (first, last) = if self.scan.eat("%") {
            (1, 100)
        } else if self.scan.eat("f") {
            (-1, 1)
        } else {
            (1, self.sides(term)?)
        };
        if self.scan.eat("{") {
            return self.reweighted(term, first, last);
        }
        Ok(if first == 1 {
            Die::Sides(last)
        } else {
            Die::Numbers(Arc::new(Faces::fair(first, 3)))
        })
    }

    fn sides(&mut self, term: Span) -> Result<i64> {
        let start = self.scan.here();
        let zeros = { self.scan }.digits().len();
        match self.scan.integer()? {
            0 => {
                let digits = self.scan.since(start);
                let fault = Fault::invalid(self.scan.since(term), "a die needs at least one side")
                    .otherwise("the smallest die is `d1`");
                Err(match zeros {
                    1 => fault.rewrite("for the smallest die", digits, "1").rewrite(
                        "for a die that shows 0 to 9",
                        digits,
                        "{0..9}",
                    ),
                    2 => fault.rewrite("for percentile dice", digits, "100"),
                    _ => {
                        let sides = format!("1{}", "0".repeat(zeros));
                        fault.rewrite(format!("for {sides} sides"), digits, sides)
                    }
                })
            }
            sides => Ok(sides),
        }
    }

    /// The modifiers of a group whose items have been read.
    pub(super) fn group(&mut self, open: Span, items: Vec<Ast>) -> Result<Ast> {
        let modifiers = self.modifiers(open)?;
        let span = self.scan.since(open);
        if let Some((_, at)) =
            modifiers.iter().find(|(modifier, _)| modifier.stage() < Stage::Select)
        {
            return Err(Fault::syntax(*at, "a group can only keep, drop or count its items")
                .help("put this modifier on the dice inside the group"));
        }
        if let [item] = &items[..] {
            return Err(self.group_of_one(span, item, !modifiers.is_empty()));
        }
        Ok(self.node(Syntax::Term(Box::new(Term { base: Base::Group(items), modifiers })), span))
    }

    fn group_of_one(&self, span: Span, item: &Ast, is_modified: bool) -> Fault {
        let message = "a group of one item means its dice in some tools and its total in others";
        let fault = Fault::ambiguous(span, message)
            .in_term(span)
            .otherwise("for the dice, use `pool` with `highest`, `lowest` or `count`")
            .otherwise("for the total, use parentheses");
        if is_modified {
            return fault;
        }
        fault.rewrite("for the total", span, format!("({})", self.scan.text(item.span)))
    }

    /// The fault of a `d` with no sides after it. The cursor is at the `d`, after its count.
    pub(super) fn no_sides(&self, count: Span) -> Fault {
        let mut after = self.scan;
        let fault = Fault::syntax(count.to(after.advance(1)), "this die has no sides");
        let (start, name) = (after.here(), after.peek_word());
        if after.eat("[") {
            let fault = fault.otherwise("faces go in braces, as in `d{2, 4, 8}`");
            let faces = format!("{{{}}}", after.take_while(|c| c != ']' && c != '\n'));
            after.eat("]");
            return fault.rewrite("for a die with these faces", after.since(start), faces);
        }
        let Some(def) = self.defs.iter().find(|def| self.scan.text(def.name) == name) else {
            let fault =
                fault.otherwise("write them right after the `d`; a name goes in parentheses");
            after.take_while(|c| c == ' ');
            if after.at_digit() {
                return fault.rewrite("for one dice term", after.since(start), "");
            }
            return if self.declared.contains(name) {
                with_sides(fault, name, after)
            } else {
                fault
            };
        };
        let body = self.scan.text(def.body.span);
        let has_dice = body.char_indices().any(|(at, _)| starts_with_die(&body[at..]));
        if !has_dice && def.footprint.mentions.is_empty() {
            return with_sides(fault, name, after);
        }
        let label = format!("to roll `{name}` {} times", self.scan.text(count));
        fault
            .rewrite(label, self.scan.ahead(1), " of ")
            .otherwise("to roll a `def` several times, use `of`")
    }

    /// Skips a label such as `[fire]` after dice or a literal.
    pub(super) fn label(&mut self, owner: &Ast) -> Result<()> {
        let mut scan = self.scan;
        scan.take_while(|c| c == ' ');
        let open = scan.here();
        if !scan.eat("[") {
            return Ok(());
        }
        let content = scan.take_while(|c| !matches!(c, '[' | ']' | '\n'));
        if !scan.eat("]") {
            return Err(Fault::syntax(open.to(scan.here()), "this label has no closing `]`"));
        }
        let weights =
            content.split([',', '/']).all(|part| Weight::from_decimal(part.trim()).is_some());
        if weights || !content.chars().any(char::is_alphabetic) {
            let term = self.scan.text(owner.span);
            let count = &term[..term.find(['d', 'D']).unwrap_or(0)];
            let fault = Fault::ambiguous(
                scan.since(open),
                "a label needs a letter, and this one looks like weights",
            )
            .otherwise("weights go in `dw{...}`, and faces in `d{...}`");
            let is_plain_dice =
                matches!(&owner.kind, Syntax::Term(term) if term.modifiers.is_empty());
            if !is_plain_dice {
                return Err(fault);
            }
            let whole = scan.since(owner.span);
            return Err(fault
                .rewrite("for a loaded die", whole, format!("{count}dw{{{content}}}"))
                .rewrite("for a die with these faces", whole, format!("{count}d{{{content}}}")));
        }
        self.scan = scan;
        Ok(())
    }
}

/// Proposes that the name at the cursor is a number of sides.
fn with_sides(fault: Fault, name: &str, at: Scanner<'_>) -> Fault {
    fault.rewrite(
        format!("for dice with `{name}` sides"),
        at.ahead(name.len()),
        format!("({name})"),
    )
}
