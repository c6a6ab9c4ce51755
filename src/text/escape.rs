//! Users' text, made safe to show. Nothing that passes through here can move a cursor, hide from
//! a reader, spoil an XML file or act as a GitHub workflow command.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use bstr::ByteSlice;

use super::{chars, path_to_name};

/// The longest name that is shown whole, in characters.
const NAME_LENGTH: usize = 240;

/// One line of text, whole.
pub fn text(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), chars::is_invisible)
}

/// As [`text`], for a name. Its spaces are part of it, whatever their width.
pub fn full_name(name: &[u8]) -> String {
    escape(name, |c| chars::is_invisible(c) && !chars::is_space(c))
}

fn escape(bytes: &[u8], is_hidden: fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if completes_command(&shown, c) {
                shown.push('\\');
            }
            let _ = match c {
                '\t' | '\n' | '\r' => write!(shown, "{}", c.escape_default()),
                _ if c.is_ascii_control() => write!(shown, "\\x{:02x}", u32::from(c)),
                _ if is_hidden(c) => write!(shown, "{}", c.escape_unicode()),
                _ => shown.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// At most `length` characters of one line of text.
pub fn truncate(bytes: impl AsRef<[u8]>, length: usize) -> String {
    let (head, ellipsis) = head(bytes.as_ref(), length);
    text(head) + ellipsis
}

/// As [`truncate`], for a line of a program's complaint, whose tabs are indentation.
pub fn error_line(line: &[u8], length: usize) -> String {
    truncate(line.replace("\t", "    "), length)
}

/// The first `length` characters of `bytes`, and "…" if there were more.
pub fn head(bytes: &[u8], length: usize) -> (&[u8], &'static str) {
    match bytes.char_indices().nth(length) {
        Some((end, ..)) => (&bytes[..end], "…"),
        None => (bytes, ""),
    }
}

/// At most the last `length` bytes, starting with a whole character.
pub fn tail(bytes: &[u8], length: usize) -> &[u8] {
    let end = &bytes[bytes.len().saturating_sub(length)..];
    let partial = end.iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count();
    if end.len() < bytes.len() { &end[partial..] } else { end }
}

/// A file's name, whole. Different names stay different.
pub fn unique_name(name: &[u8]) -> String {
    full_name(&name.replace("\\", "\\\\"))
}

/// A name in JSON: as it is, or escaped if it is not UTF-8.
pub fn json_name(name: &[u8]) -> Cow<'_, str> {
    str::from_utf8(name).map_or_else(|_| unique_name(name).into(), Cow::from)
}

/// A file's name, without its middle if it is very long.
pub fn name(name: &[u8]) -> String {
    if name.len() <= NAME_LENGTH || name.chars().count() <= NAME_LENGTH {
        return full_name(name);
    }
    let tail = name.char_indices().nth_back(NAME_LENGTH / 2).map_or(0, |(start, ..)| start);
    full_name(&[head(name, NAME_LENGTH / 2).0, "…".as_bytes(), &name[tail..]].concat())
}

pub fn path(path: &Path) -> String {
    name(&path_to_name(path))
}

/// A line with one visible character for each of its own, so that columns stay where they are.
/// It is cut after `length` of them.
pub fn in_place(line: &str, length: usize) -> String {
    let mut shown = String::new();
    for (index, c) in line.chars().enumerate().take(length + 1) {
        shown.push(match c {
            _ if index == length => '…',
            '[' if completes_command(&shown, c) => '⟦',
            '\t' => c,
            // Unicode's pictures of the control characters.
            '\0'..' ' => char::from_u32(0x2400 + u32::from(c)).unwrap_or('�'),
            _ if chars::is_blank(c) && c != ' ' => '␣',
            _ if chars::is_invisible(c) => '�',
            _ => c,
        });
    }
    shown
}

/// GitHub's runner obeys `##[word]` anywhere, and `::word::` at the start of a line.
fn completes_command(before: &str, c: char) -> bool {
    (c == '[' && before.ends_with("##")) || (c == ':' && before.trim_start() == ":")
}
