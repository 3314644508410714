//! The built-in functions. The checker, its errors and the page's completion all read this table.

use super::ir::{Expr, Pool, Query};
use super::ops::Binary;
use super::pool_op::{Keep, PoolOp};
use super::reading::{Pattern, Reading};

pub(crate) struct BuiltIn {
    /// A call of it, which starts with its name.
    pub usage: &'static str,
    #[cfg_attr(not(feature = "page"), expect(dead_code))]
    pub gives: &'static str,
    pub form: Form,
}

/// What a function takes, in order, and what it makes of that.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Pool(Needs, fn(Pool) -> Made),
    NumberAndPool(Needs, fn(Expr, Pool) -> Made),
    PoolAndNumber(Needs, fn(Pool, Expr) -> Made),
    TwoPools(Needs, fn(Pool, Pool) -> Made),
    Special(Special),
}

/// What the dice of a pool must show. Texts and records have no order.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Needs {
    Numbers,
    Anything,
}

pub(crate) enum Made {
    Pool(PoolOp<Box<Pool>, Expr>),
    Number(Query),
}

/// A function whose arguments the checker reads in a way of its own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Special {
    Abs,
    Extreme(Binary),
    Rounded(Binary),
    Count,
    Only,
    Draw,
    Nth,
    Size,
    Union,
    Subsets,
    Symbols,
}

pub(crate) const BUILT_INS: &[BuiltIn] = &[
    special("abs(x)", "The absolute value", Special::Abs),
    BuiltIn {
        usage: "beats(pool, other)",
        gives: "The pairs that the first pool wins, when both are paired off from the top",
        form: Form::TwoPools(Needs::Numbers, |p, q| Made::Number(Query::Beats(p, q))),
    },
    special("ceil(a / b)", "The quotient, rounded up", Special::Rounded(Binary::DivideUp)),
    special("count(pool >= x)", "The number of dice that pass", Special::Count),
    BuiltIn {
        usage: "distinct(pool)",
        gives: "A pool of one die of each value",
        form: Form::Pool(Needs::Anything, |p| Made::Pool(PoolOp::Distinct(p.into()))),
    },
    special("draw(k, pool)", "A pool of k dice, taken at random and not put back", Special::Draw),
    special("floor(a / b)", "The quotient, rounded down", Special::Rounded(Binary::DivideDown)),
    BuiltIn {
        usage: "highest(k, pool)",
        gives: "A pool of the top k dice",
        form: Form::NumberAndPool(Needs::Numbers, |k, p| keep(Keep::Highest(k), p)),
    },
    BuiltIn {
        usage: "largest_set(pool)",
        gives: "The size of the biggest group of equal dice",
        form: Form::Pool(Needs::Anything, |p| sorted(Pattern::LargestSet, p)),
    },
    BuiltIn {
        usage: "longest_run(pool)",
        gives: "The length of the longest straight",
        form: Form::Pool(Needs::Numbers, |p| sorted(Pattern::LongestRun, p)),
    },
    BuiltIn {
        usage: "lowest(k, pool)",
        gives: "A pool of the bottom k dice",
        form: Form::NumberAndPool(Needs::Numbers, |k, p| keep(Keep::Lowest(k), p)),
    },
    special("max(a, b, ...)", "The greatest of the numbers", Special::Extreme(Binary::Max)),
    special("min(a, b, ...)", "The least of the numbers", Special::Extreme(Binary::Min)),
    special("nth(k, pool)", "The k-th highest die", Special::Nth),
    special("only(pool >= x)", "A pool of the dice that pass", Special::Only),
    special("pool(a, b, ...)", "One pool of all these dice", Special::Union),
    special("round(a / b)", "The nearest whole quotient", Special::Rounded(Binary::DivideNearest)),
    BuiltIn {
        usage: "sets(pool, k)",
        gives: "The number of groups of exactly k equal dice",
        form: Form::PoolAndNumber(Needs::Anything, |p, k| sorted(Pattern::Sets(k), p)),
    },
    special("size(pool)", "The number of dice, or the length of a list", Special::Size),
    special("subsets(pool)", "Each part of a pool, for `for` and `choose`", Special::Subsets),
    special("symbols(pool, \"s\")", "The occurrences of a text in text faces", Special::Symbols),
    BuiltIn {
        usage: "without(pool, other)",
        gives: "The first pool, less one equal die for each die of the other",
        form: Form::TwoPools(Needs::Anything, |p, q| {
            Made::Pool(PoolOp::Without(p.into(), q.into()))
        }),
    },
];

const fn special(usage: &'static str, gives: &'static str, special: Special) -> BuiltIn {
    BuiltIn { usage, gives, form: Form::Special(special) }
}

fn keep(keep: Keep<Expr>, pool: Pool) -> Made {
    Made::Pool(PoolOp::Keep(pool.into(), keep))
}

pub(crate) fn sorted(pattern: Pattern<Expr>, pool: Pool) -> Made {
    Made::Number(Query::Read(Reading::Sorted(pattern), pool))
}

impl BuiltIn {
    pub fn find(name: &str) -> Option<&'static Self> {
        BUILT_INS.iter().find(|built_in| built_in.name().eq_ignore_ascii_case(name))
    }

    pub fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_shows_each_function() {
        let manual = include_str!("../../docs/language.md");
        for name in super::BUILT_INS.iter().map(super::BuiltIn::name) {
            assert!(manual.contains(&format!("`{name}(")), "docs/language.md lacks `{name}`");
        }
    }
}
