//! From what the user names to a program that is ready to run.

use std::ffi::OsString;

use anyhow::Result;

use super::build_options::BuildOptions;
use super::executable::{find_executable, parse_command};
use super::language::{Language, NATIVE_LIMITS, Recipe};
use super::limits::Limits;
use super::prepared::Program;
use super::recipes;
use super::runnable::Runnable;
use super::runner::Runner;
use super::source::Source;
use crate::suite::{is_compiled_program, read_prefix};
use crate::text::escape;

/// Sanitizers take so many times the time and the memory, and this many MB besides.
const SANITIZER_COST: (u32, u64) = (3, 256);

impl BuildOptions {
    /// Builds the program if it is source.
    pub fn prepare(&self, source: &Source, limits: Limits, runner: &Runner) -> Result<Program> {
        let language = match source {
            Source::File(path) if path.is_dir() => {
                return self.prepare_directory(path, limits, runner);
            }
            Source::File(path) if self.detects_python_2 => {
                Language::for_path(path, &self.languages)
                    .map(|it| it.or_python_2(&read_prefix(path, 1 << 20)))
            }
            Source::File(path) => Language::for_path(path, &self.languages),
            Source::Command(_) => None,
        };
        let (time, megabytes) = language.map_or(NATIVE_LIMITS, |language| language.limits);
        let (mut time, mut megabytes) =
            (limits.time.unwrap_or(time), limits.megabytes.unwrap_or(megabytes));
        let recipe = language.map(|language| language.recipe);
        let is_c = matches!(recipe, Some(Recipe::C { .. }));
        if self.sanitize && is_c {
            let (times, besides) = SANITIZER_COST;
            (time, megabytes) = (time * times, megabytes * u64::from(times) + besides);
        }

        let Runnable { words, env, artifact, runtime_check, mut notes } = match (source, language) {
            (Source::File(path), Some(language)) => {
                recipes::build(self, path, &language, megabytes, runner)?
            }
            (Source::File(path), None) => unknown(vec![find_executable(path)?]),
            (Source::Command(line), _) => unknown(parse_command(line)?),
        };
        let name = escape::name(&source.name());
        if self.sanitize && !is_c {
            notes.push(format!("--sanitize is for C and C++ source, so {name} runs without it"));
        }
        if !self.flags.is_empty() && !recipe.is_some_and(Recipe::has_compiler) {
            notes.push(format!("{name} has no compiler to give --build-flags to"));
        }
        let mut program = Program::new(words, time, megabytes);
        program.spec.env = env;
        let out_of_memory_message = language.and_then(|language| language.out_of_memory_message);
        Ok(Program {
            name,
            files: source.files(),
            notes,
            out_of_memory_message,
            artifact,
            runtime_check,
            ..program
        })
    }
}

/// A command in no known language. Unless it is one compiled program, it may start Node.
fn unknown(words: Vec<OsString>) -> Runnable {
    let may_start_node = words.len() > 1 || !is_compiled_program(words[0].as_ref());
    let options = || std::env::var_os("NODE_OPTIONS").unwrap_or_default();
    let surroundings = may_start_node.then(|| recipes::node_environment(options()).ok()).flatten();
    Runnable { words, ..surroundings.unwrap_or_default() }
}
