//! Turns a [`Source`] that the user named into a [`Program`] that is ready to run.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};

use super::build_options::BuildOptions;
use super::directory::files_in;
use super::executable::{find_executable, parse_command};
use super::language::{Language, NATIVE_LIMITS, Recipe};
use super::limits::Limits;
use super::prepared::Program;
use super::runnable::Runnable;
use super::runner::Runner;
use super::source::Source;
use super::{bundle, recipes};
use crate::suite::is_compiled_program;
use crate::text::escape;

/// Sanitizers make a program slower and larger, so both of its limits are multiplied by this.
const SANITIZER_LIMIT_FACTOR: u32 = 3;

/// The sanitizers' own memory, which is added to the memory limit after it has been multiplied.
const SANITIZER_EXTRA_MEGABYTES: u64 = 256;

impl BuildOptions {
    /// Builds a program if it needs building, and returns it ready to run under `limits`.
    ///
    /// The compiler is run by `runner`. If a tool or a language is not available, the error is a
    /// [`MissingToolchain`](super::tool::MissingToolchain).
    pub fn prepare(&self, source: &Source, limits: Limits, runner: &Runner) -> Result<Program> {
        let language = match source {
            Source::File(path) if path.is_dir() => {
                return self.prepare_directory(path, limits, runner);
            }
            Source::File(path) => self.detect_language(path),
            Source::Command(_) => None,
        };

        let (default_time, default_megabytes) =
            language.map_or(NATIVE_LIMITS, |language| language.limits);
        let mut time_limit = limits.time.unwrap_or(default_time);
        let mut megabytes = limits.megabytes.unwrap_or(default_megabytes);
        if self.sanitize && supports_sanitizers(language) {
            time_limit *= SANITIZER_LIMIT_FACTOR;
            megabytes = megabytes * u64::from(SANITIZER_LIMIT_FACTOR) + SANITIZER_EXTRA_MEGABYTES;
        }

        let runnable = match (source, language) {
            (Source::File(path), Some(language)) => {
                recipes::build(self, path, &language, megabytes, runner)?
            }
            (Source::File(path), None) => runnable_without_build(vec![find_executable(path)?]),
            (Source::Command(line), _) => runnable_without_build(parse_command(line)?),
        };

        let mut program = Program::new(runnable.words, time_limit, megabytes);
        program.name = escape::name(&source.name());
        program.files = source.files();
        program.spec.env = runnable.env;
        program.artifact = runnable.artifact;
        program.runtime_check = runnable.runtime_check;
        program.out_of_memory_message =
            language.and_then(|language| language.out_of_memory_message);
        program.notes = runnable.notes;
        self.note_ignored_options(&mut program, language);
        Ok(program)
    }

    /// Prepares a program that consists of all the files in a directory.
    fn prepare_directory(
        &self,
        directory: &Path,
        limits: Limits,
        runner: &Runner,
    ) -> Result<Program> {
        let mut files = files_in(directory)?;
        files.sort();

        if bundle::has_scripts(directory) {
            let name = escape::path(directory);
            let copy = bundle::copy_and_build(directory, &files, runner)
                .with_context(|| format!("{name} does not build"))?;
            let run_script = Source::File(copy.path.join(bundle::RUN_SCRIPT));
            let program = self.prepare(&run_script, limits, runner)?;
            return Ok(Program { name, _directory_copy: Some(copy), ..program });
        }

        let sources = bundle::select_sources(directory, files, &self.languages)?;
        let mut options = self.clone();
        for path in &sources.other_translation_units {
            options.flags.push(path.to_string_lossy().into_owned());
        }
        options.prepare(&Source::File(sources.main_file), limits, runner)
    }

    /// Returns the language of a source file, or `None` if its extension is not known.
    fn detect_language(&self, path: &Path) -> Option<Language> {
        let language = Language::for_path(path, &self.languages)?;
        let is_python_2 = self.detects_python_2
            && matches!(language.recipe, Recipe::Python)
            && recipes::looks_like_python_2(path);
        if is_python_2 { Some(language.with_python_2_interpreter()) } else { Some(language) }
    }

    /// Adds a note to the program for each option that has no effect in its language.
    fn note_ignored_options(&self, program: &mut Program, language: Option<Language>) {
        let Program { name, notes, .. } = program;
        if self.sanitize && !supports_sanitizers(language) {
            notes.push(format!(
                "--sanitize is ignored for {name}: it works only for C and C++ source"
            ));
        }

        let has_compiler = language.is_some_and(|language| language.recipe.has_compiler());
        if !self.flags.is_empty() && !has_compiler {
            notes.push(format!("--build-flags is ignored for {name}: no compiler is run for it"));
        }
    }
}

fn supports_sanitizers(language: Option<Language>) -> bool {
    language.is_some_and(|language| matches!(language.recipe, Recipe::C(_)))
}

/// Wraps a command whose language is not known.
///
/// Anything other than a single compiled executable might start Node.js, so it gets the environment
/// in which Node.js loses no output. If that environment cannot be set up, it runs without it.
fn runnable_without_build(words: Vec<OsString>) -> Runnable {
    let may_start_node = words.len() > 1 || !is_compiled_program(words[0].as_ref());
    if may_start_node {
        let node_options = std::env::var_os("NODE_OPTIONS").unwrap_or_default();
        if let Ok(environment) = recipes::node_environment(node_options) {
            return Runnable { words, ..environment };
        }
    }
    Runnable { words, ..Runnable::default() }
}
