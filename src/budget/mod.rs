//! Counts the work and the memory that solving takes.

pub(crate) mod cost;
pub(crate) mod meter;

pub(crate) use crate::lang::ops::overflow;
pub(crate) use crate::lang::source::{Fault, Result};
