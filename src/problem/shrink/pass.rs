//! What all passes have in common.

use super::counts::{self, Count};
use super::groups::{self, Groups};
use super::table::{Position, WordTable};

/// A change to a copy of the table. It is applied only when its candidate is about to be tried.
pub type Edit<'a> = Box<dyn Fn(&mut WordTable) + Sync + 'a>;

/// Proposes edits, with the most promising one first.
pub type Pass = for<'a> fn(&'a Analysis<'a>) -> Vec<Edit<'a>>;

/// An input, with the guesses about its format.
pub struct Analysis<'a> {
    pub table: WordTable<'a>,
    /// The number of chunks that a pass divides a list into. A pass that has no lists proposes more
    /// edits as this grows.
    pub parts: usize,
    pub groups: Vec<Groups>,
    pub counts: Vec<Count>,
}

impl<'a> Analysis<'a> {
    pub fn new(text: &'a [u8], parts: usize) -> Analysis<'a> {
        let table = WordTable::parse(text);
        let groups = groups::find(&table);
        let counts = counts::find(&table, groups.first(), 2 * parts + 4);
        Analysis { table, parts, groups, counts }
    }

    /// Returns the candidate that an edit makes.
    pub fn apply(&self, edit: &Edit) -> Vec<u8> {
        let mut table = self.table.clone();
        edit(&mut table);
        table.to_text()
    }

    /// Returns the positions of the numbers that are most likely counts.
    pub fn likely_counts(&self) -> Vec<Position> {
        self.counts.iter().filter(|count| count.is_likely()).map(|count| count.position).collect()
    }
}

/// Checks that a pass proposes `expected` for `text`, with some number of parts.
#[cfg(test)]
#[track_caller]
pub fn assert_proposes(pass: Pass, text: &str, expected: &str) {
    let mut candidates = Vec::new();
    for parts in [2, 4, 8, 16] {
        let input = Analysis::new(text.as_bytes(), parts);
        let texts = pass(&input).into_iter().map(|edit| String::from_utf8(input.apply(&edit)));
        candidates.extend(texts.map(Result::unwrap));
    }
    assert!(candidates.iter().any(|candidate| candidate == expected), "{candidates:?}");
}
