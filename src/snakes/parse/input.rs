//! Parses an input file in either of two layouts.
//!
//! The standard layout is a line `N M`, then N ladders and M snakes. HackerRank's starts with the
//! number of boards. Each board is then a list of ladders and a list of snakes, and each list starts
//! with a line that holds its length.

use snakejudge::Board;

use super::board::{DeclaredCount, Header, assemble_board, diagnose_count_mismatch};
use super::fast_path::parse_clean_board;
use super::formatting::FormatIssue;
use super::tokenize::{Row, TokenizedFile, span_of};
use crate::snakes::board_file::BoardFile;
use crate::text::words::pluralize;
use crate::text::{Category, Code, Diagnostic, MAX_DIAGNOSTICS, Parsed, Span, chars, decode};

const MAX_SQUARE_DIGITS: usize = 3;

impl BoardFile {
    /// The value is `None` exactly when one of the diagnostics is in the `Unusable` category.
    pub fn parse(bytes: &[u8]) -> Parsed<Option<BoardFile>> {
        match parse_clean_board(bytes) {
            Some(board) => Parsed::without_diagnostics(Some(BoardFile::Standard(board))),
            None => parse_tokens(&TokenizedFile::new(&decode(bytes))),
        }
    }
}

/// Returns `None` unless the file is a playable board in the standard layout.
pub fn parse_board(bytes: &[u8]) -> Option<Board> {
    let BoardFile::Standard(board) = BoardFile::parse(bytes).value? else { return None };
    Some(board)
}

pub(super) fn parse_tokens(file: &TokenizedFile) -> Parsed<Option<BoardFile>> {
    let mut parsed = parse_standard_layout(file);
    if parsed.value.is_none() {
        parsed = parse_hackerrank_layout(file).unwrap_or(parsed);
    }
    let mut diagnostics = parsed.diagnostics.iter_mut();
    if let Some(error) = diagnostics.find(|found| found.code.category() == Category::Unusable) {
        file.mention_unknown_encoding(error);
    }
    parsed
}

fn parse_standard_layout(file: &TokenizedFile) -> Parsed<Option<BoardFile>> {
    if let Some(diagnostic) = diagnose_empty_or_binary(file) {
        return Parsed::new(None, vec![diagnostic]);
    }

    // One mistake should give one error. A stray word also makes the counts wrong, and both also
    // put the wrong number of tokens on a line, so only the first of these three is reported.
    let header = Header::parse(&file.tokens);
    let mut diagnostics = diagnose_non_numbers(file);
    if header.is_none() && diagnostics.is_empty() {
        diagnostics.push(diagnose_count_mismatch(file));
    }
    let issues = file.issues(diagnostics.is_empty().then_some(2));

    let looks_like_jump =
        |row: &Row| row.len() == 2 && row.iter().all(|token| token.value.is_some());
    let pairs: Vec<Row> = match header {
        Some(_) => file.tokens[2..].chunks(2).collect(),
        // The first line of two numbers is taken to be the header, whatever is above it.
        None => file.rows().filter(looks_like_jump).skip(1).collect(),
    };
    let board = assemble_board(file, header, &pairs, &mut diagnostics);
    issues.report(FormatIssue::harm_in_input, &file.text, &mut diagnostics);
    Parsed::new(board.map(BoardFile::Standard), diagnostics)
}

/// Returns `None` if the file does not seem to be meant for this layout.
fn parse_hackerrank_layout(file: &TokenizedFile) -> Option<Parsed<Option<BoardFile>>> {
    // Every file in this layout starts with two lines of one token each. A file with errors could
    // also be a broken file in the standard layout, so it needs more evidence than that.
    let rows: Vec<Row> = file.rows().collect();
    let [[board_count], [_], third_row, later_rows @ ..] = &rows[..] else { return None };
    let is_clearly_hackerrank = third_row.len() == 2 && later_rows.iter().any(|row| row.len() == 1);
    let fail = |diagnostics| is_clearly_hackerrank.then(|| Parsed::new(None, diagnostics));

    let mut diagnostics = diagnose_non_numbers(file);
    if !diagnostics.is_empty() {
        return fail(diagnostics);
    }
    let listed_boards = match split_boards(file, &rows) {
        Ok(listed_boards) => listed_boards,
        Err(error) => return fail(vec![error]),
    };

    let mut boards = Vec::new();
    let mut all_playable = true;
    for (header, pairs) in listed_boards {
        let mut found = Vec::new();
        match assemble_board(file, Some(header), &pairs, &mut found) {
            Some(board) => boards.push(board),
            None => all_playable = false,
        }
        // The reason why a board cannot be played must be kept, even beyond the limit.
        if diagnostics.len() <= MAX_DIAGNOSTICS || !all_playable {
            // HackerRank's version of the problem allows boards that cannot be won.
            diagnostics.extend(found.into_iter().filter(|error| error.code != Code::Unreachable));
        }
    }
    file.issues(None).report(FormatIssue::harm_in_input, &file.text, &mut diagnostics);

    let message = "the file is in HackerRank's layout";
    let help = "a solution that expects the standard `N M` layout cannot read it\n\
                `snakejudge export` writes each board to its own file in that layout";
    let label = board_count.span.label("the number of boards");
    diagnostics.push(file.error(Code::HackerrankLayout, message, help, label));
    Some(Parsed::new(all_playable.then_some(BoardFile::HackerRank(boards)), diagnostics))
}

/// Divides the lines of a file in HackerRank's layout into the header and the jumps of each board.
fn split_boards<'a>(
    file: &TokenizedFile,
    rows: &[Row<'a>],
) -> Result<Vec<(Header, Vec<Row<'a>>)>, Diagnostic> {
    let help = "HackerRank's layout starts with the number of boards; each board is then N, \
                the N ladders, M and the M snakes, with each count on its own line";
    let error = |message: String, label| file.error(Code::CountMismatch, &message, help, label);
    let parse_count = |row: Row, subject: &str| {
        DeclaredCount::parse(&row[0]).filter(|_| row.len() == 1).ok_or_else(|| {
            let message = format!("expected only the number of {subject} on this line");
            error(message, span_of(row).label(""))
        })
    };

    let board_count = parse_count(rows[0], "boards")?;
    let declared = pluralize(board_count.value, "board");
    let mut remaining = rows[1..].iter().copied();
    let mut boards = Vec::new();
    for number in 1..=board_count.value {
        let mut pairs = Vec::new();
        let mut take_list = |jumps: &str| {
            let subject = format!("{jumps} of board {number}");
            let Some(row) = remaining.next() else {
                let label = board_count.span.label(format!("declares {declared}"));
                return Err(error(format!("the file ends before the {subject}"), label));
            };
            let length = parse_count(row, &subject)?;
            for found in 0..length.value {
                let Some(pair @ [_, _]) = remaining.next() else {
                    let message = format!("board {number} has too few {jumps}: found {found}");
                    let label = length.span.label(format!("declares {}", length.value));
                    return Err(error(message, label));
                };
                pairs.push(pair);
            }
            Ok(length)
        };
        let header = Header { ladders: take_list("ladders")?, snakes: take_list("snakes")? };
        boards.push((header, pairs));
    }

    let Some(extra) = remaining.next() else { return Ok(boards) };
    Err(error(format!("there are extra lines after the {declared}"), span_of(extra).label("")))
}

/// A file that is nothing like a board gets only this diagnostic.
fn diagnose_empty_or_binary(file: &TokenizedFile) -> Option<Diagnostic> {
    if file.tokens.is_empty() {
        let help = "write a line `N M`, then one line `start end` for each of the N ladders \
                    and M snakes";
        let message = if file.comments.is_empty() {
            "the file contains no numbers"
        } else {
            "the file contains no board, only a title or comments"
        };
        return Some(file.error(Code::Empty, message, help, Span::START.label("")));
    }
    let token = file.tokens.iter().find(|token| token.text.contains('\0'))?;
    let help = "it may be binary, UTF-16 or UTF-32; save it as UTF-8 text";
    Some(file.error(Code::NotANumber, "the file contains NUL bytes", help, token.span.label("")))
}

/// Reports each run of tokens on a line that are not numbers. One more than the limit is enough to
/// show that some are left out.
fn diagnose_non_numbers(file: &TokenizedFile) -> Vec<Diagnostic> {
    let diagnose = |run: Row| {
        let message = format!("`{}` is not a whole number", run[0].excerpt());
        file.error(Code::NotANumber, &message, &likely_cause(run[0].text), span_of(run).label(""))
    };
    let runs = file.rows().flat_map(|row| row.split(|token| token.value.is_some()));
    runs.filter(|run| !run.is_empty()).take(MAX_DIAGNOSTICS + 1).map(diagnose).collect()
}

fn likely_cause(token: &str) -> String {
    if let Some(name) = token.chars().find(|&c| chars::is_invisible(c)).map(chars::describe) {
        return format!(
            "it contains an invisible {name}, which solutions cannot read; type it again"
        );
    }
    if token.contains(char::REPLACEMENT_CHARACTER) {
        return "it contains bytes that could not be decoded; type it again".into();
    }

    let corrected = token.replace(['O', 'o'], "0").replace(['l', 'I'], "1");
    if corrected.len() <= MAX_SQUARE_DIGITS && corrected.bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("a letter was typed instead of a digit; did you mean `{corrected}`?");
    }
    "write only whole numbers separated by spaces; a comment must start with `#`".into()
}
