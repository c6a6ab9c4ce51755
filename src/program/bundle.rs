//! Handles a program that consists of a directory of files, as in a Kattis problem package.
//!
//! Such a directory either has its own `build` and `run` scripts, or holds source files that are
//! all in one language.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::cache::{self, Artifact};
use super::errors::MissingToolchain;
use super::errors::error_excerpt;
use super::inputs::BuildInputs;
use super::language::{Language, Recipe};
use super::prepared::Program;
use super::recipes;
use super::run_request::RunRequest;
use super::runner::Runner;
use super::tool::{BUILD_MEGABYTES, BUILD_TIME_LIMIT};
use super::util::os_strings;
use crate::suite::{is_c_header, looks_like_source};
use crate::text::escape;

/// The optional shell script that builds the program.
const BUILD_SCRIPT: &str = "build";

/// The executable file that starts the program. The build script may create it.
pub const RUN_SCRIPT: &str = "run";

/// The source files of a directory that must be passed to the compiler or interpreter.
pub struct BundleSources {
    /// The file to build or run.
    pub main_file: PathBuf,
    /// For C and C++, the other files to compile with it. Other languages find their files by
    /// themselves, so for them this is empty.
    pub other_translation_units: Vec<PathBuf>,
}

/// Returns true if the directory has a `build` script or a `run` script.
pub fn has_scripts(directory: &Path) -> bool {
    directory.join(BUILD_SCRIPT).is_file() || directory.join(RUN_SCRIPT).is_file()
}

/// Copies the `files` of `directory` to a temporary directory, and runs the `build` script there if
/// there is one. The user's directory is not changed.
pub fn copy_and_build(directory: &Path, files: &[PathBuf], runner: &Runner) -> Result<Artifact> {
    // The paths in `files` have no leading `./`, so their prefix must not have one either.
    let prefix = directory.strip_prefix(".").unwrap_or(directory);

    let inputs = read_files(directory, files, runner)?;

    cache::build_uncached(&|copy| {
        for file in files {
            let destination = copy.join(file.strip_prefix(prefix)?);
            fs::create_dir_all(destination.parent().unwrap_or(copy))?;
            fs::write(&destination, inputs.read(file)?)?;
            if let Ok(metadata) = file.metadata() {
                fs::set_permissions(destination, metadata.permissions())?;
            }
        }
        if copy.join(BUILD_SCRIPT).is_file() {
            run_build_script(copy, runner)?;
        }
        Ok(())
    })
}

/// Returns a set of inputs that has all the `files` of `directory`.
pub fn read_files<'a>(
    directory: &Path,
    files: &[PathBuf],
    runner: &'a Runner,
) -> Result<BuildInputs<'a>> {
    let inputs = BuildInputs::new(runner.input_log());
    inputs.watch_sources_in(directory);
    for file in files {
        inputs.read(file)?;
    }
    Ok(inputs)
}

fn run_build_script(directory: &Path, runner: &Runner) -> Result<()> {
    let Ok(shell) = which::which("sh") else {
        bail!(MissingToolchain("its `build` script needs `sh`, which is not on PATH".into()));
    };
    let script = Program {
        name: escape::path(&shell),
        argv: os_strings![shell, BUILD_SCRIPT],
        time_limit: BUILD_TIME_LIMIT,
        megabytes: BUILD_MEGABYTES,
        ..Program::default()
    };
    let request = RunRequest { working_directory: Some(directory), ..RunRequest::default() };

    let execution = runner.run(&script, request)?.context("interrupted")?;
    if execution.failure.is_some() {
        // The report searches for "says:\n" to find where the script's output starts.
        bail!(
            "its `build` script says:\n{}",
            error_excerpt(&execution.stdout.to_bytes()?, &execution.stderr)
        );
    }
    Ok(())
}

/// Drops the files in other languages, unless no file has an extension of `language`.
pub fn keep_files_in(language: Language, files: &mut Vec<PathBuf>, custom_languages: &[Language]) {
    let is_in_language = |path: &PathBuf| {
        Language::for_path(path, custom_languages)
            .is_some_and(|found| found.has_same_extensions(&language))
    };
    if files.iter().any(is_in_language) {
        files.retain(is_in_language);
    }
}

/// Chooses the files to build from the sorted `files` of a directory that has no scripts.
///
/// Fails with [`MissingToolchain`] unless the source files are all in one known language and it is
/// clear which of them starts the program.
pub fn select_sources(
    directory: &Path,
    mut files: Vec<PathBuf>,
    entry_point: Option<&str>,
    custom_languages: &[Language],
) -> Result<BundleSources> {
    // Source in an unknown language is kept, so that the directory is rejected below.
    files.retain(|path| {
        Language::for_path(path, custom_languages).is_some()
            || (looks_like_source(path) && !is_c_header(path))
    });
    let declared_main = entry_point.and_then(|name| find_entry_point(directory, &files, name));
    if let Some(name) = entry_point.filter(|_| declared_main.is_none() && files.len() > 1) {
        bail!(
            "{} has no file for its entry point `{}`",
            escape::path(directory),
            escape::text(name)
        );
    }
    let support_files = recipes::java_support_files(&files);
    files.retain(|path| !support_files.contains(path) || Some(path) == declared_main.as_ref());

    if let Some(language) = common_language(&files, custom_languages)
        && let Some(sources) = select_for_recipe(&files, declared_main, language.recipe)
    {
        return Ok(sources);
    }
    bail!(MissingToolchain(format!(
        "cannot tell how to run the directory {}: it needs a `run` script, or source files in one \
         known language with a clear main file",
        escape::path(directory)
    )))
}

/// Returns the language of the files, if there is at least one file and they all have the same one.
fn common_language(files: &[PathBuf], custom_languages: &[Language]) -> Option<Language> {
    let (first, others) = files.split_first()?;
    let language = Language::for_path(first, custom_languages)?;
    for path in others {
        if !Language::for_path(path, custom_languages)?.has_same_extensions(&language) {
            return None;
        }
    }
    Some(language)
}

/// Decides which file starts the program. Returns `None` if that is not clear, or if the recipe
/// cannot build several files.
fn select_for_recipe(
    files: &[PathBuf],
    declared_main: Option<PathBuf>,
    recipe: Recipe,
) -> Option<BundleSources> {
    let (first, others) = files.split_first()?;
    if others.is_empty() || matches!(recipe, Recipe::C(_)) {
        return Some(BundleSources {
            main_file: first.clone(),
            other_translation_units: others.to_vec(),
        });
    }

    match recipe {
        Recipe::Java | Recipe::Node | Recipe::Python | Recipe::Ruby | Recipe::Rust => {
            let main_file =
                declared_main.or_else(|| files.iter().find(|path| is_named_main(path)).cloned())?;
            Some(BundleSources { main_file, other_translation_units: Vec::new() })
        }
        _ => None,
    }
}

/// Finds the file with the relative path `name`, or else that of a class such as `a.b.Main`.
fn find_entry_point(directory: &Path, files: &[PathBuf], name: &str) -> Option<PathBuf> {
    let exact_path = directory.strip_prefix(".").unwrap_or(directory).join(name);
    let class = name.rsplit('.').next()?;
    let has_class = |path: &&PathBuf| path.file_stem().is_some_and(|stem| stem == class);
    files.iter().find(|path| **path == exact_path).or_else(|| files.iter().find(has_class)).cloned()
}

fn is_named_main(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
}
