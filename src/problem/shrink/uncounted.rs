//! The passes that remove text without knowing of a count for it.

use std::cmp::Reverse;

use super::analysis::{Analysis, Count};
use super::table::{Edits, Position, Unit, WordTable, chunks};

/// A number with at most this many digits is lowered, and not treated as text.
const MAX_NUMBER_LENGTH: usize = 3;

/// The passes that try every combination apply only to inputs of at most this many lines, and to
/// lines and words of at most this length.
const MAX_EXHAUSTIVE_LENGTH: usize = 24;

/// Leaves a single space between words, and none at the ends of a line. The other passes can then
/// count the words.
pub fn tidy_spaces<'a>(_input: &'a Analysis, edits: &mut Edits<'a>) {
    edits.add(|table| {
        for line in &mut table.lines {
            if line.iter().any(|word| word.is_empty() || word.contains(&b'\t')) {
                let words = line.iter().flat_map(|word| word.split(|&byte| byte == b'\t'));
                let words = words.filter(|word| !word.is_empty());
                *line = words.map(|word| word.to_vec().into()).collect();
            }
        }
    });
}

pub fn remove_lines<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    edits.add_each(chunks(input.table.height(), input.parts), |table, run| table.remove_lines(run));
}

/// Removes a run of words from one of the longest lines, or from all lines of its width.
pub fn remove_words<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    let table = &input.table;
    let lines = (0..table.height()).filter(|&line| table.width(line) > 1);
    let lists = lines.map(|line| (Unit::Words(line), table.width(line)));
    remove_from_longest(lists.collect(), input.parts, edits);
}

/// Removes a run of letters from one of the longest words, or from all words of its length.
pub fn remove_letters<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    let table = &input.table;
    let is_text = |&at: &Position| match table.number(at) {
        Some(_) => table.word(at).len() > MAX_NUMBER_LENGTH && table.width(at.line) <= 2,
        None => table.word(at).len() > 1,
    };
    let words = table.positions(0..table.height()).filter(is_text);
    let lists = words.map(|at| (Unit::Letters(at), table.word(at).len()));
    remove_from_longest(lists.collect(), input.parts, edits);
}

/// A list is the words of one line or the letters of one word, with their number.
fn remove_from_longest(mut lists: Vec<(Unit, usize)>, parts: usize, edits: &mut Edits) {
    lists.sort_by_key(|&(_, length)| Reverse(length));
    let mut lists_left = parts;
    for alike in lists.chunk_by(|a, b| a.1 == b.1) {
        let length = alike[0].1;
        // A short list is divided again, because it may not have been among the longest before.
        let ranges = chunks(length, parts.min(length.next_power_of_two()));
        for choice in [alike].into_iter().chain(alike.chunks(1).take(lists_left)).map(Vec::from) {
            edits.add_each(ranges.clone(), move |table, range| {
                choice.iter().for_each(|&(unit, _)| table.remove(unit, range.clone()));
            });
        }
        lists_left = lists_left.saturating_sub(alike.len());
        if lists_left == 0 {
            break;
        }
    }
}

/// Removes the brackets that are matched within a chunk of a word, so that a balanced word stays
/// balanced. A number that gives the word's length, or half of it, is lowered.
pub fn remove_brackets<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    let table = &input.table;
    let has_brackets = |&at: &Position| table.word(at).iter().any(|byte| b"([{".contains(byte));
    for at in table.positions(0..table.height()).filter(has_brackets).take(input.parts) {
        let word = table.word(at);
        edits.add_each(chunks(word.len(), input.parts), move |table, range| {
            let mut kept = word[..range.start].to_vec();
            for &byte in &word[range.clone()] {
                let pair = [kept.last().copied().unwrap_or(0), byte];
                if kept.len() > range.start && [*b"()", *b"[]", *b"{}"].contains(&pair) {
                    kept.pop();
                } else {
                    kept.push(byte);
                }
            }
            kept.extend(&word[range.end..]);
            table.set_word(at, kept);
            update_length(input, table, at);
        });
    }
}

/// Removes any run of lines from a short input, and lowers a number in the first line or in the
/// line above by 1 or by the length of the run. This covers formats that no guess describes.
pub fn remove_any_lines<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    let table = &input.table;
    let height = table.height();
    for length in (1..height.min(MAX_EXHAUSTIVE_LENGTH)).rev() {
        for start in (0..=height - length).take(MAX_EXHAUSTIVE_LENGTH) {
            edits.add(move |table| table.remove_lines(start..start + length));
            let Some(above) = start.checked_sub(1) else { continue };
            let numbers = table.numbers(0..1).chain(table.numbers(above..start));
            for (at, value) in numbers.filter(|(at, _)| at.word < 3) {
                let amounts = [1, length].into_iter().filter(|&amount| value >= amount as i64);
                edits.add_each(amounts, move |table, amount| {
                    table.remove_lines(start..start + length);
                    table.lower(at, amount);
                });
            }
        }
    }
}

/// Removes any two letters of a short word, as a palindrome or a pair of brackets needs. A number
/// that gives the word's length, or half of it, is lowered.
pub fn remove_letter_pairs<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    let table = &input.table;
    let is_short_text = |&at: &Position| {
        table.number(at).is_none() && (3..=MAX_EXHAUSTIVE_LENGTH).contains(&table.word(at).len())
    };
    for at in table.positions(0..table.height()).filter(is_short_text).take(2) {
        for second in 1..table.word(at).len() {
            edits.add_each(0..second, move |table, first| {
                table.remove(Unit::Letters(at), second..second + 1);
                table.remove(Unit::Letters(at), first..first + 1);
                update_length(input, table, at);
            });
        }
    }
}

/// Lowers the count of a word's letters, if it has one, after the word has become shorter.
fn update_length(input: &Analysis, table: &mut WordTable, at: Position) {
    let counts_word = |count: &&Count| count.rows.iter().any(|row| row.unit == Unit::Letters(at));
    if let Some(count) = input.counts.iter().rfind(counts_word) {
        let value = count.value * table.word(at).len() / input.table.word(at).len();
        table.set_number(count.position, value as i64);
    }
}

#[cfg(test)]
mod tests {
    use super::super::analysis::assert_proposes;
    use super::*;

    #[test]
    fn spaces_are_tidied() {
        assert_proposes(tidy_spaces, " 1  2\t3 \n", "1 2 3\n");
    }

    #[test]
    fn runs_of_lines_words_and_letters_are_removed() {
        assert_proposes(remove_lines, "a\nb\nc\nd\n0\n", "a\nd\n0\n");
        assert_proposes(remove_words, "a b c\nd e f\n", "a c\nd f\n");
        assert_proposes(remove_letters, "abcd\nefgh\n", "abcd\neh\n");
    }

    #[test]
    fn brackets_stay_balanced() {
        assert_proposes(remove_brackets, "10\n(([])()[])\n", "6\n(([]))\n");
        assert_proposes(remove_letter_pairs, "6\n([()])\n", "4\n[()]\n");
    }

    #[test]
    fn a_section_of_unknown_length_is_removed() {
        assert_proposes(remove_any_lines, "2\na\nb\nend\nc\nend\n", "1\nc\nend\n");
    }
}
