//! Runs the tests that a package has for its own validators.

use std::path::Path;

use anyhow::Result;

use super::load::classify;
use crate::os::Content;
use crate::problem::Problem;
use crate::problem::input::{Input, Review};
use crate::spec::{Strictness, ValidatorTest, ValidatorTestKind};
use crate::suite::{open_regular, read_limited};
use crate::text::{Code, Diagnostic, Severity, normalize_for_judging, path_to_name};

/// Runs one test, and returns what is wrong, if anything.
pub fn run(problem: &dyn Problem, test: &ValidatorTest) -> Result<Option<Diagnostic>> {
    if test.kind.is_only_for_strict() && !test.expected.exists() {
        let message = "the package format needs this input's answer in a file that ends in .ans";
        let diagnostic = Diagnostic::new(Code::MissingOutput, message, "rename the .out file");
        // A case with no expected output at all has been reported already.
        return Ok(
            in_file(&test.input, diagnostic).filter(|_| test.input.with_extension("out").exists())
        );
    }
    if test.kind == ValidatorTestKind::HasAnswer {
        return Ok(None);
    }
    let read = |path| read_limited(open_regular(path), problem.properties().size_limit);
    let bytes = match read(&test.input) {
        Ok(bytes) => bytes,
        Err(diagnostic) => return Ok(in_file(&test.input, diagnostic)),
    };
    if test.kind == ValidatorTestKind::InvalidInput {
        return Ok(match problem.rejection_as_stored(bytes.into())? {
            None => Some(invalid_input_was_accepted(problem, test)),
            Some(reason) if reason.code == Code::Rejected => None,
            // A validator that crashes has not rejected the input.
            Some(failure) => in_file(&test.input, failure),
        });
    }
    let mut parsed = problem.parse_input(bytes[..].into())?;
    match parsed.value {
        // The last diagnostic is the reason.
        None => Ok(parsed.diagnostics.pop().and_then(|reason| in_file(&test.input, reason))),
        Some(_) if test.kind == ValidatorTestKind::ValidInput => Ok(None),
        Some(input) => check_output(problem, &*input, test),
    }
}

fn invalid_input_was_accepted(problem: &dyn Problem, test: &ValidatorTest) -> Diagnostic {
    let (severity, message, help) = if problem.has_validator() {
        (
            Severity::Error,
            "this input must be rejected, but every input validator accepts it",
            "fix the validator or, if the input is valid, move it out of invalid_input/",
        )
    } else {
        (
            Severity::Warning,
            "this input must be rejected, but no input validator that can run here rejects it",
            "add an input validator, or install the tool that the package's own needs",
        )
    };
    let file = path_to_name(&test.input);
    Diagnostic { severity, file, ..Diagnostic::new(Code::JudgeError, message, help) }
}

fn check_output(
    problem: &dyn Problem,
    input: &dyn Input,
    test: &ValidatorTest,
) -> Result<Option<Diagnostic>> {
    let read = |path| read_limited(open_regular(path), problem.properties().size_limit);
    let (expected, output) = match (read(&test.expected), read(&test.output)) {
        (Ok(expected), Ok(output)) => (expected, output),
        (Err(diagnostic), _) => return Ok(in_file(&test.expected, diagnostic)),
        (_, Err(diagnostic)) => return Ok(in_file(&test.output, diagnostic)),
    };
    let is_valid = test.kind != ValidatorTestKind::InvalidOutput;
    let expected = Content::Bytes(normalize_for_judging(&expected));
    let review = input.review_output(&expected, &output[..].into());
    let message = match review.map(Review::into_difference) {
        Err(error) => return Ok(in_file(&test.output, error.into_diagnostic()?)),
        Ok(Some(difference)) if is_valid => {
            format!("this output must be accepted, but it is rejected: {}", difference.message)
        }
        Ok(None) if !is_valid => "this output must be rejected, but it is accepted".to_owned(),
        Ok(_) => return Ok(None),
    };
    let help = "fix the output validator or its arguments, or else this file";
    Ok(in_file(&test.output, Diagnostic::new(Code::JudgeError, message, help)))
}

/// Gives a diagnostic its file and its severity.
fn in_file(path: &Path, diagnostic: Diagnostic) -> Option<Diagnostic> {
    classify(diagnostic, path_to_name(path), Strictness::Pedantic)
}
