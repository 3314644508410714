//! Dice terms, groups and labels.

use std::sync::Arc;

use super::Parser;
use crate::die::faces::Faces;
use crate::die::weight::Weight;
use crate::lang::ast::{Ast, Base, Die, Modifier, Operator, Selection, Stage, Syntax, Term};
use crate::lang::ops::Binary;
use crate::lang::source::{Fault, Result, Span};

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
        let head = self.scan.text(self.scan.since(term));
        let zeros = { self.scan }.digits().len();
        match self.scan.integer()? {
            0 => {
                let fault = Fault::invalid(self.scan.since(term), "a die needs at least one side");
                Err(fault.help(match zeros {
                    1 => format!(
                        "the smallest die is `{head}1`; one that shows 0 to 9 is `{head}{{0..9}}`"
                    ),
                    _ => format!("for percentile dice, write `{head}1{}`", "0".repeat(zeros)),
                }))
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
            return Err(self.group_of_one(
                span,
                item,
                modifiers.first().map(|(modifier, _)| modifier),
            ));
        }
        Ok(self.node(Syntax::Term(Box::new(Term { base: Base::Group(items), modifiers })), span))
    }

    fn group_of_one(&self, span: Span, item: &Ast, modifier: Option<&Modifier>) -> Fault {
        let parts = match &item.kind {
            Syntax::Chain(first, rest)
                if rest.iter().all(|(operator, _)| *operator == Operator::Plain(Binary::Add)) =>
            {
                [&**first].into_iter().chain(rest.iter().map(|(_, part)| part)).collect()
            }
            _ => vec![item],
        };
        let texts: Vec<&str> = parts.iter().map(|part| self.scan.text(part.span)).collect();
        let pool = format!("pool({})", texts.join(", "));
        let rewrite = match modifier {
            Some(Modifier::Select(selection, k)) => {
                let written = self.scan.text(k.span);
                let k = if written.is_empty() { "1" } else { written };
                match selection {
                    Selection::KeepHighest => format!("highest({k}, {pool})"),
                    Selection::KeepLowest => format!("lowest({k}, {pool})"),
                    Selection::DropLowest => format!("let p = {pool}; highest(size(p) - {k}, p)"),
                    Selection::DropHighest => format!("let p = {pool}; lowest(size(p) - {k}, p)"),
                }
            }
            Some(Modifier::Success(test)) => {
                format!(
                    "count({pool} {} {})",
                    test.compare.symbol(),
                    self.scan.text(test.value.span)
                )
            }
            _ => pool,
        };
        Fault::ambiguous(
            span,
            "a group of one item means its dice in some tools and its total in others",
        )
        .help(format!("for the dice: `{rewrite}`"))
        .help(format!("for the total: `({})`", self.scan.text(item.span)))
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
            );
            return Err(fault
                .help(format!("for a loaded die: `{count}dw{{{content}}}`"))
                .help(format!("for a die with these faces: `{count}d{{{content}}}`")));
        }
        self.scan = scan;
        Ok(())
    }
}
