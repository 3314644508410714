//! What a designer wants of a roll, and how far some results are from it.

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, ErrorKind};

/// What [`Results::closest`](super::Results::closest) looks for. It is read from `65%`, `mean=22`,
/// `sd=5` or `mean=22,sd=5`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// The chance of a yes, from 0 to 1.
    Chance(f64),
    /// The mean of a number, its standard deviation, or both.
    Moments {
        /// The mean that is wanted, if one is.
        mean: Option<f64>,
        /// The standard deviation that is wanted, if one is.
        sd: Option<f64>,
    },
}

impl Target {
    /// The distance, as the crow flies, of an output with these figures. `None` if it lacks one.
    pub(super) fn distance(self, mean: Option<f64>, variance: Option<f64>) -> Option<f64> {
        match self {
            Self::Chance(wanted) => Some((mean? - wanted).abs()),
            Self::Moments { mean: wanted_mean, sd: wanted_sd } => {
                let miss = |wanted: Option<f64>, found: Option<f64>| match wanted {
                    Some(wanted) => found.map(|found| found - wanted),
                    None => Some(0.0),
                };
                Some(miss(wanted_mean, mean)?.hypot(miss(wanted_sd, variance.map(f64::sqrt))?))
            }
        }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let invalid = || {
            let message =
                "a target is a chance such as 65%, or a mean and a spread such as mean=22,sd=5";
            Error::plain(ErrorKind::Invalid, message)
        };
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|it| it.is_finite());
        if let Some(percent) = text.trim().strip_suffix('%') {
            let percent = number(percent).filter(|it| (0.0..=100.0).contains(it));
            return Ok(Self::Chance(percent.ok_or_else(invalid)? / 100.0));
        }
        let (mut mean, mut sd) = (None, None);
        for part in text.split(',') {
            let (name, value) = part.split_once('=').ok_or_else(invalid)?;
            match (name.trim(), number(value)) {
                ("mean", Some(value)) if mean.is_none() => mean = Some(value),
                ("sd", Some(value)) if sd.is_none() && value >= 0.0 => sd = Some(value),
                _ => return Err(invalid()),
            }
        }
        Ok(Self::Moments { mean, sd })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            // Fewer digits hide the rounding of the product.
            Self::Chance(chance) => write!(f, "{}%", (100.0 * chance) as f32),
            Self::Moments { mean, sd } => {
                let parts = [mean.map(|it| format!("mean={it}")), sd.map(|it| format!("sd={it}"))];
                f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(","))
            }
        }
    }
}
