//! Writes the JavaScript and the types that go with the compiled engine: `bind WASM FOLDER`.
//!
//! The `wasm-bindgen` command does the same, but takes minutes to install, and its version must
//! match the library's. This is an example and not a binary, so that `cargo install --git` finds
//! only Astragal.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [wasm, folder] = &arguments[..] else { return Err("usage: bind WASM FOLDER".into()) };
    Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate(folder)?;
    Ok(())
}
