//! Finds the inputs that have two expected outputs that disagree, such as `1.ans` and `1.out`.

use bstr::ByteSlice;

use super::case::CaseFile;
use super::case_reader::CaseReader;
use super::directory::{Directory, FileId};
use super::left_out::LeftOutFile;
use super::limited_read::MAX_FILE_SIZE;
use crate::os;
use crate::text::normalize_for_judging;

/// An expected output that is ignored because its input has another one that the layout prefers.
pub struct UnusedOutput {
    pub file: FileId,
    /// The output that is used instead.
    pub preferred: FileId,
}

/// Returns the unused outputs that differ from the preferred one in more than whitespace.
pub fn conflicts(directories: &[Directory], outputs: &[UnusedOutput]) -> Vec<LeftOutFile> {
    let to_conflict = |output: &UnusedOutput| {
        let [unused, preferred] = [output.file, output.preferred].map(|id| id.resolve(directories));
        let advice =
            || format!("it differs from {}; delete the wrong one", preferred.display_name());
        are_known_to_differ(unused, preferred)
            .then(|| LeftOutFile::failure(unused.name(), advice()))
    };
    outputs.iter().take_while(|_| !os::interrupted()).filter_map(to_conflict).collect()
}

/// Returns true if both files can be read, and they have different tokens.
fn are_known_to_differ(left: CaseFile, right: CaseFile) -> bool {
    let mut left_reader = CaseReader::default();
    let mut right_reader = CaseReader::default();
    let Some(left) = left_reader.read_bytes(left, MAX_FILE_SIZE) else { return false };
    let Some(right) = right_reader.read_bytes(right, MAX_FILE_SIZE) else { return false };
    if left == right {
        return false;
    }
    let left = normalize_for_judging(&left);
    let right = normalize_for_judging(&right);
    left.fields_with(char::is_whitespace).ne(right.fields_with(char::is_whitespace))
}
