//! The `astragal` command.

fn main() -> std::process::ExitCode {
    astragal::cli::run(std::env::args_os()).into()
}
