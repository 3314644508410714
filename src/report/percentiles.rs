//! Lists of percentiles, as people type them.

use crate::base::error::{Error, ErrorKind};

const MOST: usize = 101;

/// Reads a list such as `5,90` or `2.5%, 97.5%`, for [`Options::percentiles`](super::Options::percentiles).
///
/// # Errors
///
/// If one is not a number from 0 to 100, or there are more than 101.
pub fn parse_percentiles(text: &str) -> Result<Vec<f64>, Error> {
    let invalid = |message| Error::plain(ErrorKind::Invalid, message);
    let mut percents = Vec::new();
    for item in text.split([',', ' ']).filter(|item| !item.is_empty()) {
        let percent =
            item.trim_end_matches('%').parse::<f64>().ok().filter(|it| (0.0..=100.0).contains(it));
        let percent =
            percent.ok_or_else(|| invalid("percentiles are numbers from 0 to 100, as in 5,90"))?;
        if !percents.contains(&percent) {
            percents.push(percent.abs());
        }
        if percents.len() > MOST {
            return Err(invalid("a report can give at most 101 percentiles"));
        }
    }
    Ok(percents)
}
