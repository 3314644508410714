//! Makes random well-typed programs that reach every part of the engines.

mod faces;
mod values;

pub use faces::by_faces;

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::syntax::values::{Place, Shape};
use super::syntax::{Def, Dice, Filter, Game, Num, Options, Pool, Script, Stmt, Turn};

#[derive(Clone, Default)]
struct Scope {
    numbers: Vec<usize>,
    pools: Vec<usize>,
    mutable: Vec<usize>,
    mutable_pools: Vec<usize>,
    wholes: Vec<(usize, Shape)>,
    mutable_wholes: Vec<(usize, Shape)>,
    /// Pools of records.
    cards: Vec<usize>,
    mutable_cards: Vec<usize>,
    may_discard: bool,
}

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

struct Generator {
    rng: Xoshiro256PlusPlus,
    names: usize,
    defs: usize,
    /// A pass of `forever` may not explode without end.
    is_in_pass: bool,
    /// Every other program has lists, records and the like.
    has_values: bool,
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self {
            rng: SeedableRng::seed_from_u64(seed),
            names: 0,
            defs: 0,
            is_in_pass: false,
            has_values: seed % 2 == 1,
        }
    }
}

pub fn script(seed: u64) -> Script {
    starting_in(Scope::default(), seed)
}

/// A program that is likely to have `given`.
pub fn with_conditions(seed: u64) -> Script {
    starting_in(Scope { may_discard: true, ..Scope::default() }, seed)
}

/// A program with `forever`, whose numbers stay small.
pub fn endless(seed: u64) -> Script {
    let mut g = Generator::new(seed);
    let (mut scope, mut body) = (Scope::default(), Vec::new());
    for _ in 0..g.pick(&[1, 2]) {
        let name = g.name();
        body.push(Stmt::Declare("var", name, g.num(&scope, 0)));
        scope.numbers.push(name);
        scope.mutable.push(name);
    }
    let (extra, length) = (g.pick(&[0, 1]), g.pick(&[1, 2, 3]));
    body.extend(g.stmts(&mut scope, extra, 2));
    g.is_in_pass = true;
    let mut pass = g.stmts(&mut scope.clone(), length, 1);
    for &name in &scope.mutable {
        let wrapped = Num::Binary("%", Box::new([Num::Var(name), Num::Const(g.pick(&[3, 4, 5]))]));
        pass.push(Stmt::Assign(name, "=", wrapped));
    }
    pass.extend(scope.mutable_wholes.iter().flat_map(|&whole| values::wrapped(whole)));
    let outputs = vec![Num::Var(scope.mutable[0]), g.num(&scope, 1)];
    let joint = g.has_values.then(|| g.joint(&scope));
    Script { defs: Vec::new(), body, forever: Some(pass), outputs, joint }
}

/// A game of a few choices, with rolls before, between and after them.
pub fn game(seed: u64) -> Game {
    let mut g = Generator::new(seed);
    let (total, held, hand) = (g.name(), g.name(), g.name());
    let mut scope = Scope { numbers: vec![held], mutable: vec![held], ..Scope::default() };
    let mut body = vec![
        Stmt::Declare("var", total, Num::Const(1)),
        Stmt::Declare("var", held, g.one_die()),
        Stmt::Bind("pool", hand, Pool::Pick("highest", Num::Const(2), Box::new(g.pool(&scope, 0)))),
    ];
    scope.pools.push(hand);
    scope.mutable_pools.push(hand);
    if g.has_values {
        body.push(g.value_stmt(&mut scope, 0));
    }
    let extra = g.pick(&[0, 1]);
    body.extend(g.stmts(&mut scope, extra, 1));
    let mut inner = scope.clone();
    let turns = (0..g.pick(&[1, 1, 2])).map(|_| g.turn(&mut inner, total, held, hand)).collect();
    let mut goal = Num::Sum(vec![Num::Var(total), g.num(&scope, 1)]);
    if g.rng.random_bool(0.3) {
        goal = Num::Binary(">", Box::new([goal, Num::Const(2)]));
    }
    let script = Script { defs: Vec::new(), body, forever: None, outputs: vec![goal], joint: None };
    Game { script, rounds: g.pick(&[1, 2]), turns, is_maximized: g.rng.random() }
}

fn starting_in(mut scope: Scope, seed: u64) -> Script {
    let mut g = Generator::new(seed);
    let mut defs = Vec::new();
    for _ in 0..g.pick(&[0, 0, 1]) {
        let parameters = [g.name(), g.name()];
        let scope =
            Scope { pools: vec![parameters[0]], numbers: vec![parameters[1]], ..Scope::default() };
        defs.push(Def { parameters, body: g.num(&scope, 2) });
        g.defs += 1;
    }
    let length = g.pick(&[0, 1, 2, 3, 4]) + 2 * usize::from(scope.may_discard);
    let mut body = Vec::new();
    if g.has_values {
        body.push(g.value_stmt(&mut scope, 0));
    }
    body.extend(g.stmts(&mut scope, length, 2));
    let mut outputs: Vec<Num> = (0..g.pick(&[1, 1, 2])).map(|_| g.num(&scope, 2)).collect();
    if let Some(&counter) = scope.mutable.choose(&mut g.rng) {
        outputs[0] = Num::Sum(vec![Num::Var(counter), g.num(&scope, 0)]);
    }
    let joint = g.wants_value(0.6).then(|| g.joint(&scope));
    Script { defs, body, forever: None, outputs, joint }
}

impl Generator {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        *items.choose(&mut self.rng).unwrap()
    }

    fn name(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    fn stmts(&mut self, scope: &mut Scope, count: usize, depth: u32) -> Vec<Stmt> {
        (0..count).map(|_| self.stmt(scope, depth)).collect()
    }

    fn stmt(&mut self, scope: &mut Scope, depth: u32) -> Stmt {
        let (name, length) = (self.name(), self.pick(&[1, 1, 2]));
        if scope.may_discard && self.rng.random_bool(0.25) {
            let by_luck = Num::Binary("==", Box::new([self.one_die(), Num::Const(1)]));
            let test = Num::Binary(self.pick(&COMPARISONS), self.nums(scope, 0));
            let is_lenient = self.rng.random();
            return Stmt::Given(if is_lenient {
                Num::Binary("or", Box::new([test, by_luck]))
            } else {
                test
            });
        }
        if self.wants_value(0.4) {
            return self.value_stmt(scope, depth);
        }
        if let Some(&variable) = scope.mutable_pools.choose(&mut self.rng)
            && self.rng.random_bool(if depth == 2 { 0.15 } else { 0.6 })
        {
            return Stmt::Bind("", variable, self.changed_pool(variable, scope));
        }
        let can_change = !scope.mutable.is_empty() || !scope.mutable_pools.is_empty();
        if depth > 0 && can_change && self.rng.random_bool(0.25) {
            return self.for_loop(name, scope, depth);
        }
        match (self.rng.random_range(0..10), scope.mutable.choose(&mut self.rng).copied()) {
            (0..=1, _) | (6, None) => {
                let pool = self.pool(scope, 1);
                scope.pools.push(name);
                let keyword = self.pick(&["let", "pool"]);
                scope.mutable_pools.extend(Some(name).filter(|_| keyword == "pool"));
                Stmt::Bind(keyword, name, pool)
            }
            (2, _) => {
                let value = self.num(scope, 1);
                scope.numbers.push(name);
                Stmt::Declare("let", name, value)
            }
            (_, None) | (3, _) if depth == 2 || scope.mutable.is_empty() => {
                let value = self.num(scope, 0);
                scope.numbers.push(name);
                scope.mutable.push(name);
                Stmt::Declare("var", name, value)
            }
            (4, _) if depth > 0 => {
                let condition = self.num(scope, 1);
                Stmt::If(
                    condition,
                    self.stmts(&mut scope.clone(), length, depth - 1),
                    self.stmts(&mut scope.clone(), length - 1, depth - 1),
                )
            }
            (5, _) if depth > 0 => {
                Stmt::Times(self.count(scope), self.stmts(&mut scope.clone(), length, depth - 1))
            }
            (6 | 7, Some(variable)) if depth > 0 => {
                // Hiding a variable from the body makes it a counter.
                let mut inner = scope.clone();
                let is_counter = self.rng.random_bool(0.6);
                inner.numbers.retain(|&other| !is_counter || other != variable);
                inner.mutable.retain(|&other| !is_counter || other != variable);
                let mut body = self.stmts(&mut inner, length - 1, depth - 1);
                let step = Num::Binary("%", Box::new([self.num(&inner, 1), Num::Const(3)]));
                body.push(Stmt::Assign(
                    variable,
                    if is_counter { self.pick(&["+=", "-="]) } else { "=" },
                    step,
                ));
                let gives_up = Num::Binary("!=", Box::new([self.one_die(), Num::Const(1)]));
                let condition = self.num(&inner, 1);
                Stmt::Until(
                    body,
                    if self.rng.random_bool(0.8) {
                        Num::Binary("or", Box::new([condition, gives_up]))
                    } else {
                        condition
                    },
                )
            }
            (_, variable) => Stmt::Assign(
                variable.unwrap(),
                self.pick(&["=", "+=", "+=", "-="]),
                self.num(scope, 1),
            ),
        }
    }

    /// Mostly a pool that is made from the variable's own dice, and cannot grow without end.
    fn changed_pool(&mut self, variable: usize, scope: &Scope) -> Pool {
        let (own, other) = (Pool::Var(variable), self.pool(scope, 1));
        let changed = match self.rng.random_range(0..4) {
            0 => return Pool::Without(Box::new([own, other])),
            1 => other,
            _ => Pool::Union(vec![own, other]),
        };
        Pool::Pick(self.pick(&["highest", "lowest", "draw"]), Num::Const(2), Box::new(changed))
    }

    fn for_loop(&mut self, name: usize, scope: &Scope, depth: u32) -> Stmt {
        let options = match self.rng.random_range(0..4) {
            0 => Options::List((0..self.pick(&[1, 2, 3])).map(|_| self.num(scope, 0)).collect()),
            1 => Options::Range(self.count(scope), self.count(scope)),
            2 => Options::Dice(self.pool(scope, 1)),
            _ => Options::Subsets(Pool::Pick(
                "highest",
                Num::Const(3),
                Box::new(self.pool(scope, 0)),
            )),
        };
        let mut inner = scope.clone();
        match options {
            Options::Subsets(_) => inner.pools.push(name),
            _ => inner.numbers.push(name),
        }
        let mut body = self.stmts(&mut inner, 1, depth - 1);
        // This makes the order of the options matter.
        if let Some(&variable) = scope.mutable.choose(&mut self.rng) {
            let option = match options {
                Options::Subsets(_) => Num::Read("+", Box::new(Pool::Var(name))),
                _ => Num::Var(name),
            };
            body.push(Stmt::Assign(
                variable,
                "=",
                Num::Binary("-", Box::new([option, Num::Var(variable)])),
            ));
        }
        Stmt::For(name, options, body)
    }

    fn turn(&mut self, scope: &mut Scope, total: usize, held: usize, hand: usize) -> Turn {
        let (name, mut inner) = (self.name(), scope.clone());
        let known = Num::Var(self.pick(&scope.numbers));
        let modulo = |value, by| Num::Binary("%", Box::new([value, Num::Const(by)]));
        let options = match self.rng.random_range(0..4) {
            0 => Options::List(vec![Num::Const(2), Num::Var(held), Num::Const(0)]),
            1 => Options::Range(Num::Const(0), modulo(Num::Var(held), 4)),
            2 => Options::Dice(Pool::Var(hand)),
            _ => Options::Subsets(Pool::Var(hand)),
        };
        let options = if self.wants_value(0.4) {
            // Only constant records can be chosen.
            let mut constant = scope.clone();
            constant.wholes.retain(|(_, shape)| *shape != Shape::Party);
            let of_values;
            (of_values, inner) = self.value_options(name, &constant);
            of_values
        } else {
            let is_pool = matches!(options, Options::Subsets(_));
            if is_pool { &mut inner.pools } else { &mut inner.numbers }.push(name);
            options
        };
        let option = || match options {
            Options::Subsets(_) => Num::Read("+", Box::new(Pool::Var(name))),
            Options::Cards(_) => Num::Part(Box::new(Place { name, index: None, field: Some(1) })),
            _ => Num::Var(name),
        };
        let test = match self.rng.random() {
            true => Num::Const(1),
            false => Num::Binary(self.pick(&COMPARISONS), Box::new([option(), known])),
        };
        let player = match self.rng.random_range(0..4) {
            0 => Num::Const(2),
            1 => Num::Sum(vec![Num::Const(1), modulo(Num::Var(held), 2)]),
            _ => Num::Const(1),
        };
        // A guess at a later roll pays only if that roll is seen too soon.
        let guess = Num::Binary("==", Box::new([option(), self.one_die()]));
        let mut body = self.stmts(&mut inner, 1, 1);
        body.push(Stmt::Assign(total, "+=", Num::Sum(vec![guess, self.num(&inner, 0)])));
        if self.rng.random() {
            body.push(Stmt::Assign(held, "=", modulo(Num::Sum(vec![option(), Num::Var(held)]), 5)));
        }
        let length = self.pick(&[0, 1]);
        Turn { name, options, test, player, body, after: self.stmts(scope, length, 0) }
    }

    fn filter(&mut self, scope: &Scope) -> Filter {
        let mut test = || Filter::Test(self.pick(&COMPARISONS), self.num(scope, 0));
        let tests = [test(), test()];
        let joined = Filter::Join(self.pick(&["and", "or"]), Box::new(tests));
        if self.rng.random_bool(0.3) { Filter::Not(Box::new(joined)) } else { joined }
    }

    fn one_die(&mut self) -> Num {
        let faces = (1..=self.pick(&[2, 3, 3])).map(|face| (face, 1)).collect();
        Num::Read(
            "+",
            Box::new(Pool::Dice(Dice {
                count: Num::Const(1),
                faces,
                is_computed: false,
                reroll: None,
                explode: "",
                clamp: None,
                drop: None,
            })),
        )
    }

    fn count(&mut self, scope: &Scope) -> Num {
        match self.rng.random_range(0..8) {
            0 => self.one_die(),
            1 => Num::Binary("%", Box::new([self.num(scope, 0), Num::Const(3)])),
            2 if self.rng.random_bool(0.2) => self.num(scope, 0),
            _ => Num::Const(self.pick(&[0, 1, 1, 2, 2, 2, 3, 3])),
        }
    }

    fn nums<const N: usize>(&mut self, scope: &Scope, depth: u32) -> Box<[Num; N]> {
        Box::new(std::array::from_fn(|_| self.num(scope, depth)))
    }

    fn num(&mut self, scope: &Scope, depth: u32) -> Num {
        if self.wants_value(0.25) {
            return self.value_num(scope);
        }
        let Some(depth) = depth.checked_sub(1) else {
            return match (
                self.rng.random_range(0..6),
                scope.numbers.choose(&mut self.rng),
                scope.pools.choose(&mut self.rng),
            ) {
                (0..=1, Some(&name), _) => Num::Var(name),
                (1..=2, _, Some(&name)) => {
                    Num::Read(self.pick(&["+", "largest_set"]), Box::new(Pool::Var(name)))
                }
                (3, ..) => self.one_die(),
                _ => Num::Const(self.pick(&[-2, 0, 1, 1, 2, 2, 3, 200])),
            };
        };
        match self.rng.random_range(0..19) {
            0..=2 => Num::Binary(
                self.pick(&["+", "+", "-", "-", "*", "//", "%", "and", "or"]),
                self.nums(scope, depth),
            ),
            3 => Num::Binary(self.pick(&COMPARISONS), self.nums(scope, depth)),
            4 => Num::Call(
                self.pick(&["min", "max", "min", "max", "ceil", "round"]),
                (*self.nums::<2>(scope, depth)).into(),
            ),
            5 => Num::Call(self.pick(&["abs", "-", "not"]), vec![self.num(scope, depth)]),
            6 => Num::If(self.nums(scope, depth)),
            7 if self.rng.random() => Num::Match(self.nums(scope, depth)),
            7 => Num::Sum((*self.nums::<3>(scope, depth)).into()),
            8 => {
                let mut inner = Scope {
                    mutable: Vec::new(),
                    mutable_pools: Vec::new(),
                    mutable_wholes: Vec::new(),
                    mutable_cards: Vec::new(),
                    may_discard: false,
                    ..scope.clone()
                };
                let stmts = self.stmts(&mut inner, 2, 1);
                Num::Block(stmts, Box::new(self.num(&inner, depth)))
            }
            9..=10 => Num::Count(
                Box::new(self.pool(scope, depth)),
                self.pick(&COMPARISONS),
                Box::new(self.num(scope, 0)),
            ),
            11 => Num::Sets(Box::new(self.pool(scope, depth)), self.pick(&[1, 2])),
            12 => Num::Beats(Box::new([self.pool(scope, depth), self.pool(scope, depth)])),
            17 if !scope.pools.is_empty() => {
                Num::CountAll(self.pick(&scope.pools), Box::new(self.filter(scope)))
            }
            18 if self.rng.random() => {
                let k = if self.rng.random_bool(0.7) { Num::Const(1) } else { self.count(scope) };
                Num::Nth(Box::new(k), Box::new(self.pool(scope, depth)))
            }
            13 if self.defs > 0 => {
                Num::Def(0, Box::new(self.pool(scope, depth)), Box::new(self.num(scope, 0)))
            }
            _ => Num::Read(
                self.pick(&["+", "+", "+", "size", "largest_set", "longest_run"]),
                Box::new(self.pool(scope, depth + 1)),
            ),
        }
    }

    fn pool(&mut self, scope: &Scope, depth: u32) -> Pool {
        if self.wants_value(0.3) {
            return self.value_pool(scope, depth);
        }
        match (
            self.rng.random_range(if depth == 0 { 0..5 } else { 0..15 }),
            scope.pools.choose(&mut self.rng),
        ) {
            (0..=2, Some(&name)) => Pool::Var(name),
            (0..=4, _) => Pool::Dice(self.dice(scope)),
            (5, _) => Pool::Of(self.count(scope), self.num(scope, depth - 1)),
            (6, _) => Pool::Union(vec![self.pool(scope, depth - 1), self.pool(scope, depth - 1)]),
            (7, _) => {
                Pool::Without(Box::new([self.pool(scope, depth - 1), self.pool(scope, depth - 1)]))
            }
            (8, Some(&name)) => Pool::Only(name, self.filter(scope)),
            (9, _) => Pool::Distinct(Box::new(self.pool(scope, depth - 1))),
            (10, _) => Pool::Range(self.count(scope), self.count(scope)),
            _ => Pool::Pick(
                self.pick(&["highest", "lowest", "draw"]),
                self.count(scope),
                Box::new(self.pool(scope, depth - 1)),
            ),
        }
    }

    fn dice(&mut self, scope: &Scope) -> Dice {
        let faces: &[&[(i64, u32)]] = &[
            &[(1, 1), (2, 1), (3, 1)],
            &[(1, 1), (2, 1), (3, 1), (4, 1)],
            &[(-1, 1), (0, 1), (1, 1)],
            &[(1, 5), (2, 14), (4, 1)],
            &[(0, 12), (3, 7), (300, 1)],
        ];
        let faces = self.pick(faces).to_vec();
        let (reroll, clamp) = (
            (self.pick(&["ro", "rr"]), faces[0].0),
            (self.pick(&["min", "max"]), self.pick(&[1, 2])),
        );
        let explode = if faces[0].1 > 1 && !self.is_in_pass {
            self.pick(&["", "!", "!!", "!p", "!o"])
        } else {
            self.pick(&["", "", "", "", "", "!o"])
        };
        let drop = (self.pick(&[0, 1]), self.pick(&[0, 0, 1]));
        let mut rarely = || self.rng.random_bool(0.15);
        let (reroll, clamp, drop) =
            (rarely().then_some(reroll), rarely().then_some(clamp), rarely().then_some(drop));
        Dice {
            count: self.count(scope),
            faces,
            is_computed: self.wants_value(0.3),
            reroll,
            explode,
            clamp,
            drop,
        }
    }
}
