//! `astragal completions` and `astragal man`.

use std::io::Write;

use clap::CommandFactory;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::args::Cli;
use super::failure::Outcome;
use super::terminal;

pub fn completions(shell: clap_complete::Shell) -> Outcome {
    // The generator panics if its writer fails, so give it one that cannot.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "astragal", &mut script);
    terminal::print(|out| Ok(out.write_all(&script)?))
}

/// One page, with a section for each command.
pub fn man() -> Outcome {
    let command = Cli::command().disable_help_subcommand(true);
    terminal::print(|out| {
        let page = Man::new(command.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        let sections = command
            .get_subcommands()
            .map(|sub| (format!("ASTRAGAL {}", sub.get_name().to_uppercase()), sub));
        for (heading, section) in [("DESCRIPTION".to_owned(), &command)].into_iter().chain(sections)
        {
            let usage_name =
                format!("astragal {}", section.get_name()).replace("astragal astragal", "astragal");
            let help = section.clone().bin_name(usage_name).render_long_help().to_string();
            let mut roff = Roff::new();
            roff.control("SH", [heading.as_str()])
                .control("nf", [])
                .text([roman(help)])
                .control("fi", []);
            out.write_all(roff.to_roff().as_bytes())?;
        }
        let mut roff = Roff::new();
        roff.control("SH", ["EXIT STATUS"]).text([roman(
            "0 when done, 2 for bad input or a limit, 1 for an interruption or any other failure.",
        )]);
        Ok(out.write_all(roff.to_roff().as_bytes())?)
    })
}
