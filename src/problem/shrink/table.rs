//! Defines [`WordTable`], an input as lines of words.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;

/// An integer of a larger magnitude than this is treated as text, so that sums cannot overflow.
const MAX_MAGNITUDE: u64 = 1 << 61;

pub type Word<'a> = Cow<'a, [u8]>;

/// The place of a word in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub line: usize,
    pub word: usize,
}

/// An input, split at every newline and at every single space. No byte is lost, so an edit changes
/// no whitespace that it does not mean to change.
#[derive(Clone)]
pub struct WordTable<'a> {
    pub lines: Vec<Vec<Word<'a>>>,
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

    /// Returns the number of lines, including those that are marked as removed.
    pub fn height(&self) -> usize {
        self.lines.len()
    }

    /// Returns the number of words in a line.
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

    /// Returns the positions of all the words in these lines.
    pub fn positions(&self, lines: Range<usize>) -> impl Iterator<Item = Position> {
        lines.flat_map(|line| (0..self.width(line)).map(move |word| Position { line, word }))
    }

    /// Returns the positions of all the numbers in these lines.
    pub fn number_positions(&self, lines: Range<usize>) -> impl Iterator<Item = Position> {
        self.positions(lines).filter(|&at| self.number(at).is_some())
    }

    pub fn remove_lines(&mut self, lines: Range<usize>) {
        self.is_removed[lines].fill(true);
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
}
