//! Dice whose faces or weights are worked out.

use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use super::Checker;
use super::defs::Body;
use super::pools::same_coding;
use super::typed::Type;
use crate::base::fault::{Fault, Result, Span};
use crate::die::faces::Faces;
use crate::die::weight::Weight;
use crate::lang::form::Coding;
use crate::lang::ops::Binary;
use crate::lang::syntax::ast::{Ast, Entry, Face, Operator, Syntax, WeightOf};
use crate::lang::syntax::parser::faces::{MAX_FACES, add_up, too_many_faces, whole_weights};

/// A weight whose terms take more bits than this is refused.
const LONGEST_WEIGHT: usize = 1 << 16;

impl<'a> Checker<'a> {
    pub(super) fn listed_faces(
        &mut self,
        entries: &'a [Entry],
        span: Span,
    ) -> Result<(Faces, Coding)> {
        let (mut ranges, mut weights, mut coding) = (Vec::new(), Vec::new(), None);
        for entry in entries {
            let (faces, own) = match &entry.face {
                Face::Range(low, high) => (vec![(*low, *high)], Coding::Number),
                Face::Text => {
                    (vec![(self.intern(entry.span), self.intern(entry.span))], Coding::Text)
                }
                Face::Computed(ast) => self.computed_faces(ast)?,
            };
            same_coding(&mut coding, own, entry.span)?;
            let weight = match &entry.weight {
                WeightOf::Literal(weight) => weight.clone(),
                WeightOf::Computed(ast) => self.weight(ast)?,
            };
            weights.resize(weights.len() + faces.len(), weight);
            ranges.extend(faces);
        }
        let listed = ranges.iter().map(|(low, high)| low.abs_diff(*high));
        if listed.fold(ranges.len() as u64, u64::saturating_add) > MAX_FACES {
            return Err(too_many_faces(span));
        }
        if ranges.is_empty() {
            let fault = Fault::invalid(span, "this die has no faces");
            return Err(fault.help("its range or its list is empty; check the ends"));
        }
        let faces = add_up(ranges.into_iter().zip(whole_weights(&weights, span)?).collect());
        Ok((faces.expect("some weight is positive"), coding.unwrap_or_default()))
    }

    /// A range, a list or a pool gives a face for each of its items.
    fn computed_faces(&mut self, ast: &'a Ast) -> Result<(Vec<(i64, i64)>, Coding)> {
        const WHAT: &str = "a face";
        if let Syntax::Range(first, last) = &ast.without_parentheses().kind {
            let (low, high) = (self.known_number(first, WHAT)?, self.known_number(last, WHAT)?);
            return Ok((Vec::from_iter((low <= high).then_some((low, high))), Coding::Number));
        }
        let pool = self.any_as_pool(ast).map_err(|fault| self.unquoted_item(ast, fault))?;
        match self.known.dice(&pool.pool) {
            Some(faces) => Ok((faces.into_iter().map(|face| (face, face)).collect(), pool.coding)),
            None => Err(Fault::mismatch(ast.span, "a face must be known before the first roll")
                .help(
                    "to pick one of several values that are rolled, index a list: `[a, b, c][d3]`",
                )),
        }
    }

    fn weight(&mut self, ast: &'a Ast) -> Result<Weight> {
        let ratio = self.ratio(ast)?;
        let message = format!("this weight is {ratio}, and cannot be negative");
        Weight::from_ratio(ratio).ok_or_else(|| {
            Fault::invalid(ast.span, message).help("use 0 for a face that never shows")
        })
    }

    /// In a weight, `/` is exact and decimals are allowed.
    fn ratio(&mut self, ast: &'a Ast) -> Result<RBig> {
        self.visited += 1;
        self.defs.limit_size(self.visited, ast.span)?;
        self.deeper(ast.span, |checker| match &ast.kind {
            Syntax::Decimal => Weight::from_decimal(checker.text(ast.span))
                .map(Weight::into_ratio)
                .ok_or_else(|| too_long(ast.span)),
            Syntax::Parenthesized(inner) | Syntax::Plus(inner) => checker.ratio(inner),
            Syntax::Negate(inner) => Ok(-checker.ratio(inner)?),
            Syntax::Chain(first, rest) => {
                let mut value = checker.ratio(first)?;
                for (operator, operand) in rest {
                    value = apply(value, *operator, checker.ratio(operand)?, ast.span)?;
                }
                Ok(value)
            }
            Syntax::Name if let Some((index, body)) = checker.plain_def(ast.span) => {
                checker.defs.list[index].used = true;
                checker.within_def(index, ast.span, |checker| checker.ratio(body))
            }
            _ => {
                let value = (checker.number(ast)?, Type::Number);
                checker.require_known(&value, "a weight").map(RBig::from)
            }
        })
    }

    /// The `def` that a name stands for, if that is one expression without parameters.
    fn plain_def(&self, name: Span) -> Option<(usize, &'a Ast)> {
        let name = self.text(name);
        let index = self.defs.find(name, self.scope.defs)?;
        let def = &self.defs.list[index];
        let is_plain = def.parameters.is_empty() && !self.scope.bindings.contains_key(name);
        Some((index, lone_value(def.body).filter(|_| is_plain)?))
    }
}

fn lone_value(body: Body<'_>) -> Option<&Ast> {
    match body {
        Body::Written(ast) => Some(ast),
        Body::Set(block) => Some(block.split_value()).filter(|(before, _)| before.is_empty())?.1,
    }
}

/// Whether a `def` may be meant for a weight, and would fail or be rounded anywhere else.
pub(super) fn is_fractional(body: Body<'_>) -> bool {
    fn has_fraction(ast: &Ast) -> bool {
        match &ast.without_parentheses().kind {
            Syntax::Decimal => true,
            Syntax::Chain(first, rest) => {
                has_fraction(first)
                    || rest.iter().any(|(op, it)| *op == Operator::Slash || has_fraction(it))
            }
            _ => false,
        }
    }
    lone_value(body).is_some_and(has_fraction)
}

fn apply(left: RBig, operator: Operator, right: RBig, span: Span) -> Result<RBig> {
    let value = match operator {
        Operator::Plain(Binary::Add) => left + right,
        Operator::Plain(Binary::Subtract) => left - right,
        Operator::Plain(Binary::Multiply) => left * right,
        _ if right.is_zero() => return Err(Fault::invalid(span, "this weight divides by zero")),
        Operator::Slash => left / right,
        Operator::Plain(Binary::Remainder) => &left - RBig::from((&left / &right).floor()) * right,
        Operator::Plain(_) => (left / right).floor().into(),
    };
    let bits = value.numerator().bit_len() + value.denominator().bit_len();
    if bits > LONGEST_WEIGHT { Err(too_long(span)) } else { Ok(value) }
}

fn too_long(span: Span) -> Fault {
    Fault::limit("this weight has too many digits")
        .at(span)
        .help("weights are relative, so all of them can be scaled alike")
}
