//! The positions of each choice, in order.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::code::Choosing;
use super::columns::Column;
use super::filter::Filter;
use super::passes::PassStarts;
use super::position::Position;
use super::scope::{self, Scope};
use super::solved::Solved;
use super::whole::Part;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::base::value::Value;
use crate::base::words::listed;
#[cfg(feature = "report")]
use crate::lang::form::Coding;
use crate::lang::ir::Slot;

/// Of a game that is solved pass by pass, so many passes are listed. If more are asked for, one is.
const MOST_PASSES: usize = 40;

/// What to do at one `choose`, from [`Strategy::advice`](crate::best_play::strategy::Strategy::advice).
pub struct Advice {
    solved: Arc<Solved>,
    /// The slot of the choice.
    slot: Slot,
    parts: Vec<Arc<Part>>,
    /// Each position as the place of its part, and its node there.
    spots: Vec<(u32, u32)>,
    pub(crate) name: String,
    pub(crate) columns: Vec<Column>,
    /// For each column, its values in order, and which of them it has in each position.
    pub(crate) values: Vec<Ranked>,
    /// The values that its positions were asked to have.
    pub(crate) at: Vec<(String, String)>,
    pub(crate) scope: Scope,
}

pub(crate) struct Ranked {
    pub values: Vec<Value>,
    pub ranks: Vec<u32>,
}

impl Ranked {
    fn of(raws: impl Iterator<Item = i64>, shown: impl Fn(i64) -> Value) -> Self {
        let mut distinct = IndexSet::<i64, FxBuildHasher>::default();
        let places: Vec<u32> = raws.map(|raw| distinct.insert_full(raw).0 as u32).collect();
        let mut values: Vec<(Value, usize)> = distinct.into_iter().map(shown).zip(0..).collect();
        values.sort_unstable();
        let mut rank_of = vec![0; values.len()];
        for (rank, (_, place)) in values.iter().enumerate() {
            rank_of[*place] = rank as u32;
        }
        let ranks = places.into_iter().map(|place| rank_of[place as usize]).collect();
        Self { values: values.into_iter().map(|(value, _)| value).collect(), ranks }
    }
}

impl Advice {
    /// The name that the choice gives its option.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The line of the program that it stands on, from 1.
    pub fn line(&self) -> usize {
        let code = &self.solved.code;
        code.program.sources.line(code.sites[self.choice().site as usize].span)
    }

    /// Its positions, in order of their variables. Those that only a mistake leads to are among them.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position> {
        (0..self.spots.len()).map(|index| self.position(index))
    }

    /// Whether there are more positions than these. Of a very large game only some passes are listed,
    /// and of one without a last position only those that a play could get to in practice.
    pub fn is_partial(&self) -> bool {
        !matches!(self.scope, Scope::Whole | Scope::PassesWith(_))
    }

    /// The start of some pass of a game that is listed pass by pass.
    #[cfg(feature = "report")]
    pub(crate) fn some_pass(&self) -> Option<Vec<(String, Value)>> {
        let pass_starts = self.solved.pass_starts.as_ref()?;
        let mut keys: Vec<&[i64]> =
            (0..pass_starts.table.len()).map(|row| pass_starts.table.key(row)).collect();
        // The order of the rows depends on the threads, but their median does not.
        let middle = keys.len() / 2;
        Some(self.solved.start_of_pass(pass_starts, keys.select_nth_unstable(middle).1))
    }

    fn choice(&self) -> &Choosing {
        self.solved.code.choice_of(self.slot)
    }

    fn spot(&self, index: usize) -> (&Part, u32) {
        let (part, node) = self.spots[index];
        (&self.parts[part as usize], node)
    }

    pub(crate) fn len(&self) -> usize {
        self.spots.len()
    }

    /// One of its [positions](Self::positions).
    ///
    /// # Panics
    ///
    /// If there are not so many.
    pub fn position(&self, index: usize) -> Position {
        let (part, node) = self.spot(index);
        let held = |(column, ranked): (&Column, &Ranked)| {
            (column.name.clone(), ranked.values[ranked.ranks[index] as usize].clone())
        };
        let state = self.columns.iter().zip(&self.values).map(held).collect();
        self.solved.position(self.choice(), state, part, node)
    }

    #[cfg(feature = "report")]
    pub(crate) fn is_number(&self, column: usize) -> bool {
        !self.columns[column].is_pool && self.columns[column].coding == Coding::Number
    }

    /// The variables that have one value in all its positions.
    #[cfg(feature = "report")]
    pub(crate) fn fixed(&self) -> impl Iterator<Item = (String, Value)> {
        let columns = self.columns.iter().zip(&self.values).filter(|it| it.1.values.len() == 1);
        columns.map(|(column, ranked)| (column.name.clone(), ranked.values[0].clone()))
    }

    /// Whether there is more than one legal option in a position.
    #[cfg(feature = "report")]
    pub(crate) fn is_open(&self, index: usize) -> bool {
        let (part, node) = self.spot(index);
        part.positions.options(node).len() > 1
    }

    /// The option that is taken in each position.
    #[cfg(feature = "report")]
    pub(crate) fn best(&self) -> Ranked {
        let (code, column) = (&self.solved.code, self.solved.code.column(self.choice().slot));
        let taken = (0..self.len()).map(|index| {
            let (part, node) = self.spot(index);
            part.positions.options(node)[part.solution.picks[node as usize] as usize]
        });
        Ranked::of(taken, |raw| code.shown(&column, raw, &self.solved.pools))
    }
}

impl fmt::Debug for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Advice").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Solved {
    pub(super) fn advice(self: &Arc<Self>, at: &[(&str, &str)]) -> Result<Vec<Advice>> {
        let code = &self.code;
        let columns = code.choices.iter().flat_map(|choice| code.columns(choice.site));
        let names: IndexSet<String, FxBuildHasher> = columns.map(|column| column.name).collect();
        // A game in play shows its running totals, so a position that is copied from it has them.
        let is_total = |name: &str| code.totals.iter().any(|&slot| code.column(slot).name == name);
        let is_wanted = |(name, _): &(&str, &str)| names.contains(*name) || !is_total(name);
        let at = &Vec::from_iter(at.iter().copied().filter(is_wanted));
        if let Some((name, _)) = at.iter().find(|(name, _)| !names.contains(*name)) {
            return Err(no_such_variable(name, &names));
        }
        let mut parts = vec![Arc::clone(&self.first)];
        let is_cut =
            self.first.positions.explored < self.first.positions.len() || self.has_cut_roll;
        let whole = if is_cut { Scope::Followed } else { Scope::Whole };
        let in_loop = match &self.pass_starts {
            Some(pass_starts) => self.add_passes(pass_starts, at, &mut parts)?,
            None => whole.clone(),
        };
        let mut all = Vec::new();
        for choice in &code.choices {
            let columns = self.columns(choice.site);
            let filter = Filter::new(at, &columns, code, &self.pools)?;
            if filter.len() == at.len() {
                let mut advice = self.listing(choice, columns, &filter, parts.clone());
                advice.at = owned(at);
                advice.scope = if self.is_before_loop(choice) { &whole } else { &in_loop }.clone();
                all.push(advice);
            }
        }
        all.retain(|advice| advice.len() > 0);
        if all.is_empty() && !at.is_empty() {
            return Err(self.no_such_position(at, &in_loop, &parts));
        }
        Ok(all)
    }

    fn is_before_loop(&self, choice: &Choosing) -> bool {
        let start = |site: u32| self.code.sites[site as usize].span.start;
        self.pass_starts.as_ref().is_some_and(|pass_starts| {
            start(choice.site) < start(pass_starts.checkpoints.pass_start)
        })
    }

    fn no_such_position(&self, at: &[(&str, &str)], scope: &Scope, parts: &[Arc<Part>]) -> Fault {
        let message = format!("no choice is made with {}", scope::values(at));
        let why = self.why_missing(at, parts).map(|why| format!(": {why}")).unwrap_or_default();
        let fewer = "name fewer variables, to see the values that the others have";
        let Some((pass_starts, passes)) = self.pass_starts.as_ref().zip(scope.passes()) else {
            let limit = if *scope == Scope::Followed { ", as far as plays get" } else { "" };
            return Fault::new(ErrorKind::Invalid, message + limit + &why).help(fewer);
        };
        let columns = self.code.columns(pass_starts.checkpoints.pass_start);
        let names: Vec<String> = columns.iter().map(|it| format!("`{}`", it.name)).collect();
        Fault::new(ErrorKind::Invalid, format!("{message} {passes}{why}"))
            .help(format!("to look in another pass, give what it starts with: {}", listed(&names)))
            .help(fewer)
    }

    fn start_of_pass(&self, pass_starts: &PassStarts, key: &[i64]) -> Vec<(String, Value)> {
        let held = self.code.columns(pass_starts.checkpoints.pass_start).into_iter().zip(key);
        held.map(|(it, &raw)| (it.name.clone(), self.code.shown(&it, raw, &self.pools))).collect()
    }

    /// Adds the passes that start with these values, or else the first, and says which they are.
    fn add_passes(
        &self,
        pass_starts: &PassStarts,
        at: &[(&str, &str)],
        parts: &mut Vec<Arc<Part>>,
    ) -> Result<Scope> {
        let columns = self.code.columns(pass_starts.checkpoints.pass_start);
        let filter = Filter::new(at, &columns, &self.code, &self.pools)?;
        let (mut keys, mut scope) =
            (Vec::from_iter(self.first.pass_starts(pass_starts.checkpoints)), Scope::FirstPass);
        if filter.len() > 0 {
            keys = (0..pass_starts.table.len()).map(|row| pass_starts.table.key(row)).collect();
            keys.retain(|key| filter.passes(key));
            keys.sort_unstable();
            let mut of_tops = owned(at);
            of_tops.retain(|(name, _)| columns.iter().any(|column| column.name == *name));
            scope = Scope::PassesWith(of_tops);
        }
        if keys.len() > MOST_PASSES {
            let middle = keys[keys.len() / 2];
            scope = Scope::OnePass(self.start_of_pass(pass_starts, middle), keys.len());
            keys = vec![middle];
        }
        for key in keys {
            parts.push(self.pass_from(pass_starts, pass_starts.checkpoints.pass_start, key)?);
        }
        Ok(scope)
    }

    fn listing(
        self: &Arc<Self>,
        choice: &Choosing,
        columns: Vec<Column>,
        filter: &Filter,
        parts: Vec<Arc<Part>>,
    ) -> Advice {
        let mut spots = Vec::new();
        for (place, part) in (0..).zip(&parts) {
            let is_listed = |&node: &u32| {
                part.positions.graph.nodes[node as usize].mover.is_player()
                    && filter.passes(part.positions.key(node))
                    && part.is_sure(node)
                    && !part.solution.worths[node as usize].is_trap()
            };
            spots
                .extend(part.positions.at(choice.site).filter(is_listed).map(|node| (place, node)));
        }
        let ranked = |(place, column): (usize, &Column)| {
            let raws =
                spots.iter().map(|&(part, node)| parts[part as usize].positions.key(node)[place]);
            Ranked::of(raws, |raw| self.code.shown(column, filter.nearest(place, raw), &self.pools))
        };
        let mut values: Vec<Ranked> = columns.iter().enumerate().map(ranked).collect();
        let ranks = |index: usize| values.iter().map(move |column| column.ranks[index]);
        let mut order: Vec<usize> = (0..spots.len()).collect();
        order.sort_unstable_by(|&a, &b| ranks(a).cmp(ranks(b)));
        order.dedup_by(|a, b| ranks(*a).eq(ranks(*b)));
        for column in &mut values {
            column.ranks = order.iter().map(|&index| column.ranks[index]).collect();
        }
        let spots = order.iter().map(|&index| spots[index]).collect();
        let name = self.code.column(choice.slot).name;
        Advice {
            solved: Arc::clone(self),
            slot: choice.slot,
            parts,
            spots,
            name,
            columns,
            values,
            at: Vec::new(),
            scope: Scope::Whole,
        }
    }
}

fn owned(at: &[(&str, &str)]) -> Vec<(String, String)> {
    at.iter().map(|(name, value)| ((*name).to_owned(), value.trim().to_owned())).collect()
}

fn no_such_variable(name: &str, names: &IndexSet<String, FxBuildHasher>) -> Fault {
    let fault = Fault::new(ErrorKind::Name, format!("no choice depends on `{name}`"));
    let is_part =
        |it: &&String| it.strip_prefix(name).is_some_and(|rest| rest.starts_with(['[', '.']));
    if let Some(part) = names.iter().find(is_part) {
        let message = format!("a position takes the parts of `{name}` one by one");
        return Fault::new(ErrorKind::Name, message)
            .help(format!("give each a value, as `{part}`"));
    }
    let names: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    if names.is_empty() {
        return fault.help("this game's choices depend on no variable");
    }
    fault.help(format!("a position is made of {}", listed(&names)))
}
