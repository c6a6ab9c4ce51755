//! Slips of form: what each is, and what it does to an ordinary solution.

use std::sync::Arc;

use crate::text::{Code, Encoding, Finding, Span, chars, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    Encoding(Encoding),
    Crlf,
    Cr,
    NoFinalNewline,
    Separator(char),
    ExtraSpace,
    BlankLine,
    /// The wrong count of numbers on a line.
    Layout,
    NumberForm,
    Title,
    Comment,
}

/// Each slip of a file once, with its first place and how often it recurs: a habit such as CRLF
/// is one finding, not one for every line.
#[derive(Debug, Default)]
pub struct Slips(Vec<(Slip, Span, usize)>);

impl Slips {
    pub fn note(&mut self, slip: Slip, span: Span) {
        match self.0.iter_mut().find(|(known, ..)| *known == slip) {
            Some((.., repeats)) => *repeats += 1,
            None => self.0.push((slip, span, 0)),
        }
    }

    pub fn forget(&mut self, slip: Slip) {
        self.0.retain(|(known, ..)| *known != slip);
    }

    /// Whether rewriting the file would improve it and lose nothing.
    pub fn can_be_mended(&self) -> bool {
        let slips = || self.0.iter().map(|(slip, ..)| *slip);
        slips().all(|slip| slip != Slip::Encoding(Encoding::Unknown))
            && slips().any(Slip::is_mendable)
    }

    /// `is_sound` is whether nothing else is wrong with the file.
    pub fn findings(&self, text: &Arc<str>, is_sound: bool) -> Vec<Finding> {
        let mendable = self.can_be_mended();
        let finding = |&(slip, span, repeats): &(Slip, Span, usize)| {
            let (code, message, harm) = slip.describe();
            let cure = match slip {
                Slip::Title | Slip::Comment => "delete it yourself: `--fix` removes no words",
                _ if mendable && is_sound => "`snakejudge check --fix` mends this",
                _ if mendable => "once the errors are gone, `snakejudge check --fix` mends this",
                _ => "save the file as UTF-8, and `snakejudge check --fix` mends the rest",
            };
            let label = match repeats {
                0 => String::new(),
                _ => format!("here and in {}", words::count(repeats, "more place")),
            };
            Finding::new(code, message, format!("{harm}\n{cure}")).at(text, span.label(label))
        };
        self.0.iter().map(finding).collect()
    }
}

impl Slip {
    fn is_mendable(self) -> bool {
        !matches!(self, Slip::Title | Slip::Comment)
    }

    /// The code, the message, and the harm done.
    fn describe(self) -> (Code, String, &'static str) {
        const MISREAD: &str = "most solutions crash on it or silently misread the board";
        const BY_LINE: &str = "solutions that read line by line break on it";
        const SPLIT: &str = "solutions that split a line on single spaces can break on it";
        const EXACT: &str = "solutions cope, but a byte-for-byte comparison does not";
        let (code, message, harm) = match self {
            Slip::Encoding(encoding) => {
                let message = match encoding {
                    Encoding::Utf8 | Encoding::Utf8WithMark => {
                        "the file starts with an invisible byte-order mark (U+FEFF)"
                    }
                    Encoding::Utf16 => "the file is saved as UTF-16",
                    Encoding::Cp949 => "the file is saved as CP949",
                    Encoding::Unknown => "the file holds bytes that are not UTF-8, UTF-16 or CP949",
                };
                (Code::Encoding, message, MISREAD)
            }
            Slip::Crlf => (Code::LineEnding, "the line ends in CRLF", EXACT),
            Slip::Cr => (Code::LineEnding, "the line ends in a bare carriage return (CR)", BY_LINE),
            Slip::NoFinalNewline => (Code::LineEnding, "the last line has no newline", EXACT),
            Slip::Separator(c) => {
                let harm = if c == '\t' { SPLIT } else { MISREAD };
                let look = if chars::is_blank(c) && c != '\t' { "invisible" } else { "stray" };
                return (Code::Spacing, format!("{look} {}", chars::name(c)), harm);
            }
            Slip::ExtraSpace => (Code::Spacing, "extra space", SPLIT),
            Slip::BlankLine => (Code::Spacing, "blank line", BY_LINE),
            Slip::Layout => (Code::Spacing, "the numbers are not two to a line", BY_LINE),
            Slip::NumberForm => (
                Code::NumberForm,
                "the number is not written plainly",
                "some languages refuse it or read another value",
            ),
            Slip::Title => (Code::ExtraText, "title above the numbers", MISREAD),
            Slip::Comment => (Code::ExtraText, "comment", MISREAD),
        };
        (code, message.to_owned(), harm)
    }
}
