//! Turns the user's paths and filters into a suite, and reports what was skipped on the way.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use bstr::ByteSlice;

use super::case::{Case, CaseFile};
use super::collection::Suite;
use super::directory::{Directory, Requested};
use super::file_kind::{CPH_DIRECTORY, FileKind, file_kind, is_hidden, looks_like_source};
use super::find::Finder;
use super::find_in_archives::{BUILTIN_PREFIX, BuiltinFiles};
use super::layout::{Layout, with_builtin_layouts};
use super::left_out::{self, LeftOutFile};
use super::limited_read::SizeLimit;
use super::listed_case::ListedCase;
use super::paths::directory_name;
use super::select::Selection;
use super::wildcard::non_case_files_from_wildcard;
use crate::os;
use crate::text::{escape, shell};
use crate::workers::Workers;

/// The most paths that the error about finding no cases names.
const MAX_PATHS_IN_ERROR: usize = 5;

/// Describes which cases the user wants.
#[derive(Clone)]
pub struct CaseQuery {
    /// The files, directories and archives to search.
    pub paths: Vec<PathBuf>,
    /// The directories whose own files are searched, but not all their subdirectories.
    pub problem_directories: Vec<PathBuf>,
    pub listed_cases: Vec<ListedCase>,
    /// Whether the reference supplies the expected output of an input that has none.
    pub outputs_are_optional: bool,
    /// The user's own layouts, which are tried before the built-in ones.
    pub custom_layouts: Vec<Layout>,
    /// The filters and the shard that narrow down the cases found.
    pub selection: Selection,
    /// Picks out, by their names, the files that are not cases whatever the layouts say.
    pub is_ignored: Option<fn(&[u8]) -> bool>,
    /// The size limit for a case on standard input, which is read during the search.
    pub stdin_size_limit: SizeLimit,
    /// Supplies the built-in cases if a path asks for them.
    pub builtin_files: BuiltinFiles,
}

impl CaseQuery {
    /// Finds the cases, and calls `warn` for each of the suite's warnings.
    ///
    /// Fails if a path does not exist, if there are no cases, or if the filters reject them all.
    /// An empty shard is not an error. After an interrupt, the suite may be incomplete.
    pub fn find(&self, workers: &Workers, warn: fn(&str)) -> Result<Suite> {
        let mut suite = self.find_all(workers)?;
        for warning in &suite.warnings {
            warn(warning);
        }
        if os::interrupted() {
            return Ok(suite);
        }
        if suite.len() == 0 {
            return Err(self.no_cases_error(&unassigned_files(&suite.directories), &suite.left_out));
        }

        let found_count = suite.len();
        self.apply_selection(&mut suite)?;
        suite.deselected_count = found_count - suite.len();
        Ok(suite)
    }

    /// Finds the cases without applying the selection. The suite may be empty.
    pub fn find_all(&self, workers: &Workers) -> Result<Suite> {
        let layouts = with_builtin_layouts(&self.custom_layouts);
        let from_wildcard = non_case_files_from_wildcard(&self.paths, |_| false);

        let mut finder = Finder::new(&layouts);
        for path in &self.paths {
            let added_as_archive = !from_wildcard.contains(path.as_path())
                && finder.try_add_archive(path, self.stdin_size_limit, self.builtin_files)?;
            if !added_as_archive {
                finder.add_path(path)?;
            }
        }
        for directory in &self.problem_directories {
            finder.add_problem_directory(directory);
        }
        for case in &self.listed_cases {
            finder.add_listed_case(case);
        }
        let mut suite = Suite::from_finder(finder, workers);
        if self.outputs_are_optional {
            suite.make_outputs_optional();
        }

        let unassigned = unassigned_files(&suite.directories);
        suite.warnings.extend(named_file_warnings(&unassigned, &from_wildcard));
        suite.warnings.extend(self.empty_directory_warnings(&suite));
        suite.left_out = left_out::possible_case_files(unassigned);
        if let Some(is_ignored) = self.is_ignored {
            suite.left_out.retain(|file| !is_ignored(&file.name));
            suite.retain(|file| !is_ignored(&file.name()));
        }
        Ok(suite)
    }

    /// Returns true if a case with this name would be selected, whether or not it exists.
    pub fn would_select(&self, name: &[u8]) -> bool {
        let is_ignored = self.is_ignored.is_some_and(|is_ignored| is_ignored(name));
        let is_directly_in = |directory: &PathBuf| {
            name.strip_prefix(&directory_name(directory)[..])
                .is_some_and(|rest| !rest.contains(&b'/'))
        };
        let is_reached = self.paths.iter().any(|path| search_would_reach(path, name))
            || self.problem_directories.iter().any(is_directly_in);
        !is_ignored
            && self.selection.matches(name)
            && self.selection.is_in_shard(name)
            && is_reached
    }

    /// Returns a warning for each directory or archive among the paths that has no cases.
    ///
    /// A single path gets no warning, because finding no cases at all is an error.
    fn empty_directory_warnings(&self, suite: &Suite) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.paths.len() == 1 || os::interrupted() {
            return warnings;
        }

        let directories_with_cases: BTreeSet<&[u8]> =
            suite.cases().flat_map(Case::files).map(|file| &file.directory.path[..]).collect();
        for path in &self.paths {
            let prefix = directory_name(path);
            // The names that start with a prefix are the first ones that are not less than it.
            let first_candidate = directories_with_cases.range(&prefix[..]..).next();
            if first_candidate.is_some_and(|directory| directory.starts_with(&prefix)) {
                continue;
            }

            let is_archive_below_path = |directory: &Directory| {
                directory.archive.is_some() && directory.path.starts_with(&prefix)
            };
            if path.is_dir() || suite.directories.iter().any(is_archive_below_path) {
                warnings.push(format!("skipped {}: it contains no cases", escape::path(path)));
            }
        }
        warnings
    }

    /// Builds the error for paths that have no cases. It says what they contain instead.
    fn no_cases_error(&self, files: &[CaseFile], left_out: &[LeftOutFile]) -> anyhow::Error {
        let places = self.problem_directories.iter().chain(&self.paths);
        let paths: Vec<String> =
            places.take(MAX_PATHS_IN_ERROR).map(|path| escape::path(path)).collect();
        let contents = left_out::count_by_extension(files);
        let mut advice: String =
            left_out::summary_lines(left_out).iter().map(|line| format!("\n{line}")).collect();
        let is_source = |file: &CaseFile| file_kind(file.file_name()) == Some(FileKind::Source);
        if let [path] = &self.paths[..]
            && files.iter().any(is_source)
        {
            let path = shell::quote_path(path);
            advice += &format!("\nif these are solutions, judge them with `snakejudge -s {path}`");
        }
        anyhow!(
            "no cases in {}: a case is a pair of files such as `1.in` and `1.out`, but the search \
             found {contents}{advice}",
            paths.join(", ")
        )
    }

    /// Deselects the cases that the filters reject or that are in another shard.
    fn apply_selection(&self, suite: &mut Suite) -> Result<()> {
        let selection = &self.selection;
        if selection.selects_everything() {
            return Ok(());
        }

        let found_count = suite.len();
        // A left-out file or an unreadable directory may contain cases whose names would pass the
        // filters, so it is dropped only if it is excluded.
        suite.retain(|file| file.may_hide_cases() || selection.includes(&file.name()));
        if suite.len() == 0 {
            bail!("no case has {} in its name", quote_alternatives(&selection.included));
        }

        suite.left_out.retain(|file| !selection.excludes(&file.name));
        suite.retain(|file| !selection.excludes(&file.name()));
        if suite.len() == 0 {
            bail!(
                "no cases remain after excluding those with {} in their name",
                quote_alternatives(&selection.excluded)
            );
        }

        suite.excluded_count = found_count - suite.len();
        suite.retain(|file| selection.is_in_shard(&file.name()));
        Ok(())
    }
}

/// Returns the files under the user's paths that belong to no case.
fn unassigned_files(directories: &[Directory]) -> Vec<CaseFile<'_>> {
    let mut files = Vec::new();
    for directory in directories {
        for entry in &directory.entries {
            let file = CaseFile { directory, entry };
            if file.is_unassigned() && file.is_requested() {
                files.push(file);
            }
        }
    }
    files
}

/// Returns a warning for each of the `unassigned` files that was named on the command line.
fn named_file_warnings(unassigned: &[CaseFile], from_wildcard: &HashSet<&Path>) -> Vec<String> {
    let mut warnings = Vec::new();
    for file in unassigned {
        if file.entry.requested != Requested::ByName {
            continue;
        }
        let path = file.path();
        let reason = if from_wildcard.contains(path.as_path()) {
            "it is not a case file, and seems to come from a wildcard such as `*`".to_owned()
        } else if looks_like_source(&path) {
            let argument = escape::text(shell::quote(&file.name()));
            format!("it is a source file; to judge it, use `snakejudge run {argument}`")
        } else {
            "its name does not match any layout of case files".to_owned()
        };
        warnings.push(format!("skipped {}: {reason}", file.display_name()));
    }
    warnings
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

/// Puts each string in backticks and joins them with "or".
fn quote_alternatives(strings: &[Vec<u8>]) -> String {
    let quoted: Vec<String> =
        strings.iter().map(|text| format!("`{}`", escape::name(text))).collect();
    quoted.join(" or ")
}
