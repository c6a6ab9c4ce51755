//! The sorted cases that a command works on, and their selection by name or by shard.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;

use super::case::{Case, CaseFile, Directory, FileId, FileRole, StoredCase};
use super::case_reader::CaseReader;
use super::find::{Finder, is_scratch_file};
use super::inventory::Inventory;
use super::layout::Layouts;
use super::left_out::{LeftOutFile, add_rename_advice, conflict, possible_case_files};
use super::natural_order::NaturalOrder;
use super::pair::{PairedCases, pair_files};
use crate::os;
use crate::text::escape;
use crate::workers::ReadAhead;

/// The cases under some paths, in natural order of name.
#[derive(Clone, Default)]
pub struct Suite {
    pub(super) directories: Vec<Arc<Directory>>,
    /// The cases that the user asked for.
    selected: Vec<StoredCase>,
    /// The other cases in the same directories.
    unselected: Vec<StoredCase>,
    /// The number of cases that the filters and the shard have dropped.
    pub deselected_count: usize,
    /// The number of cases that the filters alone have dropped.
    pub excluded_count: usize,
    /// Messages about things that the search skipped, such as loops of symbolic links.
    pub warnings: Vec<String>,
    /// The files that belong to no case, but look as if they could contain one.
    pub left_out: Vec<LeftOutFile>,
}

impl Suite {
    pub(super) fn from_finder(finder: Finder) -> Suite {
        let Finder { layouts, mut directories, ready_cases, warnings, .. } = finder;
        let PairedCases { mut selected, unselected, unused_outputs, .. } =
            pair_files(&mut directories, &layouts);
        selected.extend(ready_cases);
        for file in finder.listed_inputs {
            if file.resolve(&directories).is_unassigned() {
                file.state(&mut directories).role = FileRole::InCase(0);
                selected.push(StoredCase::InputOnly(file));
            }
        }
        sort_by_name(&mut selected, &directories);
        selected.extend(finder.seeded_cases);

        let mut left_out: Vec<LeftOutFile> = (unused_outputs.iter())
            .take_while(|_| !os::interrupted())
            .filter_map(|outputs| conflict(outputs.map(|file| file.resolve(&directories))))
            .collect();
        left_out.extend(finder.cph_directories.into_iter().map(LeftOutFile::unopened));
        add_rename_advice(&mut directories, selected.iter().chain(&unselected));
        let directories = directories.into_iter().map(Arc::new).collect();
        let mut suite =
            Suite { directories, selected, unselected, warnings, left_out, ..Suite::default() };
        suite.left_out.extend(possible_case_files(suite.unassigned_files().collect()));
        suite
    }

    /// One case that is not stored anywhere. Without an `output`, the reference answers it.
    pub fn of_pasted_case(input: &[u8], output: Option<&[u8]>, inventory: &Inventory) -> Suite {
        let mut finder = Finder::new(inventory, Layouts::default());
        let input = finder.add_text("input".as_ref(), input.into());
        let output = output.map(|text| finder.add_text("expected output".as_ref(), text.into()));
        let to_pair = |output| StoredCase::Pair { input, output };
        finder.ready_cases.push(output.map_or(StoredCase::AnsweredByReference(input), to_pair));
        Suite::from_finder(finder)
    }

    /// The number of selected cases.
    pub fn len(&self) -> usize {
        self.selected.len()
    }

    pub fn case(&self, index: usize) -> Case<'_> {
        self.selected[index].resolve(&self.directories)
    }

    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.selected.iter().map(|case| case.resolve(&self.directories))
    }

    /// The selected cases, followed by the other cases in the same directories.
    pub fn selected_and_unselected_cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.selected.iter().chain(&self.unselected).map(|case| case.resolve(&self.directories))
    }

    /// The first stored inputs of the directories that the cases are in, whichever are selected.
    pub fn first_inputs(&self, count: usize) -> Vec<CaseFile<'_>> {
        let first_of = |cases: &[StoredCase]| -> Vec<CaseFile> {
            let inputs = cases.iter().filter_map(|case| case.resolve(&self.directories).input());
            let is_stored = |file: &CaseFile| {
                file.generator_call().is_none()
                    && (file.is_requested() || !is_scratch_file(file.file_name()))
            };
            inputs.filter(is_stored).take(count).collect()
        };
        let mut inputs = [first_of(&self.selected), first_of(&self.unselected)].concat();
        inputs.sort_by(|&left, &right| path_components(left).cmp(path_components(right)));
        inputs.truncate(count);
        inputs
    }

    /// Counts the left-out files that fail the command.
    pub fn gap_count(&self) -> usize {
        self.left_out.iter().filter(|file| file.is_failure).count()
    }

    /// The files under the user's paths that belong to no case.
    pub fn unassigned_files(&self) -> impl Iterator<Item = CaseFile<'_>> {
        let files = self.directories.iter().flat_map(|directory| directory.files());
        files.filter(|file| file.is_unassigned() && file.is_requested())
    }

    pub fn append(&mut self, other: &Suite) {
        let offset = self.directories.len() as u32;
        let shift = |case: &StoredCase| {
            case.map(|file| FileId { directory: file.directory + offset, ..file })
        };
        self.selected.extend(other.selected.iter().map(shift));
        self.unselected.extend(other.unselected.iter().map(shift));
        self.directories.extend_from_slice(&other.directories);
        self.warnings.extend_from_slice(&other.warnings);
        self.left_out.extend_from_slice(&other.left_out);
    }

    /// Moves each case and each left-out file whose name has a key into the suite of that key. A
    /// case that the user has named stays.
    pub fn split_off<K: Eq + Hash>(
        &mut self,
        key_of: impl Fn(&[u8]) -> Option<K>,
    ) -> HashMap<K, Suite> {
        let mut parts: HashMap<K, Suite> = HashMap::new();
        let directories = &self.directories;
        let empty = || Suite { directories: directories.clone(), ..Suite::default() };
        for (cases, are_selected) in [(&mut self.selected, true), (&mut self.unselected, false)] {
            cases.retain(|&case| {
                let resolved = case.resolve(directories);
                let is_named = resolved.files().any(CaseFile::is_requested_by_name);
                let key = key_of(&resolved.file().name()).filter(|_| !is_named);
                let Some(key) = key else { return true };
                let part = parts.entry(key).or_insert_with(empty);
                if are_selected { &mut part.selected } else { &mut part.unselected }.push(case);
                false
            });
        }
        for file in std::mem::take(&mut self.left_out) {
            let part = key_of(&file.name).map(|key| parts.entry(key).or_insert_with(empty));
            part.map_or(&mut self.left_out, |part| &mut part.left_out).push(file);
        }
        parts
    }

    /// Lets the reference supply the expected output of every input that has none.
    pub fn make_outputs_optional(&mut self) {
        for case in &mut self.selected {
            if let StoredCase::InputOnly(file) = *case
                && !file.resolve(&self.directories).may_hide_cases()
            {
                *case = StoredCase::AnsweredByReference(file);
            }
        }
    }

    /// Moves the cases with these names to the front, and otherwise keeps the order.
    pub fn move_to_front(&mut self, names: &HashSet<Vec<u8>>) {
        if !names.is_empty() {
            self.selected.sort_by_cached_key(|case| {
                !names.contains(&case.resolve(&self.directories).file().name())
            });
        }
    }

    /// A case that `keep` rejects becomes unselected.
    pub fn retain(&mut self, keep: impl Fn(Case) -> bool) {
        let rejected = self.selected.extract_if(.., |case| !keep(case.resolve(&self.directories)));
        self.unselected.extend(rejected);
    }

    /// Applies the filters and the shard. Fails if the filters leave no case, but a shard may be
    /// empty.
    pub fn select(&mut self, selection: &Selection) -> Result<()> {
        if selection.selects_everything() {
            return Ok(());
        }
        let found_count = self.len();
        // A left-out file or an unreadable directory may contain cases whose names would pass the
        // filters, so it is dropped only if it is excluded.
        self.retain(|case| case.file().may_hide_cases() || selection.includes(&case.file().name()));
        ensure!(self.len() > 0, "no case has {} in its name", alternatives(&selection.included));

        self.left_out.retain(|file| !selection.excludes(&file.name));
        self.retain(|case| !selection.excludes(&case.file().name()));
        ensure!(
            self.len() > 0,
            "no cases remain after excluding those with {} in their name",
            alternatives(&selection.excluded)
        );

        self.excluded_count = found_count - self.len();
        self.retain(|case| selection.is_in_shard(&case.file().name()));
        self.deselected_count = found_count - self.len();
        Ok(())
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
}

impl ReadAhead for Suite {
    fn read_ahead(&self, items: Range<usize>) {
        let mut reader = CaseReader::default();
        let cases = items.take_while(|&index| index < self.len()).map(|index| self.case(index));
        cases.flat_map(Case::files).for_each(|file| reader.prefetch(file));
    }
}

/// Sorts the cases in natural order of name.
///
/// Pairing leaves them almost sorted, and the stable sort is fast on such input.
fn sort_by_name(cases: &mut [StoredCase], directories: &[Directory]) {
    cases.sort_by(|left, right| {
        let (left, right) = (left.file().resolve(directories), right.file().resolve(directories));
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

fn alternatives(texts: &[Vec<u8>]) -> String {
    let quoted: Vec<String> =
        texts.iter().map(|text| format!("`{}`", escape::name(text))).collect();
    quoted.join(" or ")
}

/// The options that narrow down which cases are used. The default selects every case.
#[derive(Clone, Default)]
pub struct Selection {
    /// If this is not empty, a name must contain at least one of these strings.
    pub included: Vec<Vec<u8>>,
    pub excluded: Vec<Vec<u8>>,
    pub shard: Option<Shard>,
}

impl Selection {
    pub fn selects_everything(&self) -> bool {
        self.included.is_empty() && self.excluded.is_empty() && self.shard.is_none()
    }

    /// This ignores the shard.
    pub fn matches(&self, name: &[u8]) -> bool {
        self.includes(name) && !self.excludes(name)
    }

    pub fn includes(&self, name: &[u8]) -> bool {
        self.included.is_empty() || contains_any(name, &self.included)
    }

    pub fn excludes(&self, name: &[u8]) -> bool {
        contains_any(name, &self.excluded)
    }

    pub fn is_in_shard(&self, name: &[u8]) -> bool {
        self.shard.is_none_or(|shard| shard.contains(name))
    }
}

fn contains_any(name: &[u8], substrings: &[Vec<u8>]) -> bool {
    substrings.iter().any(|substring| name.contains_str(substring))
}

/// One of several parts of a suite. A hash of its name assigns each case to exactly one part.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// The number of this part, from 1 to `count`.
    index: u64,
    count: u64,
}

impl Shard {
    fn contains(self, name: &[u8]) -> bool {
        stable_hash(name) % self.count == self.index - 1
    }
}

/// Returns the 64-bit FNV-1a hash of `name`, with its high half folded into its low half.
///
/// This must never change, because machines that run different releases must split a suite in the
/// same way.
fn stable_hash(name: &[u8]) -> u64 {
    const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const FNV_PRIME: u64 = 0x100_0000_01b3;

    let mut hash = FNV_OFFSET_BASIS;
    for &byte in name {
        hash = (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
    }
    hash ^ (hash >> 32)
}

/// Parses `K/N`, which means part K of N.
impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        if let Some((index, count)) = text.split_once('/')
            && let Ok(index) = index.parse()
            && let Ok(count) = count.parse()
            && (1..=count).contains(&index)
        {
            Ok(Shard { index, count })
        } else {
            Err("write K/N for part K of N, with K from 1 to N, such as 2/4")
        }
    }
}
