//! Parses the header `N M` of a board, and explains why it does not match the rest of the file.

use snakejudge::{Board, Square};

use super::tokenize::{Token, TokenizedFile, span_of};
use crate::text::words::pluralize;
use crate::text::{Code, Diagnostic, Span, chars, escape, lines_with_endings};

const HEADER_HELP: &str = "the first line must be `N M`: the numbers of ladders and snakes";

const MAX_QUOTED_COUNT_CHARS: usize = 20;

#[derive(Clone, Copy)]
pub struct DeclaredCount {
    pub value: usize,
    pub span: Span,
}

impl DeclaredCount {
    pub fn parse(token: &Token) -> Option<DeclaredCount> {
        let value = usize::try_from(token.value?).ok()?;
        Some(DeclaredCount { value, span: token.span })
    }
}

#[derive(Clone, Copy)]
pub struct Header {
    pub ladders: DeclaredCount,
    pub snakes: DeclaredCount,
}

impl Header {
    /// The tokens after the two counts must be exactly two for each declared jump.
    pub fn parse(tokens: &[Token]) -> Option<Header> {
        let [first, second, body @ ..] = tokens else { return None };
        let ladders = DeclaredCount::parse(first)?;
        let snakes = DeclaredCount::parse(second)?;

        let jump_count = ladders.value.checked_add(snakes.value)?;
        let matches_body = body.len().is_multiple_of(2) && body.len() / 2 == jump_count;
        matches_body.then_some(Header { ladders, snakes })
    }
}

/// Explains why [`Header::parse`] rejected a file that has numbers and nothing else.
pub fn diagnose_count_mismatch(file: &TokenizedFile) -> Diagnostic {
    let error = |message, help: &str, span: Span| {
        file.error(Code::CountMismatch, message, help, span.label(""))
    };
    let [ladders, snakes, body @ ..] = &file.tokens[..] else {
        return error("the file contains only one number", HEADER_HELP, file.tokens[0].span);
    };
    if let Some(negative) = [ladders, snakes].iter().find(|token| token.value < Some(0)) {
        return error("a count cannot be negative", HEADER_HELP, negative.span);
    }

    let quote = |count: &Token| escape::truncate(count.text, MAX_QUOTED_COUNT_CHARS);
    let declaration = format!("declares {} + {} jumps", quote(ladders), quote(snakes));
    let header_label = ladders.span.extend_to(snakes.span).label(declaration);

    // If most lines hold two numbers, then a line that does not is the likely mistake.
    let pair_count = file.rows().filter(|row| row.len() == 2).count();
    let is_mostly_pairs = 2 * pair_count >= file.rows().count();
    let Some(row) = file.rows().find(|row| is_mostly_pairs && row.len() != 2) else {
        let counts = [ladders, snakes].map(|count| count.value.unwrap_or(0));
        return diagnose_body_length(file, counts, body).with_secondary_labels([header_label]);
    };

    let span = span_of(row);
    let message = format!("this line has {} instead of 2", pluralize(row.len(), "number"));
    if let Some(name) = find_zero_width_char(&file.text, span).map(chars::describe) {
        let help = format!("an invisible {name} splits a number here; type the line again");
        error(&message, &help, span)
    } else if span.line == ladders.span.line {
        error(&message, HEADER_HELP, span)
    } else {
        let help = "write each ladder or snake as two numbers: its start and its end";
        error(&message, help, span).with_secondary_labels([header_label])
    }
}

/// Reports that the tokens after the header are more or fewer than its counts say.
fn diagnose_body_length(file: &TokenizedFile, counts: [i64; 2], body: &[Token]) -> Diagnostic {
    let body_size = if body.len().is_multiple_of(2) {
        pluralize(body.len() / 2, "jump")
    } else {
        pluralize(body.len(), "more number")
    };
    let message =
        format!("the first line does not match the rest of the file, which has {body_size}");
    let error = |help: String, label| file.error(Code::CountMismatch, &message, &help, label);

    let ladders = body.chunks_exact(2).filter(|pair| pair[0].value < pair[1].value).count();
    let alternative = match (ladders, body.len() / 2 - ladders) {
        (0, _) | (_, 0) => String::new(),
        (ladders, snakes) => format!(", or change the first line to `{ladders} {snakes}`"),
    };

    let expected_length = counts[0].saturating_add(counts[1]).saturating_mul(2);
    if let Some(extra) = usize::try_from(expected_length).ok().and_then(|index| body.get(index)) {
        let label = extra.span.label("the extra numbers start here");
        return error(format!("delete the extra numbers{alternative}"), label);
    }

    // Two numbers that could be squares, but are too large for counts, are probably a jump.
    let jump_like = Board::MAX_PER_KIND as i64 + 1..=Square::GOAL.get().into();
    let help = if jump_like.contains(&counts[0].max(counts[1])) {
        format!("{HEADER_HELP}; add that line if it is missing")
    } else {
        format!("add the missing numbers{alternative}")
    };
    let last = file.tokens[file.tokens.len() - 1].span;
    let end_of_file = Span { column: last.column + last.width, width: 0, ..last };
    error(help, end_of_file.label("the file ends here"))
}

/// Such a character can split what looks like one number into two.
fn find_zero_width_char(text: &str, span: Span) -> Option<char> {
    let (line, _) = lines_with_endings(text).nth(span.line - 1)?;
    line.chars().skip(span.column - 1).take(span.width).find(|&c| chars::is_zero_width(c))
}
