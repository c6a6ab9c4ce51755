//! Reports a run as CSV for a spreadsheet, with one row per solution.

use anyhow::Result;

use super::console::{self, Console};
use super::reporter::Reporter;
use super::{problem, summary};
use crate::judge::{FailedCase, Highest, Results, SolutionResult};
use crate::spec::View;
use crate::suite::left_out;
use crate::text::escape;

const HEADER: [&str; 7] =
    ["solution", "verdict", "passed", "total", "first_failure", "cpu_seconds", "peak_bytes"];

/// The reporter for `--format csv`. It writes everything at the end of the run.
pub struct CsvReporter {
    pub view: View,
}

impl Reporter for CsvReporter {
    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        let has_problem_column = self.view == View::TableOfProblems;
        if has_problem_column {
            writer.write_field("problem")?;
        }
        writer.write_record(HEADER)?;
        for result in &results.solutions {
            if has_problem_column {
                let directory = problem::directory_name(result.problem.origin.as_ref());
                writer.write_field(escape_name(&directory))?;
            }
            writer.write_record(format_row(result))?;
        }
        // The columns are fixed, so standard error has to say these things.
        if self.view.is_table() {
            for notice in summary::partial_run_notices(results) {
                console::note(notice);
            }
        }
        for advice in results.solutions.iter().filter_map(summary::unexpected_pass_advice) {
            console::note(advice);
        }
        let not_judged = summary::not_judged_lines(results.not_judged, usize::MAX);
        for line in not_judged.into_iter().chain(left_out::summary_lines(&results.left_out())) {
            console::print_to_stderr(line);
        }
        Ok(writer.flush()?)
    }
}

/// Returns the cells of a solution's row, in the order of [`HEADER`]. Unknown values are empty.
fn format_row(result: &SolutionResult) -> [String; HEADER.len()] {
    let first_failure = match &result.first_failure {
        Some(FailedCase { case, .. }) => escape_name(&case.file().name()),
        None => String::new(),
    };
    let cpu_seconds = match result.slowest {
        Some(Highest { value: time, .. }) if !result.lacks_cpu_time => {
            format!("{:.6}", time.as_secs_f64())
        }
        _ => String::new(),
    };
    let peak_bytes = result.peak_memory.map(|peak| peak.value.to_string()).unwrap_or_default();
    [
        escape_name(result.solution.name()),
        result.verdict().name().into(),
        result.passed.to_string(),
        result.total().to_string(),
        first_failure,
        cpu_seconds,
        peak_bytes,
    ]
}

/// Escapes a name so that a spreadsheet does not run it as a formula.
///
/// In some locales a spreadsheet splits cells at `;`, so each part between semicolons is escaped
/// separately.
fn escape_name(name: &[u8]) -> String {
    let parts: Vec<String> = escape::full_name(name).split(';').map(escape_formula).collect();
    parts.join(";")
}

/// Puts an apostrophe before text that starts like a formula, which marks it as plain text.
fn escape_formula(text: &str) -> String {
    let is_formula = text.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_like_formulas_become_plain_text() {
        assert_eq!(escape_name(b"=1+1.py"), "'=1+1.py");
        assert_eq!(escape_name(b" \"@sum.py"), "' \"@sum.py");
        assert_eq!(escape_name(b"a;-b;c"), "a;'-b;c");
        assert_eq!(escape_name(b"a-b=c.py"), "a-b=c.py");
    }
}
