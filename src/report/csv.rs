//! Reports a run as CSV for a spreadsheet, with one row per solution.

use std::io::Write;

use anyhow::Result;

use super::console;
use super::reporter::Reporter;
use super::{problem, solution, summary};
use crate::judge::{Results, SolutionResult};
use crate::spec::View;
use crate::suite::left_out;
use crate::text::escape;

const HEADER: [&str; 7] =
    ["solution", "verdict", "passed", "total", "first_failure", "cpu_seconds", "peak_bytes"];

pub struct CsvReporter {
    pub view: View,
}

impl Reporter for CsvReporter {
    fn finish(self: Box<Self>, out: &mut dyn Write, results: &Results) -> Result<()> {
        let has_build_error = |result: &SolutionResult| result.solution.build_error().is_some();
        if !self.view.is_table() && results.solutions.iter().any(has_build_error) {
            return Ok(());
        }
        let mut writer = csv::Writer::from_writer(out);
        let has_problem_column = self.view == View::TableOfProblems;
        if has_problem_column {
            writer.write_field("problem")?;
        }
        writer.write_record(HEADER)?;
        for result in &results.solutions {
            if has_problem_column {
                writer.write_field(escape_name(&problem::directory_name(result.problem.spec)))?;
            }
            writer.write_record(format_row(result))?;
        }
        // The columns are fixed, so standard error has to say these things.
        if self.view.is_table() {
            summary::partial_run_notices(results).into_iter().for_each(console::note);
        }
        results
            .solutions
            .iter()
            .filter_map(solution::unexpected_pass_advice)
            .for_each(console::note);
        let mut lines = summary::not_judged_lines(results.not_judged, usize::MAX);
        lines.extend(left_out::summary_lines(&results.left_out()));
        lines.into_iter().for_each(console::print_to_stderr);
        Ok(writer.flush()?)
    }
}

/// The cells of a solution's row, in the order of [`HEADER`]. Unknown values are empty.
fn format_row(result: &SolutionResult) -> [String; HEADER.len()] {
    let first_failure = result.first_failure.as_ref().map(|failure| failure.case.file().name());
    let cpu_time = result.slowest.filter(|_| !result.lacks_cpu_time);
    [
        escape_name(&result.solution.name),
        result.verdict().name().into(),
        result.passed.to_string(),
        result.total().to_string(),
        escape_name(&first_failure.unwrap_or_default()),
        cpu_time.map(|(time, _)| format!("{:.6}", time.as_secs_f64())).unwrap_or_default(),
        result.peak_memory.map(|(bytes, _)| bytes.to_string()).unwrap_or_default(),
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
