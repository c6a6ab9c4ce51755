//! Rewriting a file into clean form, with every value and every word kept.

use std::sync::Arc;

use super::answer::read_answer;
use super::board::read_board;
use super::scan::{Scan, clean_number};
use crate::text::decode;

/// The mended input, or `None` if it is clean already or gives no answer.
pub fn mend_board(bytes: &[u8]) -> Option<String> {
    let reading = read_board(bytes);
    (reading.value.is_some() && !reading.findings.is_empty()).then(|| mend(bytes, 2))?
}

/// The mended expected output, or `None` if it is clean already or is no number.
pub fn mend_answer(bytes: &[u8]) -> Option<String> {
    (!read_answer(bytes).findings.is_empty()).then(|| mend(bytes, 1))?
}

fn mend(bytes: &[u8], per_line: usize) -> Option<String> {
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let scan = Scan::new(&text, encoding, per_line);
    if !scan.forms.can_be_mended() {
        return None;
    }

    let mut lines: Vec<String> = Vec::new();
    let mut remarks = scan.remarks.iter().peekable();
    let mut written = 0;
    for row in [&[][..]].into_iter().chain(scan.words.chunks(per_line)) {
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
