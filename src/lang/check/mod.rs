//! The checker: resolves names, checks types, expands `def`s, and lowers the syntax to [`ir`].

mod branches;
mod by_faces;
mod call;
mod catalogue;
mod choose;
mod compound;
mod convert;
mod defs;
mod dice;
mod display;
mod each;
mod expr;
mod faces;
mod filter;
mod forever;
mod given;
mod known;
mod lists;
mod loops;
mod names;
mod options;
mod outputs;
mod places;
mod pools;
mod records;
mod rules;
mod spelling;
mod stmt;
pub(crate) mod typed;
pub(crate) mod variables;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub(crate) use choose::no_such_player;
pub(crate) use defs::{Input, Setting};
pub(crate) use rules::with_rules;

use super::compiled::{Compiled, Goal, Output, Recipe, Variable};
use super::display::Displays;
use super::form::Coding;
use super::ir::{self, MAX_DEPTH, Slot};
use super::source::Sources;
use super::syntax::ast::{Ast, Script, Show, Statement};
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, Span};
use catalogue::Catalogue;
use defs::Defs;
use known::Known;
use typed::{Checked, Compound, PoolVariable, Type};

pub(crate) const MOST_NODES: u64 = 10_000_000;
/// How often a program is checked again, to find out what its empty pools hold.
const MOST_GUESSES: usize = 16;

pub(crate) fn check(input: Input<'_>) -> Result<Compiled> {
    let (mut checker, mut body) = check_until_settled(input, Foresight::default())?;
    // Nothing in `pool hand = pool()` says what it will hold. If numbers fail, the rest is tried.
    let mut untried = checker.guesses();
    for _ in 0..MOST_GUESSES {
        let has_type_fault = body.as_ref().is_err_and(|fault| fault.kind() == ErrorKind::Type);
        let Some(guess) = untried.pop().filter(|_| has_type_fault) else { break };
        let mut foresight = checker.foresight.clone();
        foresight.empty_pools.push(guess);
        let (other, other_body) = check_until_settled(input, foresight)?;
        if other_body.is_ok() || other.visited > checker.visited {
            untried = other.guesses();
            (checker, body) = (other, other_body);
        }
    }
    Ok(checker.finish(body?, input))
}

/// What a late part of a program decides about an earlier one. A check that adds to it is repeated.
#[derive(Clone, Default)]
struct Foresight<'a> {
    /// Each text, with the first place where it is written. Records hold their numbers.
    texts: IndexMap<&'a str, Span, FxBuildHasher>,
    records: Catalogue,
    /// The `if`s and `match`es whose dice are needed, and not just their total.
    pool_branches: FxHashSet<Span>,
    /// The `pool` declarations that start empty, and hold something else than numbers.
    empty_pools: Vec<(Span, Coding)>,
}

fn check_until_settled<'a>(
    input: Input<'a>,
    mut foresight: Foresight<'a>,
) -> Result<(Checker<'a>, Result<Vec<ir::Stmt>>)> {
    let size = |it: &Foresight<'_>| it.records.len() + it.pool_branches.len();
    loop {
        foresight.records.sort();
        let before = size(&foresight);
        let mut checker = Checker::new(input, foresight)?;
        let body = checker.program(input.script);
        if size(&checker.foresight) == before || body.as_ref().is_err_and(Fault::is_limit) {
            return Ok((checker, body));
        }
        foresight = checker.foresight;
    }
}

/// About how many nodes [`check`] would visit.
pub(crate) fn expanded_size(input: Input<'_>) -> Result<u64> {
    Ok(Defs::new(input)?.size_with(&input.script.footprint, input.sources))
}

struct Checker<'a> {
    sources: &'a Sources,
    defs: Defs<'a>,
    scope: Scope<'a>,
    /// The scopes of the uses of `def`s that are being expanded, the innermost last.
    callers: Vec<Scope<'a>>,
    variables: Vec<Variable>,
    foresight: Foresight<'a>,
    known: Known,
    /// How many copies of the code at hand the unrolled loops around it make.
    copies: usize,
    outputs: Vec<Output>,
    notes: IndexSet<String, FxBuildHasher>,
    /// Dice terms without operands, by their text, so that a million `d6`s share one node.
    literal_terms: FxHashMap<&'a str, Checked>,
    /// Every name that has been declared, visible or not.
    declared: FxHashSet<&'a str>,
    /// The slots of `pool` variables.
    pool_variables: FxHashSet<Slot>,
    /// The `pool` declarations that start empty, and are taken to hold numbers.
    empty_pools: IndexSet<Span, FxBuildHasher>,
    /// The first `given`.
    condition: Option<Span>,
    /// Where `forever` stands, from its start on.
    forever: Option<Span>,
    first_choice: Option<Span>,
    /// For each choice among written texts, the slot of its option, and those texts.
    text_options: FxHashMap<Slot, Vec<i64>>,
    goal: Option<Goal>,
    rules: &'a [Setting<'a>],
    displays: Displays,
    /// The `show`s that are in force.
    shows: Vec<&'a Show>,
    /// The slots that count down the passes of the loops around the code at hand, the innermost last.
    countdowns: Vec<Slot>,
    depth: u16,
    /// Expressions checked so far.
    visited: u64,
}

/// The names that are visible in the main program, or in one use of a `def`.
#[derive(Default)]
struct Scope<'a> {
    bindings: FxHashMap<&'a str, Binding<'a>>,
    /// The names in `bindings`, oldest first.
    order: Vec<&'a str>,
    /// The `let`, `var` or `pool` that last declared each name, for advice to change it.
    keywords: FxHashMap<&'a str, Span>,
    /// The names that a `for` has given to the items of a list.
    options: FxHashSet<&'a str>,
    /// The plain parameters whose arguments rolled dice.
    rolled_parameters: Vec<Span>,
    /// How many blocks are open.
    nesting: usize,
    /// How many `def`s are visible.
    defs: usize,
    /// This is within the first `def` that is not visible.
    is_def: bool,
    /// Slots below this are outside the block that is being used as a value.
    first_writable: Slot,
    /// This is within a `def`, or a block that is used as a value.
    gives_value: bool,
}

enum Binding<'a> {
    /// A `let` or a parameter. Using it rolls nothing.
    Fixed(Checked),
    Mutable(Slot, Type),
    /// A `var` that holds a list or a record. Each cell reads a slot.
    Compound(Compound),
    Pool(PoolVariable),
    /// A parameter that is marked `def`, with its argument.
    Argument(&'a Ast),
}

impl<'a> Checker<'a> {
    fn new(input: Input<'a>, foresight: Foresight<'a>) -> Result<Self> {
        Ok(Self {
            sources: input.sources,
            defs: Defs::new(input)?,
            scope: Scope::default(),
            // The first slot is `ir::DISCARDED`.
            variables: vec![Variable { is_mutable: true, ..Variable::default() }],
            callers: Vec::new(),
            foresight,
            known: Known::default(),
            copies: 1,
            outputs: Vec::new(),
            notes: IndexSet::default(),
            literal_terms: FxHashMap::default(),
            declared: FxHashSet::default(),
            pool_variables: FxHashSet::default(),
            empty_pools: IndexSet::default(),
            condition: None,
            forever: None,
            first_choice: None,
            text_options: FxHashMap::default(),
            goal: None,
            rules: input.rules,
            displays: Displays::default(),
            shows: Vec::new(),
            countdowns: Vec::new(),
            depth: 0,
            visited: 0,
        })
    }

    /// What each empty pool might hold instead of numbers. The likeliest is last.
    fn guesses(&self) -> Vec<(Span, Coding)> {
        let codings = || self.foresight.records.codings().chain([Coding::Text]);
        self.empty_pools.iter().flat_map(|&pool| codings().map(move |it| (pool, it))).collect()
    }

    fn finish(self, body: Vec<ir::Stmt>, input: Input<'_>) -> Compiled {
        let recipe = self.first_choice.map(|_| {
            let settings = input.settings.iter().map(|it| (it.name.to_owned(), it.script.clone()));
            let (script, most_nodes) = (input.script.clone(), input.most_nodes);
            Arc::new(Recipe { script, settings: settings.collect(), most_nodes })
        });
        let Foresight { texts, records, .. } = self.foresight;
        let mut written: Vec<_> = texts.iter().collect();
        written.sort_by_key(|(_, span)| self.sources.reading_order(**span));
        let texts: Arc<[String]> = texts.keys().map(|&text| text.to_owned()).collect();
        Compiled {
            texts_as_written: written.into_iter().map(|(text, _)| (*text).to_owned()).collect(),
            loops: body.iter().any(|stmt| stmt.facts().loops),
            forever: body.iter().position(
                |stmt| matches!(stmt, ir::Stmt::Loop(it) if it.kind == ir::LoopKind::Forever),
            ),
            body,
            outputs: self.outputs,
            variables: self.variables,
            records: records.values(&texts),
            texts,
            notes: self.notes.into_iter().collect(),
            sources: self.sources.clone(),
            span: input.script.body.span,
            displays: Arc::new(self.displays),
            recipe,
            condition: self.condition,
            goal: self.goal,
            has_choices: self.first_choice.is_some(),
        }
    }

    fn program(&mut self, script: &'a Script) -> Result<Vec<ir::Stmt>> {
        let mut body = Vec::new();
        self.scope.defs = self.defs.supplied();
        let (statements, last) = script.body.split_value();
        self.check_place_of_forever(statements)?;
        self.statements(statements, &mut body)?;
        if let Some(value) = last {
            self.output(None, value, None, &mut body)?;
        }
        self.displays.at_the_end = self.shown_items()?;
        self.finish_defs()?;
        let last_output = statements.iter().rev().find_map(|statement| match statement {
            Statement::Output { keyword, name, value, .. } => {
                Some(keyword.to(name.unwrap_or(value.span).before()))
            }
            _ => None,
        });
        self.check_choices(last.map(|value| value.span.before()).or(last_output))?;
        if self.outputs.is_empty() {
            let named = statements.iter().rev().find_map(|statement| match statement {
                Statement::Declare(declaration) => Some(self.text(declaration.name)),
                _ => None,
            });
            let message = if statements.is_empty() {
                "the program is empty"
            } else {
                "the program has no output"
            };
            let fault = Fault::new(ErrorKind::Syntax, message);
            let Some(name) = named else {
                return Err(fault.otherwise("write a roll such as `2d6 + 3`"));
            };
            let span = script.body.span;
            let line_break = if self.text(span).contains(['\n', '#']) { "\n" } else { "; " };
            return Err(fault
                .rewrite(
                    format!("to show `{name}`"),
                    span.after(),
                    format!("{line_break}output {name}"),
                )
                .otherwise(format!("end it with `output {name}`")));
        }
        Ok(body)
    }

    fn text(&self, span: Span) -> &'a str {
        self.sources.text(span)
    }

    /// What is between the quotes of a text.
    fn unquoted(&self, span: Span) -> &'a str {
        self.text(Span { start: span.start + 1, end: span.end - 1 })
    }

    /// The number by which the engines know the text at `span`.
    fn intern(&mut self, span: Span) -> i64 {
        let text = self.unquoted(span);
        let entry = self.foresight.texts.entry(text);
        let number = entry.index() as i64;
        let first = entry.or_insert(span);
        if self.sources.reading_order(span) < self.sources.reading_order(*first) {
            *first = span;
        }
        number
    }

    fn new_slot(&mut self, variable: Variable) -> Slot {
        self.variables.push(variable);
        self.variables.len() - 1
    }

    fn declare(&mut self, span: Span, binding: Binding<'a>) -> Result<()> {
        let name = self.text(span);
        self.require_new(span)?;
        self.scope.bindings.insert(name, binding);
        self.scope.order.push(name);
        self.declared.insert(name);
        Ok(())
    }

    fn require_new(&self, span: Span) -> Result<()> {
        let name = self.text(span);
        let fault = || Fault::name(span, format!("`{name}` is already declared"));
        match self.scope.bindings.get(name) {
            Some(Binding::Mutable(..) | Binding::Compound(_) | Binding::Pool(_)) => {
                Err(fault().help(format!("to change it, write `{name} = ...`")))
            }
            None if !self.defs.defines(name, self.scope.defs) => Ok(()),
            _ => Err(fault().help("choose another name")),
        }
    }

    /// Runs `check`, and then forgets the names that it declared.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (outer, outer_shows) = (self.scope.order.len(), self.shows.len());
        self.scope.nesting += 1;
        let result = check(self);
        self.scope.nesting -= 1;
        self.shows.truncate(outer_shows);
        for name in self.scope.order.drain(outer..) {
            self.scope.bindings.remove(name);
        }
        result
    }

    /// Runs `check` one level deeper. `def`s can nest code that the parser saw as flat.
    fn deeper<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_DEPTH {
            return Err(crate::lang::syntax::parser::too_deep(span));
        }
        self.depth += 1;
        let result = check(self);
        self.depth -= 1;
        result
    }
}

#[cfg(test)]
pub(crate) fn compiled(text: &str) -> Compiled {
    let mut sources = Sources::default();
    let script = super::syntax::parser::parse(sources.add(super::source::Origin::Earlier, text));
    let (script, sources) = (&script.unwrap(), &sources);
    check(Input { script, settings: &[], rules: &[], sources, most_nodes: MOST_NODES }).unwrap()
}
