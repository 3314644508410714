//! Looks up names, and expands the `def`s that they stand for.

use rustc_hash::FxHashSet;

use super::defs::{Body, Definition};
use super::faces::is_fractional;
use super::typed::{Checked, CheckedPool};
use super::{Binding, Checker, Scope};
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, Span};
use crate::base::hint::Change;
use crate::base::words::closest;
use crate::lang::built_ins::{BUILT_INS, BuiltIn};
use crate::lang::form::Coding;
use crate::lang::ir::{Expr, Kind, Pool, Stmt};
use crate::lang::syntax::ast::{Ast, Block, Def, Statement};
use crate::lang::syntax::scanner::starts_with_die;

/// A note quotes the mended program if it is one line of at most this length.
const LONGEST_QUOTED: usize = 200;

impl<'a> Checker<'a> {
    pub(super) fn define(&mut self, def: &'a Def) -> Result<()> {
        self.require_new(def.name)?;
        if def.parameters.is_empty() && !is_fractional(self.defs.list[self.scope.defs].body) {
            self.expand(self.scope.defs, Vec::new(), Vec::new(), def.name)?;
        }
        self.scope.defs += 1;
        Ok(())
    }

    /// Refuses settings that did nothing, and looks for misspelt names in `def`s that nothing used.
    pub(super) fn finish_defs(&mut self) -> Result<()> {
        for index in (0..self.defs.list.len()).rev() {
            let Definition { name, parameters, body, used, .. } = self.defs.list[index];
            if used {
                continue;
            }
            if let Body::Set(_) = body {
                let fault = Fault::new(
                    ErrorKind::Name,
                    format!("`{name}` is set, but the program never uses it"),
                );
                let settable =
                    self.defs.list[self.defs.supplied..].iter().filter(|r| r.parameters.is_empty());
                let names: Vec<&str> =
                    settable.map(|def| def.name).filter(|other| *other != name).collect();
                return Err(match closest(name, names.iter().copied()) {
                    _ if self.scope.bindings.contains_key(name) => {
                        fault.help(format!("`{name}` is a variable, and only a `def` can be set"))
                    }
                    Some(other) => fault.help(format!("did you mean `{other}`?")),
                    None if names.is_empty() => {
                        fault.help(format!("remove the setting, or use `{name}` in the program"))
                    }
                    None => fault.help(format!("the program's `def`s are: {}", names.join(", "))),
                });
            }
            // The parameters' types are unknown; a pool of numbers fits most places.
            let unknown = Pool::Range(Expr::var(0, body.span()), Expr::var(0, body.span()));
            let stand_in =
                |_| Binding::Fixed(CheckedPool::new(unknown.clone(), Coding::Number).into());
            match self.expand(
                index,
                parameters.iter().map(stand_in).collect(),
                Vec::new(),
                body.span(),
            ) {
                Err(fault) if fault.kind() != ErrorKind::Type => return Err(fault),
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn name(&mut self, span: Span) -> Result<Checked> {
        let name = self.text(span);
        match (self.scope.bindings.get(name), self.defs.find(name, self.scope.defs)) {
            (Some(Binding::Fixed(checked)), _) => Ok(checked.clone()),
            (Some(&Binding::Mutable(slot, ty)), _) => {
                Ok(Checked::Scalar(Expr::var(slot, span), ty))
            }
            (Some(Binding::Pool(variable)), _) => {
                Ok(CheckedPool::new(Pool::Var(variable.slot), variable.coding).into())
            }
            (Some(Binding::Compound(variable)), _) => Ok(variable.clone().into()),
            (Some(&Binding::Argument(argument)), _) => {
                let caller = self.callers.pop().expect("a parameter is within a `def`");
                let own = std::mem::replace(&mut self.scope, caller);
                let value = self.expr(argument);
                self.callers.push(std::mem::replace(&mut self.scope, own));
                value
            }
            (None, Some(index)) => self.use_def(index, &[], span),
            (None, None) => Err(self.unknown_name(span)),
        }
    }

    pub(super) fn is_known(&self, name: &str) -> bool {
        self.scope.bindings.contains_key(name) || self.defs.by_name.contains_key(name)
    }

    pub(super) fn use_def(
        &mut self,
        index: usize,
        arguments: &'a [Ast],
        span: Span,
    ) -> Result<Checked> {
        let Definition { name, parameters, .. } = self.defs.list[index];
        if arguments.len() != parameters.len() {
            let names: Vec<&str> =
                parameters.iter().map(|parameter| self.text(parameter.name)).collect();
            let usage = if names.is_empty() {
                name.to_owned()
            } else {
                format!("{name}({})", names.join(", "))
            };
            return Err(wrong_arguments(span, name, arguments.len(), &usage));
        }
        self.defs.list[index].used = true;
        let mut stmts: Vec<Stmt> = Vec::new();
        let (mut values, mut rolled) = (Vec::new(), Vec::new());
        for (argument, parameter) in arguments.iter().zip(parameters) {
            if parameter.is_def {
                // It is checked even if it is never used.
                self.expr(argument)?;
                values.push(Binding::Argument(argument));
                continue;
            }
            let before = stmts.len();
            values.push(Binding::Fixed(match self.expr(argument)? {
                value if needs_no_copy(&value) => value,
                value => self.roll_once(parameter.name, value, argument.span, &mut stmts),
            }));
            if stmts[before..].iter().any(|stmt| stmt.facts().rolls) {
                rolled.push(parameter.name);
            }
        }
        Ok(self.expand(index, values, rolled, span)?.after(stmts, span))
    }

    /// Notes it if a plain parameter that was given dice stands where it should roll again.
    pub(super) fn note_rolled_parameter(&mut self, used: &Ast) {
        let name = self.text(used.without_parentheses().span);
        let Some(&parameter) =
            self.scope.rolled_parameters.iter().find(|it| self.text(**it) == name)
        else {
            return;
        };
        let source = self.sources.source_of(parameter);
        let (before, after) = source.text().split_at(source.range(parameter).start);
        let is_short =
            !source.text().trim().contains('\n') && source.text().len() <= LONGEST_QUOTED;
        let mended = if is_short { format!("{before}def {after}") } else { format!("def {name}") };
        self.notes.insert(format!(
            "`{name}` is rolled once, so its uses are all equal; to roll it at each use, write `{}`",
            mended.trim()
        ));
    }

    /// The same, if one stands twice among some items.
    pub(super) fn note_repeated_parameter(&mut self, items: impl IntoIterator<Item = &'a Ast>) {
        if self.scope.rolled_parameters.is_empty() {
            return;
        }
        let mut seen = FxHashSet::default();
        for item in items {
            if !seen.insert(self.text(item.span)) {
                self.note_rolled_parameter(item);
            }
        }
    }

    /// Runs `check` with only the names that a `def` sees.
    pub(super) fn within_def<T>(
        &mut self,
        index: usize,
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let inner = Scope { defs: index, is_def: true, ..Scope::default() };
        self.callers.push(std::mem::replace(&mut self.scope, inner));
        let checked = self.deeper(span, check);
        self.scope = self.callers.pop().expect("it was pushed above");
        checked
    }

    /// Checks a `def`'s body with its parameters bound to `values`. Those in `rolled` were given dice.
    fn expand(
        &mut self,
        index: usize,
        values: Vec<Binding<'a>>,
        rolled: Vec<Span>,
        span: Span,
    ) -> Result<Checked> {
        let Definition { parameters, body, ref shared, .. } = self.defs.list[index];
        if let Some(shared) = shared.clone() {
            // Expressions share their nodes, but a pool is copied, with every range that `of` repeats.
            if let Checked::Pool(dice) = &shared {
                self.visited += u64::from(dice.pool.facts().size);
                self.defs.limit_size(self.visited, span)?;
            }
            return Ok(shared);
        }
        let checked = self.within_def(index, span, |checker| {
            checker.scope.rolled_parameters = rolled;
            for (parameter, value) in parameters.iter().zip(values) {
                checker.declare(parameter.name, value)?;
            }
            match body {
                Body::Written(ast) => checker.expr(ast),
                Body::Set(block) => checker.block_value(as_one_value(block)?),
            }
        })?;
        // Two uses of a value with a prelude may be alive at once, and need slots of their own.
        let has_prelude = match &checked {
            Checked::Pool(pool) => !pool.prelude.is_empty(),
            Checked::Compound(compound) => !compound.prelude.is_empty(),
            Checked::Scalar(..) | Checked::Total(..) => false,
        };
        if parameters.is_empty() && !has_prelude {
            self.defs.list[index].shared = Some(checked.clone());
        }
        Ok(checked)
    }

    /// The fault of using a `def` or a variable that exists, but not for this part of the program.
    pub(super) fn out_of_reach(&self, span: Span) -> Option<Fault> {
        let name = self.text(span);
        let inside = self.scope.is_def.then(|| &self.defs.list[self.scope.defs]);
        if inside.is_some_and(|def| def.name == name) {
            return Some(Fault::name(span, format!("`{name}` cannot use itself")).help(
                "a `def` has no recursion; to repeat, use `while` or `repeat { ... } until`",
            ));
        }
        if self.defs.by_name.contains_key(name) {
            let fault = Fault::name(span, format!("`{name}` is used before its `def`"));
            return Some(fault.help("move the `def` up; two `def`s cannot use each other"));
        }
        let def = inside.filter(|_| self.defs.variables.contains(name))?;
        let own = def.parameters.iter().map(|parameter| self.text(parameter.name));
        let header = format!("{}({})", def.name, Vec::from_iter(own.chain([name])).join(", "));
        let fault = Fault::name(span, format!("a `def` cannot reach the variable `{name}`"));
        Some(
            fault
                .help(format!("pass it in, as in `def {header}`, and use the value that it gives")),
        )
    }

    fn unknown_name(&self, span: Span) -> Fault {
        let name = self.text(span);
        let fault = Fault::name(span, format!("unknown name `{name}`"));
        if let Some(fault) = self.out_of_reach(span) {
            return fault;
        }
        if let Some(BuiltIn { usage, .. }) = BuiltIn::find(name) {
            return fault.help(format!("the function is written `{usage}`"));
        }
        if let Some(at) =
            name.rfind(['d', 'D']).filter(|&at| at > 0 && starts_with_die(&name[at..]))
        {
            let (count, die) = name.split_at(at);
            return fault
                .rewrite(format!("for `{count}` dice"), span, format!("({count}){die}"))
                .otherwise("a computed count goes in parentheses");
        }
        let fault = self.suggest(span, fault);
        if self.declared.contains(name) {
            return fault.help(format!(
                "a variable ends with its block, so declare `var {name}` before the block"
            ));
        }
        if matches!(name, "break" | "continue" | "return") {
            return fault.help("a loop ends only by its test: `repeat { ... } until condition`");
        }
        let setting = Change::Set { name: name.to_owned(), value: "3".to_owned() };
        fault
            .help(format!("give it a value with `def {name} = 3`"))
            .hint("or, to leave the program as it is", setting)
    }

    /// Adds the visible name that the one at `span` is closest to.
    pub(super) fn suggest(&self, span: Span, fault: Fault) -> Fault {
        let defs = self.defs.list[..self.scope.defs].iter().map(|def| def.name);
        let visible = self
            .scope
            .order
            .iter()
            .copied()
            .chain(defs)
            .chain(BUILT_INS.iter().map(|it| it.name()));
        match closest(self.text(span), visible) {
            Some(other) => fault
                .rewrite(format!("if you meant `{other}`"), span, other)
                .otherwise(format!("did you mean `{other}`?")),
            None => fault,
        }
    }
}

/// A `def` cannot change the caller's variables, so it needs no copy of one.
fn needs_no_copy(argument: &Checked) -> bool {
    let is_plain = |expr: &Expr| matches!(expr.kind, Kind::Var(_) | Kind::Const(_));
    match argument {
        Checked::Scalar(expr, _) | Checked::Total(expr, ..) => is_plain(expr),
        Checked::Pool(dice) => dice.prelude.is_empty() && matches!(dice.pool, Pool::Var(_)),
        Checked::Compound(it) => it.prelude.is_empty() && it.cells.iter().all(|it| is_plain(&it.0)),
    }
}

pub(super) fn wrong_arguments(span: Span, name: &str, given: usize, usage: &str) -> Fault {
    let plural = if given == 1 { "" } else { "s" };
    Fault::mismatch(span, format!("`{name}` does not take {given} argument{plural}"))
        .help(format!("write `{usage}`"))
}

/// A setting is parsed as a program, but stands where a block does.
fn as_one_value(setting: &Block) -> Result<&Block> {
    for statement in &setting.statements {
        let (span, what) = match statement {
            Statement::Def(def) => (def.name, "a `def`"),
            Statement::Output { keyword, .. } => (*keyword, "an output"),
            Statement::Goal { keyword, .. } => (*keyword, "a goal"),
            _ => continue,
        };
        return Err(Fault::syntax(span, format!("a setting is one value, and cannot hold {what}"))
            .help(
                "give it just an expression, such as `d8 + 2`, and put the rest in the program",
            ));
    }
    if !setting.has_value() {
        return Err(Fault::syntax(setting.span, "a setting needs a value, such as `3` or `d8`"));
    }
    Ok(setting)
}
