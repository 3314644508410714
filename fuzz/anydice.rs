//! An AnyDice program must give odds or an error, within its budget.
//!
//!     mkdir -p fuzz/.package/anydice
//!     cargo +nightly fuzz run --fuzz-dir fuzz/.package -s none anydice fuzz/.package/anydice \
//!         -- -dict=fuzz/anydice.dict -max_total_time=600 -timeout=10
#![no_main]

use astragal::{Dialect, Solver, Template};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let program = Template::parse_in(Dialect::AnyDice, None, text).and_then(|it| it.with(&[]));
    match program.and_then(|program| Solver::new().budget(1e-4).solve(&program)) {
        Ok(outputs) => assert!(!outputs.is_empty()),
        Err(error) => assert!(!error.to_string().contains('\u{1b}')),
    }
});
