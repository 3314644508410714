//! A parsed program that still takes settings.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::base::error::{Error, ErrorKind, printable};
use crate::base::fault::{Fault, Span};
use crate::base::hint::{Change, Dialect};
use crate::lang::check::{self, Setting};
use crate::lang::compiled::Program;
use crate::lang::normalize::normalize_line_ends;
use crate::lang::source::{Origin, Source, Sources};
use crate::lang::syntax::ast::{Block, Def, Footprint, Script, Statement};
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
    pub(crate) script: Script,
    pub(crate) sources: Sources,
    /// The name of its file or game.
    pub(crate) name: Option<String>,
    /// For that dialect. `script` is then empty.
    anydice: Option<Arc<anydice::ast::Script>>,
}

impl Template {
    /// Parses a program without checking its names and types.
    ///
    /// # Errors
    ///
    /// If the text is not in the dice language, is ambiguous, or is past a limit.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::read(Sources::default(), None, text)
    }

    /// Like [`parse`](Self::parse), with a file name for errors to show.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_named(file_name: &str, text: &str) -> Result<Self, Error> {
        Self::read(Sources::default(), Some(file_name.to_owned()), text)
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
            return Self::read(sources, name, text);
        }
        limit_length(text).map_err(|fault| sources.explain(&fault))?;
        let parsed = anydice::parser::parse(
            sources.add_normalized(Origin::Program(name.clone()), normalize_line_ends(text)),
        );
        let explain = |fault| match (sources.explain(&fault), Program::parse(text)) {
            (error, Ok(_)) => error.with_hint(
                "if this is not AnyDice's language",
                [Change::Dialect(Dialect::Astragal)],
            ),
            (error, Err(_)) => error,
        };
        let anydice = Some(Arc::new(parsed.map_err(explain)?));
        let body = Block { statements: Vec::new(), span: Span::default() };
        Ok(Self {
            script: Script { body, footprint: Footprint::default() },
            sources,
            name,
            anydice,
        })
    }

    /// Parses a text that follows those in `sources`.
    pub(crate) fn read(
        mut sources: Sources,
        name: Option<String>,
        text: &str,
    ) -> Result<Self, Error> {
        limit_length(text).map_err(|fault| sources.explain(&fault))?;
        let source = sources.add(Origin::Program(name.clone()), text).clone();
        let explain = |fault| {
            let error = diagnose::explain(&sources, &fault, &source, &[]);
            // AnyDice's comments and names may hold characters that this language replaces.
            let mut typed = Sources::default();
            let typed = typed.add_normalized(Origin::Program(None), normalize_line_ends(text));
            if anydice::parser::parse(typed).is_ok() { with_anydice_hint(error) } else { error }
        };
        let script = parser::parse(&source).map_err(explain)?;
        Ok(Self { script, sources, name, anydice: None })
    }

    /// Fails if the text is also an AnyDice program, and means something else there. For a front
    /// end that can ask which language was meant; others show the program's [note](Program::notes).
    ///
    /// # Errors
    ///
    /// An [`Ambiguous`](ErrorKind::Ambiguous) one, with a hint for each language.
    pub fn require_one_language(&self) -> Result<(), Error> {
        if self.anydice.is_some() {
            return Ok(());
        }
        let source = self.sources.source_of(self.script.body.span);
        let Some(difference) = diagnose::anydice_difference(source) else { return Ok(()) };
        let fault = Fault::ambiguous(difference.span, "is this Astragal's language, or AnyDice's?")
            .help(format!("AnyDice would {}", difference.what))
            .hint("if you wrote it for Astragal", Change::Dialect(Dialect::Astragal));
        Err(with_anydice_hint(self.sources.explain(&fault)))
    }

    /// Whether any expression of the program spells this name.
    pub fn mentions(&self, name: &str) -> bool {
        let in_defs = self.defs().flat_map(|def| &def.footprint.mentions);
        self.script
            .footprint
            .mentions
            .iter()
            .chain(in_defs)
            .any(|&span| self.sources.text(span) == name)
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
        let body = &self.script.body;
        self.anydice.is_some()
            || body.has_value()
            || body.statements.iter().any(|statement| {
                matches!(statement, Statement::Output { .. } | Statement::Goal { .. })
            })
    }

    pub(crate) fn defs(&self) -> impl Iterator<Item = &Arc<Def>> {
        self.script.body.statements.iter().filter_map(|statement| match statement {
            Statement::Def(def) => Some(def),
            _ => None,
        })
    }

    /// Checks the program. Each setting is a name and the text of a recipe: it replaces a `def`
    /// without parameters, or supplies one that the program uses and does not define.
    ///
    /// # Errors
    ///
    /// If the program or a setting is not valid, or the program never uses a setting.
    pub fn with(&self, settings: &[(&str, &str)]) -> Result<Program, Error> {
        if let Some(script) = &self.anydice {
            return match settings.first() {
                None => Ok(Program::of_anydice(Arc::clone(script), self.sources.clone())),
                Some((name, _)) => {
                    Err(Error::plain(ErrorKind::Name, "an AnyDice program takes no settings")
                        .with_help(format!(
                            "give the value in the program, as in `{}: 3`",
                            name.to_uppercase()
                        )))
                }
            };
        }
        let source = self.sources.source_of(self.script.body.span);
        let mut sources = self.sources.clone();
        let mut program = self
            .check(settings, &mut sources)
            .map_err(|fault| explain(&sources, &fault, source, settings))?;
        program.notes.extend(diagnose::notes(source.text()));
        if let Some(difference) = diagnose::anydice_difference(source) {
            let what = printable(&difference.what);
            program
                .notes
                .push(format!("AnyDice would {what}; for that, use the dialect `anydice`"));
        }
        Ok(program)
    }

    /// Adds the texts of the settings to `sources`.
    fn check(&self, settings: &[(&str, &str)], sources: &mut Sources) -> Result<Program, Fault> {
        let mut parsed = Vec::new();
        for &(name, text) in settings {
            limit_length(text)?;
            let script = parser::parse(sources.add(Origin::Setting(name.to_owned()), text))?;
            parsed.push(Setting { name, script });
        }
        check::check(&self.script, &parsed, sources)
    }
}

impl Program {
    /// Parses and checks a program.
    ///
    /// # Errors
    ///
    /// If the text is not a valid program, is ambiguous, or is past one of the language's limits.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Template::parse(text)?.with(&[])
    }
}

impl FromStr for Program {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Template").field(&self.sources.text(self.script.body.span)).finish()
    }
}

/// The error for a fault in `source`, which may only be in the wrong dialect.
fn explain(sources: &Sources, fault: &Fault, source: &Source, settings: &[(&str, &str)]) -> Error {
    let error = diagnose::explain(sources, fault, source, settings);
    if !anydice::parser::parse(source).is_ok_and(|script| !script.has_unset_variable) {
        return error;
    }
    with_anydice_hint(error)
}

fn with_anydice_hint(error: Error) -> Error {
    error.with_hint("if this is an AnyDice program", [Change::Dialect(Dialect::AnyDice)])
}

fn limit_length(text: &str) -> Result<(), Fault> {
    if text.len() > MAX_TEXT {
        let fault = Fault::limit("a program can be at most 16 MiB of text");
        return Err(fault.help("shorten what repeats with `def`, `of` or a loop"));
    }
    Ok(())
}
