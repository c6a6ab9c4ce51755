//! Recognises a helper program that failed through a fault of its own, where no text is known that
//! it must accept: a validator, and a checker or an interactor with no answer or reference.
//!
//! Most runtimes exit with code 1 after an uncaught error, which is also how a checker or a
//! validator rejects. A failed assertion, or an error in parsing the text, is a rejection. A
//! missing module or a misspelt name is not, and only standard error tells them apart.

use bstr::ByteSlice;

use Condition::{Always, ExitCode, Mentions, NotEvaluating};

const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";
const PYTHON_FRAME: &str = "  File \"";

/// Markers of errors that the text being judged cannot have caused.
type OwnErrors = &'static [(Condition, &'static [&'static str])];

/// What else must hold for a marker to count. The *context* is the innermost frame of a Python
/// traceback, or all of standard error for other runtimes.
enum Condition {
    Always,
    ExitCode(i32),
    /// The context also has one of these.
    Mentions(&'static [&'static str]),
    /// The context has none of these, which show that the program evaluated text as code.
    NotEvaluating(&'static [&'static str]),
}

/// These markers must start the line that names the uncaught exception.
const PYTHON_ERRORS: OwnErrors = &[
    (IN_PYTHON_CODE, &["ImportError", "ModuleNotFoundError", "NameError"]),
    (IN_PYTHON_CODE, &["SyntaxError", "IndentationError", "TabError"]),
    (IN_PYTHON_CODE, &["AttributeError: module ", "AttributeError: partially initialized module "]),
    // The files that a helper program is given always exist.
    (Always, &["FileNotFoundError", "PermissionError"]),
];

const IN_PYTHON_CODE: Condition = NotEvaluating(&["File \"<string>\"", "File \"<unknown>\""]);

/// These markers may be anywhere in a line.
const OTHER_ERRORS: OwnErrors = &[
    // Node.js
    (Always, &["Error: Cannot find module", "[ERR_MODULE_NOT_FOUND]", "Error: ENOENT"]),
    (NotEvaluating(&["at eval "]), &["ReferenceError: "]),
    (Mentions(&["at wrapSafe ", "at compileSourceTextModule "]), &["SyntaxError: "]),
    (Mentions(&[".moduleStrategy ", "_instantiate "]), &["SyntaxError: "]),
    // Ruby
    (
        NotEvaluating(&["(eval"]),
        &["(LoadError)", "(NameError)", "(SyntaxError)", "(Errno::ENOENT)"],
    ),
    (Mentions(&[" for main:Object", " for main "]), &["(NoMethodError)"]),
    // The Java virtual machine
    (Always, &["Error: Could not find or load main class", "Error: Main method not "]),
    (Always, &["java.lang.ClassNotFoundException", "java.lang.NoClassDefFoundError"]),
    (Always, &["java.lang.NoSuchMethodError", "java.lang.UnsatisfiedLinkError"]),
    (Always, &["java.lang.UnsupportedClassVersionError"]),
    (Always, &["java.io.FileNotFoundException", "java.nio.file.NoSuchFileException"]),
    // Perl
    (Always, &[" in @INC", "aborted due to compilation errors", "Undefined subroutine &"]),
    // Shells and the dynamic linker, which exit with 127 if something is missing
    (Always, &[": command not found", "error while loading shared libraries"]),
    (ExitCode(127), &[": not found", ": No such file or directory"]),
    (ExitCode(2), &[": Syntax error: ", ": syntax error near unexpected token"]),
    (
        ExitCode(2),
        &[": syntax error: unexpected end of file", ": unexpected EOF while looking for"],
    ),
];

/// Returns the line of `stderr` that shows that a program failed through a fault of its own.
///
/// A line that the program only quotes from `judged_text` does not count.
pub fn find_own_error<'a>(
    exit_code: i32,
    stderr: &'a [u8],
    judged_text: &[u8],
) -> Option<&'a [u8]> {
    let is_own = |marker: &&str| !judged_text.contains_str(marker);
    if let Some(exception) = python_exception(stderr) {
        let last_frame = stderr.lines().rfind(|line| line.starts_with_str(PYTHON_FRAME))?;
        return markers(PYTHON_ERRORS, exit_code, last_frame)
            .filter(|marker| exception.starts_with_str(marker))
            .find(is_own)
            .map(|_| exception);
    }

    let marker = markers(OTHER_ERRORS, exit_code, stderr)
        .filter(|marker| stderr.contains_str(marker))
        .find(is_own)?;
    stderr.lines().find(|line| line.contains_str(marker))
}

/// Returns true if `stderr` shows that a Python program ended by asking for a third argument.
pub fn lacked_third_argument(stderr: &[u8]) -> bool {
    let last_frame = &stderr[stderr.rfind(PYTHON_FRAME).unwrap_or(0)..];
    python_exception(stderr).is_some_and(|exception| exception.starts_with(b"IndexError"))
        && last_frame.contains_str("argv[3]")
}

/// The markers of those `errors` whose conditions hold.
fn markers(errors: OwnErrors, code: i32, context: &[u8]) -> impl Iterator<Item = &'static str> {
    let holds = move |condition: &Condition| match *condition {
        Always => true,
        ExitCode(required) => required == code,
        Mentions(parts) => parts.iter().any(|part| context.contains_str(part)),
        NotEvaluating(parts) => !parts.iter().any(|part| context.contains_str(part)),
    };
    errors.iter().filter(move |(condition, _)| holds(condition)).flat_map(|row| row.1).copied()
}

/// Returns the line that names the exception that ended a Python program.
fn python_exception(stderr: &[u8]) -> Option<&[u8]> {
    // A syntax error in the main file has a location, but no traceback.
    let start = match stderr.rfind(PYTHON_TRACEBACK) {
        Some(start) => start,
        None if stderr.starts_with_str(PYTHON_FRAME) => 0,
        None => return None,
    };
    stderr[start..].lines().skip(1).find(|line| !line.is_empty() && !line.starts_with(b" "))
}
