//! Prints the names of a suite's cases, for `run --list`.

use anyhow::Result;

use super::console::{self, Console};
use crate::suite::{Suite, left_out};
use crate::text::escape;

/// Prints one case name per line. The notice about files that were left out goes to standard
/// error, so that a script reading the list sees only names.
pub fn print_case_names(suite: &Suite) -> Result<()> {
    let mut out = Console::plain();
    for case in suite.cases() {
        out.line(escape::full_name(&case.file().name()));
    }
    for line in left_out::summary_lines(&suite.left_out) {
        console::print_to_stderr(line);
    }
    out.close()
}
