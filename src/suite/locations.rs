//! Defines [`CaseLocations`], which tells the files of cases from the other files on disk.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::case::Case;
use super::collection::Suite;
use super::layout::{Layout, Layouts, matches_any_layout};
use super::magic_number::is_compiled_program;
use super::paths::{canonical_path, name_to_path};

/// Where the cases of a command are on disk. All the paths that it takes must be canonical.
pub struct CaseLocations {
    layouts: Layouts,
    /// The names of the inputs, expected outputs and archives in each directory.
    names: HashMap<PathBuf, HashSet<Vec<u8>>>,
    /// The directories that directly hold an input or an expected output that the user asked for.
    requested_directories: HashSet<PathBuf>,
    /// The keys of `names`, and all the directories above them.
    enclosing_directories: HashSet<PathBuf>,
}

impl CaseLocations {
    /// Locates the cases of `suite`. Without a suite, case files are known only by their names.
    pub fn new(custom_layouts: &[Layout], suite: Option<&Suite>) -> CaseLocations {
        let mut locations = CaseLocations {
            layouts: Layouts::with_custom(custom_layouts),
            names: HashMap::new(),
            requested_directories: HashSet::new(),
            enclosing_directories: HashSet::new(),
        };
        if let Some(suite) = suite {
            locations.add_loose_files(suite);
            locations.add_archives(suite);
        }
        let ancestors = locations.names.keys().flat_map(|directory| directory.ancestors());
        locations.enclosing_directories = ancestors.map(Path::to_owned).collect();
        locations
    }

    fn add_loose_files(&mut self, suite: &Suite) {
        #[derive(Default)]
        struct Found {
            names: Vec<Vec<u8>>,
            is_requested: bool,
        }

        let mut found_by_directory: HashMap<&[u8], Found> = HashMap::new();
        for case in suite.selected_and_unselected_cases() {
            let is_requested = case.files().any(|file| file.is_requested());
            for file in case.files().filter(|file| !file.is_in_archive()) {
                let found = found_by_directory.entry(&file.directory.path).or_default();
                found.names.push(file.file_name().to_vec());
                found.is_requested |= is_requested;
            }
        }

        for (directory, found) in found_by_directory {
            let directory = canonical_path(&name_to_path(directory));
            if found.is_requested {
                self.requested_directories.insert(directory.clone());
            }
            self.names.entry(directory).or_default().extend(found.names);
        }
    }

    fn add_archives(&mut self, suite: &Suite) {
        let members = suite.cases().map(Case::file).filter(|file| file.is_in_archive());
        let directories: HashSet<&[u8]> = members.map(|file| &file.directory.path[..]).collect();
        for directory in directories {
            // The name of a member starts with the path of its archive.
            let path: PathBuf = name_to_path(directory).components().collect();
            if let Some(archive) = path.ancestors().find(|path| path.is_file()).map(canonical_path)
                && let (Some(parent), Some(name)) = (archive.parent(), archive.file_name())
            {
                self.names.entry(parent.into()).or_default().insert(name.as_encoded_bytes().into());
            }
        }
    }

    /// Returns true if `directory` directly holds a case that the user asked for, even if a filter
    /// or a shard has then dropped it.
    pub fn has_case_directly_in(&self, directory: &Path) -> bool {
        self.requested_directories.contains(directory)
    }

    /// Returns true if `directory` holds a case at any depth.
    pub fn has_case_under(&self, directory: &Path) -> bool {
        self.enclosing_directories.contains(directory)
    }

    /// Returns a test for whether a name in `directory` is that of a file that holds a case.
    pub fn case_files_in(&self, directory: &Path) -> impl Fn(&OsStr) -> bool + use<'_> {
        let names = self.names.get(directory);
        move |name| names.is_some_and(|names| names.contains(name.as_encoded_bytes()))
    }

    /// Returns true if a layout could take the file for an input or an expected output.
    pub fn looks_like_case_file(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        // Compilers call their output `a.out`.
        matches_any_layout(&self.layouts, name.as_encoded_bytes())
            && !(name == "a.out" && is_compiled_program(path))
    }
}
