//! `run --watch`, which judges again whenever a file changes.

mod changes;

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::run::{RecentFailures, judge_and_report};
use crate::cli::args::{Cli, RunArgs};
use crate::cli::config::{DEFAULT_FILE_NAME, Settings};
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::cli::status::Status;
use crate::os;
use crate::program::Runner;
use crate::report::console;
use crate::spec::RunSpec;
use crate::suite::parent_directory;
use crate::text::style::{DIM, paint};
use changes::WatchedFiles;

/// The escape sequence that clears a terminal and moves the cursor to the top.
const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

/// Judges until the user interrupts. Only an error in the first resolution ends the command. A
/// later one is printed, because the next edit may fix it.
pub fn execute(cli: &Cli, args: &RunArgs, settings: &Settings) -> Result<Status> {
    let first_spec = resolve(args, settings)?;
    let mut watched = watched_files(&first_spec);
    let mut spec = Some(first_spec);
    let shared_runner = Runner::default();
    let mut recent_failures = RecentFailures::default();

    loop {
        // A change during a run cancels that run.
        let runner = Arc::new(shared_runner.child_with_own_log());
        let watcher = std::thread::spawn({
            let (watched, runner) = (watched.clone(), runner.clone());
            let state_before = watched.file_states().hash;
            move || {
                watched.wait_for_a_change(state_before, runner.input_log());
                runner.cancel();
            }
        });

        let result = spec.map(|spec| judge_and_report(&spec, &runner, &mut recent_failures));
        if !runner.is_cancelled() {
            if let Some(Err(error)) = result {
                console::error(&error);
            }
            console::print_to_stderr(paint(DIM, "watching for changes; press Ctrl-C to stop"));
        }
        if os::exit_on_interrupt(|| os::interrupted() || watcher.join().is_err()) {
            return Ok(Status::Success);
        }

        separate_runs();
        let reloaded = Settings::load(cli).and_then(|settings| resolve(args, &settings));
        spec = reloaded.inspect_err(console::error).ok();
        if let Some(spec) = &spec {
            watched = watched_files(spec);
        }
    }
}

fn resolve(args: &RunArgs, settings: &Settings) -> Result<RunSpec> {
    let mut spec = Resolver::new(settings).run(args)?;
    for problem in &spec.problems {
        let reads_stdin = open::reads_standard_input(&problem.cases.paths);
        ensure!(!reads_stdin, "standard input cannot be watched");
    }
    // Creating a settings file is a change too.
    if settings.path.is_none() {
        spec.input_files.push(DEFAULT_FILE_NAME.into());
    }
    Ok(spec)
}

fn watched_files(spec: &RunSpec) -> WatchedFiles {
    let mut problem_directories = Vec::new();
    for problem in &spec.problems {
        if let Some(origin) = &problem.origin {
            problem_directories.push(origin.directory.clone());
        }
        if problem.is_a_guess || problem.origin.is_some() {
            let sources = problem.solutions.iter().filter_map(|solution| solution.source.path());
            problem_directories.extend(sources.map(|path| parent_directory(path).to_owned()));
        }
    }
    problem_directories.dedup();
    WatchedFiles {
        problem_directories,
        paths: spec.input_files.clone(),
        case_queries: spec
            .problems
            .iter()
            .map(|problem| open::case_query(&problem.cases))
            .collect(),
    }
}

/// Clears the screen, or prints a blank line if the output is not a terminal.
fn separate_runs() {
    let is_terminal = io::stdout().is_terminal() && io::stderr().is_terminal();
    // If standard error is closed, there is nothing to separate.
    let _ = io::stderr().write_all(if is_terminal { CLEAR_SCREEN } else { b"\n" });
}
