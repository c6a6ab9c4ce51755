//! The passes that remove items from a list, lower the number that counts them, and repair the
//! numbers that refer to them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::analysis::{Analysis, Count};
use super::numbers::replace_by_ranks;
use super::table::{Edits, Position, Sequence, WordTable, chunks};

/// The most ways to divide an input into tests that are tried.
const MAX_GROUPINGS: usize = 3;

/// The words of each line that are taken for indices.
type Columns = Range<usize>;

const ALL_COLUMNS: Columns = 0..usize::MAX;
const EDGE_COLUMNS: Columns = 0..2;

/// The sets of columns that usually hold indices: all of them, the two ends of an edge, a range
/// after the type of a query, the position of an update, and that position after a type.
const INDEX_COLUMNS: [Columns; 5] = [ALL_COLUMNS, EDGE_COLUMNS, 1..3, 0..1, 1..2];

/// Removes whole tests from an input that holds several.
pub fn remove_tests<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    for groups in input.groups.iter().take(MAX_GROUPINGS) {
        edits.add_each(chunks(groups.bounds.len() - 1, input.parts), |table, tests| {
            table.remove_lines(groups.bounds[tests.start]..groups.bounds[tests.end]);
            if groups.is_counted {
                table.lower(Position { line: 0, word: 0 }, tests.len());
            }
        });
    }
}

/// Removes the same items from the lists that a count describes. A permutation stays one.
pub fn remove_items<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    for count in &input.counts {
        for lists in list_choices(count).into_iter().filter(|lists| !lists.is_empty()) {
            let with_base =
                |list: &Sequence| Some((permutation_base(input, count, list)?, list.clone()));
            let permutations: Vec<_> = lists.iter().filter_map(with_base).collect();
            let ways: &[bool] = if permutations.is_empty() { &[false] } else { &[true, false] };
            let choices = chunks(count.value, input.parts)
                .into_iter()
                .flat_map(|items| ways.iter().map(move |&renumbers| (items.clone(), renumbers)));
            edits.add_each(choices, move |table, (items, renumbers)| {
                for (base, list) in permutations.iter().filter(|_| renumbers) {
                    let kept = (0..count.value).filter(|item| !items.contains(item));
                    let kept: Vec<_> = kept.filter_map(|item| list.position_of(item)).collect();
                    replace_by_ranks(table, &kept, *base);
                }
                remove(table, count, &lists, items);
            });
        }
    }
}

/// Removes items that other numbers refer to, such as vertices, and renumbers the rest.
pub fn remove_referenced_items<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    let table = &input.table;
    let word_count: usize = table.lines.iter().map(Vec::len).sum();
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
                    let (lists, repair) = (lists.clone(), repair.clone());
                    edits.add_each(chunks(count.value, input.parts), move |table, items| {
                        Removal { input, count, lists: &lists, items, base }.apply(table, &repair);
                    });
                }
            }
        }
    }
}

fn remove(table: &mut WordTable, count: &Count, lists: &[Sequence], items: Range<usize>) {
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
    let last_exact = exact.last().into_iter().cloned().collect();
    choices.extend([rows.to_vec(), first(1), first(2), last_exact, Vec::new()]);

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
    let has_indices = |line: usize, columns: &Columns| {
        let mut words = table.positions(line..line + 1).filter(|at| columns.contains(&at.word));
        table.width(line) > columns.start && words.all(is_index)
    };
    let is_edge = |&line: &usize| table.width(line) >= 2 && has_indices(line, &EDGE_COLUMNS);
    if lines.iter().any(is_edge) {
        repairs.extend([Repair::Contract, Repair::ContractToSimpleGraph]);
    }
    for columns in INDEX_COLUMNS.into_iter().filter(|_| !leaves_its_list_whole) {
        let indexed_lines = lines.iter().filter(|&&line| has_indices(line, &columns)).count();
        if indexed_lines > 0 && 3 * indexed_lines >= lines.len() {
            let kinds = [Repair::UseNext, Repair::UsePrevious, Repair::RemoveLine];
            repairs.extend(kinds.map(|repair| repair(columns.clone())));
        }
    }
    // The header itself may have an index, or a number that must not exceed the count.
    if !lists.is_empty() && table.width(count.position.line) > count.position.word + 1 {
        repairs.push(Repair::UseNext(0..0));
    }
    repairs
}

/// Returns the smallest item of a list that is a permutation.
fn permutation_base(input: &Analysis, count: &Count, list: &Sequence) -> Option<i64> {
    let values = (0..count.value).map(|item| input.table.number(list.position_of(item)?));
    let mut values: Vec<i64> = values.collect::<Option<_>>()?;
    values.sort_unstable();
    let has_no_gap = values.windows(2).all(|pair| pair[0] + 1 == pair[1]);
    Some(values[0]).filter(|base| has_no_gap && matches!(base, 0 | 1))
}

/// What becomes of a number that refers to a removed item.
#[derive(Clone)]
enum Repair {
    /// It refers to the next item that remains.
    UseNext(Columns),
    /// It refers to the previous item that remains.
    UsePrevious(Columns),
    /// Its line is removed.
    RemoveLine(Columns),
    /// The lines are edges, and a removed vertex is merged into a neighbour. A tree stays a tree,
    /// and a connected graph stays connected.
    Contract,
    /// The same, but loops and repeated edges are then removed.
    ContractToSimpleGraph,
    /// The items are themselves indices, as in an array of parents. It refers to the first item
    /// that remains on the chain from the removed one.
    FollowChain,
}

/// The removal of some items, which `count` counts and `lists` hold.
struct Removal<'a> {
    input: &'a Analysis<'a>,
    count: &'a Count,
    lists: &'a [Sequence],
    items: Range<usize>,
    /// The index by which the input refers to the first item.
    base: i64,
}

/// Returns the lines after a count that hold none of `lists`, and may therefore refer to them.
fn other_lines(count: &Count, lists: &[Sequence]) -> Vec<usize> {
    let mut is_listed = vec![false; count.end];
    for list in lists {
        is_listed[list.lines()].fill(true);
    }
    (count.position.line + 1..count.end).filter(|&line| !is_listed[line]).collect()
}

impl Removal<'_> {
    fn apply(&self, table: &mut WordTable, repair: &Repair) {
        let lines = other_lines(self.count, self.lists);
        match repair {
            Repair::UseNext(columns) => self.renumber(table, &lines, columns, |item| item),
            Repair::UsePrevious(columns) => {
                let previous = self.items.start.saturating_sub(1);
                self.renumber(table, &lines, columns, |_| previous);
            }
            Repair::RemoveLine(columns) => {
                let refers_to_removed = |&line: &usize| {
                    let words = table.positions(line..line + 1);
                    let mut items = words.filter(|at| columns.contains(&at.word));
                    items.any(|at| self.item_at(at).is_some_and(|item| self.items.contains(&item)))
                };
                let removed: Vec<usize> = lines.iter().copied().filter(refers_to_removed).collect();
                self.renumber(table, &lines, columns, |item| item);
                self.remove_lines(table, &removed);
            }
            Repair::Contract => self.contract(table, &lines, |_| false),
            Repair::ContractToSimpleGraph => {
                let mut seen = HashSet::new();
                self.contract(table, &lines, |[a, b]| a == b || !seen.insert([a.min(b), a.max(b)]));
            }
            Repair::FollowChain => self.follow_chains(table, &lines),
        }
        remove(table, self.count, self.lists, self.items.clone());
    }

    /// Returns the item that a word of the original input refers to, if it is in range.
    fn item_at(&self, at: Position) -> Option<usize> {
        let item = usize::try_from(self.input.table.number(at)? - self.base).ok()?;
        (item < self.count.value).then_some(item)
    }

    /// Returns the index of an item after the removal. A removed item gets that of its successor.
    fn new_index(&self, item: usize) -> i64 {
        let removed_before = item.clamp(self.items.start, self.items.end) - self.items.start;
        let last = (self.count.value - self.items.len()).saturating_sub(1);
        (item - removed_before).min(last) as i64 + self.base
    }

    /// Renumbers the references in `lines` and in the rest of the count's own line. `replacement`
    /// chooses the item that stands in for a removed one.
    fn renumber(
        &self,
        table: &mut WordTable,
        lines: &[usize],
        columns: &Columns,
        mut replacement: impl FnMut(usize) -> usize,
    ) {
        let original = &self.input.table;
        let counts = &self.input.likely_counts;
        let header = self.count.position;
        let in_header = original.positions(header.line..header.line + 1).skip(header.word + 1);
        let in_lines = lines.iter().flat_map(|&line| original.positions(line..line + 1));
        for at in in_header.chain(in_lines.filter(|at| columns.contains(&at.word))) {
            if let Some(item) = self.item_at(at).filter(|_| !counts.contains(&at)) {
                let item = if self.items.contains(&item) { replacement(item) } else { item };
                table.set_number(at, self.new_index(item));
            }
        }
    }

    /// Removes lines, and lowers the counts that they belong to.
    fn remove_lines(&self, table: &mut WordTable, lines: &[usize]) {
        let mut unclaimed: BTreeSet<usize> = lines.iter().copied().collect();
        for owner in self.input.counts.iter().filter(|other| other.position != self.count.position)
        {
            if let Some(own_lines) = owner.own_lines() {
                let removed = unclaimed.extract_if(own_lines, |_| true).count();
                table.lower(owner.position, removed);
            }
        }
        for &line in lines {
            table.remove_lines(line..line + 1);
        }
    }

    fn contract(
        &self,
        table: &mut WordTable,
        lines: &[usize],
        mut is_redundant: impl FnMut([usize; 2]) -> bool,
    ) {
        let counts = &self.input.likely_counts;
        let edge_at = |line: usize| {
            let [from, to] = [0, 1].map(|word| Position { line, word });
            Some([self.item_at(from)?, self.item_at(to)?]).filter(|_| !counts.contains(&from))
        };
        let mut merges = Merges::default();
        let (mut removed, mut kept) = (Vec::new(), Vec::new());
        for &line in lines {
            let Some(edge) = edge_at(line) else { continue };
            match edge.map(|vertex| merges.resolve(vertex)) {
                [gone, other] | [other, gone] if gone != other && self.items.contains(&gone) => {
                    merges.0.insert(gone, other);
                    removed.push(line);
                }
                _ => kept.push((line, edge)),
            }
        }
        for (line, edge) in kept {
            if is_redundant(edge.map(|vertex| merges.resolve(vertex))) {
                removed.push(line);
            }
        }
        self.renumber(table, lines, &EDGE_COLUMNS, |item| merges.resolve(item));
        self.remove_lines(table, &removed);
    }

    fn follow_chains(&self, table: &mut WordTable, lines: &[usize]) {
        let Some(list) = self.lists.first() else { return };
        let target_of = |item| self.item_at(list.position_of(item)?);
        let mut merges = Merges::default();
        for item in self.items.clone() {
            if let Some(target) = target_of(item).map(|target| merges.resolve(target))
                && target != item
            {
                merges.0.insert(item, target);
            }
        }
        for item in 0..self.count.value {
            if let (Some(at), Some(target)) = (list.position_of(item), target_of(item)) {
                table.set_number(at, self.new_index(merges.resolve(target)));
            }
        }
        self.renumber(table, lines, &ALL_COLUMNS, |item| merges.resolve(item));
    }
}

/// A union-find structure, which records the item that each removed item was merged into.
#[derive(Default)]
struct Merges(HashMap<usize, usize>);

impl Merges {
    fn resolve(&mut self, mut item: usize) -> usize {
        while let Some(&target) = self.0.get(&item) {
            let Some(&next) = self.0.get(&target) else { return target };
            self.0.insert(item, next);
            item = next;
        }
        item
    }
}

#[cfg(test)]
mod tests {
    use super::super::analysis::assert_proposes;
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
