//! Titles, and the labels that tell the distributions of one report apart.

use indexmap::IndexSet;

use super::distribution::{Distribution, Source};
use super::numbers::counted;
use super::text::shorten;
use crate::base::words::{grouped, listed};
use crate::study::case::{Case, SettingValue};
use crate::study::results::{Entry, Results, Runs};

/// The columns that a title gives to a program, and to each setting.
const MOST_TITLE: usize = 60;
const MOST_SETTING: usize = 120;

pub struct Labels<'a> {
    results: &'a Results,
    has_several_programs: bool,
    has_several_outputs: bool,
    /// The name of a field alone would not say what it is a field of.
    has_several_joints: bool,
}

impl<'a> Labels<'a> {
    pub fn new(results: &'a Results) -> Self {
        let entries = results.entries();
        let joints = entries.iter().filter(|entry| entry.output().is_joint());
        let subjects: IndexSet<_> = joints.map(|it| (it.case().position(), it.place)).collect();
        Self {
            results,
            has_several_programs: entries.iter().any(|entry| entry.case().position() > 0),
            has_several_outputs: entries.iter().any(|entry| entry.place != entries[0].place),
            has_several_joints: subjects.len() > 1,
        }
    }

    fn first(&self) -> &'a Entry {
        &self.results.entries()[0]
    }

    /// Whether the entries differ by more than their swept values.
    pub fn has_several_subjects(&self) -> bool {
        self.has_several_programs || self.has_several_outputs
    }

    /// What the entries have in common.
    pub fn title(&self) -> String {
        let case = self.first().case();
        if self.has_several_programs {
            let entries = self.results.entries().iter();
            let titles: IndexSet<String> = entries
                .filter(|entry| entry.place == 0)
                .map(|entry| entry.case().title())
                .collect();
            return with_fixed_settings(case, shorten(&Vec::from_iter(titles).join(" vs "), 70));
        }
        let output = self.first().output().name();
        match case.name {
            _ if self.has_several_outputs => heading(case),
            Some(_) => format!("{}: {output}", heading(case)),
            None => with_fixed_settings(case, shorten(output, MOST_TITLE)),
        }
    }

    /// `1,000 rolls of 2d6 (seed 1)`
    pub fn title_of_runs(&self, runs: &Runs) -> String {
        let entries = self.results.entries();
        let what = match entries {
            [only] if only.case().name.is_some() => heading(only.case()),
            _ => self.title(),
        };
        if !self.results.is_partial() {
            return format!("{} of {what} (seed {})", rolls(runs), runs.seed);
        }
        let tallies = || entries.iter().flat_map(Entry::tallies);
        let most = tallies().map(|tally| tally.plays()).max().unwrap_or(0);
        let up_to = if tallies().count() > 1 { "up to " } else { "" };
        format!(
            "{up_to}{} of {what} (seed {}; partial, interrupted before {})",
            counted(most, "roll"),
            runs.seed,
            grouped(runs.counts.iter().copied().max().unwrap_or(0))
        )
    }

    /// Which output of which program an entry is.
    pub fn subject(&self, entry: &Entry) -> String {
        let case = entry.case();
        let output = case.program().outputs()[entry.place].name();
        let whole = match &case.name {
            Some(name) if self.has_several_programs && case.program().outputs().len() > 1 => {
                format!("{name}: {output}")
            }
            Some(name) if self.has_several_programs => name.clone(),
            _ => output.to_owned(),
        };
        match entry.field() {
            None => whole,
            Some(_) if self.has_several_joints => {
                format!("{}: {}", shorten(&whole, 24), entry.output().name())
            }
            Some(_) => entry.output().name().to_owned(),
        }
    }

    /// What tells a case from the others.
    pub fn of_case(&self, case: &Case) -> String {
        let mut parts: Vec<String> =
            case.combination.swept().iter().map(SettingValue::label).collect();
        if self.has_several_programs {
            parts.insert(0, shorten(&case.title(), MOST_TITLE));
        }
        parts.join(", ")
    }

    /// What tells an entry from the others.
    pub fn of_entry(&self, entry: &Entry) -> String {
        self.with_choices(entry, &entry.case().combination.swept())
    }

    /// The same, with only some of its swept values.
    pub fn with_choices(&self, entry: &Entry, swept: &[SettingValue<'_>]) -> String {
        let mut parts: Vec<String> = swept.iter().map(SettingValue::label).collect();
        if self.has_several_subjects() || swept.is_empty() || entry.field().is_some() {
            parts.insert(0, self.subject(entry));
        }
        parts.join(", ")
    }

    /// What tells a distribution from the others.
    pub fn of(&self, distribution: &Distribution<'_>) -> String {
        let is_alone =
            self.has_one_entry() && self.has_several_runs() && distribution.entry.field().is_none();
        match self.source(distribution) {
            Some(source) if is_alone => source,
            _ => self.with_source(self.of_entry(distribution.entry), distribution),
        }
    }

    /// The same, without the name of an output that is the only one.
    pub fn briefly(&self, distribution: &Distribution<'_>) -> String {
        if !self.has_one_entry() {
            return self.of(distribution);
        }
        self.source(distribution).unwrap_or_else(|| "rolled".to_owned())
    }

    /// Adds to a label what tells a distribution from the others of its entry.
    pub fn with_source(&self, label: String, distribution: &Distribution<'_>) -> String {
        match self.source(distribution) {
            None => label,
            Some(source) if self.has_several_runs() => format!("{label}, {source}"),
            Some(source) => format!("{label} {source}"),
        }
    }

    /// What tells a distribution from the others of its entry, if anything must.
    pub fn source(&self, distribution: &Distribution<'_>) -> Option<String> {
        match distribution.source {
            Source::Exact(_) if self.results.runs.is_some() => Some("exact".to_owned()),
            Source::Counted { tally, .. } if self.has_several_runs() => {
                Some(counted(tally.plays(), "roll"))
            }
            _ => None,
        }
    }

    /// How many names are swept, unless only the closest cases are left of the sweep.
    pub fn swept_names(&self) -> usize {
        if self.results.ranking.is_some() {
            0
        } else {
            self.first().case().combination.swept().len()
        }
    }

    pub fn has_one_entry(&self) -> bool {
        self.results.entries().len() == 1
    }

    pub fn has_several_runs(&self) -> bool {
        self.first().tallies().len() > 1
    }
}

/// `10 rolls`, or `10, 100 and 1,000 rolls`.
pub fn rolls(runs: &Runs) -> String {
    if let [only] = runs.counts[..] {
        return counted(only, "roll");
    }
    let counts: Vec<String> = runs.counts.iter().copied().map(grouped).collect();
    format!("{} rolls", listed(&counts))
}

/// A case's title, with the settings that are not swept.
pub fn heading(case: &Case) -> String {
    with_fixed_settings(case, shorten(&case.title(), MOST_TITLE))
}

fn with_fixed_settings(case: &Case, title: String) -> String {
    let fixed = case.combination.iter().filter(|choice| !choice.setting.is_swept);
    let fixed: Vec<String> = fixed.map(|choice| shorten(&choice.label(), MOST_SETTING)).collect();
    if fixed.is_empty() { title } else { format!("{title} with {}", fixed.join(", ")) }
}
