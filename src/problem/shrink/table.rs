//! An input as lines of words, the lists in it, and edits to it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;

/// An integer of a larger magnitude than this is treated as text, so that sums cannot overflow.
const MAX_MAGNITUDE: u64 = 1 << 61;

/// In a list of at most this many items, short chunks are tried at every offset.
const MAX_SLIDING_LENGTH: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub line: usize,
    pub word: usize,
}

/// An input, split at every newline and at every single space. No byte is lost, so an edit changes
/// no whitespace that it does not mean to change.
#[derive(Clone)]
pub struct WordTable<'a> {
    pub lines: Vec<Vec<Cow<'a, [u8]>>>,
    /// A removed line is only marked, so that the other lines keep their positions during an edit.
    is_removed: Vec<bool>,
    ends_with_newline: bool,
}

impl<'a> WordTable<'a> {
    pub fn parse(text: &'a [u8]) -> WordTable<'a> {
        let words_of = |line: &'a [u8]| match line {
            [] => Vec::new(),
            _ => line.split(|&byte| byte == b' ').map(Cow::Borrowed).collect(),
        };
        let body = text.strip_suffix(b"\n");
        let lines: Vec<_> = body.unwrap_or(text).split_str("\n").map(words_of).collect();
        WordTable { is_removed: vec![false; lines.len()], lines, ends_with_newline: body.is_some() }
    }

    pub fn to_text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for (words, _) in self.lines.iter().zip(&self.is_removed).filter(|(_, removed)| !**removed)
        {
            for (index, word) in words.iter().enumerate() {
                if index > 0 {
                    text.push(b' ');
                }
                text.extend_from_slice(word);
            }
            text.push(b'\n');
        }
        if !self.ends_with_newline {
            text.pop();
        }
        text
    }

    /// It includes the lines that are marked as removed.
    pub fn height(&self) -> usize {
        self.lines.len()
    }

    pub fn width(&self, line: usize) -> usize {
        self.lines[line].len()
    }

    pub fn word(&self, at: Position) -> &[u8] {
        &self.lines[at.line][at.word]
    }

    pub fn set_word(&mut self, at: Position, word: Vec<u8>) {
        self.lines[at.line][at.word] = Cow::Owned(word);
    }

    /// Returns the value of a word, if there is such a word and it is an integer in its usual form.
    pub fn number(&self, at: Position) -> Option<i64> {
        let word = self.lines.get(at.line)?.get(at.word)?;
        if matches!(**word, [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..]) {
            return None;
        }
        let value: i64 = word.to_str().ok()?.parse().ok()?;
        (value.unsigned_abs() <= MAX_MAGNITUDE).then_some(value)
    }

    pub fn set_number(&mut self, at: Position, value: i64) {
        self.set_word(at, value.to_string().into_bytes());
    }

    /// Subtracts `amount` from a word, if it is a number.
    pub fn lower(&mut self, at: Position, amount: usize) {
        if let Some(value) = self.number(at) {
            self.set_number(at, value - amount as i64);
        }
    }

    pub fn positions(&self, lines: Range<usize>) -> impl Iterator<Item = Position> {
        lines.flat_map(|line| (0..self.width(line)).map(move |word| Position { line, word }))
    }

    pub fn numbers(&self, lines: Range<usize>) -> impl Iterator<Item = (Position, i64)> {
        self.positions(lines).filter_map(|at| Some((at, self.number(at)?)))
    }

    pub fn remove_lines(&mut self, lines: Range<usize>) {
        self.is_removed[lines].fill(true);
    }

    /// Removes some lines, words or bytes. It does nothing if an earlier removal has taken them.
    pub fn remove(&mut self, unit: Unit, range: Range<usize>) {
        match unit {
            Unit::Lines => self.remove_lines(range),
            Unit::Words(line) if range.end <= self.width(line) => {
                self.lines[line].drain(range);
            }
            Unit::Letters(at)
                if at.word < self.width(at.line) && range.end <= self.word(at).len() =>
            {
                self.lines[at.line][at.word].to_mut().drain(range);
            }
            Unit::Words(_) | Unit::Letters(_) => {}
        }
    }
}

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
        table.remove(self.unit, start.min(end)..end);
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

/// A change to a copy of the table. It is applied only when its candidate is about to be tried.
pub type Edit<'a> = Box<dyn Fn(&mut WordTable) + Sync + 'a>;

/// The edits that a pass proposes, with the most promising one first.
pub struct Edits<'a>(pub Vec<Edit<'a>>);

impl<'a> Edits<'a> {
    pub fn add(&mut self, edit: impl Fn(&mut WordTable) + Sync + 'a) {
        self.0.push(Box::new(edit));
    }

    /// Adds one edit for each choice. They share what `edit` has captured, which may be large.
    pub fn add_each<T: Clone + Sync + 'a>(
        &mut self,
        choices: impl IntoIterator<Item = T>,
        edit: impl Fn(&mut WordTable, T) + Send + Sync + 'a,
    ) {
        let edit = Arc::new(edit);
        for choice in choices {
            let edit = edit.clone();
            self.add(move |table| edit(table, choice.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parsing_loses_no_byte() {
        for text in [&b""[..], b"\n", b"1 2", b" a  b \n\n\tc\r\n", b"\xff \n\n"] {
            assert_eq!(WordTable::parse(text).to_text(), text);
        }
    }

    #[test]
    fn only_integers_in_their_usual_form_are_numbers() {
        let table = WordTable::parse(b"0 -7 007 +1 -0 1.5 x 9223372036854775807");
        let numbers: Vec<i64> = table.positions(0..1).filter_map(|at| table.number(at)).collect();
        assert_eq!(numbers, [0, -7]);
    }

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
