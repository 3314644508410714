//! The functions that AnyDice comes with.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::ast::Type::{self, Dice as D, Number as N, Sequence as S};
use super::value::{Dice, Items, Maker, Value};
use crate::base::fault::Result;
use crate::exact::Dist;
use crate::lang::ops::{Binary, Unary};
use crate::lang::pool_op::Keep;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BuiltIn {
    Absolute,
    Contains,
    Count,
    Explode,
    Higher,
    Lower,
    Highest,
    Lowest,
    Middle,
    Maximum,
    Reverse,
    Sort,
}

pub(super) const ALL: [(&str, &[Type], BuiltIn); 16] = [
    ("absolute ?", &[N], BuiltIn::Absolute),
    ("? contains ?", &[S, N], BuiltIn::Contains),
    ("count ? in ?", &[S, S], BuiltIn::Count),
    ("explode ?", &[D], BuiltIn::Explode),
    ("highest of ? and ?", &[N, N], BuiltIn::Higher),
    ("lowest of ? and ?", &[N, N], BuiltIn::Lower),
    ("highest ? of ?", &[N, D], BuiltIn::Highest),
    ("highest ? of ? and ?", &[N, D, D], BuiltIn::Highest),
    ("highest ? of ? and ? and ?", &[N, D, D, D], BuiltIn::Highest),
    ("lowest ? of ?", &[N, D], BuiltIn::Lowest),
    ("lowest ? of ? and ?", &[N, D, D], BuiltIn::Lowest),
    ("lowest ? of ? and ? and ?", &[N, D, D, D], BuiltIn::Lowest),
    ("middle ? of ?", &[N, D], BuiltIn::Middle),
    ("maximum of ?", &[D], BuiltIn::Maximum),
    ("reverse ?", &[S], BuiltIn::Reverse),
    ("sort ?", &[S], BuiltIn::Sort),
];

impl Maker<'_> {
    /// The result for arguments among which are dice to expand, if there is a way without their cases.
    pub fn shortcut(&self, function: BuiltIn, arguments: &[Value]) -> Result<Option<Value>> {
        let meter = self.algebra.meter;
        let die = match (function, arguments) {
            (BuiltIn::Higher | BuiltIn::Lower, [a, b]) => {
                let op = if function == BuiltIn::Higher { Binary::Max } else { Binary::Min };
                self.as_die(a)?.combine(op, &*self.as_die(b)?, meter)?
            }
            (BuiltIn::Reverse | BuiltIn::Sort, [dice]) => {
                return self.die(self.as_die(dice)?).map(Some);
            }
            (BuiltIn::Count, [wanted, Value::Dice(dice)] | [Value::Dice(dice), wanted])
                if !wanted.is_dice() =>
            {
                self.matches(wanted.items(), dice)?
            }
            (BuiltIn::Contains, [Value::Dice(dice), wanted]) if !wanted.is_dice() => {
                self.matches(&[self.sum(wanted)?], dice)?.map(|count| Ok(count.min(1)), meter)?
            }
            _ => return Ok(None),
        };
        self.die(die).map(Some)
    }

    /// The pairs of a die and an item that are equal.
    fn matches(&self, items: &[i64], dice: &Dice) -> Result<Dist> {
        let meter = self.algebra.meter;
        meter.spend(items.len() as f64 * dice.die.weights.len() as f64)?;
        let each = dice
            .die
            .map(|face| Ok(items.iter().filter(|&&it| it == face).count() as i64), meter)?;
        self.algebra.sum(dice.count, &each)
    }

    /// Each argument has its parameter's type.
    pub fn built_in(
        &self,
        function: BuiltIn,
        arguments: &[Value],
        explosions: i64,
    ) -> Result<Value> {
        let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
        let number = match function {
            BuiltIn::Absolute => Unary::Abs.apply(self.sum(first)?)?,
            BuiltIn::Higher => self.sum(first)?.max(self.sum(last)?),
            BuiltIn::Lower => self.sum(first)?.min(self.sum(last)?),
            BuiltIn::Contains | BuiltIn::Count => {
                let (a, b) = (first.items(), last.items());
                self.algebra.meter.spend(a.len() as f64 * b.len() as f64)?;
                let pairs =
                    a.iter().map(|a| b.iter().filter(|&b| a == b).count() as i64).sum::<i64>();
                if function == BuiltIn::Count { pairs } else { pairs.min(1) }
            }
            BuiltIn::Maximum => self.whole_die(first)?.weights.last().map_or(0, |(face, _)| *face),
            BuiltIn::Reverse | BuiltIn::Sort => {
                return self.reordered(first, function == BuiltIn::Sort);
            }
            BuiltIn::Explode => return self.explode(&self.whole_die(first)?, explosions),
            BuiltIn::Highest | BuiltIn::Lowest | BuiltIn::Middle => {
                return self.keep(function, self.sum(first)?, &arguments[1..]);
            }
        };
        Ok(Value::Number(number))
    }

    fn reordered(&self, sequence: &Value, sorts: bool) -> Result<Value> {
        let mut items = Items::from_slice(sequence.items());
        self.algebra.meter.spend(items.len() as f64 * (items.len() as f64 + 1.0).log2())?;
        if sorts {
            items.sort_unstable();
        }
        if !sorts || !self.is_lowest_first {
            items.reverse();
        }
        self.sequence(items)
    }

    fn explode(&self, die: &Arc<Dist>, explosions: i64) -> Result<Value> {
        let Some(((highest, weight), others)) = die.weights.split_last() else {
            return self.empty_die();
        };
        let rest = &die.total - weight;
        let stopped = Arc::new(if others.is_empty() {
            Dist::empty()
        } else {
            Dist::new(others.to_vec(), rest.clone(), RBig::ZERO)
        });
        let mut exploded = Arc::clone(die);
        for _ in 0..explosions {
            let again =
                exploded.map(|more| Binary::Add.apply(*highest, more), self.algebra.meter)?;
            let parts =
                vec![(rest.clone(), Arc::clone(&stopped)), (weight.clone(), Arc::new(again))];
            exploded = Arc::new(self.algebra.mix(parts, &die.total)?);
        }
        self.die(exploded)
    }

    fn keep(&self, function: BuiltIn, kept: i64, pools: &[Value]) -> Result<Value> {
        let mut dice = Vec::new();
        for pool in pools {
            match pool {
                Value::Dice(pool) if !pool.die.weights.is_empty() => {
                    dice.push((pool.count, Arc::clone(&pool.die)))
                }
                _ => {}
            }
        }
        if dice.is_empty() {
            return self.empty_die();
        }
        let count = dice.iter().fold(0, |count: i64, pool| count.saturating_add_unsigned(pool.0));
        let kept = kept.clamp(0, count);
        let keep = match function {
            _ if kept == 0 => return self.die(Dist::point(0)),
            BuiltIn::Highest => Keep::Highest(kept),
            BuiltIn::Lowest => Keep::Lowest(kept),
            _ => Keep::Drop {
                lowest: (count - kept) - (count - kept) / 2,
                highest: (count - kept) / 2,
            },
        };
        self.die(self.algebra.at_places(&dice, &[(keep, 1)])?)
    }
}
