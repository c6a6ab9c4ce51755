//! Matching inputs with their expected outputs.

use std::collections::HashMap;
use std::ops::Range;

use super::folder::{Entry, FileId, Folder};
use super::layout::{Pattern, Role};
use super::natural::Natural;
use super::{Case, CaseFile};

/// A [`Case`] as it is stored.
#[derive(Clone, Copy)]
pub enum Pairing {
    Pair(FileId, FileId),
    LoneInput(FileId),
    LoneOutput(FileId),
}

impl FileId {
    fn new(folder: usize, entry: usize) -> FileId {
        FileId { folder: folder as u32, entry: entry as u32 }
    }

    pub fn view(self, folders: &[Folder]) -> CaseFile<'_> {
        let folder = &folders[self.folder as usize];
        CaseFile { folder, entry: &folder.entries[self.entry as usize] }
    }
}

impl Pairing {
    pub fn view(self, folders: &[Folder]) -> Case<'_> {
        match self {
            Pairing::Pair(input, output) => {
                Case::Pair { input: input.view(folders), output: output.view(folders) }
            }
            Pairing::LoneInput(input) => Case::LoneInput(input.view(folders)),
            Pairing::LoneOutput(output) => Case::LoneOutput(output.view(folders)),
        }
    }
}

pub struct Paired {
    /// Those that have a wanted file, in order.
    pub cases: Vec<Pairing>,
    pub others: Vec<Pairing>,
    /// Each output of `cases` that lost to another, with that one.
    pub outranked: Vec<(FileId, FileId)>,
}

/// The folders must be sorted.
pub fn cases(folders: &mut [Folder]) -> Paired {
    let (mut others, mut outranked, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
    link_siblings(folders);
    let mut claimed: Vec<Vec<bool>> =
        folders.iter().map(|folder| vec![false; folder.entries.len()]).collect();
    let mut cases = Vec::with_capacity(claimed.iter().map(Vec::len).sum::<usize>() / 2);

    let mut homes: Vec<usize> = (0..folders.len()).collect();
    homes.sort_by_key(|&home| Natural(&folders[home].path));
    for home in homes {
        let folder = &folders[home];
        let mut habit = None;
        let mut start = 0;
        for group in folder.entries.chunk_by(|a, b| folder.same_case(a, b)) {
            let beside = start..start + group.len();
            start = beside.end;
            for (index, input) in beside.clone().zip(group).filter(|(_, entry)| !is_output(entry)) {
                let apart = folder
                    .siblings
                    .iter()
                    .map(|&sibling| (sibling, namesakes(&folders[sibling], folder, input)));
                outputs.clear();
                for (place, range) in [(home, beside.clone())].into_iter().chain(apart) {
                    for entry in outputs_among(&folders[place], range, folder.name(input)) {
                        claimed[place][entry] = true;
                        outputs.push(FileId::new(place, entry));
                    }
                }
                habit = habit.or(outputs.first().copied());
                let id = FileId::new(home, index);
                let case =
                    outputs.first().map_or(Pairing::LoneInput(id), |&best| Pairing::Pair(id, best));
                if input.wanted || outputs.iter().any(|output| output.view(folders).entry.wanted) {
                    cases.push(case);
                    outranked.extend(outputs.iter().skip(1).map(|&other| (other, outputs[0])));
                } else {
                    others.push(case);
                }
            }
        }
        folders[home].habit = habit;
    }

    for (home, folder) in folders.iter().enumerate() {
        let lone =
            folder.entries.iter().enumerate().filter(|&(index, entry)| {
                is_output(entry) && entry.wanted && !claimed[home][index]
            });
        cases.extend(lone.map(|(index, _)| Pairing::LoneOutput(FileId::new(home, index))));
    }

    // The cases are all but in order already, which a stable sort makes use of.
    cases.sort_by(|a, b| {
        let (a, b) = (a.view(folders).file(), b.view(folders).file());
        if std::ptr::eq(a.folder, b.folder) {
            Natural(a.file_name()).cmp(&Natural(b.file_name()))
        } else {
            components(a).cmp(components(b))
        }
    });
    Paired { cases, others, outranked }
}

fn components(file: CaseFile<'_>) -> impl Iterator<Item = Natural<'_>> {
    file.folder.path.split_inclusive(|&byte| byte == b'/').chain([file.file_name()]).map(Natural)
}

fn is_output(entry: &Entry) -> bool {
    entry.pattern.map(Pattern::role) == Some(Role::Output)
}

fn link_siblings(folders: &mut [Folder]) {
    let mut outputs: HashMap<Vec<u8>, Vec<usize>> = HashMap::new();
    for (index, folder) in folders.iter().enumerate() {
        if let Some((Role::Output, parent)) = &folder.side {
            outputs.entry(parent.clone()).or_default().push(index);
        }
    }
    for index in 0..folders.len() {
        if let Some((Role::Input, parent)) = &folders[index].side {
            let mut siblings = outputs.get(parent).cloned().unwrap_or_default();
            // `in/` prefers `out/`, and `input/` prefers `output/`.
            let length = folders[index].path.len() + 1;
            siblings.sort_by_key(|&sibling| {
                (folders[sibling].path.len() != length, &folders[sibling].path)
            });
            folders[index].siblings = siblings;
        }
    }
}

/// The entries of `folder` that belong to the same case as `input` of `home`.
fn namesakes(folder: &Folder, home: &Folder, input: &Entry) -> Range<usize> {
    let stem = home.stem(input);
    let start = folder.entries.partition_point(|entry| folder.stem(entry) < stem);
    start
        ..start
            + folder.entries[start..].iter().take_while(|entry| folder.stem(entry) == stem).count()
}

/// The expected output among `range`, then those that it outranks.
fn outputs_among(
    folder: &Folder,
    range: Range<usize>,
    input: &[u8],
) -> impl Iterator<Item = usize> {
    let upper = |name: &[u8]| name.last().is_some_and(u8::is_ascii_uppercase);
    let outputs = range.filter(|&index| is_output(&folder.entries[index]));
    let pattern = |index: usize| folder.entries[index].pattern;
    let best = outputs.clone().min_by_key(|&index| {
        (pattern(index), upper(folder.name(&folder.entries[index])) != upper(input))
    });
    // `x.OUT` beside `x.out` is not outranked: it needs an input of its own.
    best.into_iter().chain(outputs.filter(move |&index| Some(pattern(index)) != best.map(pattern)))
}
