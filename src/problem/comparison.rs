//! Compares two outputs, whether they are in memory or in files.

use std::io;

use crate::os::Content;
use crate::text::compare::{Comparison, Difference, compare};
use crate::text::tolerance_hint;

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
    Ok(compare(comparison, &expected.to_bytes()?, &actual.to_bytes()?))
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
    let hint = tolerance_hint(comparison, &expected.to_bytes()?, &actual.to_bytes()?);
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
    Ok(Difference::from_checker_message(message, &expected.to_bytes()?, &actual.to_bytes()?))
}
