//! The dice that could have made some values, and how well each explains them.
//!
//! Values are given as counts by value, from 0 to 100.

use std::sync::LazyLock;

use super::cell::is_digits;
use super::faces::{COMMON_DICE, LARGEST_GUESSED, common_die};
use super::table::Column;
use crate::base::value::Value;
use crate::fairness::model::Model;
use crate::fairness::pearson::{chi_square_tail, statistic};

/// The chance of any one value that a die cannot show being written by mistake.
pub const SLIP: f64 = 1e-3;
/// A rival must be so many times likelier, for each die in the log, to raise a doubt by itself.
pub const MUCH_LIKELIER: f64 = 100.0;
const TENS_DIE: &str = "10*d{0..9}";
const OTHER_DICE: [&str; 15] = [
    "2d6", "3d6", "2d4", "3d4", "2d8", "2d10", "4d6", "4d6kh3", "2d12", "2d20kh1", "2d20kl1",
    "d{0, 1}", "d{0..5}", TENS_DIE, "10*d10",
];

/// Every die that is worth a thought, whatever the values.
pub static RIVALS: LazyLock<Vec<Rival>> = LazyLock::new(Rival::all);

/// A die that may have been rolled.
#[derive(Clone)]
pub struct Rival {
    /// What to test the log as.
    pub program: String,
    /// When that is right, starting with "if".
    pub condition: String,
    /// The value that stands for each face, with its chance.
    pub faces: Vec<(usize, f64)>,
}

impl Rival {
    pub fn plain(sides: usize) -> Self {
        let faces = (1..=sides).map(|value| (value, 1.0 / sides as f64)).collect();
        Self { program: format!("d{sides}"), condition: format!("if a d{sides} was rolled"), faces }
    }

    /// On a d10 or a d100, the top face may be written as 0.
    pub fn sized(sides: usize, has_zero: bool) -> Self {
        let mut rival = Self::plain(sides);
        if has_zero && matches!(sides, 10 | 100) {
            rival.faces[sides - 1].0 = 0;
            rival.condition = format!("if a 0 stands for {sides}");
        }
        rival
    }

    /// A common die with a number added, if the values span just one.
    pub fn with_bonus(values: &[u64]) -> Option<Self> {
        let bonus = values.iter().position(|&count| count > 0)?.checked_sub(1)?;
        let sides = highest(values) - bonus;
        let program = format!("d{sides}+{bonus}");
        (bonus > 0 && COMMON_DICE.contains(&sides)).then(|| Self::of_program(&program))
    }

    fn of_program(program: &str) -> Self {
        let model = Model::parse(program).expect("it is a die");
        let value =
            |(face, chance): &(Value, f64)| (face.as_number().unwrap_or(0) as usize, *chance);
        let faces = model.faces().iter().map(value).collect();
        Self { program: program.to_owned(), condition: format!("if `{program}` was rolled"), faces }
    }

    fn all() -> Vec<Self> {
        let mut rivals: Vec<Self> = COMMON_DICE.map(Self::plain).into();
        rivals.extend([10, 100].map(|sides| Self::sized(sides, true)));
        rivals.extend(OTHER_DICE.map(Self::of_program));
        for sides in [4, 6, 8] {
            let pairs = Self::of_program(&format!("10*d{sides}+d{sides}"));
            let condition = "if each digit is a roll".to_owned();
            rivals.push(Self { program: format!("d{sides}"), condition, ..pairs.clone() });
            rivals.push(pairs);
        }
        rivals
    }

    pub fn is_tens(&self) -> bool {
        self.faces.len() == 10 && self.faces.iter().all(|(value, _)| value % 10 == 0)
    }

    pub fn is_common(&self) -> bool {
        COMMON_DICE.iter().any(|&sides| self.faces == Self::plain(sides).faces)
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

    /// Roughly the p-value of the values that it can show.
    pub fn fit(&self, values: &[u64]) -> f64 {
        let counts = self.counts(values);
        let rolls = counts.iter().sum::<u64>() as f64;
        let expected: Vec<f64> = self.faces.iter().map(|(_, chance)| chance * rolls).collect();
        chi_square_tail(statistic(counts.into_iter(), &expected), expected.len() - 1)
    }
}

pub fn highest(values: &[u64]) -> usize {
    values.iter().rposition(|&count| count > 0).unwrap_or(0)
}

/// The sides of a smaller die, if the values are clearly of that and the assumed one together.
pub fn smaller_in_mix(values: &[u64], assumed: &Rival, dice: usize) -> Option<usize> {
    let sides = assumed.faces.len();
    let explains = |&smaller: &usize| {
        let mut mix = assumed.clone();
        for (value, chance) in &mut mix.faces {
            *chance = (*chance + if *value <= smaller { 1.0 / smaller as f64 } else { 0.0 }) / 2.0;
        }
        mix.fit(values) > 0.01
            && mix.score(values) > assumed.score(values) + (MUCH_LIKELIER * dice as f64).ln()
    };
    let is_suspect =
        assumed.is_common() && sides < LARGEST_GUESSED && assumed.fit(values) < 0.01 / dice as f64;
    COMMON_DICE.into_iter().filter(|&smaller| is_suspect && smaller < sides).find(explains)
}

/// Whether a column passes for a fair die: the one that was named, or a common one.
pub fn looks_fair(column: Column<'_>) -> bool {
    let faces = column.table.faces;
    let mut values = vec![0; faces.len()];
    for cell in column.cells() {
        let Some(place) = faces.place(cell) else { return false };
        values[place] += 1;
    }
    let mut die = Rival::plain(common_die(highest(&values)));
    if let Some(model) = faces.model {
        die.faces = model.faces().iter().map(|(_, chance)| *chance).enumerate().collect();
    }
    die.slips(&values) == 0 && die.fit(&values) > 0.01
}

/// The die whose rolls these cells would be, if each digit were one.
pub fn die_of_digits<'a>(cells: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut values = [0; LARGEST_GUESSED + 1];
    for digit in cells.filter(|cell| is_digits(cell) && cell.len() > 1).flat_map(str::bytes) {
        values[usize::from(digit - b'0')] += 1;
    }
    let dice = [4, 6, 8].map(Rival::plain);
    let best = dice.into_iter().max_by(|a, b| a.score(&values).total_cmp(&b.score(&values)))?;
    (best.score(&values).is_finite() && values.iter().sum::<u64>() >= 6).then_some(best.program)
}
