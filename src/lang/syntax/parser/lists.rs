//! Lists and records, the ways into them, and `for ...: item`.

use super::Parser;
use crate::base::fault::{Fault, Result, Span};
use crate::lang::syntax::ast::{Ast, Each, Selector, Syntax};
use crate::lang::syntax::scanner::Scanner;

impl<'a> Parser<'a> {
    pub(super) fn list_value(&mut self) -> Result<Ast> {
        let open = self.scan.advance(1);
        let items = self.list("]", |parser| {
            let item = parser.item_or_each()?;
            let next = parser.upcoming();
            if next.peek_word() == "for" {
                let fault = next.expected("`,` or `]`");
                return Err(fault.help("the `for` comes first, as in `[for x in 1..3: x * x]`"));
            }
            Ok(item)
        })?;
        Ok(self.node(Syntax::List(items), self.scan.since(open)))
    }

    /// Whether the text starts as `[[1, 2], [` does, and not as Roll20's `[[1d6]]`.
    pub(super) fn sees_list_of_lists(&self) -> bool {
        let mut after = self.scan;
        after.eat("[[")
            && !after.take_while(|c| c != '[' && c != ']').is_empty()
            && after.sees("],")
    }

    /// Whether the `(` at the cursor has a name and a colon after it.
    pub(super) fn sees_record(&self) -> bool {
        let mut after = self.scan;
        after.advance(1);
        after.skip(true);
        let has_name = eat_field(&mut after).is_some();
        after.skip(true);
        has_name && after.sees(":")
    }

    pub(super) fn record(&mut self) -> Result<Ast> {
        let open = self.scan.advance(1);
        let fields = self.list(")", |parser| {
            let start = parser.scan;
            match eat_field(&mut parser.scan).filter(|_| parser.accept(":")) {
                Some(name) => Ok((name, parser.expr()?)),
                None => Err(Fault::syntax(start.ahead(1), "this field of the record has no name")
                    .help("write each as `name: value`")),
            }
        })?;
        Ok(self.node(Syntax::Record(fields), self.scan.since(open)))
    }

    /// A value with the selectors that follow it.
    pub(super) fn selected(&mut self, value: Ast) -> Result<Ast> {
        // Brackets after dice or a literal hold a label.
        let takes_index = !matches!(value.kind, Syntax::Term(_)) && value.literal().is_none();
        let Some(selector) = self.selector(takes_index)? else { return Ok(value) };
        let span = self.scan.since(value.span);
        let value = self.node(Syntax::Select(Box::new(value), Box::new(selector)), span);
        self.nested(self.in_brackets, |parser| parser.selected(value))
    }

    /// A selector touches what it selects from.
    pub(super) fn selector(&mut self, takes_index: bool) -> Result<Option<Selector>> {
        let mut after = self.scan;
        if let Some(name) = after.eat(".").then(|| eat_field(&mut after)).flatten() {
            self.scan = after;
            return Ok(Some(Selector::Field(name)));
        }
        if !takes_index || !self.scan.eat("[") {
            return Ok(None);
        }
        let index = self.nested(true, |parser| {
            let index = parser.wanting_constants(Self::expr)?;
            parser.expect("]").map(|()| index)
        })?;
        Ok(Some(Selector::Item(index)))
    }

    /// Reads an index, a face or a weight. A loop whose name stands there is best unrolled.
    pub(super) fn wanting_constants(&mut self, read: fn(&mut Self) -> Result<Ast>) -> Result<Ast> {
        let earlier = self.footprint.mentions.len();
        let value = read(self)?;
        self.indices.extend(&self.footprint.mentions[earlier..]);
        Ok(value)
    }

    /// The scanner as it would be after a word and its selectors, which are not parsed yet.
    pub(super) fn past_target(&self) -> Scanner<'a> {
        let mut after = self.scan;
        let is_named = eat_field(&mut after).is_some();
        let mut open = 0;
        while let Some(next) = after.peek().filter(|&next| is_named && next != '\n') {
            match (next, open) {
                ('[', _) => open += 1,
                (']', 1..) => open -= 1,
                ('.', 0) => {
                    after.advance(1);
                    eat_field(&mut after);
                    continue;
                }
                (_, 0) => break,
                _ => {}
            }
            after.advance(next.len_utf8());
        }
        after
    }

    pub(super) fn item_or_each(&mut self) -> Result<Ast> {
        let keyword = self.scan.ahead("for".len());
        if !self.scan.eat_keyword("for") {
            return self.item();
        }
        let example = "for x in 1..6: x * x";
        let mut clauses = vec![self.name_and_options(example)?];
        while self.accept(",") {
            self.accept_keyword("for");
            clauses.push(self.name_and_options(example)?);
        }
        let test = self.clause("where")?;
        if !self.accept(":") {
            let next = self.upcoming();
            let fault = next.expected("`:`").otherwise(format!("write `{example}`"));
            return Err(match next.peek_word() {
                "if" => fault.rewrite("to keep only some options", next.ahead(2), "where"),
                _ => fault,
            });
        }
        let each = Each { keyword, clauses, test, body: self.expr()? };
        Ok(self.node(Syntax::Each(Box::new(each)), self.scan.since(keyword)))
    }
}

/// Any word can name a field, even a keyword.
fn eat_field(scan: &mut Scanner<'_>) -> Option<Span> {
    let word = scan.peek_word();
    (!word.is_empty() && !scan.at_digit()).then(|| scan.advance(word.len()))
}
