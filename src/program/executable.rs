//! Finds the executable for a program that needs no build: an executable file or a command line.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::errors::MissingToolchain;
use super::language::Language;
use super::util::os_strings;
use crate::suite::read_prefix;
use crate::text::words::describe_path_error;
use crate::text::{escape, shell};

/// The extensions of the files that Windows can start as programs.
const WINDOWS_EXECUTABLE_EXTENSIONS: [&str; 4] = ["exe", "com", "bat", "cmd"];

/// The number of bytes that are read to find the end of a script's `#!` line.
const MAX_SHEBANG_LENGTH: u64 = 256;

/// Checks that a file in no known language can be executed, and returns the path to start it with.
pub fn find_executable(path: &Path) -> Result<OsString> {
    let name = escape::path(path);
    path.metadata().map_err(|error| anyhow!(describe_path_error(path, &error)))?;

    // The leading `./` prevents a search on `PATH`.
    let local_path = Path::new(".").join(path);
    let resolved_path = match which::which(&local_path) {
        // On Windows, `which` accepts any file that has an extension.
        Ok(resolved) if !cfg!(windows) || can_start_on_windows(&resolved) => resolved,
        _ => bail!(unknown_language_error(path)),
    };

    // For such a script, the system would only report that a file was not found.
    ensure!(
        !has_crlf_shebang(path),
        "{name} cannot start: its `#!` line ends in CRLF; save the file with LF line endings"
    );

    let executable = if cfg!(windows) { resolved_path } else { local_path };
    Ok(executable.into())
}

fn can_start_on_windows(path: &Path) -> bool {
    let Some(extension) = path.extension() else { return true };
    WINDOWS_EXECUTABLE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Returns true if the file starts with a `#!` line that has a Windows line ending.
fn has_crlf_shebang(path: &Path) -> bool {
    let prefix = read_prefix(path, MAX_SHEBANG_LENGTH);
    let first_line = prefix.split(|&byte| byte == b'\n').next().unwrap_or_default();
    first_line.starts_with(b"#!") && first_line.ends_with(b"\r")
}

/// Creates the error for a file that is neither executable nor source code in a known language.
fn unknown_language_error(path: &Path) -> MissingToolchain {
    let name = escape::path(path);
    let extension = escape::path(path.extension().unwrap_or("EXTENSION".as_ref()).as_ref());
    let known_extensions = Language::builtin_extension_list();
    MissingToolchain(format!(
        "{name} is not executable, and is not source code in a known language \
         ({known_extensions})\n\
         To add its language, put lines like these in snakejudge.toml:\n\n\
         [languages.{extension}]\n\
         build = \"COMPILER {{source}} -o {{out}}\"\n\
         run = \"{{out}}\"\n\n\
         For an interpreted language, write only: run = \"INTERPRETER {{source}}\""
    ))
}

/// Splits a command line into words, and replaces the first word with the path of its executable.
pub fn parse_command(line: &str) -> Result<Vec<OsString>> {
    let words = shell::split(line)
        .with_context(|| format!("cannot split the command `{}` into words", escape::text(line)))?;
    let Some((name, arguments)) = words.split_first() else { bail!("the command is empty") };

    let mut executable = which::which(name);
    if cfg!(windows) && executable.is_err() {
        // Windows users expect the current directory to be searched too, as it is by `cmd`.
        executable = which::which(Path::new(".").join(name));
    }
    let Ok(executable) = executable else {
        bail!("cannot run {}: there is no such executable", escape::text(name));
    };
    Ok(os_strings![executable, ..arguments])
}
