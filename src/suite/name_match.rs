//! Lists the files whose names match a layout, sorted so that the files of a case are adjacent.
//!
//! This runs for every file of a suite. Each match carries a numeric sort key, so that most
//! comparisons do not have to fetch the names from memory.

use std::cmp::Ordering;

use super::directory::{Directory, FileId, FileRole};
use super::layout::Layout;
use super::natural_order::NaturalOrder;
use super::template::{Stem, Template};
use crate::workers::Workers;

/// A file whose name matches the input template or an output template of a layout.
#[derive(Clone, Copy)]
pub struct NameMatch {
    pub file: FileId,
    /// How strongly the layout prefers this output, or `None` if the file is an input.
    pub output_rank: Option<OutputRank>,
    /// The [`NaturalOrder::sort_key`] of the stem, without the prefix that all stems share.
    sort_key: u64,
    /// The length of the first part of the stem, as returned by [`Template::match_name`].
    stem_length: u16,
    /// True if the stem is a short number after the shared prefix. `sort_key` and `stem_length`
    /// then determine the whole stem.
    is_number: bool,
}

/// The order of preference among the possible outputs of one input. The lowest rank wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct OutputRank {
    /// The position of the file's directory in the list of output directories.
    directory: u8,
    /// The position of the template that matched in [`Layout::outputs`].
    template: u8,
}

impl NameMatch {
    fn new(file: FileId, stem_length: usize, output_rank: Option<OutputRank>) -> NameMatch {
        NameMatch {
            file,
            output_rank,
            sort_key: 0,
            stem_length: stem_length as u16,
            is_number: false,
        }
    }

    /// Returns the template of `layout` that the name matched.
    pub fn template(self, layout: &Layout) -> &Template {
        match self.output_rank {
            Some(rank) => &layout.outputs[usize::from(rank.template)],
            None => &layout.input,
        }
    }

    /// Returns true if both files have the same stem, and so belong to the same case.
    pub fn has_same_stem(
        &self,
        other: &NameMatch,
        layout: &Layout,
        directories: &[Directory],
    ) -> bool {
        self.is_same_number(other)
            || (self.sort_key == other.sort_key
                && self.stem(layout, directories) == other.stem(layout, directories))
    }

    /// Returns true if the stems are known to be equal without looking at the names.
    fn is_same_number(&self, other: &NameMatch) -> bool {
        self.is_number
            && other.is_number
            && self.sort_key == other.sort_key
            && self.stem_length == other.stem_length
    }

    fn stem<'a>(self, layout: &Layout, directories: &'a [Directory]) -> Stem<'a> {
        let name = self.file.resolve(directories).file_name();
        self.template(layout).extract_stem(name, self.stem_length.into())
    }
}

/// The search for one layout's inputs in one directory, and for their outputs.
pub struct NameSearch<'a> {
    pub layout: &'a Layout,
    /// The position of `layout` in the suite's list of layouts.
    pub layout_index: u16,
    pub input_directory: usize,
    /// The directories that may contain the outputs, in order of preference.
    pub output_directories: &'a [usize],
}

impl NameSearch<'_> {
    /// Returns the inputs and outputs that no earlier layout has used, sorted by stem.
    ///
    /// Among files with the same stem, the inputs come first, and then the outputs by rank.
    pub fn sorted_matches(&self, directories: &[Directory], workers: &Workers) -> Vec<NameMatch> {
        let mut matches = Vec::new();
        if self.output_directories.is_empty() {
            return matches;
        }

        self.match_directory(directories, self.input_directory, &mut matches);
        for &index in self.output_directories {
            if index != self.input_directory {
                self.match_directory(directories, index, &mut matches);
            }
        }

        set_sort_keys(&mut matches, self.layout, directories, workers);
        workers.sort(&mut matches, |left, right| {
            left.sort_key
                .cmp(&right.sort_key)
                .then_with(|| break_tie(left, right, self.layout, directories))
        });
        matches
    }

    /// Appends the matching files of the directory with this index to `matches`.
    fn match_directory(
        &self,
        directories: &[Directory],
        index: usize,
        matches: &mut Vec<NameMatch>,
    ) {
        let directory = &directories[index];
        matches.reserve(directory.states.len());
        let has_inputs = index == self.input_directory;
        let directory_rank = self.output_directories.iter().position(|&other| other == index);

        for (position, state) in directory.states.iter().enumerate() {
            // A file that this same layout has used is still available, because inputs in two
            // directories can share one output.
            let is_available = state.role == FileRole::Unassigned
                || state.role == FileRole::InCase(self.layout_index);
            if !is_available {
                continue;
            }

            let file = FileId::new(index, position);
            let name = directory.name(position);
            let as_input = if has_inputs { self.match_input(file, name) } else { None };
            let as_output =
                directory_rank.and_then(|rank| self.match_output(file, name, rank as u8));
            match (as_input, as_output) {
                // If both templates match, the one with more fixed text wins.
                (Some(input), Some(output)) if output.stem_length < input.stem_length => {
                    matches.push(output);
                }
                (Some(found), _) | (None, Some(found)) => matches.push(found),
                (None, None) => {}
            }
        }
    }

    fn match_input(&self, file: FileId, name: &[u8]) -> Option<NameMatch> {
        let stem_length = self.layout.input.match_case_file(name)?;
        Some(NameMatch::new(file, stem_length, None))
    }

    fn match_output(&self, file: FileId, name: &[u8], directory_rank: u8) -> Option<NameMatch> {
        for (template_rank, template) in (0..).zip(&self.layout.outputs) {
            if let Some(stem_length) = template.match_case_file(name) {
                let rank = OutputRank { directory: directory_rank, template: template_rank };
                return Some(NameMatch::new(file, stem_length, Some(rank)));
            }
        }
        None
    }
}

/// Fills in `sort_key` and `is_number`, which depend on the prefix that all stems share.
fn set_sort_keys(
    matches: &mut [NameMatch],
    layout: &Layout,
    directories: &[Directory],
    workers: &Workers,
) {
    let first_parts = matches.iter().map(|found| found.stem(layout, directories)[0]);
    let prefix_length = NaturalOrder::shared_prefix_length(first_parts);

    workers.update_each(matches, |found| {
        let [first_part, second_part] = found.stem(layout, directories);
        let distinct_part = NaturalOrder(&first_part[prefix_length..]);
        found.sort_key = distinct_part.sort_key();
        found.is_number = second_part.is_empty() && distinct_part.is_short_number();
    });
}

/// Orders two matches that have the same sort key: by stem, then by rank, then by file name.
fn break_tie(
    left: &NameMatch,
    right: &NameMatch,
    layout: &Layout,
    directories: &[Directory],
) -> Ordering {
    // The most common tie is between `7.in` and `7.out`, which needs no access to the names.
    if left.is_same_number(right) && left.output_rank != right.output_rank {
        return left.output_rank.cmp(&right.output_rank);
    }

    let stem = |found: &NameMatch| found.stem(layout, directories).map(NaturalOrder);
    let file_name = |found: &NameMatch| found.file.resolve(directories).file_name();
    stem(left)
        .cmp(&stem(right))
        .then_with(|| left.output_rank.cmp(&right.output_rank))
        .then_with(|| file_name(left).cmp(file_name(right)))
}
