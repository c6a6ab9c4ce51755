//! Finds two files that would be a pair if one were renamed, such as `1.in` and `1.out.txt`.
//!
//! They are never paired on such a guess. The user only gets advice.

use std::collections::{BTreeMap, BTreeSet};

use super::case::{Case, CaseFile, StoredCase};
use super::directory::{Directory, FileId};
use super::file_kind::is_non_case_file;
use super::name_words::{CaseSide, words};
use crate::text::escape;

/// An input and an output whose names almost match. At least one of them is an incomplete case.
#[derive(Clone, Copy)]
struct NearMiss {
    input: FileId,
    output: FileId,
}

/// A file that has no partner.
#[derive(Clone, Copy)]
struct LoneFile {
    file: FileId,
    /// It is `None` if the name does not tell.
    side: Option<CaseSide>,
}

/// What the two files of a near miss have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LooseName<'a> {
    place: &'a [u8],
    /// The words of the name, without `txt` and the word for its side.
    stem: Vec<Vec<u8>>,
}

/// Gives advice to both files of each pair whose names almost match.
pub fn add_rename_advice<'a>(
    directories: &mut [Directory],
    cases: impl Iterator<Item = &'a StoredCase>,
) {
    let to_lone_file = |case: &StoredCase| match *case {
        StoredCase::InputOnly(file) => Some(LoneFile { file, side: Some(CaseSide::Input) }),
        StoredCase::OutputOnly(file) => Some(LoneFile { file, side: Some(CaseSide::Output) }),
        StoredCase::Pair { .. } | StoredCase::AnsweredByReference(_) => None,
    };
    let incomplete: Vec<LoneFile> = cases.filter_map(to_lone_file).collect();

    for NearMiss { input, output } in find_near_misses(directories, &incomplete) {
        let input_file = input.resolve(directories);
        let (renamed, kept, new_name) =
            match better_input_name(input_file, output.resolve(directories)) {
                Some(name) => (input, output, name),
                None => (output, input, Case::InputOnly(input_file).output_name()),
            };
        let new_name = escape::name(&new_name);
        let [old_name, partner] =
            [renamed, kept].map(|file| file.resolve(directories).display_name());
        for (file, advice) in [
            (renamed, format!("rename this file to {new_name}, so that it pairs with {partner}")),
            (kept, format!("rename {old_name} to {new_name}, so that it pairs with this file")),
        ] {
            let name = file.resolve(directories).file_name().to_vec();
            directories[file.directory as usize].rename_advice.insert(name, advice);
        }
    }
}

/// Returns a new name for the input of a near miss, if it is the input that is named wrongly: it
/// matches no layout, or only the output is named like the pairs around it.
fn better_input_name(input: CaseFile, output: CaseFile) -> Option<Vec<u8>> {
    let is_usual = |file: CaseFile| {
        input.directory.naming_patterns.iter().any(|pattern| pattern.input == file.layout().input)
    };
    let is_input_wrong =
        input.is_unassigned() || (!output.is_unassigned() && is_usual(output) && !is_usual(input));
    if !is_input_wrong {
        return None;
    }
    let layout = output.layout();
    let name = (layout.outputs.iter())
        .find_map(|template| layout.input.partner_name(template, output.file_name()))?;
    Some([&input.directory.path[..], &name].concat())
}

/// Looks for the partner of each `incomplete` case, among the others and among the files that
/// belong to no case. A file that has several possible partners gets none.
fn find_near_misses(directories: &[Directory], incomplete: &[LoneFile]) -> Vec<NearMiss> {
    let places: BTreeSet<&[u8]> =
        incomplete.iter().map(|lone| place_of(lone.file.resolve(directories).directory)).collect();

    let mut groups: BTreeMap<LooseName, Vec<LoneFile>> = BTreeMap::new();
    for &lone in incomplete {
        let (name, _) = loose_name(lone.file.resolve(directories));
        groups.entry(name).or_default().push(lone);
    }
    for (index, directory) in directories.iter().enumerate() {
        if !places.contains(place_of(directory)) {
            continue;
        }
        for position in 0..directory.states.len() {
            let file = CaseFile { directory, index: position };
            if file.is_unassigned() && !is_non_case_file(file.file_name()) {
                let (name, side) = loose_name(file);
                if let Some(group) = groups.get_mut(&name) {
                    group.push(LoneFile { file: FileId::new(index, position), side });
                }
            }
        }
    }
    groups.values().filter_map(|group| to_near_miss(directories, group)).collect()
}

/// The first file of a group is always an incomplete case, so its side is known.
fn to_near_miss(directories: &[Directory], group: &[LoneFile]) -> Option<NearMiss> {
    let [first, second] = group else { return None };
    // `1.txt` may be either half of a case, but `1` is more likely to be a compiled program.
    let is_text = second.file.resolve(directories).file_name().ends_with(b".txt");
    if first.side == second.side || (second.side.is_none() && !is_text) {
        return None;
    }
    Some(match first.side? {
        CaseSide::Input => NearMiss { input: first.file, output: second.file },
        CaseSide::Output => NearMiss { input: second.file, output: first.file },
    })
}

/// Returns the loose form of a file's name, and the side that the name or the directory gives it.
fn loose_name(file: CaseFile<'_>) -> (LooseName<'_>, Option<CaseSide>) {
    let mut stem = words(file.file_name());
    stem.retain(|word| word != b"txt");
    let side = match stem.iter().rposition(|word| CaseSide::named_by(word).is_some()) {
        Some(position) => CaseSide::named_by(&stem.remove(position)),
        None => CaseSide::named_by(&file.directory.lowercase_name),
    };
    (LooseName { place: place_of(file.directory), stem }, side)
}

/// Returns the path of a directory. Directories such as `in/` and `out/` share their parent's.
fn place_of(directory: &Directory) -> &[u8] {
    match CaseSide::named_by(&directory.lowercase_name) {
        Some(_) => &directory.parent_path,
        None => &directory.path,
    }
}
