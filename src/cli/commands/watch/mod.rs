//! `run --watch` and `check --watch`, which repeat their command whenever a file changes.

mod changes;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::slice;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::check::check_and_report;
use super::run::{RecentFailures, judge_and_report};
use crate::cli::args::{CheckArgs, Cli, RunArgs};
use crate::cli::config::{DEFAULT_FILE_NAME, Settings};
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::cli::status::Status;
use crate::os;
use crate::program::Runner;
use crate::report::console;
use crate::spec::ProblemSpec;
use crate::suite::parent_directory;
use crate::text::style::{DIM, paint};
use changes::WatchedFiles;

/// The escape sequence that clears a terminal and moves the cursor to the top.
const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

/// A command line that has been resolved for one round.
struct Round<S> {
    spec: S,
    watched: WatchedFiles,
}

/// Executes `run --watch`.
pub fn run(cli: &Cli, args: &RunArgs, settings: &Settings) -> Result<Status> {
    let resolve = |settings: &Settings| {
        let spec = Resolver::new(settings).run(args)?;
        Ok(Round { watched: watched_files(&spec.problems, &spec.input_files)?, spec })
    };
    let mut recent_failures = RecentFailures::default();
    repeat(cli, settings, resolve, |spec, runner| {
        judge_and_report(spec, runner, &mut recent_failures)
    })
}

/// Executes `check --watch`.
pub fn check(cli: &Cli, args: &CheckArgs, settings: &Settings) -> Result<Status> {
    let resolve = |settings: &Settings| {
        let spec = Resolver::new(settings).check(args)?;
        let watched = watched_files(slice::from_ref(&spec.problem), &spec.input_files)?;
        Ok(Round { watched, spec })
    };
    repeat(cli, settings, resolve, check_and_report)
}

/// Repeats a command until the user interrupts. Only an error in the first resolution ends it. A
/// later one is printed, because the next edit may fix it.
fn repeat<S>(
    cli: &Cli,
    settings: &Settings,
    resolve: impl Fn(&Settings) -> Result<Round<S>>,
    mut execute: impl FnMut(&S, &Runner) -> Result<Status>,
) -> Result<Status> {
    let Round { spec, mut watched } = resolve(settings)?;
    let mut spec = Some(spec);
    let shared_runner = Runner::default();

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

        let result = spec.map(|spec| execute(&spec, &runner));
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
        spec = match Settings::load(cli).and_then(|settings| resolve(&settings)) {
            Ok(round) => {
                watched = round.watched;
                Some(round.spec)
            }
            Err(error) => {
                console::error(&error);
                None
            }
        };
    }
}

fn watched_files(problems: &[ProblemSpec], input_files: &[PathBuf]) -> Result<WatchedFiles> {
    let mut watched = WatchedFiles {
        // Creating a settings file is a change too.
        paths: [input_files, &[DEFAULT_FILE_NAME.into()]].concat(),
        case_queries: Vec::new(),
        problem_directories: Vec::new(),
    };
    for problem in problems {
        let reads_stdin = open::reads_standard_input(&problem.cases.paths);
        ensure!(!reads_stdin, "standard input cannot be watched");
        watched.case_queries.push(open::case_query(&problem.cases));
        if let Some(origin) = &problem.origin {
            watched.problem_directories.push(origin.directory.clone());
        }
        if problem.assumes_the_game || problem.origin.is_some() {
            let sources = problem.solutions.iter().filter_map(|solution| solution.source.path());
            let directories = sources.map(|path| parent_directory(path).to_owned());
            watched.problem_directories.extend(directories);
        }
    }
    watched.problem_directories.dedup();
    Ok(watched)
}

/// Clears the screen, or prints a blank line if the output is not a terminal.
fn separate_runs() {
    let is_terminal = io::stdout().is_terminal() && io::stderr().is_terminal();
    // If standard error is closed, there is nothing to separate.
    let _ = io::stderr().write_all(if is_terminal { CLEAR_SCREEN } else { b"\n" });
}
