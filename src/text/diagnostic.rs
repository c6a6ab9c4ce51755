//! Diagnostics, which describe what is wrong with a case file and where.
//!
//! They are plain data. The `report` module decides how they are displayed.

use std::sync::Arc;

pub const MAX_DIAGNOSTICS: usize = 20;

/// How a diagnostic affects its case. The variants are ordered from most to least serious.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    /// The file cannot be read or parsed, so no answer can be computed from it.
    Unusable,
    /// The file is inconsistent with the other file of its case, or with the rest of the suite.
    Inconsistent,
    /// The board can be played, but breaks a rule of the problem.
    RuleViolation,
    /// Only the formatting is wrong. The file has the same meaning as a correctly formatted one.
    Formatting,
}

/// The kind of a diagnostic. "Diagnostics" in `docs/cases.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    Encoding,
    LineEnding,
    Spacing,
    NumberForm,
    ExtraText,
    HackerrankLayout,
    CountRange,
    Direction,
    ReservedSquare,
    SharedSquare,
    Unreachable,
    Empty,
    NotANumber,
    CountMismatch,
    OffBoard,
    ConflictingJumps,
    Rejected,
    TooLarge,
    Unreadable,
    MissingOutput,
    MissingInput,
    WrongOutput,
    DuplicateBoard,
    JudgeError,
}

impl Code {
    /// Scripts depend on these names, so a variant must never be renamed.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn category(self) -> Category {
        use Code::*;
        match self {
            Encoding | LineEnding | Spacing | NumberForm | ExtraText | HackerrankLayout => {
                Category::Formatting
            }
            CountRange | Direction | ReservedSquare | SharedSquare | Unreachable => {
                Category::RuleViolation
            }
            Empty | NotANumber | CountMismatch | OffBoard | ConflictingJumps | Rejected
            | TooLarge | Unreadable => Category::Unusable,
            MissingOutput | MissingInput | WrongOutput | JudgeError | DuplicateBoard => {
                Category::Inconsistent
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A range of characters within one line of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// The line number, starting from 1.
    pub line: usize,
    /// The position of the first character in the line, counted in characters from 1.
    pub column: usize,
    /// The length in characters.
    pub width: usize,
}

impl Span {
    pub const START: Span = Span { line: 1, column: 1, width: 0 };

    /// Extends this span to the end of `other`. If `other` is on a different line, this span is
    /// returned unchanged.
    pub fn extend_to(self, other: Span) -> Span {
        if other.line != self.line {
            return self;
        }
        Span { width: other.column + other.width - self.column, ..self }
    }

    pub fn label(self, message: impl Into<String>) -> Label {
        Label { span: self, message: message.into() }
    }
}

/// A span that is underlined in a source snippet, and the note that is shown beside it.
#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    /// The note, which may be empty.
    pub message: String,
}

/// The data that a report needs to show a diagnostic as an annotated source snippet.
#[derive(Clone, Debug)]
pub struct SourceContext {
    /// The whole decoded file, which all of its diagnostics share.
    pub text: Arc<str>,
    pub primary: Label,
    /// Related locations, such as the earlier jump that uses the same square.
    pub secondary: Vec<Label>,
}

/// One thing that is wrong with a file.
///
/// Any text from the user must be escaped before it goes into the message, the help or a label.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    /// Parsers always set this to `Error`. The command may then lower it to a warning.
    pub severity: Severity,
    /// The file's name. Parsers see only the content, so they leave it for the caller to fill in.
    pub file: Vec<u8>,
    pub message: String,
    /// Says why it matters or how to fix it.
    pub help: String,
    /// The location in the file, or `None` if the diagnostic is about the whole file.
    pub source: Option<Box<SourceContext>>,
    /// True for a formatting problem that is not removed before judging, so that it can make a
    /// correct solution fail.
    pub affects_judging: bool,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code,
            severity: Severity::Error,
            file: Vec::new(),
            message: message.into(),
            help: help.into(),
            source: None,
            affects_judging: false,
        }
    }

    /// Sets the location of the problem within `text`, which is the whole decoded file.
    pub fn with_location(self, text: &Arc<str>, primary: Label) -> Diagnostic {
        let source = SourceContext { text: text.clone(), primary, secondary: Vec::new() };
        Diagnostic { source: Some(Box::new(source)), ..self }
    }

    /// Adds related locations. This has no effect unless [`Diagnostic::with_location`] was called
    /// first.
    pub fn with_secondary_labels(
        mut self,
        secondary: impl IntoIterator<Item = Label>,
    ) -> Diagnostic {
        if let Some(source) = &mut self.source {
            source.secondary.extend(secondary);
        }
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.source.as_ref().map(|source| source.primary.span)
    }
}

#[derive(Debug)]
pub struct Parsed<T> {
    pub value: T,
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Parsed<T> {
    /// Creates a result that keeps the [`MAX_DIAGNOSTICS`] most serious diagnostics, sorted by
    /// their position in the file. If any are dropped, the last one that is kept says so.
    pub fn new(value: T, mut diagnostics: Vec<Diagnostic>) -> Parsed<T> {
        let too_many = diagnostics.len() > MAX_DIAGNOSTICS;
        diagnostics.sort_by_key(|diagnostic| (diagnostic.code.category(), diagnostic.span()));
        diagnostics.truncate(MAX_DIAGNOSTICS);
        diagnostics.sort_by_key(Diagnostic::span);

        if too_many && let Some(last) = diagnostics.last_mut() {
            last.help += &format!(
                "\nthis file has more problems; only the {MAX_DIAGNOSTICS} most serious are shown"
            );
        }
        Parsed { value, diagnostics }
    }

    pub fn without_diagnostics(value: T) -> Parsed<T> {
        Parsed { value, diagnostics: Vec::new() }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Parsed<U> {
        Parsed { value: convert(self.value), diagnostics: self.diagnostics }
    }
}

pub fn first_error(diagnostics: &[Diagnostic]) -> Option<&Diagnostic> {
    diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error)
}
