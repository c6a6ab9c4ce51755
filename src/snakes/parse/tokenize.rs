//! Splits a file into tokens and comments, and records every formatting issue on the way.

use std::sync::Arc;

use super::formatting::{FormatIssue, FormatIssues};
use super::number::{is_digits, normalize_number};
use crate::text::{Encoding, Span, chars, escape, lines_with_endings};

/// The most characters of a token that a message quotes.
const MAX_QUOTED_CHARS: usize = 30;

/// The text between two separators. It should be a number.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
    /// The value, or `None` if the token is not a whole number. A number that does not fit is
    /// clamped to `i64::MIN` or `i64::MAX`.
    pub value: Option<i64>,
}

impl Token<'_> {
    /// Returns the text escaped and shortened for use in a message.
    pub fn excerpt(&self) -> String {
        escape::truncate(self.text, MAX_QUOTED_CHARS)
    }
}

/// Returns the span from the first to the last of `tokens`, which must not be empty.
pub fn span_of(tokens: &[Token]) -> Span {
    tokens[0].span.extend_to(tokens[tokens.len() - 1].span)
}

/// A comment or a title line. Its place is kept so that a fixed file can have it in the same place.
#[derive(Debug)]
pub struct Comment<'a> {
    pub text: &'a str,
    /// The number of tokens in the file before this comment.
    pub tokens_before: usize,
    /// True if there are no tokens on the comment's line.
    pub has_own_line: bool,
}

/// A file that has been split into tokens.
#[derive(Debug)]
pub struct TokenizedFile<'a> {
    /// The whole decoded text, for diagnostics to quote.
    pub text: &'a Arc<str>,
    pub tokens: Vec<Token<'a>>,
    pub comments: Vec<Comment<'a>>,
    pub issues: FormatIssues,
    /// True once a number has been read. A line of words counts as a title only before that.
    has_number: bool,
}

impl<'a> TokenizedFile<'a> {
    /// Tokenizes `text`, which was decoded from `encoding` and should have `numbers_per_line`
    /// numbers on each line.
    pub fn new(text: &'a Arc<str>, encoding: Encoding, numbers_per_line: usize) -> Self {
        let mut file = TokenizedFile {
            text,
            tokens: Vec::new(),
            comments: Vec::new(),
            issues: FormatIssues::default(),
            has_number: false,
        };
        if encoding != Encoding::Utf8 {
            file.issues.record(FormatIssue::Encoding(encoding), Span::START);
        }

        for (line, (content, line_ending)) in (1..).zip(lines_with_endings(text)) {
            let first_token = file.tokens.len();
            file.read_line(line, content);

            let row = &file.tokens[first_token..];
            if !row.is_empty() && row.len() != numbers_per_line {
                file.issues.record(FormatIssue::NumbersPerLine, span_of(row));
            }
            if let Some(issue) = line_ending_issue(line_ending) {
                let end_of_line = Span { line, column: content.chars().count() + 1, width: 0 };
                file.issues.record(issue, end_of_line);
            }
        }
        file
    }

    /// Returns the tokens grouped by line. Lines without tokens are left out.
    pub fn rows(&self) -> impl Iterator<Item = &[Token<'a>]> {
        self.tokens.chunk_by(|left, right| left.span.line == right.span.line)
    }

    fn read_line(&mut self, line: usize, content: &'a str) {
        let mut cursor = LineCursor { line, column: 1 };
        let unindented = content.trim_start_matches(chars::is_blank);
        if is_code_fence(unindented) {
            self.issues.record(FormatIssue::CodeFence, cursor.advance(content));
            return;
        }

        let is_title = !self.has_number && starts_with_word(unindented.trim_start_matches('"'));
        let comment_start =
            if is_title { content.len() - unindented.len() } else { find_comment(content) };
        let (data, comment) = content.split_at(comment_start);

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

    /// Reads the tokens in `data`, which is a line without its comment. Returns the separators
    /// that are left after the last token.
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

    /// Records an issue if a run of separators holds anything but spaces, or too many of them.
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

/// The place that the tokenizer has reached within a line.
struct LineCursor {
    line: usize,
    column: usize,
}

impl LineCursor {
    /// Moves past `text` and returns its span.
    fn advance(&mut self, text: &str) -> Span {
        let span = Span { line: self.line, column: self.column, width: text.chars().count() };
        self.column += span.width;
        span
    }
}

/// Parses a plainly written whole number, and clamps it to the range of `i64`.
fn parse_clamped(number: &str) -> i64 {
    number.parse().unwrap_or(if number.starts_with('-') { i64::MIN } else { i64::MAX })
}

fn line_ending_issue(line_ending: &str) -> Option<FormatIssue> {
    match line_ending {
        "\n" => None,
        "\r\n" => Some(FormatIssue::Crlf),
        "\r" => Some(FormatIssue::BareCr),
        _ => Some(FormatIssue::NoFinalNewline),
    }
}

/// Returns true if the line starts with a letter, or with text that could not be decoded.
///
/// Some bytes of such text may be valid UTF-8 by chance, so its first character can be anything
/// outside ASCII.
fn starts_with_word(line: &str) -> bool {
    let is_undecoded = line.contains(char::REPLACEMENT_CHARACTER);
    line.starts_with(|c: char| c.is_alphabetic() || (is_undecoded && !c.is_ascii()))
}

/// Returns the byte offset at which a comment starts, or the length of the line if it has none.
fn find_comment(line: &str) -> usize {
    let hash = line.find('#').unwrap_or(line.len());
    let slashes = line.find("//").unwrap_or(line.len());
    hash.min(slashes)
}

/// Returns true if the line opens or closes a Markdown code block.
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
