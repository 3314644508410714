//! The page's engine: a thin shim that turns requests into calls of the library.

mod check;
mod failure;
mod programs;
mod request;
mod strategy;

use astragal::Die;
use astragal::report::data;
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::wasm_bindgen;

use failure::{Failure, Outcome};
use programs::Loaded;
use request::{Request, Source};

/// Answers requests. It keeps the last program's results, so another view of them is quick.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    loaded: Option<Loaded>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a request as JSON, with the bytes of a log if it is a check. Gives JSON that has
    /// either a `value` or an `error`.
    pub fn answer(&mut self, request: &str, log: &[u8]) -> String {
        let reply = match serde_json::from_str(request) {
            Ok(request) => self.serve(request, log),
            Err(error) => Err(Failure::plain(&format!("the request is not valid: {error}"))),
        };
        match reply {
            Ok(value) => format!(r#"{{"value":{value}}}"#),
            Err(Failure(error)) => format!(r#"{{"error":{error}}}"#),
        }
    }

    fn serve(&mut self, request: Request, log: &[u8]) -> Outcome<Json> {
        match request {
            Request::Outline { source } => programs::outline(&source),
            Request::Odds { source, view, export } => self.load(source)?.odds(&view, export),
            Request::Simulate { source, run, view, export } => {
                self.load(source)?.simulate(&run, &view, export)
            }
            Request::Roll { source, seed, export } => self.load(source)?.roll(&seed, export),
            Request::Strategy { source, at, view, export } => {
                strategy::show(self.load(source)?.strategies()?, &at, &view, export)
            }
            Request::Play { source, seed, moves } => {
                strategy::play(self.load(source)?.strategies()?, programs::seed(&seed)?, &moves)
            }
            Request::Die { weights, z } => die(&weights, z),
            Request::Faces { die } => check::faces(&die),
            Request::Check { check, export } => check::run(&check, log, export),
        }
    }

    fn load(&mut self, source: Source) -> Outcome<&mut Loaded> {
        let loaded = match self.loaded.take().filter(|loaded| loaded.source == source) {
            Some(loaded) => loaded,
            None => Loaded::new(source)?,
        };
        Ok(self.loaded.insert(loaded))
    }
}

fn die(weights: &[f64], z: Option<f64>) -> Outcome<Json> {
    let die = Die::weighted(weights).map_err(|error| Failure::plain(&error.to_string()))?;
    let weights: Vec<String> = weights.iter().map(f64::to_string).collect();
    Ok(json!({
        "program": format!("dw{{{}}}", weights.join(", ")),
        "faces": data::intervals(&die),
        "rolled": z.and_then(|z| die.face_at(z)),
    }))
}
