//! A face's relative weight, held exactly.

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::base::fraction::lcm;

/// The most digits a written weight may have, and the largest size of its exponent.
pub(crate) const MAX_DIGITS: usize = 400;

/// A fraction that is not negative, and not necessarily in lowest terms.
#[derive(Clone, Debug)]
pub(crate) struct Weight {
    numerator: UBig,
    denominator: UBig,
}

impl Weight {
    pub const ONE: Self = Self { numerator: UBig::ONE, denominator: UBig::ONE };

    /// Reads `12`, `0.5`, `.5` or `1e-3`; `None` for other text, or past [`MAX_DIGITS`].
    pub fn from_decimal(text: &str) -> Option<Self> {
        if let Ok(whole) = text.parse::<u64>() {
            return Some(Self { numerator: whole.into(), denominator: UBig::ONE });
        }
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent: i32 = exponent.parse().ok()?;
        if whole.len() + decimals.len() > MAX_DIGITS
            || exponent.unsigned_abs() as usize > MAX_DIGITS
        {
            return None;
        }
        let digits: UBig = format!("{whole}{decimals}").parse().ok()?;
        let exponent = exponent - decimals.len() as i32;
        let power = UBig::from(10u8).pow(exponent.unsigned_abs() as usize);
        Some(if exponent < 0 {
            Self { numerator: digits, denominator: power }
        } else {
            Self { numerator: digits * power, denominator: UBig::ONE }
        })
    }

    /// The shortest decimal that reads back as `weight`; `None` if it is negative or not finite.
    pub fn from_f64(weight: f64) -> Option<Self> {
        let valid = weight.is_finite() && weight >= 0.0;
        valid.then(|| Self::from_decimal(&format!("{:e}", weight.abs())))?
    }

    /// `None` if `divisor` is zero.
    pub fn divided_by(self, divisor: Self) -> Option<Self> {
        (!divisor.numerator.is_zero()).then(|| Self {
            numerator: self.numerator * divisor.denominator,
            denominator: self.denominator * divisor.numerator,
        })
    }

    /// `None` if it is negative.
    pub fn from_ratio(ratio: RBig) -> Option<Self> {
        let (numerator, denominator) = ratio.into_parts();
        Some(Self { numerator: numerator.try_into().ok()?, denominator })
    }

    pub fn into_ratio(self) -> RBig {
        RBig::from_parts(self.numerator.into(), self.denominator)
    }

    /// The least multiple of `scale` that this weight's denominator divides.
    pub fn clear_denominator(&self, scale: &UBig) -> UBig {
        lcm(scale, &self.denominator)
    }

    /// This weight as a whole number, for a scale from [`Self::clear_denominator`].
    pub fn times(&self, scale: &UBig) -> UBig {
        scale / &self.denominator * &self.numerator
    }
}
