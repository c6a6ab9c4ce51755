//! `run --watch`
//!
//! The system's events only wake it. What counts as a change is decided by looking at the files,
//! so that an editor's way of saving, a report or a program's scratch file makes no difference.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::settings::Context;
use super::{Command, Status, config, parse, run};
use crate::os;
use crate::program::{Runner, files_in};
use crate::report::console;
use crate::suite::{Case, CaseQuery, canonical_path, is_header, looks_like_source, read_prefix};
use crate::text::style::{DIM, paint};
use crate::workers::Workers;

/// An editor's save is over after this long.
const SETTLING: Duration = Duration::from_millis(40);

/// How often to look where the system will not tell of changes.
const POLLING: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
struct Watched {
    /// The settings and the programs.
    files: Vec<PathBuf>,
    query: Option<CaseQuery>,
}

/// Judges until the user interrupts. The `words` are parsed anew each time, for the settings' sake.
pub fn execute(args: run::Args, context: Context, words: &[OsString]) -> Result<Status> {
    ensure!(args.cases.paths.iter().all(|path| path != "-"), "standard input cannot be watched");
    let (runners, mut failed) = (Runner::default(), HashSet::new());
    let settings = context.config.clone().unwrap_or(config::NAME.into());
    let (mut parsed, mut watched) = (Some((args, context)), Watched::default());
    for round in 0.. {
        let (args, context) = parsed.unzip();
        let plan = args.zip(context.as_ref()).map(|(args, context)| args.plan(context)).transpose();
        let plan =
            if round == 0 { plan? } else { plan.inspect_err(console::error).unwrap_or_default() };
        if let Some(plan) = &plan {
            let files = plan.settings.files().into_iter().chain([settings.clone()]).collect();
            watched = Watched { files, query: Some(plan.query.clone()) };
        }

        let (runner, before) = (Arc::new(runners.child(None)), watched.look().0);
        let (theirs, watching) = (runner.clone(), watched.clone());
        let change = std::thread::spawn(move || {
            watching.wait_for_a_change(before);
            theirs.cancel();
        });
        let judged = plan.map(|plan| plan.judge(&runner, &mut failed));
        if !runner.is_cancelled() {
            judged.into_iter().filter_map(Result::err).for_each(|error| console::error(&error));
            console::aside(paint(DIM, "watching for changes; Ctrl-C stops"));
        }
        if os::exit_on_interrupt(|| os::interrupted() || change.join().is_err()) {
            break;
        }
        let is_a_screen = io::stdout().is_terminal() && io::stderr().is_terminal();
        let _ = io::stderr().write_all(if is_a_screen { b"\x1b[H\x1b[2J" } else { b"\n" });
        parsed = match parse::arguments(words.to_vec()) {
            Ok((Command::Run(args), context)) => Some((*args, context)),
            _ => None,
        };
    }
    Ok(Status::AllWell)
}

impl Watched {
    /// A hash of the state of every file that counts, and the folders in which one may change.
    fn look(&self) -> (u64, BTreeSet<PathBuf>) {
        let (mut directories, files): (BTreeSet<_>, _) =
            self.files.iter().cloned().partition(|it| it.is_dir());
        let mut files: Vec<PathBuf> = files.iter().flat_map(|file| with_helpers(file)).collect();
        let mut within: Vec<_> =
            directories.iter().flat_map(|it| files_in(it).unwrap_or_default()).collect();
        within.sort();
        files.extend(within.into_iter().filter(|file| looks_like_source(file)));
        let mut hasher = DefaultHasher::new();
        if let Some(query) = &self.query {
            let holders = query.paths.iter().flat_map(|path| path.ancestors());
            files.extend(holders.clone().filter(|path| path.is_file()).map(Path::to_owned));
            directories
                .extend(holders.map(|path| Path::new(".").join(path)).filter(|it| it.is_dir()));
        }
        for file in &files {
            directories.extend(
                [Path::new(".").join(file), canonical_path(file)].map(|it| it.with_file_name("")),
            );
        }
        let workers = Workers::new(Some(NonZeroUsize::MIN));
        if let Some(Ok(suite)) = self.query.as_ref().map(|query| query.find(&workers, |_| ())) {
            // An output with no input is likely a program's own, and fails whatever it holds.
            let cases = suite.cases().filter(|case| !matches!(case, Case::OutputOnly(_)));
            files.extend(
                cases.flat_map(|case| [case.input(), case.output()]).flatten().map(|it| it.path()),
            );
            suite.len().hash(&mut hasher);
            directories.extend(suite.directories());
        }
        for file in files {
            let state = file.metadata().ok().filter(|state| state.is_file());
            (file, state.map(|it| (it.len(), it.modified().ok(), it.created().ok())))
                .hash(&mut hasher);
        }
        (hasher.finish(), directories)
    }

    fn wait_for_a_change(&self, before: u64) {
        let (wake, woken) = mpsc::sync_channel(1);
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_))) {
                let _ = wake.try_send(());
            }
        });
        let (mut watcher, mut known) = (watcher.ok(), BTreeSet::new());
        loop {
            let (now, directories) = self.look();
            if now != before {
                return;
            }
            if directories != known {
                for directory in
                    directories.difference(&known).filter(|directory| directory.is_dir())
                {
                    watcher.take_if(|watcher| {
                        watcher.watch(directory, RecursiveMode::NonRecursive).is_err()
                    });
                }
                // Something may have changed before they were watched.
                known = directories;
            } else if watcher.is_none() || woken.recv().is_err() {
                std::thread::sleep(POLLING);
            } else {
                std::thread::sleep(SETTLING);
            }
        }
    }
}

/// A file, and the sources beside it that it may use: headers, and those whose names it mentions.
fn with_helpers(file: &Path) -> Vec<PathBuf> {
    let text = read_prefix(file, 1 << 20);
    let beside =
        Path::new(".").join(file).with_file_name("").read_dir().into_iter().flatten().flatten();
    let is_used = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();

        looks_like_source(path) && (is_header(path) || (stem.len() > 2 && text.contains_str(stem)))
    };
    let helpers =
        beside.map(|entry| entry.path()).filter(is_used).filter(|_| looks_like_source(file));
    helpers.chain([file.to_owned()]).collect::<BTreeSet<_>>().into_iter().collect()
}
