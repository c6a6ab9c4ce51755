//! Recognises shims. A shim is a stand-in that a version manager such as pyenv, or the system, puts
//! on `PATH`. It is there even when the tool that it should start is not installed.

use std::path::Path;

use super::inputs::BuildInputs;
use crate::os::Exit;

/// The exit codes of a shell that cannot start or cannot find a command. The last is from Windows.
const COMMAND_NOT_FOUND_CODES: [Exit; 3] = [Exit::Code(126), Exit::Code(127), Exit::Code(9009)];

/// What shims that use other exit codes print when their tool is missing.
const MISSING_TOOL_SYMPTOMS: [&str; 13] = [
    // pyenv, rbenv, nodenv, goenv and jenv.
    "env: version `",
    "env: no such command",
    ": command not found",
    // asdf and mise.
    "No version is set for",
    "No preset version installed",
    "is not a valid shim",
    // Volta.
    "Volta error:",
    // rustup.
    "rustup could not choose a version",
    "error: toolchain '",
    // macOS.
    "Unable to locate a Java Runtime",
    "invalid active developer path",
    "No developer tools were found",
    // The Microsoft Store's aliases.
    "Python was not found",
];

/// Returns true if the executable is in the directory where a version manager keeps its shims.
pub fn is_shim(executable: &Path) -> bool {
    executable.parent().is_some_and(|directory| directory.ends_with("shims"))
}

/// Returns true if a tool that failed with this `exit` and `output` never reached the real tool. A
/// compiler also quotes the source, so words that are in the `inputs` do not count.
pub fn reports_missing_tool(exit: &Exit, output: &str, inputs: &BuildInputs) -> bool {
    let is_symptom = |symptom: &&str| output.contains(symptom) && !inputs.contains_text(symptom);
    COMMAND_NOT_FOUND_CODES.contains(exit) || MISSING_TOOL_SYMPTOMS.iter().any(is_symptom)
}
