//! Making dice with `d`, and reading places with `@`.

use std::rc::Rc;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::operators::digits;
use super::value::{Dice, Maker, Value};
use crate::base::cost::{GATHER_WORK, bytes};
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::base::weights::list::{mass, merge};
use crate::exact::Dist;
use crate::lang::ops::Binary;
use crate::lang::pool_op::Keep;

impl Maker<'_> {
    pub fn dice(&self, count: &Value, faces: &Value) -> Result<Value> {
        let (die, sides) = match faces {
            Value::Dice(_) if !count.is_dice() && self.sum(count)? == 1 => return Ok(faces.clone()),
            Value::Dice(dice) => (self.total(dice)?, dice.sides.filter(|_| dice.count == 1)),
            Value::Number(sides) => (Arc::new(self.fair_die(*sides)?), Some(*sides)),
            Value::Sequence(_) => (Arc::new(self.listed_die(faces.items().iter().copied())?), None),
        };
        if count.is_dice() && (die.weights.is_empty() || count.has_no_outcomes()) {
            return self.hollow_die();
        }
        if let Value::Dice(counts) = count {
            return self.die(self.rolled_count(&*self.total(counts)?, &die)?);
        }
        match self.sum(count)? {
            _ if die.weights.is_empty() => self.empty_die(),
            0 => self.pool(1, Arc::new(Dist::point(0)), Some(0)),
            count @ 1.. => self.pool(count as u64, die, sides),
            count => {
                let die = Arc::new(die.negated(self.algebra.meter)?);
                self.pool(count.unsigned_abs(), die, sides.map(i64::wrapping_neg))
            }
        }
    }

    fn fair_die(&self, sides: i64) -> Result<Dist> {
        self.fit(bytes(sides.unsigned_abs() as f64, 1.0))?;
        self.listed_die(if sides > 0 { 1..=sides } else { sides..=sides.max(-1) })
    }

    /// A face that is listed twice has twice the weight.
    pub fn listed_die(&self, faces: impl Iterator<Item = i64>) -> Result<Dist> {
        let count = faces.size_hint().0 as f64;
        self.fit(bytes(count, 1.0))?;
        self.algebra.meter.spend(count * GATHER_WORK / 4.0)?;
        let mut weights: Vec<_> = faces.map(|face| (face, UBig::ONE)).collect();
        let total = UBig::from(weights.len());
        merge(&mut weights);
        Ok(if weights.is_empty() { Dist::empty() } else { Dist::new(weights, total, RBig::ZERO) })
    }

    /// The sum of as many dice as `counts` shows. A negative count negates it.
    fn rolled_count(&self, counts: &Dist, die: &Dist) -> Result<Dist> {
        let (meter, mut parts) = (self.algebra.meter, Vec::new());
        let (below, others) =
            counts.weights.split_at(counts.weights.partition_point(|it| it.0 < 0));
        for (weights, sign) in [(below, -1), (others, 1)].into_iter().filter(|it| !it.0.is_empty())
        {
            let counts = Dist::new(weights.to_vec(), mass(weights), RBig::ZERO);
            let signed = |dist: Dist| if sign < 0 { dist.negated(meter) } else { Ok(dist) };
            let sum = signed(signed(counts)?.compound(die, 0.0, meter)?)?;
            parts.push((mass(weights), Arc::new(sum)));
        }
        self.algebra.mix(parts, &counts.total)
    }

    #[inline]
    pub fn at(&self, places: &Value, subject: &Value) -> Result<Value> {
        match subject {
            _ if places.is_dice() => Err(Fault::new(ErrorKind::Type, "a place cannot be a die")
                .help("pass it to a function, as a parameter of type `n`")),
            Value::Sequence(_) => self.sum_at(places.items(), subject.items()),
            Value::Number(number) => {
                let mut digits = digits(*number);
                if self.is_lowest_first {
                    digits.reverse();
                }
                self.sum_at(places.items(), &digits)
            }
            Value::Dice(dice) if dice.count == 0 => Ok(subject.clone()),
            Value::Dice(dice) => self.dice_at(places.items(), dice),
        }
    }

    #[inline]
    fn sum_at(&self, places: &[i64], items: &[i64]) -> Result<Value> {
        self.spend_on(places)?;
        let item = |place: &i64| items.get(usize::try_from(place.checked_sub(1)?).ok()?);
        let mut found = places.iter().filter_map(item);
        found.try_fold(0, |sum, &item| Binary::Add.apply(sum, item)).map(Value::Number)
    }

    fn dice_at(&self, places: &[i64], dice: &Rc<Dice>) -> Result<Value> {
        self.algebra.meter.spend(places.len() as f64 * GATHER_WORK)?;
        let count = dice.count;
        let places = places.iter().filter_map(|&place| u64::try_from(place).ok());
        let from_lowest = |place| if self.is_lowest_first { place - 1 } else { count - place };
        let mut places: Vec<u64> =
            places.filter(|it| (1..=count).contains(it)).map(from_lowest).collect();
        places.sort_unstable();
        let times: Vec<(u64, i64)> =
            places.chunk_by(|a, b| a == b).map(|it| (it[0], it.len() as i64)).collect();
        let part = |run: &[(u64, i64)]| {
            let (lowest, times) = run[0];
            let highest = count - lowest - run.len() as u64;
            (Keep::Drop { lowest: lowest as i64, highest: highest as i64 }, times)
        };
        let parts: Vec<_> = times.chunk_by(|a, b| (a.0 + 1, a.1) == *b).map(part).collect();
        if parts.is_empty() {
            return self.die(Dist::point(0));
        }
        if dice.die.weights.is_empty() {
            return self.hollow_die();
        }
        self.die(self.algebra.at_places(&[(count, Arc::clone(&dice.die))], &parts)?)
    }
}
