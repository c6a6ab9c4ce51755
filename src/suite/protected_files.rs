//! Which files a report or a picture may replace, and which outputs `bless` may.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;

use super::case::Case;
use super::collection::Suite;
use super::layout::{inputs_beside, resolves_to_input};
use super::magic_number::{is_compiled_program, read_prefix};
use super::paths::{canonical_path, is_stream, name_to_path};
use super::write::{AtomicFile, cannot_write};
use crate::text::escape;

/// How to tell an earlier report of one format.
#[derive(Clone, Copy)]
pub struct FileSignature {
    pub extension: &'static str,
    /// Text that stands near its start.
    pub mark: &'static str,
}

/// The files that a command reads, and the reports that it has opened.
pub struct ProtectedFiles<'a> {
    pub suite: Option<&'a Suite>,
    pub files: Vec<PathBuf>,
}

impl ProtectedFiles<'_> {
    /// Fails now unless `path` can be written, and holds nothing or an earlier report.
    ///
    /// What a build or a program reads cannot all be known, so a file of another kind is kept.
    pub fn draft(
        &mut self,
        path: &Path,
        FileSignature { extension, mark }: FileSignature,
    ) -> Result<AtomicFile> {
        let start =
            if path.is_file() && !is_stream(path) { read_prefix(path, 200) } else { vec![] };
        let is_foreign = !start.is_empty() && !start.contains_str(mark);
        self.claim(path, path.is_file() && (is_foreign || start.is_empty()))?;
        ensure!(
            !is_foreign
                || canonical_path(path)
                    .extension()
                    .is_some_and(|own| own.eq_ignore_ascii_case(extension)),
            "{}: it holds something else; delete it, or choose a name that ends in .{extension}",
            cannot_write(path)
        );
        AtomicFile::new(path)
    }

    /// Fails if `path` is in use. A file that `may_be_a_case` is looked for under any name.
    pub fn claim(&mut self, path: &Path, may_be_a_case: bool) -> Result<()> {
        if is_stream(path) {
            return Ok(());
        }
        let target = canonical_path(path);
        let cases = self.suite.filter(|_| may_be_a_case).into_iter();
        let mut files = cases
            .flat_map(Suite::selected_and_unselected_cases)
            .flat_map(|case| [case.input(), case.output()]);
        if resolves_to_input(path)
            || !inputs_beside(path).is_empty()
            || files.any(|file| file.is_some_and(|file| canonical_path(&file.path()) == target))
        {
            bail!("{}: it is a file of a case", cannot_write(path));
        }
        let is_taken = self.files.iter().any(|file| canonical_path(file) == target);
        ensure!(!is_taken, "{}: this command uses it for something else", cannot_write(path));
        self.files.push(target);
        Ok(())
    }
}

/// The expected outputs of a suite and of the cases around it, to tell whose each one is.
pub struct OutputOwners<'a> {
    suite: &'a Suite,
    /// For each output, its inputs.
    inputs: OnceLock<HashMap<PathBuf, Vec<PathBuf>>>,
}

impl<'a> OutputOwners<'a> {
    pub fn of(suite: &'a Suite) -> OutputOwners<'a> {
        OutputOwners { suite, inputs: OnceLock::new() }
    }

    /// Why the output of `case` must not be written, as words that follow its name.
    pub fn objection(&self, case: Case) -> Option<String> {
        let output = name_to_path(&self.suite.output_name(case)).into_owned();
        let is_in_the_way = match case.output() {
            None => output.symlink_metadata().is_ok(),
            Some(_) => is_compiled_program(&output) || resolves_to_input(&output),
        };
        if is_in_the_way {
            return Some("is there already and is no expected output; move it away".into());
        }
        let known =
            may_share(self.suite, case).then(|| self.inputs().get(&canonical_path(&output)))?;
        let unknown = if output.is_symlink() { inputs_beside(&output) } else { Vec::new() };
        let own = canonical_path(&case.file().path());
        let other = known
            .into_iter()
            .flatten()
            .chain(&unknown)
            .find(|input| canonical_path(input) != own)?;
        Some(format!("is the output of {} too; give each case its own", escape::path(other)))
    }

    fn inputs(&self) -> &HashMap<PathBuf, Vec<PathBuf>> {
        self.inputs.get_or_init(|| {
            let mut inputs: HashMap<_, Vec<_>> = HashMap::new();
            for case in self
                .suite
                .selected_and_unselected_cases()
                .filter(|&case| may_share(self.suite, case))
            {
                let output = canonical_path(&name_to_path(&self.suite.output_name(case)));
                inputs.entry(output).or_default().extend(case.input().map(|input| input.path()));
            }
            inputs
        })
    }
}

/// A new output beside its input is its own.
fn may_share(suite: &Suite, case: Case) -> bool {
    let directory = &case.file().directory.path;
    case.output().is_some()
        || suite
            .output_name(case)
            .strip_prefix(&directory[..])
            .is_none_or(|name| name.contains(&b'/'))
}
