//! Guesses the format of an input: where its tests begin, which numbers are counts, and which lists
//! they count.

use std::collections::BTreeSet;
use std::ops::Range;

use super::table::{Edit, Edits, Position, Sequence, Unit, WordTable};

/// The most lines that a test is assumed to have besides those that its header counts.
const MAX_FIXED_LINES: usize = 5;

/// How often each of a header's first three numbers may count towards the lines of its test.
const WEIGHTS: [[usize; 3]; 10] = [
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
    [1, 1, 0],
    [0, 0, 1],
    [0, 1, 1],
    [1, 0, 1],
    [1, 1, 1],
    [2, 0, 0],
    [0, 2, 0],
];

/// The most words in a header.
const MAX_HEADER_WIDTH: usize = 6;

/// The most headers that are examined, because each one costs a scan of the input.
const MAX_HEADERS: usize = 48;

/// Any of this many lines at the start of a test may be a header.
const LEADING_LINES: usize = 3;

/// The most runs of lines that are considered for one count.
const MAX_BLOCKS: usize = 3;

pub type Pass = for<'a> fn(&'a Analysis, &mut Edits<'a>);

pub struct Analysis<'a> {
    pub table: WordTable<'a>,
    /// The number of chunks that a pass divides a list into. A pass that has no lists proposes more
    /// edits as this grows.
    pub parts: usize,
    /// The most likely division comes first.
    pub groups: Vec<Groups>,
    pub counts: Vec<Count>,
    pub likely_counts: Vec<Position>,
}

impl<'a> Analysis<'a> {
    pub fn new(text: &'a [u8], parts: usize) -> Analysis<'a> {
        let table = WordTable::parse(text);
        let groups = find_groups(&table);
        let counts = find_counts(&table, groups.first(), 2 * parts + 4);
        let likely = counts.iter().filter(|count| count.is_likely());
        let likely_counts = likely.map(|count| count.position).collect();
        Analysis { table, parts, groups, counts, likely_counts }
    }

    pub fn edits_of(&self, pass: Pass) -> Vec<Edit<'_>> {
        let mut edits = Edits(Vec::new());
        pass(self, &mut edits);
        edits.0
    }

    pub fn apply(&self, edit: &Edit) -> Vec<u8> {
        let mut table = self.table.clone();
        edit(&mut table);
        table.to_text()
    }
}

/// One way to divide an input into at least two tests.
#[derive(Debug, PartialEq)]
pub struct Groups {
    /// The first line of each test, followed by the line after the last test.
    pub bounds: Vec<usize>,
    /// Whether the first word of the input is the number of tests.
    pub is_counted: bool,
}

fn find_groups(table: &WordTable) -> Vec<Groups> {
    let mut found = Vec::new();
    let mut add = |groups: Groups| {
        if groups.bounds.len() > 2 && !found.contains(&groups) {
            found.push(groups);
        }
    };
    let height = table.height();

    if let Some(count @ 2..) = value_at(table, Position { line: 0, word: 0 }) {
        // A test may have several sections, each with a header of its own.
        for bounds in divisions(table, 1, height).chain(lines_like_the_second(table)) {
            let sections = bounds.len() - 1;
            if sections >= count && sections.is_multiple_of(count) && sections / count <= 4 {
                let bounds = bounds.into_iter().step_by(sections / count).collect();
                add(Groups { bounds, is_counted: true });
            }
        }
    }
    // Without a count, the tests end before a terminator such as `0 0`, or with the input.
    for end in [height - 1, height] {
        for bounds in divisions(table, 0, end).filter(|bounds| bounds.len() <= end) {
            add(Groups { bounds, is_counted: false });
        }
    }
    found
}

/// Returns the bounds for each rule of length that divides the lines `start..end` exactly.
fn divisions(table: &WordTable, start: usize, end: usize) -> impl Iterator<Item = Vec<usize>> {
    WEIGHTS.into_iter().flat_map(move |weights| {
        (0..=MAX_FIXED_LINES).filter_map(move |fixed| {
            let mut bounds = vec![start];
            let mut line = start;
            while line < end {
                let is_one_line = weights == [0; 3] && fixed == 1;
                if table.width(line) != table.width(start) && !is_one_line {
                    return None;
                }
                let length = fixed + counted_lines(table, line, weights)?;
                line += Some(length).filter(|&length| length > 0)?;
                bounds.push(line);
            }
            (line == end).then_some(bounds)
        })
    })
}

fn counted_lines(table: &WordTable, line: usize, weights: [usize; 3]) -> Option<usize> {
    let mut total = 0;
    for (word, weight) in weights.into_iter().enumerate().filter(|&(_, weight)| weight > 0) {
        let value = usize::try_from(table.number(Position { line, word })?).ok()?;
        total += weight * value.min(table.height() + 1);
    }
    Some(total)
}

/// Returns the bounds that result if every line as wide as the second one is a header.
fn lines_like_the_second(table: &WordTable) -> Option<Vec<usize>> {
    let width = table.lines.get(1)?.len();
    let headers = (1..table.height()).filter(|&line| table.width(line) == width);
    Some(headers.chain([table.height()]).collect())
}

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
    is_data: bool,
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
        !self.is_data && (has_row || self.own_lines().is_some())
    }
}

/// Returns the counts in the first few headers. A count near the start of the input may be
/// returned twice: limited to its test and, in case `tests` is a wrong guess, unlimited.
fn find_counts(table: &WordTable, tests: Option<&Groups>, header_count: usize) -> Vec<Count> {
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
        let may_be_header =
            || is_leading || block_ends.contains(&line) || looks_like_header(table, line, end);
        if (is_data && !counts_own_line(table, line)) || !may_be_header() {
            continue;
        }

        let unlimited = Some(table.height()).filter(|&last| end < last && line < LEADING_LINES);
        for end in [end].into_iter().chain(unlimited) {
            let end = if is_data { line + 1 } else { end };
            let is_leading = is_leading && !is_data && table.width(line) <= MAX_HEADER_WIDTH;
            for position in header_positions(table, line) {
                let Some(value) = value_at(table, position) else { continue };
                let rows = find_rows(table, position, value, end);
                let blocks = find_blocks(table, position, value, end);
                block_ends.extend(blocks.iter().map(|block| block.sequence.span.end));
                if let Some(Block { sequence, is_delimited: true }) = blocks.first()
                    && sequence.stride == 1
                    && sequence.span.len() > 1
                    && is_uniform(table, &sequence.span)
                {
                    data_lines.push(sequence.span.clone());
                }
                if is_leading || !rows.is_empty() || !blocks.is_empty() {
                    counts.push(Count { position, value, end, is_leading, is_data, rows, blocks });
                }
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

fn is_uniform(table: &WordTable, lines: &Range<usize>) -> bool {
    lines.clone().all(|line| table.width(line) == table.width(lines.start))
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
            let is_uniform = is_uniform(table, &span);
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

/// Checks that a pass proposes `expected` for `text`, with some number of parts.
#[cfg(test)]
#[track_caller]
pub fn assert_proposes(pass: Pass, text: &str, expected: &str) {
    let mut candidates = Vec::new();
    for parts in [2, 4, 8, 16] {
        let input = Analysis::new(text.as_bytes(), parts);
        let texts =
            input.edits_of(pass).into_iter().map(|edit| String::from_utf8(input.apply(&edit)));
        candidates.extend(texts.map(Result::unwrap));
    }
    assert!(candidates.iter().any(|candidate| candidate == expected), "{candidates:?}");
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best(text: &str) -> Groups {
        find_groups(&WordTable::parse(text.as_bytes())).remove(0)
    }

    #[test]
    fn headers_give_the_lengths_of_counted_tests() {
        let groups = best("2\n5 1\n1 2\n6 2\n3 4\n5 6\n");
        assert_eq!(groups, Groups { bounds: vec![1, 3, 6], is_counted: true });
    }

    #[test]
    fn a_terminator_belongs_to_no_test() {
        let groups = best("1 2\nab\n2 1\na\nb\n0 0\n");
        assert_eq!(groups, Groups { bounds: vec![0, 2, 5], is_counted: false });
    }

    #[test]
    fn each_number_of_a_header_finds_its_own_list() {
        let table = WordTable::parse(b"5 3\n90 80 70 60 50\n1 2\n3 4\n2 5\n");
        let counts = find_counts(&table, None, 1);
        assert_eq!(counts[0].rows[0].unit, Unit::Words(1));
        assert_eq!(counts[0].own_lines(), None);
        assert_eq!(counts[1].own_lines(), Some(2..5));
    }

    #[test]
    fn the_ends_of_edges_are_no_counts() {
        let table = WordTable::parse(b"5\n3 2\n2 4\n4 5\n5 1\n");
        let counts = find_counts(&table, None, 8);
        assert!(counts.iter().all(|count| count.position.line == 0));
    }

    #[test]
    fn a_count_is_found_between_two_lists_of_the_same_shape() {
        let table = WordTable::parse(b"3\n70\n80\n90\n2\n50\n60\n");
        let counts = find_counts(&table, None, 8);
        let lists: Vec<_> = counts.iter().filter_map(Count::own_lines).collect();
        assert_eq!(lists, [1..4, 5..7]);
    }
}
