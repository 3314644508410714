//! Works out what is known before the first roll: the length of a list, or the faces of a die.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::lang::ir::{DieRule, Expr, Kind, Pool, Query, Slot, Stmt};
use crate::lang::reading::Reading;
use crate::lang::throw::Explosion;

/// A larger pool is not listed.
const MOST_DICE: i64 = 10_000;
/// Nor are faces that lie further apart.
const WIDEST_FACES: i64 = 100;

/// What is known of the slots that never change.
#[derive(Default)]
pub(super) struct Known {
    numbers: FxHashMap<Slot, i64>,
    sizes: FxHashMap<Slot, i64>,
    dice: FxHashMap<Slot, Vec<i64>>,
    faces: FxHashMap<Slot, BTreeSet<i64>>,
}

impl Known {
    pub fn note_number(&mut self, slot: Slot, value: &Expr) {
        self.numbers.extend(self.number(value).map(|number| (slot, number)));
    }

    pub fn note_pool(&mut self, slot: Slot, pool: &Pool) {
        self.sizes.extend(self.size(pool).map(|size| (slot, size)));
        self.dice.extend(self.dice(pool).map(|dice| (slot, dice)));
        self.faces.extend(self.faces(pool).map(|faces| (slot, faces)));
    }

    pub fn number(&self, expr: &Expr) -> Option<i64> {
        match &expr.kind {
            Kind::Const(number) => Some(*number),
            Kind::Var(slot) => self.numbers.get(slot).copied(),
            Kind::Unary(op, operand) => op.apply(self.number(operand)?).ok(),
            Kind::Chain(first, rest) => rest
                .iter()
                .try_fold(self.number(first)?, |sum, (op, it)| op.checked(sum, self.number(it)?)),
            Kind::All(parts) => self.first_with(parts.iter(), false).map(|it| it.is_none().into()),
            Kind::Any(parts) => self.first_with(parts.iter(), true).map(|it| it.is_some().into()),
            Kind::If(arms, otherwise) => {
                let taken = self.first_with(arms.iter().map(|(test, _)| test), true)?;
                self.number(taken.map_or(otherwise, |place| &arms[place].1))
            }
            Kind::Match(subject, arms, otherwise) => {
                let subject = self.number(subject)?;
                self.number(
                    arms.iter().find(|it| it.fits(subject)).map_or(otherwise, |it| &it.value),
                )
            }
            Kind::Block(stmts, value) => self.number(value).filter(|_| self.are_known(stmts)),
            Kind::Read(query) => match &**query {
                Query::Read(Reading::SIZE, pool) => self.size(pool),
                Query::Read(Reading::SUM, pool) => {
                    self.dice(pool)?.into_iter().try_fold(0, i64::checked_add)
                }
                _ => None,
            },
            Kind::Tuple(_) => None,
        }
    }

    /// The place of the first test that has this truth.
    fn first_with<'e>(
        &self,
        tests: impl Iterator<Item = &'e Expr>,
        truth: bool,
    ) -> Option<Option<usize>> {
        for (place, test) in tests.enumerate() {
            if (self.number(test)? != 0) == truth {
                return Some(Some(place));
            }
        }
        Some(None)
    }

    /// Whether the statements only set slots that are known.
    pub fn are_known(&self, stmts: &[Stmt]) -> bool {
        stmts.iter().all(|stmt| match stmt {
            Stmt::Set(slot, _) => self.numbers.contains_key(slot),
            Stmt::Bind(slot, ..) => self.sizes.contains_key(slot),
            _ => false,
        })
    }

    /// How many dice a pool has.
    pub fn size(&self, pool: &Pool) -> Option<i64> {
        let count = |count| self.number(count).filter(|&count| count >= 0);
        match pool {
            Pool::Dice(dice, DieRule::Fixed(throw), _) if !throw.adds_dice() => count(dice),
            Pool::Of(dice, _) | Pool::Range(_, dice) => count(dice),
            Pool::Union(parts) => {
                parts.iter().try_fold(0i64, |sum, part| sum.checked_add(self.size(part)?))
            }
            Pool::Var(slot) => self.sizes.get(slot).copied(),
            Pool::Draw(dice, bag, _) => Some(count(dice)?.min(self.size(bag)?)),
            Pool::Map(pool, table) if !table.values.contains(&None) => self.size(pool),
            _ => None,
        }
    }

    /// Its dice, ascending.
    pub fn dice(&self, pool: &Pool) -> Option<Vec<i64>> {
        let size = self.size(pool).filter(|&size| size <= MOST_DICE)?;
        let mut dice: Vec<i64> = match pool {
            Pool::Of(_, item) => vec![self.number(item)?; size as usize],
            Pool::Range(first, _) => {
                let first = self.number(first)?;
                (0..size).map(|above| first + above).collect()
            }
            Pool::Union(parts) => {
                parts.iter().map(|part| self.dice(part)).collect::<Option<Vec<_>>>()?.concat()
            }
            Pool::Var(slot) => self.dice.get(slot)?.clone(),
            Pool::Map(pool, table) => {
                self.dice(pool)?.into_iter().filter_map(|die| table.get(die)).collect()
            }
            _ => return None,
        };
        dice.sort_unstable();
        Some(dice)
    }

    /// All that its dice can show, and perhaps more, if those are few and close together.
    pub fn faces(&self, pool: &Pool) -> Option<BTreeSet<i64>> {
        let are_close =
            |low: i64, high: i64| high.checked_sub(low).is_some_and(|it| it < WIDEST_FACES);
        let faces: BTreeSet<i64> = match pool {
            Pool::Dice(_, DieRule::Fixed(throw), _) => {
                let changes_faces =
                    matches!(throw.explode, Some((Explosion::Compound | Explosion::Penetrate, _)));
                if changes_faces || !are_close(throw.faces.lowest(), throw.faces.highest()) {
                    return None;
                }
                let faces = throw.faces.runs().iter().flat_map(|run| run.first..=run.last());
                faces.map(|face| face.clamp(throw.min, throw.max)).collect()
            }
            Pool::Union(parts) => {
                let each = parts.iter().map(|part| self.faces(part));
                each.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect()
            }
            Pool::Var(slot) => self.faces.get(slot)?.clone(),
            Pool::Op(op) => self.faces(op.pools().0)?,
            Pool::Draw(_, bag, _) => self.faces(bag)?,
            Pool::Map(_, table) => table.values.iter().flatten().copied().collect(),
            _ => self.dice(pool)?.into_iter().collect(),
        };
        are_close(*faces.first()?, *faces.last()?).then_some(faces)
    }
}
