//! Guesses which numbers are counts, and which lists they count.

use std::collections::BTreeSet;
use std::ops::Range;

use super::groups::Groups;
use super::sequence::{Sequence, Unit};
use super::table::{Position, WordTable};

/// The most words in a header.
const MAX_HEADER_WIDTH: usize = 6;

/// The most headers that are examined, because each one costs a scan of the input.
const MAX_HEADERS: usize = 48;

/// Any of this many lines at the start of a test may be a header.
const LEADING_LINES: usize = 3;

/// The most runs of lines that are considered for one count.
const MAX_BLOCKS: usize = 3;

/// A number that may be a count.
pub struct Count {
    pub position: Position,
    pub value: usize,
    /// The line after the last one that it can describe.
    pub end: usize,
    /// Whether it is near the start of a test, where it may count things that are not listed, such
    /// as the vertices of a graph.
    pub is_leading: bool,
    /// Whether its line is an item of another list, so that it may well be no count at all.
    is_in_list: bool,
    /// The lists of words or letters that have about this length.
    pub rows: Vec<Sequence>,
    /// The runs of lines that have about this length, with the most likely one first.
    pub blocks: Vec<Block>,
}

/// A run of lines that a count may describe.
pub struct Block {
    pub sequence: Sequence,
    /// Whether the shape of the input changes at both of its ends.
    pub is_delimited: bool,
}

impl Count {
    /// Returns the run of lines that this number most likely counts exactly.
    pub fn own_lines(&self) -> Option<Range<usize>> {
        let is_own = |block: &&Block| block.is_delimited && block.sequence.span.len() == self.value;
        self.blocks.iter().find(is_own).map(|block| block.sequence.span.clone())
    }

    /// Returns true if some list has exactly this length.
    pub fn is_likely(&self) -> bool {
        let has_row = self.value > 2 && self.rows.iter().any(|row| row.span.len() == self.value);
        !self.is_in_list && (has_row || self.own_lines().is_some())
    }
}

/// Returns the counts in the first few headers. A count near the start of the input may be
/// returned twice: limited to its test and, in case `tests` is a wrong guess, unlimited.
pub fn find(table: &WordTable, tests: Option<&Groups>, header_count: usize) -> Vec<Count> {
    let bounds = tests.map_or(&[][..], |tests| &tests.bounds);
    let mut counts: Vec<Count> = Vec::new();
    let mut block_ends = BTreeSet::new();
    let mut data_lines: Vec<Range<usize>> = Vec::new();
    let mut headers_left = header_count.min(MAX_HEADERS);
    for line in 0..table.height() {
        let next_test = bounds.partition_point(|&bound| bound <= line);
        let test = (next_test > 0 && next_test < bounds.len())
            .then(|| bounds[next_test - 1]..bounds[next_test]);
        let is_leading = line < LEADING_LINES
            || test.as_ref().is_some_and(|test| test.start == line && test.len() > 1);
        let end = test.map_or(table.height(), |test| test.end);
        // The numbers in a counted run of lines are data, but may still count their own line.
        let is_data = data_lines.iter().any(|lines| lines.contains(&line));
        if is_data && !counts_own_line(table, line) {
            continue;
        }
        if !(is_leading || block_ends.contains(&line) || looks_like_header(table, line, end)) {
            continue;
        }

        let old_length = counts.len();
        let mut ends = vec![end];
        if end < table.height() && line < LEADING_LINES {
            ends.push(table.height());
        }
        for end in ends {
            for position in header_positions(table, line) {
                let count = examine(
                    table,
                    position,
                    if is_data { line + 1 } else { end },
                    is_leading && !is_data,
                );
                counts.extend(count.map(|count| Count { is_in_list: is_data, ..count }));
            }
        }
        let blocks = counts[old_length..].iter().flat_map(|count| &count.blocks);
        block_ends.extend(blocks.map(|block| block.sequence.span.end));
        for count in &counts[old_length..] {
            let Some(Block { sequence, is_delimited: true }) = count.blocks.first() else {
                continue;
            };
            let lines = sequence.span.clone();
            let is_uniform =
                lines.clone().all(|line| table.width(line) == table.width(lines.start));
            if is_uniform && lines.len() > 1 && sequence.stride == 1 {
                data_lines.push(lines);
            }
        }
        headers_left -= 1;
        if headers_left == 0 {
            break;
        }
    }
    counts
}

/// Returns true if a line starts a new shape, or counts its own words or the remaining lines.
fn looks_like_header(table: &WordTable, line: usize, end: usize) -> bool {
    let width = table.width(line);
    let first_value = value_at(table, Position { line, word: 0 });
    (width <= MAX_HEADER_WIDTH && width != table.width(line - 1))
        || counts_own_line(table, line)
        || first_value.is_some_and(|value| value + line + 1 == end)
}

/// Returns true if one of the first two words of a line is the number of words after it.
fn counts_own_line(table: &WordTable, line: usize) -> bool {
    let counts_rest = |word| {
        value_at(table, Position { line, word })
            .is_some_and(|value| word + 1 + value == table.width(line))
    };
    (0..2).any(counts_rest)
}

/// Returns the words of a header. A long line is a list, which only its first words can count.
fn header_positions(table: &WordTable, line: usize) -> impl Iterator<Item = Position> {
    let limit = if table.width(line) <= MAX_HEADER_WIDTH { MAX_HEADER_WIDTH } else { 2 };
    table.positions(line..line + 1).take(limit)
}

fn value_at(table: &WordTable, position: Position) -> Option<usize> {
    let value = u32::try_from(table.number(position)?).ok()?;
    (value > 0).then_some(value as usize)
}

/// Returns the number at `position` as a count that applies up to the line `end`, if it may be one.
fn examine(table: &WordTable, position: Position, end: usize, is_leading: bool) -> Option<Count> {
    let value = value_at(table, position)?;
    let rows = find_rows(table, position, value, end);
    let blocks = find_blocks(table, position, value, end);
    let is_leading = is_leading && table.width(position.line) <= MAX_HEADER_WIDTH;
    (is_leading || !rows.is_empty() || !blocks.is_empty()).then_some(Count {
        position,
        value,
        end,
        is_leading,
        is_in_list: false,
        rows,
        blocks,
    })
}

/// Finds the lists of words or letters that a count of `value` may describe.
fn find_rows(table: &WordTable, count: Position, value: usize, end: usize) -> Vec<Sequence> {
    let mut rows = Vec::new();
    let width = table.width(count.line);
    for stride in [1, 2] {
        let start = width.saturating_sub(value * stride);
        if start > count.word && start <= count.word + 2 {
            rows.extend(Sequence::fitting(Unit::Words(count.line), start..width, value));
        }
    }
    for line in count.line..end {
        if line > count.line {
            rows.extend(Sequence::fitting(Unit::Words(line), 0..table.width(line), value));
        }
        // Short numbers in a list would often match by chance.
        let is_text = |at: Position| table.number(at).is_none() || table.width(line) == 1;
        for at in table.positions(line..line + 1).filter(|&at| at != count) {
            let length = table.word(at).len();
            if value > 1 && (length == value || (value > 4 && length + 1 >= value)) && is_text(at) {
                rows.extend(Sequence::fitting(Unit::Letters(at), 0..length, value));
            }
        }
    }
    rows
}

/// Finds the runs of lines that a count of `value` may describe, with the most likely one first.
fn find_blocks(table: &WordTable, count: Position, value: usize, end: usize) -> Vec<Block> {
    let first = count.line + 1;
    // The lines that another number of this header counts may have the same shape as these.
    let others: Vec<usize> = header_positions(table, count.line)
        .filter(|&at| at != count)
        .filter_map(|at| value_at(table, at))
        .collect();
    let changes_shape = |line: usize| table.width(line) != table.width(line - 1);
    let shape_starts = (first..end).filter(|&line| line == first || changes_shape(line));
    let mut likely_starts = BTreeSet::new();
    for start in shape_starts.take(LEADING_LINES) {
        likely_starts.insert(start);
        likely_starts.extend(others.iter().flat_map(|other| [start + other - 1, start + other]));
    }
    let can_start = |line: usize| likely_starts.contains(&line) || changes_shape(line);
    let can_end = |line: usize| {
        line == end
            || changes_shape(line)
            || others.iter().any(|other| line + other == end)
            || value_at(table, Position { line, word: 0 }) == Some(end - line - 1)
    };

    let mut blocks: Vec<Block> = Vec::new();
    for length in [value, value - 1, 2 * value] {
        let mut starts: BTreeSet<usize> = (first..first + LEADING_LINES).collect();
        starts.extend(&likely_starts);
        starts.extend(end.checked_sub(length).filter(|&start| start >= first));
        for start in starts.into_iter().filter(|start| length > 0 && start + length <= end) {
            let span = start..start + length;
            let is_uniform = (start + 1..span.end).all(|line| !changes_shape(line));
            let is_last = span.end == end;
            let is_delimited = can_start(start)
                && can_end(span.end)
                && (is_uniform || (is_last && length == value));
            if is_delimited || (length == value && (start == first || is_uniform)) {
                let sequence = Sequence::fitting(Unit::Lines, span, value);
                blocks.extend(sequence.map(|sequence| Block { sequence, is_delimited }));
            }
        }
    }
    // In a stack of grids, one item has as many lines as another number of the header says.
    if let Some(&stride) =
        others.iter().find(|&&other| other > 2 && other.checked_mul(value) == Some(end - first))
    {
        let sequence = Sequence { unit: Unit::Lines, span: first..end, stride, first_item: 0 };
        blocks.insert(0, Block { sequence, is_delimited: true });
    }
    blocks.sort_by_key(|block| !block.is_delimited);
    blocks.truncate(MAX_BLOCKS);
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_number_of_a_header_finds_its_own_list() {
        let table = WordTable::parse(b"5 3\n90 80 70 60 50\n1 2\n3 4\n2 5\n");
        let counts = find(&table, None, 1);
        assert_eq!(counts[0].rows[0].unit, Unit::Words(1));
        assert_eq!(counts[0].own_lines(), None);
        assert_eq!(counts[1].own_lines(), Some(2..5));
    }

    #[test]
    fn the_ends_of_edges_are_no_counts() {
        let table = WordTable::parse(b"5\n3 2\n2 4\n4 5\n5 1\n");
        let counts = find(&table, None, 8);
        assert!(counts.iter().all(|count| count.position.line == 0));
    }

    #[test]
    fn a_count_is_found_between_two_lists_of_the_same_shape() {
        let table = WordTable::parse(b"3\n70\n80\n90\n2\n50\n60\n");
        let counts = find(&table, None, 8);
        let lists: Vec<_> = counts.iter().filter_map(Count::own_lines).collect();
        assert_eq!(lists, [1..4, 5..7]);
    }
}
