//! Measures the time and the memory that large cases need. The solution is `cat`, so each expected
//! output is a copy of its input.

use std::fs;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::measure::{Comparison, print_peak_memory};
use crate::workspace::{FAILING_SUITE, Workspace, snakejudge};

/// Each line has ten bytes, with its line ending.
const LINES_PER_MEGABYTE: usize = 100_000;

const CAT_AND_CMP: &str = "sh -c 'ls large/*.in | \
                           xargs -P2 -n1 sh -c \"cat < \\$0 | cmp - \\${0%.in}.out\"'";

/// The dimensions of a suite of large cases.
#[derive(Clone, Copy)]
struct LargeSuite {
    cases: usize,
    megabytes: usize,
    line_ending: &'static str,
}

/// Measures all the rows about large cases. It needs 1 GB of disk space for the suites.
pub fn bench_large_cases(workspace: &Workspace) {
    let timed = LargeSuite { cases: 8, megabytes: 50, line_ending: "\n" };
    // Two cases are enough to keep both workers busy, which is when the memory peaks.
    let largest = LargeSuite { cases: 2, megabytes: 250, ..timed };

    timed.write(workspace);
    Comparison {
        label: &timed.label(),
        command: &judge_with_cat("large"),
        baseline_label: "`cat` and `cmp`",
        baseline_command: CAT_AND_CMP,
        rounds: 9,
    }
    .run(workspace);
    timed.print_memory_and_delete(workspace);

    let with_crlf = |suite| LargeSuite { line_ending: "\r\n", ..suite };
    for suite in [with_crlf(timed), largest, with_crlf(largest)] {
        suite.write(workspace);
        suite.print_memory_and_delete(workspace);
    }
}

fn judge_with_cat(suite: &str) -> String {
    snakejudge(&format!("run {suite} --any-problem -c cat"))
}

fn print_memory(workspace: &Workspace, label: &str, suite: &str) {
    let command = judge_with_cat(suite);
    // This checks the exit status. A run that refused the files would need little memory too.
    workspace.time(&command);
    print_peak_memory(workspace, label, &command);
}

impl LargeSuite {
    fn label(self) -> String {
        let suffix = if self.line_ending == "\n" { "" } else { " with CRLF" };
        format!("{} cases of {} MB{suffix}", self.cases, self.megabytes)
    }

    /// Returns the text of every file. Its size does not depend on the line ending.
    fn text(self) -> String {
        let mut rng = Pcg64::seed_from_u64(1);
        let digits = 10 - self.line_ending.len() as u32;
        let numbers = 10_u32.pow(digits - 1)..10_u32.pow(digits);
        let megabyte: String = (0..LINES_PER_MEGABYTE)
            .map(|_| format!("{}{}", rng.random_range(numbers.clone()), self.line_ending))
            .collect();
        megabyte.repeat(self.megabytes)
    }

    /// Writes the cases to the directory `large`.
    fn write(self, workspace: &Workspace) {
        let text = self.text();
        for number in 0..self.cases {
            workspace.write_case(&format!("large/{number}"), &text, &text);
        }
        workspace.flush_to_disk();
    }

    /// Prints the peak memory when every case passes, and when every case fails in its last line.
    fn print_memory_and_delete(self, workspace: &Workspace) {
        let label = self.label();
        print_memory(workspace, &label, "large");

        let mut wrong_text = self.text();
        let last_digit = wrong_text.trim_end().len() - 1;
        wrong_text.replace_range(last_digit..=last_digit, "x");
        for number in 0..self.cases {
            workspace.write_file(&format!("large/{number}.out"), &wrong_text);
        }
        let failing = workspace.directory.join(FAILING_SUITE);
        // Other rows may have left a suite of this name.
        let _ = fs::remove_dir_all(&failing);
        fs::rename(workspace.directory.join("large"), &failing).unwrap();
        let label = format!("{label}, failing in the last line");
        print_memory(workspace, &label, FAILING_SUITE);
        fs::remove_dir_all(failing).unwrap();
    }
}
