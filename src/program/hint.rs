//! Spotting a program that uses a named file in place of its streams.

use bstr::ByteSlice;

use super::Program;
use crate::suite::{start_of, starts_like_a_program};
use crate::text::escape;

/// In lower case, what stands before a file's name where one is opened.
const OPENERS: [&str; 8] =
    ["open", "stream", "file", "reader", "writer", "readall", "read_to_string", "os.create"];

impl Program {
    /// A file that its source opens by name, safe to print.
    pub fn named_file(&self) -> Option<String> {
        self.files.iter().find_map(|path| {
            let text = start_of(path, 1 << 20);
            if !starts_like_a_program(&text) {
                return opened_in(&text).map(|name| escape::cut(name, 60));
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
    [".txt", ".in", ".inp", ".out", ".dat"].iter().any(|ending| text.ends_with(ending.as_bytes()))
}
