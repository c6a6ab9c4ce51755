//! A program that is a directory, as in a Kattis package. It either has its own `build` and `run`
//! scripts, or holds source files that are all in one language.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::build_options::BuildOptions;
use super::cache::{self, Artifact};
use super::errors::{MissingToolchain, error_excerpt};
use super::inputs::BuildInputs;
use super::language::{Language, Recipe};
use super::outline::java;
use super::run_request::RunRequest;
use super::runner::Runner;
use super::tool::build_step;
use super::util::os_strings;
use crate::suite::{is_c_header, is_hidden, looks_like_source, without_dot};
use crate::text::escape;

const BUILD_SCRIPT: &str = "build";

/// The build script may create it.
pub const RUN_SCRIPT: &str = "run";

/// Lists the files of a tree, sorted and without any leading `./`.
pub fn list_visible_files(directory: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(directory).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| !is_hidden(entry.file_name().as_encoded_bytes())) {
        let entry = entry
            .with_context(|| format!("cannot list all the files in {}", escape::path(directory)))?;
        if !entry.file_type().is_dir() {
            files.push(without_dot(entry.path()).to_owned());
        }
    }
    Ok(files)
}

pub fn has_scripts(directory: &Path) -> bool {
    directory.join(BUILD_SCRIPT).is_file() || directory.join(RUN_SCRIPT).is_file()
}

/// The `build` script, if there is one, runs in a copy, so the user's directory is not changed.
pub fn copy_and_build(directory: &Path, files: &[PathBuf], runner: &Runner) -> Result<Artifact> {
    let inputs = BuildInputs::new(runner.input_log());
    inputs.watch_sources_in(directory);
    cache::build_uncached(&|copy| {
        for file in files {
            inputs.copy(file, &copy.join(file.strip_prefix(without_dot(directory))?))?;
        }
        if !copy.join(BUILD_SCRIPT).is_file() {
            return Ok(());
        }
        let Ok(shell) = which::which("sh") else {
            bail!(MissingToolchain("its `build` script needs `sh`, which is not on PATH".into()));
        };
        let script = build_step(os_strings![shell, BUILD_SCRIPT]);
        let request = RunRequest { working_directory: Some(copy), ..RunRequest::default() };
        let execution = runner.run(&script, request)?.context("interrupted")?;
        if execution.failure.is_some() {
            // The report searches for "says:\n" to find where the script's output starts.
            let excerpt = error_excerpt(&execution.stdout.to_bytes()?, &execution.stderr);
            bail!("its `build` script says:\n{excerpt}");
        }
        Ok(())
    })
}

/// Returns the main file of a directory that has no scripts, and for C and C++ the other files to
/// compile with it. Other languages find their files by themselves.
pub fn select_sources(
    directory: &Path,
    mut files: Vec<PathBuf>,
    options: &BuildOptions,
) -> Result<(PathBuf, Vec<PathBuf>)> {
    let language_of = |path: &PathBuf| Language::for_path(path, &options.custom_languages);
    let is_in = |language: Language, path: &PathBuf| {
        language_of(path).is_some_and(|other| other.extensions == language.extensions)
    };
    if let Some(declared) = options.declared_language(directory)
        && files.iter().any(|path| is_in(declared, path))
    {
        files.retain(|path| is_in(declared, path));
    }
    // Source in an unknown language is kept, so that the directory is rejected below.
    files.retain(|path| {
        language_of(path).is_some() || looks_like_source(path) && !is_c_header(path)
    });

    let name = escape::path(directory);
    let mut main = None;
    if let Some(entry_point) = options.declared_entry_point(directory).filter(|_| files.len() > 1) {
        main = Some(find_entry_point(directory, &files, entry_point).with_context(|| {
            format!("{name} has no file for its entry point `{}`", escape::text(entry_point))
        })?);
    }
    let support_files = java::support_files(&files);
    files.retain(|path| !support_files.contains(path) || Some(path) == main.as_ref());

    let is_named_main = |path: &&PathBuf| {
        path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
    };
    if let Some(language) = files.first().and_then(language_of)
        && files.iter().all(|path| is_in(language, path))
    {
        use Recipe::{Java, Node, Python, Ruby, Rust};
        if files.len() == 1 || language.recipe.is_c() {
            return Ok((files.remove(0), files));
        } else if matches!(language.recipe, Java | Node | Python | Ruby | Rust)
            && let Some(main) = main.or_else(|| files.iter().find(is_named_main).cloned())
        {
            return Ok((main, Vec::new()));
        }
    }
    bail!(MissingToolchain(format!(
        "cannot tell how to run the directory {name}: it needs a `run` script, or source files in \
         one known language with a clear main file"
    )))
}

/// Finds the file with the relative path `name`, or else that of a class such as `a.b.Main`.
fn find_entry_point(directory: &Path, files: &[PathBuf], name: &str) -> Option<PathBuf> {
    let exact_path = without_dot(directory).join(name);
    let class = name.rsplit('.').next()?;
    let has_class = |path: &&PathBuf| path.file_stem().is_some_and(|stem| stem == class);
    files.iter().find(|path| **path == exact_path).or_else(|| files.iter().find(has_class)).cloned()
}
