//! Text to words with places, noting each way in which it strays from the clean form.

use std::sync::Arc;

use super::form::{Form, Forms};
use crate::text::{Encoding, Span, chars, lines};

/// What stands between two separators.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
    /// `None` if it is no number. One too large for the type stays at its nearest bound.
    pub value: Option<i64>,
}

/// A title line or a comment.
#[derive(Debug)]
pub struct Remark<'a> {
    pub text: &'a str,
    pub words_before: usize,
    pub alone_on_its_line: bool,
}

#[derive(Debug)]
pub struct Scan<'a> {
    pub text: &'a Arc<str>,
    pub words: Vec<Word<'a>>,
    pub remarks: Vec<Remark<'a>>,
    pub forms: Forms,
    seen_a_number: bool,
}

impl<'a> Scan<'a> {
    /// Scans a file whose clean form has `per_line` numbers on each line.
    pub fn new(text: &'a Arc<str>, encoding: Encoding, per_line: usize) -> Scan<'a> {
        let (words, remarks, forms) = Default::default();
        let mut scan = Scan { text, words, remarks, forms, seen_a_number: false };
        if encoding != Encoding::Utf8 {
            scan.forms.note(Form::Encoding(encoding), Span::START);
        }
        for (line, (content, ending)) in (1..).zip(lines(text)) {
            let words_before = scan.words.len();
            scan.line(line, content);
            if let [first, .., last] | [first @ last] = &scan.words[words_before..]
                && scan.words.len() - words_before != per_line
            {
                scan.forms.note(Form::Layout, first.span.through(last.span));
            }
            let form = match ending {
                "\n" => continue,
                "\r\n" => Form::Crlf,
                "\r" => Form::Cr,
                _ => Form::NoFinalNewline,
            };
            scan.forms.note(form, Span { line, column: content.chars().count() + 1, width: 0 });
        }
        scan
    }

    /// The words, a line at a time.
    pub fn rows(&self) -> impl Iterator<Item = &[Word<'a>]> {
        self.words.chunk_by(|a, b| a.span.line == b.span.line)
    }

    fn line(&mut self, line: usize, content: &'a str) {
        let indented = content.trim_start_matches(chars::is_blank);
        let (form, remark_at) = if !self.seen_a_number && indented.starts_with(char::is_alphabetic)
        {
            (Form::Title, Some(content.len() - indented.len()))
        } else {
            (Form::Comment, content.find('#').into_iter().chain(content.find("//")).min())
        };
        let (mut rest, remark) = content.split_at(remark_at.unwrap_or(content.len()));

        let words_before = self.words.len();
        let mut column = 1;
        let mut take = |text: &str| {
            let span = Span { line, column, width: text.chars().count() };
            column += span.width;
            span
        };
        loop {
            let (gap, after) =
                rest.split_at(rest.find(|c| !chars::is_separator(c)).unwrap_or(rest.len()));
            let word;
            (word, rest) = after.split_at(after.find(chars::is_separator).unwrap_or(after.len()));
            let first = self.words.len() == words_before;
            let gap_span = take(gap);
            if word.is_empty() {
                match (first, remark.is_empty()) {
                    (true, true) => self.forms.note(Form::BlankLine, gap_span),
                    (false, true) => self.gap(gap, gap_span, 0),
                    (_, false) => self.gap(gap, gap_span, usize::MAX),
                }
                break;
            }
            self.gap(gap, gap_span, usize::from(!first));
            self.word(word, take(word));
        }

        if !remark.is_empty() {
            self.forms.note(form, take(remark));
            self.remarks.push(Remark {
                text: remark.trim_end(),
                words_before: self.words.len(),
                alone_on_its_line: self.words.len() == words_before,
            });
        }
    }

    fn gap(&mut self, gap: &str, span: Span, spaces_allowed: usize) {
        if let Some((offset, odd)) = gap.chars().enumerate().find(|&(_, c)| c != ' ') {
            self.forms.note(
                Form::Separator(odd),
                Span { column: span.column + offset, width: 1, ..span },
            );
        } else if gap.len() > spaces_allowed {
            self.forms.note(Form::ExtraSpace, span);
        }
    }

    fn word(&mut self, text: &'a str, span: Span) {
        let plain = text.bytes().all(|b| b.is_ascii_digit()) && !text.starts_with('0');
        let value = if plain {
            Some(text.parse().unwrap_or(i64::MAX))
        } else {
            clean_number(text).map(|clean| {
                if clean != text {
                    self.forms.note(Form::Number, span);
                }
                clean.parse().unwrap_or(if clean.starts_with('-') { i64::MIN } else { i64::MAX })
            })
        };
        self.seen_a_number |= value.is_some();
        self.words.push(Word { text, span, value });
    }
}

/// The clean spelling of a whole number written as `07`, `+7`, `7.0` or in full-width digits.
pub fn clean_number(word: &str) -> Option<String> {
    let narrow = |c| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        '\u{2212}' => '-',
        _ => c,
    };
    let word: String = word.chars().map(narrow).collect();
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(&word);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let made_of =
        |part: &str, last| !part.is_empty() && part.bytes().all(|b| (b'0'..=last).contains(&b));
    (made_of(whole, b'9') && made_of(fraction, b'0')).then(|| match whole.trim_start_matches('0') {
        "" => "0".to_owned(),
        digits if word.starts_with('-') => format!("-{digits}"),
        digits => digits.to_owned(),
    })
}
