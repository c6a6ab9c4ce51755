//! Finds the first error and its line number in the message of a failed build.
//!
//! When a compiler has run, such a message has an introduction that ends in "says:", followed by
//! the compiler's own output.

const END_OF_INTRODUCTION: &str = "says:\n";

/// Text that marks a line of compiler output as an error. The linker does not use the word "error".
const ERROR_MARKERS: [&str; 6] = [
    "error",
    "Error",
    "undefined reference",
    "Undefined symbols",
    "multiple definition",
    "relocation truncated",
];

/// The lines in which a compiler says only that the linker has failed.
const LINKER_SUMMARIES: [&str; 2] = ["ld returned", "linker command failed"];

/// What compilers print between a file name and a line number, as in `main.c:3`, `Main.cs(3,1)`
/// and `File "main.py", line 3`.
const LINE_NUMBER_SEPARATORS: [&str; 3] = [":", "(", "\", line "];

/// The first line of the compiler's output that mentions an error, or else its first line.
/// Without compiler output, it is the first line of the message.
pub fn first_error(message: &str) -> &str {
    let (introduction, compiler_output) =
        message.split_once(END_OF_INTRODUCTION).unwrap_or((message, ""));
    let names_a_cause = |line: &&str| {
        let contains_any = |texts: &[&str]| texts.iter().any(|text| line.contains(text));
        contains_any(&ERROR_MARKERS) && !contains_any(&LINKER_SUMMARIES)
    };
    compiler_output
        .lines()
        .find(names_a_cause)
        .or_else(|| compiler_output.lines().next())
        .or_else(|| introduction.lines().next())
        .unwrap_or_default()
}

/// The location in the [`first_error`] is preferred. Some compilers print the location on a line
/// of its own, so the fallback is the first location after the introduction.
pub fn error_line_number(message: &str, file_name: &str) -> Option<usize> {
    parse_line_number(first_error(message), file_name)
        .or_else(|| message.lines().skip(1).find_map(|line| parse_line_number(line, file_name)))
}

fn parse_line_number(line: &str, file_name: &str) -> Option<usize> {
    let (_, after_name) = line.split_once(file_name)?;
    let after_separator =
        LINE_NUMBER_SEPARATORS.iter().find_map(|separator| after_name.strip_prefix(separator))?;
    let digits = after_separator.split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_error_skips_the_introduction_and_warnings() {
        let message = "error.c: cc says:\nout of memory\n";
        assert_eq!(first_error(message), "out of memory");
        let message = "cc says:\na.c:2:1: warning: unused\na.c:7:3: error: expected `;`\n";
        assert_eq!(first_error(message), "a.c:7:3: error: expected `;`");
        assert_eq!(first_error("cc is not installed\ninstall it"), "cc is not installed");
    }

    #[test]
    fn line_numbers_are_found_in_each_compilers_format() {
        let line_number = |output: &str, file_name| {
            error_line_number(&format!("compiler {END_OF_INTRODUCTION}{output}"), file_name)
        };
        assert_eq!(line_number("a.c:2:1: warning: w\na.c:17:3: error: e", "a.c"), Some(17));
        assert_eq!(line_number("A.cs(4,9): error CS1002", "A.cs"), Some(4));
        assert_eq!(line_number("  File \"a.py\", line 5\nSyntaxError: e", "a.py"), Some(5));
        assert_eq!(line_number("b.h:3:1: error: e", "a.c"), None);
    }
}
