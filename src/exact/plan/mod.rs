//! Arranges a block so that its table of states stays small.
//!
//! 1. `prune` drops what the value does not need, and `merge_faces` joins faces that it cannot tell apart.
//!    `fields` throws a pool of records as just the fields that are read.
//! 2. `fuse` turns many additions to a variable into one sum of dice.
//! 3. `sink` moves a roll that is used once to where it is used.
//! 4. `joint` replaces a bound pool by the few numbers that are read from it, if need be in `stages`.
//!    `against` spares it the stages where one pool is compared with a die of another. A pool that
//!    is read face by face is thrown in `legs`, once `straighten` has written out its loops.
//! 5. `floor` stops a falling variable where it no longer matters how far it falls.
//! 6. `liveness` says when a variable can be forgotten, and which ones a loop only counts in.
//! 7. `clock` finds the variable that limits a loop's passes, and `segments` cuts a wide pass in parts.

mod against;
mod clock;
mod fields;
mod floor;
mod group;
mod joint;
mod legs;
mod linear;
mod liveness;
mod segments;
mod sink;
mod stages;
pub(crate) mod steps;
mod straighten;
#[cfg(test)]
mod tests;

pub(super) use steps::{Action, Ask, Clock, Cycle, Joint, Leg, StateLayout, Step};

use rustc_hash::FxHashSet;

use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::interpret::player::Player;
use crate::lang::compiled::Compiled;
use crate::lang::ir::{Expr, Kind, LoopKind, Slot, Stmt};
use crate::lang::passes::additions::slope;
use crate::lang::passes::fuse::{fuse, near_the_limit};
use crate::lang::passes::merge_faces::merge_faces;
use crate::lang::passes::prune::prune;

/// Longer lists of statements are run as they are, since arranging them takes quadratic time.
const MAX_ARRANGED: usize = 2000;

pub(super) struct Plan {
    pub layout: StateLayout,
    pub steps: Vec<Step>,
    pub value: Expr,
    pub rewards: Option<Rewards>,
    /// The last step is a loop with one counter, and the value rises or falls with that alone.
    pub ends_with_count: bool,
}

/// A block whose value adds up variables that only grow by addition, with those as rewards.
pub(super) struct Rewards {
    pub layout: StateLayout,
    pub steps: Vec<Step>,
}

impl Plan {
    /// The loop that is the last step, if it can end, with the condition for entering it, and what
    /// can be forgotten after it.
    pub fn last_loop(&self) -> Option<(Option<&Expr>, &Cycle, &[usize])> {
        let (condition, step) = match &self.steps.last()?.action {
            Action::If(arms, otherwise) if otherwise.is_empty() => match &arms[..] {
                [(condition, body)] if body.len() == 1 && !condition.facts.loops => {
                    (Some(condition), &body[0])
                }
                _ => return None,
            },
            _ => (None, self.steps.last()?),
        };
        let Action::Loop(cycle) = &step.action else { return None };
        (cycle.kind != LoopKind::Forever).then_some((condition, cycle, &step.forget))
    }

    fn value_follows_count(&self) -> bool {
        let ([slot], Some((_, cycle, _))) = (&self.value.facts.reads[..], self.last_loop()) else {
            return false;
        };
        let is_the_counter =
            self.layout.find(*slot).is_some_and(|column| cycle.counters == [column]);
        is_the_counter
            && self.value.is_fixed()
            && slope(&self.value, *slot).is_some_and(|slope| slope != 0)
    }
}

pub(super) struct Planner<'a> {
    program: &'a Compiled,
    meter: &'a Meter<'a>,
    /// Tries code that reads no variable.
    player: Player<'a>,
    /// A slot that nothing reads. Code whose value is unused is written there, to find its errors.
    pub dummy: Slot,
    slots: usize,
    large: FxHashSet<Slot>,
    /// Those of its own slots that change.
    variables: FxHashSet<Slot>,
}

impl<'a> Planner<'a> {
    pub fn new(program: &'a Compiled, meter: &'a Meter<'a>, player: Player<'a>) -> Self {
        let dummy = program.variables.len();
        let large = near_the_limit(&program.body);
        Self {
            program,
            meter,
            player,
            dummy,
            slots: dummy + 1,
            large,
            variables: FxHashSet::default(),
        }
    }

    /// How many slots the plans so far use.
    pub fn slots(&self) -> usize {
        self.slots
    }

    pub fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    fn new_variable(&mut self) -> Slot {
        self.variables.insert(self.slots);
        self.new_slot()
    }

    fn is_mutable(&self, slot: Slot) -> bool {
        self.program.variables.get(slot).map_or(self.variables.contains(&slot), |it| it.is_mutable)
    }

    /// Whether an expression is a constant that cannot fail.
    fn is_safe(&mut self, expr: &Expr) -> bool {
        self.player.make_room(self.slots);
        self.player.start_at(0);
        let is_safe =
            expr.is_fixed() && expr.facts.reads.is_empty() && self.player.eval(expr).is_ok();
        self.player.forget_pools();
        is_safe
    }

    pub fn plan(&mut self, block: &Expr) -> Result<Plan> {
        let Kind::Block(stmts, value) = &block.kind else { unreachable!("only blocks have plans") };
        self.meter.spend(2.0 * cost::PLAN_NODE * f64::from(block.facts.size))?;
        let mut value = value.clone();
        let mut stmts = prune(stmts, &value, self.dummy, &|_| true, self.meter)?;
        merge_faces(&mut stmts, &value, &|slot| self.is_mutable(slot));
        let stmts = self.split_fields(stmts, &mut value)?;
        let stmts = self.sink(fuse(stmts, &self.large), &mut value)?;
        let mut steps = self.lower(stmts, &mut value)?;
        floor::add_floors(&mut steps, &value);
        let rewards = linear::as_rewards(&steps, &value).and_then(|mut steps| {
            let layout = liveness::annotate(&mut steps, None);
            liveness::drop_counters(&mut steps).then_some(Rewards { layout, steps })
        });
        let layout = liveness::annotate(&mut steps, Some(&value));
        let mut plan = Plan { layout, steps, value, rewards, ends_with_count: false };
        plan.ends_with_count = plan.value_follows_count();
        Ok(plan)
    }

    /// Turns statements into steps. `value` is evaluated after them, and may be rewritten too.
    fn lower(&mut self, mut stmts: Vec<Stmt>, value: &mut Expr) -> Result<Vec<Step>> {
        self.straighten(&mut stmts, value);
        self.compare_in_the_walk(&mut stmts, value);
        let mut joints = self.join_pools(&mut stmts, value)?.into_iter().peekable();
        let mut steps = Vec::new();
        for (index, stmt) in stmts.into_iter().enumerate() {
            while let Some((_, joint)) = joints.next_if(|(before, _)| *before == index) {
                steps.push(joint.into_action().into());
            }
            let mut nothing = Expr::number(0, value.span);
            let action = match stmt {
                Stmt::Set(slot, value) => Action::Set(slot, value),
                Stmt::Bind(slot, pool, site) => {
                    Action::Throw(Joint::whole_throw(self.new_slot(), slot, pool, site.0))
                }
                Stmt::If(arms, otherwise) => {
                    let arms = arms
                        .into_iter()
                        .map(|(condition, body)| Ok((condition, self.lower(body, &mut nothing)?)));
                    Action::If(arms.collect::<Result<_>>()?, self.lower(otherwise, &mut nothing)?)
                }
                Stmt::Discard => Action::Discard,
                Stmt::Choose(_) => unreachable!("the strategy has made the choices"),
                Stmt::Loop(mut source) => Action::Loop(Cycle {
                    body: self.lower(source.body, &mut source.again)?,
                    again: source.again,
                    kind: source.kind,
                    first_own: source.first_own,
                    span: source.site.0,
                    touched: Vec::new(),
                    forget: Vec::new(),
                    counters: Vec::new(),
                    clock: None,
                    segments: Vec::new(),
                }),
            };
            steps.push(action.into());
        }
        steps.extend(joints.map(|(_, joint)| joint.into_action().into()));
        Ok(steps)
    }
}
