//! The rolls of one die.

use super::Model;
use super::order::Order;
use crate::base::error::{Error, ErrorKind};
use crate::base::value::Value;

/// Counts stay exact in an `f64` up to about here.
pub(super) const MAX_ROLLS: u64 = 1_000_000_000_000_000;

/// How often one die showed each face, and what its order looked like, in constant memory.
#[derive(Clone, Debug)]
pub struct Sample {
    pub(super) name: String,
    pub(super) model: Model,
    pub(super) counts: Vec<u64>,
    /// `None` for a tally.
    pub(super) order: Option<Order>,
}

impl Sample {
    /// From rolls in the order in which they fell.
    ///
    /// # Errors
    ///
    /// If the model cannot show one of them.
    pub fn from_rolls<V: Into<Value>>(
        name: &str,
        model: &Model,
        rolls: impl IntoIterator<Item = V>,
    ) -> Result<Self, Error> {
        let (mut counts, mut order) = (vec![0; model.faces().len()], Order::default());
        for (roll, number) in rolls.into_iter().map(Into::into).zip(1u64..) {
            let invalid = || {
                Error::plain(
                    ErrorKind::Invalid,
                    format!("roll {number} is {roll}, which {} cannot show", model.name()),
                )
            };
            order.record(&mut counts, model.place(&roll).ok_or_else(invalid)?);
        }
        Ok(Self { name: name.to_owned(), model: model.clone(), counts, order: Some(order) })
    }

    /// From a count for each of the model's faces, in ascending order of face.
    ///
    /// # Errors
    ///
    /// If there are more or fewer counts than faces, or they add up to over 10<sup>15</sup>.
    pub fn from_counts(name: &str, model: &Model, counts: &[u64]) -> Result<Self, Error> {
        if counts.len() != model.faces().len() {
            let message = format!(
                "{} has {} faces, but there are {} counts",
                model.name(),
                model.faces().len(),
                counts.len()
            );
            return Err(Error::plain(ErrorKind::Invalid, message));
        }
        if counts.iter().fold(0u64, |sum, &count| sum.saturating_add(count)) > MAX_ROLLS {
            return Err(Error::plain(
                ErrorKind::Limit,
                format!("the counts of {name} add up to more than 1e15"),
            ));
        }
        Ok(Self {
            name: name.to_owned(),
            model: model.clone(),
            counts: counts.to_vec(),
            order: None,
        })
    }

    /// From faces with their counts, in any order. A face that is left out never came up.
    ///
    /// # Errors
    ///
    /// If the model cannot show one of them, and as for [`from_counts`](Self::from_counts).
    pub fn from_tally<V: Into<Value>>(
        name: &str,
        model: &Model,
        tally: impl IntoIterator<Item = (V, u64)>,
    ) -> Result<Self, Error> {
        let mut counts = vec![0u64; model.faces().len()];
        for (face, count) in tally {
            let face = face.into();
            let Some(place) = model.place(&face) else {
                let message = format!("{face} has a count, but {} cannot show it", model.name());
                return Err(Error::plain(ErrorKind::Invalid, message));
            };
            counts[place] = counts[place].saturating_add(count);
        }
        Self::from_counts(name, model, &counts)
    }

    /// The die's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the die is supposed to be.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// A count for each of the model's faces.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The number of rolls.
    pub fn rolls(&self) -> u64 {
        self.counts.iter().sum()
    }
}
