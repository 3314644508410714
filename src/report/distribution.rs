//! The values of one output with their chances, whether those are exact or counted.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use dashu_int::UBig;
use indexmap::{IndexMap, IndexSet};

use super::numbers;
use super::options::{Cumulative, Options};
use crate::base::fraction::Fraction;
use crate::base::value::Value;
use crate::exact::odds::Odds;
use crate::simulate::Tally;
use crate::study::results::Entry;

/// A tail this small does not keep a running total from being shown as certain.
const UNSEEN_TAIL: f64 = 1e-12;

/// Only outputs of one kind share a table or a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OutputKind {
    Number,
    Text,
    YesNo,
    /// A record or a list.
    Joint,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Exact(&'a Odds),
    Counted { run: usize, tally: &'a Tally },
}

pub struct Distribution<'a> {
    pub entry: &'a Entry,
    pub source: Source<'a>,
    /// A summary needs none of them, and there may be millions.
    points: OnceCell<Vec<Point>>,
}

/// A value that can come up, or that did.
#[derive(Clone, Copy)]
pub struct Point {
    /// The number itself, the place of a text in the order in which they are first written, or
    /// that of a record or a list in its source.
    pub key: i64,
    pub chance: f64,
    /// Its place in the source.
    index: usize,
}

impl OutputKind {
    pub fn of(entry: &Entry) -> Self {
        let is_zero_or_one = |distribution: &Distribution<'_>| {
            distribution.range().is_none_or(|(low, high)| low >= 0 && high <= 1)
        };
        if entry.output().is_joint() {
            Self::Joint
        } else if !entry.output().is_number() {
            Self::Text
        } else if entry.output().is_yes_no()
            && Distribution::all_of(entry).iter().all(is_zero_or_one)
        {
            Self::YesNo
        } else {
            Self::Number
        }
    }
}

/// The distributions of each kind, with the kinds in the order in which they first occur. Records
/// and lists go together only if they have the same fields.
pub type ByKind<'a> = [(OutputKind, Vec<Distribution<'a>>)];

pub fn by_kind<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Box<ByKind<'a>> {
    let mut kinds = IndexMap::<_, Vec<_>>::new();
    for entry in entries {
        let key = (OutputKind::of(entry), &entry.output().form);
        kinds.entry(key).or_default().extend(Distribution::all_of(entry));
    }
    kinds.into_iter().map(|((kind, _), all)| (kind, all)).collect()
}

/// The same for the fields of some records or lists.
pub fn fields_by_kind<'a>(joints: &[Distribution<'a>]) -> Box<ByKind<'a>> {
    let entries = joints.chunk_by(|a, b| std::ptr::eq(a.entry, b.entry));
    by_kind(entries.flat_map(|same| same[0].entry.fields()))
}

impl<'a> Distribution<'a> {
    pub fn new(entry: &'a Entry, source: Source<'a>) -> Self {
        Self { entry, source, points: OnceCell::new() }
    }

    /// Each run of an entry, and then its exact odds.
    pub fn all_of(entry: &'a Entry) -> Vec<Self> {
        let runs = entry.tallies().iter().enumerate();
        let counted = runs.map(|(run, tally)| Source::Counted { run, tally });
        counted
            .chain(entry.odds().map(Source::Exact))
            .map(|source| Self::new(entry, source))
            .collect()
    }

    pub fn odds(&self) -> Option<&'a Odds> {
        if let Source::Exact(odds) = self.source { Some(odds) } else { None }
    }

    /// Which run was counted, if one was.
    pub fn run(&self) -> Option<usize> {
        if let Source::Counted { run, .. } = self.source { Some(run) } else { None }
    }

    /// Every text that the program could give, in the order in which they are first written.
    pub fn texts(&self) -> &'a IndexSet<String> {
        static NONE: LazyLock<IndexSet<String>> = LazyLock::new(IndexSet::new);
        self.entry.case().program().compiled().map_or(&NONE, |it| &it.texts_as_written)
    }

    /// `None` for a text that the program does not have, or a record or a list that has no chance.
    pub fn key(&self, value: &Value) -> Option<i64> {
        let place = match (value, self.source) {
            (Value::Number(number), _) => return Some(*number),
            (Value::Text(text), _) => self.texts().get_index_of(text),
            (_, Source::Exact(odds)) => odds.place_of(value),
            (_, Source::Counted { tally, .. }) => tally.place_of(value),
        };
        place.map(|place| place as i64)
    }

    pub fn value(&self, point: &Point) -> Value {
        match self.source {
            Source::Exact(odds) => odds.value_at(point.index),
            Source::Counted { tally, .. } => tally.counts()[point.index].0.clone(),
        }
    }

    /// For a record or a list: each field by itself, from the same source.
    pub fn fields(&self) -> Vec<Self> {
        let place = self.run().unwrap_or(self.entry.tallies().len());
        self.entry.fields().iter().map(|field| Self::all_of(field).swap_remove(place)).collect()
    }

    /// The way in which chances should add up. Records and lists have no order to add them in.
    pub fn cumulative(&self, options: &Options) -> Option<Cumulative> {
        options.cumulative.filter(|_| !self.entry.output().is_joint())
    }

    /// In the order of their keys.
    pub fn points(&self) -> &[Point] {
        self.points.get_or_init(|| {
            let mut points = Vec::new();
            let mut add = |index, value: &Value, chance| {
                points.extend(self.key(value).map(|key| Point { key, chance, index }));
            };
            match self.source {
                Source::Exact(odds) => {
                    for index in 0..odds.outcomes().len() {
                        let chance = numbers::share(odds.weight(index), odds.whole());
                        add(index, &odds.value_at(index), chance);
                    }
                }
                Source::Counted { tally, .. } => {
                    let trials = tally.trials() as f64;
                    for (index, (value, count)) in tally.counts().iter().enumerate() {
                        add(index, value, *count as f64 / trials);
                    }
                }
            }
            points.sort_by_key(|point| point.key);
            points
        })
    }

    /// The places among the points of the values from `low` to `high`.
    pub fn between(&self, low: &Value, high: &Value) -> Option<Range<usize>> {
        let (low, high, points) = (self.key(low)?, self.key(high)?, self.points());
        let start = points.partition_point(|point| point.key < low);
        Some(start..points.partition_point(|point| point.key <= high))
    }

    /// How often the value came up; zero for exact odds.
    pub fn count(&self, point: &Point) -> u64 {
        match self.source {
            Source::Exact(_) => 0,
            Source::Counted { tally, .. } => tally.counts()[point.index].1,
        }
    }

    pub fn weight(&self, point: &Point) -> UBig {
        match self.source {
            Source::Exact(odds) => odds.weight(point.index).clone(),
            Source::Counted { .. } => self.count(point).into(),
        }
    }

    /// The weight that stands for certainty.
    pub fn whole(&self) -> UBig {
        match self.source {
            Source::Exact(odds) => odds.whole().clone(),
            Source::Counted { tally, .. } => tally.trials().into(),
        }
    }

    /// The exact chance of each point, or its running total.
    pub fn fractions(&self, cumulative: Option<Cumulative>) -> impl Iterator<Item = Fraction> {
        let whole = self.whole();
        self.weights(cumulative).map(move |weight| Fraction::new(weight, whole.clone()))
    }

    pub fn weights(&self, cumulative: Option<Cumulative>) -> impl Iterator<Item = UBig> {
        let points = self.points();
        let mut sum = match cumulative {
            Some(Cumulative::AtLeast) => points.iter().map(|point| self.weight(point)).sum(),
            _ => UBig::ZERO,
        };
        points.iter().map(move |point| {
            let weight = self.weight(point);
            match cumulative {
                None => weight,
                Some(Cumulative::AtMost) => {
                    sum += weight;
                    sum.clone()
                }
                Some(Cumulative::AtLeast) => {
                    let from_here = sum.clone();
                    sum -= weight;
                    from_here
                }
            }
        })
    }

    /// The running total at each point, for display.
    pub fn running_chances(&self, cumulative: Cumulative) -> Vec<f64> {
        let whole = self.whole();
        let share = |weight| numbers::share(&weight, &whole);
        let mut chances: Vec<f64> = self.weights(Some(cumulative)).map(share).collect();
        let of_all = match cumulative {
            Cumulative::AtLeast => chances.first_mut(),
            Cumulative::AtMost => chances.last_mut(),
        };
        let always_ends = self.odds().is_none_or(|odds| odds.never_ends().is_zero());
        if let Some(of_all) = of_all
            && always_ends
            && self.unresolved() <= UNSEEN_TAIL
        {
            *of_all = 1.0;
        }
        chances
    }

    /// The chance in the tail that was cut off.
    pub fn unresolved(&self) -> f64 {
        self.odds().map_or(0.0, |odds| numbers::chance(&odds.unresolved()))
    }

    pub fn is_cut(&self) -> bool {
        self.unresolved() > 0.0
    }

    /// How far a run is from the exact odds, if those are known.
    pub fn distance(&self) -> Option<f64> {
        self.entry.distance(self.run()?)
    }

    /// The 95% interval for the mean of a run.
    pub fn mean_interval(&self) -> Option<[f64; 2]> {
        self.entry.mean_interval(self.run()?)
    }

    /// For a record or a list: that of each two of its numeric fields.
    pub fn covariance(&self) -> Option<Vec<Vec<f64>>> {
        self.entry.covariance(self.run())
    }

    pub fn chance_of_yes(&self) -> f64 {
        self.points().iter().find(|point| point.key == 1).map_or(0.0, |point| point.chance)
    }

    /// The likeliest value, with all that tie with it or that the cut tail could make tie.
    pub fn likeliest(&self) -> Vec<Value> {
        let points = self.points();
        let Some(top) = points.iter().max_by_key(|point| self.weight(point)) else {
            return Vec::new();
        };
        let (most, unresolved) = (self.weight(top), self.unresolved());
        let ties =
            |point: &&Point| self.weight(point) == most || top.chance - point.chance < unresolved;
        points.iter().filter(ties).map(|point| self.value(point)).collect()
    }

    pub fn mean(&self) -> Option<f64> {
        match self.source {
            Source::Exact(odds) => odds.mean(),
            Source::Counted { tally, .. } => tally.mean(),
        }
    }

    pub fn variance(&self) -> Option<f64> {
        match self.source {
            Source::Exact(odds) => odds.variance(),
            Source::Counted { tally, .. } => tally.variance(),
        }
    }

    pub fn quartiles(&self) -> Option<[i64; 3]> {
        match self.source {
            Source::Exact(odds) => odds.quartiles(),
            Source::Counted { tally, .. } => tally.quartiles(),
        }
    }

    /// Each percentile that was asked for, with its value if that is sure. Only numbers have any.
    pub fn percentiles(&self, options: &Options) -> Vec<(f64, Option<i64>)> {
        let value = |percent| match self.source {
            Source::Exact(odds) => odds.percentile(percent),
            Source::Counted { tally, .. } => tally.percentile(percent),
        };
        let asked = options.percentiles.iter().filter(|_| self.entry.output().is_number());
        asked.map(|&percent| (percent, value(percent))).collect()
    }

    /// The least and the greatest value; `None` for texts.
    pub fn range(&self) -> Option<(i64, i64)> {
        match self.source {
            Source::Exact(odds) => odds.range(),
            Source::Counted { tally, .. } => {
                tally.counts().first()?.0.as_number().zip(tally.counts().last()?.0.as_number())
            }
        }
    }

    /// Whether values beyond the range may lie in the unresolved tail.
    pub fn has_open_range(&self) -> bool {
        self.odds().is_some_and(|odds| odds.range().is_some() && !odds.is_range_whole())
    }
}
