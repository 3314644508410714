//! The parser and the checker must give a program or an error for any text.
//!
//!     mkdir -p fuzz/.package/corpus
//!     cargo +nightly fuzz run --fuzz-dir fuzz/.package -s none parse fuzz/.package/corpus games \
//!         -- -dict=fuzz/dice.dict -max_total_time=600 -timeout=10
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = astragal::Program::parse(text) {
        assert!(!error.to_string().contains('\u{1b}'));
    }
});
