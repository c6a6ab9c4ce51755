//! Tells the user about files that are not judged but may contain cases, and how to include them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::case::CaseFile;
use super::file_kind::{FileKind, extension, file_kind, is_by_product};
use super::guess_layout::guess_layouts;
use super::magic_number::is_compiled_program;
use super::natural_order::NaturalOrder;
use crate::text::words::{abbreviated_list, pluralize};
use crate::text::{escape, path_to_name, shell};

/// If there are more files than this, none is opened to see whether it is a compiled program.
const MAX_FILES_TO_OPEN: usize = 1000;

/// The most pieces of advice that [`summary_lines`] shows.
const MAX_ADVICE_LINES: usize = 3;

/// The most files that are named beside one piece of advice.
const MAX_NAMES_PER_LINE: usize = 2;

/// The most extensions that [`count_by_extension`] lists.
const MAX_EXTENSIONS_LISTED: usize = 5;

/// A longer extension is cut to this length in a message.
const MAX_EXTENSION_LENGTH: usize = 20;

const GIVE_ITS_PATH: &str = "give its PATH on the command line";

/// A file that is not judged, although it may be part of a case or contain cases.
#[derive(Clone)]
pub struct LeftOutFile {
    /// The path as reached from the command line. It is not escaped.
    pub name: Vec<u8>,
    /// Tells the user how to include the file. It is safe to print.
    pub advice: String,
}

impl LeftOutFile {
    /// An archive or a CPH file, whose cases are judged only if the user names it.
    pub(super) fn unopened(path: &Path) -> LeftOutFile {
        LeftOutFile { name: path_to_name(path), advice: GIVE_ITS_PATH.into() }
    }
}

/// Takes files that belong to no case, and returns those that the user may have meant as cases, in
/// natural order.
pub(super) fn possible_case_files(mut files: Vec<CaseFile>) -> Vec<LeftOutFile> {
    let may_open_files = files.len() <= MAX_FILES_TO_OPEN;
    files.retain(|file| {
        let name = file.file_name();
        let is_unrelated = matches!(file_kind(name), Some(FileKind::Source | FileKind::Unrelated));
        if is_unrelated || file.entry().unreadable.is_some() {
            return false;
        }
        let is_program =
            may_open_files && extension(name).is_none() && is_compiled_program(&file.path());
        !is_program
    });
    files.sort_by_key(|file| file.name_parts().map(NaturalOrder));

    let layouts = guess_layouts(&files);
    files
        .iter()
        .zip(layouts)
        .filter(|(file, layout)| layout.is_some() || !is_by_product(file.file_name()))
        .map(|(&file, layout)| LeftOutFile { name: file.name(), advice: advice_for(file, layout) })
        .collect()
}

/// Says how to include `file`. `guessed_layout` is a value for `--layout` that would pair it.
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

    let mut names_by_advice: BTreeMap<&str, Vec<&[u8]>> = BTreeMap::new();
    for file in left_out {
        names_by_advice.entry(&file.advice).or_default().push(&file.name);
    }
    let mut groups: Vec<_> = names_by_advice.into_iter().collect();
    groups.sort_by_key(|(_, names)| Reverse(names.len()));

    let mut lines =
        vec![format!("left out {} that may contain cases:", pluralize(left_out.len(), "file"))];
    for (advice, names) in groups.iter().take(MAX_ADVICE_LINES) {
        let names =
            abbreviated_list(names.iter().map(|name| escape::name(name)), MAX_NAMES_PER_LINE);
        lines.push(format!("  {names}: {advice}"));
    }
    if groups.len() > MAX_ADVICE_LINES {
        lines.push("  and others; `--format json` lists them all".into());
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

    let mut parts = Vec::new();
    for (extension, file_count) in counts.iter().take(MAX_EXTENSIONS_LISTED) {
        parts.push(if extension.is_empty() {
            format!("{file_count} with no extension")
        } else {
            format!("{file_count} .{}", escape::truncate(extension, MAX_EXTENSION_LENGTH))
        });
    }
    if counts.len() > MAX_EXTENSIONS_LISTED {
        parts.push("…".into());
    }
    format!("{} ({})", pluralize(files.len(), "file"), parts.join(", "))
}
