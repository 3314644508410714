//! Turns a checked program into [`Code`]. Rolls stay in their order, so no choice sees a later one.

use rustc_hash::FxHashMap;

use super::code::{
    Address, Checkpoints, Choosing, Code, Op, Options, Question, Register, Site, Subject,
};
use super::simplify::{Simplified, simplify};
use super::{exits, liveness};
use crate::base::fault::{Result, Span, overflow};
use crate::base::meter::Meter;
use crate::lang::compiled::{Compiled, Goal, Variable};
use crate::lang::ir::{self, Arm, Choice, Expr, Kind, Loop, LoopKind, Pool, Slot, Stmt};
use crate::lang::ops::{Binary, Compare, Unary};

pub(super) fn compile(program: &Compiled, goal: Goal, meter: &Meter<'_>) -> Result<Code> {
    let mut program = program.clone();
    // Two more slots: one that nothing reads, and one for the pools that are options.
    let (goal, dummy) = (program.outputs[goal.output].cells[0].0, program.variables.len());
    program.variables.extend([Variable::default(), Variable::default()]);
    let Simplified { stmts, readings, totals } = simplify(&program, goal, dummy, meter)?;
    let (registers, span) = (vec![0; program.variables.len()], program.span);
    let (ops, spans, questions, choices, sites, countdowns) = Default::default();
    let mut slots: Vec<Slot> = totals.keys().copied().collect();
    slots.sort_unstable();
    let code = Code {
        program,
        ops,
        spans,
        registers,
        questions,
        choices,
        sites,
        checkpoints: None,
        exits: Default::default(),
        readings,
        countdowns,
        totals: slots,
        obeys_rules: true,
    };
    let (factors, constants) = Default::default();
    let mut compiler = Compiler { code, factors, constants, spare_pool: dummy + 1, loops: 0 };
    for (slot, factor) in totals.into_iter().chain([(goal, 1)]) {
        let factor = factor.checked_mul(compiler.code.sign().into()).ok_or_else(overflow)?;
        compiler.factors.insert(slot, factor);
    }
    compiler.site(Op::Checkpoint, span);
    compiler.stmts(&stmts);
    compiler.emit(Op::End, span);

    let Compiler { mut code, factors, constants, .. } = compiler;
    let mut unchanging: Vec<Register> = constants.into_values().collect();
    unchanging.extend(factors.into_keys().map(|slot| slot as Register));
    exits::find(&mut code, &unchanging);
    liveness::find_keys(&mut code, &unchanging, meter)?;
    Ok(code)
}

struct Compiler {
    code: Code,
    /// The slots whose values are gains. Their registers stay at zero, so a sum gives just what is added.
    factors: FxHashMap<Slot, i64>,
    constants: FxHashMap<i64, Register>,
    spare_pool: Slot,
    /// How many loops are open.
    loops: usize,
}

/// Jumps whose target is not known yet.
type Jumps = Vec<Address>;

impl Compiler {
    fn here(&self) -> Address {
        self.code.ops.len() as Address
    }

    fn emit(&mut self, op: Op, span: Span) -> Address {
        self.code.ops.push(op);
        self.code.spans.push(span);
        self.here() - 1
    }

    fn aim(&mut self, jumps: Jumps, at: Address) {
        for jump in jumps {
            if let Op::Jump(target) | Op::Branch { target, .. } = &mut self.code.ops[jump as usize]
            {
                *target = at;
            }
        }
    }

    fn land(&mut self, jumps: Jumps) {
        self.aim(jumps, self.here());
    }

    fn temporary(&mut self) -> Register {
        self.code.registers.push(0);
        self.code.registers.len() as Register - 1
    }

    fn constant(&mut self, value: i64) -> Register {
        *self.constants.entry(value).or_insert_with(|| {
            self.code.registers.push(value);
            self.code.registers.len() as Register - 1
        })
    }

    fn site(&mut self, op: fn(u32) -> Op, span: Span) -> u32 {
        let site = self.code.sites.len() as u32;
        let start = self.emit(op(site), span) + 1;
        self.code.sites.push(Site { start, key: Vec::new(), classes: Vec::new(), span });
        site
    }

    fn stmts(&mut self, stmts: &[Stmt]) {
        for stmt in stmts {
            match stmt {
                Stmt::Set(slot, value) => match self.factors.get(slot) {
                    Some(&factor) => {
                        let (from, factor) = (self.value(value), self.constant(factor));
                        self.emit(Op::Gain { from, factor }, value.span);
                    }
                    None => self.assign(*slot as Register, value),
                },
                Stmt::Bind(slot, pool, site) => self.pool(*slot as Register, pool, site.0),
                Stmt::If(arms, otherwise) => {
                    self.branches(arms, otherwise, |it, body| it.stmts(body))
                }
                Stmt::Loop(source) => self.repeat(source),
                Stmt::Choose(choice) => self.choose(choice),
                Stmt::Discard => unreachable!("`given` does not mix with goals"),
            }
        }
    }

    fn branches<T>(&mut self, arms: &[(Expr, T)], otherwise: &T, body: impl Fn(&mut Self, &T)) {
        let mut ends = Jumps::new();
        for (condition, arm) in arms {
            let skips = self.jump_if(condition, false);
            body(self, arm);
            ends.push(self.emit(Op::Jump(0), condition.span));
            self.land(skips);
        }
        body(self, otherwise);
        self.land(ends);
    }

    fn repeat(&mut self, source: &Loop) {
        if let (LoopKind::Counted, Kind::Var(slot)) = (source.kind, &source.again.kind) {
            self.code.countdowns.push(*slot);
        }
        let (pass_start, mut body) = (self.here(), &source.body[..]);
        let is_main = self.loops == 0 && self.code.checkpoints.is_none() && has_choice(body);
        self.loops += 1;
        if is_main {
            let is_own = |slot: &Slot| *slot >= source.first_own || self.factors.contains_key(slot);
            let is_apart =
                |stmt: &&Stmt| stmt.facts().reads.iter().chain(&stmt.writes()).all(is_own);
            let opening;
            (opening, body) = body.split_at(body.iter().take_while(is_apart).count());
            let pass_start = self.site(Op::Checkpoint, source.site.0);
            self.stmts(opening);
            self.code.checkpoints = Some(Checkpoints {
                pass_start,
                middle: self.site(Op::Checkpoint, source.site.0),
                first_own: source.first_own as Register,
            });
        }
        self.stmts(body);
        let jumps = self.jump_if(&source.again, true);
        self.aim(jumps, pass_start);
        self.loops -= 1;
    }

    fn choose(&mut self, choice: &Choice) {
        let span = choice.site.0;
        let site = self.site(Op::Stop, span);
        self.stmts(&choice.prelude);
        let options = match &choice.options {
            ir::Options::List(items) => {
                Options::List(items.iter().map(|it| self.value(it)).collect())
            }
            ir::Options::Dice(pool) => Options::Dice(self.pool_value(pool, span)),
            ir::Options::Subsets(pool) => Options::Subsets(self.pool_value(pool, span)),
        };
        let rule = choice.rule.as_ref().map(|rule| match (rule, &options) {
            (Pool::Of(_, number), Options::List(_) | Options::Dice(_)) => self.value(number),
            _ => self.pool_value(rule, span),
        });
        let (player, number) = (self.value(&choice.player), self.code.choices.len());
        self.code.choices.push(Choosing {
            site,
            options,
            player,
            rule,
            slot: choice.slot,
            otherwise: None,
        });
        self.emit(Op::Choose(number as u32), span);
        let legal = self.jump_if(&choice.test, true);
        if choice.test.constant().is_none_or(|test| test == 0) {
            self.emit(Op::Reject, span);
        }
        let Some(flag) = choice.has_option else { return self.land(legal) };
        self.code.choices[number].otherwise = Some(self.here());
        self.set_truth(flag as Register, legal, span);
    }

    /// Sets 1 for the plays that come by these jumps, and 0 for those that get here without.
    fn set_truth(&mut self, to: Register, holds: Jumps, span: Span) {
        let (zero, one) = (self.constant(0), self.constant(1));
        self.emit(Op::Copy { to, from: zero }, span);
        let end = self.emit(Op::Jump(0), span);
        self.land(holds);
        self.emit(Op::Copy { to, from: one }, span);
        self.land(vec![end]);
    }

    fn pool_value(&mut self, pool: &Pool, span: Span) -> Register {
        if let Pool::Var(slot) = pool {
            return *slot as Register;
        }
        let to = self.temporary();
        self.pool(to, pool, span);
        to
    }

    fn pool(&mut self, to: Register, pool: &Pool, span: Span) {
        if let Pool::Var(slot) = pool {
            self.emit(Op::Copy { to, from: *slot as Register }, span);
        } else {
            self.question(to, Subject::Pool(self.spare_pool, pool.clone()), &pool.facts(), span);
        }
    }

    fn question(&mut self, to: Register, subject: Subject, facts: &ir::Facts, span: Span) {
        let (question, reads) = (self.code.questions.len() as u32, facts.reads.iter());
        let reads = reads.map(|&slot| slot as Register).collect();
        self.code.questions.push(Question { subject, reads, span });
        if facts.rolls {
            self.site(Op::Stop, span);
            self.emit(Op::Roll { to, question }, span);
        } else {
            self.emit(Op::Ask { to, question }, span);
        }
    }

    /// The register that then holds the value.
    fn value(&mut self, expr: &Expr) -> Register {
        match expr.kind {
            Kind::Const(value) => self.constant(value),
            Kind::Var(slot) => slot as Register,
            _ => {
                let to = self.temporary();
                self.assign(to, expr);
                to
            }
        }
    }

    /// `to` is written last, so `expr` may read it.
    fn assign(&mut self, to: Register, expr: &Expr) {
        let (span, facts) = (expr.span, &expr.facts);
        // The exact engine is better at whole rolls, but would be asked anew for each value of a variable.
        let is_whole =
            facts.rolls && (facts.reads.is_empty() || matches!(expr.kind, Kind::Block(..)));
        match &expr.kind {
            _ if is_whole || self.is_about_one_pool(expr) => {
                self.question(to, Subject::Number(expr.clone()), facts, span)
            }
            Kind::Read(_) => self.question(to, Subject::Number(expr.clone()), facts, span),
            Kind::Tuple(_) => unreachable!("only the exact engine makes tuples"),
            Kind::Const(_) | Kind::Var(_) => {
                let from = self.value(expr);
                self.emit(Op::Copy { to, from }, span);
            }
            Kind::Unary(op, operand) => {
                let from = self.value(operand);
                self.emit(Op::Unary { op: *op, to, from }, span);
            }
            Kind::Chain(first, rest) => {
                let mut left = self.value(first);
                for (place, (op, operand)) in rest.iter().enumerate() {
                    let right = self.value(operand);
                    let to = if place + 1 == rest.len() { to } else { self.temporary() };
                    self.emit(Op::Binary { op: *op, to, left, right }, span);
                    left = to;
                }
            }
            Kind::All(_) | Kind::Any(_) => {
                let holds = self.jump_if(expr, true);
                self.set_truth(to, holds, span);
            }
            Kind::If(arms, otherwise) => {
                self.branches(arms, otherwise, |it, arm| it.assign(to, arm))
            }
            Kind::Match(subject, arms, otherwise) => self.matching(to, subject, arms, otherwise),
            Kind::Block(stmts, value) => {
                self.stmts(stmts);
                self.assign(to, value);
            }
        }
    }

    /// Then it is worked out once for each pool, however many questions it asks.
    fn is_about_one_pool(&self, expr: &Expr) -> bool {
        expr.is_fixed()
            && matches!(expr.facts.reads[..], [slot] if self.code.holds_pool(slot as Register))
    }

    fn matching(&mut self, to: Register, subject: &Expr, arms: &[Arm], otherwise: &Expr) {
        let (left, span) = (self.value(subject), subject.span);
        let branch = |compiler: &mut Self, compare, value| {
            let right = compiler.constant(value);
            compiler.emit(Op::Branch { compare, left, right, target: 0 }, span)
        };
        let mut fits = vec![Jumps::new(); arms.len()];
        for (arm, fits) in arms.iter().zip(&mut fits) {
            for &(low, high) in &arm.patterns {
                if low == high {
                    fits.push(branch(self, Compare::Equal, low));
                } else {
                    let below = branch(self, Compare::Less, low);
                    fits.push(branch(self, Compare::AtMost, high));
                    self.land(vec![below]);
                }
            }
        }
        self.assign(to, otherwise);
        let mut ends = Jumps::new();
        for (arm, fits) in arms.iter().zip(fits) {
            ends.push(self.emit(Op::Jump(0), span));
            self.land(fits);
            self.assign(to, &arm.value);
        }
        self.land(ends);
    }

    /// The jumps that are taken if a condition has this truth.
    fn jump_if(&mut self, condition: &Expr, truth: bool) -> Jumps {
        let (compare, left, right) = match &condition.kind {
            Kind::Const(value) if (*value != 0) == truth => {
                return vec![self.emit(Op::Jump(0), condition.span)];
            }
            Kind::Const(_) => return Jumps::new(),
            _ if self.is_about_one_pool(condition) => {
                (Compare::NotEqual, self.value(condition), self.constant(0))
            }
            Kind::Unary(Unary::Not, inner) => return self.jump_if(inner, !truth),
            Kind::All(parts) => return self.jump_by_parts(parts, false, truth),
            Kind::Any(parts) => return self.jump_by_parts(parts, true, truth),
            Kind::Chain(first, rest)
                if let [(Binary::Compare(compare), second)] = &rest[..]
                    && !(condition.facts.rolls && condition.facts.reads.is_empty()) =>
            {
                (*compare, self.value(first), self.value(second))
            }
            _ => (Compare::NotEqual, self.value(condition), self.constant(0)),
        };
        let compare = if truth { compare } else { compare.opposite() };
        vec![self.emit(Op::Branch { compare, left, right, target: 0 }, condition.span)]
    }

    /// The same for parts of which the first with the `decisive` truth decides.
    fn jump_by_parts(&mut self, parts: &[Expr], decisive: bool, truth: bool) -> Jumps {
        let (mut jumps, mut skips) = (Jumps::new(), Jumps::new());
        for (place, part) in parts.iter().enumerate() {
            if truth == decisive || place + 1 == parts.len() {
                jumps.extend(self.jump_if(part, truth));
            } else {
                skips.extend(self.jump_if(part, decisive));
            }
        }
        self.land(skips);
        jumps
    }
}

fn has_choice(stmts: &[Stmt]) -> bool {
    stmts.iter().any(|it| matches!(it, Stmt::Choose(_)) || it.bodies().into_iter().any(has_choice))
}
