//! Reads facts from the output of the preprocessor.
//!
//! The preprocessor starts each section of its output with a line marker of the form
//! `# <line> "<file>" <flags>`. The flag 1 means that a file is entered, and 3 that it is a system
//! header.

use std::path::PathBuf;

use bstr::ByteSlice;

/// The included files that are not system headers.
pub fn user_headers(preprocessed: &[u8]) -> Vec<PathBuf> {
    let mut headers = Vec::new();
    for position in preprocessed.find_iter("\n# ") {
        let marker = preprocessed[position + 1..].lines().next().unwrap_or_default();
        if let Some((_, after_quote)) = marker.split_once_str("\"")
            && let Some(name) = after_quote.strip_suffix(b"\" 1")
            // Clang enters `<built-in>` and `<command line>` as if they were files.
            && !name.starts_with(b"<")
        {
            headers.push(unescape(name).to_path_lossy().into_owned());
        }
    }
    headers
}

/// Decodes the file name of a line marker, in which a backslash is followed by a character or by
/// three octal digits.
fn unescape(mut name: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        let (byte, rest) = match name {
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', rest @ ..] => {
                ((high - b'0') * 64 + (middle - b'0') * 8 + (low - b'0'), rest)
            }
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (*byte, rest),
            [] => return bytes,
        };
        bytes.push(byte);
        name = rest;
    }
}

/// Inline assembly can include any file without the preprocessor seeing it, so such a build cannot
/// be cached. The assembly in system headers does not do that.
pub fn has_user_assembly(preprocessed: &[u8]) -> bool {
    preprocessed.find_iter("asm").any(|position| {
        let before = &preprocessed[..position];
        let line = before.rsplit_str("\n").next().unwrap_or_default();
        // A line that the preprocessor added may contain a path like `asm/errno.h`.
        let is_added = line.starts_with(b"# ") || line.starts_with(b"#pragma GCC pch_");
        let is_inside_word = line.last().is_some_and(u8::is_ascii_alphanumeric);
        !is_inside_word && !is_added && !ends_in_system_header(before)
    })
}

fn ends_in_system_header(text: &[u8]) -> bool {
    let Some((_, rest)) = text.rsplit_once_str("\n# ") else { return false };
    let marker = rest.lines().next().unwrap_or_default();
    marker.rsplit_once_str("\"").is_some_and(|(_, flags)| flags.contains(&b'3'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn user_headers_are_the_entered_files_that_are_not_system_headers() {
        let output = br#"# 0 "a.c"
# 1 "<built-in>" 1
# 1 "/usr/include/stdio.h" 1 3 4
# 2 "a.c" 2
# 1 "../lib/my \"n\".inc" 1
# 7 "named by a line directive"
# 1 "\353\261\200.h" 1
"#;
        assert_eq!(user_headers(output), ["../lib/my \"n\".inc", "뱀.h"].map(PathBuf::from));
    }
}
