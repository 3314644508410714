//! JSON and CSV. Both are released formats: fields may be added, but never changed.

pub mod csv;
pub mod fields;
pub mod identity;
pub mod json;
pub mod odds;
pub mod series;
pub mod stats;
