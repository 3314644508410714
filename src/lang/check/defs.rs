//! A program's `def`s, with the settings that replace or supply them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::typed::Checked;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, Span};
use crate::base::hint::Change;
use crate::base::words::grouped;
use crate::lang::source::Sources;
use crate::lang::syntax::ast::{Ast, Block, Footprint, Parameter, Script, Statement};

pub(crate) struct Definition<'a> {
    pub name: &'a str,
    pub parameters: &'a [Parameter],
    pub body: Body<'a>,
    /// Its size once the `def`s in it are expanded.
    nodes: u64,
    /// The checked body, where all uses can share it.
    pub shared: Option<Checked>,
    pub used: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Body<'a> {
    Written(&'a Ast),
    Set(&'a Block),
}

/// All `def`s in order: first those that settings supply, then the program's `def`s.
/// Each sees only the ones before it.
pub(crate) struct Defs<'a> {
    pub list: Vec<Definition<'a>>,
    pub by_name: FxHashMap<&'a str, usize>,
    pub supplied: usize,
    /// The program's outermost variables, which no `def` sees.
    pub variables: FxHashSet<&'a str>,
    most_nodes: u64,
}

impl<'a> Defs<'a> {
    pub fn new(Input { script, settings, rules, sources, most_nodes }: Input<'a>) -> Result<Self> {
        let declared = script.body.statements.iter().filter_map(|statement| match statement {
            Statement::Declare(declaration) => Some(sources.text(declaration.name)),
            _ => None,
        });
        let (by_name, variables) = (FxHashMap::default(), declared.collect());
        let mut defs = Self { list: Vec::new(), by_name, supplied: 0, variables, most_nodes };
        let written = script.body.statements.iter().filter_map(|statement| match statement {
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
            settings.iter().filter(|s| written.clone().all(|(name, _)| name != s.name)).collect();
        // Plain values go first, so that other settings can use them in any order.
        supplied.sort_by_key(|setting| !setting.script.footprint.mentions.is_empty());
        for Setting { name, script } in supplied {
            defs.add(name, &[], Body::Set(&script.body), &script.footprint, sources)?;
        }
        defs.supplied = defs.list.len();
        for (name, def) in written {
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
            defs.add(name, &def.parameters, body, footprint, sources)?;
        }
        for script in rules.iter().map(|rule| &rule.script).chain([script]) {
            defs.limit_size(defs.expanded(&script.footprint, sources), script.body.span)?;
        }
        Ok(defs)
    }

    fn add(
        &mut self,
        name: &'a str,
        parameters: &'a [Parameter],
        body: Body<'a>,
        footprint: &Footprint,
        sources: &Sources,
    ) -> Result<()> {
        let nodes = self.expanded(footprint, sources);
        self.limit_size(nodes, body.span())?;
        self.by_name.entry(name).or_insert(self.list.len());
        self.list.push(Definition { name, parameters, body, nodes, shared: None, used: false });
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
        let defs =
            footprint.mentions.iter().filter_map(|&span| self.by_name.get(sources.text(span)));
        footprint.nodes + defs.map(|&index| self.list[index].nodes).sum::<u64>()
    }

    /// The size of the main program and of every `def`, since even unused ones are checked.
    pub fn size_with(&self, main: &Footprint, sources: &Sources) -> u64 {
        self.expanded(main, sources) + self.list.iter().map(|def| def.nodes).sum::<u64>()
    }

    pub fn supplied(&self) -> usize {
        self.supplied
    }

    /// The index of the `def` with this name, if it is among the first `visible`.
    pub fn find(&self, name: &str, visible: usize) -> Option<usize> {
        self.by_name.get(name).copied().filter(|&index| index < visible)
    }

    /// Whether one of the program's own visible `def`s has this name.
    pub fn defines(&self, name: &str, visible: usize) -> bool {
        self.find(name, visible).is_some_and(|index| index >= self.supplied)
    }
}

impl Body<'_> {
    pub(crate) fn span(self) -> Span {
        match self {
            Self::Written(ast) => ast.span,
            Self::Set(block) => block.span,
        }
    }
}

pub(crate) struct Setting<'a> {
    pub name: &'a str,
    pub script: Script,
}

/// What the checker is given.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub script: &'a Script,
    pub settings: &'a [Setting<'a>],
    /// Each has the name of a choice, and gives the option to take.
    pub rules: &'a [Setting<'a>],
    pub sources: &'a Sources,
    /// How large the program may be, once its `def`s are expanded.
    pub most_nodes: u64,
}
