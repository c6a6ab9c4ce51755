//! Formats diagnostics the way a compiler does, with the source lines quoted and underlined.

use annotate_snippets::{Annotation, AnnotationKind, Level, Origin, Renderer, Snippet};

use crate::text::style::{ERROR, WARNING, paint};
use crate::text::{self, Diagnostic, Label, Severity, SourceContext, escape};

/// A quoted line is truncated this many characters after the start of its last label.
const CHARS_AFTER_LAST_LABEL: usize = 70;

const TERMINAL_WIDTH: usize = 100;

/// Formats a diagnostic on one line, as `error[code]: file:line:column: message`.
pub fn format_one_line(diagnostic: &Diagnostic) -> String {
    let color = match diagnostic.severity {
        Severity::Error => ERROR,
        Severity::Warning => WARNING,
    };
    let label = format!("{}[{}]", diagnostic.severity.name(), diagnostic.code.name());
    let mut location = escape::name(&diagnostic.file);
    if let Some(span) = diagnostic.span() {
        location += &format!(":{}:{}", span.line, span.column);
    }
    format!("{}: {location}: {}", paint(color.bold(), label), diagnostic.message)
}

pub fn format_full(diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let title = level.primary_title(&diagnostic.message).id(diagnostic.code.name());

    let file = escape::name(&diagnostic.file);
    let group = match &diagnostic.source {
        Some(context) => title.element(build_snippet(context).path(file)),
        None => title.element(Origin::path(file)),
    };
    let help = diagnostic.help.lines().map(|line| Level::HELP.message(line));
    Renderer::styled().term_width(TERMINAL_WIDTH).render(&[group.elements(help)])
}

/// Builds a snippet of the lines from the first label to the last, escaped and truncated.
fn build_snippet(context: &SourceContext) -> Snippet<'_, Annotation<'_>> {
    let mut labels = vec![(AnnotationKind::Primary, &context.primary)];
    labels.extend(context.secondary.iter().map(|label| (AnnotationKind::Context, label)));
    let first_line = labels.iter().map(|(_, label)| label.span.line).min().unwrap_or(1);
    let last_line = labels.iter().map(|(_, label)| label.span.line).max().unwrap_or(1);

    // A label can point past the end of the file, for example at a line that is missing.
    let lines = text::lines_with_endings(&context.text)
        .map(|(content, _)| content)
        .chain(std::iter::repeat(""));

    let mut source = String::new();
    let mut annotations = Vec::new();
    for (line_number, content) in (1..=last_line).zip(lines).skip(first_line - 1) {
        let line_labels = labels.iter().filter(|(_, label)| label.span.line == line_number);
        let last_column = line_labels.clone().map(|(_, label)| label.span.column).max();
        let line =
            escape::keeping_columns(content, last_column.unwrap_or(0) + CHARS_AFTER_LAST_LABEL);

        for &(kind, Label { span, message }) in line_labels {
            let start = source.len() + column_to_byte_offset(&line, span.column);
            let end = source.len() + column_to_byte_offset(&line, span.column + span.width);
            let caption = (!message.is_empty()).then_some(message.as_str());
            annotations.push(kind.span(start..end).label(caption));
        }
        source += &line;
        source.push('\n');
    }
    Snippet::source(source).line_start(first_line).annotations(annotations)
}

/// Converts a column, counted in characters from 1, to a byte offset in `line`. A column past the
/// end gives the length of the line.
fn column_to_byte_offset(line: &str, column: usize) -> usize {
    line.char_indices().nth(column - 1).map_or(line.len(), |(offset, _)| offset)
}
