//! `astragal odds`.

use super::failure::Outcome;
use super::new_file::NewFile;
use super::{args, options, programs, progress, terminal};
use crate::report::Options;
use crate::{Detail, report};

pub fn run(args: &args::Odds) -> Outcome {
    let (view, shared) = (&args.view, &args.shared);
    let study = programs::load_in(args.dialect, &args.programs, &shared.set)?;
    NewFile::probe(view.plot.as_deref(), &args.programs)?;
    let options = Options { ways: args.ways, ..options::for_view(view, shared.format) };
    let needs_chances = view.plot.is_some() && options.summary;
    let detail = if needs_chances { Detail::Chances } else { options.detail() };
    let mut results = progress::runner(shared.budget, view.threads)
        .tail(args.tail)
        .detail(detail)
        .odds(&study)?;
    if let Some(target) = view.closest {
        results = results.closest(target)?;
    }
    if let Some(path) = &view.plot {
        NewFile::save(path, &report::chart(&results, &options)?)?;
    }
    terminal::print(|out| Ok(report::write(out, &results, &options)?))?;
    let shown: Vec<&str> = study.notes().collect();
    results.notes().filter(|note| !shown.contains(note)).for_each(terminal::note);
    options::note_ignored(&results, &options, view);
    if shared.seed.is_some() {
        terminal::note("--seed has no effect here: exact odds roll no dice");
    }
    Ok(())
}
