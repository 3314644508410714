//! Arithmetic, comparisons and logic, on any two values.

use std::sync::Arc;

use super::ast::{Operator, Prefix};
use super::value::{Items, Maker, Value};
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, overflow};
use crate::exact::Dist;
use crate::lang::ops::{Binary, Compare, Unary};

impl Maker<'_> {
    pub fn prefix(&self, prefix: Prefix, value: Value) -> Result<Value> {
        let meter = self.algebra.meter;
        match (prefix, &value) {
            (Prefix::Plus, _) => Ok(value),
            (Prefix::Die, _) => self.dice(&Value::Number(1), &value),
            (Prefix::Length, Value::Number(number)) => {
                Ok(Value::Number(digits(*number).len() as i64))
            }
            (Prefix::Length, Value::Sequence(_)) => Ok(Value::Number(value.items().len() as i64)),
            (Prefix::Length, Value::Dice(dice)) => {
                i64::try_from(dice.count).map(Value::Number).map_err(|_| overflow())
            }
            _ if value.has_no_outcomes() => Ok(value),
            (Prefix::Minus, Value::Dice(dice)) => {
                let (die, sides) = (dice.die.negated(meter)?, dice.sides.map(i64::wrapping_neg));
                self.pool(dice.count, Arc::new(die), sides)
            }
            (Prefix::Not, Value::Dice(dice)) => {
                self.die(self.total(dice)?.map(|total| Unary::Not.apply(total), meter)?)
            }
            (Prefix::Minus, _) => Unary::Negate.apply(self.sum(&value)?).map(Value::Number),
            (Prefix::Not, _) => Unary::Not.apply(self.sum(&value)?).map(Value::Number),
        }
    }

    #[inline]
    pub fn apply(&self, operator: Operator, left: &Value, right: &Value) -> Result<Value> {
        match operator {
            Operator::Dice => self.dice(left, right),
            Operator::At => self.at(left, right),
            _ if left.is_empty_die() || right.is_empty_die() => {
                self.with_empty_die(operator, left, right)
            }
            _ if left.is_dice() || right.is_dice() => self.on_dice(operator, left, right),
            Operator::Compare(compare) => self.compare(compare, left, right).map(Value::Number),
            _ => on_numbers(operator, self.sum(left)?, self.sum(right)?).map(Value::Number),
        }
    }

    /// Against a number, a sequence counts its items that pass. Two sequences are in a dictionary's order.
    #[inline]
    fn compare(&self, compare: Compare, left: &Value, right: &Value) -> Result<i64> {
        let (a, b) = (left.items(), right.items());
        self.spend_on(a).and(self.spend_on(b))?;
        Ok(match (left, right) {
            (_, Value::Number(b)) => a.iter().filter(|a| compare.holds(*a, b)).count() as i64,
            (Value::Number(a), _) => b.iter().filter(|b| compare.holds(a, *b)).count() as i64,
            _ => compare.holds(a, b).into(),
        })
    }

    fn with_empty_die(&self, operator: Operator, left: &Value, right: &Value) -> Result<Value> {
        match operator {
            Operator::Add | Operator::Or if left.is_empty_die() => Ok(right.clone()),
            Operator::Subtract if left.is_empty_die() => self.prefix(Prefix::Minus, right.clone()),
            Operator::Add | Operator::Or | Operator::Subtract if left.is_dice() => Ok(left.clone()),
            Operator::Add | Operator::Or | Operator::Subtract => self.sum(left).map(Value::Number),
            _ => self.empty_die(),
        }
    }

    #[inline(never)]
    fn on_dice(&self, operator: Operator, left: &Value, right: &Value) -> Result<Value> {
        if left.has_no_outcomes() || right.has_no_outcomes() {
            return match operator {
                Operator::Compare(_) => self.die(Dist::point(1)),
                _ => self.hollow_die(),
            };
        }
        let (a, b, meter) = (self.as_die(left)?, self.as_die(right)?, self.algebra.meter);
        let truth = |die: &Dist| die.map(|value| Ok((value != 0).into()), meter);
        self.die(match operator {
            Operator::Add => a.combine(Binary::Add, &b, meter)?,
            Operator::Subtract => a.combine(Binary::Subtract, &b, meter)?,
            Operator::Multiply => a.combine(Binary::Multiply, &b, meter)?,
            Operator::Compare(compare) => a.combine(Binary::Compare(compare), &b, meter)?,
            Operator::And => truth(&a)?.combine(Binary::Min, &truth(&b)?, meter)?,
            Operator::Or => truth(&a)?.combine(Binary::Max, &truth(&b)?, meter)?,
            Operator::Power => self.algebra.pairwise(&a, &b, |a, b| self.power_of_faces(a, b))?,
            _ => self.algebra.pairwise(&a, &b, |a, b| on_numbers(operator, a, b))?,
        })
    }

    fn power_of_faces(&self, base: i64, exponent: i64) -> Result<i64> {
        if base == 0 && exponent < 0 {
            self.has_infinity.set(true);
            return Ok(i64::MIN);
        }
        power(base, exponent)
    }
}

#[inline]
fn on_numbers(operator: Operator, a: i64, b: i64) -> Result<i64> {
    let result = match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide if b == 0 => Some(0),
        Operator::Divide => a.checked_div(b),
        Operator::Power => return power(a, b),
        Operator::And => Some((a != 0 && b != 0).into()),
        Operator::Or => Some((a != 0 || b != 0).into()),
        Operator::Compare(compare) => Some(compare.holds(a, b).into()),
        Operator::Dice | Operator::At => unreachable!("these take whole values"),
    };
    result.ok_or_else(overflow)
}

/// A fraction is cut off towards zero.
fn power(base: i64, exponent: i64) -> Result<i64> {
    match (base, exponent) {
        (_, 0) | (1, _) => Ok(1),
        (-1, _) => Ok(if exponent % 2 == 0 { 1 } else { -1 }),
        (0, ..0) => Err(Fault::new(ErrorKind::Arithmetic, "zero has no negative power")
            .help("test for zero first")),
        (0, _) | (_, ..0) => Ok(0),
        _ => u32::try_from(exponent).ok().and_then(|it| base.checked_pow(it)).ok_or_else(overflow),
    }
}

/// From the first. Each has the sign of the number.
pub(super) fn digits(number: i64) -> Items {
    let (mut digits, mut rest) = (Items::new(), number);
    loop {
        digits.push(rest % 10);
        rest /= 10;
        if rest == 0 {
            digits.reverse();
            return digits;
        }
    }
}
