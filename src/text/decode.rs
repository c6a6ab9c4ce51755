//! Decodes case files from the encodings that editors save them in, and handles line endings.

use std::borrow::Cow;
use std::ffi::OsStr;

use bstr::ByteSlice;
use encoding_rs::{EUC_KR, Encoding as Codec, UTF_8};

/// The encoding that [`decode`] detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    /// UTF-8 that starts with a byte-order mark.
    Utf8WithBom,
    /// UTF-16 in either byte order. It is detected only if it starts with a byte-order mark.
    Utf16,
    /// The legacy Korean code page of Windows.
    Cp949,
    /// Some bytes were invalid and were replaced by U+FFFD, so the decoded text must not be
    /// written back to the file.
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
            Encoding::Cp949 => "the file is saved as CP949",
            Encoding::Unknown => {
                "the file contains bytes that are not valid UTF-8, UTF-16 or CP949"
            }
        }
    }
}

/// Detects the encoding of a file and decodes it, leaving out any byte-order mark.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Encoding) {
    if let Some((codec, bom_length)) = Codec::for_bom(bytes) {
        let (text, had_errors) = codec.decode_without_bom_handling(&bytes[bom_length..]);
        let encoding = if had_errors {
            Encoding::Unknown
        } else if codec == UTF_8 {
            Encoding::Utf8WithBom
        } else {
            Encoding::Utf16
        };
        return (text, encoding);
    }

    if let Ok(text) = str::from_utf8(bytes) {
        return (text.into(), Encoding::Utf8);
    }

    // encoding_rs follows the web standard, in which "EUC-KR" means Windows code page 949.
    match EUC_KR.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => (text, Encoding::Cp949),
        None => (String::from_utf8_lossy(bytes), Encoding::Unknown),
    }
}

/// Prepares a case file of any problem for judging. It removes a byte-order mark, converts UTF-16
/// to UTF-8, and replaces CRLF with LF. All other bytes are kept, even if they are not valid text.
pub fn normalize_for_judging(bytes: &[u8]) -> Cow<'_, [u8]> {
    let decoded: Cow<[u8]> = match Codec::for_bom(bytes) {
        None => bytes.into(),
        Some((codec, bom_length)) if codec == UTF_8 => bytes[bom_length..].into(),
        Some(_) => {
            let (text, _) = decode(bytes);
            text.into_owned().into_bytes().into()
        }
    };
    if decoded.contains_str("\r\n") { decoded.replace("\r\n", "\n").into() } else { decoded }
}

/// Converts a text file to plain UTF-8 with LF line endings, so that it can be saved in that form.
///
/// Returns `Cow::Borrowed` with the original bytes if the file is in that form already, or if
/// converting it could corrupt it because it is binary or its encoding is uncertain.
pub fn to_utf8_with_lf(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (text, encoding) = decode(bytes);
    let keep_original = match encoding {
        Encoding::Utf8 => !text.contains('\r'),
        Encoding::Utf8WithBom | Encoding::Utf16 => false,
        Encoding::Cp949 => may_be_latin1(bytes),
        Encoding::Unknown => true,
    };
    if keep_original || text.contains('\0') {
        return bytes.into();
    }
    text.replace("\r\n", "\n").replace('\r', "\n").into_bytes().into()
}

/// Returns true if a file that decodes as CP949 may really be Latin-1.
///
/// Common CP949 characters are pairs of non-ASCII bytes. Rare ones pair a non-ASCII byte with an
/// ASCII byte, which is also how an accented letter in Latin-1 text looks.
fn may_be_latin1(bytes: &[u8]) -> bool {
    bytes.split(u8::is_ascii).any(|non_ascii_run| non_ascii_run.len() % 2 == 1)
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
