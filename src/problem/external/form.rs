//! Checks what can be checked in a file whose format is unknown: its encoding, its line endings,
//! and whether it has pasted debris.

use std::io::{self, Read, Seek, Write};

use bstr::ByteSlice;

use super::debris;
use crate::text::stream::{Stream, decode_stream, normalize_stream_for_judging};
use crate::text::{Code, Diagnostic, Encoding, Parsed, decode, to_utf8_with_lf};

const HELP: &str = "`snakejudge check --any-problem --fix` fixes this";

const UNKNOWN_ENCODING_HELP: &str = "its encoding is unknown, so `--fix` leaves it alone and \
                                     programs receive its text unconverted\n\
                                     if it is text, open it in an editor and save it as UTF-8";

/// Returns the diagnostics for a file that is not clean UTF-8 with LF line endings.
pub fn diagnostics(file: &[u8]) -> Vec<Diagnostic> {
    let (text, encoding) = decode(file);
    let mut form = Form::default();
    form.push(&text);
    form.diagnostics(encoding, || debris::diagnostics(&text))
}

/// Does the work of [`diagnostics`] and [`normalize_stream_for_judging`] for a file that is too
/// large to hold in memory. A clean ASCII file is read only once.
pub fn prepare_stream<W: Write>(
    mut file: impl Read + Seek,
    create_writer: impl FnOnce() -> io::Result<W>,
) -> io::Result<Parsed<Option<W>>> {
    if !Stream::new(&mut file)?.any_part(debris::MAX_MARKUP_BYTES, |part| !is_clean_ascii(part))? {
        return Ok(Parsed::without_diagnostics(None));
    }
    let diagnostics = stream_diagnostics(&mut file)?;
    Ok(Parsed { value: normalize_stream_for_judging(file, create_writer)?, diagnostics })
}

/// The counterpart of [`diagnostics`] that needs a constant amount of memory.
fn stream_diagnostics(file: impl Read + Seek) -> io::Result<Vec<Diagnostic>> {
    let mut form = Form::default();
    let mut finder = debris::DebrisFinder::default();
    let encoding = decode_stream(&mut Stream::new(file)?, |piece| {
        form.push(piece);
        if !form.has_nul {
            finder.push(piece);
        }
        Ok(())
    })?;
    Ok(form.diagnostics(encoding, || finder.finish()))
}

/// Returns true if `bytes` give no reason for a diagnostic or for normalising their file.
fn is_clean_ascii(bytes: &[u8]) -> bool {
    bytes.find_byte(b'\r').is_none() && debris::is_plain(bytes)
}

/// What is known about the decoded text of a file so far.
#[derive(Default)]
struct Form {
    has_nul: bool,
    has_cr: bool,
    /// The number of LFs before the first CR.
    clean_lines: usize,
}

impl Form {
    /// Takes the next piece of the text.
    fn push(&mut self, piece: &str) {
        let bytes = piece.as_bytes();
        self.has_nul |= bytes.find_byte(0).is_some();
        if !self.has_cr {
            let first_cr = bytes.find_byte(b'\r');
            self.has_cr = first_cr.is_some();
            let before_cr = &bytes[..first_cr.unwrap_or(bytes.len())];
            self.clean_lines += memchr::memchr_iter(b'\n', before_cr).count();
        }
    }

    fn diagnostics(
        &self,
        encoding: Encoding,
        find_debris: impl FnOnce() -> Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let about_encoding =
            |help| Diagnostic::new(Code::Encoding, encoding.diagnostic_message(), help);

        let mut diagnostics = Vec::new();
        match encoding {
            Encoding::Unknown => {
                let diagnostic = about_encoding(UNKNOWN_ENCODING_HELP);
                return vec![Diagnostic { affects_judging: true, ..diagnostic }];
            }
            // The file may be binary, so `--fix` does not change it.
            _ if self.has_nul => return diagnostics,
            Encoding::Utf8 => {}
            Encoding::Utf8WithBom | Encoding::Utf16 => diagnostics.push(about_encoding(HELP)),
        }
        if self.has_cr {
            let message = format!("line {} ends in CRLF or CR", self.clean_lines + 1);
            diagnostics.push(Diagnostic::new(Code::LineEnding, message, HELP));
        }
        diagnostics.extend(find_debris());
        diagnostics
    }
}

/// Returns the clean form of a file, or `None` if the file is already clean.
pub fn fix(file: &[u8]) -> Option<Vec<u8>> {
    let clean = to_utf8_with_lf(file);
    (*clean != *file).then(|| clean.into_owned())
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;

    use super::*;
    use crate::text::normalize_for_judging;
    use crate::text::stream::tests::{ShortReads, any_file, assert_same};
    use crate::text::tests::fixed_seed_config;

    fn assert_agrees_with_slices(file: &[u8]) {
        let prepared = prepare_stream(Cursor::new(file), || Ok(Vec::new())).unwrap();
        assert!(prepared.value.as_deref().unwrap_or(file) == &*normalize_for_judging(file));
        assert_same(prepared.diagnostics, diagnostics(file));
    }

    proptest! {
        #![proptest_config(fixed_seed_config(2000))]

        #[test]
        fn streams_get_the_same_diagnostics_as_slices(file in any_file()) {
            assert_agrees_with_slices(&file);
        }
    }

    /// The first boundary is between two blocks. At the second, debris is first searched for.
    #[test]
    fn debris_and_line_endings_are_found_across_boundaries() {
        let line = "7".repeat(1023) + "\n";
        for boundary in [64 << 10, (1 << 20) + (64 << 10)] {
            for filler in [line.repeat(boundary / line.len()), "7".repeat(boundary)] {
                for text in ["&nbsp;", "\n```\n", "\r\n\r\u{a0}\n\u{ff11}"] {
                    for length_before in 0..=text.len().min(6) {
                        let file = [&filler[length_before..], text, "7"].concat();
                        assert_agrees_with_slices(file.as_bytes());
                    }
                }
            }
        }
    }

    #[test]
    fn clean_ascii_file_is_read_once() {
        let file = "a && `b`\n".repeat(30_000);
        let mut reader = ShortReads::new(file.as_bytes(), 5000);
        let prepared = prepare_stream(&mut reader, || Ok(Vec::new())).unwrap();
        assert!(prepared.value.is_none() && prepared.diagnostics.is_empty());
        assert_eq!(reader.bytes_read, file.len());
    }
}
