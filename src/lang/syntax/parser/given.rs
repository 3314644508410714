//! What to say about `x given y`, as it is written in a textbook.

use super::Parser;
use crate::base::fault::{Fault, Span};
use crate::lang::syntax::ast::Statement;
use crate::lang::syntax::scanner::{Scanner, starts_with_die};

const NAMES: [&str; 3] = ["roll", "dice", "thrown"];

impl Parser<'_> {
    /// `span` is that of the statement before the keyword.
    pub(super) fn trailing_given(&self, statement: &Statement, span: Span) -> Fault {
        let mut next = self.upcoming();
        let keyword = next.advance("given".len());
        let fault = Fault::syntax(keyword, "`given` is a statement of its own").otherwise(
            "name the roll, then give the condition: `let r = 2d6; given r > 4; output r`",
        );
        if !matches!(statement, Statement::Expr(_) | Statement::Output { .. }) {
            return fault.rewrite("to make it one", span.after(), ";");
        }
        let line = { next }.take_while(|c| !"\n;".contains(c));
        let line = line.split(" #").next().unwrap_or(line).trim_end();
        let whole = span.to(next.ahead(line.len()));
        let (value, condition) = (self.scan.text(span), line.trim_start());

        // Dice that are written twice would be rolled twice, and say nothing about each other.
        let terms = dice_terms(condition);
        if terms.is_empty() {
            return fault.rewrite(
                "to state it first",
                whole,
                format!("given {condition}; {value}"),
            );
        }
        let shared = dice_terms(value).into_iter().find(|term| terms.contains(term));
        let name = NAMES.into_iter().find(|name| !self.declared.contains(name));
        let (Some(term), Some(name)) = (shared, name) else { return fault };
        let (value, condition) = (renamed(value, term, name), renamed(condition, term, name));
        let label = format!("if `{term}` is the same roll on both sides");
        fault.rewrite(label, whole, format!("let {name} = {term}; given {condition}; {value}"))
    }
}

fn is_in_term(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_!%".contains(c)
}

/// The text in runs that could be a dice term, and the runs between them.
fn runs(text: &str) -> Vec<&str> {
    let (mut scan, mut runs) = (Scanner::over(text), Vec::new());
    while let Some(first) = scan.peek() {
        runs.push(scan.take_while(|c| is_in_term(c) == is_in_term(first)));
    }
    runs
}

fn dice_terms(text: &str) -> Vec<&str> {
    let is_term =
        |run: &&str| starts_with_die(run.trim_start_matches(|c: char| c.is_ascii_digit()));
    runs(text).into_iter().filter(is_term).collect()
}

fn renamed(text: &str, term: &str, name: &str) -> String {
    runs(text).into_iter().map(|run| if run == term { name } else { run }).collect()
}
