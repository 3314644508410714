//! Is this die fair? Tests real rolls against the exact odds of a model.
//!
//! A [`Sample`] holds the rolls of one die, with the [`Model`] that they should follow. A
//! [`Checker`] turns samples into [`Report`]s. With the `logs` feature, a `LogReader` reads samples
//! from files as people keep them.
//!
//! ```
//! use astragal::fairness::{Checker, Model, Sample, Verdict};
//!
//! // Rudolf Wolf's 20,000 throws of a white die.
//! let counts = [3246, 3449, 2897, 2841, 3635, 3932];
//! let sample = Sample::from_counts("white", &Model::parse("d6")?, &counts)?;
//! let report = &Checker::new().check(&[sample])?[0];
//! assert!(report.is_biased());
//! assert_eq!(report.verdict, Verdict::Off);
//! # Ok::<(), astragal::Error>(())
//! ```

mod bounds;
#[cfg(feature = "logs")]
mod doubt;
#[cfg(feature = "logs")]
mod infer;
#[cfg(feature = "logs")]
pub(crate) mod log;
mod model;
pub(crate) mod order;
pub(crate) mod pearson;
pub(crate) mod report;
mod sample;

#[cfg(feature = "logs")]
pub use log::{Log, LogReader};
pub use model::Model;
pub use order::Warning;
pub use pearson::Method;
pub use report::{Checker, FaceReport, Report, Verdict};
pub use sample::Sample;

pub use crate::base::hint::Layout;
