//! Detects a program that opens a file such as `input.txt` instead of using standard input and
//! output.
//!
//! This is only a guess from the text of the program. It is used for a hint in the report, and
//! never affects a verdict.

use bstr::ByteSlice;

use super::prepared::Program;
use crate::suite::{has_executable_magic, read_prefix};
use crate::text::escape;

/// The number of bytes that are searched at the start of each file.
const MAX_BYTES_SEARCHED: u64 = 1 << 20;

/// The length at which a file name is cut for display.
const MAX_NAME_LENGTH: usize = 60;

/// Parts of the names of functions and classes that open files, in lower case.
const OPEN_KEYWORDS: [&str; 8] =
    ["open", "stream", "file", "reader", "writer", "readall", "read_to_string", "os.create"];

/// The extensions that mark a string in source code as the name of an input or output file.
const DATA_FILE_EXTENSIONS: [&str; 5] = [".txt", ".in", ".inp", ".out", ".dat"];

/// The only file names that are searched for in a compiled program.
const COMMON_FILE_NAMES: [&str; 2] = ["input.txt", "output.txt"];

impl Program {
    /// Returns the name of an input or output file that the program appears to open. The name is
    /// safe to print.
    pub fn find_opened_data_file(&self) -> Option<String> {
        self.files.iter().find_map(|path| {
            let contents = read_prefix(path, MAX_BYTES_SEARCHED);
            if has_executable_magic(&contents) {
                let name =
                    COMMON_FILE_NAMES.into_iter().find(|name| contents.contains_str(name))?;
                Some(name.to_owned())
            } else {
                let name = find_in_source(&contents)?;
                Some(escape::truncate(name, MAX_NAME_LENGTH))
            }
        })
    }
}

/// Returns the name of the first data file that the source code opens.
fn find_in_source(source: &[u8]) -> Option<&[u8]> {
    // Code between `#if` and `#endif` is skipped, because C solutions often redirect their streams
    // only when they are not running on a judge.
    let mut in_conditional_block = false;

    for line in source.lines().map(<[u8]>::trim_ascii) {
        if line.starts_with(b"#if") {
            in_conditional_block = true;
        } else if line.starts_with(b"#endif") {
            in_conditional_block = false;
        }

        // A line that starts with `#` is a comment or a preprocessor directive.
        if in_conditional_block || line.starts_with(b"#") {
            continue;
        }
        if let Some(name) = find_in_line(line) {
            return Some(name);
        }
    }
    None
}

/// Returns the name of the data file that one line of source code opens.
fn find_in_line(line: &[u8]) -> Option<&[u8]> {
    let code = line.split_str("//").next()?;
    // A line that also names `/dev/stdin` uses the other file only as a fallback.
    if code.contains_str("/dev/stdin") {
        return None;
    }

    let mut parts_after_quotes = code.split(|byte| matches!(byte, b'"' | b'\'')).skip(1);
    let name = parts_after_quotes.find(|part| is_data_file_name(part))?;
    let before_name = code[..code.find(name)?].to_ascii_lowercase();
    let is_opened = OPEN_KEYWORDS.iter().any(|keyword| before_name.contains_str(keyword));
    is_opened.then_some(name)
}

fn is_data_file_name(text: &[u8]) -> bool {
    DATA_FILE_EXTENSIONS.iter().any(|extension| text.ends_with_str(extension))
}
