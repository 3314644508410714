//! Goes through a large throw face by face, where die by die the exact engine would list its throws.

use std::collections::BTreeSet;

use super::Checker;
use super::compound::union;
use super::typed::{Checked, CheckedPool, Size};
use crate::base::cost;
use crate::base::fault::{Result, Span};
use crate::lang::compiled::Variable;
use crate::lang::form::Coding;
use crate::lang::ir::{Expr, Pool, Query, Table};
use crate::lang::ops::{Compare, Test};
use crate::lang::reading::{Reading, Score};
use crate::lang::syntax::ast::Each;

/// The most copies of some code that unrolling the loops around it may make.
pub(super) const MOST_COPIES: usize = 256;
/// Fewer throws than this are as well listed.
const MANY_THROWS: f64 = 300.0;

/// How many of some dice show a face. They are already thrown.
pub(super) fn showing(dice: &Pool, face: i64, span: Span) -> Expr {
    let test = Test { compare: Compare::Equal, value: Expr::number(face, span) };
    Expr::read(Query::Read(Reading::Additive(Score::Successes(test, None)), dice.clone()), span)
}

impl<'a> Checker<'a> {
    /// The faces of a pool that can fall in many ways.
    pub(super) fn faces_of_large(&self, dice: &CheckedPool) -> Option<BTreeSet<i64>> {
        if dice.size != Size::Any || self.known.dice(&dice.pool).is_some() {
            return None;
        }
        let faces =
            self.known.faces(&dice.pool).filter(|it| it.len() * self.copies <= MOST_COPIES)?;
        let throws = |size: i64| cost::throws(size as f64, faces.len());
        self.known.size(&dice.pool).is_none_or(|size| throws(size) >= MANY_THROWS).then_some(faces)
    }

    /// `pool(for name in dice: ...)`, if the body is one die for each of the faces.
    pub(super) fn pool_by_faces(
        &mut self,
        each: &'a Each,
        name: Span,
        dice: &CheckedPool,
    ) -> Result<Option<CheckedPool>> {
        let Some(faces) = self.faces_of_large(dice) else { return Ok(None) };
        let (span, mut bodies, mut coding) = (each.body.span, Vec::new(), Coding::Number);
        // Whether the body is valid must not depend on the number of dice.
        let unknown = Expr::var(self.new_slot(Variable::default()), span);
        let copies = self.copies * faces.len();
        let mut body_for = |face: Expr| {
            let outer = std::mem::replace(&mut self.copies, copies);
            let body = self.scoped(|checker| {
                checker.name_option(name, Checked::coded(face, dice.coding), &mut Vec::new())?;
                checker.one_die(each)
            });
            self.copies = outer;
            body
        };
        body_for(unknown)?;
        for &face in &faces {
            let body = body_for(Expr::number(face, span))?;
            let Some((test, die, own)) = body else { return Ok(None) };
            bodies.push((face, test, die));
            coding = own;
        }
        let dice = self.thrown(dice.clone(), span);
        if let Some(table) = self.as_table(&bodies) {
            return Ok(Some(CheckedPool { coding, ..self.mapped(dice, table, span) }));
        }
        let part = |(face, test, die): (i64, Expr, Expr)| {
            let none = Expr::number(0, span);
            Pool::Of(Expr::either(test, showing(&dice.pool, face, span), none, span), die)
        };
        let pool = union(bodies.into_iter().map(part).collect(), span);
        Ok(Some(CheckedPool { pool, coding, ..dice }))
    }

    /// The `where` and the body, unless the one rolls or the other is more than one die.
    fn one_die(&mut self, each: &'a Each) -> Result<Option<(Expr, Expr, Coding)>> {
        let (span, test) = (each.body.span, self.test_of(each)?);
        let part = self.any_as_pool(&each.body)?;
        let is_plain = part.size == Size::One && test.is_fixed();
        let coding = part.coding;
        Ok(is_plain.then(|| (test, part.raw(span), coding)))
    }

    /// What each face turns into, if that is known before the first roll.
    fn as_table(&self, bodies: &[(i64, Expr, Expr)]) -> Option<Table> {
        let (first, last) = (bodies.first()?.0, bodies.last()?.0);
        let mut values = vec![None; (last - first + 1) as usize];
        for (face, test, die) in bodies {
            if test.constant()? != 0 {
                values[(face - first) as usize] = Some(self.known.number(die)?);
            }
        }
        Some(Table { first, values })
    }
}
