//! Parses the header `N M` of a board, and explains why it does not match the rest of the file.

use snakejudge::{Board, Square};

use super::tokenize::{Token, TokenizedFile, span_of};
use crate::text::words::pluralize;
use crate::text::{Code, Diagnostic, Label, Span, chars, escape, lines_with_endings};

const HEADER_HELP: &str = "the first line must be `N M`: the numbers of ladders and snakes";

/// The most characters of each count that a label quotes.
const MAX_QUOTED_COUNT_CHARS: usize = 20;

/// A count that a file declares, and where it is written.
#[derive(Clone, Copy)]
pub struct DeclaredCount {
    pub value: usize,
    pub span: Span,
}

impl DeclaredCount {
    /// Returns `None` if the token is negative or is not a number.
    fn parse(token: &Token) -> Option<DeclaredCount> {
        let value = usize::try_from(token.value?).ok()?;
        Some(DeclaredCount { value, span: token.span })
    }
}

/// The numbers of ladders and snakes that a file declares for a board.
#[derive(Clone, Copy)]
pub struct Header {
    pub ladders: DeclaredCount,
    pub snakes: DeclaredCount,
}

impl Header {
    /// Parses the first two tokens of a file. Returns `None` unless they are counts and the
    /// remaining tokens are exactly two for each declared jump.
    pub fn parse(tokens: &[Token]) -> Option<Header> {
        let [first, second, body @ ..] = tokens else { return None };
        let ladders = DeclaredCount::parse(first)?;
        let snakes = DeclaredCount::parse(second)?;

        let jump_count = ladders.value.checked_add(snakes.value)?;
        let matches_body = body.len().is_multiple_of(2) && body.len() / 2 == jump_count;
        matches_body.then_some(Header { ladders, snakes })
    }

    /// Returns the span of both counts, or `None` if they are on different lines.
    pub fn span(self) -> Option<Span> {
        let is_one_line = self.ladders.span.line == self.snakes.span.line;
        is_one_line.then(|| self.ladders.span.extend_to(self.snakes.span))
    }
}

/// Explains why [`Header::parse`] rejected a file. The file must have at least one token, and all
/// its tokens must be numbers.
pub fn diagnose_count_mismatch(file: &TokenizedFile) -> Diagnostic {
    let [ladders, snakes, body @ ..] = &file.tokens[..] else {
        let label = file.tokens[0].span.label("");
        return count_mismatch(file, "the file contains only one number", HEADER_HELP, label);
    };
    if let Some(negative) = [ladders, snakes].iter().find(|token| token.value < Some(0)) {
        let label = negative.span.label("");
        return count_mismatch(file, "a count cannot be negative", HEADER_HELP, label);
    }

    let header_label = ladders.span.extend_to(snakes.span).label(format!(
        "declares {} + {} jumps",
        escape::truncate(ladders.text, MAX_QUOTED_COUNT_CHARS),
        escape::truncate(snakes.text, MAX_QUOTED_COUNT_CHARS)
    ));

    // If most lines hold two numbers, then a line that does not is the likely mistake.
    let pair_count = file.rows().filter(|row| row.len() == 2).count();
    let is_mostly_pairs = 2 * pair_count >= file.rows().count();
    if is_mostly_pairs && let Some(row) = file.rows().find(|row| row.len() != 2) {
        return diagnose_line_length(file, row, header_label);
    }

    let ladder_count = ladders.value.unwrap_or(0);
    let snake_count = snakes.value.unwrap_or(0);
    diagnose_body_length(file, ladder_count, snake_count, body)
        .with_secondary_labels([header_label])
}

/// Reports a line that does not hold exactly two numbers.
fn diagnose_line_length(file: &TokenizedFile, row: &[Token], header_label: Label) -> Diagnostic {
    let span = span_of(row);
    let message = format!("this line has {} instead of 2", pluralize(row.len(), "number"));
    let with_help = |help: &str| count_mismatch(file, &message, help, span.label(""));

    if let Some(invisible) = find_zero_width_char(file.text, span) {
        let name = chars::describe(invisible);
        with_help(&format!("an invisible {name} splits a number here; type the line again"))
    } else if span.line == header_label.span.line {
        with_help(HEADER_HELP)
    } else {
        with_help("write each ladder or snake as two numbers: its start and its end")
            .with_secondary_labels([header_label])
    }
}

/// Reports that `body`, the tokens after the header, is longer or shorter than the header says.
fn diagnose_body_length(
    file: &TokenizedFile,
    ladder_count: i64,
    snake_count: i64,
    body: &[Token],
) -> Diagnostic {
    let body_size = if body.len().is_multiple_of(2) {
        pluralize(body.len() / 2, "jump")
    } else {
        pluralize(body.len(), "more number")
    };
    let message =
        format!("the first line does not match the rest of the file, which has {body_size}");
    let alternative = suggest_header(body);

    let expected_length = ladder_count.saturating_add(snake_count).saturating_mul(2);
    let first_extra = usize::try_from(expected_length).ok().and_then(|index| body.get(index));
    if let Some(extra) = first_extra {
        let help = format!("delete the extra numbers{alternative}");
        return count_mismatch(
            file,
            &message,
            &help,
            extra.span.label("the extra numbers start here"),
        );
    }

    // Two numbers that could be squares, but are too large for counts, are probably a jump.
    let larger_count = ladder_count.max(snake_count);
    let looks_like_jump =
        larger_count > Board::MAX_PER_KIND as i64 && larger_count <= i64::from(Square::GOAL.get());
    let help = if looks_like_jump {
        format!("{HEADER_HELP}; add that line if it is missing")
    } else {
        format!("add the missing numbers{alternative}")
    };
    let last = file.tokens[file.tokens.len() - 1].span;
    let end_of_file = Span { column: last.column + last.width, width: 0, ..last };
    count_mismatch(file, &message, &help, end_of_file.label("the file ends here"))
}

/// Returns a clause that suggests a header to match the jumps in `body`. It is empty if that
/// header would have no ladders or no snakes.
fn suggest_header(body: &[Token]) -> String {
    let ladders = body.chunks_exact(2).filter(|pair| pair[0].value < pair[1].value).count();
    let snakes = body.len() / 2 - ladders;
    if ladders == 0 || snakes == 0 {
        String::new()
    } else {
        format!(", or change the first line to `{ladders} {snakes}`")
    }
}

/// Finds a zero-width character within `span`. It can split what looks like one number into two.
fn find_zero_width_char(text: &str, span: Span) -> Option<char> {
    let (line, _) = lines_with_endings(text).nth(span.line - 1)?;
    line.chars().skip(span.column - 1).take(span.width).find(|&c| chars::is_zero_width(c))
}

fn count_mismatch(file: &TokenizedFile, message: &str, help: &str, label: Label) -> Diagnostic {
    Diagnostic::new(Code::CountMismatch, message, help).with_location(file.text, label)
}
