//! Rules that hold player 1 to one option. Each is checked where its choice stands.

use std::sync::Arc;

use indexmap::IndexSet;

use super::compound::place_of_field;
use super::typed::{Checked, CheckedPool, Compound, Size};
use super::{Binding, Checker, Input, Setting, check};
use crate::base::error::{Error, ErrorKind};
use crate::base::fault::{Fault, Result, Span};
use crate::base::words::listed;
use crate::lang::compiled::Compiled;
use crate::lang::form::Coding;
use crate::lang::ir::{Expr, Kind, Pool, Stmt, Table};
use crate::lang::source::{Origin, Sources};
use crate::lang::syntax::ast::{Script, Syntax};
use crate::lang::syntax::parser;

const LONGEST_RULE: usize = 100_000;

/// The game with these rules, each given with the name of its choice, and how many cases each has.
pub(crate) fn with_rules(
    game: &Compiled,
    rules: &[(&str, &str)],
) -> Result<(Compiled, Vec<usize>), Error> {
    let mut sources = game.sources.clone();
    check_again(game, rules, &mut sources).map_err(|fault| sources.explain(&fault))
}

fn check_again(
    game: &Compiled,
    texts: &[(&str, &str)],
    sources: &mut Sources,
) -> Result<(Compiled, Vec<usize>)> {
    let Some(recipe) = &game.recipe else {
        let fault =
            Fault::new(ErrorKind::Invalid, "this game has no choices, so it takes no rules");
        return Err(fault.help("give it one, as in `choose move in {\"roll\", \"hold\"}`"));
    };
    let mut rules: Vec<Setting<'_>> = Vec::new();
    for &(name, text) in texts {
        require_choice(game, name)?;
        if rules.iter().any(|rule| rule.name == name) {
            let fault = Fault::new(ErrorKind::Name, format!("`{name}` has two rules"));
            return Err(fault.help("join them into one, with `if` and `else`"));
        }
        if text.len() > LONGEST_RULE {
            return Err(
                Fault::limit("a rule can have 100,000 bytes").help("put some of it in a `def`")
            );
        }
        let script = parser::parse(sources.add(Origin::Rule(name.to_owned()), text))?;
        rules.push(Setting { name, script });
    }
    let settings = recipe.settings.iter().map(|(name, it)| Setting { name, script: it.clone() });
    let (script, settings) = (&recipe.script, &settings.collect::<Vec<_>>());
    let input = Input { script, settings, rules: &rules, sources, most_nodes: recipe.most_nodes };
    let ruled = check(input).map_err(|fault| match (fault.name_to_set(), fault.span()) {
        (Some(name), Some(span)) if game.texts.iter().any(|text| text == name) => {
            Fault::name(span, fault.message())
                .help(format!("a text goes in double quotes: `\"{name}\"`"))
        }
        _ => fault,
    })?;
    if let Some(text) = ruled.texts.iter().find(|text| !game.texts.contains(text)) {
        let message = format!("a rule has the text \"{text}\", which the game never uses");
        return Err(Fault::new(ErrorKind::Name, message).help("spell it as the game does"));
    }
    Ok((ruled, rules.iter().map(|rule| cases(&rule.script)).collect()))
}

fn require_choice(game: &Compiled, name: &str) -> Result<()> {
    let mut slots = Vec::from_iter(game.displays.at_choices.keys().copied());
    slots.sort_unstable();
    let names: IndexSet<&str> =
        slots.into_iter().filter_map(|slot| game.variables[slot].name.as_deref()).collect();
    if names.contains(name) {
        return Ok(());
    }
    let names: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    Err(Fault::new(ErrorKind::Name, format!("this game has no choice called `{name}`"))
        .help(format!("it chooses {}", listed(&names))))
}

fn cases(rule: &Script) -> usize {
    match rule.body.split_value().1.map(|value| &value.kind) {
        Some(Syntax::If(arms, _)) => arms.len() + 1,
        Some(Syntax::Match(_, arms)) => arms.len(),
        _ => 1,
    }
}

/// The names that a position gives to the counts of loops, from the outermost.
const COUNTDOWNS: [&str; 3] = ["passes_left", "passes_left_2", "passes_left_3"];

impl Checker<'_> {
    /// That of the choice with this name, whose options have this coding, and may be pools.
    pub(super) fn rule(
        &mut self,
        name: Span,
        is_pool: bool,
        coding: Coding,
        prelude: &mut Vec<Stmt>,
    ) -> Result<Option<Pool>> {
        let Some(rule) = self.rules.iter().find(|rule| rule.name == self.text(name)) else {
            return Ok(None);
        };
        let span = rule.script.body.span;
        let value = self.scoped(|checker| {
            for (name, slot) in COUNTDOWNS.into_iter().zip(checker.countdowns.clone()) {
                if !checker.is_known(name) {
                    let left = Binding::Fixed(Checked::number(Expr::var(slot, span)));
                    checker.scope.bindings.insert(name, left);
                    checker.scope.order.push(name);
                }
            }
            checker.block_value(&rule.script.body)
        })?;
        let mut dice = match (value, coding) {
            (Checked::Compound(record), Coding::Record { kind }) if !is_pool => {
                self.known_record(*record, kind, span)?
            }
            (value, _) => self.as_dice(value, span)?,
        };
        let is_one = coding == Coding::Number || dice.size != Size::Any;
        let fits = if is_pool {
            dice.coding == coding || dice.is_written_empty()
        } else {
            dice.coding == coding && is_one
        };
        if !fits {
            let kind = if is_pool { "pools of " } else { "" };
            let message = format!("the options of `{}` are {kind}{}", rule.name, coding.plural());
            return Err(Fault::mismatch(span, message).help("have the rule give the one to take"));
        }
        let rolls = dice.pool.facts().rolls || dice.prelude.iter().any(|it| it.facts().rolls);
        if rolls {
            return Err(Fault::syntax(span, "a rule cannot roll dice")
                .help("have it go by the variables of the game"));
        }
        if !is_pool {
            return Ok(Some(Pool::Of(Expr::number(1, span), dice.raw(span))));
        }
        prelude.append(&mut dice.prelude);
        Ok(Some(dice.pool))
    }

    /// The record of a kind that has the same fields, as one die. If there is none, it is no option.
    fn known_record(&mut self, record: Compound, kind: usize, span: Span) -> Result<CheckedPool> {
        let fields = Arc::clone(self.foresight.records.fields(kind));
        let own = record.form.fields.as_deref().filter(|own| own.len() == record.cells.len());
        let cell = |field: &Arc<str>| Some(&record.cells[place_of_field(own?, field)?].0);
        let Some(cells) = fields.iter().map(cell).collect::<Option<Vec<&Expr>>>() else {
            let message = format!("the options are records with the fields {}", fields.join(", "));
            return Err(Fault::mismatch(span, message).help("have the rule give the one to take"));
        };
        let tables: Vec<Table> = (0..fields.len()).map(|it| self.field_table(kind, it)).collect();
        let arm = |(code, _): (i64, Option<i64>)| {
            let is_same = |(cell, table): (&&Expr, &Table)| {
                Some(Expr::equal(Expr::clone(cell), Expr::number(table.get(code)?, span)))
            };
            let tests = cells.iter().zip(&tables).map(is_same).collect::<Option<_>>()?;
            Some((Expr::new(Kind::All(tests), span), Expr::number(code, span)))
        };
        let arms = tables[0].entries().filter_map(arm).collect();
        let code = Expr::new(Kind::If(arms, Expr::number(-1, span)), span);
        Ok(CheckedPool::single(Expr::block(record.prelude, code, span), Coding::Record { kind }))
    }
}
