//! Explains why a case failed, with the diff of its output.

use std::ffi::OsString;

use similar::algorithms::{Capture, lcs};
use similar::{ChangeTag, DiffOp, DiffTag};

use super::quote::{self, QuoteLimits};
use super::snippet;
use crate::judge::{Outcome, SolutionResult, Verdict, VerdictKind, attached_files};
use crate::program::{DENIAL_ADVICE, Source};
use crate::suite::Case;
use crate::text::compare::Difference;
use crate::text::style::{DIM, ERROR, SUCCESS, paint};
use crate::text::{Severity, shell};

/// A failing input of more than this many bytes is worth shrinking.
const LARGE_INPUT_BYTES: usize = 100;

pub const UNEXPECTED_PASS: &str =
    "listed as a known failure, but passes now; update the `known-failure` list";

/// The verdict as it is shown to people, such as "wrong answer".
pub fn verdict_label(kind: VerdictKind) -> String {
    match kind {
        VerdictKind::IoError => "I/O error".to_owned(),
        _ => kind.name().replace('-', " "),
    }
}

/// The type of a JUnit failure or a GitHub annotation.
pub fn type_name(outcome: &Outcome) -> &'static str {
    if outcome.is_unexpected_pass() { "unexpected-pass" } else { outcome.verdict.name() }
}

/// One line that says what went wrong, and whether the program or a file is at fault.
pub fn message(outcome: &Outcome) -> String {
    let was_denied = outcome.run.as_ref().is_some_and(|run| run.was_denied);
    let cause = match (&outcome.verdict, outcome.cause().map(|diagnostic| &diagnostic.message)) {
        _ if outcome.is_unexpected_pass() => UNEXPECTED_PASS.to_owned(),
        (Verdict::CheckerFailed(why) | Verdict::CannotRun(why), _) => why.replace('\n', " "),
        (Verdict::RunFailed(failure), _) if was_denied => format!("{failure} ({DENIAL_ADVICE})"),
        (Verdict::RunFailed(failure), _) => failure.to_string(),
        (Verdict::BadExpected(_), Some(cause)) => {
            format!("{cause}; the error is in the expected output file, not in the program")
        }
        (_, Some(cause)) => cause.clone(),
        (verdict, None) => {
            verdict.difference().map_or(String::new(), |found| found.message.clone())
        }
    };
    if outcome.is_flaky { cause + " (flaky: another run had a different result)" } else { cause }
}

/// Reports that cannot explain every failure choose the smallest ones. The size is 0 if the outcome
/// has not kept the input.
pub fn input_size(outcome: &Outcome) -> usize {
    outcome.input.as_ref().map_or(0, |input| input.size)
}

/// The full explanation of a failure: the input if a program ran, the evidence, the route that
/// proves the answer, and the command that reruns the case.
pub fn format_details(
    result: &SolutionResult,
    case: Case,
    outcome: &Outcome,
    limits: QuoteLimits,
) -> String {
    let mut text =
        if outcome.run.is_some() { quote::input(outcome, limits) } else { String::new() };
    text += &format_evidence(case.output().map(|file| file.display_name()), outcome, limits);
    if let Some(explanation) = &outcome.explanation {
        text += &format!("{explanation}\n");
    }

    let spec = result.problem.spec;
    text += &format!("rerun: {}\n", format_command("run", result, case, &spec.run_only_flags));
    if matches!(outcome.verdict, Verdict::WrongAnswer(_) | Verdict::RunFailed(_))
        && input_size(outcome) > LARGE_INPUT_BYTES
        && result.solution.source.is_some()
        && let Some(helpers) = spec.kind.helpers()
        && helpers.reference.is_some()
        && !helpers.validators.is_empty()
        && attached_files(case).is_none()
    {
        text += &format!("shrink: {}\n", format_command("stress", result, case, &[]));
    }
    text
}

/// The diff, the diagnostics and what the program printed, as far as the outcome has them.
pub fn format_evidence(
    expected_file: Option<String>,
    outcome: &Outcome,
    limits: QuoteLimits,
) -> String {
    // An interactor rejects a solution without any output to compare.
    let difference = outcome.verdict.difference().filter(|difference| {
        !difference.expected.lines.is_empty() || !difference.actual.lines.is_empty()
    });
    let mut text = String::new();
    if let Some(difference) = difference {
        let actual_source = match (&outcome.run, &outcome.explanation) {
            (Some(_), _) => None,
            (None, Some(_)) => Some("the built-in solver"),
            (None, None) => Some("the reference"),
        };
        text = format_diff(difference, expected_file.as_deref(), actual_source);
    }
    for diagnostic in &outcome.diagnostics {
        if matches!(outcome.verdict, Verdict::BrokenCase(_)) {
            text += &(snippet::format_full(diagnostic) + "\n");
        } else if diagnostic.severity == Severity::Warning {
            text += &(snippet::format_one_line(diagnostic) + "\n");
        }
    }
    text + &quote::output(outcome, difference.is_some(), limits) + &quote::stderr(outcome, limits)
}

/// A command that judges only `case`, in the same way as this run. It can be pasted into a shell.
fn format_command(
    subcommand: &str,
    result: &SolutionResult,
    case: Case,
    further_flags: &[OsString],
) -> String {
    let mut arguments = vec![not_a_flag(case.file().name())];
    match &result.solution.source {
        Some(source @ Source::Command(_)) => arguments.extend(["-c".into(), source.name()]),
        Some(source) => arguments.extend(["-s".into(), not_a_flag(source.name())]),
        None => {}
    }
    let flags = result.problem.spec.rerun_flags.iter().chain(further_flags);
    arguments.extend(flags.map(|flag| flag.as_encoded_bytes().to_vec()));
    let quoted: Vec<_> = arguments.iter().map(|argument| shell::quote(&argument[..])).collect();
    format!("snakejudge {subcommand} {}", quoted.join(" "))
}

/// Puts `./` before a name that would be read as a flag. A lone `-` means standard input.
fn not_a_flag(name: Vec<u8>) -> Vec<u8> {
    if name.starts_with(b"-") && name.len() > 1 { [b"./", &name[..]].concat() } else { name }
}

/// Formats the excerpts of the two outputs as a unified diff, whose header says where they came
/// from. A space follows each marker, so that it is not read as the sign of a number.
fn format_diff(
    difference: &Difference,
    expected_source: Option<&str>,
    actual_source: Option<&str>,
) -> String {
    let Difference { expected, actual, .. } = difference;
    let is_truncated = expected.is_truncated || actual.is_truncated;

    let mut operations = diff_lines(&expected.lines, &actual.lines);
    if is_truncated {
        drop_trailing_changes(&mut operations);
    }

    let header = |color, title, source: Option<&str>| match source {
        Some(source) => paint(color, format!("{title} ({source})")),
        None => paint(color, title),
    };
    let mut lines = vec![
        header(ERROR, "--- expected", expected_source),
        header(SUCCESS, "+++ actual", actual_source),
    ];
    let (expected_line, actual_line) = (expected.first_line_number, actual.first_line_number);
    if expected_line > 1 || actual_line > 1 {
        let position =
            format!("expected from line {expected_line}, actual from line {actual_line}");
        lines.push(paint(DIM, format!("@@ {position} @@")));
    }
    for change in
        operations.iter().flat_map(|step| step.iter_changes(&expected.lines, &actual.lines))
    {
        lines.push(match change.tag() {
            ChangeTag::Equal => format!("  {}", change.value()),
            ChangeTag::Delete => paint(ERROR, format_args!("- {}", change.value())),
            ChangeTag::Insert => paint(SUCCESS, format_args!("+ {}", change.value())),
        });
    }
    if is_truncated {
        lines.push(paint(DIM, "… the remaining lines are not shown"));
    }
    lines.join("\n") + "\n"
}

/// An excerpt has only about a dozen lines, so the simple longest-common-subsequence algorithm is
/// fast enough, and it compiles much faster than the other algorithms in `similar`.
fn diff_lines(old: &[String], new: &[String]) -> Vec<DiffOp> {
    let mut capture = Capture::new();
    let Ok(()) = lcs::diff(&mut capture, old, 0..old.len(), new, 0..new.len());
    capture.into_ops()
}

/// Removes the changes that follow the last run of equal lines, if an earlier change exists.
///
/// After a missing or an extra line, two truncated excerpts end at different places. The lines
/// that are left over at the end look like a second difference, but they are not one.
fn drop_trailing_changes(operations: &mut Vec<DiffOp>) {
    let is_equal = |operation: &DiffOp| operation.tag() == DiffTag::Equal;
    if let Some(last_equal) = operations.iter().rposition(is_equal)
        && !operations[..last_equal].iter().all(is_equal)
    {
        operations.truncate(last_equal + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Diffs two truncated excerpts, given with spaces between their lines.
    fn diff_truncated(expected: &str, actual: &str) -> Vec<DiffTag> {
        let lines = |text: &str| text.split(' ').map(str::to_owned).collect::<Vec<_>>();
        let mut operations = diff_lines(&lines(expected), &lines(actual));
        drop_trailing_changes(&mut operations);
        operations.into_iter().map(DiffOp::tag).collect()
    }

    #[test]
    fn a_missing_line_is_not_also_shown_as_an_extra_line_at_the_end() {
        let tags = diff_truncated("1 2 3 4", "1 3 4 5");
        assert!(tags.contains(&DiffTag::Delete), "{tags:?}");
        assert!(!tags.contains(&DiffTag::Insert), "{tags:?}");
    }

    #[test]
    fn the_only_difference_is_kept_when_it_is_at_the_end() {
        assert_eq!(diff_truncated("1 2", "1"), [DiffTag::Equal, DiffTag::Delete]);
    }
}
