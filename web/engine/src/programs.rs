//! The requests that run a program.

use std::ops::ControlFlow;

use astragal::report::{self, Options, RollWriter, data};
use astragal::study::{Results, Runner, Setting, Study, parse_count};
use astragal::{Dialect, Error, Import, Limits, Progress, Template};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::messages::{Reply, Run, Source, Typed};
use crate::reply::{Failure, Outcome, Wanted, written};
use crate::strategy::Solution;

/// A simulation does not wait long for the exact odds: they get this share of the budget.
const BUDGET_OF_EXPECTED: f64 = 0.05;
const FIRST_PREVIEW: u64 = 10;
/// By this many plays the bars have settled, as far as the eye can tell.
const LAST_PREVIEW: u64 = 1_000_000;
/// Of a sweep, only so many cases are drawn as rolled.
const MOST_ROLLS: usize = 12;

#[wasm_bindgen]
extern "C" {
    /// The worker supplies this.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(what: &str, share: f64);
}

/// A checked program, with whatever has been found for it.
pub struct Loaded {
    pub source: Source,
    study: Study,
    odds: Option<Results>,
    /// A simulation has looked for the exact odds, whether or not it found them.
    has_tried_odds: bool,
    /// The last counts and seed, with their results.
    played: Option<(Vec<u64>, u64, Results)>,
    solution: Option<Solution>,
}

/// The names that can be set, each with its value in the program if it has one.
pub fn outline(source: &Source) -> Outcome {
    let template = template(source).map_err(|error| blame(source, &error))?;
    let mut names: Vec<(&str, &str)> = template.defaults().collect();
    for (name, _) in &source.settings {
        if names.iter().all(|(known, _)| known != name) {
            names.push((name, ""));
        }
    }
    names.retain(|(name, _)| template.mentions(name));
    Ok(Reply::Outline(names.into_iter().map(|(name, value)| (name.into(), value.into())).collect()))
}

impl Loaded {
    pub fn new(source: Source) -> Outcome<Self> {
        let study = study(&source).map_err(|error| blame(&source, &error))?;
        Ok(Self { source, study, odds: None, has_tried_odds: false, played: None, solution: None })
    }

    pub fn odds(&mut self, view: Options, typed: &Typed, wanted: Wanted) -> Outcome {
        let odds = match self.odds.take() {
            Some(odds) => odds,
            None => self.runner().odds(&self.study).map_err(|error| blame(&self.source, &error))?,
        };
        let shown = show(&odds, view, typed, wanted, Reply::Odds);
        self.odds = Some(odds);
        shown
    }

    pub fn simulate(&mut self, run: &Run, view: Options, typed: &Typed, wanted: Wanted) -> Outcome {
        let (all, seed) = (count(&run.rolls)?, seed(&run.seed)?);
        let plays = run.preview.and_then(|step| preview(step, all)).unwrap_or(all);
        let mut counts =
            if run.compare { vec![plays / 10_000, plays / 100, plays] } else { vec![plays] };
        counts.retain(|&count| count > 0);

        let mut results = self.play(counts, seed)?;
        let wants_odds = run.expected || run.compare;
        if wants_odds && let Some(odds) = self.expected() {
            results = results.with_expected(odds);
        }
        show(&results, view, typed, wanted, |mut shown| {
            shown.is_preview = plays < all;
            shown.lacks_odds = wants_odds && self.odds.is_none();
            Reply::Simulate(shown)
        })
    }

    fn play(&mut self, counts: Vec<u64>, seed: u64) -> Outcome<Results> {
        if let Some((last_counts, last_seed, results)) = &self.played
            && (last_counts, *last_seed) == (&counts, seed)
        {
            return Ok(results.clone());
        }
        let results = self.runner().stats(&self.study, &counts, seed);
        let results = results.map_err(|error| blame(&self.source, &error))?;
        self.played = Some((counts, seed, results.clone()));
        Ok(results)
    }

    /// The exact odds, unless they are slow to find.
    fn expected(&mut self) -> Option<&Results> {
        if self.odds.is_none() && !self.has_tried_odds {
            let runner = self.runner().limits(limits(self.source.budget * BUDGET_OF_EXPECTED));
            self.odds = runner.odds(&self.study).ok();
            self.has_tried_odds = true;
        }
        self.odds.as_ref()
    }

    pub fn roll(&self, seed: &str, wanted: Wanted) -> Outcome {
        let seed = self::seed(seed)?;
        self.runner().prepare(&self.study).map_err(|error| blame(&self.source, &error))?;
        let most = if wanted == Wanted::Data { MOST_ROLLS } else { usize::MAX };
        let rolls: Result<Vec<_>, _> =
            self.runner().rolls(&self.study, 1, seed).take(most).collect();
        let rolls = rolls.map_err(|error| blame(&self.source, &error))?;
        let Wanted::Text(format) = wanted else {
            return Ok(Reply::Roll {
                plays: rolls.iter().map(data::roll).collect(),
                plays_in_all: self.study.cases().len(),
                notes: self.study.notes().map(str::to_owned).collect(),
            });
        };
        written(Options::default(), format, |out, options| {
            let mut writer = RollWriter::new(out, 1, seed, options);
            for roll in &rolls {
                writer.write(roll)?;
            }
            writer.finish()
        })
    }

    pub fn solution(&mut self) -> Outcome<&mut Solution> {
        let solution = match self.solution.take() {
            Some(solution) => solution,
            None => {
                Solution::new(self.runner(), &self.study).map_err(|it| blame(&self.source, &it))?
            }
        };
        Ok(self.solution.insert(solution))
    }

    fn runner(&self) -> Runner {
        Runner::new().tail(self.source.tail).limits(limits(self.source.budget))
    }
}

fn show(
    results: &Results,
    mut options: Options,
    typed: &Typed,
    wanted: Wanted,
    reply: impl FnOnce(data::Results) -> Reply,
) -> Outcome {
    let percentiles = report::parse_percentiles(&typed.percentiles);
    options.percentiles = percentiles.map_err(|error| Failure::from(error).about("percentiles"))?;
    let closest = match typed.closest.trim() {
        "" => Ok(None),
        target => target.parse().and_then(|target| results.closest(target)).map(Some),
    };
    let closest = closest.map_err(|error| Failure::from(error).about("closest"))?;
    let results = closest.as_ref().unwrap_or(results);
    match wanted {
        Wanted::Data => Ok(reply(data::results(results, &options))),
        Wanted::Chart => Ok(Reply::File(report::chart(results, &options)?)),
        Wanted::Text(format) => written(options, format, |out, it| report::write(out, results, it)),
    }
}

fn limits(budget: f64) -> Limits {
    Limits::new().budget(budget).on_progress(|progress| {
        match progress {
            Progress::Budget(share) => report_progress("budget", share),
            Progress::Cases { done, total } => report_progress("cases", done as f64 / total as f64),
            Progress::Plays { done, total } => report_progress("plays", done as f64 / total as f64),
            _ => {}
        }
        // The page stops work by ending the worker.
        ControlFlow::Continue(())
    })
}

fn template(source: &Source) -> Result<Template, Error> {
    let dialect = if source.any_dice { Dialect::AnyDice } else { Dialect::Astragal };
    Template::parse_in(dialect, None, &source.program)?.with_imports(|_, path| draft(source, path))
}

/// Drafts are in no folders, so `rules/lib.dice` is the draft `lib`.
fn draft(source: &Source, path: &str) -> Result<Import, String> {
    let wanted = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".dice");
    let found = source.imports.iter().find(|(name, _)| name == wanted);
    let (name, text) = found.cloned().ok_or_else(|| {
        format!("there is no draft named “{wanted}”; give that name to the one with the `def`s")
    })?;
    Ok(Import { name, text })
}

fn study(source: &Source) -> Result<Study, Error> {
    let template = template(source)?;
    let mut settings = Vec::new();
    for (name, value) in &source.settings {
        if template.mentions(name) && !value.trim().is_empty() {
            settings.push(Setting::new(name, value)?);
        }
    }
    let doubt = if source.not_any_dice { Ok(()) } else { template.require_one_language() };
    let study = Study::new(&[template], &settings)?;
    doubt.map(|()| study)
}

/// Only an error in the program itself has a place to underline.
fn blame(source: &Source, error: &Error) -> Failure {
    let text = if error.setting().is_some() { "" } else { &source.program };
    Failure(data::Problem::in_text(error, text).into())
}

fn count(text: &str) -> Outcome<u64> {
    match parse_count(text) {
        Ok(0) => Err(Failure::in_field("rolls", "the number of rolls must be at least 1")),
        Ok(count) => Ok(count),
        Err(error) => Err(Failure::in_field("rolls", error.message())),
    }
}

pub fn seed(text: &str) -> Outcome<u64> {
    let refusal = format!("a seed is a whole number from 0 to {}", u64::MAX);
    text.trim().parse().map_err(|_| Failure::in_field("seed", &refusal))
}

/// The plays of one step on the way to `all`. Together the steps cost less than the whole run.
fn preview(step: u32, all: u64) -> Option<u64> {
    let plays = FIRST_PREVIEW.checked_mul(2u64.checked_pow(step)?)?;
    if plays <= LAST_PREVIEW.min(all / 2) { Some(plays) } else { None }
}
