//! The values that dice take for a parameter of type `n` or `s`, and the die that the results make.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::value::{Dice, Maker, Value};
use crate::base::cost::{OVERHEAD, bytes, product_work, words};
use crate::base::fault::Result;
use crate::base::weights::list::{mass, merge};
use crate::exact::Dist;

/// So many dice that were returned are mixed into one.
const MOST_PARTS: usize = 1000;

/// Goes through the totals of some dice, or through their sorted rolls.
pub(super) struct Cases {
    die: Arc<Dist>,
    is_roll: bool,
    is_falling: bool,
    /// For each die, the place of its face in the order in which they are taken. They never fall.
    places: Vec<usize>,
    /// For each die, the weight of the roll up to there.
    prefixes: Vec<UBig>,
}

impl Cases {
    pub fn of_totals(total: Arc<Dist>) -> Self {
        Self::new(1, total, false, false)
    }

    pub fn of_rolls(dice: &Dice, maker: &Maker<'_>) -> Result<Self> {
        let count = dice.count as f64;
        maker.fit(bytes(2.0 * count, count * words(&dice.die.total)))?;
        maker.algebra.meter.spend(count * product_work(count * words(&dice.die.total), 1.0))?;
        let is_falling = dice.count > 1 && !maker.is_lowest_first;
        Ok(Self::new(dice.count as usize, Arc::clone(&dice.die), true, is_falling))
    }

    fn new(count: usize, die: Arc<Dist>, is_roll: bool, is_falling: bool) -> Self {
        let (places, prefixes) = (vec![0; count], vec![UBig::ZERO; count]);
        let mut cases = Self { die, is_roll, is_falling, places, prefixes };
        cases.fill(0, 0);
        cases
    }

    pub fn count(&self) -> f64 {
        let (dice, others) = (self.places.len(), self.die.weights.len() - 1);
        (1..=dice.min(others))
            .map(|taken| (dice.max(others) + taken) as f64 / taken as f64)
            .product()
    }

    /// The weight of all the cases, and of those that rounding has lost.
    pub fn whole_weight(&self) -> UBig {
        self.die.total.pow(self.places.len())
    }

    /// The work of turning to a case, and of multiplying by its weight.
    pub fn work(&self) -> f64 {
        let (dice, length) = (self.places.len() as f64, words(&self.die.total));
        dice + product_work(dice * length, length)
    }

    #[inline]
    fn face(&self, place: usize) -> &(i64, UBig) {
        &self.die.weights[if self.is_falling { self.die.weights.len() - 1 - place } else { place }]
    }

    /// Has all dice from `first` on show one face, which the die before does not.
    fn fill(&mut self, first: usize, place: usize) {
        for die in first..self.places.len() {
            let (alike, weight) = ((die - first + 1) as u64, &self.face(place).1);
            let weight = match die.checked_sub(1).map(|before| &self.prefixes[before]) {
                None => weight.clone(),
                Some(before) if weight.is_one() => before * (die as u64 + 1) / alike,
                Some(before) => before * (die as u64 + 1) * weight / alike,
            };
            (self.places[die], self.prefixes[die]) = (place, weight);
        }
    }

    /// Turns to the next case. After the last it starts again, and returns false.
    #[inline]
    pub fn advance(&mut self) -> bool {
        let rising = self.places.iter().rposition(|&place| place + 1 < self.die.weights.len());
        match rising {
            Some(die) => self.fill(die, self.places[die] + 1),
            None => self.fill(0, 0),
        }
        rising.is_some()
    }

    #[inline]
    pub fn weight(&self) -> &UBig {
        &self.prefixes[self.places.len() - 1]
    }

    #[inline]
    pub fn value(&self, maker: &Maker<'_>) -> Result<Value> {
        if self.is_roll {
            maker.sequence(self.places.iter().map(|&place| self.face(place).0).collect())
        } else {
            Ok(Value::Number(self.face(self.places[0]).0))
        }
    }
}

/// The results of a function's runs, each with its weight.
#[derive(Default)]
pub(super) struct Mixture {
    numbers: FxHashMap<i64, UBig>,
    parts: Vec<(UBig, Arc<Dist>)>,
    left_out: UBig,
    bytes: f64,
}

impl Mixture {
    /// The empty die is left out, and the other results share its chance.
    #[inline]
    pub fn add(&mut self, result: &Value, weight: &UBig, maker: &Maker<'_>) -> Result<()> {
        let Value::Dice(dice) = result else {
            let sum = self.numbers.entry(maker.sum(result)?).or_default();
            if sum.is_zero() {
                self.bytes += bytes(2.0, words(weight));
                maker.fit(self.bytes)?;
            }
            *sum += weight;
            return Ok(());
        };
        if result.has_no_outcomes() {
            self.left_out += weight;
            return Ok(());
        }
        let total = maker.total(dice)?;
        self.bytes += total.bytes();
        self.parts.push((weight.clone(), total));
        if self.parts.len() == MOST_PARTS || maker.fit(4.0 * self.bytes).is_err() {
            let (weight, parts) =
                (self.parts.iter().map(|it| &it.0).sum(), std::mem::take(&mut self.parts));
            let mixed = maker.algebra.mix(parts, &weight)?;
            self.bytes = mixed.bytes() + bytes(2.0 * self.numbers.len() as f64, words(&weight));
            self.parts.push((weight, Arc::new(mixed)));
        }
        maker.fit(self.bytes)
    }

    pub fn finish(mut self, whole_weight: UBig, maker: &Maker<'_>) -> Result<Value> {
        if !self.numbers.is_empty() {
            maker.algebra.meter.spend(self.numbers.len() as f64 * 3.0 * OVERHEAD)?;
            let mut weights = Vec::from_iter(self.numbers);
            merge(&mut weights);
            let total = mass(&weights);
            self.parts.push((total.clone(), Arc::new(Dist::new(weights, total, RBig::ZERO))));
        }
        if self.left_out == whole_weight {
            return maker.empty_die();
        }
        maker.die(maker.algebra.mix(self.parts, &(whole_weight - self.left_out))?)
    }
}
