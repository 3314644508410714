//! Finds where AnyDice gives another meaning to a text that is valid here too.
//!
//! Such a text has only outputs of numbers, dice, braces and operators.

use crate::anydice::ast::{Expr, Form, Item, Operator, Prefix, Statement};
use crate::anydice::parser::parse;
use crate::base::fault::Span;
use crate::lang::source::Source;

/// Some text, with what AnyDice would do with it.
pub(crate) struct Difference {
    pub span: Span,
    pub what: String,
}

/// What is known of a value that both languages agree on.
#[derive(Clone, Copy)]
struct Known {
    low: f64,
    high: f64,
    has_dice: bool,
}

type Agreed = Result<Known, Difference>;

pub(crate) fn difference(source: &Source) -> Option<Difference> {
    let script = parse(source).ok().filter(|script| !script.has_unset_variable)?;
    script.body.iter().find_map(|statement| match statement {
        Statement::Output { value, .. } => Walk(source).value(value, false).err(),
        _ => None,
    })
}

struct Walk<'a>(&'a Source);

impl Walk<'_> {
    fn text(&self, span: Span) -> &str {
        &self.0.text()[self.0.range(span)]
    }

    /// `what` has `{}` for the text at `span`.
    fn differs(&self, span: Span, what: &str) -> Agreed {
        Err(Difference { span, what: what.replace("{}", &format!("`{}`", self.text(span))) })
    }

    /// In arithmetic, a sequence `is_summed` as a group is.
    fn value(&self, expr: &Expr, is_summed: bool) -> Agreed {
        match &expr.kind {
            Form::Number(number) => Ok(Known::number(*number as f64)),
            Form::Prefix(Prefix::Die, sides) => self.die(sides),
            Form::Prefix(Prefix::Minus, operand) => {
                Ok(self.value(operand, true)?.with(Known::number(-1.0), |a, b| a * b))
            }
            Form::Prefix(Prefix::Plus, operand) => self.value(operand, is_summed),
            Form::Chain(first, rest) => self.chain(first, rest),
            Form::Sequence(items) => {
                let mut sum = Known::number(0.0);
                for item in items {
                    sum = sum.with(self.value(&item.first, true)?, |a, b| a + b);
                }
                if sum.has_dice || (items.len() > 1 && !is_summed) {
                    return self
                        .differs(expr.span, "take {} for a list of faces, and not add it up");
                }
                Ok(sum)
            }
            _ => self.differs(expr.span, "read {} in its own way"),
        }
    }

    fn chain(&self, first: &Expr, rest: &[(Operator, Expr)]) -> Agreed {
        let is_summed = |operator: Operator| !matches!(operator, Operator::Compare(_));
        let (mut left, mut span) = (self.value(first, is_summed(rest[0].0))?, first.span);
        for (operator, operand) in rest {
            let is_bare_term = left.has_dice && !self.text(span).ends_with(')');
            span = span.to(operand.span);
            if *operator == Operator::Dice {
                if is_bare_term {
                    return self.differs(span, "read the last `d` of {} as dice, and drop none");
                }
                left = left.with(self.die(operand)?, |a, b| a * b);
                continue;
            }
            let right = self.value(operand, is_summed(*operator))?;
            left = match operator {
                Operator::Add => left.with(right, |a, b| a + b),
                Operator::Subtract => left.with(right, |a, b| a - b),
                Operator::Multiply => left.with(right, |a, b| a * b),
                Operator::Divide if left.low < 0.0 || right.low < 0.0 => {
                    return self.differs(span, "round {} toward zero, and not down");
                }
                Operator::Divide => left.with(right, |a, b| (a / b.max(1.0)).floor()),
                _ => Known { low: 0.0, high: 1.0, has_dice: left.has_dice || right.has_dice },
            };
        }
        Ok(left)
    }

    fn die(&self, sides: &Expr) -> Agreed {
        if let Form::Sequence(faces) = &sides.kind
            && self.text(sides.span).starts_with('{')
        {
            return self.listed_die(faces);
        }
        let count = self.value(sides, false)?;
        if count.has_dice || matches!(sides.kind, Form::Sequence(_)) {
            return self.differs(sides.span, "take {} for the die itself, not its number of sides");
        }
        Ok(Known { low: 1.0, high: count.high, has_dice: true })
    }

    fn listed_die(&self, faces: &[Item]) -> Agreed {
        let mut die = Known { low: f64::INFINITY, high: f64::NEG_INFINITY, has_dice: true };
        for end in faces.iter().flat_map(|item| [&item.first].into_iter().chain(&item.last)) {
            let face = self.value(end, false)?;
            (die.low, die.high) = (die.low.min(face.low), die.high.max(face.high));
        }
        Ok(die)
    }
}

impl Known {
    fn number(number: f64) -> Self {
        Self { low: number, high: number, has_dice: false }
    }

    /// For an operator that is at its extremes when its operands are.
    fn with(self, other: Self, operator: fn(f64, f64) -> f64) -> Self {
        let ends = [self.low, self.high].map(|a| [other.low, other.high].map(|b| operator(a, b)));
        let ends = ends.into_iter().flatten();
        Self {
            low: ends.clone().fold(f64::INFINITY, f64::min),
            high: ends.fold(f64::NEG_INFINITY, f64::max),
            has_dice: self.has_dice || other.has_dice,
        }
    }
}
