//! Refusals that offer a rewrite: spellings with two live readings, and near misses.

use dashu_ratio::RBig;

use super::Checker;
use super::dice::literal_size;
use super::typed::Checked;
use crate::base::fault::{Fault, Result, Span};
use crate::die::weight::Weight;
use crate::lang::form::Coding;
use crate::lang::ir::{DieRule, Pool};
use crate::lang::ops::{Binary, Compare, Test};
use crate::lang::pool_op::PoolOp;
use crate::lang::syntax::ast::{
    Ast, Base, Comparison, Modifier, Operator, Selection, Stage, Syntax, Term,
};
use crate::lang::syntax::modifiers::{counted_dice, success_modifier};

impl<'a> Checker<'a> {
    /// Refuses `5d10>=8`, which counts successes in Roll20, and `2d6!=6`, which explodes there.
    pub(super) fn refuse_touching_comparison(&mut self, comparison: &'a Comparison) -> Result<()> {
        let Comparison { left, compare, right, touches_left, touches_right } = comparison;
        let last = last_operand(left);
        let (Syntax::Term(term), true) = (&last.kind, touches_left) else { return Ok(()) };
        let could_explode = *compare == Compare::NotEqual
            && *touches_right
            && matches!(term.base, Base::Dice(..))
            && term.modifiers.iter().all(|(modifier, _)| modifier.stage() < Stage::Explode)
            && (right.literal().is_some() || matches!(right.kind, Syntax::Parenthesized(_)));
        if !could_explode && !may_keep_several(term) {
            return Ok(());
        }
        let Checked::Pool(pool) = self.expr(last)? else { return Ok(()) };
        if pool.coding != Coding::Number
            || right.literal().is_some_and(|value| !can_show(&pool.pool, value))
        {
            return Ok(());
        }
        let (dice, number, symbol) =
            (self.text(last.span), self.text(right.span), compare.symbol());
        let span = last.span.to(right.span);
        if could_explode {
            let explode = if number.starts_with('-') { "x=" } else { "!" };
            let message = "`!=` right after dice could explode them or mean \"is not\"";
            return Err(Fault::ambiguous(span, message)
                .in_term(last.span)
                .rewrite(
                    format!("to explode on {number}"),
                    span,
                    format!("{dice}{explode}{number}"),
                )
                .rewrite("to compare the total", span, format!("({dice}) != {number}")));
        }
        // Only Roll20 counts like this, and its `>` and `<` include the number.
        let inclusive = match compare {
            Compare::Greater => Compare::AtLeast,
            Compare::Less => Compare::AtMost,
            _ => *compare,
        };
        // The target is the first operand: `5d10>=8+1` adds 1 to the count.
        let target = first_operand(right);
        let (label, counted) = match target.literal() {
            Some(value) if inclusive != Compare::NotEqual => {
                let test = Test { compare: inclusive, value };
                let counted = format!("{dice}{}", success_modifier(test));
                (format!("to count {}", counted_dice(test)), counted)
            }
            _ => {
                let test = format!("{} {}", inclusive.symbol(), self.text(target.span));
                (format!("to count dice that are {test}"), format!("count({dice} {test})"))
            }
        };
        let message = "this counts successes in Roll20, and compares the total elsewhere";
        Err(Fault::ambiguous(span, message)
            .in_term(last.span)
            .rewrite(label, last.span.to(target.span), counted)
            .rewrite("to compare the total", span, format!("({dice}) {symbol} {number}")))
    }

    /// A better fault for the unknown name in `4d6-L` or `4d6-H`, which some books write to drop
    /// the lowest or the highest die.
    pub(super) fn subtracted_die(&self, left: &Ast, op: Binary, name: &Ast) -> Option<Fault> {
        let (dice, letter) = (last_operand(left), self.text(name.span));
        let (end, modifier) = match letter {
            "L" | "l" => ("lowest", "dl1"),
            "H" | "h" => ("highest", "dh1"),
            _ => return None,
        };
        if op != Binary::Subtract || !matches!(dice.kind, Syntax::Term(_)) || self.is_known(letter)
        {
            return None;
        }
        let fault = Fault::name(name.span, format!("unknown name `{letter}`"))
            .rewrite(format!("to drop the {end} die"), dice.span.after().to(name.span), modifier)
            .otherwise(format!("the modifier `{modifier}` drops the {end} die"));
        Some(fault)
    }

    /// Refuses `1.5 * d6` and `d6 / 1.5` with the same sum in whole numbers.
    pub(super) fn refuse_decimal_factor(
        &self,
        first: &Ast,
        rest: &[(Operator, Ast)],
    ) -> Result<()> {
        let [(operator, second)] = rest else { return Ok(()) };
        let multiplies = *operator == Operator::Plain(Binary::Multiply);
        match (&first.kind, &second.kind) {
            (Syntax::Decimal, _) if multiplies => {
                Err(self.refuse_decimal(first, Some((second, false))))
            }
            (_, Syntax::Decimal) if multiplies || *operator == Operator::Slash => {
                Err(self.refuse_decimal(second, Some((first, !multiplies))))
            }
            _ => Ok(()),
        }
    }

    /// `scaled` is what the decimal multiplies, or divides if its flag is set.
    pub(super) fn refuse_decimal(&self, decimal: &Ast, scaled: Option<(&Ast, bool)>) -> Fault {
        let text = self.text(decimal.span);
        let fault = Fault::syntax(
            decimal.span,
            format!("numbers are whole and written in full, unlike {text}"),
        );
        let Some(ratio) = Weight::from_decimal(text).map(Weight::into_ratio) else { return fault };
        if ratio.is_int() {
            return fault.rewrite(
                "to write it in full",
                decimal.span,
                ratio.numerator().to_string(),
            );
        }
        let Some((other, divides)) = scaled else {
            return fault.otherwise(format!(
                "round it, or count in parts of 1/{}, where it is {}",
                ratio.denominator(),
                ratio.numerator()
            ));
        };
        let ratio = if divides { RBig::ONE / ratio } else { ratio };
        let span = if decimal.span.start < other.span.start {
            decimal.span.to(other.span)
        } else {
            other.span.to(decimal.span)
        };
        let whole =
            format!("{} * {} // {}", self.text(other.span), ratio.numerator(), ratio.denominator());
        fault.rewrite("to multiply, divide and round down", span, whole)
    }

    /// The fault of `ceil`, `floor` or `round` around anything but one division.
    pub(super) fn refuse_rounding(&self, name: &str, argument: &Ast, span: Span) -> Fault {
        let fault = Fault::ambiguous(
            span,
            format!("`{name}` rounds one `/` division, and must stand right around it"),
        );
        if first_division(argument).is_none() {
            let plain = format!("({})", self.text(argument.span));
            return fault.rewrite("for a number that is whole already", span, plain);
        }
        // Rounding passes through a sum only if just one term is divided, and that term is added.
        if let Syntax::Chain(first, rest) = &argument.without_parentheses().kind
            && rest
                .iter()
                .all(|(operator, _)| matches!(operator, Operator::Plain(op) if op.is_additive()))
        {
            let terms = [(&Operator::Plain(Binary::Add), &**first)]
                .into_iter()
                .chain(rest.iter().map(|(op, term)| (op, term)));
            let divided: Vec<_> =
                terms.filter(|(_, term)| first_division(term).is_some()).collect();
            if let [(operator, term)] = divided[..]
                && first_division(term) == Some(term.without_parentheses().span)
                && let Some(name) = match (operator, name) {
                    (Operator::Plain(Binary::Add), _) => Some(name),
                    (_, "ceil") => Some("floor"),
                    (_, "floor") => Some("ceil"),
                    _ => None,
                }
            {
                let before = self.text(Span { start: argument.span.start, end: term.span.start });
                let after = self.text(Span { start: term.span.end, end: argument.span.end });
                let moved = format!("({before}{name}({}){after})", self.text(term.span));
                return fault.rewrite("to round just the division", span, moved);
            }
        }
        fault.help(format!("put everything over one divisor, as in `{name}((2 * a + b) / 4)`"))
    }

    /// The fault of keeping or dropping more dice than a term has.
    pub(super) fn refuse_selection(
        &self,
        term: Span,
        selection: Selection,
        (count, modifier): (Span, Span),
        wanted: i64,
        size: i64,
    ) -> Fault {
        let keeps = matches!(selection, Selection::KeepHighest | Selection::KeepLowest);
        let verb = if keeps { "keep" } else { "drop" };
        let fault = Fault::invalid(modifier, format!("cannot {verb} {wanted} dice out of {size}"));
        let (dice, written) =
            (self.text(Span { start: term.start, end: modifier.start }), self.text(modifier));
        if written.to_ascii_lowercase().trim_end_matches(|c: char| c.is_ascii_digit()) == "d" {
            let label = format!("to roll `{dice}` for the number of dice");
            return fault
                .rewrite(label, term.to(modifier), format!("({dice}){written}"))
                .help("`d` after dice drops the lowest");
        }
        let most = if keeps { size } else { (size - 1).max(0) };
        fault
            .rewrite(format!("to {verb} only {most}"), count, most.to_string())
            .otherwise(format!("roll more dice, or {verb} fewer"))
    }
}

fn first_operand(ast: &Ast) -> &Ast {
    if let Syntax::Chain(first, _) = &ast.kind { first_operand(first) } else { ast }
}

/// The operand that an expression ends with.
fn last_operand(ast: &Ast) -> &Ast {
    match &ast.kind {
        Syntax::Chain(_, rest) => rest.last().map_or(ast, |(_, last)| last_operand(last)),
        Syntax::Negate(last) | Syntax::Plus(last) | Syntax::Of(_, last) => last_operand(last),
        _ => ast,
    }
}

fn may_keep_several(term: &Term) -> bool {
    let kept =
        term.modifiers.iter().fold(literal_size(term), |size, (modifier, _)| match modifier {
            Modifier::Select(Selection::KeepHighest | Selection::KeepLowest, k) => {
                [size, k.literal()].into_iter().flatten().min()
            }
            Modifier::Select(_, k) => {
                size.map(|size| size.saturating_sub(k.literal().unwrap_or(0)))
            }
            _ => size,
        });
    kept.is_none_or(|kept| kept > 1)
}

fn can_show(pool: &Pool, value: i64) -> bool {
    match pool {
        Pool::Op(PoolOp::Keep(pool, _)) => can_show(pool, value),
        Pool::Dice(_, DieRule::Fixed(throw), _) => {
            throw.can_pass(&Test { compare: Compare::Equal, value })
        }
        _ => true,
    }
}

/// The first `/` in some arithmetic, from its dividend to its divisor.
fn first_division(ast: &Ast) -> Option<Span> {
    match &ast.kind {
        Syntax::Parenthesized(inner) | Syntax::Negate(inner) | Syntax::Plus(inner) => {
            first_division(inner)
        }
        Syntax::Chain(first, rest) => {
            match rest.iter().find(|(operator, _)| *operator == Operator::Slash) {
                Some((_, divisor)) => Some(first.span.to(divisor.span)),
                None => first_division(first)
                    .or_else(|| rest.iter().find_map(|(_, operand)| first_division(operand))),
            }
        }
        _ => None,
    }
}
