//! Telling the paths that a shell's `*` gave from those that a person chose.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::file_kind::{FileKind, file_kind, looks_like_source};
use super::paths::parent_directory;

/// The sources, archives and CPH files among `paths` that came with all else in their folder, of
/// which two or more are none of these. `is_source` knows further languages.
pub fn non_case_files_from_wildcard<'a>(
    paths: &'a [PathBuf],
    is_source: impl Fn(&Path) -> bool,
) -> HashSet<&'a Path> {
    let is_special = |path: &Path| {
        let file_kind = path.file_name().and_then(|name| file_kind(name.as_encoded_bytes()));
        (matches!(file_kind, Some(FileKind::Source | FileKind::Zip | FileKind::Cph))
            || is_source(path))
            && !path.is_dir()
    };
    let mut directories: HashMap<&Path, Vec<&Path>> = HashMap::new();
    for path in paths.iter().filter(|_| paths.len() > 2) {
        directories.entry(parent_directory(path)).or_default().push(path);
    }
    let swept = |(directory, listed): (&Path, Vec<&'a Path>)| {
        let (special, others): (Vec<&Path>, Vec<&Path>) =
            listed.iter().copied().partition(|&path| is_special(path));
        let names: HashSet<_> = listed.iter().filter_map(|path| path.file_name()).collect();
        let is_listed = |name: &std::ffi::OsStr| {
            name.as_encoded_bytes().starts_with(b".") || names.contains(name)
        };
        let is_whole = || {
            directory.read_dir().is_ok_and(|all| all.flatten().all(|it| is_listed(&it.file_name())))
        };
        (!special.is_empty() && others.len() >= 2 && is_whole()).then_some(special)
    };
    directories.into_iter().filter_map(swept).flatten().collect()
}

/// Takes the source files that a person chose out of `paths`.
pub fn take_sources(paths: &mut Vec<PathBuf>, is_source: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let swept: HashSet<PathBuf> =
        non_case_files_from_wildcard(paths, &is_source).into_iter().map(Into::into).collect();
    let is_chosen = |path: &mut PathBuf| {
        (looks_like_source(path) || is_source(path)) && !path.is_dir() && !swept.contains(path)
    };
    paths.extract_if(.., is_chosen).collect()
}
