//! Writes checked code as text, for tests of the passes that rearrange it. A slot is `$3`.

use super::{DieRule, Expr, Kind, Pool, Query, Stmt};
use crate::lang::ops::Binary;
use crate::lang::pool_op::PoolOp;
use crate::lang::reading::Reading;

pub(crate) fn stmts(list: &[Stmt]) -> String {
    list.iter().map(stmt).collect::<Vec<_>>().join("; ")
}

fn stmt(stmt: &Stmt) -> String {
    match stmt {
        Stmt::Set(slot, value) => format!("${slot} = {}", expr(value)),
        Stmt::Bind(slot, dice, _) => format!("pool ${slot} = {}", pool(dice)),
        Stmt::If(arms, otherwise) => branches(arms, otherwise, |body| stmts(body)),
        Stmt::Discard => "discard".into(),
        Stmt::Choose(choice) => format!("choose ${}", choice.slot),
        Stmt::Loop(source) => {
            format!("do {{ {} }} while {}", stmts(&source.body), expr(&source.again))
        }
    }
}

pub(crate) fn branches<T>(
    arms: &[(Expr, T)],
    otherwise: &T,
    print: impl Fn(&T) -> String,
) -> String {
    let arm = |(test, body): &(Expr, T)| format!("if {} {{ {} }} else ", expr(test), print(body));
    format!("{}{{ {} }}", arms.iter().map(arm).collect::<String>(), print(otherwise))
}

pub(crate) fn expr(value: &Expr) -> String {
    match &value.kind {
        Kind::Const(number) => number.to_string(),
        Kind::Var(slot) => format!("${slot}"),
        Kind::Unary(op, operand) => format!("{op:?}({})", expr(operand)),
        Kind::Chain(first, rest) => {
            let link = |(op, operand): &(Binary, Expr)| format!(" {} {}", sign(*op), expr(operand));
            format!("({}{})", expr(first), rest.iter().map(link).collect::<String>())
        }
        Kind::All(parts) => format!("All({})", list(parts.iter().map(expr))),
        Kind::Any(parts) => format!("Any({})", list(parts.iter().map(expr))),
        Kind::If(arms, otherwise) => branches(arms, otherwise, expr),
        Kind::Match(subject, arms, otherwise) => {
            let arms = arms.iter().map(|arm| format!("{:?} => {}", arm.patterns, expr(&arm.value)));
            format!("match {} {{ {}, _ => {} }}", expr(subject), list(arms), expr(otherwise))
        }
        Kind::Block(body, value) => format!("{{ {}; {} }}", stmts(body), expr(value)),
        Kind::Read(question) => query(question),
        Kind::Tuple(parts) => format!("Tuple({})", list(parts.iter().map(expr))),
    }
}

pub(crate) fn query(question: &Query) -> String {
    match question {
        Query::Read(Reading::SUM, dice) => pool(dice),
        Query::Read(reading, dice) => {
            let name = match reading {
                Reading::Additive(score) => name(score),
                Reading::Sorted(pattern) => name(pattern),
            };
            format!(
                "{name}({})",
                list([pool(dice)].into_iter().chain(reading.operands().map(expr)))
            )
        }
        Query::Beats(attack, defence) => format!("Beats({}, {})", pool(attack), pool(defence)),
    }
}

pub(crate) fn pool(dice: &Pool) -> String {
    match dice {
        Pool::Dice(count, DieRule::Fixed(throw), _) => {
            let explodes = if throw.explode.is_some() { "!" } else { "" };
            format!("{}d{}{explodes}", expr(count), throw.faces.highest())
        }
        Pool::Dice(count, ..) => format!("{}d?", expr(count)),
        Pool::Of(count, item) => format!("{} of {}", expr(count), expr(item)),
        Pool::Var(slot) => format!("pool ${slot}"),
        Pool::Union(parts) => format!("Union({})", list(parts.iter().map(pool))),
        Pool::Op(op) => {
            let (first, second) = op.pools();
            let pools = [first].into_iter().chain(second).map(|it| pool(it));
            let operands = op.operands().into_iter().map(expr);
            match op {
                PoolOp::Keep(_, keep) => format!("{}({})", name(keep), list(operands.chain(pools))),
                _ => format!("{}({})", name(op), list(pools.chain(operands))),
            }
        }
        Pool::Range(first, count) => format!("{} from {}", expr(count), expr(first)),
        Pool::Draw(count, dice, _) => format!("Draw({}, {})", expr(count), pool(dice)),
        Pool::Chosen(chosen) => format!("Chosen({})", list(chosen.known.iter().map(pool))),
        Pool::Map(from, _) => format!("Map({})", pool(from)),
        Pool::NextSubset(whole, current) => format!("Next({}, {})", pool(whole), pool(current)),
    }
}

pub(crate) fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn name(variant: &impl std::fmt::Debug) -> String {
    format!("{variant:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

fn sign(op: Binary) -> String {
    match op {
        Binary::Add => "+".into(),
        Binary::Subtract => "-".into(),
        Binary::Multiply => "*".into(),
        Binary::Compare(compare) => compare.symbol().into(),
        other => format!("{other:?}"),
    }
}
