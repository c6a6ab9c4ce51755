//! Tells the user about files that are not judged but may contain cases, and how to include them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use bstr::ByteSlice;

use super::case::CaseFile;
use super::case_reader::CaseReader;
use super::file_kind::{
    FileKind, extension, file_kind, is_by_product, is_never_a_case, is_non_case_file, is_program,
};
use super::natural_order::NaturalOrder;
use super::near_miss::{guess_layouts, words};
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
