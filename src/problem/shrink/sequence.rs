//! Defines [`Sequence`], a list of items in a table, and divides lists into chunks.

use std::ops::Range;

use super::table::{Position, WordTable};

/// In a list of at most this many items, short chunks are tried at every offset.
const MAX_SLIDING_LENGTH: usize = 40;

/// What the items of a sequence are made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Lines,
    /// The words of this line.
    Words(usize),
    /// The bytes of this word.
    Letters(Position),
}

/// A list of items that a count may describe.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequence {
    pub unit: Unit,
    /// The lines, words or bytes that the list covers.
    pub span: Range<usize>,
    /// The number of units in one item.
    pub stride: usize,
    /// The index of the first item that is present. It is 1 for a list such as the parents of all
    /// vertices but the root.
    pub first_item: usize,
}

impl Sequence {
    /// Returns the sequence of `count` items that covers `span`, if the two fit each other.
    pub fn fitting(unit: Unit, span: Range<usize>, count: usize) -> Option<Sequence> {
        let length = span.len();
        let plain = Sequence { unit, span, stride: 1, first_item: 0 };
        if length == 0 {
            None
        } else if length == count || length == count + 1 {
            Some(plain)
        } else if length + 1 == count {
            Some(Sequence { first_item: 1, ..plain })
        } else {
            (length == 2 * count).then_some(Sequence { stride: 2, ..plain })
        }
    }

    /// Returns the position of the first word of an item. A letter has none.
    pub fn position_of(&self, item: usize) -> Option<Position> {
        let index = self.span.start + item.checked_sub(self.first_item)? * self.stride;
        match self.unit {
            _ if index >= self.span.end => None,
            Unit::Lines => Some(Position { line: index, word: 0 }),
            Unit::Words(line) => Some(Position { line, word: index }),
            Unit::Letters(_) => None,
        }
    }

    /// Returns the lines that the sequence is on.
    pub fn lines(&self) -> Range<usize> {
        match self.unit {
            Unit::Lines => self.span.clone(),
            Unit::Words(line) | Unit::Letters(Position { line, .. }) => line..line + 1,
        }
    }

    /// Removes these items. If the first of them is not present, the next ones go instead.
    pub fn remove(&self, table: &mut WordTable, items: Range<usize>) {
        let start = self.span.start + items.start.saturating_sub(self.first_item) * self.stride;
        let end = (start + items.len() * self.stride).min(self.span.end);
        remove_units(table, self.unit, start.min(end)..end);
    }
}

/// Removes some lines, words or bytes. It does nothing if an earlier removal has taken them.
pub fn remove_units(table: &mut WordTable, unit: Unit, range: Range<usize>) {
    match unit {
        Unit::Lines => table.remove_lines(range),
        Unit::Words(line) if range.end <= table.width(line) => {
            table.lines[line].drain(range);
        }
        Unit::Letters(at)
            if at.word < table.width(at.line) && range.end <= table.word(at).len() =>
        {
            table.lines[at.line][at.word].to_mut().drain(range);
        }
        Unit::Words(_) | Unit::Letters(_) => {}
    }
}

/// Divides `0..length` into about `parts` chunks, last chunk first. Later items go first because
/// they tend to refer to earlier ones.
///
/// Returns nothing if half as many parts were already single items.
pub fn chunks(length: usize, parts: usize) -> Vec<Range<usize>> {
    if length == 0 || (parts > 2 && parts / 2 >= length) {
        return Vec::new();
    }
    let size = length.div_ceil(parts);
    let step = if size == 2 && length <= MAX_SLIDING_LENGTH { 1 } else { size };
    (1..=length).rev().step_by(step).map(|end| end.saturating_sub(size)..end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_cover_the_list_from_its_end() {
        assert_eq!(chunks(7, 2), [3..7, 0..3]);
        assert_eq!(chunks(4, 2), [2..4, 1..3, 0..2, 0..1]);
        assert_eq!(chunks(3, 4), [2..3, 1..2, 0..1]);
        assert!(chunks(3, 8).is_empty());
    }

    #[test]
    fn an_item_may_have_two_words() {
        let mut table = WordTable::parse(b"a b c d e f");
        Sequence::fitting(Unit::Words(0), 0..6, 3).unwrap().remove(&mut table, 1..2);
        assert_eq!(table.to_text(), b"a b e f");
    }
}
