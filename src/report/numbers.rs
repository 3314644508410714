//! Numbers for reading.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::base::fraction::Fraction;
use crate::base::words::grouped;

/// `1 roll` or `1,000 rolls`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A chance as an `f64` that is 0 or 1 only if the chance is.
pub fn chance(fraction: &Fraction) -> f64 {
    match fraction.to_f64() {
        0.0 if !fraction.is_zero() => f64::from_bits(1),
        1.0 if !fraction.is_one() => 1.0f64.next_down(),
        nearest => nearest,
    }
}

/// The same for a positive weight out of a whole, but from their leading bits alone. That is off
/// by no more than a few parts in 10<sup>16</sup>, and spares a long division for each value.
pub fn share(weight: &UBig, whole: &UBig) -> f64 {
    if weight == whole {
        return 1.0;
    }
    let leading = |number: &UBig| {
        let dropped = number.bit_len().saturating_sub(64);
        ((number >> dropped).to_f64().value(), dropped)
    };
    let ((weight, weight_dropped), (whole, whole_dropped)) = (leading(weight), leading(whole));
    let halvings = i32::try_from(whole_dropped - weight_dropped).unwrap_or(i32::MAX);
    (weight / whole * 0.5f64.powi(halvings)).clamp(f64::from_bits(1), 1.0f64.next_down())
}

/// Formatting rounds an exact half to even, but readers expect 15.625 to be 15.63.
fn halves_up(number: f64, decimals: usize) -> String {
    // With many digits on show, the nudge itself would be seen.
    let has_room = number.abs() * 10f64.powi(decimals as i32) < 1e11;
    let nudged = if has_room { number * (1.0 + 1e-14) } else { number };
    format!("{nudged:.decimals$}")
}

/// A percentage with so many decimals that never rounds to 0 or 100, without its sign.
pub fn rounded_percent(chance: f64, decimals: usize) -> String {
    let (percent, step) = (100.0 * chance, 0.1f64.powi(decimals as i32));
    match percent {
        _ if chance > 0.0 && percent < step * 0.5001 => format!("<{step:.decimals$}"),
        _ if chance < 1.0 && percent > 100.0 - step * 0.5001 => {
            format!(">{:.decimals$}", 100.0 - step)
        }
        _ => halves_up(percent, decimals),
    }
}

/// A percentage with two decimals, or with two digits if it is tiny.
pub fn percent(chance: f64) -> String {
    match 100.0 * chance {
        percent if percent == 0.0 || percent >= 0.01 => rounded_percent(chance, 2) + "%",
        percent if percent >= 0.001 => format!("{percent:.4}%"),
        percent if percent >= 1e-300 => format!("{percent:.1e}%"),
        _ => "<1e-300%".to_owned(),
    }
}

/// A measure such as a mean, with about as many digits as a reader wants.
pub fn decimal(number: f64) -> String {
    match number.abs() {
        size if size != 0.0 && !(1e-3..1e15).contains(&size) => format!("{number:.2e}"),
        size if size != 0.0 && size < 0.1 => format!("{number:.4}"),
        _ => halves_up(number, 2),
    }
}

/// A measure with so many decimals, unless it is too large for them to be true.
pub fn rounded(number: f64, decimals: usize) -> String {
    let whole_digits = number.abs().max(1.0).log10() as usize + 1;
    match (f64::DIGITS as usize).checked_sub(whole_digits) {
        Some(room) => halves_up(number, decimals.min(room)),
        None => decimal(number),
    }
}

/// The fraction, if it is short enough to read.
pub fn short_fraction(fraction: &Fraction) -> Option<String> {
    // Reducing a huge fraction is slow, and a tiny one cannot be short.
    (fraction.is_zero() || fraction.to_f64().abs() > 1e-16)
        .then(|| fraction.to_string())
        .filter(|text| text.len() <= 17)
}

/// A chance as `1 in 6` if that is exact, and else as `about 1 in 1.82`.
pub fn one_in(chance: f64, fraction: Option<&str>) -> String {
    let exact = fraction.and_then(|fraction| fraction.strip_prefix("1/")?.parse().ok());
    match (exact, 1.0 / chance) {
        _ if chance == 0.0 => "never".to_owned(),
        _ if chance == 1.0 => "always".to_owned(),
        (Some(n), _) => format!("1 in {}", grouped(n)),
        (_, n) if n < 10.0 => format!("about 1 in {n:.2}"),
        (_, n) if n < 100.0 => format!("about 1 in {n:.1}"),
        (_, n) if n < 1e15 => format!("about 1 in {}", grouped(n.round() as u64)),
        (_, n) if n < 1e300 => format!("about 1 in {n:.1e}"),
        _ => "less than 1 in 1e300".to_owned(),
    }
}

/// The least of 1, 2, 5, 10, 20, 50 and so on that is at least `size`.
pub fn round_step(size: f64) -> f64 {
    let unit = 10f64.powf(size.log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .into_iter()
        .map(|digit| digit * unit)
        .find(|&step| step >= size)
        .unwrap_or(unit * 10.0)
}
