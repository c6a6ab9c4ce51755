//! Prints the names of cases or solutions, for `--list`.

use anyhow::Result;

use super::console::{self, Console};
use super::summary;
use crate::spec::NotJudged;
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

/// Does the same for the solutions that `verify` has found.
pub fn print_solution_names(names: &[Vec<u8>], not_judged: &[NotJudged]) -> Result<()> {
    let mut out = Console::plain();
    for name in names {
        out.line(escape::full_name(name));
    }
    out.flush_buffer();
    for line in summary::not_judged_lines(not_judged, summary::MAX_NOT_JUDGED_LINES) {
        console::print_to_stderr(line);
    }
    out.close()
}
