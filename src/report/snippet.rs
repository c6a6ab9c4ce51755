//! Findings as a compiler shows them.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use crate::text::style::{ERROR, WARNING, paint};
use crate::text::{self, Diagnostic, Label, Severity, SourceContext, escape};

/// A line is cut this many characters after its last mark begins.
const SHOWN_PAST_MARK: usize = 70;

/// `file:line:column`, as far as they are known.
pub fn place(diagnostic: &Diagnostic) -> String {
    let file = escape::name(&diagnostic.file);
    diagnostic.span().map_or(file.clone(), |span| format!("{file}:{}:{}", span.line, span.column))
}

pub fn one_line(diagnostic: &Diagnostic) -> String {
    let Diagnostic { severity, .. } = diagnostic;
    let color = if *severity == Severity::Error { ERROR } else { WARNING };
    let label =
        paint(color.bold(), format_args!("{}[{}]", severity.name(), diagnostic.code.name()));
    format!("{label}: {}: {}", place(diagnostic), diagnostic.message)
}

/// The message, the lines involved with their marks, and the help.
pub fn in_full(diagnostic: &Diagnostic) -> String {
    let Diagnostic { severity, file, .. } = diagnostic;
    let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(&diagnostic.message).id(diagnostic.code.name());
    let group = match &diagnostic.quote {
        Some(quote) => title.element(snippet(quote).path(escape::name(file))),
        None => title.element(Origin::path(escape::name(file))),
    };
    let help = diagnostic.help.lines().map(|line| Level::HELP.message(line));
    Renderer::styled().term_width(100).render(&[group.elements(help)])
}

fn snippet(quote: &SourceContext) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
    let marks = || {
        [(AnnotationKind::Primary, &quote.fault)]
            .into_iter()
            .chain(quote.others.iter().map(|mark| (AnnotationKind::Context, mark)))
    };
    let line_numbers = || marks().map(|(_, mark)| mark.span.line);
    let (first, last) = (line_numbers().min().unwrap_or(1), line_numbers().max().unwrap_or(1));

    let (mut source, mut annotations) = (String::new(), Vec::new());
    let lines = text::lines(&quote.text).map(|(content, _)| content).chain(std::iter::repeat(""));
    for (number, content) in (1..=last).zip(lines).skip(first - 1) {
        let here = || marks().filter(|(_, mark)| mark.span.line == number);
        let length = here().map(|(_, mark)| mark.span.column).max().unwrap_or(0) + SHOWN_PAST_MARK;
        let shown = escape::in_place(content, length);
        let offset = |column: usize| {
            source.len()
                + shown.char_indices().nth(column - 1).map_or(shown.len(), |(offset, _)| offset)
        };
        for (kind, Label { span, label }) in here() {
            let label = Some(label.as_str()).filter(|label| !label.is_empty());
            annotations.push(
                kind.span(offset(span.column)..offset(span.column + span.width)).label(label),
            );
        }
        source += &shown;
        source.push('\n');
    }
    Snippet::source(source).line_start(first).annotations(annotations)
}
