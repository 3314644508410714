//! What a `for` goes through.

use super::Checker;
use super::lists::Items;
use super::typed::{Checked, CheckedPool, Compound};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::ir::{Expr, Stmt};
use crate::lang::ops::Binary;
use crate::lang::syntax::ast::{Ast, Base, Syntax};

/// Its numbers are already evaluated, and cannot change.
pub(super) enum Options {
    Range { first: Expr, count: Expr },
    List(Compound),
    Dice(CheckedPool),
    Subsets(CheckedPool),
}

impl<'a> Checker<'a> {
    pub(super) fn options(&mut self, ast: &'a Ast, out: &mut Vec<Stmt>) -> Result<Options> {
        match &ast.kind {
            Syntax::Range(first, last) => {
                let (first, count) = self.first_and_count(first, last, ast.span, out)?;
                return Ok(Options::Range { first, count: self.copy(count, out) });
            }
            Syntax::Term(term) if term.modifiers.is_empty() => {
                if let Base::Group(items) = &term.base {
                    let list = self.list_value(items)?;
                    return Ok(self.as_options(list, out));
                }
            }
            Syntax::Call(name, arguments) if self.is_built_in(*name, "subsets") => {
                if let [pool] = &arguments[..] {
                    return self.pool(pool).map(Options::Subsets);
                }
            }
            _ => {}
        }
        match self.expr(ast)? {
            Checked::Pool(pool) => Ok(Options::Dice(*pool)),
            Checked::Compound(list) if list.form.length.is_some() => {
                Ok(self.as_options(*list, out))
            }
            // `{a}` is a block, but here it is meant as a list.
            value if matches!(ast.kind, Syntax::Block(_)) => {
                let mut items = Items::default();
                self.add_item(value, ast.span, &mut items)?;
                Ok(self.as_options(items.finish(), out))
            }
            total @ Checked::Total(..) => self.as_dice(total, ast.span).map(Options::Dice),
            value => {
                let message = format!("this is {}, but options are needed here", value.noun());
                Err(Fault::mismatch(ast.span, message)
                    .rewrite("to count up to it", ast.span.before(), "1..")
                    .help(
                        "options are a range `1..6`, a list `{a, b}`, a pool, or `subsets(pool)`",
                    ))
            }
        }
    }

    /// The loop may change the list, so it goes through a copy.
    fn as_options(&mut self, mut list: Compound, out: &mut Vec<Stmt>) -> Options {
        out.append(&mut list.prelude);
        self.visited += list.cells.len() as u64;
        let cells =
            list.cells.iter().map(|(cell, ty)| (self.copy(cell.clone(), out), *ty)).collect();
        Options::List(Compound { cells, ..list })
    }

    /// How many options there are, if that is known before the first roll.
    pub(super) fn count_of(&self, options: &Options) -> Option<usize> {
        let count = match options {
            Options::Range { count, .. } => self.known.number(count)?,
            Options::List(list) => return list.form.length,
            Options::Dice(dice) => self.known.size(&dice.pool)?,
            Options::Subsets(_) => return None,
        };
        Some(usize::try_from(count).unwrap_or(usize::MAX))
    }

    /// Each option by itself, unless it takes a loop to find them.
    pub(super) fn written_out(
        &mut self,
        options: &Options,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Option<Vec<Checked>> {
        let (count, number) = (self.count_of(options)? as i64, |number| Expr::number(number, span));
        self.visited += count as u64;
        match options {
            Options::Range { first, .. } => {
                let first = self.known.number(first).map_or(first.clone(), number);
                let nth = |above| {
                    Checked::number(Expr::binary(first.clone(), Binary::Add, number(above), span))
                };
                Some((0..count).map(nth).collect())
            }
            Options::List(list) => Some(
                (1..=count)
                    .map(|place| self.item_at(&list.form, &list.cells, &number(place)))
                    .collect(),
            ),
            Options::Dice(dice) => {
                let known = self.known.dice(&dice.pool)?;
                out.extend(dice.prelude.iter().cloned());
                Some(
                    known.into_iter().map(|die| Checked::coded(number(die), dice.coding)).collect(),
                )
            }
            Options::Subsets(_) => None,
        }
    }

    /// An unknown name in a list is more likely a text than a number that is missing.
    pub(super) fn unquoted_item(&self, item: &Ast, fault: Fault) -> Fault {
        let name = self.text(item.span);
        if fault.name_to_set() != Some(name) {
            return fault;
        }
        let fault = Fault::name(item.span, fault.message());
        self.suggest(item.span, fault).help(format!("a text goes in double quotes: `\"{name}\"`"))
    }
}
