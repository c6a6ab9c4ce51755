//! Spotting a program that uses a named file in place of its streams.

use bstr::ByteSlice;

use super::prepared::Program;
use crate::suite::{has_executable_magic, read_prefix};
use crate::text::escape;

/// In lower case, what stands before a file's name where one is opened.
const OPENERS: [&str; 8] =
    ["open", "stream", "file", "reader", "writer", "readall", "read_to_string", "os.create"];

impl Program {
    /// A file that its source opens by name, safe to print.
    pub fn file_opened_by_name(&self) -> Option<String> {
        self.files.iter().find_map(|path| {
            let text = read_prefix(path, 1 << 20);
            if !has_executable_magic(&text) {
                return opened_in(&text).map(|name| escape::truncate(name, 60));
            }
            ["input.txt", "output.txt"]
                .into_iter()
                .find(|name| text.contains_str(name))
                .map(Into::into)
        })
    }
}

fn opened_in(source: &[u8]) -> Option<&[u8]> {
    let mut is_conditional = false;
    source.lines().map(<[u8]>::trim_ascii).find_map(|line| {
        // C solutions often redirect their streams only away from the judge.
        is_conditional =
            (is_conditional || line.starts_with(b"#if")) && !line.starts_with(b"#endif");
        let code = line
            .split_str("//")
            .next()
            .filter(|code| !code.starts_with(b"#") && !is_conditional)?;
        let name = code.split(|byte| b"\"'".contains(byte)).skip(1).find(|part| is_a_name(part))?;
        let before = code[..code.find(name)?].to_ascii_lowercase();
        let is_a_fallback = code.contains_str("/dev/stdin");
        (!is_a_fallback && OPENERS.iter().any(|opener| before.contains_str(opener))).then_some(name)
    })
}

fn is_a_name(text: &[u8]) -> bool {
    [".txt", ".in", ".inp", ".out", ".dat"]
        .iter()
        .any(|extension| text.ends_with(extension.as_bytes()))
}
