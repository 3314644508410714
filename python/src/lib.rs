//! `astragal._engine`: the library's public interface, with Python's types at its edge.
//!
//! The package in `python/astragal` checks the arguments, and is what users see. `_engine.pyi`
//! there has the types of this module.

mod check;
mod error;
mod hints;
mod program;
mod report;
mod results;
mod roll;
mod sample;
mod source;
mod strategy;
mod values;
mod work;

#[pyo3::pymodule]
mod _engine {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        check::{check_file, check_text, check_words},
        program::Program,
        report::Report,
        results::{Odds, Results},
        source::{games, is_expression, read_program},
        strategy::{Advice, Strategy},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const UNMAPPED: &str = crate::error::UNMAPPED;

    #[pyfunction]
    fn run_command(arguments: Vec<OsString>) -> u8 {
        astragal::cli::run(arguments)
    }
}
