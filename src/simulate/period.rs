//! Finds the period of an endless game that has a clock in it, such as `day = (day + 1) % 365`.

use dashu_int::UBig;

use crate::base::fraction::lcm;

/// So many equal gaps in a row are no luck.
const LEAST_GAPS: u64 = 3;

/// Watches how regularly one variable of a game comes back to the first value that it was seen with.
#[derive(Clone, Default)]
pub(super) struct Beat {
    first: Option<i64>,
    is_away: bool,
    last_return: Option<u64>,
    gap: u64,
    gaps: u64,
    is_irregular: bool,
}

impl Beat {
    pub fn see(&mut self, pass: u64, value: i64) {
        let is_away = value != *self.first.get_or_insert(value);
        let has_returned = self.is_away && !is_away;
        self.is_away = is_away;
        if has_returned && let Some(last) = self.last_return.replace(pass) {
            self.is_irregular |= self.gaps > 0 && pass - last != self.gap;
            self.gap = pass - last;
            self.gaps += 1;
        }
    }
}

/// The passes after which all the regular variables are back together, or `most` if that is less.
pub(super) fn common_period(beats: &[Beat], most: u64) -> u64 {
    let mut period = UBig::ONE;
    for beat in beats {
        if beat.gaps >= LEAST_GAPS && !beat.is_irregular {
            period = lcm(&period, &beat.gap.into());
        }
    }
    u64::try_from(period).map_or(most, |period| period.min(most))
}
