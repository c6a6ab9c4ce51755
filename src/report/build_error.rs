//! Finds the first error and its line number in the message of a failed build.
//!
//! When a compiler has run, such a message has an introduction that ends in "says:", followed by
//! the compiler's own output.

/// The end of the introduction, after which the compiler's output starts.
const END_OF_INTRODUCTION: &str = "says:\n";

/// What compilers print between a file name and a line number, as in `main.c:3`, `Main.cs(3,1)`
/// and `File "main.py", line 3`.
const LINE_NUMBER_SEPARATORS: [&str; 3] = [":", "(", "\", line "];

/// Returns the line that best sums up a failed build.
///
/// This is the first line of the compiler's output that mentions an error, or else its first line.
/// Without compiler output, it is the first line of the message.
pub fn first_error(message: &str) -> &str {
    let (introduction, compiler_output) =
        message.split_once(END_OF_INTRODUCTION).unwrap_or((message, ""));
    compiler_output
        .lines()
        .find(|line| line.contains("error") || line.contains("Error"))
        .or_else(|| compiler_output.lines().next())
        .or_else(|| introduction.lines().next())
        .unwrap_or_default()
}

/// Returns the number of the line in `file_name` that the compiler points at.
///
/// The location in the [`first_error`] is preferred. Some compilers print the location on a line
/// of its own, so the fallback is the first location after the introduction.
pub fn error_line_number(message: &str, file_name: &str) -> Option<usize> {
    parse_line_number(first_error(message), file_name)
        .or_else(|| message.lines().skip(1).find_map(|line| parse_line_number(line, file_name)))
}

/// Parses the line number that follows `file_name` in one line of compiler output.
fn parse_line_number(line: &str, file_name: &str) -> Option<usize> {
    let (_, after_name) = line.split_once(file_name)?;
    let after_separator =
        LINE_NUMBER_SEPARATORS.iter().find_map(|separator| after_name.strip_prefix(separator))?;
    let digits = after_separator.split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse().ok()
}
