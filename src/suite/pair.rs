//! Matching inputs with their expected outputs, one layout after another.

use std::cmp::Ordering::Equal;
use std::collections::HashSet;

use super::directory::{Directory, EntryRole, FileId, NamingPattern, Requested};
use super::directory_index::DirectoryIndex;
use super::layout::{Layout, UnpairedPolicy};
use super::natural_order::NaturalOrder;
use super::template::{Stem, Template};
use super::{Case, CaseFile};
use crate::workers::Workers;

/// A [`Case`] as it is stored.
#[derive(Clone, Copy)]
pub enum StoredCase {
    Pair(FileId, FileId),
    InputOnly(FileId),
    OutputOnly(FileId),
    Stdin(FileId),
}

impl FileId {
    pub fn resolve(self, directories: &[Directory]) -> CaseFile<'_> {
        let directory = &directories[self.directory as usize];
        CaseFile { directory, entry: &directory.entries[self.entry as usize] }
    }

    fn take(self, directories: &mut [Directory], layout: u16) {
        directories[self.directory as usize].entries[self.entry as usize].role =
            EntryRole::InCase(layout);
    }
}

impl StoredCase {
    pub fn resolve(self, directories: &[Directory]) -> Case<'_> {
        match self {
            StoredCase::Pair(input, output) => Case::Pair {
                input: input.resolve(directories),
                output: output.resolve(directories),
            },
            StoredCase::InputOnly(input) => Case::InputOnly(input.resolve(directories)),
            StoredCase::Stdin(input) => Case::Stdin(input.resolve(directories)),
            StoredCase::OutputOnly(output) => Case::OutputOnly(output.resolve(directories)),
        }
    }
}

#[derive(Default)]
pub struct Paired {
    /// Those that have a wanted file.
    pub cases: Vec<StoredCase>,
    pub others: Vec<StoredCase>,
    /// Each output of `cases` that lost to another, with that one.
    pub outranked: Vec<(FileId, FileId)>,
}

/// A file whose name fits a layout.
#[derive(Clone, Copy)]
struct Fit {
    /// See [`NaturalOrder::sort_key`].
    key: u64,
    file: FileId,
    /// See [`Template::match_name`].
    length: u16,
    /// Whether the key and the length tell the whole stem, as they do of a plain number.
    is_number: bool,
    /// For an output, the rank of its folder and that of its template.
    output: Option<(u8, u8)>,
}

impl Fit {
    /// Whether the stems are known to be equal without a trip to the names.
    fn is_twin_of(&self, other: &Fit) -> bool {
        self.is_number && other.is_number && (self.key, self.length) == (other.key, other.length)
    }

    fn template(self, layout: &Layout) -> &Template {
        self.output.map_or(&layout.input, |(_, rank)| &layout.outputs[usize::from(rank)])
    }

    fn stem<'a>(self, layout: &Layout, directories: &'a [Directory]) -> Stem<'a> {
        self.template(layout)
            .extract_stem(self.file.resolve(directories).file_name(), self.length.into())
    }
}

/// Gives each file of a case its role. The cases come all but in order.
pub fn cases(
    directories: &mut [Directory],
    places: &DirectoryIndex,
    layouts: &[Layout],
    workers: &Workers,
) -> Paired {
    let mut order: Vec<usize> = (0..directories.len()).collect();
    order.sort_by_key(|&home| NaturalOrder(&directories[home].path));

    let (mut paired, mut halves) = (Paired::default(), Vec::new());
    // Which folders have a whole pair in which layouts.
    let mut whole = HashSet::new();
    for (number, layout) in (0..).zip(layouts) {
        order.retain(|&home| {
            directories[home].entries.iter().any(|entry| entry.role == EntryRole::Unassigned)
        });
        for &home in &order {
            let homes = places.output_directories(&directories[home], layout);
            let fits = fits(directories, (home, &homes), (number, layout), workers);
            let mut start = 0;
            while let Some(&first) = fits.get(start) {
                let is_alike = |fit: &&Fit| {
                    fit.is_twin_of(&first)
                        || (fit.key == first.key
                            && fit.stem(layout, directories) == first.stem(layout, directories))
                };
                let group =
                    &fits[start..][..1 + fits[start + 1..].iter().take_while(is_alike).count()];
                start += group.len();
                let (inputs, outputs) =
                    group.split_at(group.partition_point(|fit| fit.output.is_none()));
                inputs
                    .iter()
                    .for_each(|&input| paired.add(directories, input, outputs, (number, layout)));
                let is_free =
                    |fit: &&Fit| fit.file.resolve(directories).entry.role == EntryRole::Unassigned;
                halves.extend(group.iter().filter(is_free).map(|&fit| (number, fit)));
            }
            for habit in
                directories[home].naming_patterns.iter().filter(|habit| habit.is_of(layout))
            {
                whole.extend([(number, home), (number, habit.home)]);
            }
        }
    }

    for (number, Fit { file, output, .. }) in halves {
        let fails = layouts[usize::from(number)].unpaired_policy == UnpairedPolicy::AlwaysFails
            || whole.contains(&(number, file.directory as usize));
        if fails && file.resolve(directories).entry.role == EntryRole::Unassigned {
            file.take(directories, number);
            let case =
                if output.is_some() { StoredCase::OutputOnly } else { StoredCase::InputOnly };
            paired
                .list(file.resolve(directories).entry.requested != Requested::No)
                .push(case(file));
        }
    }
    paired
}

impl NamingPattern {
    fn is_of(&self, layout: &Layout) -> bool {
        self.input == layout.input && layout.outputs.contains(&self.output)
    }
}

impl Paired {
    fn list(&mut self, wanted: bool) -> &mut Vec<StoredCase> {
        if wanted { &mut self.cases } else { &mut self.others }
    }

    /// Pairs `input` with the best of `outputs`, which are in order of rank, if there is one.
    fn add(
        &mut self,
        directories: &mut [Directory],
        input: Fit,
        outputs: &[Fit],
        of: (u16, &Layout),
    ) {
        let (number, layout) = of;
        let shouts = |fit: &Fit| {
            fit.file.resolve(directories).file_name().last().is_some_and(u8::is_ascii_uppercase)
        };
        let best = match outputs {
            [only] => Some(only),
            _ => outputs
                .iter()
                .min_by_key(|output| (output.output, shouts(output) != shouts(&input))),
        };
        let Some(&best) = best else { return };
        // `x.OUT` beside `x.out` is not outranked: it needs an input of its own.
        let outranked = outputs.iter().filter(|other| other.output != best.output);
        let files = [&input, &best].into_iter().chain(outranked.clone()).map(|fit| fit.file);
        let wanted =
            files.clone().any(|file| file.resolve(directories).entry.requested != Requested::No);
        files.for_each(|file| file.take(directories, number));
        self.list(wanted).push(StoredCase::Pair(input.file, best.file));
        self.outranked.extend(outranked.filter(|_| wanted).map(|other| (other.file, best.file)));

        let (output, home, last) =
            (*best.template(layout), best.file.directory as usize, input.file);
        let habits = &mut directories[last.directory as usize].naming_patterns;
        let is_it = |habit: &&mut NamingPattern| {
            habit.home == home && habit.output == output && habit.input == layout.input
        };
        match habits.iter_mut().find(is_it) {
            Some(habit) => (habit.pairs, habit.last) = (habit.pairs + 1, last),
            None => {
                habits.push(NamingPattern { input: layout.input, output, home, pairs: 1, last })
            }
        }
    }
}

/// The inputs of `home` and the outputs of `homes` that no earlier layout took, by stem and rank.
fn fits(
    directories: &[Directory],
    (home, homes): (usize, &[usize]),
    (number, layout): (u16, &Layout),
    workers: &Workers,
) -> Vec<Fit> {
    let mut fits = Vec::new();
    let others = homes.iter().copied().filter(|&other| other != home);
    for index in [home].into_iter().chain(others).filter(|_| !homes.is_empty()) {
        let place = homes.iter().position(|&other| other == index);
        let directory = &directories[index];
        for (position, entry) in directory.entries.iter().enumerate() {
            if entry.role != EntryRole::Unassigned && entry.role != EntryRole::InCase(number) {
                continue;
            }
            let name = directory.name(entry);
            let as_output = place.and_then(|place| {
                let fit = |(rank, output): (u8, &Template)| {
                    Some((output.match_case_file(name)?, Some((place as u8, rank))))
                };
                (0..).zip(&layout.outputs).find_map(fit)
            });
            let as_input = (index == home).then(|| layout.input.match_case_file(name)).flatten();
            // A name that fits both is the one that has more of it fixed.
            let both = as_input.map(|length| (length, None)).into_iter().chain(as_output);
            if let Some((length, output)) = both.min_by_key(|&(length, _)| length) {
                let file = FileId::new(index, position);
                fits.push(Fit { key: 0, is_number: false, file, length: length as u16, output });
            }
        }
    }
    let stem = |fit: &Fit| fit.stem(layout, directories);
    let shared = NaturalOrder::shared_prefix_length(fits.iter().map(|fit| stem(fit)[0]));
    for fit in &mut fits {
        let [first, second] = stem(fit);
        let own = NaturalOrder(&first[shared..]);
        (fit.key, fit.is_number) = (own.sort_key(), second.is_empty() && own.is_short_number());
    }
    let rest = |fit: &Fit| {
        (stem(fit).map(NaturalOrder), fit.output, fit.file.resolve(directories).file_name())
    };
    let by_rank = |a: &Fit, b: &Fit| if a.is_twin_of(b) { a.output.cmp(&b.output) } else { Equal };
    workers.sort(&mut fits, |a, b| {
        a.key.cmp(&b.key).then_with(|| by_rank(a, b)).then_with(|| rest(a).cmp(&rest(b)))
    });
    fits
}

/// Puts the cases in natural order of name. A stable sort makes use of the order that they have.
pub fn sort(cases: &mut [StoredCase], directories: &[Directory]) {
    cases.sort_by(|a, b| {
        let (a, b) = (a.resolve(directories).file(), b.resolve(directories).file());
        if std::ptr::eq(a.directory, b.directory) {
            NaturalOrder(a.file_name()).cmp(&NaturalOrder(b.file_name()))
        } else {
            components(a).cmp(components(b))
        }
    });
}

fn components(file: CaseFile<'_>) -> impl Iterator<Item = NaturalOrder<'_>> {
    file.directory
        .path
        .split_inclusive(|&byte| byte == b'/')
        .chain([file.file_name()])
        .map(NaturalOrder)
}
