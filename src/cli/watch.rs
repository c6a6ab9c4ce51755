//! `run --watch` and `check --watch`, which repeat their command whenever a file changes.
//!
//! The operating system's events only wake the watcher. It then resolves the command again and
//! looks at the files that it would use. So it does not matter how an editor saves a file, and a
//! report or a solution's scratch file never starts a new run.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::command::Command;
use super::commands::session::Session;
use super::flags::CommandLine;
use super::resolve::{NoCases, Resolver};
use super::{commands, open, reports};
use crate::judge::Ending;
use crate::os;
use crate::program::{InputLog, Runner};
use crate::report::console;
use crate::suite::{Case, canonical_path};
use crate::text::style::{DIM, paint};

/// The escape sequence that clears a terminal and moves the cursor to the top.
const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

/// How long to wait after an event, so that an editor can finish saving.
const SETTLE_TIME: Duration = Duration::from_millis(40);

/// How often to look at the files even if no event arrives. Some file systems, such as NFS, accept
/// a watch and then report nothing, and a watch also ends when its directory is deleted.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Between two looks at a large suite, the watcher waits this many times as long as one look takes.
const POLL_INTERVAL_FACTOR: u32 = 20;

/// The state of the files that a command would use, apart from those that its builds find.
struct FileStates {
    hash: u64,
    /// The directories in which one of the files can change.
    directories: BTreeSet<PathBuf>,
}

/// Repeats a command until the user interrupts. An error in the command line ends it at once. Any
/// later error is printed, because the next edit may fix it.
pub fn execute(line: &CommandLine, first: &Resolver) -> Result<Ending> {
    ensure!(first.options.paths.iter().all(|path| path != "-"), "standard input cannot be watched");
    if let Err(error) = used_files(first)
        && !error.is::<NoCases>()
    {
        return Err(error);
    }

    let shared_runner = Runner::default();
    let mut recent_failures = Default::default();
    loop {
        // A change during a run cancels that run.
        let runner = Arc::new(shared_runner.child_with_own_log());
        let watcher = std::thread::spawn({
            let (line, runner) = (line.clone(), runner.clone());
            let hash_before = file_states(&line).hash;
            move || {
                wait_for_a_change(&line, hash_before, runner.input_log());
                runner.cancel();
            }
        });

        let result = Session::new(line, runner.clone())
            .and_then(|session| commands::execute(&session, &mut recent_failures));
        if !runner.is_cancelled() {
            reports::conclude(line, result);
            console::print_to_stderr(paint(DIM, "watching for changes; press Ctrl-C to stop"));
        }
        if os::exit_on_interrupt(|| os::interrupted() || watcher.join().is_err()) {
            return Ok(Ending::Interrupted);
        }

        let is_terminal = io::stdout().is_terminal() && io::stderr().is_terminal();
        // If standard error is closed, there is nothing to separate.
        let _ = io::stderr().write_all(if is_terminal { CLEAR_SCREEN } else { b"\n" });
    }
}

fn used_files(resolver: &Resolver) -> Result<Vec<PathBuf>> {
    let (problems, mut files) = if resolver.command == Command::Check {
        let problems = vec![resolver.problem()?];
        let files = resolver.input_files(&problems);
        (problems, files)
    } else {
        let spec = resolver.run()?;
        (spec.problems, spec.input_files)
    };
    for problem in &problems {
        // A PATH may be an archive, or lead into one.
        let enclosing = problem.cases.paths.iter().flat_map(|path| path.ancestors());
        files.extend(enclosing.filter(|path| path.is_file()).map(Path::to_owned));
        // An output with no input was probably written by a solution.
        let cases = problem.suite.cases().filter(|case| case.input().is_some());
        files.extend(cases.flat_map(Case::files).map(|file| file.path()));
    }
    Ok(files)
}

fn file_states(line: &CommandLine) -> FileStates {
    let mut directories = BTreeSet::from([PathBuf::from(".")]);
    let files = Resolver::new(line, open::inventory()).and_then(|resolver| {
        let files = used_files(&resolver);
        directories.extend(resolver.inventory.listed_directories());
        files
    });

    let mut hasher = DefaultHasher::new();
    files.as_ref().err().map(|error| format!("{error:#}")).hash(&mut hasher);
    for file in files.iter().flatten() {
        file.hash(&mut hasher);
        if let Some(metadata) = file.metadata().ok().filter(|metadata| metadata.is_file()) {
            (metadata.len(), metadata.modified().ok(), metadata.created().ok()).hash(&mut hasher);
        }
        if file.is_symlink() {
            directories.insert(canonical_path(file).with_file_name(""));
        }
    }
    FileStates { hash: hasher.finish(), directories }
}

/// Blocks until the hash of the files' states differs from `hash_before`, or until one of the files
/// in `build_inputs` changes. That log may still be growing.
fn wait_for_a_change(line: &CommandLine, hash_before: u64, build_inputs: &InputLog) {
    let (event_sender, events) = mpsc::sync_channel(1);
    // The channel stays open even if no watcher can be created, so that waiting on it works.
    let _open_channel = event_sender.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let is_only_a_read = event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_)));
        if !is_only_a_read {
            // If the channel is full, the watcher is about to wake anyway.
            let _ = event_sender.try_send(());
        }
    });

    let mut watched_directories = BTreeSet::new();
    loop {
        let started = Instant::now();
        let FileStates { hash, mut directories } = file_states(line);
        if hash != hash_before || build_inputs.has_changed() {
            return;
        }
        let poll_interval = MIN_POLL_INTERVAL.max(started.elapsed() * POLL_INTERVAL_FACTOR);

        directories.extend(build_inputs.directories());
        if directories != watched_directories {
            if let Ok(watcher) = &mut watcher {
                for directory in directories.difference(&watched_directories) {
                    // Polling covers a directory that cannot be watched.
                    let _ = watcher.watch(directory, RecursiveMode::NonRecursive);
                }
            }
            // Look again at once, in case something changed before the watch was set up.
            watched_directories = directories;
        } else if events.recv_timeout(poll_interval).is_ok() {
            std::thread::sleep(SETTLE_TIME);
        }
    }
}
