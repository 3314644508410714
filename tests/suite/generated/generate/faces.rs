//! The part of the generator that reads pools face by face, or against each other.

use rand::prelude::*;

use super::{COMPARISONS, Generator, Scope};
use crate::generated::syntax::{Filter, Num, Options, Pool, Script, Stmt};

/// A program with two bound pools, and a loop over their faces.
pub fn by_faces(seed: u64) -> Script {
    let mut g = Generator { has_values: false, ..Generator::new(seed) };
    let (total, name, face, mut scope) = (g.name(), g.name(), g.name(), Scope::default());
    let mut body = vec![Stmt::Declare("var", total, g.num(&scope, 0))];
    for _ in 0..2 {
        let (pool, depth) = (g.name(), g.pick(&[0, 0, 1]));
        body.push(Stmt::Bind("let", pool, g.pool(&scope, depth)));
        scope.pools.push(pool);
    }
    let asking = scope.clone();
    scope.numbers.push(total);
    scope.mutable.push(total);

    let mut pass = vec![Stmt::Declare(
        "let",
        face,
        binary(g.pick(&["-", "+"]), Num::Const(g.pick(&[0, 4])), Num::Var(name)),
    )];
    let twice = binary("*", Num::Var(total), Num::Const(2));
    let next = Num::Sum(vec![twice, g.count_of_faces(&asking, Num::Var(face))]);
    pass.push(Stmt::Assign(total, "=", binary("%", next, Num::Const(7))));
    if g.rng.random_bool(0.4) {
        let mut inner = Scope { pools: Vec::new(), may_discard: true, ..scope.clone() };
        pass.push(g.stmt(&mut inner, 1));
    }
    body.push(Stmt::For(
        name,
        Options::Range(Num::Const(-1), Num::Const(g.pick(&[3, 4, 5]))),
        pass,
    ));

    let each = (0..5)
        .map(|face| binary("*", Num::Const(face + 1), g.count_of_faces(&asking, Num::Const(face))));
    let each = Num::Sum(each.collect());
    let outputs =
        vec![Num::Sum(vec![Num::Var(total), g.num(&asking, 1)]), each, g.against(&asking)];
    Script { defs: Vec::new(), body, forever: None, outputs, joint: None }
}

fn binary(op: &'static str, left: Num, right: Num) -> Num {
    Num::Binary(op, Box::new([left, right]))
}

impl Generator {
    fn count_of_faces(&mut self, scope: &Scope, face: Num) -> Num {
        let (pool, op) = (self.pick(&scope.pools), self.pick(&["==", "==", "==", "<", ">=", "!="]));
        match self.rng.random_range(0..6) {
            0 => Num::Read(
                self.pick(&["+", "largest_set"]),
                Box::new(Pool::Only(pool, Filter::Test(op, face))),
            ),
            1 => Num::Count(
                Box::new(Pool::Pick("highest", Num::Const(2), Box::new(Pool::Var(pool)))),
                op,
                Box::new(face),
            ),
            _ => Num::Count(Box::new(Pool::Var(pool)), op, Box::new(face)),
        }
    }

    fn against(&mut self, scope: &Scope) -> Num {
        let mut count = || {
            let [own, other] = [0, 1].map(|_| Box::new(Pool::Var(self.pick(&scope.pools))));
            let die = Pool::Pick(self.pick(&["highest", "lowest"]), Num::Const(1), other);
            Num::Count(own, self.pick(&COMPARISONS), Box::new(Num::Read("", Box::new(die))))
        };
        binary("-", count(), count())
    }
}
