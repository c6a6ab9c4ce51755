//! Defines [`Secrets`], the files that a solution may not read.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::case::{Case, Directory, FileRole};
use super::collection::Suite;
use super::file_kind::{CPH_DIRECTORY, looks_like_source};
use super::paths::{canonical_path, name_to_path, parent_directory};
use crate::os::{TEMPORARY_PREFIX, temp_directories};

/// The kernel needs a rule for each readable entry beside a secret. In a directory with more files
/// than this, the ones that are not source code are given up.
const MAX_FILES_PER_DIRECTORY: usize = 2000;

/// In a directory with more problems than this, the other problems get no rule, so a solution can
/// read only its own. Otherwise the number of rules in a run would be quadratic.
const MAX_PROBLEMS_PER_DIRECTORY: usize = 100;

/// All the paths are canonical.
#[derive(Clone, Default)]
pub struct Secrets {
    /// A directory stands for everything in it that is not `exempt`.
    hidden: BTreeSet<PathBuf>,
    /// The entries of the directories of cases that belong to no case.
    exempt: Vec<PathBuf>,
    large_directories: Arc<LargeDirectories>,
}

/// The directories of a run that hold more than [`MAX_PROBLEMS_PER_DIRECTORY`] problems.
#[derive(Default)]
pub struct LargeDirectories {
    /// The entries of these directories that are problems, or lead to one.
    problems: HashSet<PathBuf>,
    /// The other entries of each directory, which is listed only once.
    listings: HashMap<PathBuf, OnceLock<Vec<PathBuf>>>,
}

impl LargeDirectories {
    /// Each path is that of a problem directory, or of a source that has cases of its own.
    pub fn of(problems: &[PathBuf]) -> LargeDirectories {
        let mut children: HashMap<&Path, HashSet<&Path>> = HashMap::new();
        for path in problems.iter().flat_map(|path| path.ancestors()) {
            children.entry(parent_directory(path)).or_default().insert(path);
        }
        children.retain(|_, all| all.len() > MAX_PROBLEMS_PER_DIRECTORY);
        LargeDirectories {
            problems: children.values().flatten().map(PathBuf::from).collect(),
            listings: children.keys().map(|&path| (path.into(), OnceLock::new())).collect(),
        }
    }

    /// Any other directory is listed anew, because a build may have been added to it.
    fn entries_of(&self, directory: &Path) -> Vec<PathBuf> {
        let list = || {
            let is_temporary = |entry: &fs::DirEntry| {
                entry.file_name().as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes())
            };
            let entries = fs::read_dir(directory).into_iter().flatten().flatten();
            let (subdirectories, files): (Vec<_>, Vec<_>) = entries
                .filter(|entry| !is_temporary(entry) && !self.problems.contains(&entry.path()))
                .partition(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            let files = most_useful(files.iter().map(fs::DirEntry::path));
            subdirectories.iter().map(fs::DirEntry::path).chain(files).collect()
        };
        self.listings.get(directory).map_or_else(list, |known| known.get_or_init(list).clone())
    }
}

impl Secrets {
    /// The expected outputs of `suite`, and of the other cases in the same directories.
    pub fn of(suite: &Suite, large_directories: Arc<LargeDirectories>) -> Secrets {
        let mut secrets = Secrets { large_directories, ..Secrets::default() };
        let mut seen = HashSet::new();
        for file in suite.selected_and_unselected_cases().filter_map(Case::output) {
            if seen.insert(&file.directory.path) {
                secrets.hide_cases_in(file.directory);
            }
        }
        let outputs = suite.cases().filter_map(Case::output).filter(|file| !file.is_in_archive());
        secrets.hide(outputs.map(|file| file.path()).filter(|path| path.is_symlink()));
        secrets
    }

    pub fn hide(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.hidden.extend(paths.into_iter().map(|path| canonical_path(&path)));
    }

    pub fn has_any_in(&self, directory: &Path) -> bool {
        self.hidden
            .range(directory.to_owned()..)
            .next()
            .is_some_and(|path| path.starts_with(directory))
    }

    fn hide_cases_in(&mut self, directory: &Directory) {
        let Some(real_path) = &directory.real_path else {
            // The name of a member starts with the path of its archive.
            let path: PathBuf = name_to_path(&directory.path).components().collect();
            let is_container = |path: &&Path| path.is_file() || path.ends_with(CPH_DIRECTORY);
            return self.hide(path.ancestors().find(is_container).map(Path::to_owned));
        };
        self.hidden.insert(real_path.to_path_buf());
        let files = directory.names().zip(&directory.states);
        let others = files.filter(|(_, state)| !matches!(state.role, FileRole::InCase(_)));
        let others = others.map(|(name, _)| real_path.join(name_to_path(name)));
        let subdirectories = directory.entries.subdirectories.iter();
        let is_wanted = |path: &PathBuf| !self.large_directories.problems.contains(path);
        self.exempt.extend(most_useful(others.filter(is_wanted)));
        self.exempt
            .extend(subdirectories.map(|entry| real_path.join(&entry.name)).filter(is_wanted));
    }

    /// Lists everything else, apart from the judge's temporary files. The kernel can only allow, so
    /// these are the entries beside each secret, and beside each directory above one.
    pub fn readable_paths(&self) -> Vec<OsString> {
        let temporary: Vec<PathBuf> =
            temp_directories().iter().map(|path| canonical_path(path)).collect();
        let mut enclosing: HashSet<&Path> = HashSet::new();
        let parents = self.hidden.iter().filter_map(|path| path.parent());
        for parent in parents.chain(temporary.iter().map(PathBuf::as_path)) {
            parent.ancestors().take_while(|&directory| enclosing.insert(directory)).for_each(drop);
        }

        let mut paths = self.exempt.clone();
        for directory in enclosing.iter().filter(|&&directory| !self.hidden.contains(directory)) {
            paths.extend(self.large_directories.entries_of(directory));
        }
        paths.retain(|path| !self.hidden.contains(path) && !enclosing.contains(&**path));
        paths.into_iter().map(OsString::from).collect()
    }
}

fn most_useful(files: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = files.collect();
    if files.len() > MAX_FILES_PER_DIRECTORY {
        files.sort_by_cached_key(|path| !looks_like_source(path));
        files.truncate(MAX_FILES_PER_DIRECTORY);
    }
    files
}
