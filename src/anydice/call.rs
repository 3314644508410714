//! Calls functions. One that gets dice for a number or a sequence runs for each of their cases.

use dashu_int::UBig;
use smallvec::SmallVec;

use super::ast::{Function, Type};
use super::built_ins::{self, BuiltIn};
use super::cases::{Cases, Mixture};
use super::functions::{Arguments, Call, Callee};
use super::interpreter::{Interpreter, STEP_WORK};
use super::stack::with_room;
use super::value::Value;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::base::meter::BYTES;
use crate::exact::Dist;

/// Results are forgotten when they and their inputs are this many, or all values hold this much.
const MOST_REMEMBERED: usize = 1_000_000;
const MOST_HELD: f64 = BYTES / 8.0;

impl<'a> Interpreter<'a> {
    pub(super) fn call(&mut self, signature: usize, arguments: Arguments) -> Result<Value> {
        let Some(callee) = self.functions.callees[signature] else {
            return Err(self.unknown(signature));
        };
        let expands = |place: usize| {
            arguments[place].is_dice()
                && matches!(callee.parameter(place), Type::Number | Type::Sequence)
        };
        let expanded: SmallVec<[usize; 4]> =
            (0..arguments.len()).filter(|&it| expands(it)).collect();
        let is_costly = match callee {
            Callee::Written(_) if self.scope.depth() as i64 >= self.most_depth => {
                self.has_cut_recursion = Some(self.most_depth);
                return self.maker.empty_die();
            }
            Callee::Written(Function { uses, .. }) => {
                uses.makes_dice || !uses.signatures.is_empty()
            }
            Callee::BuiltIn(..) => arguments.iter().any(Value::is_dice),
        };
        if expanded.iter().any(|&place| arguments[place].has_no_outcomes()) {
            return self.maker.empty_die();
        }
        if !is_costly && expanded.is_empty() {
            return self.run_cases(callee, arguments, &expanded);
        }

        let call = self.describe(signature, &arguments)?;
        if let Some(known) = self.functions.results.get(&call) {
            return Ok(known.clone());
        }
        let result = self.run_cases(callee, arguments, &expanded)?;
        if self.functions.remembered >= MOST_REMEMBERED
            || self.maker.held() > MOST_HELD * self.meter().budget()
        {
            self.forget();
        }
        self.functions.remembered += 1 + call.inputs.len();
        self.functions.results.insert(call, result.clone());
        Ok(result)
    }

    fn describe(&mut self, signature: usize, arguments: &[Value]) -> Result<Call> {
        let (variables, work) = self.functions.outer_variables(signature);
        let outer = variables.iter().map(|&variable| self.scope.get(variable).cloned());
        let inputs: Vec<_> = arguments.iter().cloned().map(Some).chain(outer).collect();
        let comparing: f64 = inputs.iter().flatten().map(Value::comparison_work).sum();
        self.meter().spend((work + 20) as f64 * STEP_WORK + comparing)?;
        Ok(Call { signature, depth: self.scope.depth(), inputs })
    }

    /// `expanded` has the places of the arguments whose cases are gone through.
    fn run_cases(
        &mut self,
        callee: Callee<'a>,
        mut arguments: Arguments,
        expanded: &[usize],
    ) -> Result<Value> {
        if let Callee::BuiltIn(function, _) = callee
            && !expanded.is_empty()
            && let Some(result) = self.maker.shortcut(function, &arguments)?
        {
            return Ok(result);
        }
        let (mut cases, mut sums_result) = (Vec::new(), false);
        for (place, argument) in arguments.iter_mut().enumerate() {
            let maker = &self.maker;
            match (callee.parameter(place), &*argument) {
                (Type::Number, Value::Dice(dice)) => {
                    cases.push(Cases::of_totals(maker.total(dice)?))
                }
                (Type::Sequence, Value::Dice(dice)) => cases.push(Cases::of_rolls(dice, maker)?),
                (Type::Number, Value::Sequence(_)) => {
                    (*argument, sums_result) = (Value::Number(maker.sum(argument)?), true);
                }
                (Type::Sequence, &Value::Number(number)) => {
                    *argument = maker.sequence([number][..].into())?
                }
                (Type::Dice, Value::Number(_) | Value::Sequence(_)) => {
                    *argument = maker.die(Dist::point(maker.sum(argument)?))?;
                }
                _ => {}
            }
        }
        self.scope.enter();
        let result = with_room(|| match cases.is_empty() {
            true => self.run_once(callee, &arguments),
            false => self.run_each(callee, &mut arguments, expanded, &mut cases),
        })?;
        self.scope.leave();
        match result {
            Value::Sequence(_) if sums_result => self.maker.sum(&result).map(Value::Number),
            _ => Ok(result),
        }
    }

    /// The first of the cases changes fastest.
    fn run_each(
        &mut self,
        callee: Callee<'a>,
        arguments: &mut [Value],
        expanded: &[usize],
        cases: &mut [Cases],
    ) -> Result<Value> {
        let (runs, work) =
            (cases.iter().map(Cases::count).product::<f64>(), cases.iter().map(Cases::work).sum());
        self.meter()
            .afford(runs * work)
            .map_err(|fault| too_many_runs(fault, runs, runs * work / self.meter().share(1.0)))?;
        let (mut mixture, mut changed) = (Mixture::default(), cases.len());
        // The weight of all the cases but the first.
        let mut of_others = UBig::ONE;
        loop {
            for (&place, cases) in expanded.iter().zip(&*cases).take(changed) {
                arguments[place] = cases.value(&self.maker)?;
            }
            if changed > 1 {
                of_others = cases[1..].iter().map(Cases::weight).product();
            }
            self.spend(work)?;
            let result = self.run_once(callee, arguments)?;
            mixture.add(&result, &(cases[0].weight() * &of_others), &self.maker)?;
            match cases.iter_mut().position(Cases::advance) {
                Some(last) => changed = last + 1,
                None => {
                    return mixture
                        .finish(cases.iter().map(Cases::whole_weight).product(), &self.maker);
                }
            }
        }
    }

    #[inline]
    fn run_once(&mut self, callee: Callee<'a>, arguments: &[Value]) -> Result<Value> {
        match callee {
            Callee::BuiltIn(function, _) => {
                if function == BuiltIn::Explode {
                    self.has_cut_explosion = Some(self.explosions);
                }
                self.maker.built_in(function, arguments, self.explosions)
            }
            Callee::Written(function) => {
                // Of two parameters with one name, the first counts.
                for (&(variable, _), argument) in function.parameters.iter().zip(arguments).rev() {
                    self.scope.set(variable, argument.clone());
                }
                self.spend(arguments.len() as f64 * STEP_WORK)?;
                self.block(&function.body)?.map_or_else(|| self.maker.empty_die(), Ok)
            }
        }
    }

    #[cold]
    fn unknown(&self, signature: usize) -> Fault {
        let (signatures, callees) = (&self.script.signatures, &self.functions.callees);
        let fault = Fault::new(
            ErrorKind::Name,
            format!("there is no function `[{}]`", signatures[signature]),
        );
        if signatures[signature].ends_with("est of ? and ? and ?") {
            return fault.help("say how many to keep, as in `[highest 1 of A and B and C]`");
        }
        let defined =
            signatures.iter().zip(callees).filter(|it| it.1.is_some()).map(|it| it.0.as_str());
        let known = defined.chain(built_ins::ALL.map(|(words, ..)| words));
        match crate::base::words::closest(&signatures[signature], known) {
            Some(other) => fault.help(format!("did you mean `[{other}]`?")),
            None => fault.help(
                "define it before the call, with the same words, and its values in the same places",
            ),
        }
    }
}

/// `budgets` is how many times the whole budget they would take.
fn too_many_runs(fault: Fault, runs: f64, budgets: f64) -> Fault {
    // The fault's own hint raises the budget tenfold.
    let fault = if budgets > 10.0 { Fault::limit(fault.message()) } else { fault };
    fault.help(format!(
        "this call runs its function {:.1e} times, once for each roll of its dice; give it fewer, or dice with fewer different faces",
        runs.min(f64::MAX)
    ))
}
