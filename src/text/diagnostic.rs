//! What can be wrong with a case file, as plain data.

use std::sync::Arc;

/// The most findings kept for one file.
pub const MAX_DIAGNOSTICS: usize = 20;

/// What a finding means for its case, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    /// The file gives no answer.
    NoAnswer,
    /// The file does not fit its partner or the suite.
    Suite,
    /// The board can be played, but breaks a rule of the problem.
    Rule,
    /// The file reads as its clean form would.
    Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn kind(self) -> Category {
        self.row().1
    }

    fn row(self) -> (&'static str, Category) {
        match self {
            Code::Encoding => ("encoding", Category::Form),
            Code::LineEnding => ("line-ending", Category::Form),
            Code::Spacing => ("spacing", Category::Form),
            Code::NumberForm => ("number-form", Category::Form),
            Code::ExtraText => ("extra-text", Category::Form),
            Code::HackerrankLayout => ("hackerrank-layout", Category::Form),
            Code::CountRange => ("count-range", Category::Rule),
            Code::Direction => ("direction", Category::Rule),
            Code::ReservedSquare => ("reserved-square", Category::Rule),
            Code::SharedSquare => ("shared-square", Category::Rule),
            Code::Unreachable => ("unreachable", Category::Rule),
            Code::Empty => ("empty", Category::NoAnswer),
            Code::NotANumber => ("not-a-number", Category::NoAnswer),
            Code::CountMismatch => ("count-mismatch", Category::NoAnswer),
            Code::OffBoard => ("off-board", Category::NoAnswer),
            Code::ConflictingJumps => ("conflicting-jumps", Category::NoAnswer),
            Code::Rejected => ("rejected", Category::NoAnswer),
            Code::TooLarge => ("too-large", Category::NoAnswer),
            Code::Unreadable => ("unreadable", Category::NoAnswer),
            Code::MissingOutput => ("missing-output", Category::Suite),
            Code::MissingInput => ("missing-input", Category::Suite),
            Code::WrongOutput => ("wrong-output", Category::Suite),
            Code::JudgeError => ("judge-error", Category::Suite),
            Code::DuplicateBoard => ("duplicate-board", Category::Suite),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }
}

/// A stretch of one line. Lines and columns count from 1, columns and widths in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub line: usize,
    pub column: usize,
    pub width: usize,
}

impl Span {
    pub const START: Span = Span { line: 1, column: 1, width: 0 };

    /// This span stretched to the end of `other`, if that is on the same line.
    pub fn through(self, other: Span) -> Span {
        if other.line != self.line {
            return self;
        }
        Span { width: other.column + other.width - self.column, ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Label {
        Label { span: self, label: label.into() }
    }
}

#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub label: String,
}

/// A file's text, with the place at fault and the other places involved.
#[derive(Clone, Debug)]
pub struct SourceContext {
    pub text: Arc<str>,
    pub fault: Label,
    pub others: Vec<Label>,
}

/// One thing that is wrong with a file. Its messages hold users' text only in escaped form.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    /// A reader leaves the gravest. The command decides what it means for its job.
    pub severity: Severity,
    /// The file's name, which a reader of bytes leaves empty.
    pub file: Vec<u8>,
    pub message: String,
    pub help: String,
    pub quote: Option<Box<SourceContext>>,
}

impl Diagnostic {
    /// A finding about a file as a whole.
    pub fn new(code: Code, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        let (message, help) = (message.into(), help.into());
        Diagnostic { code, severity: Severity::Error, file: Vec::new(), message, help, quote: None }
    }

    pub fn at(self, text: &Arc<str>, fault: Label) -> Diagnostic {
        Diagnostic {
            quote: Some(Box::new(SourceContext { text: text.clone(), fault, others: Vec::new() })),
            ..self
        }
    }

    pub fn also(mut self, others: impl IntoIterator<Item = Label>) -> Diagnostic {
        if let Some(quote) = &mut self.quote {
            quote.others.extend(others);
        }
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.quote.as_ref().map(|quote| quote.fault.span)
    }
}

/// What a file says, and what is wrong with it.
#[derive(Debug)]
pub struct Parsed<T> {
    pub value: T,
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Parsed<T> {
    pub fn clean(value: T) -> Parsed<T> {
        Parsed { value, diagnostics: Vec::new() }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Parsed<U> {
        Parsed { value: change(self.value), diagnostics: self.diagnostics }
    }

    /// Keeps the gravest findings, in the order of the file.
    pub fn new(value: T, mut diagnostics: Vec<Diagnostic>) -> Parsed<T> {
        let too_many = diagnostics.len() > MAX_DIAGNOSTICS;
        diagnostics.sort_by_key(|diagnostic| (diagnostic.code.kind(), diagnostic.span()));
        diagnostics.truncate(MAX_DIAGNOSTICS);
        diagnostics.sort_by_key(Diagnostic::span);
        if too_many && let Some(last) = diagnostics.last_mut() {
            last.help += &format!("\nthis file has more than the {MAX_DIAGNOSTICS} findings shown");
        }
        Parsed { value, diagnostics }
    }
}
