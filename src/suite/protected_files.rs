//! Stops a report, a picture or an expected output from overwriting a file that is something else.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;

use super::case::Case;
use super::collection::Suite;
use super::file_kind::is_compiled_program;
use super::layout::{BUILTIN_LAYOUTS, SAME_DIRECTORY};
use super::paths::{canonical_path, is_stream, name_to_path};
use super::read::read_prefix;
use super::write::{AtomicFile, cannot_write};
use crate::text::escape;

const SIGNATURE_SEARCH_BYTES: u64 = 400;

/// An earlier report in one format has one of these texts near its start.
pub type ReportSignature = &'static [&'static str];

pub fn is_earlier_report(path: &Path, signature: ReportSignature) -> bool {
    let has_marker = |prefix: Vec<u8>| signature.iter().any(|marker| prefix.contains_str(marker));
    path.is_file() && !is_stream(path) && has_marker(read_prefix(path, SIGNATURE_SEARCH_BYTES))
}

/// The error for a file that the command needs. Not even the report of this error may replace it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {reason}", cannot_write(path))]
pub struct Protected {
    pub path: PathBuf,
    reason: &'static str,
}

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
        let protected = |reason| Protected { path: path.into(), reason };

        let cases = self.suites.iter().flat_map(|suite| suite.selected_and_unselected_cases());
        let mut case_files = cases.flat_map(Case::files).map(|file| canonical_path(&file.path()));
        if resolves_to_input(path)
            || !inputs_beside(path).is_empty()
            || (may_be_case_file && case_files.any(|file| file == target))
        {
            bail!(protected("it is the input or the expected output of a case"));
        }
        if self.files.iter().any(|file| canonical_path(file) == target) {
            bail!(protected("this command already uses that file for something else"));
        }
        self.files.push(target);
        Ok(())
    }
}

/// Knows which inputs each expected output belongs to, among both selected and unselected cases.
pub struct OutputOwners<'a> {
    suite: &'a Suite,
    /// Maps the canonical path of each output to its inputs. It is built when it is first needed,
    /// because that takes system calls for every case.
    inputs_by_output: OnceLock<HashMap<PathBuf, Vec<PathBuf>>>,
}

impl<'a> OutputOwners<'a> {
    pub fn new(suite: &'a Suite) -> OutputOwners<'a> {
        OutputOwners { suite, inputs_by_output: OnceLock::new() }
    }

    /// Returns the reason why the output of `case` must not be written, or `None` if it is safe.
    ///
    /// The reason is the rest of a sentence that starts with the name of the output.
    pub fn reason_not_to_write(&self, case: Case) -> Option<String> {
        let output = name_to_path(&case.output_name()).into_owned();
        let is_unrelated_file = match case.output() {
            None => output.symlink_metadata().is_ok(),
            Some(_) => is_compiled_program(&output) || resolves_to_input(&output),
        };
        if is_unrelated_file {
            return Some("already exists and is not an expected output; move or delete it".into());
        }
        if !may_share_output(case) {
            return None;
        }

        let owners = self.inputs_by_output.get_or_init(|| inputs_by_output(self.suite));
        let in_suite = owners.get(&canonical_path(&output)).into_iter().flatten();
        // A symbolic link can lead to the output of a case in a directory that was not searched.
        let outside_suite = if output.is_symlink() { inputs_beside(&output) } else { Vec::new() };
        let own_input = canonical_path(&case.file().path());
        let other = in_suite.chain(&outside_suite).find(|at| canonical_path(at) != own_input)?;
        let other = escape::path(other);
        Some(format!("is also the expected output of {other}; give each case its own output file"))
    }
}

fn inputs_by_output(suite: &Suite) -> HashMap<PathBuf, Vec<PathBuf>> {
    let mut inputs: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
    for case in suite.selected_and_unselected_cases().filter(|&case| may_share_output(case)) {
        let output = canonical_path(&name_to_path(&case.output_name()));
        inputs.entry(output).or_default().extend(case.input().map(|input| input.path()));
    }
    inputs
}

/// Returns false if the output of `case` does not exist yet and will be in the same directory as
/// its input. No other case can have such an output.
fn may_share_output(case: Case) -> bool {
    let is_beside_input = |name: Vec<u8>| {
        name.strip_prefix(&case.file().directory.path[..]).is_some_and(|rest| !rest.contains(&b'/'))
    };
    case.output().is_some() || !is_beside_input(case.output_name())
}

/// Whether `path`, after following symbolic links, has a name that is always that of an input.
fn resolves_to_input(path: &Path) -> bool {
    let path = canonical_path(path);
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    BUILTIN_LAYOUTS.iter().any(|layout| layout.is_strict && layout.input.match_name(name).is_some())
}

/// The existing inputs that a built-in layout would pair with the file at `path`. This follows
/// symbolic links first, and then looks only in the file's own directory.
fn inputs_beside(path: &Path) -> Vec<PathBuf> {
    let path = canonical_path(path);
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    (BUILTIN_LAYOUTS.iter())
        .filter(|layout| layout.directory_pairs.contains(&SAME_DIRECTORY))
        .flat_map(|layout| {
            layout.outputs.iter().map(|output| layout.input.partner_name(output, name))
        })
        .filter_map(|input_name| Some(path.with_file_name(&*name_to_path(&input_name?))))
        .filter(|input| input.exists())
        .collect()
}
