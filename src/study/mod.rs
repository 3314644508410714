//! Several programs, with settings and sweeps, run together.
//!
//! A [`Study`] holds a [`Case`] for each program with each combination of its [`Setting`]s. A
//! [`Runner`] solves or plays them all, and gives [`Results`]. A [`Session`] makes a study of each
//! line typed at a prompt.
//!
//! ```
//! use astragal::Template;
//! use astragal::study::{Runner, Setting, Study};
//!
//! let study = Study::new(&[Template::parse("d(sides)")?], &[Setting::new("sides", "4,6,8")?])?;
//! let results = Runner::new().odds(&study)?;
//! let means: Vec<f64> = results.entries().iter().filter_map(|entry| entry.odds()?.mean()).collect();
//! assert_eq!(means, [2.5, 3.5, 4.5]);
//! # Ok::<(), astragal::Error>(())
//! ```

pub(crate) mod case;
mod closest;
mod count;
mod covariance;
mod definitions;
mod margins;
mod queue;
mod referral;
pub(crate) mod results;
pub(crate) mod runner;
mod session;
pub(crate) mod setting;
pub(crate) mod strategies;
mod target;

pub use case::{Case, Study};
pub use count::parse_count;
pub use results::{Entry, Results};
pub use runner::{Roll, Runner};
pub use session::Session;
pub use setting::Setting;
pub use strategies::Strategies;
pub use target::Target;
