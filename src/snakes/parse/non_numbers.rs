//! Reports the tokens that are not numbers, with a guess at how each one got there.

use super::tokenize::{TokenizedFile, span_of};
use crate::text::{Code, Diagnostic, MAX_DIAGNOSTICS, chars};

/// The most digits in a square's number.
const MAX_SQUARE_DIGITS: usize = 3;

/// Returns one diagnostic for each run of tokens on a line that are not numbers.
///
/// It stops at one more than [`MAX_DIAGNOSTICS`], which is enough to show that some are left out.
pub fn diagnose_non_numbers(file: &TokenizedFile) -> Vec<Diagnostic> {
    file.rows()
        .flat_map(|row| row.split(|token| token.value.is_some()))
        .filter(|run| !run.is_empty())
        .take(MAX_DIAGNOSTICS + 1)
        .map(|run| {
            let message = format!("`{}` is not a whole number", run[0].excerpt());
            Diagnostic::new(Code::NotANumber, message, help_for(run[0].text))
                .with_location(file.text, span_of(run).label(""))
        })
        .collect()
}

/// Returns advice that fits the likely reason why `token` is not a number.
fn help_for(token: &str) -> String {
    if let Some(invisible) = token.chars().find(|&c| chars::is_invisible(c)) {
        let name = chars::describe(invisible);
        return format!(
            "it contains an invisible {name}, which solutions cannot read; type it again"
        );
    }
    if token.contains(char::REPLACEMENT_CHARACTER) {
        return "it contains bytes that could not be decoded; type it again".into();
    }

    let corrected = token.replace(['O', 'o'], "0").replace(['l', 'I'], "1");
    if corrected.len() <= MAX_SQUARE_DIGITS && corrected.bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("a letter was typed instead of a digit; did you mean `{corrected}`?");
    }
    "write only whole numbers separated by spaces; a comment must start with `#`".into()
}
