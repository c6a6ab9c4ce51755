//! Turns paths into a suite, and says what was skipped on the way.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::case::Case;
use super::collection::{Selection, Suite};
use super::file_kind::{CPH_DIRECTORY, FileKind, file_kind, is_hidden, is_zip, looks_like_source};
use super::find::Finder;
use super::find_in_archives::BUILTIN_PREFIX;
use super::inventory::Inventory;
use super::layout::{Layout, Layouts};
use super::left_out::{LeftOutFile, side_named_by, words};
use super::listed_case::ListedCase;

use super::paths::directory_name;
use crate::os;
use crate::text::{path_to_name, shell};

/// The extension of the directory `X.files/`, whose files a solution gets on the case `X.in`.
pub const ATTACHED_FILES_EXTENSION: &str = "files";

/// The endings of the files that a package shows to contestants in place of a case.
const SHOWN_FILE_ENDINGS: [&str; 3] = [".interaction", ".statement", ".download"];

#[derive(Clone, Default)]
pub struct CaseQuery {
    pub paths: Vec<PathBuf>,
    /// The directories whose own files are searched, but not all their subdirectories.
    pub problem_directories: Vec<PathBuf>,
    pub listed: Vec<ListedCase>,
    /// The user's own layouts, which are tried before the built-in ones.
    pub layouts: Vec<Layout>,
    pub selection: Selection,
    /// In a package, the format says which files are cases, whatever the names of the others.
    pub is_in_package: bool,
}

impl CaseQuery {
    /// Finds the cases without applying the selection. The suite may be empty, and after an
    /// interrupt it may be incomplete.
    pub fn find(&self, inventory: &Inventory) -> Result<Suite> {
        let mut finder = Finder::new(inventory, Layouts::with_custom(&self.layouts));
        for path in &self.paths {
            if !finder.try_add_archive(path)? {
                finder.add_path(path)?;
            }
        }
        for directory in &self.problem_directories {
            finder.add_problem_directory(directory);
        }
        for case in &self.listed {
            finder.add_listed_case(case);
        }
        let mut suite = Suite::from_finder(finder);

        if let Some(file) = suite.unassigned_files().find(|file| file.is_requested_by_name()) {
            let advice = if looks_like_source(&file.path()) {
                format!("to judge it, run `snakejudge {}`", shell::quote_path(&file.path()))
            } else {
                "name its directory instead, or describe its name with --layout".to_owned()
            };
            bail!("{} is not the input or the output of a case; {advice}", file.display_name());
        }
        for file in &mut suite.left_out {
            file.is_failure &= !self.is_in_package && !self.is_scratch_file(&file.name);
        }
        if self.is_in_package {
            suite.left_out.retain(|file| !is_attached_file(&file.name));
            suite.retain(|case| !is_attached_file(&case.file().name()));
        }
        suite.left_out.extend(self.empty_paths(&suite, inventory));
        Ok(suite)
    }

    /// Returns true if a case with this name would be selected, whether or not it exists.
    pub fn would_select(&self, name: &[u8]) -> bool {
        let is_reached = self.paths.iter().any(|path| search_would_reach(path, name))
            || self.name_in_problem_directory(name).is_some();
        is_reached
            && !(self.is_in_package && is_attached_file(name))
            && self.selection.matches(name)
            && self.selection.is_in_shard(name)
    }

    /// Returns true for a file such as `in.txt` directly in a problem directory.
    fn is_scratch_file(&self, name: &[u8]) -> bool {
        let is_generic = |word: &Vec<u8>| word == b"txt" || side_named_by(word).is_some();
        self.name_in_problem_directory(name).is_some_and(|name| words(name).iter().all(is_generic))
    }

    /// The last component of `name`, if that file is directly in a problem directory.
    fn name_in_problem_directory<'a>(&self, name: &'a [u8]) -> Option<&'a [u8]> {
        let (directory, file_name) = name.split_at(name.rfind_byte(b'/').map_or(0, |at| at + 1));
        self.problem_directories
            .iter()
            .any(|at| directory_name(at) == directory)
            .then_some(file_name)
    }

    /// A single path is not among them, because finding no cases at all is an error.
    fn empty_paths(&self, suite: &Suite, inventory: &Inventory) -> Vec<LeftOutFile> {
        let mut empty = Vec::new();
        if self.paths.len() == 1 || !self.problem_directories.is_empty() || os::interrupted() {
            return empty;
        }

        let directories_with_cases: BTreeSet<&[u8]> =
            suite.cases().flat_map(Case::files).map(|file| &file.directory.path[..]).collect();
        for path in &self.paths {
            let prefix = directory_name(path);
            // The names that start with a prefix are the first ones that are not less than it.
            let first_candidate = directories_with_cases.range(&prefix[..]..).next();
            let has_cases = first_candidate.is_some_and(|directory| directory.starts_with(&prefix));
            if !has_cases && (is_zip(path) || inventory.is_directory(path)) {
                empty.push(LeftOutFile::failure(path_to_name(path), "it contains no cases".into()));
            }
        }
        empty
    }
}

fn is_attached_file(name: &[u8]) -> bool {
    name.contains_str(format!(".{ATTACHED_FILES_EXTENSION}/"))
        || SHOWN_FILE_ENDINGS.iter().any(|ending| name.ends_with_str(ending))
}

/// Returns true if searching `path` would find a case called `case_name`, if there were one.
fn search_would_reach(path: &Path, case_name: &[u8]) -> bool {
    let directory = directory_name(path);
    let path_name = directory.strip_suffix(b"/").unwrap_or(&directory);
    let Some(rest) = case_name.strip_prefix(path_name) else { return false };

    let reaches_everything_below =
        path.file_name().is_some_and(|name| name == CPH_DIRECTORY) || path == BUILTIN_PREFIX;
    let is_path_itself = rest.is_empty();
    let is_test_in_cph_file = rest.starts_with(b"#");
    if reaches_everything_below || is_path_itself || is_test_in_cph_file {
        return true;
    }

    let relative_name = if directory.is_empty() { Some(rest) } else { rest.strip_prefix(b"/") };
    relative_name.is_some_and(walk_would_reach)
}

/// Returns true if walking a directory would find a case with this name relative to it. A walk does
/// not enter hidden directories, and does not open archives or CPH files.
fn walk_would_reach(relative_name: &[u8]) -> bool {
    let stops_walk = |component: &[u8]| {
        component.is_empty() || is_hidden(component) || file_kind(component) == Some(FileKind::Zip)
    };
    !relative_name.split_str("/").any(stops_walk)
        && !relative_name.contains_str(".prob#")
        && !relative_name.starts_with(BUILTIN_PREFIX.as_bytes())
}
