//! Draws from a bag without replacement, in columns.

use super::arithmetic::{Number, flag};
use super::column::Column;
use super::machine::{Machine, Outcome};
use super::stored::StoredPool;
use crate::die::sampler::{Sampler, below};
use crate::lang::ir::{Expr, Pool};

impl<T: Number> Machine<'_, T> {
    pub(super) fn draw(
        &mut self,
        count: &Expr,
        pool: &Pool,
        mask: &Column<T>,
    ) -> Outcome<StoredPool<T>> {
        let (counts, most) = self.counts(count, mask)?;
        let mut bag = self.throw(pool, mask)?;
        if bag.has_gaps {
            bag.tidy(&self.columns, mask);
        }
        let (sizes, most) = (bag.sizes(&self.columns), most.min(bag.dice.len() as u64));
        let counts = self.columns.map([&counts, &sizes], |[count, size]| count.min(size));
        self.charge(&counts, most, mask)?;

        let (mut picks, mut dice) = (Vec::<Column<T>>::new(), Vec::new());
        for taken in 0..most as i64 {
            let pick = self.pick(&sizes, taken, mask);
            // A pick counts only the dice that were left, so it steps over those that are gone.
            let mut place = pick.clone();
            for earlier in picks.iter().rev() {
                place = self
                    .columns
                    .map([&place, earlier], |[place, gone]| place.plus(flag(place >= gone)));
            }
            picks.push(pick);
            let mut die = self.dice_at(&bag, &place);
            if counts.uniform().is_none() {
                let taken = T::wrap(taken);
                die = self.columns.map(
                    [&die, &counts],
                    move |[die, count]| if count > taken { die } else { T::MIN },
                );
            }
            dice.push(die);
        }
        Ok(StoredPool { dice, has_gaps: counts.uniform().is_none(), is_sorted: false })
    }

    /// In each lane, a random place among the dice that are left.
    fn pick(&mut self, sizes: &Column<T>, taken: i64, mask: &Column<T>) -> Column<T> {
        self.columns.make(|lanes| match sizes.uniform() {
            Some(size) => {
                let sampler = Sampler::Fair { first: 0, len: (size.into() - taken) as u64 };
                self.stream.roll(&sampler, lanes);
            }
            None => {
                for (lane, pick) in lanes.iter_mut().enumerate() {
                    let left = sizes.get(lane).into() - taken;
                    let is_drawing = left > 0 && mask.get(lane) != T::ZERO;
                    let place = if is_drawing {
                        below(&mut self.stream.source.single, left as u64)
                    } else {
                        0
                    };
                    *pick = T::wrap(place as i64);
                }
            }
        })
    }

    fn dice_at(&self, bag: &StoredPool<T>, places: &Column<T>) -> Column<T> {
        let index = |place: T| (place.into() as usize).min(bag.dice.len() - 1);
        let same_in_all: Option<Vec<T>> = bag.dice.iter().map(Column::uniform).collect();
        self.columns.make(|lanes| {
            let pairs = lanes.iter_mut().zip(places.lanes());
            match same_in_all {
                Some(faces) => pairs.for_each(|(die, &place)| *die = faces[index(place)]),
                None => pairs
                    .enumerate()
                    .for_each(|(lane, (die, &place))| *die = bag.dice[index(place)].get(lane)),
            }
        })
    }
}
