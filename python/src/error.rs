//! The library's errors as Python's.

use std::io;
use std::path::Path;

use astragal::Hint;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::hints;

pyo3::import_exception!(astragal._error, Error);

/// The setting that fails where a mapped die has an outcome that its function was never shown.
pub const UNMAPPED: &str = "_unmapped";

pub fn raise(error: astragal::Error) -> PyErr {
    raise_worded(error, hints::word)
}

pub fn raise_worded(error: astragal::Error, word: fn(&Hint) -> String) -> PyErr {
    if error.setting() == Some(UNMAPPED) {
        return Error::new_err(
            "this needs outcomes of a die that are too rare for `map` to have seen them\n = help: \
             cap the die first, as in `Die(\"min(d6!, 100)\")`, or write the rule as a `Program`",
        );
    }
    let error = error.worded(word);
    // A traceback says that it is an error.
    let text = error.to_string().trim_start_matches("error: ").to_owned();
    let setting = error.setting().map(str::to_owned);
    Error::new_err((text, error.message().to_owned(), error.help().to_vec(), setting))
}

/// As `open` would raise it.
pub fn unreadable(path: &Path, error: &io::Error) -> PyErr {
    let (code, path) = (error.raw_os_error(), path.as_os_str().to_owned());
    let text = error.to_string();
    let cause = text.split(" (os error").next().unwrap_or_default().to_owned();
    // On Windows the code is the system's own, which Python takes last.
    PyOSError::new_err((code, cause, path, code))
}
