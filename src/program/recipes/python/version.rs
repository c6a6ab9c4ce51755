//! Tells Python 2 from Python 3.

use std::path::Path;

use bstr::ByteSlice;

use crate::suite::read_prefix;

/// The number of bytes at the start of a file that are searched for signs of Python 2.
const MAX_BYTES_SEARCHED: u64 = 1 << 20;

/// Guesses whether a file is written in Python 2. A `#!` line that names a version decides.
/// Otherwise the file must use a feature that Python 3 does not have.
pub fn looks_like_python_2(path: &Path) -> bool {
    let source = read_prefix(path, MAX_BYTES_SEARCHED);
    if let Some(first_line) = source.lines().next()
        && first_line.starts_with(b"#!")
    {
        if first_line.contains_str("python2") {
            return true;
        }
        if first_line.contains_str("python3") {
            return false;
        }
    }

    source.lines().any(|line| {
        is_print_statement(line) || line.contains_str("raw_input(") || line.contains_str("xrange(")
    })
}

/// Returns true for `print x`, but not for the call `print (x)` or the assignment `print = x`.
fn is_print_statement(line: &[u8]) -> bool {
    let Some(rest) = line.trim_ascii().strip_prefix(b"print ") else { return false };
    !matches!(rest.trim_ascii().first(), Some(b'(' | b'='))
}
