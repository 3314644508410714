//! Choices and goals.

use super::options::Options;
use super::typed::{Checked, CheckedPool};
use super::{Binding, Checker};
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, Site, Span};
use crate::lang::compiled::{Goal, Variable};
use crate::lang::form::Coding;
use crate::lang::ir::{self, Choice, Expr, Facts, Kind, Level, Pool, Stmt};
use crate::lang::syntax::ast::{Ast, Choose};

impl<'a> Checker<'a> {
    pub(super) fn choose(&mut self, source: &'a Choose, out: &mut Vec<Stmt>) -> Result<()> {
        let span = source.keyword.to(source.name);
        if self.scope.gives_value {
            let message = "`choose` cannot stand in a `def` or a block that gives a value";
            return Err(Fault::syntax(span, message)
                .help("choose in the game itself, and pass the option on as an argument"));
        }
        self.first_choice.get_or_insert(span);
        let Some(body) = &source.body else {
            let choice = self.choice(source, span)?;
            out.push(Stmt::Choose(Box::new(choice)));
            return Ok(());
        };
        let (mut choice, mut body) =
            self.scoped(|checker| Ok((checker.choice(source, span)?, checker.block(body)?)))?;
        if let Some(otherwise) = &source.otherwise {
            let slot = self.new_slot(Variable::default());
            choice.has_option = Some(slot);
            body = vec![Stmt::If(vec![(Expr::var(slot, span), body)], self.block(otherwise)?)];
        }
        out.push(Stmt::Choose(Box::new(choice)));
        out.append(&mut body);
        Ok(())
    }

    /// Also declares the name of the option.
    fn choice(&mut self, source: &'a Choose, span: Span) -> Result<Choice> {
        let mut prelude = Vec::new();
        let (options, coding) = self.choice_options(&source.options, &mut prelude)?;
        let player = self.unrolled(source.player.as_ref(), "the player", span)?;
        if let Some(number) = player.constant().filter(|number| !matches!(number, 1 | 2)) {
            return Err(no_such_player(number).at(player.span));
        }
        let is_pool = matches!(options, ir::Options::Subsets(_));
        let mut display = self.display(source, &options, coding, &prelude)?;
        let rule = self.rule(source.name, is_pool, coding, &mut prelude)?;
        let slot = self.new_slot(Variable { is_pool, ..self.named(source.name, coding) });
        if coding == Coding::Text
            && let Some(texts) = written(&options)
        {
            self.text_options.insert(slot, texts);
        }
        let option = if is_pool {
            CheckedPool::new(Pool::Var(slot), coding).into()
        } else {
            Checked::coded(Expr::var(slot, source.name), coding)
        };
        self.declare(source.name, Binding::Fixed(option))?;
        self.scope.keywords.remove(self.text(source.name));
        let test = self.unrolled(source.test.as_ref(), "the test", span)?;
        display.label = source.label.as_ref().map(|it| self.shown_item("", it)).transpose()?;
        self.displays.at_choices.insert(slot, display);
        Ok(Choice {
            prelude,
            options,
            slot,
            test,
            player,
            rule,
            has_option: None,
            site: Site(span),
        })
    }

    /// Notes it if the option of a choice is compared with a text that it cannot be.
    pub(super) fn note_impossible_option(&mut self, left: &Expr, right: &Expr) {
        let (Kind::Var(slot), Some(text)) = (&left.kind, right.constant()) else { return };
        if self.text_options.get(slot).is_some_and(|texts| !texts.contains(&text)) {
            let name = self.variables[*slot].name.as_deref().unwrap_or_default();
            let text = self.foresight.texts.get_index(text as usize).map_or("", |(text, _)| text);
            self.notes.insert(format!(
                "`{name}` is compared with \"{text}\", which is none of its options"
            ));
        }
    }

    fn choice_options(
        &mut self,
        ast: &'a Ast,
        prelude: &mut Vec<Stmt>,
    ) -> Result<(ir::Options, Coding)> {
        let (options, coding) = match self.options(ast, prelude)? {
            Options::Range { first, count } => {
                (ir::Options::Dice(Pool::Range(first, count)), Coding::Number)
            }
            Options::List(list) if list.form.fields.is_some() => {
                let advice = "choose a place in the list instead: `choose i in 1..size(list)`";
                let (codes, coding) = self.codes(&list, ast.span).map_err(|it| it.help(advice))?;
                (
                    ir::Options::List(
                        codes.into_iter().map(|it| Expr::number(it, ast.span)).collect(),
                    ),
                    coding,
                )
            }
            Options::List(list) => {
                let coding = list.cells.first().map_or(Coding::Number, |(_, ty)| ty.coding());
                (
                    ir::Options::List(list.cells.iter().map(|(item, _)| item.clone()).collect()),
                    coding,
                )
            }
            Options::Dice(mut dice) => {
                prelude.append(&mut dice.prelude);
                (ir::Options::Dice(dice.pool), dice.coding)
            }
            Options::Subsets(mut dice) => {
                prelude.append(&mut dice.prelude);
                (ir::Options::Subsets(dice.pool), dice.coding)
            }
        };
        let facts = Facts::of(|visit| {
            prelude.iter().for_each(|stmt| stmt.parts(Level::default(), visit));
            if let ir::Options::Dice(pool) | ir::Options::Subsets(pool) = &options {
                pool.parts(Level::default(), visit);
            }
        });
        if facts.rolls {
            return Err(rolls_dice(ast.span, "the options")
                .help("for the faces of a die, write a range such as `1..6`"));
        }
        Ok((options, coding))
    }

    /// A part of a choice, which is 1 if it is left out.
    fn unrolled(&mut self, ast: Option<&'a Ast>, what: &str, choice: Span) -> Result<Expr> {
        let Some(ast) = ast else { return Ok(Expr::number(1, choice)) };
        let value = self.number(ast)?;
        if value.facts.rolls { Err(rolls_dice(ast.span, what)) } else { Ok(value) }
    }

    pub(super) fn goal(
        &mut self,
        keyword: Span,
        is_maximized: bool,
        name: Option<Span>,
        value: &'a Ast,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        if self.goal.is_some() {
            return Err(Fault::syntax(keyword, "a program has only one goal")
                .rewrite("to show this one under the same strategy", keyword, "output")
                .help("to care for both, weigh them in one goal: `maximize 10 * a - b`"));
        }
        let output = self.outputs.len();
        self.output(name, value, None, out)?;
        if self.outputs[output].is_joint() {
            return Err(Fault::mismatch(
                value.span,
                "a goal is one number, and this has several parts",
            )
            .help("pick one of them, or weigh them: `maximize 10 * r.wins + r.gold`"));
        }
        if !self.outputs[output].is_number() {
            return Err(Fault::mismatch(value.span, "a goal is a number, and this is a text")
                .help("for the chance of one text, compare: `maximize result == \"win\"`"));
        }
        self.goal = Some(Goal { output, is_maximized, span: keyword.to(value.span) });
        Ok(())
    }

    /// `last_output` is the text that could be made the goal: `output`, or the place before a value.
    pub(super) fn check_choices(&self, last_output: Option<Span>) -> Result<()> {
        let Some(choice) = self.first_choice.or(self.goal.map(|goal| goal.span)) else {
            return Ok(());
        };
        if let Some(given) = self.condition {
            return Err(Fault::syntax(given, "`given` does not mix with choices and goals")
                .help("to study one position, start the variables there"));
        }
        if let Some(forever) = self.forever {
            return Err(Fault::syntax(forever, "`forever` does not mix with choices and goals")
                .help("play a fixed number of passes, as in `repeat 100 { ... }`"));
        }
        if self.goal.is_some() {
            return Ok(());
        }
        let mut fault = Fault::syntax(choice, "a program with choices needs a goal");
        if let Some(place) = last_output {
            fault = fault.rewrite("to make the last output large", place, "maximize ");
            fault = fault.rewrite("to make it small", place, "minimize ");
        }
        Err(fault.otherwise("end it with `maximize score` or `minimize turns`"))
    }
}

fn written(options: &ir::Options) -> Option<Vec<i64>> {
    let ir::Options::List(items) = options else { return None };
    items.iter().map(Expr::constant).collect()
}

fn rolls_dice(span: Span, what: &str) -> Fault {
    Fault::syntax(span, format!("{what} of a choice cannot roll dice"))
        .help("roll first, and name the result with `let`")
}

pub(crate) fn no_such_player(number: i64) -> Fault {
    Fault::new(ErrorKind::Invalid, format!("there is no player {number}"))
        .help("player 1 pursues the goal, and player 2 opposes it")
}
