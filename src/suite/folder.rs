//! The case files of one folder, with their names packed together.

use std::cmp::Ordering;
use std::io;

use super::layout::{Family, Pattern, Role};
use super::natural::Natural;
use crate::workers::Workers;

#[derive(Default)]
pub struct Folder {
    /// Empty for the current folder, or else ending in `/`.
    pub path: Vec<u8>,
    names: Vec<u8>,
    pub entries: Vec<Entry>,
    /// Whether every case file in it is among the entries.
    pub listed: bool,
    /// For `in/`, `out/` and the like: its role, and the path of the folder that holds it.
    pub side: Option<(Role, Vec<u8>)>,
    /// For a folder of inputs, the folders of outputs beside it.
    pub siblings: Vec<usize>,
    /// An output that pairs with one of its inputs.
    pub habit: Option<FileId>,
}

/// An entry, by its folder's index and its own.
#[derive(Clone, Copy)]
pub struct FileId {
    pub folder: u32,
    pub entry: u32,
}

pub struct Entry {
    /// See [`Natural::key`].
    key: u64,
    start: u32,
    length: u16,
    /// `None` for something unreadable that has no case's name.
    pub pattern: Option<Pattern>,
    pub obstacle: Option<Obstacle>,
    /// Whether the user's paths reach it, as opposed to its being a possible partner.
    pub wanted: bool,
}

/// Why an entry must not be opened.
#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    /// A pipe, a device or a socket. Opening it could block for ever.
    NotRegular,
    DanglingLink,
    Failed(io::ErrorKind),
}

impl Folder {
    pub fn new(path: &[u8]) -> Folder {
        Folder { path: path.to_vec(), ..Folder::default() }
    }

    pub fn push(
        &mut self,
        name: &[u8],
        pattern: Option<Pattern>,
        obstacle: Option<Obstacle>,
        wanted: bool,
    ) {
        let (start, length) = (self.names.len() as u32, name.len() as u16);
        self.names.extend_from_slice(name);
        self.entries.push(Entry { key: 0, start, length, pattern, obstacle, wanted });
    }

    pub fn name(&self, entry: &Entry) -> &[u8] {
        &self.names[entry.start as usize..][..usize::from(entry.length)]
    }

    /// What the files of one case have in common.
    pub fn stem(&self, entry: &Entry) -> (Natural<'_>, Option<Family>) {
        let name = self.name(entry);
        (
            Natural(entry.pattern.map_or(name, |pattern| pattern.stem(name))),
            entry.pattern.map(Pattern::family),
        )
    }

    pub fn same_case(&self, a: &Entry, b: &Entry) -> bool {
        a.key == b.key && self.stem(a) == self.stem(b)
    }

    /// Brings the files of each case together, and merges those that were found twice.
    pub fn sort(&mut self, workers: &Workers) {
        let mut entries = std::mem::take(&mut self.entries);
        let shared = self.shared_prefix(&entries);
        for entry in &mut entries {
            entry.key = Natural(&self.stem(entry).0.0[shared..]).key();
        }
        workers.sort(&mut entries, |a, b| a.key.cmp(&b.key).then_with(|| self.order(a, b)));
        entries.dedup_by(|again, first| {
            let same = again.key == first.key
                && again.pattern == first.pattern
                && self.name(again) == self.name(first);
            first.wanted |= same && again.wanted;
            same
        });
        self.entries = entries;
    }

    fn order(&self, a: &Entry, b: &Entry) -> Ordering {
        (self.stem(a), a.pattern, self.name(a)).cmp(&(self.stem(b), b.pattern, self.name(b)))
    }

    /// How many bytes all stems start with, such as `case-`, which would fill the keys for nothing.
    fn shared_prefix(&self, entries: &[Entry]) -> usize {
        let mut stems = entries.iter().map(|entry| self.stem(entry).0.0);
        let first = stems.next().unwrap_or_default();
        let shared = stems.fold(first.len(), |most, stem| {
            first[..most].iter().zip(stem).take_while(|(a, b)| a == b).count()
        });
        first[..shared].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1)
    }
}
