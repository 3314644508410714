//! The functions that a program has defined so far, and the results that they have given.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ast::{Function, Script, Type, Variable};
use super::built_ins::{self, BuiltIn};
use super::value::Value;

pub(super) type Arguments = SmallVec<[Value; 4]>;

#[derive(Clone, Copy)]
pub(crate) enum Callee<'a> {
    BuiltIn(BuiltIn, &'static [Type]),
    Written(&'a Function),
}

impl Callee<'_> {
    pub(crate) fn parameter(self, place: usize) -> Type {
        match self {
            Self::BuiltIn(_, types) => types[place],
            Self::Written(function) => function.parameters[place].1,
        }
    }
}

/// All that a result depends on, until a function or a setting changes.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Call {
    pub signature: usize,
    pub depth: usize,
    /// The arguments, and then the variables that it may read of its callers.
    pub inputs: Vec<Option<Value>>,
}

pub(super) struct Functions<'a> {
    /// For each signature, what it now calls.
    pub callees: Vec<Option<Callee<'a>>>,
    outer_variables: FxHashMap<usize, Rc<[Variable]>>,
    pub results: FxHashMap<Call, Value>,
    pub remembered: usize,
}

impl<'a> Functions<'a> {
    pub fn new(script: &Script) -> Self {
        let built_in = |signature: &String| {
            let found = built_ins::ALL.into_iter().find(|(words, ..)| words == signature);
            found.map(|(_, types, function)| Callee::BuiltIn(function, types))
        };
        let (outer_variables, results, remembered) = Default::default();
        Self {
            callees: script.signatures.iter().map(built_in).collect(),
            outer_variables,
            results,
            remembered,
        }
    }

    pub fn define(&mut self, function: &'a Function) {
        self.callees[function.signature] = Some(Callee::Written(function));
        self.outer_variables = FxHashMap::default();
        self.forget();
    }

    pub fn forget(&mut self) {
        (self.results, self.remembered) = Default::default();
    }

    /// The variables that a call may read before it sets them, and the work of finding that out.
    pub(crate) fn outer_variables(&mut self, signature: usize) -> (Rc<[Variable]>, usize) {
        if let Some(known) = self.outer_variables.get(&signature) {
            return (Rc::clone(known), known.len());
        }
        let (mut reached, mut variables, mut work) =
            (IndexSet::from([signature]), IndexSet::new(), 0);
        let is_parameter = |of: usize, variable: &Variable| matches!(self.callees[of], Some(Callee::Written(it)) if it.parameters.iter().any(|own| own.0 == *variable));
        for place in 0.. {
            let Some(&next) = reached.get_index(place) else { break };
            if let Some(Callee::Written(Function { uses, parameters, .. })) = self.callees[next] {
                reached.extend(&uses.signatures);
                let is_outer =
                    |it: &&Variable| !is_parameter(next, it) && !is_parameter(signature, it);
                variables.extend(uses.variables.iter().filter(is_outer));
                work += uses.signatures.len() + uses.variables.len() * (1 + parameters.len());
            }
        }
        let variables: Rc<[Variable]> = variables.into_iter().collect();
        self.outer_variables.insert(signature, Rc::clone(&variables));
        (variables, work)
    }
}
