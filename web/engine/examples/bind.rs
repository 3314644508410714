//! Writes what the page needs beside the compiled engines: `bind FOLDER WASM...`. That is their
//! JavaScript, the types of their messages, and the built-in functions to complete.
//!
//! The `wasm-bindgen` command takes minutes to install, and its version must match the library's.
//! This is an example and not a binary, so that `cargo install --git` finds only Astragal.

#[expect(dead_code, reason = "only the types are wanted")]
#[path = "../src/messages.rs"]
mod messages;

use std::error::Error;
use std::fs;
use std::path::Path;

use ts_rs::{Config, TS};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, engines @ ..] = &arguments[..] else {
        return Err("usage: bind FOLDER WASM...".into());
    };
    for wasm in engines {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(wasm).web(true)?.typescript(true).omit_default_module_path(true);
        bindgen.generate(folder)?;
    }

    let (folder, types) = (Path::new(folder), Path::new(folder).join("types"));
    fs::write(
        folder.join("built-ins.json"),
        serde_json::to_string(&astragal::report::data::built_ins())?,
    )?;
    let config = Config::new().with_out_dir(&types).with_large_int("number");
    messages::Request::export_all(&config)?;
    astragal::report::Options::export_all(&config)?;
    messages::Reply::export_all(&config)?;
    let mut index = String::new();
    for file in fs::read_dir(&types)? {
        index += &format!(
            "export type * from \"./types/{}\";\n",
            file?.file_name().display().to_string().replace(".ts", "")
        );
    }
    Ok(fs::write(folder.join("messages.ts"), index)?)
}
