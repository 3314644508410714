//! Follows every way that a program can go, with no cleverness and nothing from the library.

mod search;
mod values;

use std::cell::Cell;
use std::collections::BTreeMap;

pub use search::best_value;

use super::syntax::{Dice, Filter, Num, Options, Pool, Script, Stmt};

/// Paths less likely than this are dropped.
const NEGLIGIBLE: f64 = 1e-9;

/// No variable has this name.
const DISCARDED: usize = 0;
const MOST_ENDLESS_WORLDS: usize = 40;

type Ways<T> = BTreeMap<T, f64>;
/// Every variable is a sorted list: a pool's dice, or one number.
type World = BTreeMap<usize, Vec<i64>>;

pub struct Truth {
    /// By the numbers of a value, in order.
    pub chances: Ways<Vec<i64>>,
    /// The chance of the paths that were dropped, or that never end.
    pub missing: f64,
    /// The chance that `given` discards a play. The others are chances among all plays.
    pub discarded: f64,
    pub can_fail: bool,
}

struct Brute<'a> {
    script: &'a Script,
    work: Cell<u32>,
    can_fail: Cell<bool>,
}

/// The truth about each output; `None` if finding it is too much work.
pub fn solve(script: &Script) -> Option<Vec<Truth>> {
    let brute = Brute { script, work: Cell::new(0), can_fail: Cell::new(false) };
    let mut worlds = brute.run(&script.body, sure(World::from([(DISCARDED, vec![0])])));
    let discarded: f64 = worlds.extract_if(.., |world, _| is_discarded(world)).map(|it| it.1).sum();
    if let Some(pass) = &script.forever {
        worlds = brute.long_run(pass, worlds)?;
    }
    let all = brute.then(worlds, |world| brute.outputs(world));
    let each = (0..script.outputs.len() + script.joint.iter().len())
        .map(|index| brute.then(all.clone(), |values| sure(values[index].clone())));
    let truth = |mut chances: Ways<Vec<i64>>| {
        let discarded = discarded + chances.remove(&Vec::new()).unwrap_or(0.0);
        let missing = 1.0 - discarded - chances.values().sum::<f64>();
        Truth { chances, missing, discarded, can_fail: brute.can_fail.get() }
    };
    let truths = each.map(truth).collect();
    (!brute.is_tired()).then_some(truths)
}

fn is_discarded(world: &World) -> bool {
    world.get(&DISCARDED).is_some_and(|flag| flag[0] == 1)
}

/// The square of a matrix of chances. Its rows are made to sum to 1 again, or errors would double.
pub fn squared(rows: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let two_steps = |row: &Vec<f64>| {
        let entry = |to: usize| row.iter().zip(rows).map(|(p, next)| p * next[to]).sum();
        let product: Vec<f64> = (0..rows.len()).map(entry).collect();
        let sum: f64 = product.iter().sum();
        product.iter().map(|chance| chance / sum).collect()
    };
    rows.iter().map(two_steps).collect()
}

fn sure<T: Ord>(value: T) -> Ways<T> {
    Ways::from([(value, 1.0)])
}

fn sorted(mut dice: Vec<i64>) -> Vec<i64> {
    dice.sort();
    dice
}

fn compare(op: &str, a: i64, b: i64) -> bool {
    op == "!=" && a != b
        || op != "!="
            && (op.contains('<') && a < b
                || op.contains('>') && a > b
                || op.contains('=') && a == b)
}

fn set_sizes(dice: &[i64]) -> impl Iterator<Item = i64> {
    dice.chunk_by(|a, b| a == b).map(|set| set.len() as i64)
}

impl Brute<'_> {
    fn is_tired(&self) -> bool {
        self.work.get() > 60_000
    }

    fn then<A, B: Ord>(&self, ways: Ways<A>, next: impl Fn(&A) -> Ways<B>) -> Ways<B> {
        let mut all = Ways::new();
        for (a, p) in ways.iter().take_while(|_| !self.is_tired()) {
            for (b, q) in next(a) {
                self.work.set(self.work.get() + 1);
                *all.entry(b).or_default() += p * q;
            }
        }
        all
    }

    /// A game that rests for half of its passes has the same long run, and no period. So its chances
    /// after 2^50 passes are the shares. `None` if the worlds are many, or a pass loses any chance.
    fn long_run(&self, pass: &[Stmt], start: Ways<World>) -> Option<Ways<World>> {
        let (mut worlds, mut moves): (Vec<World>, _) =
            (start.keys().cloned().collect(), Vec::new());
        while moves.len() < worlds.len() {
            let next = self.block(pass, &worlds[moves.len()]);
            worlds
                .extend(next.keys().filter(|it| !worlds.contains(it)).cloned().collect::<Vec<_>>());
            if worlds.len() > MOST_ENDLESS_WORLDS || next.values().sum::<f64>() < 1.0 - 1e-13 {
                return None;
            }
            moves.push(next);
        }
        let row = |(from, next): (&World, &Ways<World>)| {
            let chance = |to| (next.get(to).unwrap_or(&0.0) + f64::from(to == from)) / 2.0;
            worlds.iter().map(chance).collect()
        };
        let mut rows: Vec<Vec<f64>> = worlds.iter().zip(&moves).map(row).collect();
        for _ in 0..50 {
            rows = squared(&rows);
        }
        let share = |to: usize| start.values().zip(&rows).map(|(p, row)| p * row[to]).sum::<f64>();
        let shares = worlds.iter().cloned().zip((0..).map(share));
        Some(shares.filter(|(_, share)| *share > 1e-14).collect())
    }

    /// The numbers of each output. One whose own condition does not hold has none.
    fn outputs(&self, world: &World) -> Ways<Vec<Vec<i64>>> {
        let mut last = sure(Vec::new());
        if let Some((whole, condition)) = &self.script.joint {
            let holds = condition.as_ref().map_or(sure(1), |test| self.num(test, world));
            last = self.then(holds, |&holds| {
                if holds == 0 { sure(Vec::new()) } else { self.whole(whole, world) }
            });
        }
        self.then(self.nums(&self.script.outputs, world), |numbers| {
            self.then(last.clone(), |last| {
                sure(numbers.iter().map(|&it| vec![it]).chain([last.clone()]).collect())
            })
        })
    }

    fn sum(&self, terms: &[i64]) -> Ways<i64> {
        self.or_fail(terms.iter().try_fold(0, |sum, &term| i64::checked_add(sum, term)))
    }

    fn or_fail<T: Ord>(&self, value: Option<T>) -> Ways<T> {
        self.can_fail.set(self.can_fail.get() || value.is_none());
        value.into_iter().map(|value| (value, 1.0)).collect()
    }

    fn count(&self, count: &Num, world: &World) -> Ways<usize> {
        self.then(self.num(count, world), |&count| self.or_fail(usize::try_from(count).ok()))
    }

    /// Runs a block, and forgets what it declared once `after` has seen it.
    fn scoped<T: Ord + Clone>(
        &self,
        body: &[Stmt],
        world: &World,
        after: impl Fn(&World) -> Ways<T>,
    ) -> Ways<(World, T)> {
        self.then(self.run(body, sure(world.clone())), |inner| {
            let outer: World = world.keys().map(|name| (*name, inner[name].clone())).collect();
            self.then(after(inner), |value| sure((outer.clone(), value.clone())))
        })
    }

    fn block(&self, body: &[Stmt], world: &World) -> Ways<World> {
        self.then(self.scoped(body, world, |_| sure(())), |(world, ())| sure(world.clone()))
    }

    fn run(&self, stmts: &[Stmt], worlds: Ways<World>) -> Ways<World> {
        stmts.iter().fold(worlds, |worlds, stmt| self.then(worlds, |world| self.stmt(stmt, world)))
    }

    fn stmt(&self, stmt: &Stmt, world: &World) -> Ways<World> {
        let set = |name: usize, value: Vec<i64>| {
            sure(world.clone().into_iter().chain([(name, value)]).collect())
        };
        match stmt {
            _ if is_discarded(world) => sure(world.clone()),
            Stmt::Given(condition) => self.then(self.num(condition, world), |&holds| {
                set(DISCARDED, vec![(holds == 0).into()])
            }),
            Stmt::For(name, options, body) => self.then(self.options(options, world), |options| {
                options.iter().fold(sure(world.clone()), |worlds, option| {
                    self.then(worlds, |world| {
                        let mut inner = world.clone();
                        inner.insert(*name, option.clone());
                        self.then(self.block(body, &inner), |after| {
                            sure(after.clone().into_iter().filter(|(key, _)| key != name).collect())
                        })
                    })
                })
            }),
            Stmt::Hold(_, name, whole) => {
                self.then(self.whole(whole, world), |cells| set(*name, cells.clone()))
            }
            Stmt::AssignPart(place, op, value) => self.then(self.place(place, world), |&cell| {
                let old = &world[&place.name];
                let new = self.then(self.num(value, world), |&value| match *op {
                    "=" => sure(value),
                    _ => self.binary(&op[..1], old[cell], value),
                });
                self.then(new, |&new| {
                    set(place.name, [&old[..cell], &[new], &old[cell + 1..]].concat())
                })
            }),
            Stmt::Bind(_, name, pool) => {
                self.then(self.pool(pool, world), |dice| set(*name, dice.clone()))
            }
            Stmt::Declare(_, name, value) | Stmt::Assign(name, "=", value) => {
                self.then(self.num(value, world), |&value| set(*name, vec![value]))
            }
            Stmt::Assign(name, op, value) => {
                let changed = self.then(self.num(value, world), |&value| {
                    self.binary(&op[..1], world[name][0], value)
                });
                self.then(changed, |&value| set(*name, vec![value]))
            }
            Stmt::If(condition, yes, no) => self.then(self.num(condition, world), |&holds| {
                self.block(if holds != 0 { yes } else { no }, world)
            }),
            Stmt::Times(count, body) => self.then(self.count(count, world), |&count| {
                (0..count)
                    .take_while(|_| !self.is_tired())
                    .fold(sure(world.clone()), |worlds, _| {
                        self.then(worlds, |world| self.block(body, world))
                    })
            }),
            Stmt::Until(body, condition) => {
                let (mut playing, mut ended) = (sure(world.clone()), Ways::new());
                for _ in 0..150 {
                    let passed = self.then(std::mem::take(&mut playing), |world| {
                        self.scoped(body, world, |inner| {
                            if is_discarded(inner) { sure(1) } else { self.num(condition, inner) }
                        })
                    });
                    for ((world, stops), chance) in
                        passed.into_iter().filter(|(_, chance)| *chance > NEGLIGIBLE)
                    {
                        *(if stops != 0 { &mut ended } else { &mut playing })
                            .entry(world)
                            .or_default() += chance;
                    }
                }
                ended
            }
        }
    }

    fn options(&self, options: &Options, world: &World) -> Ways<Vec<Vec<i64>>> {
        let each = |values: &Vec<i64>| sure(values.iter().map(|&value| vec![value]).collect());
        match options {
            Options::List(items) => self.then(self.nums(items, world), each),
            Options::Range(first, last) => self.then(self.range(first, last, world), each),
            Options::Dice(pool) => self.then(self.pool(pool, world), each),
            Options::Items(name, width) => {
                sure(world[name].chunks(*width).map(<[i64]>::to_vec).collect())
            }
            Options::Cards(pool) => self.then(self.pool(pool, world), |cards| {
                sure(cards.iter().copied().map(values::fields).collect())
            }),
            Options::Subsets(pool) => self.then(self.pool(pool, world), |dice| {
                let chosen = |bits: u32| {
                    (0..dice.len()).filter(move |at| bits >> at & 1 == 1).map(|at| dice[at])
                };
                let mut all: Vec<Vec<i64>> =
                    (0..1 << dice.len()).map(|bits| chosen(bits).collect()).collect();
                all.sort_by_key(|subset| (subset.len(), subset.clone()));
                all.dedup();
                sure(all)
            }),
        }
    }

    fn range(&self, first: &Num, last: &Num, world: &World) -> Ways<Vec<i64>> {
        self.then(self.num(first, world), |&first| {
            self.then(self.num(last, world), |&last| sure((first..=last).collect()))
        })
    }

    /// For each die, whether it passes.
    fn passes(&self, filter: &Filter, dice: &[i64], world: &World) -> Ways<Vec<bool>> {
        match filter {
            Filter::Test(op, value) => self.then(self.num(value, world), |&value| {
                sure(dice.iter().map(|&die| compare(op, die, value)).collect())
            }),
            Filter::Not(inner) => self.then(self.passes(inner, dice, world), |each| {
                sure(each.iter().map(|passes| !passes).collect())
            }),
            Filter::Join(op, parts) => self.then(self.passes(&parts[0], dice, world), |first| {
                self.then(self.passes(&parts[1], dice, world), |second| {
                    let join = |(a, b): (&bool, &bool)| if *op == "and" { a & b } else { a | b };
                    sure(first.iter().zip(second).map(join).collect())
                })
            }),
        }
    }

    fn only(&self, pool: usize, filter: &Filter, world: &World) -> Ways<Vec<i64>> {
        self.then(self.passes(filter, &world[&pool], world), |passes| {
            sure(
                world[&pool]
                    .iter()
                    .zip(passes)
                    .filter(|(_, passes)| **passes)
                    .map(|(die, _)| *die)
                    .collect(),
            )
        })
    }

    fn draw(&self, count: usize, bag: &[i64]) -> Ways<Vec<i64>> {
        if count == 0 || bag.is_empty() {
            return sure(Vec::new());
        }
        let places: Ways<usize> =
            (0..bag.len()).map(|place| (place, 1.0 / bag.len() as f64)).collect();
        self.then(places, |&place| {
            let mut rest = bag.to_vec();
            let die = rest.remove(place);
            self.extend(self.draw(count - 1, &rest), sure(vec![die]), true)
        })
    }

    fn nums(&self, nums: &[Num], world: &World) -> Ways<Vec<i64>> {
        nums.iter().fold(sure(Vec::new()), |lists, num| {
            self.extend(lists, self.then(self.num(num, world), |&value| sure(vec![value])), false)
        })
    }

    fn extend(&self, lists: Ways<Vec<i64>>, more: Ways<Vec<i64>>, sort: bool) -> Ways<Vec<i64>> {
        let join =
            |a: &[i64], b: &[i64]| if sort { sorted([a, b].concat()) } else { [a, b].concat() };
        self.then(lists, |list| self.then(more.clone(), |more| sure(join(list, more))))
    }

    fn repeated(&self, count: usize, one: impl Fn() -> Ways<Vec<i64>>) -> Ways<Vec<i64>> {
        let likely = |ways: Ways<Vec<i64>>| {
            ways.into_iter().filter(|(_, chance)| *chance > NEGLIGIBLE).collect()
        };
        (0..count)
            .take_while(|_| !self.is_tired())
            .fold(sure(Vec::new()), |dice, _| likely(self.extend(dice, one(), true)))
    }

    fn binary(&self, op: &str, a: i64, b: i64) -> Ways<i64> {
        let quotient = (b != 0).then(|| a as f64 / b as f64);
        self.or_fail(match op {
            "+" => a.checked_add(b),
            "-" => a.checked_sub(b),
            "*" => a.checked_mul(b),
            "//" => quotient.map(|q| q.floor() as i64),
            "%" => quotient.map(|q| a - b * q.floor() as i64),
            "ceil" => quotient.map(|q| q.ceil() as i64),
            "round" => quotient.map(|q| (q + 0.5).floor() as i64),
            "min" => Some(a.min(b)),
            "max" => Some(a.max(b)),
            _ => Some(compare(op, a, b).into()),
        })
    }

    fn num(&self, num: &Num, world: &World) -> Ways<i64> {
        let read = |pool: &Pool, f: &dyn Fn(&[i64]) -> i64| {
            self.then(self.pool(pool, world), |dice| sure(f(dice)))
        };
        match num {
            Num::Const(value) => sure(*value),
            Num::Var(name) => sure(world[name][0]),
            Num::Call(name, arguments) => {
                self.then(self.nums(arguments, world), |values| match *name {
                    "abs" => sure(values[0].abs()),
                    "-" => sure(-values[0]),
                    "not" => sure((values[0] == 0).into()),
                    _ => self.binary(name, values[0], values[1]),
                })
            }
            Num::Binary(op @ ("and" | "or"), parts) => {
                self.then(self.num(&parts[0], world), |&first| match (first != 0, *op == "or") {
                    (truth, decisive) if truth == decisive => sure(truth.into()),
                    _ => {
                        self.then(self.num(&parts[1], world), |&second| sure((second != 0).into()))
                    }
                })
            }
            Num::Binary(op, parts) => self
                .then(self.nums(&parts[..], world), |values| self.binary(op, values[0], values[1])),
            Num::Sum(terms) => self.then(self.nums(terms, world), |values| self.sum(values)),
            Num::If(parts) => self.then(self.num(&parts[0], world), |&holds| {
                self.num(&parts[if holds != 0 { 1 } else { 2 }], world)
            }),
            Num::Match(parts) => self.then(self.num(&parts[0], world), |subject| match subject {
                1 | 3 => self.num(&parts[1], world),
                0 | 2 => self.num(&parts[2], world),
                _ => self.num(&parts[3], world),
            }),
            Num::Block(stmts, value) => {
                self.then(self.run(stmts, sure(world.clone())), |inner| self.num(value, inner))
            }
            Num::Read("+" | "", pool) => self.then(self.pool(pool, world), |dice| self.sum(dice)),
            Num::Read("size", pool) => read(pool, &|dice| dice.len() as i64),
            Num::Read("largest_set", pool) => {
                read(pool, &|dice| set_sizes(dice).max().unwrap_or(0))
            }
            Num::Read(_, pool) => read(pool, &|dice| {
                dice.iter()
                    .map(|&start| (start..).take_while(|face| dice.contains(face)).count() as i64)
                    .max()
                    .unwrap_or(0)
            }),
            Num::CountAll(pool, filter) => {
                self.then(self.only(*pool, filter, world), |dice| sure(dice.len() as i64))
            }
            Num::Nth(k, pool) => self.then(self.num(k, world), |&k| {
                self.then(self.pool(pool, world), |dice| {
                    self.or_fail(
                        usize::try_from(k - 1).ok().and_then(|k| dice.iter().rev().nth(k).copied()),
                    )
                })
            }),
            Num::Sets(pool, size) => {
                read(pool, &|dice| set_sizes(dice).filter(|own| own == size).count() as i64)
            }
            Num::Count(pool, op, value) => self.then(self.num(value, world), |&value| {
                read(pool, &|dice| {
                    dice.iter().filter(|&&die| compare(op, die, value)).count() as i64
                })
            }),
            Num::Beats(pools) => self.then(self.pool(&pools[0], world), |attack| {
                read(&pools[1], &|defence| {
                    attack.iter().rev().zip(defence.iter().rev()).filter(|(a, d)| a > d).count()
                        as i64
                })
            }),
            Num::Part(place) => {
                self.then(self.place(place, world), |&cell| sure(world[&place.name][cell]))
            }
            Num::Thrice(value) => {
                let once = self.then(self.num(value, world), |&value| sure(vec![value]));
                let twice = self.extend(once.clone(), once.clone(), false);
                self.then(self.extend(twice, once, false), |all| sure(all[0].max(all[1]) - all[2]))
            }
            Num::Def(index, pool, value) => self.then(self.pool(pool, world), |dice| {
                let def = &self.script.defs[*index];
                self.then(self.num(value, world), |&value| {
                    self.num(
                        &def.body,
                        &def.parameters.into_iter().zip([dice.clone(), vec![value]]).collect(),
                    )
                })
            }),
        }
    }

    fn pool(&self, pool: &Pool, world: &World) -> Ways<Vec<i64>> {
        match pool {
            Pool::Var(name) => sure(world[name].clone()),
            Pool::Of(count, item) => self.then(self.count(count, world), |&count| {
                self.repeated(count, || {
                    self.then(self.num(item, world), |&value| sure(vec![value]))
                })
            }),
            Pool::Union(pools) => pools.iter().fold(sure(Vec::new()), |dice, pool| {
                self.extend(dice, self.pool(pool, world), true)
            }),
            Pool::Pick(name, count, pool) => self.then(self.count(count, world), |&count| {
                self.then(self.pool(pool, world), |dice| match *name {
                    "draw" => self.draw(count, dice),
                    "lowest" => sure(dice.iter().copied().take(count).collect()),
                    _ => sure(sorted(dice.iter().rev().copied().take(count).collect())),
                })
            }),
            Pool::Made(made) => self.made(made, world),
            Pool::Range(first, last) => self.range(first, last, world),
            Pool::Only(pool, filter) => self.only(*pool, filter, world),
            Pool::Distinct(pool) => self.then(self.pool(pool, world), |dice| {
                sure(dice.chunk_by(|a, b| a == b).map(|set| set[0]).collect())
            }),
            Pool::Without(pools) => self.then(self.pool(&pools[0], world), |dice| {
                self.then(self.pool(&pools[1], world), |others| {
                    let mut left = dice.clone();
                    others.iter().for_each(|other| {
                        _ = left.iter().position(|die| die == other).map(|at| left.remove(at))
                    });
                    sure(left)
                })
            }),
            Pool::Dice(dice) => {
                let thrown = self.then(self.count(&dice.count, world), |&count| {
                    self.repeated(count, || self.chain(dice))
                });
                let (low, high) =
                    dice.drop.map_or((0, 0), |(low, high)| (low as usize, high as usize));
                self.then(thrown, |all| {
                    sure(
                        all.iter()
                            .copied()
                            .take(all.len().saturating_sub(high))
                            .skip(low)
                            .collect(),
                    )
                })
            }
        }
    }

    /// One die, with the extra dice that it brings.
    fn chain(&self, dice: &Dice) -> Ways<Vec<i64>> {
        let shares = |faces: &[(i64, u32)]| -> Ways<i64> {
            faces
                .iter()
                .map(|&(face, weight)| {
                    (
                        face,
                        f64::from(weight) / faces.iter().map(|face| f64::from(face.1)).sum::<f64>(),
                    )
                })
                .collect()
        };
        let face = match dice.reroll {
            None => shares(&dice.faces),
            Some(("ro", bad)) => self.then(shares(&dice.faces), |&face| {
                if face == bad { shares(&dice.faces) } else { sure(face) }
            }),
            Some(_) => shares(&dice.faces[1..]),
        };
        let top = dice.faces[dice.faces.len() - 1].0;
        let most = match dice.explode {
            "" => 1,
            "!o" => 2,
            _ => 7,
        };
        let mut rolls = sure(Vec::new());
        for _ in 0..most {
            rolls = self.then(rolls, |so_far: &Vec<i64>| match so_far.last() {
                Some(&last) if last != top => sure(so_far.clone()),
                _ => self.then(face.clone(), |&face| sure([&so_far[..], &[face]].concat())),
            });
        }
        rolls.retain(|rolls, _| most < 7 || rolls.last() != Some(&top));
        self.then(rolls, |rolls| {
            let values = match dice.explode {
                "!!" => vec![rolls.iter().sum()],
                "!p" => {
                    rolls.iter().zip(0..).map(|(face, index)| face - i64::from(index > 0)).collect()
                }
                _ => rolls.clone(),
            };
            let clamp = |value: i64| {
                dice.clamp.map_or(value, |(name, bound)| {
                    if name == "min" { value.max(bound) } else { value.min(bound) }
                })
            };
            sure(sorted(values.into_iter().map(clamp).collect()))
        })
    }
}
