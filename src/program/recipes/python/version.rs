//! Tells Python 2 from Python 3.

use std::path::Path;

use bstr::ByteSlice;

use super::entry_point::SYNTAX;
use crate::program::recipes::tokens::{is_word, unquote};
use crate::suite::read_prefix;

/// The number of bytes at the start of a file that are searched for signs of Python 2.
const MAX_BYTES_SEARCHED: u64 = 1 << 20;

/// The common built-in functions that Python 3 does not have.
const REMOVED_FUNCTIONS: [&str; 2] = ["raw_input", "xrange"];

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

    uses_python_2_features(&source.to_str_lossy())
}

/// Looks at tokens, so that the text of comments and strings does not count.
fn uses_python_2_features(source: &str) -> bool {
    let mut tokens = SYNTAX.tokenize(source);
    tokens.insert(0, "\n");
    tokens.windows(3).any(is_print_statement)
        || REMOVED_FUNCTIONS.iter().any(|name| calls_without_defining(&tokens, name))
}

/// Returns true for `print x`, but not for the call `print (x)` or the assignment `print = x`.
fn is_print_statement(tokens: &[&str]) -> bool {
    let ["\n" | ":" | ";", "print", next] = *tokens else { return false };
    let is_operand = is_word(next) && !["if", "for", "or", "and"].contains(&next);
    is_operand || unquote(next).is_some() || ["-", "[", ">"].contains(&next)
}

/// A program that is written for both versions defines the function, as in `xrange = range`.
fn calls_without_defining(tokens: &[&str], name: &str) -> bool {
    let is_call =
        |triple: &[&str]| matches!(*triple, [before, word, "("] if word == name && before != ".");
    let is_definition = |pair: &[&str]| match *pair {
        [word, "="] | ["def" | "import" | "as", word] => word == name,
        _ => false,
    };
    tokens.windows(3).any(is_call) && !tokens.windows(2).any(is_definition)
}

#[cfg(test)]
mod tests {
    use super::uses_python_2_features;

    #[test]
    fn only_code_shows_that_a_file_is_python_2() {
        for source in ["print x", "if a: print 'b'", "\tprint -1", "n = raw_input()", "xrange(3)"] {
            assert!(uses_python_2_features(source), "{source}");
        }
        for source in [
            "\"\"\"Read n and\nprint twice n.\"\"\"",
            "# use xrange(n)\nprint (1)",
            "s = 'raw_input()'",
            "print = log",
            "xrange = range\nxrange(3)",
            "def raw_input(): pass\nraw_input()",
            "my_xrange(3); a.xrange(3)",
        ] {
            assert!(!uses_python_2_features(source), "{source}");
        }
    }
}
