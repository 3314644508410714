//! Walks the faces instead of the dice: with n dice left and a face of weight w, branch on the k
//! that show it, weighted C(n, k) w^k. The idea is from Albert Liu, "Icepool: Efficient Computation
//! of Dice Pool Probabilities", 2022.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;
use smallvec::smallvec;

use super::binomial;
use super::handful::handful;
use super::machine::{Face, Flow, Flows, Reader, ReaderKind, Registers};
use super::shape::{Question, Shape};
use super::sheet::{Fold, Group, Sheet};
use super::step::Step;
use crate::base::cost::{self, GATHER_WORK, bytes, product_work, words};
use crate::base::fault::Result;
use crate::base::meter::{Meter, Pace};
use crate::base::weights::fixed;
use crate::base::weights::list::{Gather, mass, merge};
use crate::base::weights::polynomial::{Polynomial, width_for};
use crate::exact::context::Context;
use crate::exact::dist::either_never;
use crate::exact::state_table::{State, StateTable, state_bytes};
use crate::exact::throws::Throws;
use crate::lang::ir::Slot;
use crate::lang::pool_op::PoolOp;
use crate::lang::reading::{Pattern, Reading, Score};

/// A rounded fold of n dice has some sqrt(100 n) likely counts for a face, and as many from each.
const BRANCHES_PER_DIE: f64 = 100.0;
const BYTES_PER_THROW: f64 = 150.0;
/// Rounding drops no throw of so few dice, and leaves at least as many throws of more dice.
const FEW_DICE: u64 = 20;
/// A fold that fails after so little of the budget has gone would fail at a second try too.
const LITTLE_SHARE: f64 = 0.25;

/// The joint distribution of the answers to some questions about `pools` and their own dice.
pub(super) fn fold(
    context: &Context<'_>,
    pools: &[(Slot, Shape)],
    questions: &[Question],
    throws: &mut Throws,
    is_rounded: bool,
) -> Result<StateTable> {
    let mut fold = Fold::new(context, pools, questions, is_rounded)?;
    fold.merge_like_faces(context.texts);
    fold.machine.exponent = fold.widest_dense_reader(context.texts);
    let meter = context.meter;
    let has_whole_budget =
        context.exact_work.is_none() && meter.spent() < meter.share(LITTLE_SHARE);
    let cannot_shrink = is_rounded || fold.total.bit_len() <= fixed::BITS;
    let walk = |fold: &mut Fold| {
        meter.fit(fold.throws_to_list() * BYTES_PER_THROW)?;
        let start = fold.start(fold.goes_down(), meter)?;
        fold.walk(start, None, context.texts, meter)
    };
    let sheet = walk(&mut fold).map_err(|fault| {
        if has_whole_budget && cannot_shrink { fault.made_final() } else { fault }
    })?;
    if is_rounded {
        fold.total = binomial::one();
    }
    let mut rows = Gather::new(bytes(1.0, words(&fold.total)) + state_bytes(questions.len()));
    for (registers, series) in sheet.iter().filter(|(registers, _)| fold.machine.accepts(registers))
    {
        let answer = |reader: &Reader| match (registers[reader.register], &reader.kind) {
            (throw, ReaderKind::Throw(_)) => {
                throws.number(fold.machine.throw(throw), context.meter)
            }
            (answer, _) => Ok(answer),
        };
        let mut answers: State = fold.machine.readers.iter().map(answer).collect::<Result<_>>()?;
        context.meter.spend((series.len() + 2) as f64 * GATHER_WORK)?;
        for (exponent, weight) in series.terms() {
            fold.machine.exponent.into_iter().for_each(|reader| answers[reader] = exponent);
            rows.push(answers.clone(), weight, context.meter)?;
        }
    }
    Ok(StateTable { rows: rows.finish(), total: fold.total, never: fold.never })
}

/// Returns the shape's node.
fn add_shape(context: &Context<'_>, fold: &mut Fold, shape: &Shape) -> Result<usize> {
    let node = match shape {
        Shape::Bound(slot) => {
            return Ok(fold.bound.iter().find(|(own, _)| own == slot).expect("bound earlier").1);
        }
        Shape::Op(op) => {
            let op =
                op.map(fold, |fold, input| add_shape(context, fold, input), |_, it| Ok(*it))?;
            let registers = match op {
                PoolOp::Keep(..) => 3,
                PoolOp::Against(..) => 1,
                _ => 0,
            };
            Flow::Op(op, fold.machine.allocate(registers))
        }
        Shape::Union(parts) if !shape.is_flat() => Flow::Union(
            parts.iter().map(|part| add_shape(context, fold, part)).collect::<Result<_>>()?,
        ),
        _ => {
            let source = fold.machine.nodes.len();
            fold.pending.push((source, fold.machine.allocate(1)));
            shape
                .leaves()
                .into_iter()
                .try_for_each(|leaf| add_leaf(context, fold, source, leaf))?;
            Flow::Source
        }
    };
    fold.machine.nodes.push(node);
    Ok(fold.machine.nodes.len() - 1)
}

fn add_leaf(context: &Context<'_>, fold: &mut Fold, source: usize, leaf: &Shape) -> Result<()> {
    if let (Shape::Dice(dice, _) | Shape::Of(dice, _), true) = (leaf, fold.is_rounded) {
        context.meter.afford(*dice as f64 * BRANCHES_PER_DIE * cost::BRANCH)?;
    }
    let handful = handful(context, leaf)?;
    let is_drawn = matches!(leaf, Shape::Known(_) | Shape::Draw(..));
    let mut places = Vec::new();
    for faces in handful.groups {
        let is_like =
            |group: &Group| group.source == source && !group.is_drawn && group.faces == faces;
        let same = fold.groups.iter().position(is_like).filter(|_| !is_drawn);
        places.push(same.unwrap_or(fold.groups.len()));
        if same.is_none() {
            fold.groups.push(Group {
                source,
                left: fold.machine.allocate(1),
                rest: mass(&faces),
                faces,
                is_drawn,
            });
        }
    }
    fold.total *= handful.total;
    fold.never = either_never(&fold.never, &handful.never);
    let count = fold.cases.len() as f64 * handful.cases.len() as f64;
    context.meter.fit(bytes(count, words(&fold.total) + fold.groups.len() as f64 + 8.0))?;
    context.meter.spend(
        count
            * (product_work(words(&fold.total), words(&fold.total))
                + 10.0 * fold.groups.len() as f64),
    )?;
    let mut cases = Vec::new();
    for (counts, weight) in &fold.cases {
        for (own_counts, own_weight) in &handful.cases {
            let mut counts = counts.clone();
            counts.resize(fold.groups.len(), 0);
            places
                .iter()
                .zip(own_counts)
                .for_each(|(&place, &count)| counts[place] = counts[place].saturating_add(count));
            cases.push((counts, weight * own_weight));
        }
    }
    merge(&mut cases);
    fold.cases = cases;
    Ok(())
}

impl Fold {
    pub fn new(
        context: &Context<'_>,
        pools: &[(Slot, Shape)],
        questions: &[Question],
        is_rounded: bool,
    ) -> Result<Self> {
        let (machine, groups, pending, bound) = Default::default();
        let mut fold = Self {
            machine,
            groups,
            pending,
            cases: vec![(Vec::new(), UBig::ONE)],
            total: UBig::ONE,
            never: RBig::ZERO,
            bound,
            is_rounded,
            previous: None,
        };
        for (slot, shape) in pools {
            let node = add_shape(context, &mut fold, shape)?;
            fold.bound.push((*slot, node));
        }
        for question in questions {
            let kind = match question {
                Question::Read(reading, shape) => {
                    ReaderKind::Read(*reading, add_shape(context, &mut fold, shape)?)
                }
                Question::Throw(shape) => ReaderKind::Throw(add_shape(context, &mut fold, shape)?),
                Question::Beats(attack, defence) => {
                    let defence = add_shape(context, &mut fold, defence)?;
                    ReaderKind::Beats(add_shape(context, &mut fold, attack)?, defence)
                }
            };
            let register = fold.machine.allocate(2);
            fold.machine.readers.push(Reader { kind, register });
        }
        Ok(fold)
    }

    /// Goes on through the faces: to the end, or as far as `last`.
    pub fn walk(
        &mut self,
        mut sheet: Sheet,
        last: Option<i64>,
        texts: &[String],
        meter: &Meter<'_>,
    ) -> Result<Sheet> {
        let takes_lots = self.machine.takes_lots();
        let next_faces = |groups: &[Group]| {
            groups.iter().map(|group| group.faces.last().map(|(face, _)| *face)).collect::<Vec<_>>()
        };
        loop {
            self.merge_like_groups(&mut sheet)?;
            let next = next_faces(&self.groups);
            let faces = next.iter().flatten().copied();
            let value = if self.machine.descending {
                faces.max().filter(|&value| last.is_none_or(|last| value >= last))
            } else {
                faces.min().filter(|&value| last.is_none_or(|last| value <= last))
            };
            let Some(value) = value else { return Ok(sheet) };
            let face = Face {
                value,
                continues: self.previous.is_some_and(|previous| previous.abs_diff(value) == 1),
                texts,
            };
            let showing: Vec<usize> =
                (0..next.len()).filter(|&group| next[group] == Some(value)).collect();
            for &group in &showing {
                let left = self.groups[group].left;
                let size = |registers: &Registers, series: &Polynomial| {
                    (registers[left] + 1) as f64 * series.len() as f64
                };
                // The sums only widen, so no later face costs less until a group is at its last.
                let to_come = |it: &Group| if it.is_drawn { 1 } else { it.faces.len().max(2) - 1 };
                let faces = self.groups.iter().map(to_come).min().unwrap_or(1);
                let parts: f64 =
                    sheet.iter().map(|(registers, series)| size(registers, series)).sum();
                let steps = faces + (faces - 1) * (showing.len() - 1);
                let mut pace = Pace::new(meter, parts * steps as f64);
                let mut step = Step::new(
                    self,
                    group,
                    face,
                    takes_lots,
                    takes_lots || Some(&group) == showing.last(),
                    meter,
                );
                for (registers, series) in sheet {
                    let parts = size(&registers, &series);
                    step.branch(registers, series)?;
                    pace.finish(parts)?;
                }
                sheet = step.finish();
            }
            self.previous = Some(value);
        }
    }

    /// At least so many different throws are asked for. Only fair dice are counted.
    fn throws_to_list(&self) -> f64 {
        let is_listed = |source: usize| {
            let lists = |it: &Reader| matches!(it.kind, ReaderKind::Throw(node) if node == source);
            self.machine.readers.iter().any(lists)
        };
        let of_group = |(place, group): (usize, &Group)| -> f64 {
            let is_fair = group.faces.iter().all(|(_, weight)| *weight == group.faces[0].1);
            if group.is_drawn || !is_fair || !is_listed(group.source) {
                return 1.0;
            }
            let dice = self.cases.iter().map(|(counts, _)| counts[place]).min().unwrap_or(0);
            let dice = if self.is_rounded { dice.min(FEW_DICE) } else { dice };
            cost::throws(dice as f64, group.faces.len())
        };
        self.groups.iter().enumerate().map(of_group).fold(1.0, f64::max)
    }

    /// The units that a weight may need.
    pub fn width(&self) -> usize {
        if self.is_rounded { 2 * binomial::UNITS + 1 } else { width_for(&self.total) }
    }

    /// A case's weight in the walk. A rounded walk takes each die to show one of its group's faces.
    fn starting_weight(&self, counts: &[u64], weight: &UBig, meter: &Meter<'_>) -> Result<UBig> {
        let mut weight = weight.clone();
        if !self.is_rounded {
            return Ok(weight);
        }
        for (group, &count) in self.groups.iter().zip(counts) {
            weight *= group.ways(&group.rest, count, meter)?;
            meter.spend(product_work(words(&weight), words(&weight)))?;
        }
        Ok(weight * binomial::one() / &self.total)
    }

    fn sizes(&self, counts: &[u64]) -> Flows {
        let mut sizes: Flows = smallvec![0; self.machine.nodes.len()];
        for (group, &count) in self.groups.iter().zip(counts) {
            sizes[group.source] = sizes[group.source].saturating_add_unsigned(count);
        }
        sizes
    }

    pub fn start(&mut self, descending: bool, meter: &Meter<'_>) -> Result<Sheet> {
        self.machine.descending = descending;
        if !descending {
            self.groups.iter_mut().for_each(|group| group.faces.reverse());
        }
        let (mut sheet, one) = (Sheet::default(), Polynomial::one());
        for (counts, weight) in &self.cases {
            let mut registers: Registers = smallvec![0; self.machine.registers];
            self.groups
                .iter()
                .zip(counts)
                .for_each(|(group, &count)| registers[group.left] = count as i64);
            // Dice without a face to show have no way to fall.
            if self.groups.iter().all(|group| registers[group.left] == 0 || !group.faces.is_empty())
            {
                let weight = &self.starting_weight(counts, weight, meter)?;
                for start in self.machine.starts(registers, self.sizes(counts), meter)? {
                    sheet
                        .entry(start)
                        .or_insert_with(|| Polynomial::new(self.width()))
                        .add_scaled(&one, 0, weight)?;
                }
            }
        }
        Ok(sheet)
    }

    /// The walk ends sooner if it starts at the end that keeps count from. Mixed dice merge only
    /// on the way down, which is worth more unless very few are kept.
    fn goes_down(&self) -> bool {
        let (down, up) = self
            .machine
            .dice_to_see(self.sizes(self.cases.last().map_or(&[], |(counts, _)| counts)));
        self.machine.must_descend() || down <= up || self.groups.len() > 2 && up > 4
    }

    fn all_faces(&self) -> Vec<i64> {
        let mut faces: Vec<i64> =
            self.groups.iter().flat_map(|group| &group.faces).map(|(face, _)| *face).collect();
        faces.sort_unstable();
        faces.dedup();
        faces
    }

    /// If only scores matter, neighbouring faces that score alike are one face.
    pub fn merge_like_faces(&mut self, texts: &[String]) {
        let score = |reader: &Reader| match reader.kind {
            ReaderKind::Read(Reading::Additive(score), _) if score != Score::Sum => Some(score),
            _ => None,
        };
        let scores: Option<Vec<Score<i64>>> = self.machine.readers.iter().map(score).collect();
        let Some(scores) = scores.filter(|_| self.machine.takes_lots()) else { return };
        let mut firsts = self.all_faces();
        firsts.dedup_by(|a, b| {
            scores.iter().all(|score| score.of(*a, texts) == score.of(*b, texts))
                && self.machine.filters().all(|filter| filter.passes(*a) == filter.passes(*b))
        });
        for group in &mut self.groups {
            group.faces.iter_mut().for_each(|(face, _)| {
                *face = firsts[firsts.partition_point(|first| first <= face) - 1]
            });
            merge(&mut group.faces);
        }
    }

    /// The reader whose answers are best kept in a dense series.
    fn widest_dense_reader(&self, texts: &[String]) -> Option<usize> {
        let faces = self.all_faces();
        let range = |reader: &Reader| match reader.kind {
            ReaderKind::Read(Reading::Additive(score), _) => {
                let mut scores: Vec<i64> =
                    faces.iter().map(|&face| score.of(face, texts)).collect();
                scores.sort_unstable();
                scores.dedup();
                // Throws with different numbers of dice meet in one series, so 0 counts as a score.
                let range = (*scores.first()?).min(0).abs_diff((*scores.last()?).max(0));
                (range <= 16 * scores.len() as u64).then_some(range)
            }
            ReaderKind::Read(Reading::Sorted(Pattern::Sets(_)), _) | ReaderKind::Beats(..) => {
                Some(1)
            }
            _ => None,
        };
        self.machine
            .readers
            .iter()
            .enumerate()
            .filter_map(|(index, reader)| Some((range(reader)?, index)))
            .max()
            .map(|(_, index)| index)
    }

    /// Without its two top faces, a d12 is a d10.
    fn merge_like_groups(&mut self, sheet: &mut Sheet) -> Result<()> {
        let mut moves = Vec::new();
        for later in (1..self.groups.len()).rev() {
            let group = &self.groups[later];
            let is_like = |other: &&Group| {
                other.source == group.source
                    && !(other.is_drawn || group.is_drawn)
                    && other.rest == group.rest
                    && other.faces == group.faces
            };
            if let Some(into) = self.groups[..later].iter().find(is_like).map(|other| other.left) {
                moves.push((self.groups.remove(later).left, into));
            }
        }
        if !moves.is_empty() {
            for (mut registers, series) in std::mem::take(sheet) {
                moves.iter().for_each(|&(from, into)| {
                    registers[into] += std::mem::take(&mut registers[from])
                });
                sheet
                    .entry(registers)
                    .or_insert_with(|| Polynomial::new(self.width()))
                    .add_scaled(&series, 0, &UBig::ONE)?;
            }
        }
        Ok(())
    }
}
