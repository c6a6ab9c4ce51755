//! The ways in which a file's formatting can differ from a clean file's, and the diagnostics that
//! say what each one does to a typical solution.

use std::sync::Arc;

use crate::text::words::pluralize;
use crate::text::{Code, Diagnostic, Encoding, Span, chars};

/// A flaw that does not change which numbers a file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormatIssue {
    Encoding(Encoding),
    Crlf,
    BareCr,
    NoFinalNewline,
    Separator(char),
    ExtraSpace,
    BlankLine,
    NumbersPerLine,
    NumberSpelling,
    CodeFence,
    Title,
    Comment,
}

impl FormatIssue {
    /// `check --fix` never deletes a user's words.
    fn is_fixable(self) -> bool {
        !matches!(self, FormatIssue::Title | FormatIssue::Comment)
    }

    fn code_and_message(self) -> (Code, String) {
        use FormatIssue::*;
        let (code, message) = match self {
            Encoding(encoding) => (Code::Encoding, encoding.diagnostic_message()),
            Crlf => (Code::LineEnding, "the line ends in CRLF"),
            BareCr => (Code::LineEnding, "the line ends in a bare carriage return (CR)"),
            NoFinalNewline => (Code::LineEnding, "the last line has no newline"),
            Separator(separator) => {
                let is_invisible = chars::is_blank(separator) && separator != '\t';
                let adjective = if is_invisible { "invisible" } else { "stray" };
                return (Code::Spacing, format!("{adjective} {}", chars::describe(separator)));
            }
            ExtraSpace => (Code::Spacing, "extra space"),
            BlankLine => (Code::Spacing, "blank line"),
            NumbersPerLine => (Code::Spacing, "this line has the wrong number of values"),
            NumberSpelling => (Code::NumberForm, "the number is not written as a plain integer"),
            CodeFence => (Code::ExtraText, "Markdown code fence around the numbers"),
            Title => (Code::ExtraText, "title above the numbers"),
            Comment => (Code::ExtraText, "comment in a case file"),
        };
        (code, message.to_owned())
    }

    pub fn harm_in_input(self) -> &'static str {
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

    pub fn harm_in_expected_output(self) -> &'static str {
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

/// Says what an issue does to the programs that read one kind of file.
type Harm = fn(FormatIssue) -> &'static str;

/// Each issue is kept once, so a file with CRLF on every line gets a single diagnostic.
#[derive(Clone, Default)]
pub struct FormatIssues(Vec<Occurrences>);

#[derive(Clone)]
struct Occurrences {
    issue: FormatIssue,
    first: Span,
    repeats: usize,
}

impl FormatIssues {
    pub fn record(&mut self, issue: FormatIssue, span: Span) {
        match self.0.iter_mut().find(|entry| entry.issue == issue) {
            Some(entry) => entry.repeats += 1,
            None => self.0.push(Occurrences { issue, first: span, repeats: 0 }),
        }
    }

    pub fn has_unknown_encoding(&self) -> bool {
        self.0.iter().any(|entry| entry.issue == FormatIssue::Encoding(Encoding::Unknown))
    }

    /// Rewriting a file in an unknown encoding would lose the bytes that could not be decoded.
    pub fn is_fixable(&self) -> bool {
        !self.has_unknown_encoding() && self.0.iter().any(|entry| entry.issue.is_fixable())
    }

    /// Call this last, because the advice depends on whether `diagnostics` holds other errors.
    pub fn report(&self, harm: Harm, text: &Arc<str>, diagnostics: &mut Vec<Diagnostic>) {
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
            let (code, message) = issue.code_and_message();
            let help = format!("{}\n{advice}", harm(issue));
            let diagnostic = Diagnostic::new(code, message, help);
            diagnostics.push(diagnostic.with_location(text, first.label(label)));
        }
    }
}
