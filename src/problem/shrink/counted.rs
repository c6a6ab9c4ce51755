//! The passes that remove items from a list, and lower the number that counts them.

use std::ops::Range;
use std::sync::Arc;

use super::counts::Count;
use super::numbers::replace_by_ranks;
use super::pass::{Analysis, Edit};
use super::references::{Columns, Removal, Repair, other_lines};
use super::sequence::{Sequence, chunks};
use super::table::{Position, WordTable};

/// The most ways to divide an input into tests that are tried.
const MAX_GROUPINGS: usize = 3;

/// The sets of columns that usually hold indices: all of them, the two ends of an edge, a range
/// after the type of a query, the position of an update, and that position after a type.
const INDEX_COLUMNS: [Columns; 5] = [
    Columns::ALL,
    Columns::EDGE,
    Columns { start: 1, end: 3 },
    Columns { start: 0, end: 1 },
    Columns { start: 1, end: 2 },
];

/// Removes whole tests from an input that holds several.
pub fn remove_tests<'a>(input: &'a Analysis<'a>) -> Vec<Edit<'a>> {
    let mut edits: Vec<Edit> = Vec::new();
    for groups in input.groups.iter().take(MAX_GROUPINGS) {
        for tests in chunks(groups.bounds.len() - 1, input.parts) {
            edits.push(Box::new(move |table| {
                table.remove_lines(groups.bounds[tests.start]..groups.bounds[tests.end]);
                if groups.is_counted {
                    table.lower(Position { line: 0, word: 0 }, tests.len());
                }
            }));
        }
    }
    edits
}

/// Removes the same items from the lists that a count describes. A permutation stays one.
pub fn remove_items<'a>(input: &'a Analysis<'a>) -> Vec<Edit<'a>> {
    let mut edits: Vec<Edit> = Vec::new();
    for count in &input.counts {
        for lists in list_choices(count).into_iter().filter(|lists| !lists.is_empty()) {
            let is_permutation = |list: &&Sequence| is_permutation(&input.table, count, list);
            let permutations: Arc<[Sequence]> =
                lists.iter().filter(is_permutation).cloned().collect();
            for items in chunks(count.value, input.parts) {
                if !permutations.is_empty() {
                    let (lists, permutations) = (lists.clone(), permutations.clone());
                    let items = items.clone();
                    edits.push(Box::new(move |table| {
                        for list in permutations.iter() {
                            let kept = (0..count.value).filter(|item| !items.contains(item));
                            let kept: Vec<_> =
                                kept.filter_map(|item| list.position_of(item)).collect();
                            let base = smallest_item(&input.table, count, list).unwrap_or(1);
                            replace_by_ranks(table, &kept, base);
                        }
                        remove(table, count, &lists, &items);
                    }));
                }
                let lists = lists.clone();
                edits.push(Box::new(move |table| remove(table, count, &lists, &items)));
            }
        }
    }
    edits
}

/// Removes items that other numbers refer to, such as vertices, and renumbers the rest.
pub fn remove_referenced_items<'a>(input: &'a Analysis<'a>) -> Vec<Edit<'a>> {
    let table = &input.table;
    let word_count: usize = table.lines.iter().map(Vec::len).sum();
    let mut edits: Vec<Edit> = Vec::new();
    for count in input.counts.iter().filter(|count| count.is_leading && count.value > 1) {
        let mut words = table.positions(count.position.line..count.end);
        let bases = if words.any(|at| table.word(at) == b"0") { &[1, 0][..] } else { &[1] };
        for lists in list_choices(count) {
            // A large number that counts nothing would have far more chunks than the input has
            // words.
            if lists.is_empty() && input.parts > word_count {
                continue;
            }
            for repair in repairs(table, count, &lists) {
                for &base in bases {
                    for items in chunks(count.value, input.parts) {
                        let lists = lists.clone();
                        edits.push(Box::new(move |table| {
                            let removal =
                                Removal { input, count, lists: &lists, items: items.clone(), base };
                            removal.repair(table, repair);
                            remove(table, count, &lists, &items);
                        }));
                    }
                }
            }
        }
    }
    edits
}

fn remove(table: &mut WordTable, count: &Count, lists: &[Sequence], items: &Range<usize>) {
    table.set_number(count.position, (count.value - items.len()) as i64);
    for list in lists {
        list.remove(table, items.clone());
    }
}

/// Returns the sets of lists that a count may describe. A list can have the right length by
/// chance, so it is not enough to take them all.
fn list_choices(count: &Count) -> Vec<Arc<[Sequence]>> {
    let exact: Vec<Sequence> =
        count.rows.iter().filter(|row| row.span.len() == count.value).cloned().collect();
    let rows = &count.rows[..];
    let mut choices = vec![exact.clone()];
    for block in &count.blocks {
        choices.push(vec![block.sequence.clone()]);
        choices.push([&exact[..], std::slice::from_ref(&block.sequence)].concat());
    }
    if let [first, second, ..] = &count.blocks[..]
        && first.sequence.span.end <= second.sequence.span.start
    {
        let both = vec![first.sequence.clone(), second.sequence.clone()];
        choices.extend([[&exact[..], &both].concat(), both]);
    }
    let first = |number: usize| rows[..number.min(rows.len())].to_vec();
    choices.extend([
        rows.to_vec(),
        first(1),
        first(2),
        exact.last().cloned().into_iter().collect(),
    ]);
    choices.push(Vec::new());

    let mut distinct: Vec<Arc<[Sequence]>> = Vec::new();
    for choice in choices {
        if !distinct.iter().any(|known| **known == choice) {
            distinct.push(choice.into());
        }
    }
    distinct
}

/// Returns the repairs that can apply, given which numbers are small enough to be indices.
fn repairs(table: &WordTable, count: &Count, lists: &[Sequence]) -> Vec<Repair> {
    let is_index =
        |at| table.number(at).is_some_and(|value| (-1..=count.value as i64).contains(&value));
    let lines = other_lines(count, lists);
    let mut repairs = Vec::new();
    if let Some(list) = lists.first()
        && list.position_of(1).is_some()
        && (0..count.value).filter_map(|item| list.position_of(item)).all(is_index)
    {
        repairs.push(Repair::FollowChain);
    }

    // If the count has a long list and that is left whole, the two would no longer match.
    let leaves_its_list_whole = lists.is_empty() && count.is_likely() && count.value > 8;
    let has_indices = |line: usize, columns: Columns| {
        let mut words = table.positions(line..line + 1).filter(|at| columns.contains(at.word));
        table.width(line) > columns.start && words.all(is_index)
    };
    let is_edge = |&line: &usize| table.width(line) >= 2 && has_indices(line, Columns::EDGE);
    if lines.iter().any(is_edge) {
        repairs.extend([Repair::Contract, Repair::ContractToSimpleGraph]);
    }
    for columns in INDEX_COLUMNS.into_iter().filter(|_| !leaves_its_list_whole) {
        let indexed_lines = lines.iter().filter(|&&line| has_indices(line, columns)).count();
        if indexed_lines > 0 && 3 * indexed_lines >= lines.len() {
            repairs.extend(
                [Repair::UseNext, Repair::UsePrevious, Repair::RemoveLine]
                    .map(|repair| repair(columns)),
            );
        }
    }
    // The header itself may have an index, or a number that must not exceed the count.
    if !lists.is_empty() && table.width(count.position.line) > count.position.word + 1 {
        repairs.push(Repair::UseNext(Columns::NONE));
    }
    repairs
}

fn item_values(table: &WordTable, count: &Count, list: &Sequence) -> Option<Vec<i64>> {
    (0..count.value).map(|item| table.number(list.position_of(item)?)).collect()
}

fn smallest_item(table: &WordTable, count: &Count, list: &Sequence) -> Option<i64> {
    item_values(table, count, list)?.into_iter().min()
}

fn is_permutation(table: &WordTable, count: &Count, list: &Sequence) -> bool {
    let Some(mut values) = item_values(table, count, list) else { return false };
    values.sort_unstable();
    matches!(values[0], 0 | 1) && values.windows(2).all(|pair| pair[0] + 1 == pair[1])
}

#[cfg(test)]
mod tests {
    use super::super::pass::assert_proposes;
    use super::*;

    #[test]
    fn tests_are_removed_whole() {
        assert_proposes(remove_tests, "2\n1\n7\n2\n8\n9\n", "1\n2\n8\n9\n");
        assert_proposes(remove_tests, "1 2\nab\n2 1\na\nb\n0 0\n", "2 1\na\nb\n0 0\n");
    }

    #[test]
    fn lists_of_one_length_lose_the_same_items() {
        assert_proposes(remove_items, "3\n7 8 9\n4 5 6\n", "2\n7 9\n4 6\n");
        assert_proposes(remove_items, "3 70 80 90\n", "2 70 90\n");
    }

    #[test]
    fn grids_lose_rows_and_columns() {
        assert_proposes(remove_items, "2 3\nabc\ndef\n", "1 3\ndef\n");
        assert_proposes(remove_items, "2 3\nabc\ndef\n", "2 2\nac\ndf\n");
        assert_proposes(remove_items, "3 2\na\nb\nc\nd\ne\nf\n", "3 1\nd\ne\nf\n");
        assert_proposes(remove_items, "3\n010\n111\n000\n", "2\n00\n00\n");
    }

    #[test]
    fn a_permutation_stays_one() {
        assert_proposes(remove_items, "4\n4 2 1 3\n", "3\n3 1 2\n");
    }

    #[test]
    fn queries_follow_their_items() {
        let text = "5 1\n50 60 70 80 90\n3 5\n";
        assert_proposes(remove_referenced_items, text, "3 1\n70 80 90\n1 3\n");
    }

    #[test]
    fn a_tree_stays_one() {
        assert_proposes(remove_referenced_items, "4\n1 2\n2 3\n2 4\n", "3\n1 2\n1 3\n");
        assert_proposes(remove_referenced_items, "5\n1 2 3 3\n", "4\n1 2 2\n");
    }

    #[test]
    fn a_vertex_takes_its_edges_with_it() {
        let text = "5 3\n1 5 70\n2 3 80\n4 5 90\n";
        assert_proposes(remove_referenced_items, text, "4 2\n1 4 70\n3 4 90\n");
    }
}
