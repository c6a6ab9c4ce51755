//! Checks the encoding and the line endings of a file whose format is otherwise unknown.

use std::borrow::Cow;

use crate::text::{Code, Diagnostic, Encoding, decode, to_utf8_with_lf};

const HELP: &str = "`snakejudge check --any-problem --fix` fixes this";

/// Returns the diagnostics for a file that is not UTF-8 with LF line endings.
pub fn diagnostics(file: &[u8]) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let is_clean = matches!(to_utf8_with_lf(file), Cow::Borrowed(_));
    if is_clean {
        return diagnostics;
    }

    let (text, encoding) = decode(file);
    if encoding != Encoding::Utf8 {
        diagnostics.push(Diagnostic::new(Code::Encoding, encoding.diagnostic_message(), HELP));
    }
    if let Some(offset) = text.find('\r') {
        let line = text[..offset].matches('\n').count() + 1;
        let message = format!("line {line} ends in CRLF or CR");
        diagnostics.push(Diagnostic::new(Code::LineEnding, message, HELP));
    }
    diagnostics
}

/// Returns the clean form of a file, or `None` if the file is already clean.
pub fn fix(file: &[u8]) -> Option<Vec<u8>> {
    let clean = to_utf8_with_lf(file);
    (*clean != *file).then(|| clean.into_owned())
}
