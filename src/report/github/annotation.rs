//! Formats annotations: the workflow commands that make GitHub show a message next to a line of a
//! file.

use std::path::{self, PathBuf};

use crate::suite::name_to_path;
use crate::text::{Severity, Span, escape, path_to_name};

/// An error or a warning about a file.
pub struct Annotation<'a> {
    pub severity: Severity,
    /// The name of the file, not yet escaped.
    pub file: &'a [u8],
    /// The place in the file, if it is known.
    pub span: Option<Span>,
    /// A verdict name or a diagnostic code.
    pub title: &'a str,
    /// One line that says what is wrong.
    pub message: &'a str,
    /// Further lines, which appear in the annotation but not in the step summary.
    pub details: &'a str,
}

impl Annotation<'_> {
    /// Formats the workflow command, such as `::error file=1.in,line=2,col=1,title=empty::…`.
    pub fn to_command(&self) -> String {
        let severity = self.severity.name();
        let file = escape_property(&workspace_relative_name(self.file));
        let Span { line, column, .. } = self.span.unwrap_or(Span::START);
        let title = escape_property(self.title);
        let text = escape_data(format!("{}\n{}", self.message, self.details).trim_end());
        format!("::{severity} file={file},line={line},col={column},title={title}::{text}")
    }
}

/// Returns the escaped name of a file relative to the repository's root, which is how GitHub looks
/// it up, whatever directory the step runs in. A file outside the repository keeps its name.
fn workspace_relative_name(name: &[u8]) -> String {
    match workspace_relative_path(name) {
        Some(path) => escape::full_name(&path_to_name(path)),
        None => escape::full_name(name),
    }
}

fn workspace_relative_path(name: &[u8]) -> Option<PathBuf> {
    let workspace = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
    let path = name_to_path(name);
    let directory = path::absolute(&path).ok()?.parent()?.canonicalize().ok()?;
    Some(directory.strip_prefix(workspace).ok()?.join(path.file_name()?))
}

/// Escapes the message of a workflow command, which must fit on one line.
fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// Escapes the value of a property of a workflow command, which `:` or `,` would otherwise end.
fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_and_line_breaks_cannot_end_a_command_early() {
        let annotation = Annotation {
            severity: Severity::Warning,
            file: b"no-such-directory/a,b.in",
            span: Some(Span { line: 2, column: 5, width: 1 }),
            title: "x::y",
            message: "100%, twice: %0A",
            details: "first\r\nsecond\n",
        };
        assert_eq!(
            annotation.to_command(),
            "::warning file=no-such-directory/a%2Cb.in,line=2,col=5,title=x%3A%3Ay\
             ::100%25, twice: %250A%0Afirst%0D%0Asecond"
        );
    }
}
