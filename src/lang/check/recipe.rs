//! `def`s and settings, and the lookup of names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::typed::{Checked, CheckedPool};
use super::{Binding, Checker, Input, Scope, Setting};
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, Span};
use crate::base::hint::Change;
use crate::base::words::{closest, grouped};
use crate::lang::built_ins::{BUILT_INS, BuiltIn};
use crate::lang::ir::{Expr, Kind, Pool, Stmt};
use crate::lang::source::Sources;
use crate::lang::syntax::ast::{Ast, Block, Def, Footprint, Statement};
use crate::lang::syntax::scanner::starts_with_die;

struct Recipe<'a> {
    name: &'a str,
    parameters: &'a [Span],
    body: Body<'a>,
    /// Its size once the recipes in it are expanded.
    nodes: u64,
    /// The checked body, where all uses can share it.
    shared: Option<Checked>,
    used: bool,
}

#[derive(Clone, Copy)]
enum Body<'a> {
    Written(&'a Ast),
    Set(&'a Block),
}

/// All recipes in order: first those that settings supply, then the program's `def`s.
/// Each sees only the ones before it.
pub(crate) struct Recipes<'a> {
    list: Vec<Recipe<'a>>,
    by_name: FxHashMap<&'a str, usize>,
    supplied: usize,
    /// The program's outermost variables, which no recipe sees.
    variables: FxHashSet<&'a str>,
    most_nodes: u64,
}

impl<'a> Recipes<'a> {
    pub fn new(Input { script, settings, sources, most_nodes }: Input<'a>) -> Result<Self> {
        let declared = script.body.statements.iter().filter_map(|statement| match statement {
            Statement::Declare(declaration) => Some(sources.text(declaration.name)),
            _ => None,
        });
        let (by_name, variables) = (FxHashMap::default(), declared.collect());
        let mut recipes = Self { list: Vec::new(), by_name, supplied: 0, variables, most_nodes };
        let defs = script.body.statements.iter().filter_map(|statement| match statement {
            Statement::Def(def) => Some((sources.text(def.name), &**def)),
            _ => None,
        });
        let mut by_name = FxHashMap::default();
        for setting in settings {
            if by_name.insert(setting.name, setting).is_some() {
                let fault = Fault::new(ErrorKind::Name, format!("`{}` is set twice", setting.name));
                let sweep = Change::Set { name: setting.name.to_owned(), value: "1..5".to_owned() };
                return Err(fault.hint("to try several values in place of these", sweep));
            }
        }
        let mut supplied: Vec<_> =
            settings.iter().filter(|s| defs.clone().all(|(name, _)| name != s.name)).collect();
        // Plain values go first, so that other settings can use them in any order.
        supplied.sort_by_key(|setting| !setting.script.footprint.mentions.is_empty());
        for Setting { name, script } in supplied {
            recipes.add(name, &[], Body::Set(&script.body), &script.footprint, sources)?;
        }
        recipes.supplied = recipes.list.len();
        for (name, def) in defs {
            let (body, footprint) = match by_name.get(name) {
                Some(_) if !def.parameters.is_empty() => {
                    let fault = Fault::name(
                        def.name,
                        format!("`{name}` has parameters, so it cannot be set"),
                    );
                    return Err(
                        fault.help("move what you want to vary into a `def` without parameters")
                    );
                }
                Some(setting) => (Body::Set(&setting.script.body), &setting.script.footprint),
                None => (Body::Written(&def.body), &def.footprint),
            };
            recipes.add(name, &def.parameters, body, footprint, sources)?;
        }
        recipes.limit_size(recipes.expanded(&script.footprint, sources), script.body.span)?;
        Ok(recipes)
    }

    fn add(
        &mut self,
        name: &'a str,
        parameters: &'a [Span],
        body: Body<'a>,
        footprint: &Footprint,
        sources: &Sources,
    ) -> Result<()> {
        let nodes = self.expanded(footprint, sources);
        self.limit_size(nodes, body.span())?;
        self.by_name.entry(name).or_insert(self.list.len());
        self.list.push(Recipe { name, parameters, body, nodes, shared: None, used: false });
        Ok(())
    }

    pub fn limit_size(&self, nodes: u64, span: Span) -> Result<()> {
        if nodes <= self.most_nodes {
            return Ok(());
        }
        let most = grouped(self.most_nodes);
        let message =
            format!("the program has more than {most} nodes once its `def`s are expanded");
        Err(Fault::limit(message)
            .at(span)
            .help("`2 of x` takes no more room than `x`, unlike `x + x`"))
    }

    fn expanded(&self, footprint: &Footprint, sources: &Sources) -> u64 {
        let recipes =
            footprint.mentions.iter().filter_map(|&span| self.by_name.get(sources.text(span)));
        footprint.nodes + recipes.map(|&index| self.list[index].nodes).sum::<u64>()
    }

    /// The size of the main program and of every recipe, since even unused ones are checked.
    pub fn size_with(&self, main: &Footprint, sources: &Sources) -> u64 {
        self.expanded(main, sources) + self.list.iter().map(|recipe| recipe.nodes).sum::<u64>()
    }

    pub fn supplied(&self) -> usize {
        self.supplied
    }

    /// The index of the recipe with this name, if it is among the first `visible`.
    pub fn find(&self, name: &str, visible: usize) -> Option<usize> {
        self.by_name.get(name).copied().filter(|&index| index < visible)
    }

    /// Whether one of the program's own visible `def`s has this name.
    pub fn defines(&self, name: &str, visible: usize) -> bool {
        self.find(name, visible).is_some_and(|index| index >= self.supplied)
    }
}

impl Body<'_> {
    fn span(self) -> Span {
        match self {
            Self::Written(ast) => ast.span,
            Self::Set(block) => block.span,
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn define(&mut self, def: &'a Def) -> Result<()> {
        self.require_new(def.name)?;
        if def.parameters.is_empty() {
            self.expand(self.scope.recipes, Vec::new(), def.name)?;
        }
        self.scope.recipes += 1;
        Ok(())
    }

    /// Refuses settings that did nothing, and looks for misspelt names in `def`s that nothing used.
    pub(super) fn finish_recipes(&mut self) -> Result<()> {
        for index in (0..self.recipes.list.len()).rev() {
            let Recipe { name, parameters, body, used, .. } = self.recipes.list[index];
            if used {
                continue;
            }
            if let Body::Set(_) = body {
                let fault = Fault::new(
                    ErrorKind::Name,
                    format!("`{name}` is set, but the program never uses it"),
                );
                let settable = self.recipes.list[self.recipes.supplied..]
                    .iter()
                    .filter(|r| r.parameters.is_empty());
                let names: Vec<&str> =
                    settable.map(|recipe| recipe.name).filter(|other| *other != name).collect();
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
            let stand_in = |_| CheckedPool::new(Pool::Union(Vec::new()), false);
            match self.expand(
                index,
                parameters.iter().map(stand_in).map(Checked::from).collect(),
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
        match (self.scope.bindings.get(name), self.recipes.find(name, self.scope.recipes)) {
            (Some(Binding::Fixed(checked)), _) => Ok(checked.clone()),
            (Some(&Binding::Mutable(slot, ty)), _) => {
                Ok(Checked::Scalar(Expr::var(slot, span), ty))
            }
            (Some(Binding::Pool(variable)), _) => {
                Ok(CheckedPool::new(Pool::Var(variable.slot), variable.is_text).into())
            }
            (None, Some(index)) => self.use_recipe(index, &[], span),
            (None, None) => Err(self.unknown_name(span)),
        }
    }

    pub(super) fn is_known(&self, name: &str) -> bool {
        self.scope.bindings.contains_key(name) || self.recipes.by_name.contains_key(name)
    }

    pub(super) fn use_recipe(
        &mut self,
        index: usize,
        arguments: &'a [Ast],
        span: Span,
    ) -> Result<Checked> {
        let Recipe { name, parameters, .. } = self.recipes.list[index];
        if arguments.len() != parameters.len() {
            let names: Vec<&str> =
                parameters.iter().map(|&parameter| self.text(parameter)).collect();
            let usage = if names.is_empty() {
                name.to_owned()
            } else {
                format!("{name}({})", names.join(", "))
            };
            return Err(wrong_arguments(span, name, arguments.len(), &usage));
        }
        self.recipes.list[index].used = true;
        let mut stmts: Vec<Stmt> = Vec::new();
        let mut values = Vec::new();
        for (argument, &parameter) in arguments.iter().zip(parameters) {
            values.push(match self.expr(argument)? {
                // A recipe cannot change the caller's variables, so it needs no copy of one.
                Checked::Scalar(expr, ty) if matches!(expr.kind, Kind::Var(_)) => {
                    Checked::Scalar(expr, ty)
                }
                Checked::Pool(dice)
                    if dice.prelude.is_empty() && matches!(dice.pool, Pool::Var(_)) =>
                {
                    Checked::Pool(dice)
                }
                value => self.roll_once(parameter, value, argument.span, &mut stmts),
            });
        }
        Ok(self.expand(index, values, span)?.after(stmts, span))
    }

    /// Checks a recipe's body with its parameters bound to `values`.
    fn expand(&mut self, index: usize, values: Vec<Checked>, span: Span) -> Result<Checked> {
        let Recipe { parameters, body, ref shared, .. } = self.recipes.list[index];
        if let Some(shared) = shared {
            return Ok(shared.clone());
        }
        let inner = Scope { recipes: index, is_def: true, ..Scope::default() };
        let outer = std::mem::replace(&mut self.scope, inner);
        let checked = self.deeper(span, |checker| {
            for (&parameter, value) in parameters.iter().zip(values) {
                checker.declare(parameter, Binding::Fixed(value))?;
            }
            match body {
                Body::Written(ast) => checker.expr(ast),
                Body::Set(block) if block.has_value() => checker.block_value(block),
                Body::Set(block) => {
                    Err(Fault::syntax(block.span, "a setting needs a value, such as `3` or `d8`"))
                }
            }
        });
        self.scope = outer;
        let checked = checked?;
        // Two uses of a pool with a prelude may be alive at once, and need slots of their own.
        if parameters.is_empty()
            && !matches!(&checked, Checked::Pool(pool) if !pool.prelude.is_empty())
        {
            self.recipes.list[index].shared = Some(checked.clone());
        }
        Ok(checked)
    }

    /// The fault of using a `def` or a variable that exists, but not for this part of the program.
    pub(super) fn out_of_reach(&self, span: Span) -> Option<Fault> {
        let name = self.text(span);
        let inside = self.scope.is_def.then(|| &self.recipes.list[self.scope.recipes]);
        if inside.is_some_and(|def| def.name == name) {
            return Some(Fault::name(span, format!("`{name}` cannot use itself")).help(
                "a `def` has no recursion; to repeat, use `while` or `repeat { ... } until`",
            ));
        }
        if self.recipes.by_name.contains_key(name) {
            let fault = Fault::name(span, format!("`{name}` is used before its `def`"));
            return Some(fault.help("move the `def` up; two `def`s cannot use each other"));
        }
        let def = inside.filter(|_| self.recipes.variables.contains(name))?;
        let own = def.parameters.iter().map(|&parameter| self.text(parameter));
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
        let recipes = self.recipes.list[..self.scope.recipes].iter().map(|recipe| recipe.name);
        let visible = self
            .scope
            .order
            .iter()
            .copied()
            .chain(recipes)
            .chain(BUILT_INS.iter().map(|it| it.name()));
        match closest(self.text(span), visible) {
            Some(other) => fault
                .rewrite(format!("if you meant `{other}`"), span, other)
                .otherwise(format!("did you mean `{other}`?")),
            None => fault,
        }
    }
}

pub(super) fn wrong_arguments(span: Span, name: &str, given: usize, usage: &str) -> Fault {
    let plural = if given == 1 { "" } else { "s" };
    Fault::mismatch(span, format!("`{name}` does not take {given} argument{plural}"))
        .help(format!("write `{usage}`"))
}
