//! The forms that are not the clean one: what each is, and what it does to an ordinary solution.

use std::sync::Arc;

use crate::text::{Code, Diagnostic, Encoding, Span, chars, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Encoding(Encoding),
    Crlf,
    Cr,
    NoFinalNewline,
    Separator(char),
    ExtraSpace,
    BlankLine,
    /// The wrong count of numbers on a line.
    Layout,
    Number,
    Fence,
    Title,
    Comment,
}

/// Each form of a file once, with its first place and how often it recurs: a habit such as CRLF
/// is one finding, not one for every line.
#[derive(Debug, Default)]
pub struct Forms(Vec<(Form, Span, usize)>);

impl Forms {
    pub fn note(&mut self, form: Form, span: Span) {
        match self.0.iter_mut().find(|(known, ..)| *known == form) {
            Some((.., repeats)) => *repeats += 1,
            None => self.0.push((form, span, 0)),
        }
    }

    pub fn forget(&mut self, form: Form) {
        self.0.retain(|(known, ..)| *known != form);
    }

    /// Whether rewriting the file would improve it and lose nothing.
    pub fn can_be_mended(&self) -> bool {
        let forms = || self.0.iter().map(|(form, ..)| *form);
        forms().all(|form| form != Form::Encoding(Encoding::Unknown))
            && forms().any(Form::is_mendable)
    }

    /// `is_sound` is whether nothing else is wrong with the file.
    pub fn diagnostics(&self, text: &Arc<str>, is_sound: bool) -> Vec<Diagnostic> {
        let mendable = self.can_be_mended();
        let diagnostic = |&(form, span, repeats): &(Form, Span, usize)| {
            let (code, message, harm) = form.describe();
            let advice = match form {
                Form::Title | Form::Comment => "delete it yourself: `--fix` removes no words",
                _ if mendable && is_sound => "`snakejudge check --fix` mends this",
                _ if mendable => "once the errors are gone, `snakejudge check --fix` mends this",
                _ => "save the file as UTF-8, and `snakejudge check --fix` mends the rest",
            };
            let label = match repeats {
                0 => String::new(),
                _ => format!("here and in {}", words::count(repeats, "more place")),
            };
            Diagnostic::new(code, message, format!("{harm}\n{advice}")).at(text, span.label(label))
        };
        self.0.iter().map(diagnostic).collect()
    }
}

impl Form {
    fn is_mendable(self) -> bool {
        !matches!(self, Form::Title | Form::Comment)
    }

    /// The code, the message, and the harm done.
    fn describe(self) -> (Code, String, &'static str) {
        const MISREAD: &str = "most solutions crash on it or silently misread the board";
        const BY_LINE: &str = "solutions that read line by line break on it";
        const SPLIT: &str = "solutions that split a line on single spaces can break on it";
        const EXACT: &str = "solutions cope, but a byte-for-byte comparison does not";
        let (code, message, harm) = match self {
            Form::Encoding(encoding) => (Code::Encoding, encoding.complaint(), MISREAD),
            Form::Crlf => (Code::LineEnding, "the line ends in CRLF", EXACT),
            Form::Cr => (Code::LineEnding, "the line ends in a bare carriage return (CR)", BY_LINE),
            Form::NoFinalNewline => (Code::LineEnding, "the last line has no newline", EXACT),
            Form::Separator(c) => {
                let harm = if c == '\t' { SPLIT } else { MISREAD };
                let look = if chars::is_blank(c) && c != '\t' { "invisible" } else { "stray" };
                return (Code::Spacing, format!("{look} {}", chars::name(c)), harm);
            }
            Form::ExtraSpace => (Code::Spacing, "extra space", SPLIT),
            Form::BlankLine => (Code::Spacing, "blank line", BY_LINE),
            Form::Layout => (Code::Spacing, "the numbers are not two to a line", BY_LINE),
            Form::Number => (
                Code::NumberForm,
                "the number is not written plainly",
                "some languages refuse it or read another value",
            ),
            Form::Fence => (Code::ExtraText, "Markdown fence around the numbers", MISREAD),
            Form::Title => (Code::ExtraText, "title above the numbers", MISREAD),
            Form::Comment => (Code::ExtraText, "comment", MISREAD),
        };
        (code, message.to_owned(), harm)
    }
}
