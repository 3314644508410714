//! Refusals that offer a rewrite: spellings with two live readings, and near misses.

use dashu_ratio::RBig;

use super::Checker;
use super::dice::literal_size;
use super::typed::Checked;
use crate::die::weight::Weight;
use crate::lang::ast::{Ast, Base, Comparison, Modifier, Operator, Selection, Stage, Syntax, Term};
use crate::lang::ir::{DieRule, Pool};
use crate::lang::ops::{Binary, Compare, Test};
use crate::lang::source::{Fault, Result, Span};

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
        if pool.is_text || right.literal().is_some_and(|value| !can_show(&pool.pool, value)) {
            return Ok(());
        }
        let (dice, number, symbol) =
            (self.text(last.span), self.text(right.span), compare.symbol());
        let span = last.span.to(right.span);
        if could_explode {
            let explode = if number.starts_with('-') { "x=" } else { "!" };
            return Err(Fault::ambiguous(
                span,
                "`!=` right after dice could explode them or mean \"is not\"",
            )
            .help(format!("to explode on {number}: `{dice}{explode}{number}`"))
            .help(format!("to compare the total: `{dice} != {number}`")));
        }
        let counted = match (compare, right.literal()) {
            (Compare::AtLeast, Some(n @ 0..)) => format!("{dice}t{n}"),
            (Compare::Greater, Some(n @ 0..)) => format!("{dice}t{}", n.saturating_add(1)),
            (Compare::AtMost, Some(n)) => format!("{dice}t<={n}"),
            (Compare::Less, Some(n)) => format!("{dice}t<={}", n.saturating_sub(1)),
            (Compare::Equal, Some(n)) => format!("{dice}t={n}"),
            (Compare::AtLeast, None) => format!("{dice}t({number})"),
            _ => format!("count({dice} {symbol} {number})"),
        };
        Err(Fault::ambiguous(
            span,
            "this counts successes in Roll20, and compares the total elsewhere",
        )
        .help(format!("to count successes: `{counted}`"))
        .help(format!("to compare the total: `({dice}) {symbol} {number}`")))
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
            return fault.help(format!("write `{}`", ratio.numerator()));
        }
        let Some((other, divides)) = scaled.map(|(ast, divides)| (self.text(ast.span), divides))
        else {
            return fault.help(format!(
                "round it, or count in parts of 1/{}, where it is {}",
                ratio.denominator(),
                ratio.numerator()
            ));
        };
        let ratio = if divides { RBig::ONE / ratio } else { ratio };
        fault.help(format!(
            "multiply, then divide: `{other} * {} // {}`",
            ratio.numerator(),
            ratio.denominator()
        ))
    }

    /// The fault of `ceil`, `floor` or `round` around anything but one division.
    pub(super) fn refuse_rounding(&self, name: &str, argument: &Ast, span: Span) -> Fault {
        let fault = Fault::ambiguous(
            span,
            format!("`{name}` rounds one `/` division, and must stand right around it"),
        );
        if first_division(argument).is_none() {
            return fault
                .help(format!("this is a whole number already: `{}`", self.text(argument.span)));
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
                return fault
                    .help(format!("write `{before}{name}({}){after}`", self.text(term.span)));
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
            return fault.help(format!(
                "`d` after dice drops the lowest; to roll that many dice, write `({dice}){written}`"
            ));
        }
        let most = if keeps { size } else { (size - 1).max(0) };
        let spelling = self.text(Span { start: modifier.start, end: count.start });
        fault.help(format!("roll more dice, or {verb} fewer: `{dice}{spelling}{most}`"))
    }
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
        Pool::Keep(pool, _) => can_show(pool, value),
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
