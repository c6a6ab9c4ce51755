//! Splits a file into tokens and comments, and records every formatting issue on the way.

use std::borrow::Cow;
use std::sync::Arc;

use super::formatting::{FormatIssue, FormatIssues};
use crate::text::{Code, Diagnostic, Encoding, Label, Span, chars, escape, lines_with_endings};

/// The distance in Unicode from an ASCII character to its full-width form.
pub const FULL_WIDTH_OFFSET: u32 = 0xfee0;

const UNICODE_MINUS: char = '\u{2212}';

const MAX_QUOTED_CHARS: usize = 30;

/// The text between two separators. It should be a number.
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
    /// A number that does not fit is clamped to `i64::MIN` or `i64::MAX`.
    pub value: Option<i64>,
}

impl Token<'_> {
    pub fn excerpt(&self) -> String {
        escape::truncate(self.text, MAX_QUOTED_CHARS)
    }
}

/// The tokens of one line, or some of them. It is never empty.
pub type Row<'a> = &'a [Token<'a>];

pub fn span_of(tokens: Row) -> Span {
    tokens[0].span.extend_to(tokens[tokens.len() - 1].span)
}

/// A comment or a title line. Its place is kept so that a fixed file can have it in the same place.
pub struct Comment<'a> {
    pub text: &'a str,
    pub tokens_before: usize,
    pub has_own_line: bool,
}

pub struct TokenizedFile<'a> {
    pub text: Arc<str>,
    pub tokens: Vec<Token<'a>>,
    pub comments: Vec<Comment<'a>>,
    issues: FormatIssues,
    /// A line of words counts as a title only before the first number.
    has_number: bool,
}

impl<'a> TokenizedFile<'a> {
    pub fn new((text, encoding): &'a (Cow<str>, Encoding)) -> Self {
        let mut file = TokenizedFile {
            text: Arc::from(&**text),
            tokens: Vec::new(),
            comments: Vec::new(),
            issues: FormatIssues::default(),
            has_number: false,
        };
        if *encoding != Encoding::Utf8 {
            file.issues.record(FormatIssue::Encoding(*encoding), Span::START);
        }

        for (line, (content, line_ending)) in (1..).zip(lines_with_endings(text)) {
            file.read_line(line, content);
            let issue = match line_ending {
                "\n" => continue,
                "\r\n" => FormatIssue::Crlf,
                "\r" => FormatIssue::BareCr,
                _ => FormatIssue::NoFinalNewline,
            };
            file.issues.record(issue, Span { line, column: content.chars().count() + 1, width: 0 });
        }
        file
    }

    /// Lines without tokens are left out.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.tokens.chunk_by(|left, right| left.span.line == right.span.line)
    }

    /// If `numbers_per_line` is `None`, a line may have any length.
    pub fn issues(&self, numbers_per_line: Option<usize>) -> FormatIssues {
        let mut issues = self.issues.clone();
        for row in self.rows().filter(|row| numbers_per_line.is_some_and(|n| row.len() != n)) {
            issues.record(FormatIssue::NumbersPerLine, span_of(row));
        }
        issues
    }

    pub fn error(&self, code: Code, message: &str, help: &str, label: Label) -> Diagnostic {
        Diagnostic::new(code, message, help).with_location(&self.text, label)
    }

    /// Numbers in a legacy encoding, such as full-width digits in CP949, are read as a word or a
    /// title. Only `check` shows the diagnostic about the encoding, so an error must name this cause.
    pub fn mention_unknown_encoding(&self, error: &mut Diagnostic) {
        if self.issues.has_unknown_encoding() {
            error.message += " (the file is not valid UTF-8)";
            error.help += "\nonly ASCII can be read in other encodings; save the file as UTF-8";
        }
    }

    fn read_line(&mut self, line: usize, content: &'a str) {
        let mut cursor = LineCursor { line, column: 1 };
        let unindented = content.trim_start_matches(chars::is_blank);
        if is_code_fence(unindented) {
            self.issues.record(FormatIssue::CodeFence, cursor.advance(content));
            return;
        }

        let is_title = !self.has_number && starts_with_word(unindented.trim_start_matches('"'));
        let comment_start = if is_title {
            Some(content.len() - unindented.len())
        } else {
            ["#", "//"].iter().filter_map(|marker| content.find(marker)).min()
        };
        let (data, comment) = content.split_at(comment_start.unwrap_or(content.len()));

        let first_token = self.tokens.len();
        let trailing_gap = self.read_tokens(data, &mut cursor);
        let trailing_span = cursor.advance(trailing_gap);
        let has_tokens = self.tokens.len() > first_token;

        if !comment.is_empty() {
            // Any number of spaces may come before a comment.
            self.check_gap(trailing_gap, trailing_span, usize::MAX);
            let issue = if is_title { FormatIssue::Title } else { FormatIssue::Comment };
            self.issues.record(issue, cursor.advance(comment));
            self.comments.push(Comment {
                text: comment.trim_end(),
                tokens_before: self.tokens.len(),
                has_own_line: !has_tokens,
            });
        } else if has_tokens {
            self.check_gap(trailing_gap, trailing_span, 0);
        } else {
            self.issues.record(FormatIssue::BlankLine, trailing_span);
        }
    }

    /// `data` is a line without its comment. The result is the separators after its last token.
    fn read_tokens(&mut self, data: &'a str, cursor: &mut LineCursor) -> &'a str {
        let is_csv = has_quoted_fields(data);
        let is_separator = |c| chars::is_separator(c) || (is_csv && c == '"');

        let mut rest = data;
        let mut spaces_allowed = 0;
        while let Some(token_start) = rest.find(|c| !is_separator(c)) {
            let (gap, after_gap) = rest.split_at(token_start);
            let token_length = after_gap.find(is_separator).unwrap_or(after_gap.len());
            let (token, after_token) = after_gap.split_at(token_length);

            self.check_gap(gap, cursor.advance(gap), spaces_allowed);
            self.push_token(token, cursor.advance(token));
            rest = after_token;
            spaces_allowed = 1;
        }
        rest
    }

    fn check_gap(&mut self, gap: &str, span: Span, spaces_allowed: usize) {
        if let Some((offset, separator)) = gap.chars().enumerate().find(|&(_, c)| c != ' ') {
            let separator_span = Span { column: span.column + offset, width: 1, ..span };
            self.issues.record(FormatIssue::Separator(separator), separator_span);
        } else if gap.len() > spaces_allowed {
            self.issues.record(FormatIssue::ExtraSpace, span);
        }
    }

    fn push_token(&mut self, text: &'a str, span: Span) {
        let value = if is_digits(text) && !text.starts_with('0') {
            Some(parse_clamped(text))
        } else if let Some(normalized) = normalize_number(text) {
            if normalized != text {
                self.issues.record(FormatIssue::NumberSpelling, span);
            }
            Some(parse_clamped(&normalized))
        } else {
            None
        };
        self.has_number |= value.is_some();
        self.tokens.push(Token { text, span, value });
    }
}

struct LineCursor {
    line: usize,
    column: usize,
}

impl LineCursor {
    fn advance(&mut self, text: &str) -> Span {
        let span = Span { line: self.line, column: self.column, width: text.chars().count() };
        self.column += span.width;
        span
    }
}

fn parse_clamped(number: &str) -> i64 {
    number.parse().unwrap_or(if number.starts_with('-') { i64::MIN } else { i64::MAX })
}

/// Spreadsheets and East Asian input methods write 7 as `07`, `+7`, `7.0`, `7.0E+00` or `７`. The
/// digits are handled as text, so a number of any length keeps its exact value.
pub fn normalize_number(text: &str) -> Option<String> {
    let text: String = text.chars().map(to_ascii).collect();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    if !is_digits(integer) || !is_digits(fraction) {
        return None;
    }
    let exponent: i8 = exponent.parse().ok()?;

    // Apply the exponent by moving the decimal point, with enough zeros for it to move into.
    let padding = "0".repeat(exponent.max(0) as usize);
    let digits = [integer, fraction, &padding].concat();
    let (integer, fraction) = digits.split_at(integer.len().saturating_add_signed(exponent.into()));
    if fraction.bytes().any(|digit| digit != b'0') {
        return None;
    }

    Some(match integer.trim_start_matches('0') {
        "" => "0".to_owned(),
        digits if text.starts_with('-') => format!("-{digits}"),
        digits => digits.to_owned(),
    })
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn to_ascii(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - FULL_WIDTH_OFFSET) as u8),
        UNICODE_MINUS => '-',
        _ => character,
    }
}

/// Text that could not be decoded counts as a word. Some of its bytes may be valid UTF-8 by chance,
/// so its first character can be anything outside ASCII.
fn starts_with_word(line: &str) -> bool {
    let is_undecoded = line.contains(char::REPLACEMENT_CHARACTER);
    line.starts_with(|c: char| c.is_alphabetic() || (is_undecoded && !c.is_ascii()))
}

fn is_code_fence(line: &str) -> bool {
    let language = line.trim_start_matches(['`', '~']);
    (line.starts_with("```") || line.starts_with("~~~"))
        && language.trim().chars().all(|c| c.is_alphabetic() || c == '+')
}

/// Returns true if the line has double quotes and each pair encloses a whole field, as in CSV.
fn has_quoted_fields(line: &str) -> bool {
    if !line.contains('"') {
        return false;
    }
    let parts: Vec<&str> = line.split('"').collect();
    let quote_count = parts.len() - 1;
    if !quote_count.is_multiple_of(2) {
        return false;
    }

    // The parts at even indices are outside the quotes. Each must have a separator next to every
    // quote, unless that quote is at the very start or end of the line.
    parts.iter().enumerate().step_by(2).all(|(index, part)| {
        let is_first = index == 0;
        let is_last = index == quote_count;
        if part.is_empty() {
            return is_first || is_last;
        }
        (is_first || part.starts_with(chars::is_separator))
            && (is_last || part.ends_with(chars::is_separator))
    })
}
