//! An endless game, rewritten to show what a trial must watch.

use std::collections::BTreeSet;

use crate::lang::compiled::{Compiled, Endless, Output, Variable};
use crate::lang::ir::{Expr, Kind, Pool, Query, Slot, Stmt};
use crate::lang::ops::{Binary, Compare};
use crate::lang::reading::Reading;

/// What one output of the rewritten game shows.
#[derive(Clone, Copy)]
pub(super) enum Shown {
    /// A variable's number, or the size or the sum of its pool.
    Variable(Slot),
    /// Whether a variable has ever left its first value.
    HasChanged,
    /// One of the game's own outputs.
    Output,
}

pub(super) struct Watched {
    /// Each output has the name of the variable or the output that it is about.
    pub program: Compiled,
    pub shown: Vec<Shown>,
}

impl Watched {
    pub fn new(program: &Compiled, game: Endless<'_>) -> Self {
        let mut watched = Self { program: program.clone(), shown: Vec::new() };
        let (span, mut setup, mut passes) =
            (program.span, game.setup.to_vec(), game.passes.clone());
        let mut outputs = game.outputs.to_vec();
        let own_outputs = std::mem::take(&mut watched.program.outputs);
        for slot in needed_and_changed(game) {
            let name = program.variables[slot].name.as_deref().unwrap_or_default();
            if program.variables[slot].is_pool {
                for reading in [Reading::SIZE, Reading::SUM] {
                    let number = watched.new_slot();
                    let value = Expr::read(Query::Read(reading, Pool::Var(slot)), span);
                    outputs.push(Stmt::Set(number, value));
                    watched.show(Shown::Variable(slot), number, name);
                }
                continue;
            }
            let (first, has_changed) = (watched.new_slot(), watched.new_slot());
            let var = |slot| Expr::var(slot, span);
            setup.push(Stmt::Set(first, var(slot)));
            setup.push(Stmt::Set(has_changed, Expr::number(0, span)));
            let differs =
                Expr::binary(var(slot), Binary::Compare(Compare::NotEqual), var(first), span);
            let ever = Expr::new(Kind::Any(vec![var(has_changed), differs]), span);
            passes.body.push(Stmt::Set(has_changed, ever));
            watched.show(Shown::Variable(slot), slot, name);
            watched.show(Shown::HasChanged, has_changed, name);
        }
        for output in own_outputs {
            output.slots().for_each(|slot| watched.show(Shown::Output, slot, &output.name));
        }
        watched.program.forever = Some(setup.len());
        watched.program.body = [setup, vec![Stmt::Loop(Box::new(passes))], outputs].concat();
        watched
    }

    fn new_slot(&mut self) -> Slot {
        self.program.variables.push(Variable { is_mutable: true, ..Variable::default() });
        self.program.variables.len() - 1
    }

    fn show(&mut self, shown: Shown, slot: Slot, name: &str) {
        self.program.outputs.push(Output::of_number(name.to_owned(), slot));
        self.shown.push(shown);
    }
}

/// The variables that the passes change and the outputs depend on.
fn needed_and_changed(game: Endless<'_>) -> Vec<Slot> {
    let mut needed: BTreeSet<Slot> = game.outputs.iter().flat_map(|it| it.facts().reads).collect();
    let mut known = None;
    while known.replace(needed.len()) != Some(needed.len()) {
        add_needs(&game.passes.body, &mut needed);
    }
    let mut changed = game.passes.changed();
    changed.retain(|slot| needed.contains(slot));
    changed
}

/// Adds the slots that these statements read in order to write those that are needed.
fn add_needs(stmts: &[Stmt], needed: &mut BTreeSet<Slot>) {
    for stmt in stmts.iter().rev() {
        if !stmt.writes().iter().any(|slot| needed.contains(slot)) {
            continue;
        }
        match stmt {
            Stmt::If(arms, otherwise) => {
                for (condition, body) in arms {
                    needed.extend(&condition.facts.reads);
                    add_needs(body, needed);
                }
                add_needs(otherwise, needed);
            }
            Stmt::Loop(inner) => {
                needed.extend(&inner.again.facts.reads);
                add_needs(&inner.body, needed);
            }
            _ => needed.extend(stmt.facts().reads),
        }
    }
}
