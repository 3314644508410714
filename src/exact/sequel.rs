//! The steps without dice that follow a roll. They are taken as each state is made, so that the
//! states in between are never listed, and once for all the states that agree in what they read.

use rustc_hash::FxHashMap;

use super::evaluator::Evaluator;
use super::plan::{Action, StateLayout, Step};
use super::state_table::State;
use crate::base::fault::Result;
use crate::lang::ir::Expr;
use crate::lang::passes::additions::Usage;

/// It starts afresh once it remembers so many numbers.
const MOST_REMEMBERED: usize = 1 << 18;

pub(super) struct Sequel<'p> {
    layout: &'p StateLayout,
    steps: &'p [Step],
    /// Those that the steps touch.
    columns: Vec<usize>,
    /// What the steps make of the values in those columns.
    known: FxHashMap<State, State>,
}

impl<'p> Sequel<'p> {
    /// All the steps are fixed.
    pub fn new(layout: &'p StateLayout, steps: &'p [Step]) -> Self {
        let touched = || layout.columns_of(Usage::of(steps).touched());
        let columns = if steps.is_empty() { Vec::new() } else { touched() };
        Self { layout, steps, columns, known: FxHashMap::default() }
    }

    #[inline]
    pub fn apply(&mut self, state: &mut State, evaluator: &mut Evaluator<'_>) -> Result<()> {
        if self.steps.is_empty() {
            return Ok(());
        }
        let before = self.own_part(state);
        if let Some(after) = self.known.get(&before) {
            for (place, &column) in self.columns.iter().enumerate() {
                state[column] = after[place];
            }
            return Ok(());
        }
        self.take(self.steps, state, evaluator)?;
        if self.known.len() * self.columns.len() > MOST_REMEMBERED {
            self.known.clear();
        }
        self.known.insert(before, self.own_part(state));
        Ok(())
    }

    #[inline]
    fn own_part(&self, state: &[i64]) -> State {
        let mut part = State::new();
        self.columns.iter().for_each(|&column| part.push(state[column]));
        part
    }

    fn take(&self, steps: &[Step], state: &mut State, evaluator: &mut Evaluator<'_>) -> Result<()> {
        for step in steps {
            let mut value = |expr: &Expr| {
                evaluator.load(self.layout, &expr.facts.reads, state);
                evaluator.fixed(expr)
            };
            match &step.action {
                Action::Set(slot, expr) => state[self.layout.column(*slot)] = value(expr)?,
                Action::If(arms, otherwise) => {
                    let mut taken = otherwise;
                    for (test, body) in arms {
                        if value(test)? != 0 {
                            taken = body;
                            break;
                        }
                    }
                    self.take(taken, state, evaluator)?;
                }
                _ => unreachable!("the steps are fixed"),
            }
            step.forget.iter().for_each(|&column| state[column] = 0);
        }
        Ok(())
    }
}
