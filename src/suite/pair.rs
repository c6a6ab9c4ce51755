//! Pairs inputs with their expected outputs.
//!
//! The layouts are tried in order, and a file belongs to the first one in which it has a partner.
//! A file that matches a layout but never finds a partner may become an incomplete case.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::case::{CaseFile, Directory, FileId, FileRole, NamingPattern, StoredCase};
use super::layout::{Layout, Stem, Template};
use super::natural_order::NaturalOrder;

#[derive(Default)]
pub struct PairedCases {
    /// The cases in which the user asked for at least one file. They are almost in natural order.
    pub selected: Vec<StoredCase>,
    pub unselected: Vec<StoredCase>,
    /// Each additional output of a selected case, and the output that is used instead.
    pub unused_outputs: Vec<[FileId; 2]>,
    /// The files that had no partner in the layout with this index. A later one may pair them.
    unpaired: Vec<(u16, NameMatch)>,
    /// The indices of a layout and of a directory that has a complete pair in it.
    layouts_in_use: HashSet<(u16, u32)>,
}

/// A file whose name matches a template of a layout. Inputs sort before outputs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NameMatch {
    /// It is `None` for an input.
    output_rank: Option<OutputRank>,
    file: FileId,
    /// The length of the first part of the stem.
    stem_length: u16,
}

/// The positions of an output's directory and template in their lists. The lowest rank wins.
type OutputRank = (u8, u8);

/// The search for one layout's inputs in one directory, and for their outputs.
struct Search<'a> {
    layout: &'a Layout,
    layout_index: u16,
    input_directory: usize,
    /// They are in order of preference.
    output_directories: Vec<usize>,
    directories: &'a mut [Directory],
}

/// Maps the path of a directory and the lower-case name of a child to the indices of such children.
/// An empty name means the directory itself, as it does in a layout.
type Places = HashMap<(Vec<u8>, Vec<u8>), Vec<usize>>;

/// Groups the files into cases. Also sets each file's role and each directory's naming patterns.
pub fn pair_files(directories: &mut [Directory], layouts: &[Layout]) -> PairedCases {
    let mut remaining: Vec<usize> = (0..directories.len()).collect();
    remaining.retain(|&index| !directories[index].lowercase_name.is_empty());
    let mut places = Places::new();
    for &index in &remaining {
        let Directory { path, parent_path, lowercase_name, .. } = &directories[index];
        places.entry((path.clone(), Vec::new())).or_default().push(index);
        places.entry((parent_path.clone(), lowercase_name.clone())).or_default().push(index);
    }
    remaining.sort_by_key(|&index| NaturalOrder(&directories[index].path));

    let mut cases = PairedCases::default();
    for (layout_index, layout) in (0..).zip(layouts) {
        remaining.retain(|&index| directories[index].files().any(|file| file.is_unassigned()));
        for &input_directory in &remaining {
            let inputs = &directories[input_directory];
            let output_directories = output_directories(inputs, layout, &places);
            if !output_directories.is_empty() {
                Search { layout, layout_index, input_directory, output_directories, directories }
                    .pair(&mut cases);
            }
        }
    }

    for (layout_index, NameMatch { file, output_rank, .. }) in std::mem::take(&mut cases.unpaired) {
        let is_incomplete_case = layouts[usize::from(layout_index)].is_strict
            || cases.layouts_in_use.contains(&(layout_index, file.directory));
        if is_incomplete_case && file.resolve(directories).is_unassigned() {
            file.state(directories).role = FileRole::InCase(layout_index);
            let half =
                if output_rank.is_some() { StoredCase::OutputOnly } else { StoredCase::InputOnly };
            cases.push(half(file), file.resolve(directories).is_requested());
        }
    }
    cases
}

fn output_directories(inputs: &Directory, layout: &Layout, places: &Places) -> Vec<usize> {
    let found = layout.directory_pairs.iter().filter_map(|pair| {
        let base = match pair.input.as_bytes() {
            b"" => &inputs.path,
            name if name.eq_ignore_ascii_case(&inputs.lowercase_name) => &inputs.parent_path,
            _ => return None,
        };
        places.get(&(base.clone(), pair.output.as_bytes().to_ascii_lowercase()))
    });
    found.flatten().copied().collect()
}

impl PairedCases {
    fn push(&mut self, case: StoredCase, is_requested: bool) {
        if is_requested { &mut self.selected } else { &mut self.unselected }.push(case);
    }
}

impl Search<'_> {
    fn pair(mut self, cases: &mut PairedCases) {
        let matches = self.sorted_matches();
        cases.selected.reserve(matches.len() / 2);

        // This has the number of pairs, and the last input, for each kind of output.
        let mut patterns: BTreeMap<OutputRank, (usize, FileId)> = BTreeMap::new();
        let mut rest = &matches[..];
        while let [first, others @ ..] = rest {
            let stem = self.stem(first);
            let partners = others.iter().take_while(|other| self.stem(other) == stem);
            let (group, after_group) = rest.split_at(1 + partners.count());
            rest = after_group;

            let input_count = group.partition_point(|found| found.output_rank.is_none());
            let (inputs, outputs) = group.split_at(input_count);
            for input in inputs {
                let Some(rank) = self.pair_input(input.file, outputs, cases) else { break };
                let (count, last_input) = patterns.entry(rank).or_insert((0, input.file));
                (*count, *last_input) = (*count + 1, input.file);
            }
            let unpaired = group.iter().filter(|found| self.file(found.file).is_unassigned());
            cases.unpaired.extend(unpaired.map(|&found| (self.layout_index, found)));
        }

        let Search { layout, layout_index, input_directory, output_directories, directories } =
            self;
        for ((directory_rank, template_rank), (pair_count, last_input)) in patterns {
            let output_directory = output_directories[usize::from(directory_rank)];
            let pattern = NamingPattern {
                input: layout.input,
                output: layout.outputs[usize::from(template_rank)],
                input_path: directories[input_directory].path.clone(),
                output_path: directories[output_directory].path.clone(),
                pair_count,
                last_input_name: last_input.resolve(directories).file_name().to_vec(),
            };
            directories[input_directory].naming_patterns.push(pattern);
            let in_use = [input_directory, output_directory].map(|at| (layout_index, at as u32));
            cases.layouts_in_use.extend(in_use);
        }
        if let Some(&other) = output_directories.iter().find(|&&at| at != input_directory) {
            let path = directories[other].path.clone();
            directories[input_directory].separate_output_paths.insert(layout_index, path);
        }
    }

    /// Pairs `input` with the best of `outputs`, and returns the rank of that one.
    fn pair_input(
        &mut self,
        input: FileId,
        outputs: &[NameMatch],
        cases: &mut PairedCases,
    ) -> Option<OutputRank> {
        let best_rank = outputs.first()?.output_rank;
        let best_count = outputs.partition_point(|found| found.output_rank == best_rank);
        let (best, unused) = outputs.split_at(best_count);
        // If there are `x.OUT` and `x.out`, `x.IN` gets the first. The other needs its own input.
        let is_uppercase =
            |id| self.file(id).file_name().last().is_some_and(u8::is_ascii_uppercase);
        let has_other_case = |&file: &FileId| is_uppercase(file) != is_uppercase(input);
        let output = match best {
            [only] => only.file,
            _ => best.iter().map(|found| found.file).min_by_key(has_other_case)?,
        };

        let unused = unused.iter().map(|found| found.file);
        let mut is_requested = false;
        for file in [input, output].into_iter().chain(unused.clone()) {
            is_requested |= self.file(file).is_requested();
            file.state(self.directories).role = FileRole::InCase(self.layout_index);
        }
        cases.push(StoredCase::Pair { input, output }, is_requested);
        cases.unused_outputs.extend(unused.filter(|_| is_requested).map(|file| [file, output]));
        best_rank
    }

    /// The files that no earlier layout has used, sorted so that those of a case are adjacent.
    fn sorted_matches(&self) -> Vec<NameMatch> {
        // Inputs in two directories can share one output within a layout.
        let available = [FileRole::Unassigned, FileRole::InCase(self.layout_index)];
        let others = self.output_directories.iter().filter(|&&at| at != self.input_directory);
        let mut matches = Vec::new();
        for &directory in [&self.input_directory].into_iter().chain(others) {
            let rank = self.output_directories.iter().position(|&other| other == directory);
            for (index, state) in self.directories[directory].states.iter().enumerate() {
                if available.contains(&state.role)
                    && let Some(found) = self.match_file(FileId::new(directory, index), rank)
                {
                    matches.push(found);
                }
            }
        }
        // The names are in order already, so the stems form a few runs, which this sort merges.
        matches.sort_by_key(|found| {
            let [first_part, second_part] = self.stem(found);
            (NaturalOrder(first_part), NaturalOrder(second_part), *found)
        });
        matches
    }

    fn match_file(&self, file: FileId, directory_rank: Option<usize>) -> Option<NameMatch> {
        let name = self.file(file).file_name();
        let try_match = |template: &Template, output_rank| {
            Some(NameMatch {
                output_rank,
                file,
                stem_length: template.match_case_file(name)? as u16,
            })
        };
        let may_be_input = file.directory as usize == self.input_directory;
        let input = if may_be_input { try_match(&self.layout.input, None) } else { None };
        let output = (self.layout.outputs.iter().zip(0..))
            .find_map(|(template, rank)| try_match(template, Some((directory_rank? as u8, rank))));
        // If both templates match, the one with more fixed text wins.
        match (input, output) {
            (Some(input), Some(output)) if output.stem_length < input.stem_length => Some(output),
            _ => input.or(output),
        }
    }

    #[inline]
    fn stem(&self, found: &NameMatch) -> Stem<'_> {
        let template = match found.output_rank {
            Some((_, template_rank)) => &self.layout.outputs[usize::from(template_rank)],
            None => &self.layout.input,
        };
        template.extract_stem(self.file(found.file).file_name(), found.stem_length.into())
    }

    fn file(&self, id: FileId) -> CaseFile<'_> {
        id.resolve(self.directories)
    }
}
