//! Fits text to a terminal of 80 by 24. The real size is not used, so that a report is the same
//! everywhere.

use crate::text::style::{DIM, paint, strip_colors};
use crate::text::words::pluralize;

/// The last row is left for the prompt.
pub const SCREEN_ROWS: usize = 23;
const SCREEN_COLUMNS: usize = 80;

pub fn rows_of(text: &str) -> usize {
    let rows_of_line = |line: &str| line.chars().count().div_ceil(SCREEN_COLUMNS).max(1);
    strip_colors(text).lines().map(rows_of_line).sum()
}

/// Keeps as many of the first `lines` of a list of `count` as fit in `rows`, and takes their rows.
/// A last line counts the others, and gives `advice` on how to see them.
pub fn fit(
    lines: &[String],
    count: usize,
    rows: &mut usize,
    noun: &str,
    advice: &str,
) -> Vec<String> {
    let mut kept = Vec::new();
    for line in lines {
        let is_last = kept.len() + 1 == count;
        if rows_of(line) + usize::from(!is_last) > *rows {
            break;
        }
        *rows -= rows_of(line);
        kept.push(line.clone());
    }
    if kept.len() < count && *rows > 0 {
        *rows -= 1;
        let others = pluralize(count - kept.len(), &format!("more {noun}"));
        kept.push(paint(DIM, format!("… {others}; {advice}")));
    }
    kept
}

/// Drops lines from the middle of the explanation of a failure until it fits in `rows`. Its heading
/// stays, and so does its end, which has the proof and the command that reruns it.
pub fn shorten(text: &str, rows: usize) -> String {
    const KEPT_AT_START: usize = 1;
    const KEPT_AT_END: usize = 3;
    let mut lines: Vec<&str> = text.lines().collect();
    let mut cut = None;
    while rows_of(&lines.join("\n")) + usize::from(cut.is_some()) > rows
        && lines.len() > KEPT_AT_START + KEPT_AT_END
    {
        let position = *cut.insert(lines.len() - KEPT_AT_END - 1);
        lines.remove(position);
    }
    if let Some(position) = cut {
        lines.insert(position, "  … -v shows the rest");
    }
    lines.join("\n")
}
