//! A program that is a folder of files, as in a Kattis package.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::build_options::BuildOptions;
use super::directory::files_in;
use super::language::{Language, Recipe};
use super::limits::Limits;
use super::os_strings::os_strings;
use super::prepared::Program;
use super::run_request::RunRequest;
use super::runner::Runner;
use super::source::Source;
use super::tool::MissingToolchain;
use super::tool_output::error_excerpt;
use super::{cache, recipes};
use crate::suite::{is_header, looks_like_source};
use crate::text::escape;

impl BuildOptions {
    pub(super) fn prepare_directory(
        &self,
        directory: &Path,
        limits: Limits,
        runner: &Runner,
    ) -> Result<Program> {
        let mut files = files_in(directory)?;
        files.sort();
        if ["build", "run"].iter().any(|script| directory.join(script).is_file()) {
            return self.prepare_scripted(directory, &files, limits, runner);
        }
        let language = |path: &Path| Language::for_path(path, &self.languages);

        files.retain(|path| {
            language(path).is_some() || (looks_like_source(path) && !is_header(path))
        });
        let serving = recipes::java_support_files(&files);
        files.retain(|path| !serving.contains(path));
        let known = files.first().and_then(|first| language(first));
        let known = known.filter(|it| {
            files
                .iter()
                .all(|path| language(path).is_some_and(|other| other.has_same_extensions(it)))
        });
        let is_main = |path: &&PathBuf| {
            path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case("main") || it == "__main__")
        };

        let mut build_options = self.clone();
        let entry =
            match (known.map(|language| language.recipe), &files[..], files.iter().find(is_main)) {
                (Some(_), [only], _) => only,
                (Some(Recipe::C { .. }), [first, others @ ..], _) => {
                    build_options
                        .flags
                        .extend(others.iter().map(|path| path.to_string_lossy().into()));
                    first
                }
                (
                    Some(
                        Recipe::Java | Recipe::Node | Recipe::Python | Recipe::Ruby | Recipe::Rust,
                    ),
                    _,
                    Some(main),
                ) => main,
                _ => bail!(MissingToolchain(format!(
                    "{} is in no known language, or has no one file to start from",
                    escape::path(directory)
                ))),
            };
        build_options.prepare(&Source::File(entry.clone()), limits, runner)
    }

    /// In a copy of the folder, `build` is run if it is there, and then `run` is the program.
    fn prepare_scripted(
        &self,
        directory: &Path,
        files: &[PathBuf],
        limits: Limits,
        runner: &Runner,
    ) -> Result<Program> {
        let artifact = cache::build_uncached(|copy| {
            for file in files {
                let to =
                    copy.join(file.strip_prefix(directory.strip_prefix(".").unwrap_or(directory))?);
                fs::create_dir_all(to.with_file_name("")).and_then(|()| fs::copy(file, to))?;
            }
            if copy.join("build").is_file() {
                let shell = which::which("sh")
                    .map_err(|_| MissingToolchain("its `build` needs `sh`".into()))?;
                let script =
                    Program::new(os_strings![shell, "build"], Duration::from_secs(120), 4096);
                let run = runner
                    .run(&script, RunRequest { directory: Some(copy), ..RunRequest::default() })?
                    .context("interrupted")?;
                if run.fault.is_some() {
                    bail!("its `build` says:\n{}", error_excerpt(&run.stdout, &run.stderr));
                }
            }
            Ok(())
        });
        let artifact =
            artifact.with_context(|| format!("{} does not build", escape::path(directory)))?;
        let program = self.prepare(&Source::File(artifact.path.join("run")), limits, runner)?;
        Ok(Program { name: escape::path(directory), _directory_copy: Some(artifact), ..program })
    }
}
