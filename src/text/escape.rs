//! Escapes and shortens text that comes from users' files and programs, so that it is safe to
//! display.
//!
//! Escaped text cannot move a terminal's cursor, contain invisible characters, make an XML file
//! invalid or act as a GitHub Actions workflow command. [`first_chars`] and [`last_bytes`] only
//! shorten their input, and [`json_name`] leaves valid UTF-8 for the JSON serialiser to escape.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use bstr::ByteSlice;

use super::chars;
use super::decode::path_to_name;

const MAX_NAME_CHARS: usize = 240;

/// The code point of "␀". Unicode's symbols for the other ASCII control characters follow it.
const FIRST_CONTROL_PICTURE: u32 = 0x2400;

/// Escapes text for display on a single line, without shortening it.
pub fn text(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), chars::is_invisible)
}

/// Escapes a file name without shortening it. Unlike [`text`], this keeps Unicode spaces as they
/// are, because they are a normal part of some file names.
pub fn full_name(name: &[u8]) -> String {
    escape(name, |c| chars::is_invisible(c) && !chars::is_space(c))
}

/// Escapes ASCII control characters, invalid UTF-8, workflow commands, and every character for
/// which `needs_escape` returns true.
fn escape(bytes: &[u8], needs_escape: fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if starts_workflow_command(&escaped, c) {
                escaped.push('\\');
            }
            // Writing to a `String` cannot fail.
            let _ = match c {
                '\t' | '\n' | '\r' => write!(escaped, "{}", c.escape_default()),
                _ if c.is_ascii_control() => write!(escaped, "\\x{:02x}", u32::from(c)),
                _ if needs_escape(c) => write!(escaped, "{}", c.escape_unicode()),
                _ => escaped.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(escaped, "\\x{byte:02x}");
        }
    }
    escaped
}

/// Escapes the first `max_chars` characters like [`text`], and appends "…" if there were more.
pub fn truncate(bytes: impl AsRef<[u8]>, max_chars: usize) -> String {
    let (prefix, ellipsis) = first_chars(bytes.as_ref(), max_chars);
    text(prefix) + ellipsis
}

/// Works like [`truncate`] for one line of a program's error output. Tabs there are indentation,
/// so they become spaces instead of `\t`.
pub fn error_line(line: &[u8], max_chars: usize) -> String {
    truncate(line.replace("\t", "    "), max_chars)
}

/// Returns the first `max_chars` characters, unescaped, and the suffix to show after them. The
/// suffix is "…" if anything was left out, and is empty otherwise.
pub fn first_chars(bytes: &[u8], max_chars: usize) -> (&[u8], &'static str) {
    match bytes.char_indices().nth(max_chars) {
        Some((end, ..)) => (&bytes[..end], "…"),
        None => (bytes, ""),
    }
}

/// Returns at most the last `max_bytes` bytes, unescaped, without splitting a UTF-8 character.
pub fn last_bytes(bytes: &[u8], max_bytes: usize) -> &[u8] {
    if bytes.len() <= max_bytes {
        return bytes;
    }
    let suffix = &bytes[bytes.len() - max_bytes..];
    let is_continuation = |byte: &&u8| **byte & 0b1100_0000 == 0b1000_0000;
    &suffix[suffix.iter().take(char::MAX_LEN_UTF8 - 1).take_while(is_continuation).count()..]
}

/// Works like [`full_name`], but also doubles backslashes so that two different names never give
/// the same result.
pub fn unique_name(name: &[u8]) -> String {
    full_name(&name.replace("\\", "\\\\"))
}

/// Converts a file name to a string for a JSON report. It is escaped only if it is not valid UTF-8.
pub fn json_name(name: &[u8]) -> Cow<'_, str> {
    str::from_utf8(name).map_or_else(|_| unique_name(name).into(), Cow::Borrowed)
}

/// Escapes a file name, and replaces its middle with "…" if it is very long.
pub fn name(name: &[u8]) -> String {
    // The length in bytes is tested first because that is cheaper than counting characters.
    if name.len() <= MAX_NAME_CHARS || name.chars().count() <= MAX_NAME_CHARS {
        return full_name(name);
    }
    let half = MAX_NAME_CHARS / 2;
    let (prefix, _) = first_chars(name, half);
    let suffix_start = name.char_indices().nth_back(half).map_or(0, |(start, ..)| start);
    full_name(&[prefix, "…".as_bytes(), &name[suffix_start..]].concat())
}

/// Escapes a path like [`name`], with `/` as the separator on every platform.
pub fn path(path: &Path) -> String {
    name(&path_to_name(path))
}

/// Replaces each unsafe character in a line with exactly one visible character, so that column
/// numbers stay valid in a source snippet. Anything after `max_chars` characters becomes "…".
pub fn keeping_columns(line: &str, max_chars: usize) -> String {
    let mut visible = String::new();
    for (index, c) in line.chars().enumerate() {
        if index == max_chars {
            visible.push('…');
            break;
        }
        let replacement = match c {
            '[' if starts_workflow_command(&visible, c) => '⟦',
            '\t' => c,
            '\0'..' ' => char::from_u32(FIRST_CONTROL_PICTURE + u32::from(c))
                .unwrap_or(char::REPLACEMENT_CHARACTER),
            _ if chars::is_blank(c) && c != ' ' => '␣',
            _ if chars::is_invisible(c) => char::REPLACEMENT_CHARACTER,
            _ => c,
        };
        visible.push(replacement);
    }
    visible
}

/// Returns true if appending `next` to `line` would start a GitHub Actions workflow command. The
/// runner recognises `##[command]` anywhere, and `::command::` at the start of a line.
fn starts_workflow_command(line: &str, next: char) -> bool {
    (next == '[' && line.ends_with("##")) || (next == ':' && line.trim_start() == ":")
}
