//! Hands each request to the code that answers it.

use astragal::report::data;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::messages::{Reply, Request, Source};
use crate::programs::{self, Loaded};
use crate::reply::{Failure, Outcome, Wanted};
use crate::{HAS_CHECKS, check};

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

    /// Takes a request as JSON, with the bytes of a log if it is a check, and gives the reply as JSON.
    pub fn answer(&mut self, request: &str, log: &[u8]) -> String {
        let reply = match serde_json::from_str(request) {
            Ok(request) => self.serve(request, log, Wanted::Data),
            Err(error) => Err(Failure::plain(&format!("the request is not valid: {error}"))),
        };
        let reply = reply.unwrap_or_else(|Failure(problem)| Reply::Failed(problem));
        serde_json::to_string(&reply).expect("a reply is plain data")
    }

    fn serve(&mut self, request: Request, log: &[u8], wanted: Wanted) -> Outcome {
        match request {
            Request::Outline { source } => programs::outline(&source),
            Request::Odds { source, view, typed } => {
                self.load(source)?.odds(view.0, &typed, wanted)
            }
            Request::Simulate { source, run, view, typed } => {
                self.load(source)?.simulate(&run, view.0, &typed, wanted)
            }
            Request::Roll { source, seed } => self.load(source)?.roll(&seed, wanted),
            Request::Strategy { source, at, thumb, view } => {
                self.load(source)?.solution()?.show(&at, thumb, view.0, wanted)
            }
            Request::Play { source, seed, moves } => {
                self.load(source)?.solution()?.play(programs::seed(&seed)?, &moves)
            }
            Request::Die { weights, z } => die(&weights, z),
            Request::File { of, format } => {
                self.serve(*of, log, format.map_or(Wanted::Chart, Wanted::Text))
            }
            _ if !HAS_CHECKS => Err(Failure::plain("this engine checks no dice")),
            Request::Faces { die } => check::faces(&die),
            Request::Preview { reading } => check::preview(&reading, log),
            Request::Taps { tally } => check::tally_as_log(&tally),
            Request::Check { check } => check::run(&check, log, wanted),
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

fn die(weights: &[String], z: Option<f64>) -> Outcome {
    let die = data::die(weights).map_err(|message| Failure::plain(&message))?;
    Ok(Reply::Die { faces: data::intervals(&die), rolled: z.and_then(|z| die.face_at(z)) })
}
