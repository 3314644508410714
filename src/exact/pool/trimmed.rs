use super::Shape;
use crate::exact::dist::Dist;
use crate::exact::eval::Evaluator;
use crate::lang::ops::{Keep, Reading};
use crate::lang::source::Result;
impl Evaluator<'_> {
    pub(super) fn trimmed_sum(
        &self,
        _: &Reading<i64>,
        _: &Shape,
        _: Keep<u64>,
    ) -> Result<Option<Dist>> {
        Ok(None)
    }
}
