//! A judge for Snakes and Ladders. `docs/architecture.md` is the map of these modules.

mod cli;
mod judge;
mod os;
mod package;
mod problem;
mod program;
mod report;
mod snakes;
mod spec;
mod suite;
mod text;
mod workers;

fn main() -> std::process::ExitCode {
    os::run_supervisor_if_requested().unwrap_or_else(cli::main)
}
