//! Guesses where the tests begin in an input that holds several.

use super::table::{Position, WordTable};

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

/// One way to divide an input into at least two tests.
#[derive(Debug, PartialEq)]
pub struct Groups {
    /// The first line of each test, followed by the line after the last test.
    pub bounds: Vec<usize>,
    /// Whether the first word of the input is the number of tests.
    pub is_counted: bool,
}

/// Returns the divisions that fit the input, with the most likely one first.
pub fn find(table: &WordTable) -> Vec<Groups> {
    let mut found = Vec::new();
    let mut add = |groups: Groups| {
        if groups.bounds.len() > 2 && !found.contains(&groups) {
            found.push(groups);
        }
    };
    let height = table.height();

    let first_word = table.number(Position { line: 0, word: 0 });
    if let Some(count @ 2..) = first_word.and_then(|count| usize::try_from(count).ok()) {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn best(text: &str) -> Groups {
        find(&WordTable::parse(text.as_bytes())).remove(0)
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
}
