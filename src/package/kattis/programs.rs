//! Finds the programs in a directory of validators.
//!
//! By the format, every entry there is a program. In published packages, the directory also holds
//! headers, modules, documents and build scripts.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::audit::Audit;
use crate::package::files::{file_name, has_extension};
use crate::program::{SourceUse, classify_sources, list_visible_files};
use crate::spec::KATTIS_SCORE_FILES;
use crate::suite::{
    FileKind, is_c_header, is_compiled_program, looks_like_source, path_kind, read_prefix,
};

/// The number of bytes at the start of a source file that are searched.
const MAX_BYTES_SEARCHED: u64 = 1 << 20;

/// The extensions of the headers and the data files that a validator may have beside it.
const SUPPORT_EXTENSIONS: [&str; 7] = ["h", "hh", "hpp", "inc", "txt", "in", "ans"];

/// The scripts that make their directory one program.
const SCRIPT_NAMES: [&str; 2] = ["build", "run"];

/// The exit code with which every validator accepts.
const ACCEPT_CODE: &str = "42";

/// Parts of the names by which the common validator headers let a program report a score.
const SCORE_FUNCTIONS: [&str; 4] = ["score", "Score", "quitp", "_pc("];

/// Returns the one program that `directory` holds. It may be in a subdirectory of its own.
pub fn single_program(directory: &Path, audit: &Audit) -> Option<PathBuf> {
    match &audit.entries(directory)[..] {
        [] => None,
        [only] if only.is_dir() => Some(only.clone()),
        _ => Some(directory.to_owned()),
    }
}

/// Returns the validators in `directory`. A script with one of the `doubtful` extensions counts
/// only if it mentions the exit code that accepts, or if no other validator is there.
pub fn validators_in(directory: &Path, doubtful: &[&str], audit: &mut Audit) -> Vec<PathBuf> {
    let mut entries = audit.entries(directory);
    entries.retain(|path| !is_by_product(path));
    if SCRIPT_NAMES.iter().any(|name| directory.join(name).is_file()) {
        let name = audit.name_of(directory);
        audit.note(format!("{name} is one program, because it has a `build` or `run` script"));
        return vec![directory.to_owned()];
    }

    let mut programs = Vec::new();
    let mut libraries = Vec::new();
    for (path, usage) in entries.iter().zip(classify_sources(&entries)) {
        if usage == SourceUse::Library {
            libraries.push(path.clone());
        } else if !is_support_file(path, &entries) {
            programs.push(path.clone());
        }
    }

    let may_accept = |path: &PathBuf| {
        let source = read_source(path);
        !has_extension(path, doubtful)
            || source.contains_str(ACCEPT_CODE)
            || libraries.iter().any(|library| source.contains_str(stem_of(library)))
    };
    if programs.iter().any(may_accept) {
        programs.retain(may_accept);
    }
    // A shell script may only be a wrapper that starts its neighbour and translates the result.
    let wrappers: Vec<PathBuf> =
        programs.iter().filter(|path| has_extension(path, &["sh"])).cloned().collect();
    programs.retain(|path| wrappers.contains(path) || !is_named_in(&wrappers, path));

    let users = [&programs[..], &libraries].concat();
    for path in entries.iter().filter(|path| !users.contains(path) && !is_named_in(&users, path)) {
        audit.ignore_path(path, "not a validator, and no validator refers to it");
    }
    programs
}

/// Returns true if an output validator's source writes a score. The common headers can all do that,
/// so a header counts only if the program's other files speak of scores.
pub fn gives_scores(program: &Path) -> bool {
    let mut files = files_of(program);
    if !program.is_dir() {
        let neighbours = program.parent().map(files_of).unwrap_or_default();
        files.extend(neighbours.into_iter().filter(|file| file != program));
    }
    files.retain(|file| path_kind(file) != Some(FileKind::Unrelated));
    let (headers, sources): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| is_c_header(file));
    let mention = |files: &[PathBuf], words: &[&str]| {
        let mut texts = files.iter().map(|file| read_source(file));
        texts.any(|text| words.iter().any(|word| text.contains_str(word)))
    };
    mention(&sources, &KATTIS_SCORE_FILES)
        || (mention(&headers, &KATTIS_SCORE_FILES) && mention(&sources, &SCORE_FUNCTIONS))
}

/// Returns the files of a program, which is one file or a directory.
pub fn files_of(program: &Path) -> Vec<PathBuf> {
    if !program.is_dir() {
        return vec![program.to_owned()];
    }
    // A directory that cannot be listed is reported when it is built.
    let mut files = list_visible_files(program).unwrap_or_default();
    files.sort();
    files
}

/// Returns the start of a file, or nothing if it cannot be read.
pub fn read_source(file: &Path) -> Vec<u8> {
    read_prefix(file, MAX_BYTES_SEARCHED)
}

/// Returns true for what a tool or an editor leaves beside a program.
pub fn is_by_product(path: &Path) -> bool {
    let name = file_name(path);
    name == "__pycache__"
        || name.ends_with('~')
        || has_extension(path, &["dSYM", "bak", "orig", "swp"])
}

/// Returns true for a header, a document, an empty directory or the build of a neighbouring source.
fn is_support_file(path: &Path, neighbours: &[PathBuf]) -> bool {
    if path.is_dir() {
        return files_of(path).iter().all(|file| is_support_file(file, &[]));
    }
    let is_own_source = |other: &PathBuf| {
        looks_like_source(other) && (stem_of(other) == stem_of(path) || path.ends_with("a.out"))
    };
    has_extension(path, &SUPPORT_EXTENSIONS)
        || (path_kind(path) == Some(FileKind::Unrelated) && !has_extension(path, &["exe"]))
        || (neighbours.iter().any(is_own_source) && is_compiled_program(path))
}

fn is_named_in(programs: &[PathBuf], path: &Path) -> bool {
    let name = file_name(path);
    let mut files = programs.iter().flat_map(|program| files_of(program));
    files.any(|file| read_source(&file).contains_str(&name))
}

fn stem_of(path: &Path) -> &[u8] {
    path.file_stem().unwrap_or_default().as_encoded_bytes()
}
