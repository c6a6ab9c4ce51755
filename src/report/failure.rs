//! Explains why a case failed. All report formats share this wording.
//!
//! The returned text may contain ANSI colours. A report that does not go to a terminal must strip
//! them.

use bstr::ByteSlice;

use super::diff::format_diff;
use super::rerun::RerunArgs;
use super::stderr::{SelectedLines, select_relevant_lines};
use super::{problem, snippet};
use crate::judge::{Outcome, SolutionResult, TextPrefix, Verdict, VerdictKind};
use crate::problem::diagnosis::LikelyMistake;
use crate::program::{DENIAL_ADVICE, OutputOrigin};
use crate::suite::Case;
use crate::text::style::{BOLD, DIM, ERROR, SUCCESS, paint};
use crate::text::{Severity, escape, shell};

/// A failing input of more than this many bytes is worth shrinking.
const LARGE_INPUT_BYTES: usize = 100;

/// The number of lines in the largest valid board. Where there is room, a board is shown whole.
const MAX_BOARD_LINES: usize = 31;

/// An output within both of these limits is short enough that the diff alone shows it well.
const SHORT_OUTPUT_BYTES: usize = 100;
const SHORT_OUTPUT_LINES: usize = 3;

/// What reports show in place of the verdict's name for a known failure that has passed.
pub const UNEXPECTED_PASS_NAME: &str = "unexpected-pass";

/// The message for a known failure that has passed.
pub const UNEXPECTED_PASS: &str =
    "listed as a known failure, but passes now; update the `known-failure` list";

/// How much of a program's input, standard output and standard error is quoted.
#[derive(Clone, Copy)]
pub struct QuoteLimits {
    max_lines: usize,
    max_input_lines: usize,
    /// The number of characters after which a line is truncated.
    max_width: usize,
}

impl QuoteLimits {
    /// The limits that reports normally use.
    pub const DEFAULT: QuoteLimits =
        QuoteLimits { max_lines: 10, max_input_lines: MAX_BOARD_LINES, max_width: 200 };
    /// The limits for `--verbose`.
    pub const VERBOSE: QuoteLimits =
        QuoteLimits { max_lines: 500, max_input_lines: 500, max_width: 2000 };

    /// The limits that a report on one screen tries, from the widest to the narrowest.
    pub fn for_screen() -> impl Iterator<Item = QuoteLimits> {
        (2..=QuoteLimits::DEFAULT.max_lines).rev().map(|max_lines| QuoteLimits {
            max_lines,
            max_input_lines: max_lines,
            max_width: 74,
        })
    }
}

/// Returns the outcome's verdict as it is shown to people, such as "wrong answer".
pub fn verdict_label(outcome: &Outcome) -> String {
    verdict_kind_label(outcome.verdict.kind())
}

/// Returns a kind of verdict as it is shown to people.
pub fn verdict_kind_label(kind: VerdictKind) -> String {
    match kind {
        VerdictKind::IoError => "I/O error".to_owned(),
        _ => kind.name().replace('-', " "),
    }
}

/// Returns one line that says what went wrong, and whether the program or a file is at fault.
pub fn message(outcome: &Outcome) -> String {
    let cause = describe_cause(outcome);
    if outcome.is_flaky {
        format!("{cause} (flaky: another run had a different result)")
    } else {
        cause
    }
}

fn describe_cause(outcome: &Outcome) -> String {
    match (&outcome.verdict, outcome.cause()) {
        (Verdict::Pass, _) if outcome.is_unexpected_pass() => UNEXPECTED_PASS.to_owned(),
        (Verdict::CheckerFailed(reason) | Verdict::CannotRun(reason), _) => {
            reason.replace('\n', " ")
        }
        (Verdict::RunFailed(run_failure), _)
            if outcome.run.as_ref().is_some_and(|run| run.was_denied) =>
        {
            format!("{run_failure} ({DENIAL_ADVICE})")
        }
        (Verdict::RunFailed(run_failure), _) => run_failure.to_string(),
        (Verdict::BadExpected(_), Some(diagnostic)) => {
            format!(
                "{}; the error is in the expected output file, not in the program",
                diagnostic.message
            )
        }
        (_, Some(diagnostic)) => diagnostic.message.clone(),
        (verdict, None) => {
            verdict.difference().map(|difference| difference.message.clone()).unwrap_or_default()
        }
    }
}

/// Returns the size in bytes of the case's input, or 0 if the outcome has not kept the input.
/// Reports that cannot explain every failure use it to choose the smallest ones.
pub fn input_size(outcome: &Outcome) -> usize {
    outcome.input.as_ref().map_or(0, |input| input.size)
}

/// Formats the full explanation of a failure: the input if a program ran, the text of
/// [`format_evidence`], the route that proves the answer, and the command that reruns the case.
pub fn format_details(
    case: Case,
    outcome: &Outcome,
    rerun: &RerunArgs,
    limits: QuoteLimits,
) -> String {
    let mut text = String::new();
    if outcome.run.is_some() {
        text += &quote_input(outcome, limits);
    }

    let expected_file = case.output().map(|file| file.display_name());
    text += &format_evidence(expected_file, outcome, limits);

    if let Some(explanation) = &outcome.explanation {
        text += explanation;
        text.push('\n');
    }
    text += &format!("rerun: {}\n", rerun.command(case));
    let is_solutions_fault =
        matches!(outcome.verdict, Verdict::WrongAnswer(_) | Verdict::RunFailed(_));
    if is_solutions_fault
        && input_size(outcome) > LARGE_INPUT_BYTES
        && let Some(command) = rerun.shrink_command(case)
    {
        text += &format!("shrink: {command}\n");
    }
    text
}

/// Formats the diff, the diagnostics and what the program printed, as far as the outcome has them.
/// If `expected_file` is given, the header of the diff names it.
pub fn format_evidence(
    expected_file: Option<String>,
    outcome: &Outcome,
    limits: QuoteLimits,
) -> String {
    let mut text = String::new();
    // An interactor rejects a solution without any output to compare.
    let difference = outcome.verdict.difference().filter(|difference| {
        !difference.expected.lines.is_empty() || !difference.actual.lines.is_empty()
    });
    if let Some(difference) = difference {
        text += &format_diff_header(expected_file, outcome);
        text += &format_diff(difference);
    }

    for diagnostic in &outcome.diagnostics {
        if matches!(outcome.verdict, Verdict::BrokenCase(_)) {
            text += &snippet::format_full(diagnostic);
            text.push('\n');
        } else if diagnostic.severity == Severity::Warning {
            text += &snippet::format_one_line(diagnostic);
            text.push('\n');
        }
    }

    if let Some(run) = &outcome.run {
        // A diff already shows part of the output. Only a verbose report adds the rest to it.
        let is_long = run.stdout.size > SHORT_OUTPUT_BYTES
            || run.stdout.bytes.lines().count() > SHORT_OUTPUT_LINES;
        let is_verbose = limits.max_lines > QuoteLimits::DEFAULT.max_lines;
        let shows_output = difference.is_none() || (is_long && is_verbose);
        text += &match run.origin {
            OutputOrigin::Dialogue => quote_dialogue(&run.stdout, limits),
            _ if !shows_output => String::new(),
            OutputOrigin::File => quote_first_lines("output file", &run.stdout, limits),
            OutputOrigin::StandardOutput | OutputOrigin::InsteadOfFile => {
                quote_first_lines("standard output", &run.stdout, limits)
            }
        };
    }
    text + &quote_stderr(outcome, limits)
}

/// Formats the `--- expected` and `+++ actual` lines, which say where each output came from.
fn format_diff_header(expected_file: Option<String>, outcome: &Outcome) -> String {
    let expected_source = expected_file.map(|file| format!(" ({file})")).unwrap_or_default();
    let actual_source = if outcome.run.is_some() {
        ""
    } else if outcome.explanation.is_some() {
        " (the built-in solver)"
    } else {
        " (the reference)"
    };
    format!(
        "{}\n{}\n",
        paint(ERROR, format!("--- expected{expected_source}")),
        paint(SUCCESS, format!("+++ actual{actual_source}"))
    )
}

pub fn quote_input(outcome: &Outcome, limits: QuoteLimits) -> String {
    let Some(input) = &outcome.input else { return String::new() };
    let limits = QuoteLimits { max_lines: limits.max_input_lines, ..limits };
    quote_first_lines("input", input, limits)
}

/// Quotes the most relevant lines of the program's standard error, if it printed any.
pub fn quote_stderr(outcome: &Outcome, limits: QuoteLimits) -> String {
    let Some(run) = &outcome.run else { return String::new() };
    quote("standard error", &select_relevant_lines(&run.stderr, limits.max_lines), limits)
}

/// Quotes what a checker printed when it accepted the output, if it printed anything.
pub fn quote_checker(outcome: &Outcome) -> String {
    match &outcome.run {
        Some(run) if !run.checker_message.is_empty() => {
            format!("the checker printed: {}\n", run.checker_message)
        }
        _ => String::new(),
    }
}

fn quote_dialogue(dialogue: &TextPrefix, limits: QuoteLimits) -> String {
    let mut lines: Vec<&[u8]> = dialogue.bytes.lines().collect();
    let omitted_before = lines.drain(..lines.len().saturating_sub(limits.max_lines)).count() > 0;
    let selection = SelectedLines { lines, omitted_before, omitted_after: false };
    quote("end of the dialogue", &selection, limits)
}

fn quote_first_lines(title: &str, text: &TextPrefix, limits: QuoteLimits) -> String {
    let mut remaining = text.bytes.lines();
    let lines = remaining.by_ref().take(limits.max_lines).collect();
    let omitted_after = remaining.next().is_some() || text.whole().is_none();
    quote(title, &SelectedLines { lines, omitted_before: false, omitted_after }, limits)
}

/// Formats the selected lines under a title, each escaped and preceded by `|`. An ellipsis marks
/// omitted lines. Returns an empty string if there is nothing to show.
fn quote(title: &str, selection: &SelectedLines, limits: QuoteLimits) -> String {
    let ellipsis_line = || paint(DIM, '…') + "\n";

    let mut body = String::new();
    if selection.omitted_before {
        body += &ellipsis_line();
    }
    for line in &selection.lines {
        body += &format!("{} {}\n", paint(DIM, '|'), escape::error_line(line, limits.max_width));
    }
    if selection.omitted_after {
        body += &ellipsis_line();
    }

    if body.is_empty() { body } else { format!("{title}:\n{body}") }
}

/// Returns the best advice for a solution as a whole: the [`file_io_hint`] if it applies, or else
/// the known mistake that its answers resemble.
pub fn advice(result: &SolutionResult) -> Option<String> {
    file_io_hint(result)
        .or_else(|| result.likely_mistake.map(format_mistake))
        .or_else(|| number_hint(result))
}

/// A solution that passes nothing may have got its problem from a number that means something else.
pub fn number_hint(result: &SolutionResult) -> Option<String> {
    let origin = result.problem.origin.as_ref().filter(|origin| origin.is_from_library)?;
    (result.passed == 0 && result.failed > 0).then(|| {
        format!(
            "{} it passes no case; is it really a solution to {}?",
            paint(BOLD, "hint:"),
            problem::full_name(origin)
        )
    })
}

/// Formats two lines that describe a known mistake and say how to fix it.
pub fn format_mistake(mistake: LikelyMistake) -> String {
    let LikelyMistake { id, equivalent_id, description, advice } = mistake;
    let ids = match equivalent_id {
        Some(other_id) => format!("{id} or {other_id}"),
        None => id.to_owned(),
    };
    format!(
        "{} {description} ({ids})\n{} {advice}",
        paint(BOLD, "likely mistake:"),
        paint(BOLD, "how to fix it:")
    )
}

/// Returns a hint to use standard input and output or `--file-io`, if the program fails more cases
/// than it passes and opens a file by name.
pub fn file_io_hint(result: &SolutionResult) -> Option<String> {
    let failed_run = result.first_failure.as_ref()?.outcome.run.as_ref()?;
    if result.failed <= result.passed || failed_run.origin != OutputOrigin::StandardOutput {
        return None;
    }
    let opened = result.solution.program()?.find_opened_data_files()?;
    let mut hint = format!(
        "{} the program opens {}, but it must read from standard input and write to standard output",
        paint(BOLD, "hint:"),
        opened.first_name
    );
    if let Some(names) = opened.names {
        let value = escape::text(shell::quote(names.flag_value().as_bytes()));
        hint += &format!("; if the problem asks for files, add `--file-io {value}`");
    }
    Some(hint + "; if it is a file of data, name it with `--files`")
}
