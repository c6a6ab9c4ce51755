//! Resolves where the cases are and which of them are wanted.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::resolver::{DEFAULT_CASES_DIR, Resolver, flags_or_setting};
use crate::cli::args::{CaseArgs, LayoutArgs};
use crate::cli::open;
use crate::package::cph;
use crate::spec::{CaseSpec, ProblemSpec};
use crate::suite::{Layout, Selection};
use crate::text::{escape, path_to_name};

impl Resolver<'_> {
    /// Applies the flags that choose cases to `cases`, which is empty unless a problem directory
    /// has filled it.
    pub(super) fn apply_case_flags(&self, cases: &mut CaseSpec, args: &CaseArgs) {
        self.apply_paths(cases, &args.paths, &self.settings.config.paths);
        self.apply_name_flags(cases, args);
    }

    /// Sets the paths of the cases. The `paths` setting describes the user's own cases, so unlike
    /// other settings it does not override a problem directory.
    pub(super) fn apply_paths(&self, cases: &mut CaseSpec, typed: &[PathBuf], setting: &[PathBuf]) {
        for note in typed.iter().filter_map(|path| cph::note_about_typed_path(path)) {
            self.note(note);
        }
        if cases.is_empty() {
            cases.paths = flags_or_setting(typed, setting);
            if cases.paths.is_empty() {
                cases.paths.push(DEFAULT_CASES_DIR.into());
                cases.has_default_path = true;
            }
        } else if !typed.is_empty() {
            replace_own_cases(cases, typed);
        }
    }

    /// Applies the flags that pair and select cases by their names. A flag overrides the settings
    /// of a problem directory, and those override the user's own.
    pub(super) fn apply_name_flags(&self, cases: &mut CaseSpec, args: &CaseArgs) {
        let config = &self.settings.config;
        if cases.layouts.is_empty() {
            cases.layouts = self.layouts(&args.layouts);
        }
        let Selection { included, excluded, .. } = &mut cases.selection;
        if !args.filter.is_empty() || included.is_empty() {
            *included = name_parts(&args.filter, &config.filter);
        }
        if !args.exclude.is_empty() || excluded.is_empty() {
            *excluded = name_parts(&args.exclude, &config.exclude);
        }
    }

    /// Returns the names of the known failures. Each must exist, so that the list cannot go stale.
    pub(super) fn known_failures(
        &self,
        typed: &[PathBuf],
        problems: &[ProblemSpec],
    ) -> Result<Vec<PathBuf>> {
        let names = flags_or_setting(typed, &self.settings.config.known_failure);
        for name in names.iter().filter(|name| name.symlink_metadata().is_err()) {
            // The case may be built in, generated, or inside an archive.
            let mut listed = problems.iter().flat_map(|problem| &problem.cases.listed);
            let as_path = CaseSpec { paths: vec![name.clone()], ..CaseSpec::default() };
            ensure!(
                listed.any(|case| case.with_name(name).is_some())
                    || (name != "-" && open::list_cases(&as_path).is_ok()),
                "the known failure {} does not exist; name a case's input file, or a directory",
                escape::path(name)
            );
        }
        Ok(names)
    }

    pub(super) fn layouts(&self, args: &LayoutArgs) -> Vec<Layout> {
        flags_or_setting(&args.layout, &self.settings.config.layout)
    }
}

/// Replaces a problem's own cases by the typed PATHs, which may also name its generated cases.
fn replace_own_cases(cases: &mut CaseSpec, typed: &[PathBuf]) {
    let own = cases.clone();
    cases.paths.clear();
    cases.problem_directories.clear();
    cases.listed.clear();
    for path in typed {
        match own.listed.iter().find_map(|listed| listed.with_name(path)) {
            Some(case) => cases.listed.push(case),
            None => cases.paths.push(path.clone()),
        }
    }
    cases.replaced_cases = Some(Box::new(own));
}

/// Converts the texts of `--filter` or `--exclude` to the form that case names have.
pub(super) fn name_parts(typed: &[OsString], setting: &[String]) -> Vec<Vec<u8>> {
    if typed.is_empty() {
        setting.iter().map(path_to_name).collect()
    } else {
        typed.iter().map(path_to_name).collect()
    }
}
