//! Diagnostics, which describe what is wrong with a case file and where.
//!
//! They are plain data. The `report` module decides how they are displayed.

use std::sync::Arc;

/// The maximum number of diagnostics that are kept for one file.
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

/// Identifies the kind of a diagnostic. Users see it as [`Code::name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// The file is not plain UTF-8.
    Encoding,
    /// The lines do not all end in LF.
    LineEnding,
    /// The whitespace or separators differ from the standard layout.
    Spacing,
    /// A number is not written as plain decimal digits.
    NumberForm,
    /// The file contains text other than the numbers, such as a title or a comment.
    ExtraText,
    /// The file uses HackerRank's input format instead of Baekjoon's.
    HackerrankLayout,
    /// The number of ladders or snakes is outside the allowed range.
    CountRange,
    /// A ladder does not go up, or a snake does not go down.
    Direction,
    /// A jump starts or ends on square 1 or 100.
    ReservedSquare,
    /// Two jumps use the same square.
    SharedSquare,
    /// Square 100 cannot be reached.
    Unreachable,
    /// The input contains no numbers.
    Empty,
    /// A token that should be a number is something else.
    NotANumber,
    /// The number of jumps listed differs from the counts on the first line.
    CountMismatch,
    /// A square number is outside the range 1 to 100.
    OffBoard,
    /// Two different jumps start on the same square.
    ConflictingJumps,
    /// The problem's validator rejected the input.
    Rejected,
    /// The file exceeds the size limit.
    TooLarge,
    /// The file could not be read.
    Unreadable,
    /// The expected output file is missing or blank.
    MissingOutput,
    /// An expected output file has no input file.
    MissingInput,
    /// The expected output is not the correct answer.
    WrongOutput,
    /// Another case has the same jumps or the same input.
    DuplicateBoard,
    /// A helper program, such as the checker or the reference solution, failed on this case.
    JudgeError,
}

impl Code {
    /// Returns the name that reports show, such as `line-ending`.
    pub fn name(self) -> &'static str {
        self.name_and_category().0
    }

    /// Returns the category, which says how serious the diagnostic is for its case.
    pub fn category(self) -> Category {
        self.name_and_category().1
    }

    fn name_and_category(self) -> (&'static str, Category) {
        match self {
            Code::Encoding => ("encoding", Category::Formatting),
            Code::LineEnding => ("line-ending", Category::Formatting),
            Code::Spacing => ("spacing", Category::Formatting),
            Code::NumberForm => ("number-form", Category::Formatting),
            Code::ExtraText => ("extra-text", Category::Formatting),
            Code::HackerrankLayout => ("hackerrank-layout", Category::Formatting),
            Code::CountRange => ("count-range", Category::RuleViolation),
            Code::Direction => ("direction", Category::RuleViolation),
            Code::ReservedSquare => ("reserved-square", Category::RuleViolation),
            Code::SharedSquare => ("shared-square", Category::RuleViolation),
            Code::Unreachable => ("unreachable", Category::RuleViolation),
            Code::Empty => ("empty", Category::Unusable),
            Code::NotANumber => ("not-a-number", Category::Unusable),
            Code::CountMismatch => ("count-mismatch", Category::Unusable),
            Code::OffBoard => ("off-board", Category::Unusable),
            Code::ConflictingJumps => ("conflicting-jumps", Category::Unusable),
            Code::Rejected => ("rejected", Category::Unusable),
            Code::TooLarge => ("too-large", Category::Unusable),
            Code::Unreadable => ("unreadable", Category::Unusable),
            Code::MissingOutput => ("missing-output", Category::Inconsistent),
            Code::MissingInput => ("missing-input", Category::Inconsistent),
            Code::WrongOutput => ("wrong-output", Category::Inconsistent),
            Code::JudgeError => ("judge-error", Category::Inconsistent),
            Code::DuplicateBoard => ("duplicate-board", Category::Inconsistent),
        }
    }
}

/// Whether a diagnostic is reported as an error or as a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    /// Returns the name that reports show.
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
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
    /// The empty span at the start of a file.
    pub const START: Span = Span { line: 1, column: 1, width: 0 };

    /// Extends this span to the end of `other`. If `other` is on a different line, this span is
    /// returned unchanged.
    pub fn extend_to(self, other: Span) -> Span {
        if other.line != self.line {
            return self;
        }
        Span { width: other.column + other.width - self.column, ..self }
    }

    /// Attaches a short note to this span.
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
    /// The location of the problem.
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
    /// Says what is wrong.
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
    /// Creates an error about a whole file. [`Diagnostic::with_location`] gives it a location.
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

    /// Returns the location of the problem, or `None` if the diagnostic is about the whole file.
    pub fn span(&self) -> Option<Span> {
        self.source.as_ref().map(|source| source.primary.span)
    }
}

/// The value that was parsed from a file, and the diagnostics that parsing produced.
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

    /// Creates a result with no diagnostics.
    pub fn without_diagnostics(value: T) -> Parsed<T> {
        Parsed { value, diagnostics: Vec::new() }
    }

    /// Converts the value and keeps the diagnostics.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Parsed<U> {
        Parsed { value: convert(self.value), diagnostics: self.diagnostics }
    }
}

/// Returns the first of `diagnostics` that is an error and not a warning.
pub fn first_error(diagnostics: &[Diagnostic]) -> Option<&Diagnostic> {
    diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error)
}
