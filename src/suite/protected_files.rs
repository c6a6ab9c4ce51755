//! Stops a report or a picture from overwriting a case, a source file or another report.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;

use super::case::Case;
use super::collection::Suite;
use super::layout::{inputs_beside, resolves_to_input};
use super::magic_number::read_prefix;
use super::paths::{canonical_path, is_stream};
use super::write::{AtomicFile, cannot_write};

/// The number of bytes at the start of a file that are searched for a [`ReportSignature`].
const SIGNATURE_SEARCH_BYTES: u64 = 400;

/// An earlier report in one format has one of these texts near its start.
pub type ReportSignature = &'static [&'static str];

/// Returns true if `path` is a file that snakejudge has written in this format.
pub fn is_earlier_report(path: &Path, signature: ReportSignature) -> bool {
    let is_regular_file = path.is_file() && !is_stream(path);
    let prefix =
        if is_regular_file { read_prefix(path, SIGNATURE_SEARCH_BYTES) } else { Vec::new() };
    signature.iter().any(|marker| prefix.contains_str(marker))
}

/// The error for a file that the command needs. Not even the report of this error may replace it.
#[derive(Debug)]
pub struct Protected {
    pub path: PathBuf,
    reason: &'static str,
}

impl fmt::Display for Protected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", cannot_write(&self.path), self.reason)
    }
}

/// The files that a command must not overwrite.
pub struct ProtectedFiles<'a> {
    /// The cases that the command uses, if any. Unselected cases are protected too.
    pub suites: Vec<&'a Suite>,
    /// The other files that the command reads, and the reports that it has already opened.
    pub files: Vec<PathBuf>,
}

impl ProtectedFiles<'_> {
    /// Prepares to write a report to `path`. Fails now if that is impossible or unsafe.
    ///
    /// The judge cannot know every file that a build or a solution reads. So an existing file is
    /// overwritten only if it is empty, or is an earlier report.
    pub fn prepare_report(
        &mut self,
        path: &Path,
        signature: ReportSignature,
    ) -> Result<AtomicFile> {
        let holds_something_else = path.is_file() && !is_earlier_report(path, signature);
        self.reserve(path, holds_something_else)?;
        ensure!(
            !holds_something_else || is_stream(path) || path.metadata()?.len() == 0,
            "{}: it already exists and is not an earlier report; delete it, or choose another name",
            cannot_write(path)
        );
        AtomicFile::new(path)
    }

    /// Reserves `path` for writing. Fails if it belongs to a case or is already in use.
    ///
    /// A path that is named like a case file is always refused. If `may_be_case_file` is true, the
    /// path is also compared with every file of the suite, which is slow but finds any name.
    pub fn reserve(&mut self, path: &Path, may_be_case_file: bool) -> Result<()> {
        if is_stream(path) {
            return Ok(());
        }
        let target = canonical_path(path);

        if resolves_to_input(path)
            || !inputs_beside(path).is_empty()
            || (may_be_case_file && self.suite_contains(&target))
        {
            bail!(Protected {
                path: path.into(),
                reason: "it is the input or the expected output of a case"
            });
        }
        if self.files.iter().any(|file| canonical_path(file) == target) {
            bail!(Protected {
                path: path.into(),
                reason: "this command already uses that file for something else"
            });
        }
        self.files.push(target);
        Ok(())
    }

    /// Returns true if the canonical path `target` is the input or the output of any case.
    fn suite_contains(&self, target: &Path) -> bool {
        self.suites
            .iter()
            .flat_map(|suite| suite.selected_and_unselected_cases())
            .flat_map(Case::files)
            .any(|file| canonical_path(&file.path()) == target)
    }
}
