//! Explains the result of one solution as a whole.

use std::sync::atomic::Ordering::Relaxed;

use super::{build_error, failure, problem, quote};
use crate::judge::{Contradiction, FailedCase, SolutionResult, SolutionStatus, VerdictKind};
use crate::problem::diagnosis::LikelyMistake;
use crate::program::{OutputOrigin, Pypy};
use crate::spec::LIMIT_CASE_COUNT;
use crate::text::style::{BOLD, paint};
use crate::text::words::abbreviated_list;
use crate::text::{escape, shell};

const MAX_UNEXPECTED_PASS_NAMES: usize = 5;

/// The most characters of a program's error message that the explanation of a row quotes.
const MAX_ERROR_CHARS: usize = 100;

/// One line that gives the compiler's first error, or how the solution contradicts its expected
/// verdict, or else its first failed case. It is `None` if the solution simply passed.
pub fn explain(result: &SolutionResult) -> Option<String> {
    if let Some(error) = result.solution.build_error() {
        let cause = build_error::first_error(error).trim();
        return Some(match result.problem.error().and_then(|error| error.lines().next()) {
            // The first line names the helper program, so that the solution does not get the blame.
            Some(introduction) if introduction.contains(cause) => introduction.to_owned(),
            Some(introduction) => format!("{introduction} {cause}"),
            None => cause.to_owned(),
        });
    }

    let expected = result.solution.expected_verdicts.as_ref();
    let expectation = expected.map(|expected| escape::text(&expected.name));
    let mut text = match result.contradiction() {
        Some(Contradiction::Forbidden(failure)) => {
            let verdict = failure.outcome.verdict.to_kattis().description();
            format!("`{}` does not allow {verdict}: {}", expectation?, describe_failure(failure))
        }
        Some(Contradiction::Missing(required)) => {
            let required: Vec<_> = required.iter().map(|verdict| verdict.description()).collect();
            let actual =
                if result.failed == 0 { "every case passed" } else { "no case had that verdict" };
            format!("expected {}, but {actual}", required.join(" or "))
        }
        None => {
            let unconfirmed = expectation
                .filter(|_| result.status() == SolutionStatus::Unconfirmed)
                .map(|name| format!("`{name}` is unconfirmed, because some cases did not run"));
            let first_failure = result.first_failure.as_ref().map(describe_failure);
            let parts = [unconfirmed, first_failure, unexpected_pass_advice(result)];
            return parts.into_iter().flatten().reduce(|text, part| format!("{text}; {part}"));
        }
    };
    if let Some(margin) = expected?.time_margin {
        text += &format!(" (--strict multiplies its time limit by {margin:.2})");
    }
    Some(text)
}

fn describe_failure(FailedCase { case, outcome }: &FailedCase) -> String {
    let name = case.file().display_name();
    let mut message = failure::message(outcome);
    if outcome.verdict.kind() == VerdictKind::RuntimeError
        && let Some(error) = outcome.run.as_ref().and_then(|run| quote::named_error(&run.stderr))
    {
        message += &format!(": {}", escape::error_line(error, MAX_ERROR_CHARS));
    }
    // A package may forbid passing a case, and such a case has no message.
    if message.is_empty() { name } else { format!("{name}: {message}") }
}

/// Qualifies the verdict of a solution that has passed.
pub fn remark(result: &SolutionResult) -> Option<&'static str> {
    match result.status() {
        SolutionStatus::Passed if result.failed > 0 => Some("fails as expected"),
        SolutionStatus::Passed if result.known > 0 => Some("with known failures"),
        SolutionStatus::Unconfirmed => Some("unconfirmed"),
        _ => None,
    }
}

pub fn unexpected_pass_advice(result: &SolutionResult) -> Option<String> {
    let names = result.unexpected_passes.iter().map(|case| case.file().display_name());
    let names = abbreviated_list(names, MAX_UNEXPECTED_PASS_NAMES);
    (!names.is_empty()).then(|| format!("{names}: {}", failure::UNEXPECTED_PASS))
}

/// Says what the verdict of a solution does not show.
pub fn notes(result: &SolutionResult) -> impl Iterator<Item = String> {
    let name = result.solution.display_name();
    let has_timed_out = result.has_failed() && result.verdict() == VerdictKind::TimeLimit;
    let about_pypy = match result.solution.program().map(|program| &program.pypy) {
        Some(Pypy::NotInstalled) if has_timed_out => Some(format!(
            "the limit may be meant for PyPy; install `pypy3`, which may run {name} in time"
        )),
        Some(Pypy::SecondTry { was_needed, .. }) if was_needed.load(Relaxed) => {
            Some(format!("{name} is too slow for CPython, so it was run with PyPy"))
        }
        _ => None,
    };
    let is_untested =
        result.dropped == LIMIT_CASE_COUNT as usize && result.verdict() == VerdictKind::Pass;
    about_pypy.into_iter().chain(is_untested.then(|| {
        format!("the speed of {name} was not tested, because the validator gives no limit case")
    }))
}

/// The best advice that applies.
pub fn advice(result: &SolutionResult) -> Option<String> {
    file_io_hint(result)
        .or_else(|| result.likely_mistake.map(format_mistake))
        .or_else(|| number_hint(result))
}

/// A solution that passes nothing may have got its problem from a number that means something else.
pub fn number_hint(result: &SolutionResult) -> Option<String> {
    let origin = result.problem.spec.origin.as_ref().filter(|origin| origin.is_from_library)?;
    let (label, problem) = (paint(BOLD, "hint:"), problem::full_name(origin));
    (result.passed == 0 && result.failed > 0)
        .then(|| format!("{label} it passes no case; is it really a solution to {problem}?"))
}

pub fn format_mistake(mistake: LikelyMistake) -> String {
    let LikelyMistake { description, advice, .. } = mistake;
    let ids = mistake_ids(Some(mistake)).join(" or ");
    let (mistake_label, fix_label) =
        (paint(BOLD, "likely mistake:"), paint(BOLD, "how to fix it:"));
    format!("{mistake_label} {description} ({ids})\n{fix_label} {advice}")
}

/// The id of the likely mistake, and that of any equivalent one.
pub fn mistake_ids(mistake: Option<LikelyMistake>) -> Vec<&'static str> {
    mistake.iter().flat_map(|found| [Some(found.id), found.equivalent_id]).flatten().collect()
}

/// It applies if the program fails more cases than it passes, and opens a file by name.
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
