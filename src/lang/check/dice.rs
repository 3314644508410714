//! Dice terms and groups with their modifiers.

use std::sync::Arc;

use super::Checker;
use super::typed::{Checked, CheckedPool, Size};
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, Site, Span};
use crate::die::faces::Faces;
use crate::lang::form::Coding;
use crate::lang::ir::{DieRule, Expr, Label, Pool, Sides, Stmt};
use crate::lang::ops::Test;
use crate::lang::pool_op::{Keep, PoolOp};
use crate::lang::reading::{Reading, Score};
use crate::lang::syntax::ast::{Ast, Base, Die, Modifier, Selection, Stage, Term};
use crate::lang::syntax::parser::faces::add_up;
use crate::lang::throw::{Rules, Throw};

type Modifiers = [(Modifier, Span)];

impl<'a> Checker<'a> {
    pub(super) fn term(&mut self, term: &'a Term, span: Span) -> Result<Checked> {
        let text = self.text(span);
        if let Some(known) = self.literal_terms.get(text) {
            return Ok(known.clone());
        }
        // Other tools allow more combinations of modifiers, but no more faces or dice.
        let checked = self.new_term(term, span).map_err(|fault| match fault.kind() {
            ErrorKind::Syntax => fault.in_term(span),
            _ => fault,
        })?;
        let is_literal = matches!(&term.base, Base::Dice(_, die) if !matches!(die, Die::Listed(_)));
        if is_literal && !text.contains('(') {
            self.literal_terms.insert(text, checked.clone());
        }
        Ok(checked)
    }

    fn new_term(&mut self, term: &'a Term, span: Span) -> Result<Checked> {
        let mut pool = match &term.base {
            Base::Dice(count, die) => self.dice(count.as_deref(), die, &term.modifiers, span)?,
            Base::Group(items) => {
                self.note_repeated_parameter(items);
                let one =
                    |item: &'a Ast| Ok(Pool::Of(Expr::number(1, item.span), self.number(item)?));
                let pool = Pool::Union(items.iter().map(one).collect::<Result<_>>()?);
                CheckedPool::new(pool, Coding::Number)
            }
        };
        let successes = self.successes(&term.modifiers, &mut pool)?;
        if let Some(keep) = self.selection(term, span, &mut pool.prelude)? {
            pool = pool.map(|pool| Pool::Op(PoolOp::Keep(pool, keep)));
        }
        Ok(match successes {
            Some(reading) => Checked::number(pool.read(reading, span)),
            None => pool.into(),
        })
    }

    fn dice(
        &mut self,
        count: Option<&'a Ast>,
        die: &'a Die,
        modifiers: &'a Modifiers,
        span: Span,
    ) -> Result<CheckedPool> {
        let mut prelude = Vec::new();
        let count =
            count.map_or(Ok(Expr::number(1, span)), |count| self.operand(count, &mut prelude))?;
        let mut coding = if let Die::Texts(_) = die { Coding::Text } else { Coding::Number };
        let sides = match die {
            Die::Sides(sides) => Sides::Listed(Arc::new(Faces::fair(1, *sides as u64))),
            Die::Numbers(faces) => Sides::Listed(Arc::clone(faces)),
            Die::Computed(sides) => Sides::Computed(self.operand(sides, &mut prelude)?),
            Die::Listed(entries) => {
                let faces;
                (faces, coding) = self.listed_faces(entries, span)?;
                Sides::Listed(Arc::new(faces))
            }
            Die::Texts(texts) => {
                let faces = texts.iter().map(|(text, weight)| {
                    ((self.intern(*text), self.intern(*text)), weight.clone())
                });
                Sides::Listed(Arc::new(
                    add_up(faces.collect()).expect("the parser requires a face that shows"),
                ))
            }
        };
        if let Some((_, at)) = modifiers.first().filter(|_| coding != Coding::Number) {
            let message =
                format!("modifiers need numbers, and these faces are {}", coding.plural());
            return Err(Fault::mismatch(*at, message).help(match coding {
                Coding::Text => "count text faces with `count(p == \"x\")` or `symbols(p, \"x\")`",
                _ => "use a pool function on a field, as in `highest(1, p.hits)`",
            }));
        }
        if let Die::Sides(66) = die {
            self.notes.insert(
                "`d66` has 66 sides; for two d6 read as tens and units, write `d6 * 10 + d6`"
                    .into(),
            );
        }
        let rules = self.rules(modifiers, &sides, &mut prelude)?;
        let computed_sides = if let Sides::Computed(sides) = &sides { Some(sides) } else { None };
        let operands: Vec<Expr> = rules.operands().chain(computed_sides).cloned().collect();
        let is_literal = computed_sides.is_none()
            && modifiers.iter().all(|(_, at)| !self.text(*at).contains('('));
        let mut rule = DieRule::Computed(Box::new((sides, rules)));
        if operands.iter().all(|operand| operand.constant().is_some()) {
            match rule.resolve(&mut |operand| Ok(operand.constant().unwrap_or_default())) {
                Ok(throw) => rule = DieRule::Fixed(throw),
                Err(fault) if is_literal => return Err(fault.at(span)),
                // It is invalid for this setting, but its branch may never be taken.
                Err(_) => {}
            }
        }
        let is_single = count.constant() == Some(1)
            && matches!(&rule, DieRule::Fixed(throw) if !throw.adds_dice());
        Ok(CheckedPool {
            prelude,
            pool: Pool::Dice(count, rule, Label { site: Site(span), coding, is_optional: false }),
            coding,
            size: Size::one_if(is_single),
        })
    }

    fn rules(
        &mut self,
        modifiers: &'a Modifiers,
        sides: &Sides,
        prelude: &mut Vec<Stmt>,
    ) -> Result<Rules<Expr>> {
        let bare = match sides {
            Sides::Listed(faces) => Some(Throw::new(Arc::clone(faces), Rules::default())?),
            Sides::Computed(_) => None,
        };
        let mut rules = Rules::default();
        for (modifier, at) in modifiers {
            let mut test = |test| self.test(test, *at, bare.as_ref(), prelude);
            let repeated = match modifier {
                Modifier::RerollOnce(on) => {
                    rules.reroll_once.push(test(on)?);
                    false
                }
                Modifier::Reroll(on) => {
                    rules.reroll.push(test(on)?);
                    false
                }
                Modifier::Explode(style, on) => {
                    rules.explode.replace((*style, on.as_ref().map(test).transpose()?)).is_some()
                }
                Modifier::Min(bound) => rules.min.replace(self.operand(bound, prelude)?).is_some(),
                Modifier::Max(bound) => rules.max.replace(self.operand(bound, prelude)?).is_some(),
                _ => false,
            };
            if repeated {
                return Err(given_twice(*at));
            }
        }
        Ok(rules)
    }

    /// Checks a test, and refuses a literal one that no die of `throw` can pass.
    fn test(
        &mut self,
        test: &'a Test<Ast>,
        span: Span,
        throw: Option<&Throw>,
        prelude: &mut Vec<Stmt>,
    ) -> Result<Test<Expr>> {
        if let (Some(value), Some(throw)) = (test.value.literal(), throw)
            && !throw.can_pass(&Test { compare: test.compare, value })
        {
            let (low, high) = (throw.faces.lowest(), throw.faces.highest());
            return Err(Fault::invalid(
                span,
                format!("no face of this die meets `{}`", self.text(span)),
            )
            .help(format!("test a face that can show: the lowest is {low} and the highest {high}"))
            .help("to compare the total, put a space before the comparison"));
        }
        Ok(Test { compare: test.compare, value: self.operand(&test.value, prelude)? })
    }

    fn successes(
        &mut self,
        modifiers: &'a Modifiers,
        pool: &mut CheckedPool,
    ) -> Result<Option<Reading<Expr>>> {
        let throw = match &pool.pool {
            Pool::Dice(_, DieRule::Fixed(throw), _) => Some(&**throw),
            _ => None,
        };
        let (mut success, mut failure) = (None, None);
        for (modifier, at) in modifiers {
            let (test, place) = match modifier {
                Modifier::Success(test) => (test, &mut success),
                Modifier::Failure(test) if success.is_some() => (test, &mut failure),
                Modifier::Failure(_) => {
                    let fault = Fault::syntax(*at, "failures are only taken from successes");
                    return Err(fault.otherwise("put a success test, such as `t5`, before it"));
                }
                _ => continue,
            };
            if place.replace(self.test(test, *at, throw, &mut pool.prelude)?).is_some() {
                return Err(given_twice(*at));
            }
        }
        Ok(success.map(|success| Reading::Additive(Score::Successes(success, failure))))
    }

    fn selection(
        &mut self,
        term: &'a Term,
        span: Span,
        prelude: &mut Vec<Stmt>,
    ) -> Result<Option<Keep<Expr>>> {
        let selections = term.modifiers.iter().filter_map(|(modifier, at)| match modifier {
            Modifier::Select(selection, count) => Some((*selection, count, *at)),
            _ => None,
        });
        let selections: Vec<_> = selections.collect();
        let zero = || Expr::number(0, span);
        let mut number = |count| self.operand(count, prelude);
        let keep = match selections[..] {
            [] => return Ok(None),
            [(Selection::KeepHighest, k, _)] => Keep::Highest(number(k)?),
            [(Selection::KeepLowest, k, _)] => Keep::Lowest(number(k)?),
            [(Selection::DropLowest, k, _)] => Keep::Drop { lowest: number(k)?, highest: zero() },
            [(Selection::DropHighest, k, _)] => Keep::Drop { lowest: zero(), highest: number(k)? },
            [(Selection::DropLowest, low, _), (Selection::DropHighest, high, _)]
            | [(Selection::DropHighest, high, _), (Selection::DropLowest, low, _)] => {
                Keep::Drop { lowest: number(low)?, highest: number(high)? }
            }
            [.., (_, _, at)] => {
                return Err(Fault::syntax(at, "a term takes one keep, or one drop from each end")
                    .help("nest the functions instead, as in `lowest(1, highest(3, 4d6))`"));
            }
        };
        let wanted = selections
            .iter()
            .try_fold(0i64, |sum, (_, k, _)| Some(sum.saturating_add(k.literal()?)));
        if let (Some(wanted), Some(size)) = (wanted, literal_size(term))
            && wanted > size
        {
            let (selection, count, at) = selections[selections.len() - 1];
            return Err(self.refuse_selection(span, selection, (count.span, at), wanted, size));
        }
        Ok(Some(keep))
    }
}

/// How many dice a term has before any are dropped, if its text says so.
pub(super) fn literal_size(term: &Term) -> Option<i64> {
    let grows = |modifier: &Modifier| {
        modifier.stage() == Stage::Explode
            && !matches!(modifier, Modifier::Explode(crate::lang::throw::Explosion::Compound, _))
    };
    match &term.base {
        _ if term.modifiers.iter().any(|(modifier, _)| grows(modifier)) => None,
        Base::Dice(count, _) => count.as_ref().map_or(Some(1), |count| count.literal()),
        Base::Group(items) => Some(items.len() as i64),
    }
}

fn given_twice(span: Span) -> Fault {
    Fault::syntax(span, "the term already has a modifier of this kind")
        .otherwise("remove one; a test can cover several faces, as in `>=5`")
}
