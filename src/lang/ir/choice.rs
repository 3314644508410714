//! A choice as it is written, and as it is once a strategy makes it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Expr, Pool, Slot, Stmt};
use crate::base::fault::{Result, Site};

/// Nothing in it rolls dice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    /// What must run before the options are read.
    pub prelude: Vec<Stmt>,
    pub options: Options,
    /// Where the option goes. `test` reads it there.
    pub slot: Slot,
    pub test: Expr,
    pub player: Expr,
    /// The option that player 1 is held to, if it is legal, and otherwise the first that is. A number
    /// is one die.
    pub rule: Option<Pool>,
    /// Where to record whether any option was legal. Without it, having none is an error.
    pub has_option: Option<Slot>,
    pub site: Site,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Options {
    List(Vec<Expr>),
    Dice(Pool),
    Subsets(Pool),
}

/// The option that a strategy takes, as a pool. It is empty if none is legal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Chosen {
    /// The choice goes by the slot that it sets.
    pub slot: Slot,
    /// What the strategy depends on. A number is a pool of one die.
    pub known: Vec<Pool>,
    /// In place of the option, the pool has one die if there is any.
    pub only_tests: bool,
    /// No option has more dice than this, or a die of greater size.
    pub most_dice: u64,
    pub largest: u64,
    pub policy: SharedPolicy,
}

impl Chosen {
    pub fn dice<'p>(&self, pick: &'p Pick) -> &'p [i64] {
        if self.only_tests { &[1] } else { &pick.option }
    }
}

pub(crate) struct Pick {
    /// A number is one die.
    pub option: SmallVec<[i64; 6]>,
    pub player: u8,
}

pub(crate) trait Policy: Send + Sync + RefUnwindSafe {
    /// `None` if no option is legal. Each pool of `known` is sorted.
    fn pick(&self, chosen: &Chosen, known: &[&[i64]]) -> Result<Option<Pick>>;
}

/// It is equal only to its own copies, so that no cache mixes up two strategies.
#[derive(Clone)]
pub(crate) struct SharedPolicy(pub Arc<dyn Policy>);

impl PartialEq for SharedPolicy {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SharedPolicy {}

impl Hash for SharedPolicy {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for SharedPolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Policy")
    }
}
