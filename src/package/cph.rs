//! The loader for the `.prob` files of the Competitive Programming Helper (CPH) editor extension.
//!
//! Each file holds the tests, the limits and the checker for one source file. `suite/` reads the
//! tests, and this module reads the rest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::listing::Listing;
use crate::program::Limit;
use crate::spec::{CheckerSpec, Convention, ProblemKind, ProblemSpec, TimeLimit};
use crate::suite::{CPH_DIRECTORY, SizeLimit, open_regular, read_limited};
use crate::text::{decode, escape};

const EXTENSION: &str = "prob";
const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 256 << 20, help: "" };

/// A limit must be below this. CPH writes 0 for a limit that it does not know.
const MAX_LIMIT: f64 = 1e9;

/// The `.prob` files of one directory.
#[derive(Default)]
pub struct CphFiles {
    /// The files for each name of a source. CPH writes a new one whenever the source is moved.
    by_source: BTreeMap<String, Vec<CphFile>>,
}

struct CphFile {
    path: PathBuf,
    /// The error is safe to print. It matters only to the source that the file is named after.
    settings: Result<CphSettings, String>,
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
    /// Whether any test has an expected output.
    #[serde(rename = "tests", deserialize_with = "any_has_output")]
    has_whole_test: bool,
}

impl CphFiles {
    /// Reads the files in the `.cph` directory, if there is one.
    pub fn read(listing: &Listing) -> Result<CphFiles> {
        let mut files = CphFiles::default();
        if !listing.has_cph_directory {
            return Ok(files);
        }
        for path in list_files(&listing.path_of(CPH_DIRECTORY))? {
            let settings = read_settings(&path);
            let stated_source = settings.as_ref().ok().and_then(|read| read.src_path.as_deref());
            let source = match (stated_source.map(last_component), source_in_name(&path)) {
                (Some(source), _) | (None, Some(source)) => source.to_owned(),
                (None, None) => {
                    settings?;
                    bail!("{} names no source file: it has no `srcPath`", escape::path(&path));
                }
            };
            let settings = settings.map_err(|error| format!("{error:#}"));
            files.by_source.entry(source).or_default().push(CphFile { path, settings });
        }
        Ok(files)
    }

    /// Returns true if a file names this source.
    pub fn has_file_for(&self, source: &Path) -> bool {
        !self.files_for(source).is_empty()
    }

    /// Returns true if a file that names this source has a test with an expected output.
    pub fn has_whole_test_for(&self, source: &Path) -> bool {
        let mut settings = self.files_for(source).iter().flat_map(|file| &file.settings);
        settings.any(|settings| settings.has_whole_test)
    }

    /// Returns the paths of the files that name `source`, or of all the files.
    pub fn paths(&self, source: Option<&Path>) -> Vec<PathBuf> {
        let files: Vec<&CphFile> = match source {
            Some(source) => self.files_for(source).iter().collect(),
            None => self.by_source.values().flatten().collect(),
        };
        files.into_iter().map(|file| file.path.clone()).collect()
    }

    /// Returns the paths of the files whose source is not in the directory.
    pub fn orphans(&self, listing: &Listing) -> Vec<&Path> {
        let orphans = self.by_source.iter().filter(|(source, _)| !listing.path_of(source).exists());
        orphans.flat_map(|(_, files)| files).map(|file| &*file.path).collect()
    }

    /// Returns the names of the files that are checkers, and therefore not solutions.
    pub fn checker_names(&self) -> Vec<&str> {
        let settings = self.by_source.values().flatten().flat_map(|file| &file.settings);
        settings.filter_map(CphSettings::checker).map(last_component).collect()
    }

    /// Gives `problem` the title, the limits and the checker that are stored for `source`.
    pub fn apply(&self, source: &Path, listing: &Listing, problem: &mut ProblemSpec) -> Result<()> {
        let Some(CphFile { path, settings }) = self.files_for(source).first() else {
            return Ok(());
        };
        let settings = settings.as_ref().map_err(|message| anyhow!("{message}"))?;
        ensure!(
            settings.interactive != Some(true),
            "{} describes an interactive problem, which cannot be judged",
            escape::path(path)
        );

        if let Some(origin) = &mut problem.origin {
            origin.title = settings.name.clone().or(origin.title.take());
        }
        if let Some(milliseconds) = known_limit(settings.time_limit) {
            let limit = Duration::from_secs_f64(milliseconds / 1000.0);
            problem.time_limit = TimeLimit::Fixed { limit, origin: Some("the CPH file") };
        }
        if let Some(megabytes) = known_limit(settings.memory_limit) {
            problem.memory_limit = Limit::Exact(megabytes.ceil() as u64);
        }
        if let (Some(checker), ProblemKind::External(helpers)) =
            (settings.checker(), &mut problem.kind)
        {
            let candidates = [listing.path_of(checker), listing.path_of(last_component(checker))];
            let program =
                candidates.into_iter().find(|path| path.is_file()).with_context(|| {
                    let (path, checker) = (escape::path(path), escape::text(checker));
                    format!("{path}: cannot find its checker {checker}; put it beside the solution")
                })?;
            helpers.checker = CheckerSpec::Programs {
                programs: vec![program.into()],
                convention: Convention::Cph,
            };
        }
        Ok(())
    }

    fn files_for(&self, source: &Path) -> &[CphFile] {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        self.by_source.get(&*name).map_or(&[], Vec::as_slice)
    }
}

impl CphSettings {
    fn checker(&self) -> Option<&str> {
        self.custom_checker_path.as_deref().map(str::trim).filter(|path| !path.is_empty())
    }
}

/// Returns a note if the typed PATH is a `.prob` file or a `.cph` directory with limits or a
/// checker. Such a PATH gives only tests.
pub fn note_about_typed_path(typed: &Path) -> Option<String> {
    let extension = typed.extension().unwrap_or_default().to_string_lossy();
    let files = if typed.file_name().is_some_and(|name| name == CPH_DIRECTORY) {
        list_files(typed).ok()?
    } else if extension.split('#').next() == Some(EXTENSION) {
        vec![typed.with_extension(EXTENSION)]
    } else {
        return None;
    };
    let has_more_than_tests = |settings: CphSettings| {
        let limit = known_limit(settings.time_limit).or(known_limit(settings.memory_limit));
        limit.is_some() || settings.checker().is_some()
    };
    files.iter().filter_map(|file| read_settings(file).ok()).any(has_more_than_tests).then(|| {
        format!(
            "{} gives only tests here; to use its time limit, memory limit and checker too, name \
             the solution with no PATH",
            escape::path(typed)
        )
    })
}

fn list_files(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> = directory
        .read_dir()
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .with_context(|| format!("cannot list {}", escape::path(directory)))?;
    // macOS keeps the attributes of a file in another one whose name starts with `._.`.
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        path.extension().is_some_and(|extension| extension == EXTENSION)
            && !name.starts_with(b"._.")
    });
    paths.sort();
    Ok(paths)
}

fn read_settings(path: &Path) -> Result<CphSettings> {
    let name = escape::path(path);
    let bytes = read_limited(open_regular(path), SIZE_LIMIT)
        .map_err(|diagnostic| anyhow!("{name}: {}", diagnostic.message))?;
    serde_json::from_str(&decode(&bytes).0).map_err(|error| {
        anyhow!("{name} is not a valid CPH file: {}", escape::truncate(error.to_string(), 200))
    })
}

/// Accepts any JSON, because `suite/` reports what is wrong with the tests.
fn any_has_output<'de, D: Deserializer<'de>>(tests: D) -> Result<bool, D::Error> {
    let has_output =
        |test: &Value| test["output"].as_str().is_some_and(|text| !text.trim().is_empty());
    Ok(Value::deserialize(tests)?.as_array().is_some_and(|tests| tests.iter().any(has_output)))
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
