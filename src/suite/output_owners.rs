//! Stops `bless` from writing an expected output over an unrelated file or another case's output.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::case::Case;
use super::collection::Suite;
use super::layout::{inputs_beside, resolves_to_input};
use super::magic_number::is_compiled_program;
use super::paths::{canonical_path, name_to_path};
use crate::text::escape;

/// Knows which inputs each expected output belongs to, among both selected and unselected cases.
pub struct OutputOwners<'a> {
    suite: &'a Suite,
    /// Maps the canonical path of each output to its inputs. It is built when it is first needed,
    /// because that takes system calls for every case.
    inputs_by_output: OnceLock<HashMap<PathBuf, Vec<PathBuf>>>,
}

impl<'a> OutputOwners<'a> {
    /// Prepares to answer questions about `suite`, without accessing any file yet.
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

        let other_input = self.other_owner(case, &output)?;
        Some(format!(
            "is also the expected output of {}; give each case its own output file",
            escape::path(&other_input)
        ))
    }

    /// Returns the input of another case that has the same `output` as `case`, if there is one.
    fn other_owner(&self, case: Case, output: &Path) -> Option<PathBuf> {
        if !may_share_output(case) {
            return None;
        }
        let in_suite = self.inputs_by_output().get(&canonical_path(output));
        // A symbolic link can lead to the output of a case in a directory that was not searched.
        let outside_suite = if output.is_symlink() { inputs_beside(output) } else { Vec::new() };

        let own_input = canonical_path(&case.file().path());
        let mut owners = in_suite.into_iter().flatten().chain(&outside_suite);
        owners.find(|input| canonical_path(input) != own_input).cloned()
    }

    fn inputs_by_output(&self) -> &HashMap<PathBuf, Vec<PathBuf>> {
        self.inputs_by_output.get_or_init(|| {
            let mut inputs_by_output: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
            for case in self.suite.selected_and_unselected_cases() {
                if !may_share_output(case) {
                    continue;
                }
                let output = canonical_path(&name_to_path(&case.output_name()));
                let inputs = inputs_by_output.entry(output).or_default();
                if let Some(input) = case.input() {
                    inputs.push(input.path());
                }
            }
            inputs_by_output
        })
    }
}

/// Returns false if the output of `case` does not exist yet and will be in the same directory as
/// its input. No other case can have such an output.
fn may_share_output(case: Case) -> bool {
    if case.output().is_some() {
        return true;
    }
    let output_name = case.output_name();
    let is_beside_input = output_name
        .strip_prefix(&case.file().directory.path[..])
        .is_some_and(|relative_name| !relative_name.contains(&b'/'));
    !is_beside_input
}
