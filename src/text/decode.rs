//! Decodes files and handles line endings.
//!
//! A file is UTF-8 unless a byte-order mark says that it is UTF-16. No other encoding is ever
//! guessed, because the same bytes are valid text in many of them.

use std::borrow::Cow;
use std::ffi::OsStr;

use bstr::ByteSlice;
use encoding_rs::UTF_8;

pub(super) const UTF8_BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    /// UTF-8 that starts with a byte-order mark.
    Utf8WithBom,
    /// UTF-16 in either byte order, which starts with a byte-order mark.
    Utf16,
    /// Some bytes were invalid and were replaced by U+FFFD, so the decoded text must not be
    /// written to a file.
    Unknown,
}

impl Encoding {
    /// Returns the diagnostic message for a file in this encoding. Plain UTF-8 needs no diagnostic,
    /// so the message for `Utf8` is also the one about a byte-order mark.
    pub fn diagnostic_message(self) -> &'static str {
        match self {
            Encoding::Utf8 | Encoding::Utf8WithBom => {
                "the file starts with an invisible byte-order mark (U+FEFF)"
            }
            Encoding::Utf16 => "the file is saved as UTF-16",
            Encoding::Unknown => "the file is not valid UTF-8",
        }
    }
}

/// Decodes a file, leaving out any byte-order mark.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Encoding) {
    let (text, codec, had_errors) = UTF_8.decode(bytes);
    let encoding = if had_errors {
        Encoding::Unknown
    } else if codec != UTF_8 {
        Encoding::Utf16
    } else if bytes.starts_with(UTF8_BOM) {
        Encoding::Utf8WithBom
    } else {
        Encoding::Utf8
    };
    (text, encoding)
}

/// Removes every CR that only CRs separate from an LF. CR CR LF is what Windows makes of a CRLF that
/// is written in text mode.
pub(super) fn with_lf_for_crlf(text: &[u8]) -> Vec<u8> {
    let mut result = vec![0; text.len()];
    let mut start = text.len();
    let mut is_before_lf = false;
    // This loop has no branch, so it is fast even if the lines are short.
    for &byte in text.iter().rev() {
        let is_dropped = is_before_lf & (byte == b'\r');
        result[start - 1] = byte;
        start -= usize::from(!is_dropped);
        is_before_lf = is_dropped | (byte == b'\n');
    }
    result.split_off(start)
}

/// Converts a text file to plain UTF-8 with LF line endings, so that it can be saved in that form.
///
/// Returns `Cow::Borrowed` with the original bytes if the file is in that form already, or if
/// converting it could corrupt it because it is binary or its encoding is unknown.
pub fn to_utf8_with_lf(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (text, encoding) = decode(bytes);
    let keep_original = match encoding {
        Encoding::Utf8 => !text.contains('\r'),
        Encoding::Utf8WithBom | Encoding::Utf16 => false,
        Encoding::Unknown => true,
    };
    if keep_original || text.contains('\0') {
        return bytes.into();
    }
    with_lf_for_crlf(text.as_bytes()).replace("\r", "\n").into()
}

/// Converts a path, or a part of one, to the form used in case names and reports, where the
/// separator is `/` on every platform.
pub fn path_to_name(path: impl AsRef<OsStr>) -> Vec<u8> {
    let bytes = path.as_ref().as_encoded_bytes();
    if cfg!(windows) { bytes.replace("\\", "/") } else { bytes.to_vec() }
}

/// Splits text into `(content, line_ending)` pairs. The line ending is LF, CRLF or CR, or empty
/// for a last line that has none.
pub fn lines_with_endings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut remaining = text;
    std::iter::from_fn(move || {
        if remaining.is_empty() {
            return None;
        }
        let content_length = remaining.find(['\n', '\r']).unwrap_or(remaining.len());
        let (content, rest) = remaining.split_at(content_length);
        let line_ending_length = if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
        let (line_ending, rest) = rest.split_at(line_ending_length);
        remaining = rest;
        Some((content, line_ending))
    })
}
