//! Checks what can be checked in a file whose format is unknown: its encoding, its line endings,
//! and whether it has pasted debris.

use super::debris;
use crate::text::{Code, Diagnostic, Encoding, decode, to_utf8_with_lf};

const HELP: &str = "`snakejudge check --any-problem --fix` fixes this";

const UNKNOWN_ENCODING_HELP: &str = "its encoding is unknown, so `--fix` leaves it alone and \
                                     programs receive its text unconverted\n\
                                     if it is text, open it in an editor and save it as UTF-8";

/// Returns the diagnostics for a file that is not clean UTF-8 with LF line endings.
pub fn diagnostics(file: &[u8]) -> Vec<Diagnostic> {
    let (text, encoding) = decode(file);
    let about_encoding =
        |help| Diagnostic::new(Code::Encoding, encoding.diagnostic_message(), help);

    let mut diagnostics = Vec::new();
    match encoding {
        Encoding::Unknown => return vec![about_encoding(UNKNOWN_ENCODING_HELP)],
        Encoding::Utf8 if !text.contains('\r') => return debris::diagnostics(&text),
        // The file may be binary, so `--fix` does not change it.
        _ if text.contains('\0') => return diagnostics,
        Encoding::Utf8 => {}
        Encoding::Utf8WithBom | Encoding::Utf16 => diagnostics.push(about_encoding(HELP)),
    }
    if let Some(offset) = text.find('\r') {
        let line = text[..offset].matches('\n').count() + 1;
        let message = format!("line {line} ends in CRLF or CR");
        diagnostics.push(Diagnostic::new(Code::LineEnding, message, HELP));
    }
    diagnostics.extend(debris::diagnostics(&text));
    diagnostics
}

/// Returns the clean form of a file, or `None` if the file is already clean.
pub fn fix(file: &[u8]) -> Option<Vec<u8>> {
    let clean = to_utf8_with_lf(file);
    (*clean != *file).then(|| clean.into_owned())
}
