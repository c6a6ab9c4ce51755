//! Decides which entries of a user's directory appear in a private directory.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::suite::{CaseLocations, canonical_path};

/// What a private directory holds when a run starts.
///
/// A link to a directory that holds cases would let a program overwrite them. Such a directory is
/// therefore recreated, with links to its other entries.
#[derive(Default)]
pub struct LinkPlan {
    /// The relative paths of the recreated directories. Each comes after its parent.
    pub directories: Vec<PathBuf>,
    pub links: Vec<Link>,
}

pub struct Link {
    /// The path inside the private directory.
    pub path: PathBuf,
    /// The canonical path of the user's file or directory.
    pub target: PathBuf,
}

impl LinkPlan {
    /// Plans links to the entries of the canonical path `source`.
    pub fn new(source: &Path, cases: &CaseLocations) -> LinkPlan {
        let mut planner = Planner {
            cases,
            plan: LinkPlan::default(),
            open_directories: Vec::new(),
            targets_of_cases: HashSet::new(),
        };
        planner.add_entries(source, Path::new(""));

        let Planner { mut plan, targets_of_cases, .. } = planner;
        plan.links.retain(|link| !targets_of_cases.contains(&link.target));
        plan
    }
}

struct Planner<'a> {
    cases: &'a CaseLocations,
    plan: LinkPlan,
    /// The directories that are being listed, which a symbolic link must not lead back into.
    open_directories: Vec<PathBuf>,
    /// Where the case files that are symbolic links lead.
    targets_of_cases: HashSet<PathBuf>,
}

impl Planner<'_> {
    /// Plans the entries of `source`, which appears at `place` in the private directory.
    fn add_entries(&mut self, source: &Path, place: &Path) {
        let Ok(entries) = fs::read_dir(source) else { return };
        let cases = self.cases;
        let is_case_file = cases.case_files_in(source);

        self.open_directories.push(source.to_owned());
        for entry in entries.flatten() {
            let name = entry.file_name();
            let is_symlink = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            if is_case_file(&name) {
                if is_symlink {
                    self.targets_of_cases.insert(canonical_path(&entry.path()));
                }
                continue;
            }

            let path = entry.path();
            let target = if is_symlink { canonical_path(&path) } else { path.clone() };
            if cases.has_case_under(&target) {
                self.recreate_directory(&target, place.join(name));
                continue;
            }
            let looks_like_case = cases.looks_like_case_file(&path) && !target.is_dir();
            let leads_to_case = is_symlink && self.is_case_file(&target);
            if !looks_like_case && !leads_to_case {
                self.plan.links.push(Link { path: place.join(name), target });
            }
        }
        self.open_directories.pop();
    }

    fn recreate_directory(&mut self, source: &Path, place: PathBuf) {
        if self.open_directories.iter().any(|open| open == source) {
            return;
        }
        let (directory_count, link_count) = (self.plan.directories.len(), self.plan.links.len());
        self.plan.directories.push(place.clone());
        self.add_entries(source, &place);

        // Each directory has to be checked after every run, and a suite may have thousands. So
        // below the top level, one with nothing to link is left out.
        let is_top_level = self.open_directories.len() == 1;
        if self.plan.links.len() == link_count && !is_top_level {
            self.plan.directories.truncate(directory_count);
        }
    }

    fn is_case_file(&self, path: &Path) -> bool {
        let (Some(directory), Some(name)) = (path.parent(), path.file_name()) else { return false };
        self.cases.case_files_in(directory)(name)
    }
}
