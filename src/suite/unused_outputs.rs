//! Warns when an input has two expected outputs that disagree, such as `1.ans` and `1.out`.

use bstr::ByteSlice;

use super::case::CaseFile;
use super::case_reader::CaseReader;
use super::directory::{Directory, FileId};
use super::limited_read::MAX_FILE_SIZE;
use crate::os;
use crate::text::normalize_for_judging;

/// An expected output that is ignored because its input has another one that the layout prefers.
pub struct UnusedOutput {
    pub file: FileId,
    /// The output that is used instead.
    pub preferred: FileId,
}

/// Returns one warning about all unused outputs that differ from the preferred output in more than
/// whitespace, or `None` if there are no such outputs.
pub fn conflict_warning(directories: &[Directory], outputs: &[UnusedOutput]) -> Option<String> {
    let mut conflicts = outputs.iter().take_while(|_| !os::interrupted()).filter(|output| {
        are_known_to_differ(output.file.resolve(directories), output.preferred.resolve(directories))
    });
    let first = conflicts.next()?;
    let more = match conflicts.count() {
        0 => String::new(),
        count => format!(" and {count} more like it"),
    };

    let unused = first.file.resolve(directories).display_name();
    let preferred = first.preferred.resolve(directories).display_name();
    Some(format!(
        "skipped {unused}{more}: it differs from {preferred}, which is used as the expected output"
    ))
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
