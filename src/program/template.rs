//! A parsed program that still takes settings.

use std::fmt;
use std::sync::Arc;

use super::argument::Argument;
use super::handle::{AnyDice, Language, Program};
use super::import::{Import, Importer};
use crate::base::error::{Error, ErrorKind, printable};
use crate::base::fault::Fault;
use crate::base::hint::{Change, Dialect};
use crate::base::limits::Limits;
use crate::lang::check::{self, Input, MOST_NODES, Setting};
use crate::lang::compiled::Compiled;
use crate::lang::normalize::normalize_line_ends;
use crate::lang::source::{Origin, Source, Sources};
use crate::lang::syntax::ast::{Def, Script, Statement};
use crate::lang::syntax::parser;
use crate::{anydice, diagnose};

const MAX_TEXT: usize = 16 << 20;

/// A parsed program whose `def`s can still be replaced or supplied, as `--set` does.
///
/// ```
/// let pool = astragal::Template::parse("(n)d6kh1")?;
/// let best_of_two = pool.with(&[("n", "2")])?;
/// assert_eq!(best_of_two.odds()?[0].probability(6).to_string(), "11/36");
/// # Ok::<(), astragal::Error>(())
/// ```
pub struct Template {
    pub(crate) parsed: Parsed,
    pub(crate) sources: Sources,
    /// The name of its file or game.
    pub(crate) name: Option<String>,
    /// The share of the usual limits on size that it may take.
    share: f64,
}

pub(crate) enum Parsed {
    Astragal(Script),
    AnyDice(Arc<anydice::ast::Script>),
}

impl Template {
    /// Parses a program without checking its names and types.
    ///
    /// # Errors
    ///
    /// If the text is not in the dice language, is ambiguous, or is past a limit.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::read(Sources::default(), None, text, 1.0)
    }

    /// Like [`parse`](Self::parse), but a budget below 1 shrinks the limits on the length of the
    /// text and on what its `def`s expand to. They then hold for its settings too. AnyDice's
    /// language needs no such limit: it is parsed in one pass, and all else counts when it is solved.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_within(text: &str, limits: &Limits) -> Result<Self, Error> {
        Self::read(Sources::default(), None, text, limits.budget.clamp(0.0, 1.0))
    }

    /// Like [`parse`](Self::parse), with a file name for errors to show.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_named(file_name: &str, text: &str) -> Result<Self, Error> {
        Self::read(Sources::default(), Some(file_name.to_owned()), text, 1.0)
    }

    /// Parses a program in any dialect, with the name of its file if it has one.
    ///
    /// ```
    /// use astragal::study::{Runner, Study};
    /// use astragal::{Dialect, Template};
    ///
    /// let text = r#"loop N over {2..3} { output [highest 1 of Nd6] named "best of [N]" }"#;
    /// let study = Study::new(&[Template::parse_in(Dialect::AnyDice, None, text)?], &[])?;
    /// let results = Runner::new().odds(&study)?;
    /// let entry = &results.entries()[0];
    /// assert_eq!(entry.output().name(), "best of 2");
    /// assert_eq!(entry.odds().unwrap().probability(6).to_string(), "11/36");
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_in(dialect: Dialect, file_name: Option<&str>, text: &str) -> Result<Self, Error> {
        let (mut sources, name) = (Sources::default(), file_name.map(str::to_owned));
        if dialect == Dialect::Astragal {
            return Self::read(sources, name, text, 1.0);
        }
        limit_length(text, 1.0).map_err(|fault| sources.explain(&fault))?;
        let parsed = anydice::parser::parse(
            sources.add_normalized(Origin::Program(name.clone()), normalize_line_ends(text)),
        );
        let explain = |fault| match (
            sources.explain(&fault),
            Self::parse(text).and_then(|it| it.with(&[])),
        ) {
            (error, Ok(_)) => error.with_hint(
                "if this is not AnyDice's language",
                [Change::Dialect(Dialect::Astragal)],
            ),
            (error, Err(_)) => error,
        };
        let parsed = Parsed::AnyDice(Arc::new(parsed.map_err(explain)?));
        Ok(Self { parsed, sources, name, share: 1.0 })
    }

    /// Parses a text that follows those in `sources`.
    pub(crate) fn read(
        mut sources: Sources,
        name: Option<String>,
        text: &str,
        share: f64,
    ) -> Result<Self, Error> {
        limit_length(text, share).map_err(|fault| sources.explain(&fault))?;
        let source = sources.add(Origin::Program(name.clone()), text).clone();
        let explain = |fault| {
            let error = diagnose::explain(&sources, &fault, &source, &[], &[], most_nodes(share));
            // AnyDice's comments and names may hold characters that this language replaces.
            let mut typed = Sources::default();
            let typed = typed.add_normalized(Origin::Program(None), normalize_line_ends(text));
            if anydice::parser::parse(typed).is_ok() { with_anydice_hint(error) } else { error }
        };
        let parsed = Parsed::Astragal(parser::parse(&source).map_err(explain)?);
        Ok(Self { parsed, sources, name, share })
    }

    /// Puts the `def`s of other files in the place of each `import`. The library reads no file by
    /// itself, so without this a program with `import` is refused. `find` is given the name of the
    /// file that imports, if it has one, and the path as it is written. It gives the file, or the
    /// reason why not.
    ///
    /// ```
    /// use astragal::{Import, Template};
    ///
    /// let attack = Template::parse(r#"import "weapons"; sword + 1"#)?.with_imports(|_, path| {
    ///     match path {
    ///         "weapons" => Ok(Import { name: path.into(), text: "def sword = d8".into() }),
    ///         _ => Err(format!("there is no {path}")),
    ///     }
    /// })?;
    /// assert_eq!(attack.with(&[])?.odds()?[0].mean(), Some(5.5));
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a file is not found or cannot be parsed, or the imports go in a circle.
    pub fn with_imports(
        mut self,
        mut find: impl FnMut(Option<&str>, &str) -> Result<Import, String>,
    ) -> Result<Self, Error> {
        let Parsed::Astragal(script) = &mut self.parsed else { return Ok(self) };
        let own_length = self.sources.source_of(script.body.span).text().len();
        let room = most_text(self.share).saturating_sub(own_length);
        let statements = std::mem::take(&mut script.body.statements);
        let resolved = Importer::new(&mut self.sources, &mut find, room)
            .resolve(self.name.as_deref(), statements);
        script.body.statements = resolved.map_err(|fault| self.sources.explain(&fault))?;
        Ok(self)
    }

    /// `None` for an AnyDice program.
    fn script(&self) -> Option<&Script> {
        if let Parsed::Astragal(script) = &self.parsed { Some(script) } else { None }
    }

    /// Fails if the text is also an AnyDice program, and means something else there. For a front
    /// end that can ask which language was meant; others show the program's [note](Program::notes).
    ///
    /// # Errors
    ///
    /// An [`Ambiguous`](ErrorKind::Ambiguous) one, with a hint for each language.
    pub fn require_one_language(&self) -> Result<(), Error> {
        let Some(script) = self.script() else { return Ok(()) };
        let source = self.sources.source_of(script.body.span);
        let Some(difference) = diagnose::anydice_difference(source) else { return Ok(()) };
        let fault = Fault::ambiguous(difference.span, "is this Astragal's language, or AnyDice's?")
            .help(format!("AnyDice would {}", difference.what))
            .hint("if you wrote it for Astragal", Change::Dialect(Dialect::Astragal));
        Err(with_anydice_hint(self.sources.explain(&fault)))
    }

    /// Whether any expression of the program spells this name.
    pub fn mentions(&self, name: &str) -> bool {
        let in_defs = self.defs().flat_map(|def| &def.footprint.mentions);
        let outside = self.script().into_iter().flat_map(|script| &script.footprint.mentions);
        outside.chain(in_defs).any(|&span| self.sources.text(span) == name)
    }

    /// The name and the whole text of each `def`, in order.
    pub fn definitions(&self) -> impl Iterator<Item = (&str, String)> {
        self.defs().map(|def| {
            (self.sources.text(def.name), format!("def {}", self.sources.text(def.span)))
        })
    }

    /// The name and the value of each `def` that has no parameters and fits on a line: the ones
    /// that invite a setting.
    ///
    /// ```
    /// let attack = astragal::Template::parse("def bonus=5; def hit(n) = d20 + n; hit(bonus)")?;
    /// assert_eq!(attack.defaults().collect::<Vec<_>>(), [("bonus", "5")]);
    /// # Ok::<(), astragal::Error>(())
    /// ```
    pub fn defaults(&self) -> impl Iterator<Item = (&str, &str)> {
        let plain = self.defs().filter(|def| def.parameters.is_empty());
        let pairs =
            plain.map(|def| (self.sources.text(def.name), self.sources.text(def.body.span)));
        pairs.filter(|(_, value)| !value.contains('\n') && !value.starts_with('{'))
    }

    /// Whether the program has an output, as opposed to `def`s alone.
    pub fn has_output(&self) -> bool {
        let Some(Script { body, .. }) = self.script() else { return true };
        body.has_value()
            || body.statements.iter().any(|statement| {
                matches!(statement, Statement::Output { .. } | Statement::Goal { .. })
            })
    }

    pub(crate) fn defs(&self) -> impl Iterator<Item = &Arc<Def>> {
        let statements = self.script().into_iter().flat_map(|script| &script.body.statements);
        statements.filter_map(|statement| match statement {
            Statement::Def(def) => Some(def),
            _ => None,
        })
    }

    /// Checks the program. Each setting is a name and some source text: it replaces a `def`
    /// without parameters, or supplies one that the program uses and does not define.
    ///
    /// # Errors
    ///
    /// If the program or a setting is not valid, or the program never uses a setting.
    pub fn with(&self, settings: &[(&str, &str)]) -> Result<Program, Error> {
        let source = |&(name, text): &(_, &str)| (name, Argument::Source(text.to_owned()));
        self.bind(&settings.iter().map(source).collect::<Vec<_>>())
    }

    /// Like [`with`](Self::with), for values that need not be written as text.
    ///
    /// ```
    /// use astragal::{Die, Template};
    ///
    /// let loaded = Die::weighted(&[1.0, 3.0])?;
    /// let sum = Template::parse("n of a")?.bind(&[("n", 2.into()), ("a", loaded.into())])?;
    /// assert_eq!(sum.odds()?[0].probability(4).to_string(), "9/16");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`with`](Self::with).
    pub fn bind(&self, settings: &[(&str, Argument)]) -> Result<Program, Error> {
        let mut sources = self.sources.clone();
        let script = match (&self.parsed, settings) {
            (Parsed::Astragal(script), _) => script,
            (Parsed::AnyDice(script), []) => {
                let (script, outputs, notes) = (Arc::clone(script), Vec::new(), Vec::new());
                let anydice = AnyDice { script, sources, outputs, notes };
                return Ok(Program(Language::AnyDice(Arc::new(anydice))));
            }
            (Parsed::AnyDice(_), [(name, _), ..]) => {
                let error = Error::plain(ErrorKind::Name, "an AnyDice program takes no settings");
                let help =
                    format!("give the value in the program, as in `{}: 3`", name.to_uppercase());
                return Err(error.with_help(help));
            }
        };
        let source = self.sources.source_of(script.body.span);
        let checked = self.check(script, settings, &mut sources);
        let mut program =
            checked.map_err(|fault| self.explain(&sources, &fault, source, settings))?;
        program.notes.extend(diagnose::notes(source.text()));
        if let Some(difference) = diagnose::anydice_difference(source) {
            let what = printable(&difference.what);
            program
                .notes
                .push(format!("AnyDice would {what}; for that, use the dialect `anydice`"));
        }
        Ok(Program::new(Arc::new(program)))
    }

    /// Adds the texts of the settings to `sources`.
    fn check(
        &self,
        script: &Script,
        settings: &[(&str, Argument)],
        sources: &mut Sources,
    ) -> Result<Compiled, Fault> {
        let mut parsed = Vec::new();
        for (name, argument) in settings {
            if let Argument::Source(text) | Argument::Text(text) = argument {
                limit_length(text, self.share)?;
            }
            parsed.push(Setting { name, script: argument.to_script(name, sources)? });
        }
        check::check(Input {
            script,
            settings: &parsed,
            rules: &[],
            sources,
            most_nodes: most_nodes(self.share),
        })
    }

    /// The error for a fault in `source`, which may only be in the wrong dialect.
    fn explain(
        &self,
        sources: &Sources,
        fault: &Fault,
        source: &Source,
        settings: &[(&str, Argument)],
    ) -> Error {
        let texts: Vec<String> = settings.iter().map(|(_, argument)| argument.stand_in()).collect();
        let settings: Vec<_> =
            settings.iter().zip(&texts).map(|((name, _), text)| (*name, &**text)).collect();
        let is_imported =
            |def: &&Arc<Def>| matches!(sources.source_of(def.name).origin, Origin::Imported(_));
        let imported: Vec<Arc<Def>> = self.defs().filter(is_imported).cloned().collect();
        let error =
            diagnose::explain(sources, fault, source, &settings, &imported, most_nodes(self.share));
        let is_anydice =
            anydice::parser::parse(source).is_ok_and(|script| !script.has_unset_variable);
        if is_anydice { with_anydice_hint(error) } else { error }
    }
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Template").field("name", &self.name).finish_non_exhaustive()
    }
}

fn with_anydice_hint(error: Error) -> Error {
    error.with_hint("if this is an AnyDice program", [Change::Dialect(Dialect::AnyDice)])
}

fn most_nodes(share: f64) -> u64 {
    (share * MOST_NODES as f64).round() as u64
}

fn most_text(share: f64) -> usize {
    (share * MAX_TEXT as f64) as usize
}

fn limit_length(text: &str, share: f64) -> Result<(), Fault> {
    let most = most_text(share);
    if text.len() <= most {
        return Ok(());
    }
    let most = if most == MAX_TEXT { "16 MiB".to_owned() } else { format!("{most} bytes") };
    let fault = Fault::limit(format!("a program can be at most {most} of text"));
    Err(fault.help("shorten what repeats with `def`, `of` or a loop"))
}
