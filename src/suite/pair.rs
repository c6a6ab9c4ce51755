//! Pairs inputs with their expected outputs.
//!
//! The layouts are tried in order, and a file belongs to the first one in which it has a partner.
//! A file that matches a layout but never finds a partner may become an incomplete case.

use std::collections::HashSet;

use super::case::StoredCase;
use super::directory::{Directory, FileId, FileRole, NamingPattern};
use super::directory_index::DirectoryIndex;
use super::layout::{Layout, UnpairedPolicy};
use super::name_match::{NameMatch, NameSearch};
use super::natural_order::NaturalOrder;
use super::unused_outputs::UnusedOutput;
use crate::workers::Workers;

/// The result of pairing.
#[derive(Default)]
pub struct PairedCases {
    /// The cases in which the user asked for at least one file. They are almost in natural order.
    pub selected: Vec<StoredCase>,
    /// All other cases.
    pub unselected: Vec<StoredCase>,
    /// The additional outputs of the selected cases.
    pub unused_outputs: Vec<UnusedOutput>,
}

impl PairedCases {
    fn push(&mut self, case: StoredCase, is_requested: bool) {
        if is_requested {
            self.selected.push(case);
        } else {
            self.unselected.push(case);
        }
    }
}

/// Groups the files into cases. Also sets each file's role and each directory's naming patterns.
pub fn pair_files(
    directories: &mut [Directory],
    layouts: &[Layout],
    workers: &Workers,
) -> PairedCases {
    let directory_index = DirectoryIndex::new(directories);
    // The directories that still have files to pair, in natural order.
    let mut remaining: Vec<usize> = (0..directories.len()).collect();
    remaining.sort_by_key(|&index| NaturalOrder(&directories[index].path));

    let mut pairer = Pairer {
        directories,
        cases: PairedCases::default(),
        unpaired: Vec::new(),
        layouts_in_use: HashSet::new(),
    };
    for (layout_index, layout) in (0..).zip(layouts) {
        remaining.retain(|&index| has_unassigned_files(&pairer.directories[index]));
        for &input_directory in &remaining {
            let output_directories =
                &directory_index.output_directories(&pairer.directories[input_directory], layout);
            let search = NameSearch { layout, layout_index, input_directory, output_directories };
            pairer.pair_directory(&search, workers);
        }
    }
    pairer.finish(layouts)
}

fn has_unassigned_files(directory: &Directory) -> bool {
    directory.states.iter().any(|state| state.role == FileRole::Unassigned)
}

/// The state of [`pair_files`] while it works through the layouts.
struct Pairer<'a> {
    directories: &'a mut [Directory],
    cases: PairedCases,
    /// The files that had no partner in a layout that they match. A later layout may pair them.
    unpaired: Vec<UnpairedFile>,
    /// Records which directories have at least one complete pair in which layouts.
    layouts_in_use: HashSet<LayoutInDirectory>,
}

struct UnpairedFile {
    file: FileId,
    layout_index: u16,
    is_output: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct LayoutInDirectory {
    layout_index: u16,
    directory: usize,
}

impl Pairer<'_> {
    /// Pairs the inputs of one directory according to one layout.
    fn pair_directory(&mut self, search: &NameSearch, workers: &Workers) {
        let matches = search.sorted_matches(self.directories, workers);
        self.cases.selected.reserve(matches.len() / 2);
        let mut rest = &matches[..];
        while let [first, others @ ..] = rest {
            let partner_count = others
                .iter()
                .take_while(|other| other.has_same_stem(first, search.layout, self.directories))
                .count();
            let (group, after_group) = rest.split_at(1 + partner_count);
            self.pair_group(search, group);
            rest = after_group;
        }

        if let Some(&other) =
            search.output_directories.iter().find(|&&at| at != search.input_directory)
        {
            let path = self.directories[other].path.clone();
            let directory = &mut self.directories[search.input_directory];
            directory.separate_output_paths.insert(search.layout_index, path);
        }
    }

    /// Pairs files that all have the same stem. The inputs must come before the outputs.
    fn pair_group(&mut self, search: &NameSearch, group: &[NameMatch]) {
        let input_count = group.partition_point(|found| found.output_rank.is_none());
        let (inputs, outputs) = group.split_at(input_count);
        for &input in inputs {
            self.pair_input(search, input, outputs);
        }

        for found in group {
            if found.file.resolve(self.directories).is_unassigned() {
                self.unpaired.push(UnpairedFile {
                    file: found.file,
                    layout_index: search.layout_index,
                    is_output: found.output_rank.is_some(),
                });
            }
        }
    }

    /// Pairs `input` with the best of `outputs`. Does nothing if there are no outputs.
    fn pair_input(&mut self, search: &NameSearch, input: NameMatch, outputs: &[NameMatch]) {
        let Some(best) = self.best_output(input, outputs) else { return };
        // An output of the same rank, such as `x.OUT` beside `x.out`, is not part of this case. It
        // needs an input of its own.
        let unused_outputs = outputs
            .iter()
            .filter(|output| output.output_rank != best.output_rank)
            .map(|output| output.file);

        let mut is_requested = false;
        for file in [input.file, best.file].into_iter().chain(unused_outputs.clone()) {
            is_requested |= file.resolve(self.directories).is_requested();
            file.state(self.directories).role = FileRole::InCase(search.layout_index);
        }

        self.cases.push(StoredCase::Pair { input: input.file, output: best.file }, is_requested);
        if is_requested {
            for file in unused_outputs {
                self.cases.unused_outputs.push(UnusedOutput { file, preferred: best.file });
            }
        }
        self.count_naming_pattern(search, input.file, best);
    }

    /// Returns the output with the lowest rank. Among outputs of equal rank, it prefers one in the
    /// same letter case as the input, so that `x.IN` gets `x.OUT`.
    fn best_output(&self, input: NameMatch, outputs: &[NameMatch]) -> Option<NameMatch> {
        if let [only] = outputs {
            return Some(*only);
        }
        let ends_in_uppercase = |file: FileId| {
            file.resolve(self.directories).file_name().last().is_some_and(u8::is_ascii_uppercase)
        };
        outputs.iter().copied().min_by_key(|output| {
            let letter_case_differs =
                ends_in_uppercase(output.file) != ends_in_uppercase(input.file);
            (output.output_rank, letter_case_differs)
        })
    }

    /// Counts a new pair in the naming patterns of the input's directory.
    fn count_naming_pattern(&mut self, search: &NameSearch, input: FileId, output: NameMatch) {
        let NameSearch { layout, layout_index, input_directory, .. } = *search;
        let output_template = *output.template(layout);
        let output_directory = output.file.directory as usize;

        let mut patterns = std::mem::take(&mut self.directories[input_directory].naming_patterns);
        let output_path = &self.directories[output_directory].path;
        let existing = patterns.iter_mut().find(|pattern| {
            pattern.output == output_template
                && pattern.input == layout.input
                && pattern.output_path == *output_path
        });
        if let Some(pattern) = existing {
            pattern.pair_count += 1;
            pattern.last_input = input.index as usize;
        } else {
            patterns.push(NamingPattern {
                input: layout.input,
                output: output_template,
                output_path: output_path.clone(),
                pair_count: 1,
                last_input: input.index as usize,
            });
            for directory in [input_directory, output_directory] {
                self.layouts_in_use.insert(LayoutInDirectory { layout_index, directory });
            }
        }
        self.directories[input_directory].naming_patterns = patterns;
    }

    /// Turns the files that never found a partner into incomplete cases, where their layout asks
    /// for that, and returns all cases.
    fn finish(mut self, layouts: &[Layout]) -> PairedCases {
        for UnpairedFile { file, layout_index, is_output } in self.unpaired {
            let is_incomplete_case = match layouts[usize::from(layout_index)].unpaired_policy {
                UnpairedPolicy::AlwaysFails => true,
                UnpairedPolicy::FailsAmongPairs => {
                    let directory = file.directory as usize;
                    self.layouts_in_use.contains(&LayoutInDirectory { layout_index, directory })
                }
            };
            if !is_incomplete_case || !file.resolve(self.directories).is_unassigned() {
                continue;
            }

            file.state(self.directories).role = FileRole::InCase(layout_index);
            let case =
                if is_output { StoredCase::OutputOnly(file) } else { StoredCase::InputOnly(file) };
            self.cases.push(case, file.resolve(self.directories).is_requested());
        }
        self.cases
    }
}
