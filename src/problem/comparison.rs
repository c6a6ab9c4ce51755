//! Compares two outputs, whether they are in memory or in files.

use std::io;

use crate::os::Content;
use crate::text::compare::{Comparison, Difference, compare};
use crate::text::{compare_streams, tolerance_hint, tolerance_hint_for_streams};

/// Returns the first difference between two outputs, or `None` if they match.
pub fn compare_outputs(
    comparison: &Comparison,
    expected: &Content,
    actual: &Content,
) -> io::Result<Option<Difference>> {
    // An output that was the same as the expected one when it arrived shares its file.
    if expected.path().is_some() && expected.path() == actual.path() {
        return Ok(None);
    }
    match expected.as_bytes().zip(actual.as_bytes()) {
        Some((expected, actual)) => Ok(compare(comparison, expected, actual)),
        None => compare_streams(comparison, expected.open()?, actual.open()?),
    }
}

/// Does the same as [`compare_outputs`], and suggests a tolerance if that would help.
pub fn compare_with_hint(
    comparison: &Comparison,
    expected: &Content,
    actual: &Content,
) -> io::Result<Option<Difference>> {
    let Some(mut difference) = compare_outputs(comparison, expected, actual)? else {
        return Ok(None);
    };
    let hint = match expected.as_bytes().zip(actual.as_bytes()) {
        Some((expected, actual)) => tolerance_hint(comparison, expected, actual),
        None => tolerance_hint_for_streams(comparison, expected.open()?, actual.open()?)?,
    };
    if let Some(hint) = hint {
        difference.message += &format!("; {hint}");
    }
    Ok(Some(difference))
}

/// Describes an output that a program rejected with `message`.
pub fn rejection_by_program(
    message: String,
    expected: &Content,
    actual: &Content,
) -> io::Result<Difference> {
    match expected.as_bytes().zip(actual.as_bytes()) {
        Some((expected, actual)) => Ok(Difference::from_checker_message(message, expected, actual)),
        None => {
            Difference::from_checker_message_and_streams(message, expected.open()?, actual.open()?)
        }
    }
}
