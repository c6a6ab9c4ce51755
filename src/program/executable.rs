//! A program that needs no build: an executable file or a command line.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::errors::MissingToolchain;
use super::inputs::BuildInputs;
use super::language::Language;
use super::prepared::Program;
use super::recipes::interpreted::with_whole_node_output;
use super::runner::Runner;
use super::util::os_strings;
use crate::suite::{is_compiled_program, looks_like_source, read_prefix};
use crate::text::words::describe_path_error;
use crate::text::{escape, shell};

const WINDOWS_EXECUTABLE_EXTENSIONS: [&str; 4] = ["exe", "com", "bat", "cmd"];

const MAX_SHEBANG_LENGTH: u64 = 256;

pub fn to_program(argv: Vec<OsString>, runner: &Runner) -> Program {
    // The program is the executable and any source file among its arguments. Another argument may
    // name a file that the program writes.
    let inputs = BuildInputs::new(runner.input_log());
    inputs.watch(argv[0].as_ref());
    let arguments = argv[1..].iter().map(Path::new);
    for source in arguments.filter(|path| looks_like_source(path) && path.is_file()) {
        inputs.watch(source);
    }

    // Anything other than a single compiled executable might start Node.js, so it gets the
    // environment in which Node.js loses no output. If that cannot be set up, it runs without it.
    let may_start_node = argv.len() > 1 || !is_compiled_program(argv[0].as_ref());
    let environment = may_start_node.then(with_whole_node_output).and_then(Result::ok);
    Program { argv, files_read_in_place: inputs.stamps(), ..environment.unwrap_or_default() }
}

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
    let prefix = read_prefix(path, MAX_SHEBANG_LENGTH);
    let first_line = prefix.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if first_line.starts_with(b"#!") && first_line.ends_with(b"\r") {
        bail!(
            "{name} cannot start: its `#!` line ends in CRLF; save the file with LF line endings"
        );
    }
    Ok(if cfg!(windows) { resolved_path } else { local_path }.into())
}

fn can_start_on_windows(path: &Path) -> bool {
    let Some(extension) = path.extension() else { return true };
    WINDOWS_EXECUTABLE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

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

    let mut places = vec![Path::new(name).to_owned()];
    // Windows users expect the current directory to be searched too, as it is by `cmd`.
    places.extend(cfg!(windows).then(|| Path::new(".").join(name)));
    let Some(executable) = places.iter().find_map(|place| which::which(place).ok()) else {
        bail!("cannot run {}: there is no such executable", escape::text(name));
    };
    Ok(os_strings![executable, ..arguments])
}
