//! Variables. A function sees those of its callers, and what it assigns vanishes when it ends.

use super::ast::Variable;
use super::value::Value;

#[derive(Clone, Default)]
struct Binding {
    value: Option<Value>,
    /// How many calls were open when it was made.
    depth: usize,
}

pub(super) struct Scope {
    bindings: Vec<Binding>,
    /// The bindings that the open calls hide.
    hidden: Vec<(Variable, Binding)>,
    /// For each open call, how many were hidden when it began.
    calls: Vec<usize>,
}

impl Scope {
    pub fn new(variables: usize) -> Self {
        Self {
            bindings: vec![Binding::default(); variables],
            hidden: Vec::new(),
            calls: Vec::new(),
        }
    }

    pub fn depth(&self) -> usize {
        self.calls.len()
    }

    #[inline]
    pub fn get(&self, variable: Variable) -> Option<&Value> {
        self.bindings[variable].value.as_ref()
    }

    #[inline]
    pub fn set(&mut self, variable: Variable, value: Value) {
        let new = Binding { value: Some(value), depth: self.depth() };
        let old = std::mem::replace(&mut self.bindings[variable], new);
        if old.depth < self.depth() {
            self.hidden.push((variable, old));
        }
    }

    pub fn enter(&mut self) {
        self.calls.push(self.hidden.len());
    }

    pub fn leave(&mut self) {
        let first = self.calls.pop().unwrap_or_default();
        for (variable, binding) in self.hidden.drain(first..) {
            self.bindings[variable] = binding;
        }
    }
}
