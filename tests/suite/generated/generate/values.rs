//! The part of the generator that uses lists, records and pools made from options.

use rand::prelude::*;

use super::{COMPARISONS, Generator, Scope};
use crate::generated::syntax::values::{Made, Place, Shape, Whole};
use crate::generated::syntax::{Num, Options, Pool, Stmt};

const SHAPES: [Shape; 4] = [Shape::List, Shape::List, Shape::Record, Shape::Party];

fn made(made: Made) -> Pool {
    Pool::Made(Box::new(made))
}

/// Statements that keep each number of a variable small.
pub fn wrapped((name, shape): (usize, Shape)) -> impl Iterator<Item = Stmt> {
    let place = move |cell: usize| match shape {
        Shape::List => Place { name, index: Some(Num::Const(cell as i64 + 1)), field: None },
        Shape::Record => Place { name, index: None, field: Some(cell) },
        Shape::Party => {
            Place { name, index: Some(Num::Const(cell as i64 / 2 + 1)), field: Some(cell % 2) }
        }
    };
    let cells = match shape {
        Shape::Record => 2,
        Shape::List => 3,
        Shape::Party => 4,
    };
    (0..cells).map(move |cell| {
        let remainder = [Num::Part(Box::new(place(cell))), Num::Const(2)];
        Stmt::AssignPart(place(cell), "=", Num::Binary("%", Box::new(remainder)))
    })
}

impl Generator {
    /// Whether to use one of these forms here.
    pub(super) fn wants_value(&mut self, chance: f64) -> bool {
        self.has_values && self.rng.random_bool(chance)
    }

    pub(super) fn value_stmt(&mut self, scope: &mut Scope, depth: u32) -> Stmt {
        let name = self.name();
        let changeable = scope.mutable_wholes.choose(&mut self.rng).copied();
        match (self.rng.random_range(0..10), changeable) {
            (0..=3, Some(whole)) => Stmt::AssignPart(
                self.place(whole, scope),
                self.pick(&["=", "+=", "-="]),
                self.num(scope, 0),
            ),
            (4, Some((name, shape))) => Stmt::Hold("", name, self.whole(shape, scope, 1)),
            (5, _) if let Some(&hand) = scope.mutable_cards.choose(&mut self.rng) => Stmt::Bind(
                "",
                hand,
                Pool::Pick("draw", Num::Const(2), Box::new(self.cards(scope, 1))),
            ),
            (5 | 6, _) => {
                let (keyword, cards) = (self.pick(&["let", "let", "pool"]), self.cards(scope, 2));
                scope.cards.push(name);
                scope.mutable_cards.extend(Some(name).filter(|_| keyword == "pool"));
                Stmt::Bind(keyword, name, cards)
            }
            (7, Some(whole)) if depth > 0 => {
                let (options, inner) = self.value_options(name, scope);
                let change =
                    Stmt::AssignPart(self.place(whole, &inner), "+=", self.option(name, &inner));
                Stmt::For(name, options, vec![change])
            }
            _ => self.hold(name, scope),
        }
    }

    pub(super) fn hold(&mut self, name: usize, scope: &mut Scope) -> Stmt {
        let (keyword, shape) = (self.pick(&["let", "var", "var"]), self.pick(&SHAPES));
        let whole = self.whole(shape, scope, 1);
        scope.wholes.push((name, shape));
        scope.mutable_wholes.extend(Some((name, shape)).filter(|_| keyword == "var"));
        Stmt::Hold(keyword, name, whole)
    }

    /// Options that roll nothing, and the scope in which `name` is one of them.
    pub(super) fn value_options(&mut self, name: usize, scope: &Scope) -> (Options, Scope) {
        let mut inner = scope.clone();
        let options = match scope.wholes.choose(&mut self.rng) {
            Some(&(list, Shape::List)) => {
                inner.numbers.push(name);
                return (Options::Items(list, 1), inner);
            }
            Some(&(party, Shape::Party)) => Options::Items(party, 2),
            _ => Options::Cards(
                scope.cards.choose(&mut self.rng).map_or(made(Made::Deck), |&it| Pool::Var(it)),
            ),
        };
        inner.wholes.push((name, Shape::Record));
        (options, inner)
    }

    /// A number from the option that has this name.
    fn option(&mut self, name: usize, scope: &Scope) -> Num {
        if scope.numbers.contains(&name) {
            return Num::Var(name);
        }
        Num::Part(Box::new(self.place((name, Shape::Record), scope)))
    }

    pub(super) fn joint(&mut self, scope: &Scope) -> (Whole, Option<Num>) {
        let shape = self.pick(&SHAPES);
        let whole = match scope.mutable_wholes.choose(&mut self.rng) {
            Some(&(name, _)) if self.rng.random() => Whole::Var(name),
            _ => self.whole(shape, scope, 1),
        };
        let tested = scope.numbers.choose(&mut self.rng).filter(|_| self.rng.random());
        let is_odd = |&name| Num::Binary("%", Box::new([Num::Var(name), Num::Const(2)]));
        (whole, tested.map(is_odd))
    }

    fn whole(&mut self, shape: Shape, scope: &Scope, depth: u32) -> Whole {
        let of_shape = |wanted| scope.wholes.iter().rfind(|(_, own)| *own == wanted).map(|it| it.0);
        match (self.rng.random_range(if depth == 0 { 0..4 } else { 0..9 }), shape) {
            (0, _) if let Some(name) = of_shape(shape) => Whole::Var(name),
            (1, Shape::Record) if let Some(party) = of_shape(Shape::Party) => {
                Whole::Member(party, self.index(2, scope))
            }
            (2, Shape::Record) => Whole::Face,
            (1, Shape::List) => {
                let (name, mut inner) = (self.name(), scope.clone());
                inner.numbers.push(name);
                Whole::Each(name, Num::Sum(vec![Num::Var(name), self.num(&inner, 0)]))
            }
            (4, _) => {
                let arms = [self.whole(shape, scope, 0), self.whole(shape, scope, 0)];
                Whole::If(self.num(scope, 1), Box::new(arms))
            }
            (5, Shape::List) => Whole::Def("reversed", Box::new(self.whole(shape, scope, 0))),
            (5, Shape::Record) => Whole::Def("swapped", Box::new(self.whole(shape, scope, 0))),
            (_, Shape::Record) => Whole::Written(shape, (*self.nums::<2>(scope, depth)).into()),
            (_, Shape::List) => Whole::Written(shape, (*self.nums::<3>(scope, 0)).into()),
            (_, Shape::Party) => Whole::Written(shape, (*self.nums::<4>(scope, 0)).into()),
        }
    }

    fn index(&mut self, length: i64, scope: &Scope) -> Num {
        match self.rng.random_range(0..10) {
            0 => self.one_die(),
            1..=4 => Num::Const(self.rng.random_range(1..=length)),
            _ => {
                let wrapped = Num::Binary("%", Box::new([self.num(scope, 0), Num::Const(length)]));
                Num::Sum(vec![wrapped, Num::Const(1)])
            }
        }
    }

    fn place(&mut self, (name, shape): (usize, Shape), scope: &Scope) -> Place {
        let field = Some(self.pick(&[0, 1]));
        match shape {
            Shape::List => Place { name, index: Some(self.index(3, scope)), field: None },
            Shape::Record => Place { name, index: None, field },
            Shape::Party => Place { name, index: Some(self.index(2, scope)), field },
        }
    }

    pub(super) fn value_num(&mut self, scope: &Scope) -> Num {
        match (self.rng.random_range(0..8), scope.wholes.choose(&mut self.rng)) {
            (0..=4, Some(&whole)) => Num::Part(Box::new(self.place(whole, scope))),
            (1..=6, _) if !scope.cards.is_empty() => {
                let field = Made::Field(Pool::Var(self.pick(&scope.cards)), self.pick(&[0, 1]));
                Num::Read(
                    self.pick(&["+", "+", "largest_set", "longest_run"]),
                    Box::new(made(field)),
                )
            }
            (7, _) => Num::Thrice(Box::new(Num::Sum(vec![self.one_die(), self.num(scope, 0)]))),
            _ => self.one_die(),
        }
    }

    pub(super) fn value_pool(&mut self, scope: &Scope, depth: u32) -> Pool {
        let list = scope.wholes.iter().rfind(|(_, shape)| *shape == Shape::List);
        made(match (self.rng.random_range(0..6), list) {
            (0, Some(&(name, _))) => Made::Items(name),
            (1 | 2, _) if depth > 0 => {
                let (name, mut inner) = (self.name(), scope.clone());
                inner.numbers.push(name);
                let (options, inner) = match self.rng.random_range(0..3) {
                    0 => (Options::Range(Num::Const(1), self.count(scope)), inner),
                    1 => (Options::Dice(self.pool(scope, 0)), inner),
                    _ => self.value_options(name, scope),
                };
                let tested = [self.option(name, &inner), self.num(&inner, 0)];
                let test = Num::Binary(self.pick(&COMPARISONS), Box::new(tested));
                let body = Num::Sum(vec![self.option(name, &inner), self.num(&inner, 0)]);
                Made::Each { name, options, test, body }
            }
            (3, _) if depth > 0 => {
                Made::If(self.num(scope, 0), [self.pool(scope, 0), self.pool(scope, 0)])
            }
            _ => Made::Field(self.cards(scope, depth), self.pick(&[0, 1])),
        })
    }

    fn cards(&mut self, scope: &Scope, depth: u32) -> Pool {
        let named = scope.cards.choose(&mut self.rng).copied();
        match (self.rng.random_range(if depth == 0 { 0..4 } else { 0..10 }), named) {
            (0 | 1, Some(name)) => Pool::Var(name),
            (0 | 2, _) => made(Made::Symbols(self.count(scope), self.rng.random())),
            (1 | 3, _) => made(Made::Deck),
            (4, _) => Pool::Union(vec![self.cards(scope, depth - 1), self.cards(scope, depth - 1)]),
            (5, _) => Pool::Without(Box::new([self.cards(scope, depth - 1), self.cards(scope, 0)])),
            (6, Some(name)) => made(Made::Only(
                name,
                self.pick(&[0, 1]),
                self.pick(&COMPARISONS),
                self.num(scope, 0),
            )),
            _ => Pool::Pick("draw", self.count(scope), Box::new(self.cards(scope, depth - 1))),
        }
    }
}
