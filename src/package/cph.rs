//! The loader for the `.prob` files of the Competitive Programming Helper (CPH) editor extension.
//!
//! Each file holds the tests, the limits and the checker for one source file. `suite/` reads the
//! tests, and this module reads the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::files::file_name;
use crate::program::Limit;
use crate::spec::{CheckerSpec, Convention, ProblemKind, ProblemSpec};
use crate::suite::{CPH_DIRECTORY, Inventory, Listing, MAX_FILE_SIZE};
use crate::text::escape;

/// A limit must be below this. CPH writes 0 for a limit that it does not know.
const MAX_LIMIT: f64 = 1e9;

/// The `.prob` files of one directory.
#[derive(Default)]
pub struct CphFiles {
    /// The files for each name of a source. CPH writes a new one whenever the source is moved.
    by_source: BTreeMap<String, Vec<CphFile>>,
    checker_names: BTreeSet<String>,
}

struct CphFile {
    path: PathBuf,
    /// An error matters only to the source that the file is named after.
    settings: Result<CphSettings>,
}

/// Everything in a `.prob` file apart from the texts of its tests.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CphSettings {
    name: Option<String>,
    /// Usually an absolute path on another machine.
    src_path: Option<String>,
    /// The time limit in milliseconds.
    time_limit: Option<f64>,
    /// The memory limit in MB.
    memory_limit: Option<f64>,
    custom_checker_path: Option<String>,
    interactive: Option<bool>,
}

impl CphFiles {
    pub fn read(listing: &Listing, inventory: &Inventory) -> Result<CphFiles> {
        let mut files = CphFiles::default();
        if !listing.has_subdirectory(CPH_DIRECTORY) {
            return Ok(files);
        }
        let directory = listing.path_of(CPH_DIRECTORY);
        let cannot_list = || format!("cannot list {}", escape::path(&directory));
        for path in inventory.list(&directory).with_context(cannot_list)?.cph_files() {
            let settings = read_settings(&path, inventory);
            let read = settings.as_ref().ok();
            let checker = read.and_then(CphSettings::checker);
            files.checker_names.extend(checker.map(|path| last_component(path).to_owned()));
            let stated_source = read.and_then(|read| read.src_path.as_deref());
            let source = stated_source.map(last_component).or(source_in_name(&path));
            let source = source.unwrap_or_default().to_owned();
            files.by_source.entry(source).or_default().push(CphFile { path, settings });
        }
        Ok(files)
    }

    pub fn has_file_for(&self, source: &Path) -> bool {
        !self.files_for(source).is_empty()
    }

    pub fn all_paths(&self) -> Vec<PathBuf> {
        self.by_source.values().flatten().map(|file| file.path.clone()).collect()
    }

    /// The paths of the files that name `source`, and of those that name none.
    pub fn paths_for(&self, source: Option<&Path>) -> Vec<PathBuf> {
        let sources = source.into_iter().chain([Path::new("")]);
        sources.flat_map(|source| self.files_for(source)).map(|file| file.path.clone()).collect()
    }

    /// The paths of the files whose source is not in the directory.
    pub fn orphans(&self, listing: &Listing) -> Vec<&Path> {
        let is_missing = |source: &String| !source.is_empty() && !listing.has_file(source);
        let orphans = self.by_source.iter().filter(|(source, _)| is_missing(source));
        orphans.flat_map(|(_, files)| files).map(|file| &*file.path).collect()
    }

    pub fn has_files(&self) -> bool {
        !self.by_source.is_empty()
    }

    pub fn is_checker(&self, path: &Path) -> bool {
        self.checker_names.contains(&file_name(path))
    }

    /// Gives `problem` the title, the limits and the checker that are stored for `source`.
    pub fn apply(&self, source: &Path, listing: &Listing, problem: &mut ProblemSpec) -> Result<()> {
        let Some(CphFile { path, settings }) = self.files_for(source).first() else {
            return Ok(());
        };
        let settings = settings.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        ensure!(
            settings.interactive != Some(true),
            "{} describes an interactive problem, which cannot be judged",
            escape::path(path)
        );

        if let Some(origin) = &mut problem.origin {
            origin.title = settings.name.clone().or(origin.title.take());
        }
        if let Some(milliseconds) = known_limit(settings.time_limit) {
            problem.limits.cpu_time = Limit::Exact(Duration::from_secs_f64(milliseconds / 1000.0));
        }
        if let Some(megabytes) = known_limit(settings.memory_limit) {
            problem.limits.memory_megabytes = Limit::Exact(megabytes.ceil() as u64);
        }
        if let (Some(checker), ProblemKind::External(helpers)) =
            (settings.checker(), &mut problem.kind)
        {
            let candidates = [listing.path_of(checker), listing.path_of(last_component(checker))];
            let Some(program) = candidates.into_iter().find(|path| path.is_file()) else {
                let (path, checker) = (escape::path(path), escape::text(checker));
                bail!("{path}: cannot find its checker {checker}; put it beside the solution");
            };
            let programs = vec![program.into()];
            helpers.checker = CheckerSpec::Programs { programs, convention: Convention::Cph };
        }
        Ok(())
    }

    fn files_for(&self, source: &Path) -> &[CphFile] {
        self.by_source.get(&file_name(source)).map_or(&[], Vec::as_slice)
    }
}

impl CphSettings {
    fn checker(&self) -> Option<&str> {
        self.custom_checker_path.as_deref().map(str::trim).filter(|path| !path.is_empty())
    }
}

fn read_settings(path: &Path, inventory: &Inventory) -> Result<CphSettings> {
    let name = escape::path(path);
    serde_json::from_str(&inventory.read_text(path, MAX_FILE_SIZE)?).map_err(|error| {
        anyhow!("{name} is not a valid CPH file: {}", escape::truncate(error.to_string(), 200))
    })
}

/// Returns the name of the source from a file name of the form `.SOURCE_HASH.prob`.
fn source_in_name(path: &Path) -> Option<&str> {
    Some(path.file_stem()?.to_str()?.strip_prefix('.')?.rsplit_once('_')?.0)
}

/// Returns the last component of a path from Windows or Unix.
fn last_component(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn known_limit(limit: Option<f64>) -> Option<f64> {
    limit.filter(|limit| (1.0..MAX_LIMIT).contains(limit))
}
