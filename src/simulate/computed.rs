//! Throws dice whose sides or modifiers differ from play to play.

use std::sync::Arc;

use super::arithmetic::Number;
use super::column::Column;
use super::dice::{Take, settles_quickly};
use super::machine::{Machine, Outcome};
use crate::die::sampler::below;
use crate::lang::ir::{DieRule, Expr, Sides};
use crate::lang::throw::{Rules, Throw};

/// With more kinds of dice than this in a batch, single plays are quicker.
const MOST_KINDS: usize = 64;

/// How to throw such a die in columns.
pub(super) enum Plan<T> {
    /// It has no modifiers, and so many sides in each lane.
    Plain(Column<T>),
    /// Each kind of die, with the lanes that throw it.
    Kinds(Vec<(Arc<Throw>, Column<T>)>),
}

impl<T> Plan<T> {
    pub fn columns_per_die(&self) -> u64 {
        if let Self::Kinds(kinds) = self { kinds.len() as u64 } else { 1 }
    }
}

impl<T: Number> Machine<'_, T> {
    /// `None` leaves the die to single plays, which also report one that is not valid.
    pub(super) fn plan(&mut self, rule: &DieRule, mask: &Column<T>) -> Outcome<Option<Plan<T>>> {
        if let DieRule::Computed(parts) = rule
            && let (Sides::Computed(sides), rules) = &**parts
            && *rules == Rules::default()
        {
            let sides = self.eval(sides, mask)?;
            let sides = self.columns.select(mask, &sides, self.columns.splat(T::ONE));
            return Ok((self.columns.bounds(&sides).0 >= T::ONE).then_some(Plan::Plain(sides)));
        }
        let mut operands: Vec<(&Expr, Column<T>)> = Vec::new();
        for operand in rule.operands() {
            operands.push((operand, self.eval(operand, mask)?));
        }
        let (mut kinds, mut rest) = (Vec::new(), mask.clone());
        while let Some(lane) = rest.lanes().iter().position(|&mask| mask != T::ZERO) {
            let mut value = |wanted: &Expr| {
                let found = operands.iter().find(|(operand, _)| *operand == wanted);
                Ok(found.map_or(0, |(_, column)| column.get(lane).into()))
            };
            let throw = rule.resolve(&mut value).ok().filter(|throw| settles_quickly(throw));
            let Some(throw) = throw.filter(|_| kinds.len() < MOST_KINDS) else { return Ok(None) };
            let mut alike = rest.clone();
            for (_, column) in &operands {
                let own = column.get(lane);
                alike =
                    self.columns.map([&alike, column], move |[mask, x]| mask & T::mask(x == own));
            }
            rest = self.columns.map([&rest, &alike], |[rest, alike]| rest & !alike);
            kinds.push((throw, alike));
        }
        Ok(Some(Plan::Kinds(kinds)))
    }

    pub(super) fn computed_dice(
        &mut self,
        count: &Expr,
        rule: &DieRule,
        mask: &Column<T>,
        take: Take<'_, Self, T>,
    ) -> Outcome<()> {
        match self.plan(rule, mask)?.expect("the die was found to suit columns") {
            Plan::Plain(sides) => {
                self.for_each_of(count, mask, take, |machine, _| Ok(machine.roll_sides(&sides)))
            }
            Plan::Kinds(kinds) => kinds.iter().try_for_each(|(throw, lanes)| {
                self.dice(count, throw, lanes, &mut |machine, die, present, _| {
                    take(machine, die, present, false)
                })
            }),
        }
    }

    fn roll_sides(&mut self, sides: &Column<T>) -> Column<T> {
        let rng = &mut self.stream.source.single;
        self.columns.make(|faces| {
            for (lane, face) in faces.iter_mut().enumerate() {
                *face = T::wrap(1 + below(rng, sides.get(lane).into() as u64) as i64);
            }
        })
    }
}
