//! Finding and running the user's compilers and interpreters.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::language::Language;
use super::os_strings::os_strings;
use super::prepared::Program;
use super::run_failure::RunFailure;
use super::run_request::RunRequest;
use super::runner::{Execution, Runner};
use super::tool_output::error_excerpt;
use crate::os::EnvVar;
use crate::text::escape;

/// Even a compiler can run away, as on `#include "/dev/zero"`.
const SECONDS: u64 = 120;
const MEGABYTES: u64 = 4096;

/// Compilers are made for an ordinary stack, and each of their threads reserves this much.
const STACK: u64 = 64 << 20;

/// The error for a program that may be sound, but needs what this machine or the judge lacks.
#[derive(Debug)]
pub struct MissingToolchain(pub String);

impl std::fmt::Display for MissingToolchain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for MissingToolchain {}

pub struct Tool<'a> {
    pub path: PathBuf,
    language: &'a Language,
    runner: &'a Runner,
}

impl<'a> Tool<'a> {
    pub fn find(names: &[&str], language: &'a Language, runner: &'a Runner) -> Result<Tool<'a>> {
        match names.iter().find_map(|name| which::which(name).ok()) {
            Some(path) => Ok(Tool { path, language, runner }),
            None => bail!(MissingToolchain(format!(
                "`{}` is not on PATH: install {}",
                names[0], language.install_hint
            ))),
        }
    }

    /// Another tool of the same language.
    pub fn find_related(&self, name: &str) -> Result<Tool<'a>> {
        Tool::find(&[name], self.language, self.runner)
    }

    /// The tool's standard output. If it fails, the error holds its own words.
    pub fn run(&self, arguments: Vec<OsString>) -> Result<Vec<u8>> {
        self.run_with(self.language.environment(), arguments).map(|run| run.stdout)
    }

    /// Its standard output and its standard error, for the judge to read.
    pub fn run_in_c_locale(&self, arguments: Vec<OsString>) -> Result<(Vec<u8>, Vec<u8>)> {
        let env = vec![("LC_ALL".into(), Some("C".into()))];
        self.run_with(env, arguments).map(|run| (run.stdout, run.stderr))
    }

    /// Runs a build into `folder`, which is known to have room for its scratch files too.
    pub fn build_in(&self, directory: &Path, arguments: Vec<OsString>) -> Result<()> {
        let mut env = self.language.environment();
        env.push(("TMPDIR".into(), Some(directory.into())));
        // conda's launchers look for their files through this, and fail without it.
        let prefix = self.path.ancestors().nth(2).filter(|it| it.join("conda-meta").is_dir());
        env.extend(prefix.map(|prefix| ("CONDA_PREFIX".into(), Some(prefix.into()))));
        self.run_with(env, arguments).map(drop)
    }

    fn run_with(&self, env: Vec<EnvVar>, arguments: Vec<OsString>) -> Result<Execution> {
        let mut program =
            Program::new(os_strings![&self.path], Duration::from_secs(SECONDS), MEGABYTES);
        program.spec.env = env;
        program.spec.limits.stack = STACK;
        let call =
            RunRequest { arguments: &arguments, expected_size: 128 << 20, ..RunRequest::default() };
        let run = self.runner.run(&program, call)?.context("interrupted")?;
        let name = escape::path(self.path.file_name().unwrap_or_default().as_ref());
        match run.fault {
            None => Ok(run),
            Some(RunFailure::Crash(_)) => {
                bail!("{name} says:\n{}", error_excerpt(&run.stdout, &run.stderr))
            }
            _ => bail!("{name} was stopped for taking over {SECONDS} s or {} GB", MEGABYTES >> 10),
        }
    }

    /// What changes when the tool does. The version sees through launchers such as rustup's.
    pub fn fingerprint(&self, ask_version: Vec<OsString>) -> Result<impl std::hash::Hash + use<>> {
        let file = self.path.canonicalize()?;
        let metadata = file.metadata()?;
        let version = (!ask_version.is_empty()).then(|| self.run(ask_version)).transpose()?;
        Ok((version, file, metadata.len(), metadata.modified().ok()))
    }
}
