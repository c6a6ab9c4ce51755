//! Guesses which paths the user typed and which came from a shell wildcard.
//!
//! A source file on the command line is normally a solution, and an archive is normally opened.
//! But `cases/*` also expands to any generator or backup archive that is stored with the cases,
//! and the user does not mean those.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::file_kind::{FileKind, looks_like_source, path_kind};
use super::paths::parent_directory;

/// A list of files counts as a wildcard only if this many of them could be case files.
const MIN_ORDINARY_FILES: usize = 2;

/// Returns the source files, zip archives and CPH files in `paths` that seem to come from `*`.
///
/// A file seems to come from `*` if `paths` has every visible file of its directory, and at least
/// [`MIN_ORDINARY_FILES`] of those are of none of these kinds. `is_source` recognises source files
/// in additional languages.
pub fn non_case_files_from_wildcard(
    paths: &[PathBuf],
    is_source: impl Fn(&Path) -> bool,
) -> HashSet<&Path> {
    let mut from_wildcard = HashSet::new();
    if paths.len() <= MIN_ORDINARY_FILES {
        return from_wildcard;
    }

    let mut by_directory: HashMap<&Path, Vec<&Path>> = HashMap::new();
    for path in paths {
        by_directory.entry(parent_directory(path)).or_default().push(path);
    }

    let is_source_or_archive = |path: &Path| {
        let has_such_name =
            matches!(path_kind(path), Some(FileKind::Source | FileKind::Zip | FileKind::Cph));
        (has_such_name || is_source(path)) && !path.is_dir()
    };
    for (directory, files) in by_directory {
        let non_case_files: Vec<&Path> =
            files.iter().copied().filter(|path| is_source_or_archive(path)).collect();
        let ordinary_count = files.len() - non_case_files.len();
        if !non_case_files.is_empty()
            && ordinary_count >= MIN_ORDINARY_FILES
            && covers_directory(&files, directory)
        {
            from_wildcard.extend(non_case_files);
        }
    }
    from_wildcard
}

/// Returns true if `files` has everything in `directory` that `*` would match.
fn covers_directory(files: &[&Path], directory: &Path) -> bool {
    let Ok(entries) = directory.read_dir() else { return false };
    let names: HashSet<_> = files.iter().filter_map(|path| path.file_name()).collect();
    entries.flatten().all(|entry| {
        let name = entry.file_name();
        name.as_encoded_bytes().starts_with(b".") || names.contains(name.as_os_str())
    })
}

/// Removes the source files from `paths` and returns them, except those that seem to come from a
/// shell wildcard. `is_source` recognises source files in additional languages.
pub fn remove_source_paths(
    paths: &mut Vec<PathBuf>,
    is_source: impl Fn(&Path) -> bool,
) -> Vec<PathBuf> {
    let from_wildcard: HashSet<PathBuf> =
        non_case_files_from_wildcard(paths, &is_source).into_iter().map(Path::to_owned).collect();
    let is_typed_source = |path: &mut PathBuf| {
        (looks_like_source(path) || is_source(path))
            && !path.is_dir()
            && !from_wildcard.contains(path)
    };
    paths.extract_if(.., is_typed_source).collect()
}
