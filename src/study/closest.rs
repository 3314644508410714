//! Picks the cases of a sweep that come nearest to a target.

use std::ptr;

use super::results::{Entry, Ranking, Results};
use super::target::Target;
use crate::base::error::{Error, ErrorKind};

const MOST_CASES: usize = 10;

impl Results {
    /// The ten cases that come nearest to a target, the nearest first. A case with several outputs
    /// goes by the nearest of them. Counted plays go by their last run.
    ///
    /// ```
    /// use astragal::Template;
    /// use astragal::study::{Runner, Setting, Study};
    ///
    /// let study = Study::new(&[Template::parse("d20 >= n")?], &[Setting::new("n", "1..20")?])?;
    /// let closest = Runner::new().odds(&study)?.closest("65%".parse()?)?;
    /// assert_eq!(closest.entries()[0].case().settings().next(), Some(("n", "8")));
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is just one case, or no output has the figures that the target names.
    pub fn closest(&self, target: Target) -> Result<Self, Error> {
        let cases: Vec<&[Entry]> =
            self.entries.chunk_by(|a, b| ptr::eq(a.case(), b.case())).collect();
        if cases.len() == 1 {
            return Err(Error::plain(
                ErrorKind::Invalid,
                "there is only one case to find the closest of",
            )
            .with_help(
                "give a setting several values, such as 1..20, or compare several programs",
            ));
        }
        let mut ranked = Vec::new();
        for &case in &cases {
            let distances = case.iter().filter_map(|entry| distance(entry, target));
            ranked.extend(distances.reduce(f64::min).map(|distance| (distance, case)));
        }
        if ranked.is_empty() {
            return Err(no_fit(target));
        }
        let ranking =
            Some(Ranking { target, cases: ranked.len(), unranked: cases.len() - ranked.len() });
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nearest = ranked.into_iter().take(MOST_CASES).flat_map(|(_, case)| case);
        Ok(Self { entries: nearest.cloned().collect(), runs: self.runs.clone(), ranking })
    }
}

fn distance(entry: &Entry, target: Target) -> Option<f64> {
    let wants_question = matches!(target, Target::Chance(_));
    if entry.output().is_yes_no() != wants_question {
        return None;
    }
    match (entry.tallies().last(), entry.odds()) {
        (Some(tally), _) => target.distance(tally.mean(), tally.variance()),
        // A mean would leave out the plays that never end.
        (None, Some(odds)) if wants_question => {
            target.distance(Some(odds.probability(1).to_f64()), None)
        }
        (None, odds) => target.distance(odds?.mean(), odds?.variance()),
    }
}

fn no_fit(target: Target) -> Error {
    let (message, help) = match target {
        Target::Chance(_) => (
            "no output is a yes-or-no question, so none has a chance to compare",
            "ask one, as in `2d6 + n >= 10`, or give a target such as mean=22,sd=5",
        ),
        Target::Moments { .. } => (
            "no output is a number with a known mean and spread",
            "output a number or, for a yes-or-no question, give a target such as 65%",
        ),
    };
    Error::plain(ErrorKind::Invalid, message).with_help(help)
}
