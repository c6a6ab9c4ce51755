//! Resolves where the cases are and which of them are wanted.

use std::ffi::OsString;
use std::path::PathBuf;

use super::resolver::{DEFAULT_CASES_DIR, Resolver, flags_or_setting};
use crate::cli::args::{CaseArgs, LayoutArgs};
use crate::spec::CaseSpec;
use crate::suite::Layout;
use crate::text::path_to_name;

impl Resolver<'_> {
    /// Applies the flags that choose cases to `cases`, which holds what a package has said, if any.
    pub(super) fn apply_case_flags(&self, cases: &mut CaseSpec, args: &CaseArgs) {
        self.apply_paths(cases, &args.paths, &self.settings.config.paths);
        self.apply_name_flags(cases, args);
    }

    /// Sets the paths of the cases. The `paths` setting describes the user's own cases, so unlike
    /// other settings it does not override a package.
    pub(super) fn apply_paths(&self, cases: &mut CaseSpec, typed: &[PathBuf], setting: &[PathBuf]) {
        if !typed.is_empty() && !cases.paths.is_empty() {
            cases.replaced_cases = Some(Box::new(cases.clone()));
        }
        if !typed.is_empty() || cases.paths.is_empty() {
            cases.paths = flags_or_setting(typed, setting);
        }
        if cases.paths.is_empty() {
            cases.paths.push(DEFAULT_CASES_DIR.into());
        }
    }

    /// Applies the flags that pair and select cases by their names.
    pub(super) fn apply_name_flags(&self, cases: &mut CaseSpec, args: &CaseArgs) {
        let config = &self.settings.config;
        cases.layouts.splice(0..0, self.layouts(&args.layouts));
        cases.selection.included = name_parts(&args.filter, &config.filter);
        cases.selection.excluded = name_parts(&args.exclude, &config.exclude);
    }

    pub(super) fn layouts(&self, args: &LayoutArgs) -> Vec<Layout> {
        flags_or_setting(&args.layout, &self.settings.config.layout)
    }
}

/// Converts the texts of `--filter` or `--exclude` to the form that case names have.
fn name_parts(typed: &[OsString], setting: &[String]) -> Vec<Vec<u8>> {
    if typed.is_empty() {
        setting.iter().map(path_to_name).collect()
    } else {
        typed.iter().map(path_to_name).collect()
    }
}
