//! A walk over the faces that stops after each leg, to hand over the answers that are complete.

use std::ops::Range;
use std::sync::Arc;

use dashu_int::UBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::machine::{Reader, Registers};
use super::shape::{Question, Shape};
use super::sheet::Fold;
use crate::base::cost::{GATHER_WORK, product_work, words};
use crate::base::fault::Result;
use crate::base::weights::list::mass;
use crate::base::weights::polynomial::Polynomial;
use crate::exact::context::Context;
use crate::exact::state_table::{Places, State, StateTable};
use crate::lang::ir::Slot;
use crate::lang::ops::Test;
use crate::lang::pool_op::{Filter, PoolOp};
use crate::lang::reading::{Reading, Score};

/// From one place: the answers, the next place among those of its leg, and the ways to get there.
type Moves = Vec<(State, usize, UBig)>;

/// The table of the first leg. `sizes` says how many of the questions each leg answers.
pub(super) fn first(
    context: &Context<'_>,
    pools: &[(Slot, Shape)],
    mut questions: Vec<Question>,
    sizes: &[usize],
    places: &mut Places,
) -> Result<StateTable> {
    let ends = sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)..*end));
    let legs: Vec<Range<usize>> = ends.collect();
    let must_descend = Fold::new(context, pools, &questions, false)?.machine.must_descend();
    let stops = |descending| {
        let reach = |question| Way { pools, descending }.reach(question).0;
        let farthest = |leg: &Range<usize>| {
            questions[leg.clone()].iter().map(reach).max().unwrap_or(i128::MIN)
        };
        legs.iter().map(farthest).collect::<Vec<i128>>()
    };
    // The better way stops more often.
    let advances = |stops: &[i128]| {
        (0..stops.len()).filter(|&leg| stops[..leg].iter().all(|it| *it < stops[leg])).count()
    };
    let (down, up) = (stops(true), stops(false));
    let descending = must_descend || advances(&down) >= advances(&up);
    let way = Way { pools, descending };
    let subtracted_from: Vec<Option<i64>> =
        questions.iter_mut().map(|it| way.turn_round(it)).collect();

    let mut fold = Fold::new(context, pools, &questions, false)?;
    fold.merge_like_faces(context.texts);
    let origin = fold.machine.allocate(1);
    let mut sheet = fold.start(descending, context.meter)?;
    let (mut all, mut origins) = (Vec::new(), 1);
    for (leg, stop) in legs.iter().zip(if descending { down } else { up }) {
        let is_last = leg.end == questions.len();
        let last =
            if descending { -stop } else { stop }.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        sheet = fold.walk(sheet, Some(last).filter(|_| !is_last), context.texts, context.meter)?;
        let mut reached = IndexSet::<Registers, FxBuildHasher>::default();
        let mut moves = vec![Moves::new(); origins];
        for (mut registers, series) in sheet {
            if is_last && !fold.machine.accepts(&registers) {
                continue;
            }
            let mut answers = State::new();
            for (Reader { register, .. }, size) in
                fold.machine.readers[leg.clone()].iter().zip(&subtracted_from[leg.clone()])
            {
                answers.push(size.map_or(registers[*register], |size| size - registers[*register]));
                registers[*register..][..2].fill(0);
            }
            let from = std::mem::take(&mut registers[origin]) as usize;
            let to = reached.insert_full(if is_last { Registers::new() } else { registers }).0;
            moves[from].push((answers, to, series.sum()));
        }
        origins = reached.len();
        all.push(moves);
        sheet = Default::default();
        for (place, mut registers) in reached.into_iter().enumerate().filter(|_| !is_last) {
            registers[origin] = place as i64;
            sheet.insert(registers, Polynomial::from_terms(&[(0, UBig::ONE)], fold.width()));
        }
    }
    let rows = as_chances(all, context, places)?;
    Ok(StateTable { rows, total: fold.total, never: fold.never })
}

/// Weighs each move by all the ways to go on after it, last leg first. Gives the rows of the first.
fn as_chances(
    all: Vec<Vec<Moves>>,
    context: &Context<'_>,
    places: &mut Places,
) -> Result<Vec<(State, UBig)>> {
    let (mut onward, mut first_number) = (vec![UBig::ONE], 0);
    for leg in all.into_iter().rev() {
        let (number, mut totals) = (places.tables.len(), Vec::new());
        for moves in leg {
            let mut rows = Vec::new();
            for (mut answers, to, ways) in moves.into_iter().filter(|it| !onward[it.1].is_zero()) {
                context
                    .meter
                    .spend(GATHER_WORK + product_work(words(&ways), words(&onward[to])))?;
                answers.push((first_number + to) as i64);
                rows.push((answers, ways * &onward[to]));
            }
            totals.push(mass(&rows));
            let table = StateTable::new(rows, totals[totals.len() - 1].clone());
            places.bytes += table.bytes();
            context.meter.fit(places.bytes)?;
            places.tables.push(Arc::new(table));
        }
        (onward, first_number) = (totals, number);
    }
    Ok(places.tables[first_number].rows.clone())
}

/// A direction for a walk over some pools.
struct Way<'a> {
    pools: &'a [(Slot, Shape)],
    descending: bool,
}

impl Way<'_> {
    /// How far along this way a question is answered, counting faces down as negative. With the size of
    /// its pool, if it is then the dice that fail that are counted.
    fn reach(&self, question: &Question) -> (i128, Option<i64>) {
        let Question::Read(reading, shape) = question else { return (i128::MAX, None) };
        let of_pool = self.reach_of_pool(shape);
        let Reading::Additive(Score::Successes(test, None)) = reading else {
            return (of_pool, None);
        };
        let own = self.reach_of_test(test).min(of_pool);
        let of_others = self.reach_of_test(&Test { compare: test.compare.opposite(), ..*test });
        match self.size(shape) {
            Some(size) if of_others < own => (of_others, Some(size)),
            _ => (own, None),
        }
    }

    /// Makes a question count the dice that fail, if they come sooner, and gives the size of its pool.
    fn turn_round(&self, question: &mut Question) -> Option<i64> {
        let size = self.reach(question).1?;
        if let Question::Read(Reading::Additive(Score::Successes(test, _)), _) = question {
            test.compare = test.compare.opposite();
        }
        Some(size)
    }

    fn reach_of_test(&self, test: &Test<i64>) -> i128 {
        let (value, sign) = (i128::from(test.value), if self.descending { -1 } else { 1 });
        let passes = |step: i64| test.compare.holds(sign * step, 0);
        if passes(1) { i128::MAX } else { i128::from(sign) * value - i128::from(!passes(0)) }
    }

    fn reach_of_pool(&self, shape: &Shape) -> i128 {
        match shape {
            Shape::Op(PoolOp::Only(_, Filter::Test(test))) => self.reach_of_test(test),
            _ => i128::MAX,
        }
    }

    fn size(&self, shape: &Shape) -> Option<i64> {
        match shape {
            Shape::Dice(_, throw) if throw.adds_dice() => None,
            Shape::Dice(count, _) | Shape::Of(count, _) | Shape::Draw(count, _) => {
                i64::try_from(*count).ok()
            }
            Shape::Union(parts) => {
                parts.iter().try_fold(0, |sum: i64, it| sum.checked_add(self.size(it)?))
            }
            Shape::Bound(slot) => self.size(&self.pools.iter().find(|(own, _)| own == slot)?.1),
            _ => None,
        }
    }
}
