//! Text to words with places, noting each way in which it strays from the clean form.

use std::sync::Arc;

use super::formatting::{Form, Forms};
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
        for (line, (content, line_ending)) in (1..).zip(lines(text)) {
            let words_before = scan.words.len();
            scan.line(line, content);
            if let [first, .., last] | [first @ last] = &scan.words[words_before..]
                && scan.words.len() - words_before != per_line
            {
                scan.forms.note(Form::Layout, first.span.through(last.span));
            }
            let form = match line_ending {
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
        if is_a_fence(indented) {
            return self
                .forms
                .note(Form::Fence, Span { line, column: 1, width: content.chars().count() });
        }
        let is_a_title = indented.trim_start_matches('"').starts_with(char::is_alphabetic);
        let (form, remark_at) = if !self.seen_a_number && is_a_title {
            (Form::Title, Some(content.len() - indented.len()))
        } else {
            (Form::Comment, content.find('#').into_iter().chain(content.find("//")).min())
        };
        let (mut rest, remark) = content.split_at(remark_at.unwrap_or(content.len()));

        let is_quoted = has_quoted_fields(rest);
        let is_separator = |c| chars::is_separator(c) || (is_quoted && c == '"');
        let words_before = self.words.len();
        let mut column = 1;
        let mut take = |text: &str| {
            let span = Span { line, column, width: text.chars().count() };
            column += span.width;
            span
        };
        loop {
            let (gap, after) = rest.split_at(rest.find(|c| !is_separator(c)).unwrap_or(rest.len()));
            let word;
            (word, rest) = after.split_at(after.find(is_separator).unwrap_or(after.len()));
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

/// Whether the line opens or closes a block of code in Markdown.
fn is_a_fence(line: &str) -> bool {
    let label = line.trim_start_matches(['`', '~']);
    (line.starts_with("```") || line.starts_with("~~~"))
        && label.trim().chars().all(|c| c.is_alphabetic() || c == '+')
}

/// Whether each double quote of the line opens or closes a whole field, as in CSV.
fn has_quoted_fields(line: &str) -> bool {
    let parts: Vec<&str> =
        if line.contains('"') { line.split('"').collect() } else { return false };
    let is_outside = |(index, part): (usize, &&str)| {
        (index == 0
            || part.starts_with(chars::is_separator)
            || (part.is_empty() && index + 1 == parts.len()))
            && (index + 1 == parts.len()
                || part.ends_with(chars::is_separator)
                || (part.is_empty() && index == 0))
    };
    parts.len() % 2 == 1 && parts.iter().enumerate().step_by(2).all(is_outside)
}

/// The clean spelling of a whole number written as `07`, `+7`, `7.0`, `7.0E+00` or in full-width digits.
pub fn clean_number(word: &str) -> Option<String> {
    let narrow = |c| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        '\u{2212}' => '-',
        _ => c,
    };
    let word: String = word.chars().map(narrow).collect();
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(&word);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let exponent =
        exponent.parse::<i8>().ok().filter(|_| is_digits(whole) && is_digits(fraction))?;
    let point = whole.len().saturating_add_signed(exponent.into());
    let digits = [whole, fraction, &"0".repeat(exponent.max(0) as usize)].concat();
    let (whole, fraction) = digits.split_at(point);
    fraction.bytes().all(|digit| digit == b'0').then(|| match whole.trim_start_matches('0') {
        "" => "0".to_owned(),
        digits if word.starts_with('-') => format!("-{digits}"),
        digits => digits.to_owned(),
    })
}
