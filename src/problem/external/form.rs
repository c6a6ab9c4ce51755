//! Prepares a case file whose format is unknown, in constant memory, and checks its encoding, its
//! line endings and whether it has debris.
//!
//! Debris is what a web page or a chat leaves in pasted text, such as no-break spaces and code
//! fences. Any of it may be intended, so it is only reported, and never removed.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

use bstr::ByteSlice;

use crate::os::{CHUNK_BYTES, Content, ContentWriter};
use crate::text::stream::{Stream, decode_stream, normalize_stream_for_judging};
use crate::text::{Code, Diagnostic, Encoding, Parsed, Span, chars, lines_with_endings};

const FENCE: &str = "```";
const HTML_SPACE: &str = "&nbsp;";

/// A text is examined in parts of about this size. A diagnostic keeps a copy of the file that it
/// quotes, so it quotes only a file that is a single part.
const PART_BYTES: usize = 1 << 20;

const HELP: &str = "`snakejudge check --any-problem --fix` fixes this";

const UNKNOWN_ENCODING_HELP: &str = "its encoding is unknown, so `--fix` leaves it alone and \
                                     programs receive its text unconverted\n\
                                     if it is text, open it in an editor and save it as UTF-8";

const DEBRIS_HELP: &str = "it may have been pasted from a web page; the format of this file is \
                           unknown, so `--fix` leaves it alone";

/// Returns the text that programs receive for `file`, and what is wrong with the file's form.
pub fn normalize(file: Content) -> io::Result<Parsed<Content>> {
    if is_clean_ascii(file.open()?)? {
        return Ok(Parsed::without_diagnostics(file));
    }
    let diagnostics = diagnostics(file.open()?)?;
    let changed = normalize_stream_for_judging(file.open()?, || Ok(ContentWriter::default()))?;
    let changed = changed.map(ContentWriter::finish).transpose()?;
    Ok(Parsed { value: changed.unwrap_or(file), diagnostics })
}

/// Supplies the final newline that editors leave out, and that a program which reads lines needs.
/// An empty input stays as it is, and so does one that starts like binary data.
pub fn with_final_newline(text: Content) -> io::Result<Content> {
    let mut last_byte = [b'\n'];
    if text.size() > 0 {
        let mut reader = text.open()?;
        reader.seek(SeekFrom::End(-1))?;
        reader.read_exact(&mut last_byte)?;
    }
    if last_byte == [b'\n'] || memchr::memchr2(0, 0xff, &text.prefix(CHUNK_BYTES)).is_some() {
        return Ok(text);
    }
    let mut writer = ContentWriter::default();
    text.write_to(&mut writer)?;
    writer.write_all(b"\n")?;
    writer.finish()
}

/// Every case passes through here, so the usual file is read once and is not split into lines.
fn is_clean_ascii(file: impl Read + Seek) -> io::Result<bool> {
    let needs_attention = |part: &[u8]| part.find_byte(b'\r').is_some() || may_have_debris(part);
    Ok(!Stream::new(file)?.any_part(HTML_SPACE.len(), needs_attention)?)
}

fn may_have_debris(bytes: &[u8]) -> bool {
    let has_markup = |start: usize| {
        bytes[start..].contains_str(FENCE) || bytes[start..].contains_str(HTML_SPACE)
    };
    !bytes.is_ascii() || memchr::memchr2(b'`', b'&', bytes).is_some_and(has_markup)
}

fn diagnostics(file: impl Read + Seek) -> io::Result<Vec<Diagnostic>> {
    let mut findings = Findings::default();
    let mut pending = String::new();
    let mut is_single_part = true;
    let encoding = decode_stream(&mut Stream::new(file)?, |piece| {
        pending += piece;
        if pending.len() > PART_BYTES {
            is_single_part = false;
            findings.examine(pending.drain(..end_of_part(&pending)).as_str(), false);
        }
        Ok(())
    })?;
    findings.examine(&pending, is_single_part);

    let about_encoding =
        |help| Diagnostic::new(Code::Encoding, encoding.diagnostic_message(), help);
    let mut diagnostics = match encoding {
        Encoding::Unknown => {
            let diagnostic = about_encoding(UNKNOWN_ENCODING_HELP);
            return Ok(vec![Diagnostic { affects_judging: true, ..diagnostic }]);
        }
        // The file may be binary, so `--fix` does not change it.
        _ if findings.has_nul => return Ok(Vec::new()),
        Encoding::Utf8 => Vec::new(),
        Encoding::Utf8WithBom | Encoding::Utf16 => vec![about_encoding(HELP)],
    };
    if let Some(line) = findings.first_line_with_cr {
        let message = format!("line {line} ends in CRLF or CR");
        diagnostics.push(Diagnostic::new(Code::LineEnding, message, HELP));
    }
    diagnostics.append(&mut findings.debris);
    Ok(diagnostics)
}

/// Returns the end of the last whole line. If there is none, it returns an offset near the end that
/// divides neither a CRLF nor an HTML entity.
fn end_of_part(text: &str) -> usize {
    // An LF may still follow a CR at the end.
    let text = text.strip_suffix('\r').unwrap_or(text);
    if let Some(line_ending) = memchr::memrchr2(b'\n', b'\r', text.as_bytes()) {
        return line_ending + 1;
    }
    let tail = text.floor_char_boundary(text.len() - HTML_SPACE.len());
    text[tail..].rfind('&').map_or(text.len(), |index| tail + index)
}

/// What the parts of a text have shown so far.
#[derive(Default)]
struct Findings {
    line_endings: usize,
    has_nul: bool,
    first_line_with_cr: Option<usize>,
    /// The first piece of each kind.
    debris: Vec<Diagnostic>,
}

impl Findings {
    fn examine(&mut self, part: &str, is_quoted: bool) {
        let first_line = self.line_endings + 1;
        self.line_endings += count_line_endings(part);
        self.has_nul |= part.contains('\0');
        let find_cr = || Some(first_line + count_line_endings(part.split_once('\r')?.0));
        self.first_line_with_cr = self.first_line_with_cr.or_else(find_cr);
        if self.has_nul || !may_have_debris(part.as_bytes()) {
            return;
        }

        for (line, (text, _)) in (first_line..).zip(lines_with_endings(part)) {
            for (code, offset, debris) in debris_in(text) {
                if self.debris.iter().any(|earlier| earlier.code == code) {
                    continue;
                }
                let (name, advice) = describe(code, debris);
                let message = format!("line {line} has {name}, which most programs cannot read");
                let mut found = Diagnostic::new(code, message, format!("{advice}\n{DEBRIS_HELP}"));
                if is_quoted {
                    let column = text[..offset].chars().count() + 1;
                    let span = Span { line, column, width: debris.chars().count() };
                    found = found.with_location(&Arc::from(part), span.label(""));
                }
                self.debris.push(Diagnostic { affects_judging: true, ..found });
            }
        }
    }
}

/// Counts each LF, CRLF and CR once.
fn count_line_endings(text: &str) -> usize {
    let text = text.as_bytes();
    let pairs = text.iter().zip(text.iter().skip(1));
    let crlf_count = pairs.filter(|&(&byte, &next)| (byte == b'\r') & (next == b'\n')).count();
    memchr::memchr_iter(b'\n', text).count() + memchr::memchr_iter(b'\r', text).count() - crlf_count
}

/// Yields the kind, the offset and the text of each piece.
fn debris_in(line: &str) -> impl Iterator<Item = (Code, usize, &str)> {
    // A fence may name a language.
    let is_fence = (line.trim().strip_prefix(FENCE))
        .is_some_and(|language| language.bytes().all(|byte| byte.is_ascii_lowercase()));
    let markup = if is_fence { FENCE } else { HTML_SPACE };
    let markup = line.find(markup).map(|offset| (Code::ExtraText, offset, markup));

    let is_blank = |c: char| chars::is_blank(c) || c == '\u{ad}';
    let is_digit = |c: char| matches!(c, '\u{ff10}'..='\u{ff19}');
    let is_minus = |c: char| matches!(c, '\u{2013}' | '\u{2212}' | '\u{ff0d}');
    let unusual = line.char_indices().filter(|(_, c)| !c.is_ascii());
    // Japanese uses full-width digits and spaces, and Persian and emoji use joiners and marks of
    // direction. Such characters are debris only in a line that would be ASCII without them.
    let is_prose = unusual.clone().any(|(_, c)| !is_blank(c) && !is_digit(c) && !is_minus(c));
    markup.into_iter().chain(unusual.filter_map(move |(offset, c)| {
        let (character, after) = line[offset..].split_at(c.len_utf8());
        let is_sign = is_minus(c)
            && after.starts_with(char::is_numeric)
            && !line[..offset].ends_with(char::is_alphanumeric);
        match c {
            '\u{200c}'..='\u{200f}' | '\u{3000}' if is_prose => None,
            _ if is_blank(c) => Some((Code::Spacing, offset, character)),
            _ if is_prose => None,
            _ => (is_digit(c) || is_sign).then_some((Code::NumberForm, offset, character)),
        }
    }))
}

/// Returns a noun phrase for a piece of debris, and what to do about it.
fn describe(code: Code, debris: &str) -> (String, &'static str) {
    const REPLACE: &str = "replace it with an ordinary space";
    let c = debris.chars().next().unwrap_or_default();
    match debris {
        FENCE => ("a Markdown code fence".into(), "delete the lines that open and close the block"),
        HTML_SPACE => (format!("the HTML entity `{HTML_SPACE}`"), REPLACE),
        _ if code == Code::Spacing => {
            let advice = if c.is_whitespace() { REPLACE } else { "delete it" };
            (format!("the {}", chars::describe(c)), advice)
        }
        _ => {
            let name = if c.is_numeric() { "a full-width digit" } else { "an unusual minus sign" };
            (
                format!("{name} (U+{:04X})", u32::from(c)),
                "type the number again in ASCII characters",
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::normalize_for_judging;
    use crate::text::stream::tests::{ShortReads, any_file, assert_same};
    use crate::text::tests::fixed_seed_config;

    /// Returns the messages, after checking the text that programs receive.
    fn messages(file: &[u8]) -> Vec<String> {
        let normalized = normalize(file.into()).unwrap();
        assert!(normalized.value.to_bytes().unwrap() == normalize_for_judging(file));
        normalized.diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect()
    }

    proptest! {
        #![proptest_config(fixed_seed_config(2000))]

        #[test]
        fn the_test_for_a_clean_file_misses_nothing(file in any_file()) {
            let in_full = diagnostics(io::Cursor::new(&file)).unwrap();
            assert_same(messages(&file), in_full.into_iter().map(|found| found.message).collect());
        }
    }

    /// The first boundary is between two blocks, and the second between two parts.
    #[test]
    fn debris_and_line_endings_are_found_across_boundaries() {
        let line = "7".repeat(1023) + "\n";
        for boundary in [64 << 10, (1 << 20) + (64 << 10)] {
            for filler in [line.repeat(boundary / line.len()), "7".repeat(boundary)] {
                for text in ["&nbsp;", "\n```\n", "\r\n\r\u{a0}\n\u{ff11}"] {
                    for length_before in 0..=text.len().min(6) {
                        let file = [&filler[length_before..], text, "7"].concat();
                        let expected = messages(file.replace('7', "").as_bytes());
                        assert!(!expected.is_empty());
                        assert_eq!(messages(file.as_bytes()), expected);
                    }
                }
            }
        }
    }

    #[test]
    fn clean_ascii_file_is_read_once() {
        let file = "a && `b`\n".repeat(30_000);
        let mut reader = ShortReads::new(file.as_bytes(), 5000);
        assert!(is_clean_ascii(&mut reader).unwrap());
        assert_eq!(reader.bytes_read, file.len());
    }
}
