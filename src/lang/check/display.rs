//! `show`, and what else a person sees at a choice.

use super::Checker;
use super::typed::{Checked, CheckedPool, Compound, Size};
use crate::base::fault::{Fault, Result, Site, Span};
use crate::lang::compiled::Variable;
use crate::lang::display::{Display, Item};
use crate::lang::form::Coding;
use crate::lang::ir::{Options, Stmt};
use crate::lang::syntax::ast::{Ast, Choose, Show, Syntax};

const MOST_SHOWS: usize = 20;

impl<'a> Checker<'a> {
    pub(super) fn show(&mut self, show: &'a Show) -> Result<()> {
        if self.scope.gives_value {
            let message = "`show` cannot stand in a `def` or a block that gives a value";
            return Err(Fault::syntax(show.caption, message).help("move it into the game itself"));
        }
        if self.shows.len() == MOST_SHOWS {
            let fault = Fault::limit(format!("a game can show {MOST_SHOWS} things at a time"));
            return Err(fault.at(show.caption).help("put some of them into one list or record"));
        }
        self.shown_item("", &show.value)?;
        self.shows.push(show);
        Ok(())
    }

    /// They are checked anew at each place, since a pool variable may have moved to another slot.
    pub(super) fn shown_items(&mut self) -> Result<Vec<Item>> {
        let shows = self.shows.clone();
        let item = |show: &'a Show| {
            let item = self.shown_item(self.unquoted(show.caption), &show.value)?;
            Ok(Item { is_tiles: show.is_tiles, ..item })
        };
        shows.into_iter().map(item).collect()
    }

    /// All but the label. `prelude` is that of the options.
    pub(super) fn display(
        &mut self,
        choose: &Choose,
        options: &Options,
        coding: Coding,
        prelude: &[Stmt],
    ) -> Result<Display> {
        let mut source = None;
        if let Options::Subsets(pool) = options {
            let dice =
                CheckedPool { prelude: prelude.to_vec(), ..CheckedPool::new(pool.clone(), coding) };
            source = Some(self.item_of("", dice.into(), choose.name)?);
        }
        let question = choose.question.map(|it| self.unquoted(it).to_owned());
        Ok(Display { question, items: self.shown_items()?, label: None, source })
    }

    pub(super) fn shown_item(&mut self, caption: &str, ast: &'a Ast) -> Result<Item> {
        let value = self.expr(ast)?;
        let item = self.item_of(caption, value, ast.span)?;
        if item.stmts.iter().any(|stmt| stmt.facts().rolls) {
            return Err(Fault::syntax(ast.span, "what is shown cannot roll dice")
                .help("roll first, and name the result with `let`"));
        }
        // A variable's type is no guide here, since it may still hold the 0 that it starts with.
        let is_yes_no = matches!(
            ast.without_parentheses().kind,
            Syntax::Comparison(_) | Syntax::And(_) | Syntax::Or(_) | Syntax::Not(_)
        );
        Ok(Item { is_yes_no, ..item })
    }

    fn item_of(&mut self, caption: &str, value: Checked, span: Span) -> Result<Item> {
        let (stmts, cells, form, is_yes_no, is_tiles) = Default::default();
        let mut item =
            Item { caption: caption.to_owned(), stmts, cells, form, is_yes_no, is_tiles };
        match value {
            Checked::Pool(dice) if dice.size == Size::Any || dice.coding == Coding::Number => {
                let CheckedPool { prelude, pool, coding, .. } = *dice;
                let slot = self.new_slot(Variable { is_pool: true, coding, ..Variable::default() });
                (item.stmts, item.cells) = (prelude, vec![(slot, coding)]);
                item.stmts.push(Stmt::Bind(slot, pool, Site(span)));
            }
            value => {
                let Compound { prelude, form, cells } = self.cells(value, span)?;
                (item.stmts, item.form) = (prelude, form);
                for (cell, ty) in cells.iter() {
                    let slot = self.new_slot(Variable::default());
                    item.stmts.push(Stmt::Set(slot, cell.clone()));
                    item.cells.push((slot, ty.coding()));
                }
            }
        }
        Ok(item)
    }
}
