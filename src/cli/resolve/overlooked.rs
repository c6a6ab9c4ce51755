//! Tells the user about files near a solution that look like cases, but are not judged.

use std::path::Path;

use anyhow::Result;

use super::directory::{ProblemDirectory, TypedFlags};
use super::resolver::Resolver;
use super::solutions::MAX_LISTED_FILES;
use crate::cli::open;
use crate::package::{Listing, named_roles};
use crate::spec::CaseSpec;
use crate::suite::{Case, SCRATCH_FILES, parent_directory};
use crate::text::words::abbreviated_list;
use crate::text::{escape, shell};

/// A directory with more subdirectories than this is a repository, and they are not looked into.
const MAX_SUBDIRECTORIES: usize = 20;

impl Resolver<'_> {
    /// Names the scratch files, and the pairs in subdirectories that have no known name.
    pub(super) fn note_overlooked_cases(&self, directory: &ProblemDirectory) {
        let listing = &directory.listing;
        let has_file = |name| listing.files.iter().any(|file| file.eq_ignore_ascii_case(name));
        if SCRATCH_FILES.into_iter().all(has_file) {
            let [input, output] = SCRATCH_FILES.map(|name| escape::path(&listing.path_of(name)));
            self.note(format!(
                "{input} and {output} are taken for scratch files; to make them a case, name them \
                 `1.in` and `1.out`"
            ));
        }

        let chooses_paths = directory.config().is_some_and(|config| !config.paths.is_empty());
        if chooses_paths || listing.subdirectories.len() > MAX_SUBDIRECTORIES {
            return;
        }
        for name in &listing.subdirectories {
            let path = listing.path_of(name);
            let holds_only_cases = || {
                let has_source = |inner: Listing| {
                    inner.files.iter().any(|file| self.is_source_file(file.as_ref()))
                };
                !Listing::read(&path).is_ok_and(has_source) && has_pair_directly_in(&path)
            };
            if !named_roles::is_case_directory(name) && holds_only_cases() {
                self.note(format!(
                    "the cases in {} are not judged; move them to a directory named `tests`",
                    escape::path(&path)
                ));
            }
        }
    }

    /// Names the files in a directory that look like cases, although it has no whole case.
    pub(super) fn note_incomplete_cases(
        &self,
        directory: &ProblemDirectory,
        solution: &Path,
        typed: TypedFlags,
    ) -> Result<()> {
        let suite = open::list_cases(&self.cases_beside(directory, Some(solution), typed))?;
        if suite.len() > 0 {
            let names: Vec<String> = suite.cases().map(|case| case.file().display_name()).collect();
            let names = abbreviated_list(names.into_iter(), MAX_LISTED_FILES);
            self.note(format!(
                "not judged, because the other half of the case is missing: {names}"
            ));
        }
        self.note_overlooked_cases(directory);
        Ok(())
    }

    /// Says that the pairs beside a solution are not judged, because the user has other cases.
    pub(super) fn note_pairs_beside(&self, solution: &Path, judged: &CaseSpec) {
        let directory = parent_directory(solution);
        let is_judged = judged.paths.iter().any(|path| path == "." || directory.starts_with(path));
        if !is_judged && has_pair_directly_in(directory) {
            self.note(format!(
                "the cases beside {} are not judged; to judge those instead, give `-p {}`",
                escape::path(solution),
                shell::quote_path(directory)
            ));
        }
    }
}

fn has_pair_directly_in(directory: &Path) -> bool {
    let cases = CaseSpec { problem_directories: vec![directory.into()], ..CaseSpec::default() };
    let is_pair_in_directory = |case: Case| {
        let Case::Pair { input, output } = case else { return false };
        let ([input_directory, _], [output_directory, _]) =
            (input.name_parts(), output.name_parts());
        input_directory == output_directory
    };
    open::list_cases(&cases).is_ok_and(|suite| suite.cases().any(is_pair_in_directory))
}
