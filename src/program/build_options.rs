//! From what the user names to a program that is ready to run.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::build::{self, Runnable};
use super::language::{Language, NATIVE_LIMITS, Recipe};
use super::limits::Limits;
use super::prepared::Program;
use super::runner::Runner;
use super::source::Source;
use super::tool::MissingToolchain;
use crate::suite::{is_compiled_program, read_prefix};
use crate::text::{escape, shell};

/// Sanitizers take so many times the time and the memory, and this many MB besides.
const SANITIZER_COST: (u32, u64) = (3, 256);

/// How sources are built.
#[derive(Clone, Default)]
pub struct BuildOptions {
    /// The user's own.
    pub languages: Vec<Language>,
    /// For the compiler, after its usual ones.
    pub flags: Vec<String>,
    pub sanitize: bool,
    /// Whether a `.py` file may be in Python 2, as in a legacy package.
    pub detects_python_2: bool,
}

impl BuildOptions {
    /// Builds the program if it is source.
    pub fn prepare(&self, source: &Source, limits: Limits, runner: &Runner) -> Result<Program> {
        let language = match source {
            Source::File(path) if path.is_dir() => {
                return self.prepare_folder(path, limits, runner);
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

        let Runnable { words, env, built, idle, mut notes } = match (source, language) {
            (Source::File(path), Some(language)) => {
                build::command(self, path, &language, megabytes, runner)?
            }
            (Source::File(path), None) => unknown(vec![executable(path)?]),
            (Source::Command(line), _) => unknown(command_words(line)?),
        };
        let name = escape::name(&source.name());
        if self.sanitize && !is_c {
            notes.push(format!("--sanitize is for C and C++ source, so {name} runs without it"));
        }
        if !self.flags.is_empty() && !recipe.is_some_and(Recipe::has_a_compiler) {
            notes.push(format!("{name} has no compiler to give --build-flags to"));
        }
        let mut program = Program::new(words, time, megabytes);
        program.job.env = env;
        let out_of_memory = language.and_then(|language| language.out_of_memory);
        Ok(Program { name, files: source.files(), notes, out_of_memory, built, idle, ..program })
    }
}

/// A command in no known language. Unless it is one compiled program, it may start Node.
fn unknown(words: Vec<OsString>) -> Runnable {
    let may_start_node = words.len() > 1 || !is_compiled_program(words[0].as_ref());
    let options = || std::env::var_os("NODE_OPTIONS").unwrap_or_default();
    let surroundings = may_start_node.then(|| build::with_node_preload(options()).ok()).flatten();
    Runnable { words, ..surroundings.unwrap_or_default() }
}

fn executable(path: &Path) -> Result<OsString> {
    let shown = escape::path(path);
    path.metadata().with_context(|| format!("cannot find {shown}"))?;
    // With a folder in front, it is not looked for on PATH.
    let local = Path::new(".").join(path);
    let found = which::which(&local).ok().filter(|found| {
        // There, any file with an ending passes for an executable.
        let starts = |extension| {
            ["exe", "com", "bat", "cmd"].iter().any(|it| OsStr::eq_ignore_ascii_case(extension, it))
        };
        !cfg!(windows) || found.extension().is_none_or(starts)
    });
    let found = found.ok_or_else(|| {
        let extension = escape::path(path.extension().unwrap_or("ENDING".as_ref()).as_ref());
        MissingToolchain(format!(
            "{shown} is not executable, and is not source in {}\n\
             To add its language, put lines like these in snakejudge.toml:\n\n\
             [languages.{extension}]\n\
             build = \"COMPILER {{source}} -o {{out}}\"\n\
             run = \"{{out}}\"\n\n\
             or, for an interpreter, only run = \"INTERPRETER {{source}}\"",
            Language::extensions()
        ))
    })?;
    let start = read_prefix(path, 256);
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    // The system would only say that there is no such file.
    ensure!(
        !(first_line.starts_with(b"#!") && first_line.ends_with(b"\r")),
        "{shown} cannot start: its `#!` line ends in CRLF; save it with LF line ends"
    );
    Ok(if cfg!(windows) { found } else { local }.into())
}

fn command_words(line: &str) -> Result<Vec<OsString>> {
    let words = shell::split(line)
        .with_context(|| format!("cannot split the command `{}`", escape::text(line)))?;
    let Some((first, rest)) = words.split_first() else { bail!("the command is empty") };
    // `cmd` looks in the current folder too.
    let here = || cfg!(windows).then(|| which::which(Path::new(".").join(first)).ok())?;
    let found = which::which(first).ok().or_else(here).ok_or_else(|| {
        anyhow!("cannot run {}: there is no such executable", escape::text(first))
    })?;
    Ok([found.into()].into_iter().chain(rest.iter().map(OsString::from)).collect())
}
