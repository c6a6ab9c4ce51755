//! Prepares Python source to run, and tells Python 2 from Python 3.

use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;

use crate::program::build_request::BuildRequest;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;
use crate::suite::read_prefix;

/// A script that checks the syntax of a file, and then prints the path of the real interpreter.
///
/// The `python` on `PATH` may be a wrapper such as pyenv's, which would add time to every case.
const SYNTAX_CHECK_SCRIPT: &str = "import sys
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.write(sys.executable or '')";

/// The number of bytes at the start of a file that are searched for signs of Python 2.
const MAX_BYTES_SEARCHED: u64 = 1 << 20;

/// Checks the syntax of a Python file, and returns the command that runs it.
pub fn build(request: &BuildRequest) -> Result<Runnable> {
    let BuildRequest { tool, source, .. } = request;
    let stdout = tool.run(os_strings!["-c", SYNTAX_CHECK_SCRIPT, source])?;
    let reported_path = stdout.to_path_lossy();
    let interpreter = if reported_path.is_file() { &*reported_path } else { &tool.path };

    Ok(Runnable {
        // `-B` keeps `__pycache__` out of the user's directory.
        argv: os_strings![interpreter, "-B", source],
        runtime_check: Some(os_strings![interpreter, "-c", ""]),
        ..Runnable::default()
    })
}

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
