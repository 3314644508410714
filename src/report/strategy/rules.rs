//! Shortens a choice's positions to rules that a person can follow: only the variables that matter,
//! with runs of their values merged.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::best_play::advice::{Advice, Ranked};

/// The ranks from one to another. An open end takes all that there are on its side.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Run {
    pub low: Option<u32>,
    pub high: Option<u32>,
}

#[derive(PartialEq)]
pub struct Rule {
    /// One for each of the first columns. The others may have any value.
    pub runs: Vec<Run>,
    /// The rank of the option.
    pub best: u32,
}

pub struct Rules {
    /// The columns that matter. Runs are longest in the last.
    pub columns: Vec<usize>,
    pub best: Ranked,
    /// The positions that have more than one option. Only these need a rule.
    pub open: Vec<usize>,
    pub rules: Vec<Rule>,
}

impl Rules {
    pub fn of(advice: &Advice) -> Self {
        let open = (0..advice.len()).filter(|&index| advice.is_open(index)).collect();
        let mut rules = Self { columns: Vec::new(), best: advice.best(), open, rules: Vec::new() };
        let mut columns = rules.deciding_columns(advice);
        columns.sort_by_key(|&column| advice.is_number(column));
        rules.rules = rules.merged(advice, &columns);
        rules.columns = columns.clone();
        for place in
            (0..columns.len().saturating_sub(1)).filter(|&it| advice.is_number(columns[it]))
        {
            let mut other = columns.clone();
            other[place..].rotate_left(1);
            let merged = rules.merged(advice, &other);
            // The program's own order reads best, unless another is much shorter.
            if 2 * merged.len() <= rules.rules.len() {
                (rules.columns, rules.rules) = (other, merged);
            }
        }
        rules
    }

    /// Leaves out each column in turn, if the others still tell the option.
    fn deciding_columns(&self, advice: &Advice) -> Vec<usize> {
        let mut columns: Vec<usize> = (0..advice.columns.len()).collect();
        let mut candidates = columns.clone();
        candidates.sort_by_key(|&column| !advice.columns[column].is_hidden);
        for candidate in candidates {
            let others: Vec<usize> =
                columns.iter().copied().filter(|&it| it != candidate).collect();
            let mut known = FxHashMap::<SmallVec<[u32; 4]>, u32>::default();
            let agrees = |&index: &usize| {
                let key = others.iter().map(|&column| advice.values[column].ranks[index]).collect();
                *known.entry(key).or_insert(self.best.ranks[index]) == self.best.ranks[index]
            };
            if self.open.iter().all(agrees) {
                columns = others;
            }
        }
        columns
    }

    fn merged(&self, advice: &Advice, columns: &[usize]) -> Vec<Rule> {
        self.rules_for(advice, columns, &mut self.open.clone())
    }

    fn rules_for(&self, advice: &Advice, columns: &[usize], rows: &mut [usize]) -> Vec<Rule> {
        let Some(best) = rows.first().map(|&row| self.best.ranks[row]) else { return Vec::new() };
        let is_settled = rows.iter().all(|&row| self.best.ranks[row] == best);
        let Some((&column, rest)) = columns.split_first().filter(|_| !is_settled) else {
            return vec![Rule { runs: Vec::new(), best }];
        };
        let (ranks, is_number) = (&advice.values[column].ranks, advice.is_number(column));
        rows.sort_by_key(|&row| ranks[row]);
        let mut groups: Vec<(Run, Vec<Rule>)> = Vec::new();
        for rows in rows.chunk_by_mut(|&a, &b| ranks[a] == ranks[b]) {
            let (rank, rules) = (Some(ranks[rows[0]]), self.rules_for(advice, rest, rows));
            match groups.last_mut() {
                Some((run, last)) if is_number && *last == rules => run.high = rank,
                _ => groups.push((Run { low: rank, high: rank }, rules)),
            }
        }
        if is_number {
            let last = groups.len() - 1;
            (groups[0].0.low, groups[last].0.high) = (None, None);
        }
        let mut all = Vec::new();
        for (run, mut rules) in groups {
            rules.iter_mut().for_each(|rule| rule.runs.insert(0, run));
            all.append(&mut rules);
        }
        all
    }
}
