//! Chooses the language standard: the default one if the source compiles with it, and otherwise
//! the oldest newer one that works.

use anyhow::Result;

use super::compilation::{CCompilation, CompilerInput};
use crate::program::build_request::BuildRequest;
use crate::program::errors::is_machine_error;
use crate::program::language::{CDialect, CStandard};
use crate::program::prepared::Program;
use crate::text::escape;

/// A standard with which the source did not compile.
struct FailedAttempt {
    standard: CStandard,
    error: anyhow::Error,
}

/// Builds a C or C++ file with the default standard. If that fails, tries the newer standards.
///
/// If every standard fails, the error is the one that is most likely to show the real mistake.
pub fn build(request: &BuildRequest, dialect: CDialect) -> Result<Program> {
    let user_chose_standard = request.user_flags().iter().any(|flag| flag.starts_with("-std="));
    let newer_standards = if user_chose_standard { &[] } else { dialect.newer_standards };
    let add_note = |mut runnable: Program, standard: CStandard| {
        if standard.flag != dialect.default_standard.flag {
            runnable.build_notes.push(newer_standard_note(request, dialect, standard));
        }
        runnable
    };

    let mut best: Option<FailedAttempt> = None;
    let mut failed_compilations: Vec<CCompilation> = Vec::new();
    for &standard in [dialect.default_standard].iter().chain(newer_standards) {
        let compilation = CCompilation::new(request, dialect, standard)?;
        let error = match compilation.build(CompilerInput::Preprocessed) {
            Ok(runnable) => {
                for failed in &failed_compilations {
                    failed.remember_failure();
                }
                return Ok(add_note(runnable, standard));
            }
            Err(error) if is_machine_error(&error) || compilation.has_compiled() => {
                return Err(error);
            }
            Err(error) => error,
        };
        failed_compilations.push(compilation);
        match best.as_ref().map(|best| compare_errors(&best.error, &error)) {
            None | Some(ErrorComparison::FewerErrors) => {
                best = Some(FailedAttempt { standard, error })
            }
            Some(ErrorComparison::Unclear) => {}
            Some(ErrorComparison::Unrelated) => break,
        }
    }

    let FailedAttempt { standard, error } = best.expect("the default standard is always tried");
    if !request.has_cacheable_flags() {
        return Err(error);
    }
    // Errors in preprocessed text have the wrong columns and do not show macros, so the user gets
    // those of the original. In rare cases, as with `-Werror`, the original even compiles.
    let runnable = CCompilation::new(request, dialect, standard)?.build(CompilerInput::Original)?;
    Ok(add_note(runnable, standard))
}

/// How the error under a newer standard compares with the best error so far.
enum ErrorComparison {
    FewerErrors,
    Unclear,
    /// The error is the same, and mentions neither a `-std` flag nor the `std` namespace. It is
    /// unrelated to the standard, so an even newer one will not help.
    Unrelated,
}

fn compare_errors(best: &anyhow::Error, newer: &anyhow::Error) -> ErrorComparison {
    let best = format!("{best:#}");
    let newer = format!("{newer:#}");
    let has_fewer_errors = newer.matches("error").count() < best.matches("error").count();
    // A message that mentions `-std` may only mean that the compiler is too old for the flag.
    if has_fewer_errors && !newer.contains("-std") {
        ErrorComparison::FewerErrors
    } else if newer == best && !newer.contains("std") {
        ErrorComparison::Unrelated
    } else {
        ErrorComparison::Unclear
    }
}

/// Warns that the source compiles only with `standard`, which a real judge may not offer.
fn newer_standard_note(request: &BuildRequest, dialect: CDialect, standard: CStandard) -> String {
    let source = escape::path(&request.source);
    let CStandard { name, flag } = standard;
    let default_name = dialect.default_standard.name;
    format!("{source} needs {name} ({flag}); a judge that uses {default_name} would not compile it")
}
