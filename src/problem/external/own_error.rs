//! Recognises a helper program that failed through a fault of its own, where no text is known that
//! it must accept: a validator, and a checker or an interactor with no answer or reference.
//!
//! Most runtimes exit with code 1 after an uncaught error, which is also how a checker or a
//! validator rejects. A failed assertion, or an error in parsing the text, is a rejection. A
//! missing module or a misspelt name is not, and only standard error tells them apart.

use bstr::ByteSlice;

/// The exit code with which a shell or the dynamic linker reports that something is missing.
const NOT_FOUND_EXIT_CODE: i32 = 127;

const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";
const PYTHON_FRAME: &str = "  File \"";

/// A kind of error that the text being judged cannot have caused.
struct OwnError {
    /// The line that reports the error has one of these.
    markers: &'static [&'static str],
    condition: Condition,
}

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

/// The errors of Python. Their markers must start the line that names the uncaught exception.
const PYTHON_ERRORS: &[OwnError] = &[
    OwnError {
        markers: &[
            "ImportError",
            "ModuleNotFoundError",
            "SyntaxError",
            "IndentationError",
            "TabError",
            "NameError",
            "AttributeError: module ",
            "AttributeError: partially initialized module ",
        ],
        condition: Condition::NotEvaluating(&["File \"<string>\"", "File \"<unknown>\""]),
    },
    // The files that a helper program is given always exist.
    OwnError { markers: &["FileNotFoundError", "PermissionError"], condition: Condition::Always },
];

/// The errors of other runtimes. Their markers may be anywhere in a line.
const OTHER_ERRORS: &[OwnError] = &[
    // Node.js
    OwnError {
        markers: &["Error: Cannot find module", "[ERR_MODULE_NOT_FOUND]", "Error: ENOENT"],
        condition: Condition::Always,
    },
    OwnError { markers: &["ReferenceError: "], condition: Condition::NotEvaluating(&["at eval "]) },
    OwnError {
        markers: &["SyntaxError: "],
        condition: Condition::Mentions(&[
            "at wrapSafe ",
            "at compileSourceTextModule ",
            ".moduleStrategy ",
            "_instantiate ",
        ]),
    },
    // Ruby
    OwnError {
        markers: &["(LoadError)", "(NameError)", "(SyntaxError)", "(Errno::ENOENT)"],
        condition: Condition::NotEvaluating(&["(eval"]),
    },
    OwnError {
        markers: &["(NoMethodError)"],
        condition: Condition::Mentions(&[" for main:Object", " for main "]),
    },
    // The Java virtual machine
    OwnError {
        markers: &[
            "Error: Could not find or load main class",
            "Error: Main method not ",
            "java.lang.ClassNotFoundException",
            "java.lang.NoClassDefFoundError",
            "java.lang.NoSuchMethodError",
            "java.lang.UnsatisfiedLinkError",
            "java.lang.UnsupportedClassVersionError",
            "java.io.FileNotFoundException",
            "java.nio.file.NoSuchFileException",
        ],
        condition: Condition::Always,
    },
    // Perl
    OwnError {
        markers: &[" in @INC", "aborted due to compilation errors", "Undefined subroutine &"],
        condition: Condition::Always,
    },
    // Shells and the dynamic linker
    OwnError {
        markers: &[": command not found", "error while loading shared libraries"],
        condition: Condition::Always,
    },
    OwnError {
        markers: &[": not found", ": No such file or directory"],
        condition: Condition::ExitCode(NOT_FOUND_EXIT_CODE),
    },
    OwnError {
        markers: &[
            ": Syntax error: ",
            ": syntax error near unexpected token",
            ": syntax error: unexpected end of file",
            ": unexpected EOF while looking for",
        ],
        condition: Condition::ExitCode(2),
    },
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

/// Returns the markers of those `errors` whose conditions hold.
fn markers(
    errors: &'static [OwnError],
    exit_code: i32,
    context: &[u8],
) -> impl Iterator<Item = &'static str> {
    let applies = move |error: &&OwnError| match error.condition {
        Condition::Always => true,
        Condition::ExitCode(code) => code == exit_code,
        Condition::Mentions(parts) => parts.iter().any(|part| context.contains_str(part)),
        Condition::NotEvaluating(parts) => !parts.iter().any(|part| context.contains_str(part)),
    };
    errors.iter().filter(applies).flat_map(|error| error.markers).copied()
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
