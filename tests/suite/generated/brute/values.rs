//! Brute force for lists and records, which it keeps as their numbers in order.

use super::{Brute, Ways, World, compare, sorted, sure};
use crate::generated::syntax::Num;
use crate::generated::syntax::values::{DECK, FACES, Made, Place, Whole};

pub fn fields(card: i64) -> Vec<i64> {
    vec![card / 10, card % 10]
}

fn with(world: &World, name: usize, value: Vec<i64>) -> World {
    world.clone().into_iter().chain([(name, value)]).collect()
}

impl Brute<'_> {
    pub(super) fn whole(&self, whole: &Whole, world: &World) -> Ways<Vec<i64>> {
        match whole {
            Whole::Var(name) => sure(world[name].clone()),
            Whole::Written(_, cells) => self.nums(cells, world),
            Whole::Each(name, item) => (1..=3).fold(sure(Vec::new()), |items, value| {
                self.extend(items, self.one(item, &with(world, *name, vec![value])), false)
            }),
            Whole::If(test, arms) => self.then(self.num(test, world), |&holds| {
                self.whole(&arms[usize::from(holds == 0)], world)
            }),
            Whole::Def(_, whole) => self.then(self.whole(whole, world), |cells| {
                sure(cells.iter().rev().copied().collect())
            }),
            Whole::Member(name, index) => self.then(self.item(index, 2, world), |&item| {
                sure(world[name][2 * item..][..2].to_vec())
            }),
            Whole::Face => self.then(self.face(), |card| sure(fields(card[0]))),
        }
    }

    /// The place among its variable's numbers.
    pub(super) fn place(&self, place: &Place, world: &World) -> Ways<usize> {
        let (width, field) = place.field.map_or((1, 0), |field| (2, field));
        let Some(index) = &place.index else { return sure(field) };
        let items = self.item(index, world[&place.name].len() / width, world);
        self.then(items, |item| sure(item * width + field))
    }

    fn item(&self, index: &Num, length: usize, world: &World) -> Ways<usize> {
        self.then(self.num(index, world), |&index| {
            self.or_fail(usize::try_from(index - 1).ok().filter(|&item| item < length))
        })
    }

    fn one(&self, num: &Num, world: &World) -> Ways<Vec<i64>> {
        self.then(self.num(num, world), |&value| sure(vec![value]))
    }

    fn face(&self) -> Ways<Vec<i64>> {
        let places: Ways<usize> =
            (0..FACES.len()).map(|it| (it, 1.0 / FACES.len() as f64)).collect();
        self.then(places, |&place| sure(vec![FACES[place]]))
    }

    pub(super) fn made(&self, made: &Made, world: &World) -> Ways<Vec<i64>> {
        match made {
            Made::Items(name) => sure(sorted(world[name].clone())),
            Made::Each { name, options, test, body } => {
                self.then(self.options(options, world), |all| {
                    all.iter().fold(sure(Vec::new()), |dice, option| {
                        let inner = with(world, *name, option.clone());
                        let die = self.then(self.num(test, &inner), |&holds| {
                            if holds == 0 { sure(Vec::new()) } else { self.one(body, &inner) }
                        });
                        self.extend(dice, die, true)
                    })
                })
            }
            Made::If(test, arms) => self.then(self.num(test, world), |&holds| {
                self.pool(&arms[usize::from(holds == 0)], world)
            }),
            Made::Field(cards, field) => self.then(self.pool(cards, world), |cards| {
                sure(sorted(cards.iter().map(|&card| fields(card)[*field]).collect()))
            }),
            Made::Deck => sure(DECK.to_vec()),
            Made::Symbols(count, _) => {
                self.then(self.count(count, world), |&count| self.repeated(count, || self.face()))
            }
            Made::Only(name, field, op, value) => self.then(self.num(value, world), |&value| {
                let passes = |card: &i64| compare(op, fields(*card)[*field], value);
                sure(world[name].iter().copied().filter(passes).collect())
            }),
        }
    }
}
