//! The dice that could have made some values, and how well each explains them.
//!
//! Values are given as counts by value, from 0 to `LARGEST_GUESSED`.

use std::sync::LazyLock;

use crate::base::value::Value;
use crate::fairness::model::Model;
use crate::fairness::pearson::rough_p_value;

pub const COMMON_DICE: [usize; 7] = [4, 6, 8, 10, 12, 20, 100];
pub const LARGEST_GUESSED: usize = 100;
/// The chance of any one value that a die cannot show being written by mistake.
const SLIP: f64 = 1e-3;
/// A die explains some values if their p-value is above this.
const LEAST_FIT: f64 = 1e-3;
const OTHER_DICE: &str = "2d6 3d6 2d4 3d4 2d8 2d10 4d6 4d6kh3 2d12 2d20kh1 2d20kl1 d{0,1} d{0..5} \
                          10*d{0..9} 10*d10 10*d4+d4 10*d6+d6 10*d8+d8";

/// Every die that is worth a thought, whatever the values.
pub static RIVALS: LazyLock<Vec<Rival>> = LazyLock::new(|| {
    let mut rivals: Vec<Rival> = COMMON_DICE.map(Rival::plain).into();
    rivals.extend([10, 100].map(Rival::with_zero));
    rivals.extend(OTHER_DICE.split(' ').map(Rival::of_program));
    rivals
});

/// A die that may have been rolled.
#[derive(Clone, PartialEq)]
pub struct Rival {
    pub program: String,
    /// The value that stands for each face, with its chance.
    pub faces: Vec<(usize, f64)>,
}

impl Rival {
    pub fn plain(sides: usize) -> Self {
        let faces = (1..=sides).map(|value| (value, 1.0 / sides as f64)).collect();
        Self { program: format!("d{sides}"), faces }
    }

    /// On a d10 or a d100, the top face may be written as 0.
    pub fn with_zero(sides: usize) -> Self {
        let mut rival = Self::plain(sides);
        if matches!(sides, 10 | 100) {
            rival.faces[sides - 1].0 = 0;
        }
        rival
    }

    fn of_program(program: &str) -> Self {
        let model = Model::parse(program).expect("it is a die");
        let value =
            |(face, chance): &(Value, f64)| (face.as_number().unwrap_or(0) as usize, *chance);
        Self { program: program.to_owned(), faces: model.faces().iter().map(value).collect() }
    }

    pub fn is_tens(&self) -> bool {
        self.faces.len() == 10 && self.faces.iter().all(|(value, _)| value % 10 == 0)
    }

    pub fn shows(&self, value: usize) -> bool {
        self.faces.iter().any(|face| face.0 == value)
    }

    pub fn counts(&self, values: &[u64]) -> Vec<u64> {
        self.faces.iter().map(|&(value, _)| values[value]).collect()
    }

    /// How many of the values it cannot show.
    pub fn slips(&self, values: &[u64]) -> u64 {
        values.iter().sum::<u64>() - self.counts(values).iter().sum::<u64>()
    }

    /// The logarithm of the chance of these values. More than a few slips rule the die out.
    pub fn score(&self, values: &[u64]) -> f64 {
        let (slips, rolls) = (self.slips(values), values.iter().sum::<u64>());
        if slips > (rolls / 10).max(1) || slips == rolls {
            return f64::NEG_INFINITY;
        }
        let faces = self.faces.iter().map(|&(value, chance)| values[value] as f64 * chance.ln());
        faces.sum::<f64>() + slips as f64 * SLIP.ln()
    }

    pub fn explains(&self, values: &[u64]) -> bool {
        let chances = self.faces.iter().map(|(_, chance)| *chance);
        self.score(values).is_finite() && rough_p_value(&self.counts(values), chances) > LEAST_FIT
    }
}

/// The dice that explain the values, the likeliest first.
pub fn ranked(values: &[u64]) -> Vec<Rival> {
    let top = highest(values).max(2);
    let bonus = values.iter().position(|&count| count > 0).unwrap_or(0).saturating_sub(1);
    let mut rivals = RIVALS.clone();
    if !COMMON_DICE.contains(&top) {
        rivals.push(Rival::plain(top));
    }
    if bonus > 0 && COMMON_DICE.contains(&(top - bonus)) {
        rivals.push(Rival::of_program(&format!("d{}+{bonus}", top - bonus)));
    }
    rivals.retain(|rival| rival.explains(values));
    rivals.sort_by(|a, b| b.score(values).total_cmp(&a.score(values)));
    rivals
}

pub fn highest(values: &[u64]) -> usize {
    values.iter().rposition(|&count| count > 0).unwrap_or(0)
}

/// The sides of the smallest common die that can show a value.
pub fn common_die(value: usize) -> usize {
    COMMON_DICE.into_iter().find(|&sides| sides >= value).unwrap_or(LARGEST_GUESSED)
}

/// The sides of a smaller die whose rolls seem to be among those of one with these counts. Then
/// the high faces are even, and every low face is more common than they are.
pub fn smaller_in_mix(counts: &[u64]) -> Option<usize> {
    let mean = |counts: &[u64]| counts.iter().sum::<u64>() as f64 / counts.len() as f64;
    let is_step = |&sides: &usize| {
        let (low, high) = counts.split_at(sides);
        let even = vec![1.0 / high.len() as f64; high.len()];
        low.iter().all(|&count| count as f64 > mean(high))
            && mean(low) > 1.5 * mean(high)
            && rough_p_value(high, even) > LEAST_FIT
    };
    COMMON_DICE.into_iter().filter(|&sides| sides < counts.len()).find(is_step)
}
