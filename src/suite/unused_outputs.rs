//! Warns when an input has two expected outputs that disagree, such as `1.ans` and `1.out`.

use bstr::ByteSlice;

use super::case::CaseFile;
use super::case_reader::CaseReader;
use super::directory::{Directory, FileId};
use super::limited_read::SizeLimit;

/// An output that is larger than this is compared as if it were empty.
const COMPARISON_LIMIT: SizeLimit = SizeLimit { bytes: 1 << 20, help: "" };

/// An expected output that is ignored because its input has another one that the layout prefers.
pub struct UnusedOutput {
    pub file: FileId,
    /// The output that is used instead.
    pub preferred: FileId,
}

/// Returns one warning about all unused outputs that differ from the preferred output in more than
/// whitespace, or `None` if there are no such outputs.
pub fn conflict_warning(directories: &[Directory], outputs: &[UnusedOutput]) -> Option<String> {
    let mut conflicts = outputs.iter().filter(|output| {
        !have_same_tokens(output.file.resolve(directories), output.preferred.resolve(directories))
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

fn have_same_tokens(left: CaseFile, right: CaseFile) -> bool {
    let left = read_or_empty(left);
    let right = read_or_empty(right);
    left.fields_with(char::is_whitespace).eq(right.fields_with(char::is_whitespace))
}

fn read_or_empty(file: CaseFile) -> Vec<u8> {
    match CaseReader::default().read(file, COMPARISON_LIMIT) {
        Ok(contents) => contents.to_vec(),
        Err(_) => Vec::new(),
    }
}
