//! Each program with each combination of settings.

use std::sync::Arc;

use indexmap::IndexSet;

use super::setting::{MAX_COMBINATIONS, Setting, too_many};
use crate::base::error::{Error, ErrorKind};
use crate::lang::compiled::Output;
use crate::program::Program;
use crate::program::template::Template;

/// Checked programs that are to be run together.
#[derive(Clone, Debug)]
pub struct Study {
    pub(super) cases: Vec<Arc<Case>>,
}

/// One program of a [`Study`], with one value for each setting.
#[derive(Debug)]
pub struct Case {
    position: usize,
    /// The name of its game or file.
    pub(crate) name: Option<String>,
    pub(crate) combination: Combination,
    program: Program,
}

/// One value for each setting of a study.
#[derive(Clone, Debug)]
pub(crate) struct Combination {
    settings: Arc<[Setting]>,
    places: Vec<usize>,
}

/// A setting with one of its values.
#[derive(Clone, Copy)]
pub(crate) struct SettingValue<'a> {
    pub setting: &'a Setting,
    /// The place of the value among the setting's.
    pub place: usize,
}

impl Study {
    /// Checks each program with each combination of values, the last setting varying fastest.
    /// A setting applies to the programs that use its name.
    ///
    /// # Errors
    ///
    /// If there is no program, one is not valid with some values, no program uses a setting, or
    /// there are more than 10,000 combinations.
    pub fn new(programs: &[Template], settings: &[Setting]) -> Result<Self, Error> {
        if programs.is_empty() {
            return Err(Error::plain(ErrorKind::Invalid, "a study needs at least one program"));
        }
        let combinations = Combination::all(settings)?;
        let mut cases = Vec::new();
        for (position, template) in programs.iter().enumerate() {
            // A setting that no program uses goes to them all, to be refused.
            let is_for_others = |name: &str| {
                !template.mentions(name) && programs.iter().any(|other| other.mentions(name))
            };
            let applies: Vec<bool> =
                settings.iter().map(|setting| !is_for_others(&setting.name)).collect();
            for combination in &combinations {
                let mut pairs = Vec::new();
                for (choice, applies) in combination.iter().zip(&applies) {
                    if *applies {
                        pairs.push((choice.name(), choice.value()));
                    }
                }
                let program = template.with(&pairs).map_err(|error| combination.blame(error))?;
                let (name, combination) = (template.name.clone(), combination.clone());
                cases.push(Arc::new(Case { position, name, combination, program }));
            }
        }
        Ok(Self { cases })
    }

    /// A study of one program that is already checked, as one from [`Template::bind`] is. Reports
    /// call it by `name`, if that is given, and say that it has these settings.
    ///
    /// ```
    /// let program = astragal::Template::parse("(n)d6")?.bind(&[("n", 3.into())])?;
    /// let study = astragal::study::Study::of(program, None, &[("n", "three")]);
    /// assert_eq!(study.first().settings().collect::<Vec<_>>(), [("n", "three")]);
    /// # Ok::<(), astragal::Error>(())
    /// ```
    pub fn of(program: Program, name: Option<&str>, settings: &[(&str, &str)]) -> Self {
        let setting = |&(name, value): &(&str, &str)| Setting {
            name: name.to_owned(),
            values: vec![value.to_owned()],
            is_swept: false,
        };
        let places = vec![0; settings.len()];
        let combination = Combination { settings: settings.iter().map(setting).collect(), places };
        let name = name.map(str::to_owned);
        Self { cases: vec![Arc::new(Case { position: 0, name, combination, program })] }
    }

    /// The cases, by program and then by swept value. There is at least one.
    pub fn cases(&self) -> impl ExactSizeIterator<Item = &Case> {
        self.cases.iter().map(Arc::as_ref)
    }

    /// The first case, which is the only one without sweeps or several programs.
    pub fn first(&self) -> &Case {
        &self.cases[0]
    }

    /// The [notes](Program::notes) of all the programs, each once.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        let all = self.cases().flat_map(|case| case.program.notes());
        all.map(String::as_str).collect::<IndexSet<_>>().into_iter()
    }
}

impl Case {
    pub(super) fn with_program(&self, program: Program) -> Arc<Self> {
        let (name, combination) = (self.name.clone(), self.combination.clone());
        Arc::new(Self { position: self.position, name, combination, program })
    }

    /// The program, with the settings in place.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The program's place among those of the study, from 0.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The name of each setting with its value here.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.combination.iter().map(|choice| (choice.name(), choice.value()))
    }

    /// The name of its game or file, or else the names of its outputs.
    pub fn title(&self) -> String {
        if let Some(name) = &self.name {
            return name.clone();
        }
        let names: Vec<&str> = self.program.outputs().iter().map(Output::name).collect();
        names.join(", ")
    }
}

impl Combination {
    fn all(settings: &[Setting]) -> Result<Vec<Self>, Error> {
        let mut combinations = vec![Vec::new()];
        for setting in settings {
            if combinations.len() * setting.values.len() > MAX_COMBINATIONS {
                return Err(too_many());
            }
            let mut longer = Vec::new();
            for before in &combinations {
                for place in 0..setting.values.len() {
                    longer.push([&before[..], &[place]].concat());
                }
            }
            combinations = longer;
        }
        let settings: Arc<[Setting]> = settings.into();
        let combination = |places| Self { settings: Arc::clone(&settings), places };
        Ok(combinations.into_iter().map(combination).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = SettingValue<'_>> {
        self.settings
            .iter()
            .zip(&self.places)
            .map(|(setting, &place)| SettingValue { setting, place })
    }

    pub fn swept(&self) -> Vec<SettingValue<'_>> {
        self.iter().filter(|choice| choice.setting.is_swept).collect()
    }

    /// Says which values of a sweep an error came with.
    pub fn blame(&self, error: Error) -> Error {
        let depends_on_values = matches!(
            error.kind(),
            ErrorKind::Invalid | ErrorKind::Arithmetic | ErrorKind::Limit | ErrorKind::Type
        );
        let swept: Vec<String> = self.swept().iter().map(SettingValue::label).collect();
        if swept.is_empty() || !depends_on_values {
            return error;
        }
        error.with_note(&format!("this happens with {}", swept.join(", ")))
    }
}

impl<'a> SettingValue<'a> {
    pub fn name(&self) -> &'a str {
        &self.setting.name
    }

    pub fn value(&self) -> &'a str {
        &self.setting.values[self.place]
    }

    /// `n=3`
    pub fn label(&self) -> String {
        format!("{}={}", self.name(), self.value())
    }
}
