//! Holds the notices about a whole suite or solution that several terminal reports print.

use super::console::Console;
use crate::suite::left_out::{self, LeftOutFile};
use crate::text::style::{WARNING, paint};

/// Prints the files that may hold cases but were not judged. Reports call this just before they
/// print their totals.
pub fn print_left_out(out: &mut Console, files: &[LeftOutFile]) {
    let mut lines = left_out::summary_lines(files).into_iter();
    if let Some(heading) = lines.next() {
        out.line(paint(WARNING, heading));
    }
    for line in lines {
        out.line(line);
    }
}
