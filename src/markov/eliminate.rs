//! Sparse Gaussian elimination in whole numbers, for the nodes of one component.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;
use std::ops::Range;

use dashu_int::UBig;
use fixedbitset::FixedBitSet;

use super::mass::Mass;
use crate::base::cost::{bytes, gcd_work, product_work, words};
use crate::base::fault::Result;
use crate::base::fraction::common_divisor;
use crate::base::meter::{Meter, Pace};
use crate::base::weights::totals::reduced;

/// For fewer equations a forecast is not needed, and for more it takes too long.
const FORESEEN: Range<usize> = 200..8192;
/// Numbers grow towards the product of all the equations' totals. Most work is done on numbers
/// that have at least this share of its length.
const LENGTH_SHARE: f64 = 0.25;

/// `own * x = constant + sum of weight * x[index]`. In a chain nothing here ever turns negative.
#[derive(Default)]
pub(super) struct Equation {
    pub own: UBig,
    pub constant: UBig,
    /// In ascending order of index.
    pub terms: Vec<(usize, UBig)>,
}

impl Equation {
    /// `index` is no less than any before it.
    pub fn add_term(&mut self, index: usize, weight: &UBig) {
        match self.terms.last_mut() {
            Some((last, sum)) if *last == index => *sum += weight,
            _ => self.terms.push((index, weight.clone())),
        }
    }

    fn bytes(&self) -> f64 {
        bytes(self.terms.len() as f64 + 3.0, words(&self.own)) + bytes(1.0, words(&self.constant))
    }

    /// Replaces the unknown `index` by what `pivot` says of it. This is equation number `own_index`.
    /// Returns the unknowns that it gains.
    fn substitute(&mut self, own_index: usize, index: usize, pivot: &Equation) -> Vec<usize> {
        let Ok(place) = self.terms.binary_search_by_key(&index, |(index, _)| *index) else {
            return Vec::new();
        };
        let (share, scale) = reduced(&self.terms.remove(place).1, &pivot.own);
        self.own *= &scale;
        self.constant = &self.constant * &scale + &pivot.constant * &share;
        let (mut gained, mut old) = (Vec::new(), take(&mut self.terms).into_iter().peekable());
        let rescaled = |(index, weight): (usize, UBig)| (index, weight * &scale);
        for (index, weight) in &pivot.terms {
            self.terms.extend(
                std::iter::from_fn(|| old.next_if(|(other, _)| other < index)).map(rescaled),
            );
            if *index == own_index {
                self.own -= weight * &share;
            } else if let Some(term) = old.next_if(|(other, _)| other == index) {
                self.terms.push((*index, rescaled(term).1 + weight * &share));
            } else {
                self.terms.push((*index, weight * &share));
                gained.push(*index);
            }
        }
        self.terms.extend(old.map(rescaled));
        let numbers = [&self.own].into_iter().chain(self.terms.iter().map(|(_, weight)| weight));
        let divisor = common_divisor(numbers.chain([&self.constant]));
        if !divisor.is_one() {
            let numbers = self.terms.iter_mut().map(|(_, weight)| weight);
            numbers
                .chain([&mut self.own, &mut self.constant])
                .for_each(|number| *number /= &divisor);
        }
        gained
    }
}

/// About how many terms elimination adds to others. Nearly all come at the end,
/// when the equations have filled up, so the first ones tell nothing of the cost.
fn terms_to_combine(equations: &[Equation]) -> f64 {
    let count = equations.len();
    let empty = vec![FixedBitSet::with_capacity(count); count];
    let (mut terms, mut users) = (empty.clone(), empty);
    for (user, equation) in equations.iter().enumerate() {
        for &(index, _) in &equation.terms {
            terms[user].insert(index);
            users[index].insert(user);
        }
    }
    let fill =
        |terms: &FixedBitSet, users: &FixedBitSet| terms.count_ones(..) * users.count_ones(..);
    let mut fills: Vec<usize> = (0..count).map(|it| fill(&terms[it], &users[it])).collect();
    let (mut left, mut sum) = (Vec::from_iter(0..count), 0.0);
    while let Some(place) = (0..left.len()).min_by_key(|&place| fills[left[place]]) {
        let pivot = left.swap_remove(place);
        sum += fills[pivot] as f64;
        let (own_terms, own_users) = (take(&mut terms[pivot]), take(&mut users[pivot]));
        for (sets, changed, gained) in
            [(&mut terms, &own_users, &own_terms), (&mut users, &own_terms, &own_users)]
        {
            for other in changed.ones() {
                sets[other].union_with(gained);
                sets[other].remove(other);
                sets[other].remove(pivot);
            }
        }
        own_terms.union(&own_users).for_each(|it| fills[it] = fill(&terms[it], &users[it]));
    }
    sum
}

pub(super) fn solve(mut equations: Vec<Equation>, meter: &Meter<'_>) -> Result<Vec<Mass>> {
    // For each unknown, the equations that hold it and are not solved yet.
    let mut users: Vec<Vec<usize>> = vec![Vec::new(); equations.len()];
    for (user, equation) in equations.iter().enumerate() {
        equation.terms.iter().for_each(|(index, _)| users[*index].push(user));
    }
    // Markowitz's rule: next comes the unknown that adds the fewest new terms.
    let fill = |index: usize, equations: &[Equation], users: &[Vec<usize>]| {
        equations[index].terms.len() as u64 * users[index].len() as u64
    };
    let mut queue: BinaryHeap<_> = (0..equations.len())
        .map(|index| Reverse((fill(index, &equations, &users), index)))
        .collect();
    let (mut order, mut is_solved) = (Vec::new(), vec![false; equations.len()]);
    let mut held: f64 = equations.iter().map(Equation::bytes).sum();
    if FORESEEN.contains(&equations.len()) {
        let length = LENGTH_SHARE * equations.iter().map(|it| words(&it.own)).sum::<f64>();
        meter.afford(terms_to_combine(&equations) * 3.0 * product_work(length, length))?;
    }
    let mut pace = Pace::new(meter, equations.len() as f64);
    while let Some(Reverse((cost, index))) = queue.pop() {
        if is_solved[index] || cost != fill(index, &equations, &users) {
            continue;
        }
        let (pivot, own_users) = (take(&mut equations[index]), take(&mut users[index]));
        pivot.terms.iter().for_each(|(other, _)| users[*other].retain(|&user| user != index));
        for &user in &own_users {
            let equation = &mut equations[user];
            let (a, b) = (words(&equation.own), words(&pivot.own));
            let terms = (equation.terms.len() + pivot.terms.len()) as f64;
            meter.spend(
                terms * 3.0 * product_work(a, b)
                    + 2.0 * gcd_work(a, b)
                    + 4.0 * product_work(words(&pivot.constant), b),
            )?;
            held -= equation.bytes();
            equation
                .substitute(user, index, &pivot)
                .into_iter()
                .for_each(|gained| users[gained].push(user));
            held += equation.bytes();
        }
        meter.fit(held)?;
        let changed = own_users.into_iter().chain(pivot.terms.iter().map(|(other, _)| *other));
        queue.extend(changed.map(|other| Reverse((fill(other, &equations, &users), other))));
        (equations[index], is_solved[index]) = (pivot, true);
        order.push(index);
        pace.finish(1.0)?;
    }
    let mut solutions = vec![Mass::default(); equations.len()];
    for index in order.into_iter().rev() {
        let Equation { own, constant, terms } = take(&mut equations[index]);
        let mut sum = Mass::new(constant, UBig::ONE);
        terms
            .iter()
            .try_for_each(|(other, weight)| meter.spend(sum.add(&solutions[*other], weight)))?;
        // The division is mostly exact, which leaves all solutions with one denominator.
        meter.spend(gcd_work(words(&sum.weight), words(&own)))?;
        let (weight, divisor) = reduced(&sum.weight, &own);
        solutions[index] = Mass::new(weight, sum.total * divisor);
        held += solutions[index].bytes();
        meter.fit(held)?;
    }
    Ok(solutions)
}
