//! Compares two outputs, whether they are in memory or in files.

use std::io;

use crate::os::Content;
use crate::text::compare;
use crate::text::compare::{Comparison, Difference};

pub fn compare_outputs(
    comparison: &Comparison,
    expected: &Content,
    actual: &Content,
) -> io::Result<Option<Difference>> {
    // An output that was the same as the expected one when it arrived shares its file.
    let is_same_file = expected.path().is_some() && expected.path() == actual.path();
    let has_same_bytes = expected.as_bytes().is_some() && expected.as_bytes() == actual.as_bytes();
    if is_same_file || has_same_bytes {
        return Ok(None);
    }
    compare(comparison, expected.open()?, actual.open()?)
}

pub fn rejection_by_program(
    message: String,
    expected: &Content,
    actual: &Content,
) -> io::Result<Difference> {
    Difference::from_checker_message(message, expected.open()?, actual.open()?)
}
