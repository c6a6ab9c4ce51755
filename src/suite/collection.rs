//! Defines [`Suite`], the sorted collection of cases that a command works on.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::case::{Case, CaseFile, StoredCase};
use super::case_reader::CaseReader;
use super::directory::{Directory, EntryRole, NamingPattern};
use super::directory_index::DirectoryIndex;
use super::find::Finder;
use super::layout::{Layout, to_static_layouts};
use super::left_out::LeftOutFile;
use super::name_words::CaseSide;
use super::natural_order::NaturalOrder;
use super::near_miss::{LoneFile, NearMiss, find_near_misses};
use super::pair::{PairedCases, pair_files};
use super::paths::name_to_path;
use super::unused_outputs::conflict_warning;
use crate::text::escape;
use crate::workers::{ReadAhead, Workers};

/// The cases under some paths, in natural order of name.
///
/// A million cases must fit in memory, so each is stored as indices into the lists of files.
/// Other modules see them as [`Case`] and [`CaseFile`].
pub struct Suite {
    layouts: Cow<'static, [Layout]>,
    pub(super) directories: Vec<Directory>,
    directory_index: DirectoryIndex,
    /// The cases that the user asked for.
    selected: Vec<StoredCase>,
    /// The other cases in the same directories.
    unselected: Vec<StoredCase>,
    /// The number of cases that the filters and the shard have dropped.
    pub(super) deselected_count: usize,
    /// The number of cases that the filters alone have dropped.
    pub excluded_count: usize,
    /// Messages about things that the search skipped, such as loops of symbolic links.
    pub warnings: Vec<String>,
    /// The files that belong to no case, but look as if they could contain one.
    pub left_out: Vec<LeftOutFile>,
}

impl Suite {
    /// Pairs the files that `finder` has collected, and sorts the resulting cases.
    pub(super) fn from_finder(mut finder: Finder, workers: &Workers) -> Suite {
        finder.list_possible_partners();
        finder.sort_large_directories(workers);
        let Finder { layouts, mut directories, ready_cases, mut warnings, .. } = finder;

        let directory_index = DirectoryIndex::new(&directories);
        let PairedCases { mut selected, unselected, unused_outputs } =
            pair_files(&mut directories, &directory_index, layouts, workers);
        selected.extend(ready_cases);
        for file in finder.listed_inputs {
            if file.resolve(&directories).is_unassigned() {
                file.set_role(&mut directories, EntryRole::InCase(0));
                selected.push(StoredCase::InputOnly(file));
            }
        }
        sort_by_name(&mut selected, &directories);
        selected.extend(finder.seeded_cases);

        if let Some(warning) = conflict_warning(&directories, &unused_outputs) {
            warnings.push(warning);
        }
        let mut suite = Suite {
            layouts: to_static_layouts(layouts),
            directories,
            directory_index,
            selected,
            unselected,
            deselected_count: 0,
            excluded_count: 0,
            warnings,
            left_out: Vec::new(),
        };
        suite.add_rename_advice();
        suite
    }

    /// Gives advice to both files of each pair whose names almost match.
    fn add_rename_advice(&mut self) {
        let incomplete: Vec<LoneFile> = (self.selected.iter().chain(&self.unselected))
            .filter_map(|case| match *case {
                StoredCase::InputOnly(file) => Some(LoneFile { file, side: Some(CaseSide::Input) }),
                StoredCase::OutputOnly(file) => {
                    Some(LoneFile { file, side: Some(CaseSide::Output) })
                }
                StoredCase::Pair { .. } | StoredCase::AnsweredByReference(_) => None,
            })
            .collect();

        for near_miss in find_near_misses(&self.directories, &incomplete) {
            let NearMiss { input, output } = near_miss;
            let (renamed, kept, new_name) = match self.better_input_name(near_miss) {
                Some(name) => (input, output, name),
                None => {
                    let case = Case::InputOnly(input.resolve(&self.directories));
                    (output, input, self.output_name(case))
                }
            };
            let new_name = escape::name(&new_name);
            let [old_name, partner] =
                [renamed, kept].map(|file| file.resolve(&self.directories).display_name());
            for (file, advice) in [
                (
                    renamed,
                    format!("rename this file to {new_name}, so that it pairs with {partner}"),
                ),
                (kept, format!("rename {old_name} to {new_name}, so that it pairs with this file")),
            ] {
                let name = file.resolve(&self.directories).file_name().to_vec();
                self.directories[file.directory as usize].rename_advice.insert(name, advice);
            }
        }
    }

    /// Returns a new name for the input of a near miss, if it is the input that is named wrongly:
    /// it matches no layout, or only the output is named like the pairs around it.
    fn better_input_name(&self, near_miss: NearMiss) -> Option<Vec<u8>> {
        let input = near_miss.input.resolve(&self.directories);
        let output = near_miss.output.resolve(&self.directories);
        let is_usual = |file| {
            let patterns = &input.directory.naming_patterns;
            patterns.iter().any(|pattern| pattern.input == self.layout_of(file).input)
        };
        let is_input_wrong = input.is_unassigned()
            || (!output.is_unassigned() && is_usual(output) && !is_usual(input));
        if !is_input_wrong {
            return None;
        }
        let layout = self.layout_of(output);
        let name = (layout.outputs.iter())
            .find_map(|template| layout.input.partner_name(template, output.file_name()))?;
        Some([&input.directory.path[..], &name].concat())
    }

    /// Returns a suite with no cases.
    pub fn empty(workers: &Workers) -> Suite {
        Suite::from_finder(Finder::default(), workers)
    }

    /// Returns a suite of one case that is not stored anywhere.
    pub fn of_pasted_case(input: &[u8], output: Option<&[u8]>, workers: &Workers) -> Suite {
        let mut finder = Finder::default();
        finder.add_pasted_case(input, output);
        Suite::from_finder(finder, workers)
    }

    /// Lets the reference supply the expected output of every input that has none.
    pub(super) fn make_outputs_optional(&mut self) {
        for case in &mut self.selected {
            if let StoredCase::InputOnly(file) = *case
                && !file.resolve(&self.directories).may_hide_cases()
            {
                *case = StoredCase::AnsweredByReference(file);
            }
        }
    }

    /// Returns the number of selected cases.
    pub fn len(&self) -> usize {
        self.selected.len()
    }

    /// Returns the number of cases under the user's paths that the filters and the shard dropped.
    pub fn deselected_count(&self) -> usize {
        self.deselected_count
    }

    /// Returns one of the selected cases. Panics unless `index` is less than [`Suite::len`].
    pub fn case(&self, index: usize) -> Case<'_> {
        self.selected[index].resolve(&self.directories)
    }

    /// Returns the selected cases in order.
    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.selected.iter().map(|case| case.resolve(&self.directories))
    }

    /// Returns the selected cases, followed by the other cases in the same directories.
    pub fn selected_and_unselected_cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.selected.iter().chain(&self.unselected).map(|case| case.resolve(&self.directories))
    }

    /// Moves the cases with these names to the front, and otherwise keeps the order.
    pub fn move_to_front(&mut self, names: &HashSet<Vec<u8>>) {
        if !names.is_empty() {
            self.selected.sort_by_cached_key(|case| {
                !names.contains(&case.resolve(&self.directories).file().name())
            });
        }
    }

    /// Deselects each case for whose [`Case::file`] the function `keep` returns false.
    pub(super) fn retain(&mut self, keep: impl Fn(CaseFile) -> bool) {
        let rejected =
            self.selected.extract_if(.., |case| !keep(case.resolve(&self.directories).file()));
        self.unselected.extend(rejected);
    }

    /// Returns the directories on disk that were searched.
    pub fn searched_directories(&self) -> impl Iterator<Item = PathBuf> {
        self.directories
            .iter()
            .filter(|directory| directory.archive.is_none())
            .map(|directory| name_to_path(&directory.path).into_owned())
    }

    /// Fails if any selected case cannot be changed because it is not a separate file on disk.
    pub fn ensure_writable(&self) -> Result<()> {
        if let Some(file) = self.cases().map(Case::file).find(|file| file.is_in_archive()) {
            bail!(
                "cannot change {}: it is not a separate file on disk; unpack its archive, or use \
                 `snakejudge export` to write a clean copy",
                file.display_name()
            );
        }
        Ok(())
    }

    /// Returns the name of the expected output of `case`.
    ///
    /// If the case has none, this is the name that a new output should get. It follows the other
    /// pairs in the directory if there are any, and otherwise the input's layout.
    pub fn output_name(&self, case: Case) -> Vec<u8> {
        let input = match case {
            Case::Pair { output, .. } | Case::OutputOnly(output) => return output.name(),
            Case::InputOnly(input) | Case::AnsweredByReference(input) => input,
        };

        let directory;
        let file_name;
        if let Some(pattern) = self.most_common_pattern(input) {
            directory = &self.directories[pattern.output_directory];
            file_name = pattern.output.partner_name(&pattern.input, input.file_name());
        } else {
            let layout = self.layout_of(input);
            directory = self.default_output_directory(input.directory, layout);
            file_name = layout.default_output.partner_name(&layout.input, input.file_name());
        }
        [&directory.path[..], &file_name.unwrap_or_default()].concat()
    }

    /// Returns the naming pattern that matches `input` and has the most pairs in its directory.
    fn most_common_pattern<'a>(&self, input: CaseFile<'a>) -> Option<&'a NamingPattern> {
        // A pattern that matches every name says nothing about an input such as `x.in`, which has
        // a more specific layout.
        let allows_any_name = self.layout_of(input).input.matches_any_name();
        let patterns = input.directory.naming_patterns.iter();
        patterns
            .filter(|pattern| pattern.input.match_name(input.file_name()).is_some())
            .filter(|pattern| allows_any_name || !pattern.input.matches_any_name())
            // `max_by_key` returns the last of equal items, and the first should win.
            .rev()
            .max_by_key(|pattern| pattern.pair_count)
    }

    /// Returns a separate directory for outputs, such as `out/` beside `in/`, if one exists.
    /// Otherwise returns `input_directory`.
    fn default_output_directory<'a>(
        &'a self,
        input_directory: &'a Directory,
        layout: &Layout,
    ) -> &'a Directory {
        self.directory_index
            .output_directories(input_directory, layout)
            .into_iter()
            .map(|index| &self.directories[index])
            .find(|directory| directory.path != input_directory.path)
            .unwrap_or(input_directory)
    }

    /// Returns the layout that `file` was matched by, or the first layout if there was none.
    pub(super) fn layout_of(&self, file: CaseFile) -> &Layout {
        let index = match file.entry.role {
            EntryRole::InCase(index) => usize::from(index),
            EntryRole::Unassigned | EntryRole::MayHideCases | EntryRole::Scratch => 0,
        };
        self.layouts.get(index).unwrap_or(&self.layouts[0])
    }
}

impl ReadAhead for Suite {
    fn read_ahead(&self, items: Range<usize>) {
        let mut reader = CaseReader::default();
        for index in items.take_while(|&index| index < self.len()) {
            for file in self.case(index).files() {
                reader.prefetch(file);
            }
        }
    }
}

/// Sorts the cases in natural order of name.
///
/// Pairing leaves them almost sorted, and the stable sort is fast on such input.
fn sort_by_name(cases: &mut [StoredCase], directories: &[Directory]) {
    cases.sort_by(|left, right| {
        let left = left.resolve(directories).file();
        let right = right.resolve(directories).file();
        if std::ptr::eq(left.directory, right.directory) {
            NaturalOrder(left.file_name()).cmp(&NaturalOrder(right.file_name()))
        } else {
            path_components(left).cmp(path_components(right))
        }
    });
}

fn path_components(file: CaseFile<'_>) -> impl Iterator<Item = NaturalOrder<'_>> {
    let directories = file.directory.path.split_inclusive(|&byte| byte == b'/');
    directories.chain([file.file_name()]).map(NaturalOrder)
}
