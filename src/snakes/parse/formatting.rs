//! The ways in which a file's formatting can differ from a clean file's, and the diagnostics that
//! say what each one does to a typical solution.

use std::sync::Arc;

use crate::text::words::pluralize;
use crate::text::{Code, Diagnostic, Encoding, Span, chars, decode};

/// A flaw in a file's formatting. It does not change which numbers the file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatIssue {
    /// The file is not plain UTF-8.
    Encoding(Encoding),
    /// A line ends in CRLF.
    Crlf,
    /// A line ends in CR alone.
    BareCr,
    NoFinalNewline,
    /// Numbers are separated by this character, which is not a space.
    Separator(char),
    ExtraSpace,
    BlankLine,
    /// A line holds more or fewer numbers than it should.
    NumbersPerLine,
    /// A number is written in an unusual way, such as `07` or `7.0`.
    NumberSpelling,
    /// A line opens or closes a Markdown code block.
    CodeFence,
    /// A line of words comes before the first number.
    Title,
    /// A line has a comment, which starts with `#` or `//`.
    Comment,
}

impl FormatIssue {
    /// Returns true if `check --fix` removes this issue. It never deletes a user's words.
    fn is_fixable(self) -> bool {
        !matches!(self, FormatIssue::Title | FormatIssue::Comment)
    }

    fn code(self) -> Code {
        use FormatIssue::*;
        match self {
            Encoding(_) => Code::Encoding,
            Crlf | BareCr | NoFinalNewline => Code::LineEnding,
            Separator(_) | ExtraSpace | BlankLine | NumbersPerLine => Code::Spacing,
            NumberSpelling => Code::NumberForm,
            CodeFence | Title | Comment => Code::ExtraText,
        }
    }

    fn message(self) -> String {
        use FormatIssue::*;
        match self {
            Encoding(encoding) => encoding.diagnostic_message().to_owned(),
            Crlf => "the line ends in CRLF".to_owned(),
            BareCr => "the line ends in a bare carriage return (CR)".to_owned(),
            NoFinalNewline => "the last line has no newline".to_owned(),
            Separator(separator) => {
                let is_invisible = chars::is_blank(separator) && separator != '\t';
                let adjective = if is_invisible { "invisible" } else { "stray" };
                format!("{adjective} {}", chars::describe(separator))
            }
            ExtraSpace => "extra space".to_owned(),
            BlankLine => "blank line".to_owned(),
            NumbersPerLine => "this line has the wrong number of values".to_owned(),
            NumberSpelling => "the number is not written as a plain integer".to_owned(),
            CodeFence => "Markdown code fence around the numbers".to_owned(),
            Title => "title above the numbers".to_owned(),
            Comment => "comment in a case file".to_owned(),
        }
    }

    /// Says what the issue does to a typical solution that reads the file.
    fn consequence_in_input(self) -> &'static str {
        use FormatIssue::*;
        match self {
            Crlf | NoFinalNewline => {
                "solutions can read this, but a byte-for-byte comparison fails"
            }
            BareCr | BlankLine | NumbersPerLine => "this breaks solutions that read line by line",
            Separator('\t') | ExtraSpace => {
                "this can break solutions that split a line on single spaces"
            }
            NumberSpelling => "some languages reject it or read a different value",
            Encoding(crate::text::Encoding::Unknown) => {
                "its encoding is unknown, so `--fix` leaves the file alone"
            }
            Encoding(_) | Separator(_) | CodeFence | Title | Comment => {
                "this makes most solutions crash or silently misread the board"
            }
        }
    }

    /// Says what the issue does to a typical judge that compares an output with the file.
    fn consequence_in_expected_output(self) -> &'static str {
        use FormatIssue::*;
        match self {
            Crlf | BareCr | NoFinalNewline | Separator('\t') | ExtraSpace | BlankLine
            | NumbersPerLine => "a byte-for-byte comparison with a correct output fails",
            Encoding(_) | Separator(_) | NumberSpelling | CodeFence | Title | Comment => {
                "this makes most judges reject a correct output"
            }
        }
    }
}

/// Which of the two files of a case is being reported on.
#[derive(Clone, Copy)]
pub enum FileRole {
    Input,
    ExpectedOutput,
}

/// The formatting issues of one file.
///
/// Each issue is kept once, so a file with CRLF on every line gets a single diagnostic.
#[derive(Debug, Default)]
pub struct FormatIssues(Vec<Occurrences>);

/// Where one issue first occurs, and how often it occurs after that.
#[derive(Debug)]
struct Occurrences {
    issue: FormatIssue,
    first: Span,
    repeats: usize,
}

impl FormatIssues {
    /// Records that `issue` occurs at `span`.
    pub fn record(&mut self, issue: FormatIssue, span: Span) {
        match self.0.iter_mut().find(|entry| entry.issue == issue) {
            Some(entry) => entry.repeats += 1,
            None => self.0.push(Occurrences { issue, first: span, repeats: 0 }),
        }
    }

    /// Removes every occurrence of `issue`, so that it is not reported.
    pub fn remove(&mut self, issue: FormatIssue) {
        self.0.retain(|entry| entry.issue != issue);
    }

    /// Returns true if rewriting the file would remove an issue and lose nothing. Rewriting a file
    /// in an unknown encoding would lose the bytes that could not be decoded.
    pub fn is_fixable(&self) -> bool {
        let issues = || self.0.iter().map(|entry| entry.issue);
        issues().all(|issue| issue != FormatIssue::Encoding(Encoding::Unknown))
            && issues().any(FormatIssue::is_fixable)
    }

    /// Appends one diagnostic for each issue. Call this last, because the advice depends on
    /// whether `diagnostics` already holds other errors in the file.
    pub fn report(&self, role: FileRole, text: &Arc<str>, diagnostics: &mut Vec<Diagnostic>) {
        let fix_advice = if !self.is_fixable() {
            "save the file as UTF-8, then run `snakejudge check --fix` to fix the rest"
        } else if diagnostics.is_empty() {
            "run `snakejudge check --fix` to fix this"
        } else {
            "correct the errors first, then run `snakejudge check --fix` to fix this"
        };

        for &Occurrences { issue, first, repeats } in &self.0 {
            let advice = if issue.is_fixable() {
                fix_advice
            } else {
                "delete it yourself, because `--fix` never removes text"
            };
            let label = match repeats {
                0 => String::new(),
                _ => format!("here and in {}", pluralize(repeats, "more place")),
            };
            let consequence = match role {
                FileRole::Input => issue.consequence_in_input(),
                FileRole::ExpectedOutput => issue.consequence_in_expected_output(),
            };
            let help = format!("{consequence}\n{advice}");
            let diagnostic = Diagnostic::new(issue.code(), issue.message(), help);
            diagnostics.push(diagnostic.with_location(text, first.label(label)));
        }
    }
}

/// Adds to an error that its file could not be decoded, if that is so.
///
/// Numbers in a legacy encoding, such as full-width digits in CP949, are read as a word or a title.
/// Only `check` shows the diagnostic about the encoding, so the error itself must name this cause.
pub fn mention_unknown_encoding(error: &mut Diagnostic, file: &[u8]) {
    if decode(file).1 == Encoding::Unknown {
        error.message += " (the file is not valid UTF-8)";
        error.help += "\nonly ASCII can be read in other encodings; save the file as UTF-8";
    }
}
