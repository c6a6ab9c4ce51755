//! Stops a report or a picture from overwriting a case, a source file or another report.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;

use super::case::Case;
use super::collection::Suite;
use super::layout::{inputs_beside, resolves_to_input};
use super::magic_number::read_prefix;
use super::paths::{canonical_path, is_stream};
use super::write::{AtomicFile, cannot_write};

/// The number of bytes at the start of a file that are searched for [`ReportSignature::marker`].
const SIGNATURE_SEARCH_BYTES: u64 = 200;

/// Describes how to recognise an earlier report in one format, which may be overwritten.
#[derive(Clone, Copy)]
pub struct ReportSignature {
    /// The usual extension of the format, without the dot.
    pub extension: &'static str,
    /// Text that appears near the start of every such report.
    pub marker: &'static str,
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
    /// overwritten only if it is empty, or has the marker or the extension of `signature`.
    pub fn prepare_report(
        &mut self,
        path: &Path,
        signature: ReportSignature,
    ) -> Result<AtomicFile> {
        let is_file = path.is_file();
        let prefix = if is_file && !is_stream(path) {
            read_prefix(path, SIGNATURE_SEARCH_BYTES)
        } else {
            Vec::new()
        };
        let is_earlier_report = prefix.contains_str(signature.marker);
        let may_be_case_file = is_file && !is_earlier_report;
        self.reserve(path, may_be_case_file)?;

        let extension = signature.extension;
        ensure!(
            prefix.is_empty() || is_earlier_report || resolves_to_extension(path, extension),
            "{}: it already exists and contains something else; delete it, or choose a name that \
             ends in .{extension}",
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
            bail!("{}: it is the input or the expected output of a case", cannot_write(path));
        }
        if self.files.iter().any(|file| canonical_path(file) == target) {
            bail!("{}: this command already uses that file for something else", cannot_write(path));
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

/// Returns true if `path`, after following symbolic links, has this extension in any letter case.
fn resolves_to_extension(path: &Path, extension: &str) -> bool {
    canonical_path(path).extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}
