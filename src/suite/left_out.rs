//! Tells the user about files that are not judged but may contain cases, and how to include them.
//!
//! Two files that nearly form a pair are never paired on that guess. The user only gets advice.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use bstr::ByteSlice;

use super::case::{Case, CaseFile, Directory, FileId, StoredCase};
use super::case_reader::CaseReader;
use super::file_kind::{
    FileKind, alphabetic_extension, extension, file_kind, is_by_product, is_never_a_case,
    is_non_case_file, is_program,
};
use super::natural_order::{NaturalOrder, last_number};
use super::read::MAX_FILE_SIZE;
use crate::text::style::failure_mark;
use crate::text::words::{abbreviated_list, pluralize};
use crate::text::{escape, normalize_for_judging, shell};

/// If there are more files than this, none is opened to see whether it is a program.
const MAX_FILES_TO_OPEN: usize = 1000;

const MAX_ADVICE_LINES: usize = 3;
const MAX_NAMES_PER_LINE: usize = 2;
const MAX_EXTENSIONS_LISTED: usize = 5;
const MAX_EXTENSION_LENGTH: usize = 20;

const GIVE_ITS_PATH: &str = "give its PATH on the command line";

/// A file that is not judged, although it may be part of a case or contain cases.
#[derive(Clone)]
pub struct LeftOutFile {
    /// The path as reached from the command line. It is not escaped.
    pub name: Vec<u8>,
    /// Tells the user how to include the file. It is safe to print.
    pub advice: String,
    /// Whether it is so likely to be meant for judging that the command fails.
    pub is_failure: bool,
}

impl LeftOutFile {
    /// An archive or a CPH file, whose cases are judged only if the user names it.
    pub(super) fn unopened(name: Vec<u8>) -> LeftOutFile {
        LeftOutFile { name, advice: GIVE_ITS_PATH.into(), is_failure: false }
    }

    pub fn failure(name: Vec<u8>, advice: String) -> LeftOutFile {
        LeftOutFile { name, advice, is_failure: true }
    }
}

/// Reports an `unused` output, such as `1.out` beside `1.ans`, if both files can be read and they
/// differ in more than whitespace.
pub(super) fn conflict([unused, preferred]: [CaseFile; 2]) -> Option<LeftOutFile> {
    let (mut left_reader, mut right_reader) = (CaseReader::default(), CaseReader::default());
    let left = left_reader.read_bytes(unused, MAX_FILE_SIZE)?;
    let right = right_reader.read_bytes(preferred, MAX_FILE_SIZE).filter(|right| *right != left)?;
    let [left, right] = [&left, &right].map(|bytes| normalize_for_judging(bytes));
    let advice = format!("it differs from {}; delete the wrong one", preferred.display_name());
    let differs = left.fields_with(char::is_whitespace).ne(right.fields_with(char::is_whitespace));
    differs.then(|| LeftOutFile::failure(unused.name(), advice))
}

/// Takes files that belong to no case, and returns those that the user may have meant as cases, in
/// natural order.
pub(super) fn possible_case_files(mut files: Vec<CaseFile>) -> Vec<LeftOutFile> {
    let may_open_files = files.len() <= MAX_FILES_TO_OPEN;
    files.retain(|file| {
        !matches!(file_kind(file.file_name()), Some(FileKind::Source | FileKind::Unrelated))
            && file.entry().unreadable.is_none()
            && !(may_open_files && is_program(&file.path()))
    });
    files.sort_by_key(|file| file.name_parts().map(NaturalOrder));

    let layouts = guess_layouts(&files);
    let mut name_counts = HashMap::new();
    for outline in files.iter().flat_map(|&file| name_outlines(file)) {
        *name_counts.entry(outline).or_insert(0) += 1;
    }
    let has_partner = |file| name_outlines(file).iter().any(|outline| name_counts[outline] > 1);
    files
        .iter()
        .zip(layouts)
        .filter(|(file, layout)| layout.is_some() || !is_by_product(file.file_name()))
        .map(|(&file, layout)| LeftOutFile {
            name: file.name(),
            is_failure: (layout.is_some() || has_partner(file))
                && !is_never_a_case(file.file_name()),
            advice: advice_for(file, layout),
        })
        .collect()
}

/// Returns the directory and the words of a name, once whole and once without each word that is not
/// a number. Two names that share an outline differ only by an extension, a letter or a word.
fn name_outlines(file: CaseFile<'_>) -> HashSet<(&[u8], Vec<Vec<u8>>)> {
    let name = file.file_name();
    if is_never_a_case(name) || is_by_product(name) || is_non_case_file(name) {
        return HashSet::new();
    }
    let words = words(name);
    let removable = (0..words.len()).filter(|&index| !words[index].iter().all(u8::is_ascii_digit));
    let shortened = removable.map(|index| [&words[..index], &words[index + 1..]].concat());
    shortened.chain([words.clone()]).map(|words| (&file.directory.path[..], words)).collect()
}

fn advice_for(file: CaseFile, guessed_layout: Option<String>) -> String {
    let kind = file_kind(file.file_name());
    let is_nested_archive = kind.is_some() && file.is_in_archive();

    if kind == Some(FileKind::UnsupportedArchive) || is_nested_archive {
        "unpack it first".into()
    } else if kind.is_some() {
        GIVE_ITS_PATH.into()
    } else if let Some(advice) = file.rename_advice() {
        advice.into()
    } else if let Some(layout) = guessed_layout {
        format!("add --layout {layout}")
    } else {
        let example = shell::quote(b"I.{}=O.{}");
        format!("if it is part of a case, describe the file names, as in --layout {example}")
    }
}

/// Formats the left-out files as a heading, followed by one line for each of the most common pieces
/// of advice. Returns no lines if no file was left out.
pub fn summary_lines(left_out: &[LeftOutFile]) -> Vec<String> {
    if left_out.is_empty() {
        return Vec::new();
    }

    let mut names_by_advice: BTreeMap<(bool, &str), Vec<&[u8]>> = BTreeMap::new();
    for file in left_out {
        names_by_advice.entry((file.is_failure, &file.advice)).or_default().push(&file.name);
    }
    let mut groups: Vec<_> = names_by_advice.into_iter().collect();
    groups.sort_by_key(|((is_failure, _), names)| Reverse((*is_failure, names.len())));

    let mut lines = vec![if left_out.iter().any(|file| file.is_failure) {
        "some cases may have been left out; to do that on purpose, give `--exclude`:".to_owned()
    } else {
        format!("left out {} that may contain cases:", pluralize(left_out.len(), "file"))
    }];
    for ((is_failure, advice), names) in groups.iter().take(MAX_ADVICE_LINES) {
        let names =
            abbreviated_list(names.iter().map(|name| escape::name(name)), MAX_NAMES_PER_LINE);
        lines.push(format!("  {}{names}: {advice}", failure_mark(*is_failure)));
    }
    if groups.len() > MAX_ADVICE_LINES {
        lines.push("  and others; a report in JSON lists them all".into());
    }
    lines
}

/// Describes the files by their most common extensions, as in "4 files (3 .cpp, 1 .md)".
pub fn count_by_extension(files: &[CaseFile]) -> String {
    if files.is_empty() {
        return "no visible files".into();
    }

    let mut counts: BTreeMap<Vec<u8>, usize> = BTreeMap::new();
    for file in files {
        let extension = extension(file.file_name()).unwrap_or_default().to_ascii_lowercase();
        *counts.entry(extension).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, file_count)| Reverse(file_count));

    let describe = |(extension, count): &(Vec<u8>, usize)| match &extension[..] {
        b"" => format!("{count} with no extension"),
        _ => format!("{count} .{}", escape::truncate(extension, MAX_EXTENSION_LENGTH)),
    };
    let mut parts: Vec<String> = counts.iter().take(MAX_EXTENSIONS_LISTED).map(describe).collect();
    if counts.len() > MAX_EXTENSIONS_LISTED {
        parts.push("…".into());
    }
    format!("{} ({})", pluralize(files.len(), "file"), parts.join(", "))
}

/// Text that suggests that a name is that of an output, with the strongest sign first.
const OUTPUT_SIGNS: [&str; 9] = ["out", "ans", "exp", "res", "sol", "ok", "cor", "o", "a"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseSide {
    Input,
    Output,
}

/// The side that one of the [`words`] of a name stands for.
pub fn side_named_by(word: &[u8]) -> Option<CaseSide> {
    match word {
        b"in" | b"inp" | b"input" => Some(CaseSide::Input),
        b"out" | b"output" | b"ans" | b"answer" | b"exp" | b"expected" | b"res" | b"result"
        | b"sol" | b"ok" => Some(CaseSide::Output),
        _ => None,
    }
}

/// The runs of letters and of digits in `name`, in lower case and without leading zeros.
pub fn words(name: &[u8]) -> Vec<Vec<u8>> {
    name.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
        .flat_map(|part| part.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()))
        .map(|word| word.trim_start_with(|c| c == '0').to_ascii_lowercase())
        .collect()
}

/// Advises both files of each pair whose names almost match, such as `1.in` and `1.out.txt`.
pub fn add_rename_advice<'a>(
    directories: &mut [Directory],
    cases: impl Iterator<Item = &'a StoredCase>,
) {
    for [input, output] in find_near_misses(directories, cases) {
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
            directories[file.directory as usize].rename_advice.insert(file.index as usize, advice);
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

/// Looks for the partner of each incomplete case, among the others and among the files that belong
/// to no case. A file that has several possible partners gets none.
fn find_near_misses<'a>(
    directories: &[Directory],
    cases: impl Iterator<Item = &'a StoredCase>,
) -> Vec<[FileId; 2]> {
    let mut groups: BTreeMap<_, Vec<(FileId, Option<CaseSide>)>> = BTreeMap::new();
    for case in cases {
        let side = match case {
            StoredCase::InputOnly(_) => CaseSide::Input,
            StoredCase::OutputOnly(_) => CaseSide::Output,
            _ => continue,
        };
        let file = case.file().resolve(directories);
        let key = (place_of(file.directory), loose_stem(file).0);
        groups.entry(key).or_default().push((case.file(), Some(side)));
    }

    let places: BTreeSet<&[u8]> = groups.keys().map(|&(place, _)| place).collect();
    let nearby = directories.iter().enumerate().filter(|(_, at)| places.contains(place_of(at)));
    for (index, directory) in nearby {
        let lone_files = directory.files().filter(|file| file.is_unassigned());
        for file in lone_files.filter(|file| !is_non_case_file(file.file_name())) {
            let (stem, side) = loose_stem(file);
            if let Some(group) = groups.get_mut(&(place_of(directory), stem)) {
                group.push((FileId::new(index, file.index), side));
            }
        }
    }

    let to_pair = |group: Vec<(FileId, Option<CaseSide>)>| {
        let [(first, first_side), (second, second_side)] = group[..] else { return None };
        // `1.txt` may be either half of a case, but `1` is more likely to be a compiled program.
        let is_text = second.resolve(directories).file_name().ends_with(b".txt");
        let pair = if first_side? == CaseSide::Input { [first, second] } else { [second, first] };
        (first_side != second_side && (second_side.is_some() || is_text)).then_some(pair)
    };
    groups.into_values().filter_map(to_pair).collect()
}

/// The words of a file's name without `txt` and the word for its side, and the side that the name
/// or the directory gives it.
fn loose_stem(file: CaseFile) -> (Vec<Vec<u8>>, Option<CaseSide>) {
    let mut stem = words(file.file_name());
    stem.retain(|word| word != b"txt");
    let side = match stem.iter().rposition(|word| side_named_by(word).is_some()) {
        Some(position) => side_named_by(&stem.remove(position)),
        None => side_named_by(&file.directory.lowercase_name),
    };
    (stem, side)
}

/// Directories such as `in/` and `out/` share the place of their parent.
fn place_of(directory: &Directory) -> &[u8] {
    let is_one_side = side_named_by(&directory.lowercase_name).is_some();
    if is_one_side { &directory.parent_path } else { &directory.path }
}

/// Returns, for each file that looks like half of a pair, the value of `--layout` that would pair
/// it, quoted for the shell. Two files look so if they are the only two that share a stem, and
/// their names suggest a case.
fn guess_layouts(files: &[CaseFile]) -> Vec<Option<String>> {
    let mut layouts = vec![None; files.len()];
    // The stem is `big` in `big.dat` and `big.res`, and `7` in `q7.txt` and `a7.txt`.
    let stem_rules = [without_extension, last_number];
    let attempts = [false, true].map(|in_siblings| stem_rules.map(|rule| (in_siblings, rule)));
    for (in_siblings, find_stem) in attempts.concat() {
        let mut groups: BTreeMap<_, Vec<(usize, Vec<u8>)>> = BTreeMap::new();
        for (index, file) in files.iter().enumerate() {
            let (name, directory) = (file.file_name(), file.directory);
            let needs_guess = layouts[index].is_none() && !is_non_case_file(name);
            let Some(stem) = find_stem(name).filter(|_| needs_guess) else { continue };
            let mut template = [&name[..stem.start], b"{}", &name[stem.end..]].concat();
            if in_siblings {
                template = [&directory.lowercase_name[..], b"/", &template].concat();
            }
            let place = if in_siblings { &directory.parent_path } else { &directory.path };
            groups.entry((place, &name[stem])).or_default().push((index, template));
        }

        for ((_, stem), mut group) in groups {
            group.sort_by_cached_key(|(_, template)| Reverse(output_sign_rank(template)));
            if let [(first, input), (second, output)] = &group[..]
                && suggests_a_case(stem, [input, output])
            {
                layouts[*first] = Some(shell::quote(&[&input[..], b"=", output].concat()));
                layouts[*second] = layouts[*first].clone();
            }
        }
    }
    layouts
}

fn without_extension(name: &[u8]) -> Option<Range<usize>> {
    Some(0..name.len() - alphabetic_extension(name).map_or(0, |extension| extension.len() + 1))
}

/// Returns true if one name has a word for an input or an output that the other lacks, or if the
/// files are numbered. Many other files share a stem, such as `paper.aux` and `paper.log`.
fn suggests_a_case(stem: &[u8], templates: [&[u8]; 2]) -> bool {
    let [first_sides, second_sides] = templates.map(|template| {
        words(template).iter().filter_map(|word| side_named_by(word)).collect::<Vec<_>>()
    });
    let is_numbered = stem.iter().any(u8::is_ascii_digit);
    let has_letter_for_output = templates.iter().any(|template| {
        alphabetic_extension(template).is_some_and(|text| matches!(text, b"a" | b"o" | b"cor"))
    });
    first_sides != second_sides
        || ((is_numbered || has_letter_for_output) && !templates.into_iter().any(is_by_product))
}

/// Returns the position of the first of [`OUTPUT_SIGNS`] that `template` contains. The lower the
/// result, the more the template looks like an output.
fn output_sign_rank(template: &[u8]) -> usize {
    let template = template.to_ascii_lowercase();
    OUTPUT_SIGNS.iter().position(|word| template.contains_str(word)).unwrap_or(OUTPUT_SIGNS.len())
}
