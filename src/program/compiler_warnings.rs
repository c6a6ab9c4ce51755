//! Keeps a compiler's warnings with its build, so that a cached build shows them too.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::text::escape;

/// The file in a build directory that holds the warnings, in a form that is safe to print.
const WARNINGS_FILE: &str = "warnings.txt";

/// The prefixes of the flags that start with `-W` but do not turn a warning on.
const OTHER_FLAG_PREFIXES: [&str; 4] = ["-Wno-", "-Wl,", "-Wa,", "-Wp,"];

/// Returns true if one of the user's flags asks for warnings.
pub fn are_requested(flags: &[String]) -> bool {
    flags.iter().any(|flag| {
        let is_other = OTHER_FLAG_PREFIXES.iter().any(|prefix| flag.starts_with(prefix));
        (flag.starts_with("-W") && !is_other) || flag.starts_with("-pedantic")
    })
}

/// Stores `warnings` in the build `directory`, if there are any and `flags` ask for them.
pub fn save(directory: &Path, flags: &[String], warnings: &str) -> Result<()> {
    if are_requested(flags) && !warnings.is_empty() {
        fs::write(directory.join(WARNINGS_FILE), warnings)?;
    }
    Ok(())
}

/// Returns a note that quotes the warnings in the build `directory` of `source`, if it has any.
pub fn to_note(directory: &Path, source: &Path) -> Option<String> {
    let warnings = fs::read_to_string(directory.join(WARNINGS_FILE)).ok()?;
    Some(format!("the compiler has warnings about {}:\n{warnings}", escape::path(source)))
}
