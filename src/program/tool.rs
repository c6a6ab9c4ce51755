//! Finding and running the user's compilers and interpreters.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::language::Language;
use crate::os::{self, Exit, Job, Limits, Supervisor};
use crate::text::escape;

/// Even a compiler can run away, as on `#include "/dev/zero"`.
const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(120),
    wall: Duration::from_secs(120),
    memory: 4 << 30,
    output: 256 << 20,
};

/// How much of a compiler's complaint is shown.
const LINES_SHOWN: usize = 60;
const LINE_LENGTH: usize = 300;

pub struct Tool {
    pub path: PathBuf,
    env: &'static [(&'static str, &'static str)],
}

impl Tool {
    pub fn find(names: &[&str], language: &Language) -> Result<Tool> {
        match names.iter().find_map(|name| which::which(name).ok()) {
            Some(path) => Ok(Tool { path, env: language.env }),
            None => bail!("`{}` is not on PATH: install {}", names[0], language.install),
        }
    }

    /// The tool's standard output. If it fails, the error holds its own words.
    pub fn run(&self, arguments: &[&dyn AsRef<OsStr>]) -> Result<Vec<u8>> {
        let words: Vec<OsString> = [&self.path as &dyn AsRef<OsStr>]
            .iter()
            .chain(arguments)
            .map(|word| word.as_ref().into())
            .collect();
        let name = escape::path(self.path.file_name().unwrap_or_default().as_ref());
        let finished = Supervisor::start(&Job { words, env: self.env, limits: LIMITS })
            .and_then(|mut supervisor| supervisor.run(b"", &os::interrupted))
            .with_context(|| format!("cannot run {name}"))?
            .context("interrupted")?;
        if LIMITS.exceeded_by(&finished.usage) {
            bail!(
                "{name} was stopped for taking over {} s or {} GB",
                LIMITS.wall.as_secs(),
                LIMITS.memory >> 30
            );
        }
        if finished.exit != Exit::Code(0) {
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
