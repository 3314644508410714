//! The faces that a die can show, with their weights.

use std::hash::{Hash, Hasher};

use dashu_int::UBig;

use super::run::Run;
use super::sampler::Sampler;
use crate::base::fraction::common_divisor;

/// Faces of positive weight, ascending, with weights in lowest terms.
#[derive(Debug)]
pub(crate) struct Faces {
    runs: Vec<Run>,
    total: UBig,
    sampler: Sampler,
}

impl Faces {
    /// `len` equally likely faces; `len` is not zero.
    pub fn fair(first: i64, len: u64) -> Self {
        let runs = vec![Run { first, len, weight: UBig::ONE }];
        Self { runs, total: len.into(), sampler: Sampler::Fair { first, len } }
    }

    /// From ascending runs that do not overlap; `None` if no face can show.
    pub fn new(listed: impl IntoIterator<Item = Run>) -> Option<Self> {
        let mut runs: Vec<Run> = Vec::new();
        for run in listed.into_iter().filter(|run| run.len > 0 && !run.weight.is_zero()) {
            match runs.last_mut() {
                Some(last) if last.weight == run.weight && last.last() + 1 == run.first => {
                    last.len += run.len;
                }
                _ => runs.push(run),
            }
        }
        if runs.len() < 2 {
            return runs.pop().map(|run| Self::fair(run.first, run.len));
        }
        let divisor = common_divisor(runs.iter().map(|run| &run.weight));
        if !divisor.is_one() {
            runs.iter_mut().for_each(|run| run.weight /= &divisor);
        }
        let total = runs.iter().map(Run::mass).sum();
        Some(Self { sampler: Sampler::loaded(&runs, &total), runs, total })
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The sum of all the faces' weights.
    pub fn total(&self) -> &UBig {
        &self.total
    }

    pub fn sampler(&self) -> &Sampler {
        &self.sampler
    }

    pub fn lowest(&self) -> i64 {
        self.runs[0].first
    }

    pub fn highest(&self) -> i64 {
        self.runs[self.runs.len() - 1].last()
    }
}

impl PartialEq for Faces {
    fn eq(&self, other: &Self) -> bool {
        self.runs == other.runs
    }
}

impl Eq for Faces {}

impl Hash for Faces {
    // A few runs are enough, and keep hashing cheap for a die with a million weights.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.total.hash(state);
        self.runs[..self.runs.len().min(8)].hash(state);
    }
}
