//! Holds the notices about a whole suite that several terminal reports print.

use super::console::Console;
use crate::suite::{Suite, left_out};
use crate::text::style::{WARNING, paint};

/// The hint for a suite whose inputs seem to belong to another problem. It is printed once, in
/// place of advice on how to fix each file.
pub const OTHER_PROBLEM_HINT: &str = "no input is a valid board; if these cases are for another problem, use `run --any-problem -s FILE`";

/// The number of errors that are printed as examples before [`OTHER_PROBLEM_HINT`].
pub const OTHER_PROBLEM_EXAMPLES: usize = 3;

/// Prints the files that may hold cases but were not judged. Reports call this just before they
/// print their totals.
pub fn show_left_out(out: &mut Console, suite: &Suite) {
    let mut lines = left_out::lines(&suite.left_out).into_iter();
    if let Some(heading) = lines.next() {
        out.line(paint(WARNING, heading));
    }
    for line in lines {
        out.line(line);
    }
}
