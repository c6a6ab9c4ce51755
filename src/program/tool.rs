//! Finding and running the user's compilers and interpreters.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::language::Language;
use super::{Call, Fault, Program, Runner};
use crate::text::escape;

/// Even a compiler can run away, as on `#include "/dev/zero"`.
const SECONDS: u64 = 120;
const MEGABYTES: u64 = 4096;

/// Compilers are made for an ordinary stack, and each of their threads reserves this much.
const STACK: u64 = 64 << 20;

/// How much of a compiler's complaint is shown.
const LINES_SHOWN: usize = 60;
const LINE_LENGTH: usize = 300;

pub struct Tool<'a> {
    pub path: PathBuf,
    language: &'a Language,
    runner: &'a Runner,
}

impl<'a> Tool<'a> {
    pub fn find(names: &[&str], language: &'a Language, runner: &'a Runner) -> Result<Tool<'a>> {
        match names.iter().find_map(|name| which::which(name).ok()) {
            Some(path) => Ok(Tool { path, language, runner }),
            None => bail!("`{}` is not on PATH: install {}", names[0], language.install),
        }
    }

    /// Another tool of the same language.
    pub fn sibling(&self, name: &str) -> Result<Tool<'a>> {
        Tool::find(&[name], self.language, self.runner)
    }

    /// The tool's standard output. If it fails, the error holds its own words.
    pub fn run(&self, arguments: &[&dyn AsRef<OsStr>]) -> Result<Vec<u8>> {
        let arguments: Vec<OsString> = arguments.iter().map(|word| word.as_ref().into()).collect();
        let mut program =
            Program::new(vec![self.path.clone().into()], Duration::from_secs(SECONDS), MEGABYTES);
        program.job.env = self.language.environment();
        program.job.limits.stack = STACK;
        let call = Call { arguments: &arguments, input: b"", expected_size: 128 << 20 };
        let finished = self.runner.run(&program, call)?.context("interrupted")?;
        let name = escape::path(self.path.file_name().unwrap_or_default().as_ref());
        if !matches!(finished.fault, None | Some(Fault::Crash(_))) {
            bail!("{name} was stopped for taking over {SECONDS} s or {} GB", MEGABYTES >> 10);
        }
        if finished.fault.is_some() {
            let mut lines = finished
                .stderr
                .trim_ascii_end()
                .lines()
                .map(|line| escape::complaint(line, LINE_LENGTH));
            let shown: Vec<String> = lines.by_ref().take(LINES_SHOWN).collect();
            bail!(
                "{name} says:\n{}{}",
                shown.join("\n"),
                if lines.next().is_some() { "\n…" } else { "" }
            );
        }
        Ok(finished.stdout)
    }

    /// What changes when the tool does. The version sees through launchers such as rustup's.
    pub fn identity(&self, version_flag: &str) -> Result<impl std::hash::Hash + use<>> {
        let file = self.path.canonicalize()?;
        let metadata = file.metadata()?;
        Ok((self.run(&[&version_flag])?, file, metadata.len(), metadata.modified().ok()))
    }
}
