//! What can be wrong with a case file, as plain data.

use std::sync::Arc;

/// The most findings kept for one file.
pub const MAX_FINDINGS: usize = 20;

/// What a finding means for its case, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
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

    pub fn kind(self) -> Kind {
        self.row().1
    }

    fn row(self) -> (&'static str, Kind) {
        match self {
            Code::Encoding => ("encoding", Kind::Form),
            Code::LineEnding => ("line-ending", Kind::Form),
            Code::Spacing => ("spacing", Kind::Form),
            Code::NumberForm => ("number-form", Kind::Form),
            Code::ExtraText => ("extra-text", Kind::Form),
            Code::HackerrankLayout => ("hackerrank-layout", Kind::Form),
            Code::CountRange => ("count-range", Kind::Rule),
            Code::Direction => ("direction", Kind::Rule),
            Code::ReservedSquare => ("reserved-square", Kind::Rule),
            Code::SharedSquare => ("shared-square", Kind::Rule),
            Code::Unreachable => ("unreachable", Kind::Rule),
            Code::Empty => ("empty", Kind::NoAnswer),
            Code::NotANumber => ("not-a-number", Kind::NoAnswer),
            Code::CountMismatch => ("count-mismatch", Kind::NoAnswer),
            Code::OffBoard => ("off-board", Kind::NoAnswer),
            Code::ConflictingJumps => ("conflicting-jumps", Kind::NoAnswer),
            Code::Rejected => ("rejected", Kind::NoAnswer),
            Code::TooLarge => ("too-large", Kind::NoAnswer),
            Code::Unreadable => ("unreadable", Kind::NoAnswer),
            Code::MissingOutput => ("missing-output", Kind::Suite),
            Code::MissingInput => ("missing-input", Kind::Suite),
            Code::WrongOutput => ("wrong-output", Kind::Suite),
            Code::JudgeError => ("judge-error", Kind::Suite),
            Code::DuplicateBoard => ("duplicate-board", Kind::Suite),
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

    pub fn label(self, label: impl Into<String>) -> Mark {
        Mark { span: self, label: label.into() }
    }
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub span: Span,
    pub label: String,
}

/// A file's text, with the place at fault and the other places involved.
#[derive(Clone, Debug)]
pub struct Quote {
    pub text: Arc<str>,
    pub fault: Mark,
    pub others: Vec<Mark>,
}

/// One thing that is wrong with a file. Its messages hold users' text only in escaped form.
#[derive(Clone, Debug)]
pub struct Finding {
    pub code: Code,
    /// A reader leaves the gravest. The command decides what it means for its job.
    pub severity: Severity,
    /// The file's name, which a reader of bytes leaves empty.
    pub file: Vec<u8>,
    pub message: String,
    pub help: String,
    pub quote: Option<Box<Quote>>,
}

impl Finding {
    /// A finding about a file as a whole.
    pub fn new(code: Code, message: impl Into<String>, help: impl Into<String>) -> Finding {
        let (message, help) = (message.into(), help.into());
        Finding { code, severity: Severity::Error, file: Vec::new(), message, help, quote: None }
    }

    pub fn at(self, text: &Arc<str>, fault: Mark) -> Finding {
        Finding {
            quote: Some(Box::new(Quote { text: text.clone(), fault, others: Vec::new() })),
            ..self
        }
    }

    pub fn also(mut self, others: impl IntoIterator<Item = Mark>) -> Finding {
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
pub struct Reading<T> {
    pub value: T,
    pub findings: Vec<Finding>,
}

impl<T> Reading<T> {
    pub fn clean(value: T) -> Reading<T> {
        Reading { value, findings: Vec::new() }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Reading<U> {
        Reading { value: change(self.value), findings: self.findings }
    }

    /// Keeps the gravest findings, in the order of the file.
    pub fn new(value: T, mut findings: Vec<Finding>) -> Reading<T> {
        let too_many = findings.len() > MAX_FINDINGS;
        findings.sort_by_key(|finding| (finding.code.kind(), finding.span()));
        findings.truncate(MAX_FINDINGS);
        findings.sort_by_key(Finding::span);
        if too_many && let Some(last) = findings.last_mut() {
            last.help += &format!("\nthis file has more than the {MAX_FINDINGS} findings shown");
        }
        Reading { value, findings }
    }
}
