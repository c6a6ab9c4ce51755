//! Explains why a case failed.

use std::ffi::OsString;

use super::diff::format_diff;
use super::quote::{self, QuoteLimits};
use super::snippet;
use crate::judge::{Outcome, SolutionResult, Verdict, VerdictKind, attached_files};
use crate::program::{DENIAL_ADVICE, Source};
use crate::suite::Case;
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
