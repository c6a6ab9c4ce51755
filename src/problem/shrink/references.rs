//! Repairs the numbers that refer to the items of a list, after some of those items are removed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::counts::Count;
use super::pass::Analysis;
use super::sequence::Sequence;
use super::table::{Position, WordTable};

/// The words of each line that are taken for indices.
#[derive(Clone, Copy)]
pub struct Columns {
    pub start: usize,
    pub end: usize,
}

impl Columns {
    pub const ALL: Columns = Columns { start: 0, end: usize::MAX };
    pub const NONE: Columns = Columns { start: 0, end: 0 };
    /// The two vertices at the start of a line.
    pub const EDGE: Columns = Columns { start: 0, end: 2 };

    pub fn contains(self, word: usize) -> bool {
        (self.start..self.end).contains(&word)
    }
}

/// What becomes of a number that refers to a removed item.
#[derive(Clone, Copy)]
pub enum Repair {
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
pub struct Removal<'a> {
    pub input: &'a Analysis<'a>,
    pub count: &'a Count,
    pub lists: &'a [Sequence],
    pub items: Range<usize>,
    /// The index by which the input refers to the first item.
    pub base: i64,
}

/// Returns the lines after a count that hold none of `lists`, and may therefore refer to them.
pub fn other_lines(count: &Count, lists: &[Sequence]) -> Vec<usize> {
    let mut is_listed = vec![false; count.end];
    for list in lists {
        is_listed[list.lines()].fill(true);
    }
    (count.position.line + 1..count.end).filter(|&line| !is_listed[line]).collect()
}

impl Removal<'_> {
    /// Renumbers the references. The items themselves must be removed afterwards.
    pub fn repair(&self, table: &mut WordTable, repair: Repair) {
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
                    let mut items = words.filter(|at| columns.contains(at.word));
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
        columns: Columns,
        mut replacement: impl FnMut(usize) -> usize,
    ) {
        let original = &self.input.table;
        let counts = self.input.likely_counts();
        let header = self.count.position;
        let in_header = original.positions(header.line..header.line + 1).skip(header.word + 1);
        let in_lines = lines.iter().flat_map(|&line| original.positions(line..line + 1));
        for at in in_header.chain(in_lines.filter(|at| columns.contains(at.word))) {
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
        let counts = self.input.likely_counts();
        let edge_at = |line: usize| {
            let [from, to] = [0, 1].map(|word| Position { line, word });
            Some([self.item_at(from)?, self.item_at(to)?]).filter(|_| !counts.contains(&from))
        };
        let mut merges = Merges::default();
        let mut removed = Vec::new();
        let mut kept = Vec::new();
        for &line in lines {
            let Some(edge) = edge_at(line) else { continue };
            match edge.map(|vertex| merges.resolve(vertex)) {
                [gone, other] | [other, gone] if gone != other && self.items.contains(&gone) => {
                    merges.targets.insert(gone, other);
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
        self.renumber(table, lines, Columns::EDGE, |item| merges.resolve(item));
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
                merges.targets.insert(item, target);
            }
        }
        for item in 0..self.count.value {
            if let (Some(at), Some(target)) = (list.position_of(item), target_of(item)) {
                table.set_number(at, self.new_index(merges.resolve(target)));
            }
        }
        self.renumber(table, lines, Columns::ALL, |item| merges.resolve(item));
    }
}

/// A union-find structure, which records the item that each removed item was merged into.
#[derive(Default)]
struct Merges {
    targets: HashMap<usize, usize>,
}

impl Merges {
    fn resolve(&mut self, mut item: usize) -> usize {
        while let Some(&target) = self.targets.get(&item) {
            let Some(&next) = self.targets.get(&target) else { return target };
            self.targets.insert(item, next);
            item = next;
        }
        item
    }
}
