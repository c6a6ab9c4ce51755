//! Names and quoting rules that differ between Unix and Windows.

/// The path of the binary under test.
pub const SNAKEJUDGE: &str = env!("CARGO_BIN_EXE_snakejudge");

/// The name of the Python 3 interpreter.
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Returns `name` with this system's extension for executables.
pub fn executable_name(name: &str) -> String {
    format!("{name}{}", std::env::consts::EXE_SUFFIX)
}

/// Converts a command line with single quotes to the quotes that snakejudge prints on this system.
pub fn with_native_quotes(line: &str) -> String {
    if cfg!(windows) { line.replace('\'', "\"") } else { line.to_owned() }
}
