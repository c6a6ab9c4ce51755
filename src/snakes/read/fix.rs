//! Rewriting a file into clean form, with every value and every word kept.

use std::sync::Arc;

use super::answer::read_answer;
use super::formatting::Form;
use super::tokenize::{Scan, clean_number};
use crate::snakes::board_file::BoardFile;
use crate::text::decode;

/// The mended input, or `None` if it is clean already or gives no answer.
pub fn fix_board(bytes: &[u8]) -> Option<String> {
    let reading = BoardFile::read(bytes);
    let per_line = matches!(reading.value?, BoardFile::One(_)).then_some(2);
    (!reading.diagnostics.is_empty()).then(|| mend(bytes, per_line))?
}

/// The mended expected output, or `None` if it is clean already or is not a number to each board.
pub fn fix_answer(bytes: &[u8], boards: usize) -> Option<String> {
    (!read_answer(bytes, boards).diagnostics.is_empty()).then(|| mend(bytes, Some(1)))?
}

/// With no count of numbers for each line, they stay on theirs.
fn mend(bytes: &[u8], per_line: Option<usize>) -> Option<String> {
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let mut scan = Scan::new(&text, encoding, per_line.unwrap_or(2));
    if per_line.is_none() {
        scan.forms.forget(Form::Layout);
    }
    if !scan.forms.can_be_mended() {
        return None;
    }

    let mut lines: Vec<String> = Vec::new();
    let mut remarks = scan.remarks.iter().peekable();
    let mut written = 0;
    let rows: Vec<_> =
        per_line.map_or_else(|| scan.rows().collect(), |each| scan.words.chunks(each).collect());
    for row in [&[][..]].into_iter().chain(rows) {
        written += row.len();
        let mut parts =
            row.iter().map(|word| clean_number(word.text)).collect::<Option<Vec<_>>>()?;
        let beside =
            remarks.next_if(|remark| remark.words_before <= written && !remark.alone_on_its_line);
        parts.extend(beside.map(|remark| remark.text.to_owned()));
        if !parts.is_empty() {
            lines.push(parts.join(" "));
        }
        while let Some(below) = remarks.next_if(|remark| remark.words_before <= written) {
            lines.push(below.text.to_owned());
        }
    }
    Some(lines.join("\n") + "\n")
}
