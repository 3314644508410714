//! Finds a short list of cases that loses little, where the first case that fits decides.
//!
//! Cases are added one at a time, and then each is found anew given the others. A position weighs as
//! much as play is there and a wrong option loses, as in Brázdil and others, "Counterexample
//! explanation by learning small strategies in Markov decision processes", 2015.

use crate::base::fault::Result;
use crate::base::meter::Meter;

const MOST_TESTS: usize = 3;
/// So many of the likeliest actions are tried, for a new case and for the last.
const ACTIONS_TRIED: usize = 3;
const LAST_ACTIONS_TRIED: usize = 2;
/// A good case may need two tests of which neither gains alone. So the search also starts out as
/// if gains counted so many times as much as losses.
const HOPES: [f64; 3] = [1.0, 4.0, 20.0];
const REVISIONS: usize = 2;
/// The work on one row that goes with each search for a test, apart from its clues.
const ROW_WORK: f64 = 40.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Test {
    pub clue: usize,
    /// It passes from this value up, or else from there down.
    pub is_least: bool,
    pub value: i64,
}

impl Test {
    pub fn passes(self, value: i64) -> bool {
        if self.is_least { value >= self.value } else { value <= self.value }
    }
}

/// The last case of a list has no tests.
#[derive(Clone, PartialEq)]
pub(super) struct Case {
    pub tests: Vec<Test>,
    pub action: usize,
}

/// What one clue is in each row.
pub(super) struct Column {
    /// Ascending.
    values: Vec<i64>,
    ranks: Vec<u32>,
}

impl Column {
    pub fn new(all: &[i64]) -> Self {
        let mut values = all.to_vec();
        values.sort_unstable();
        values.dedup();
        let ranks =
            all.iter().map(|it| values.partition_point(|value| value < it) as u32).collect();
        Self { values, ranks }
    }
}

pub(super) struct Examples<'a> {
    pub columns: Vec<Column>,
    /// For each action, what it loses in each row, times the weight of the row.
    pub losses: Vec<Vec<f64>>,
    /// What a test must gain to be worth learning.
    pub price: f64,
    pub meter: &'a Meter<'a>,
}

impl Examples<'_> {
    pub fn fit(&self, most_cases: usize) -> Result<Vec<Case>> {
        let totals: Vec<f64> =
            self.losses.iter().map(|losses| -losses.iter().sum::<f64>()).collect();
        let mut best: Option<Vec<Case>> = None;
        for action in largest(&totals, LAST_ACTIONS_TRIED) {
            let mut cases = vec![Case { tests: Vec::new(), action }];
            while cases.len() < most_cases {
                let Some(longer) = self.with_one_more(&cases, &[0, cases.len() - 1])? else {
                    break;
                };
                cases = self.revised(longer)?;
            }
            if best.as_ref().is_none_or(|best| self.cost(&cases) < self.cost(best)) {
                best = Some(cases);
            }
        }
        Ok(best.expect("there is an action"))
    }

    fn revised(&self, mut cases: Vec<Case>) -> Result<Vec<Case>> {
        for place in (0..cases.len() - 1).cycle().take(REVISIONS * (cases.len() - 1)) {
            let mut others = cases.clone();
            let mut own = others.remove(place);
            self.sharpen(&mut own.tests, &self.gains(&others, place, own.action))?;
            if !own.tests.is_empty() {
                cases[place] = own;
            }
            let anew = self.with_one_more(&others, &[place])?;
            cases = anew.filter(|it| self.cost(it) < self.cost(&cases)).unwrap_or(cases);
        }
        Ok(cases)
    }

    /// `None` if no new case at one of these places is worth its tests.
    fn with_one_more(&self, cases: &[Case], places: &[usize]) -> Result<Option<Vec<Case>>> {
        let (mut best, mut least) = (None, self.cost(cases));
        for &place in places {
            let all = (0..self.losses.len()).map(|action| self.gains(cases, place, action));
            let all: Vec<Vec<f64>> = all.collect();
            let promise: Vec<f64> =
                all.iter().map(|it| it.iter().map(|it| it.max(0.0)).sum()).collect();
            for action in largest(&promise, ACTIONS_TRIED).filter(|&it| promise[it] > self.price) {
                for hope in HOPES {
                    let hoped = all[action].iter().map(|&it| if it > 0.0 { hope * it } else { it });
                    let mut tests = Vec::new();
                    self.sharpen(&mut tests, &hoped.collect::<Vec<_>>())?;
                    self.sharpen(&mut tests, &all[action])?;
                    let mut longer = cases.to_vec();
                    longer.insert(place, Case { tests, action });
                    let cost = self.cost(&longer);
                    if cost < least && !longer[place].tests.is_empty() {
                        (best, least) = (Some(longer), cost);
                    }
                }
            }
        }
        Ok(best)
    }

    /// Changes, adds or drops one test at a time, for as long as the rows that pass gain more.
    fn sharpen(&self, tests: &mut Vec<Test>, gains: &[f64]) -> Result<()> {
        let rows: Vec<usize> = (0..gains.len()).filter(|&row| gains[row] != 0.0).collect();
        let passing = |tests: &[Test]| -> Vec<usize> {
            rows.iter().copied().filter(|&row| self.passes(tests, row)).collect()
        };
        let score = |tests: &[Test]| {
            passing(tests).iter().map(|&row| gains[row]).sum::<f64>()
                - self.price * tests.len() as f64
        };
        let (mut best, mut has_changed) = (score(tests), true);
        while std::mem::take(&mut has_changed) {
            for place in 0..MOST_TESTS.min(tests.len() + 1) {
                let mut other = tests.clone();
                if place < other.len() {
                    other.remove(place);
                }
                let test = self.best_test(&passing(&other), gains)?;
                other.splice(place.min(other.len())..place.min(other.len()), test);
                let own = score(&other);
                if own > best + self.price / 2.0 {
                    (*tests, best, has_changed) = (other, own, true);
                }
            }
        }
        Ok(())
    }

    /// `None` if the rows gain about as much without one.
    fn best_test(&self, rows: &[usize], gains: &[f64]) -> Result<Option<Test>> {
        self.meter
            .spend(ROW_WORK * gains.len() as f64 + (rows.len() * self.columns.len()) as f64)?;
        let total: f64 = rows.iter().map(|&row| gains[row]).sum();
        let (mut best, mut most) = (None, total);
        for (clue, Column { values, ranks }) in self.columns.iter().enumerate() {
            let mut sums = vec![0.0; values.len()];
            rows.iter().for_each(|&row| sums[ranks[row] as usize] += gains[row]);
            // An earlier clue is plainer, so a later one must be clearly better.
            let (mut needed, mut below) = (most + self.price, 0.0);
            for rank in 1..values.len() {
                below += sums[rank - 1];
                for (is_least, value, sum) in
                    [(false, values[rank - 1], below), (true, values[rank], total - below)]
                {
                    if sum > needed {
                        (best, most, needed) = (Some(Test { clue, is_least, value }), sum, sum);
                    }
                }
            }
        }
        Ok(best)
    }

    /// What each row would gain from a new case at this place.
    fn gains(&self, cases: &[Case], place: usize, action: usize) -> Vec<f64> {
        let gain = |(row, loss): (usize, &f64)| match self.deciding(cases, row) {
            earlier if earlier < place => 0.0,
            later => self.losses[cases[later].action][row] - loss,
        };
        self.losses[action].iter().enumerate().map(gain).collect()
    }

    pub fn loss(&self, cases: &[Case]) -> f64 {
        let loss = |row| self.losses[cases[self.deciding(cases, row)].action][row];
        (0..self.losses[0].len()).map(loss).sum()
    }

    fn cost(&self, cases: &[Case]) -> f64 {
        let tests: usize = cases.iter().map(|case| case.tests.len()).sum();
        self.loss(cases) + self.price * tests as f64
    }

    fn deciding(&self, cases: &[Case], row: usize) -> usize {
        cases.iter().position(|case| self.passes(&case.tests, row)).expect("the last has no tests")
    }

    fn passes(&self, tests: &[Test], row: usize) -> bool {
        tests.iter().all(|test| {
            let column = &self.columns[test.clue];
            test.passes(column.values[column.ranks[row] as usize])
        })
    }
}

/// The places of the largest numbers. Of equal ones the first comes first.
pub(super) fn largest(numbers: &[f64], count: usize) -> impl Iterator<Item = usize> + use<> {
    let mut places: Vec<usize> = (0..numbers.len()).collect();
    places.sort_by(|&a, &b| numbers[b].total_cmp(&numbers[a]));
    places.into_iter().take(count)
}
