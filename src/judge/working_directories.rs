//! Turns the [`StartDirectory`] of each solution into the directory that its runs start in.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use crate::program::WorkingDirectory;
use crate::spec::StartDirectory;
use crate::suite::{CaseLocations, Layout, Suite, canonical_path};

/// The working directories for the solutions to one problem.
///
/// Each is set up when it is first asked for, and solutions that start in the same way share it.
pub struct WorkingDirectories<'a> {
    layouts: &'a [Layout],
    suite: Option<&'a Suite>,
    cases: OnceCell<Arc<CaseLocations>>,
    directories: Vec<(StartDirectory, Arc<WorkingDirectory>)>,
}

impl<'a> WorkingDirectories<'a> {
    /// `layouts` are the user's own, and `suite` holds the cases of the command, if it has any.
    pub fn new(layouts: &'a [Layout], suite: Option<&'a Suite>) -> WorkingDirectories<'a> {
        WorkingDirectories { layouts, suite, cases: OnceCell::new(), directories: Vec::new() }
    }

    pub fn get(&mut self, start: &StartDirectory) -> Arc<WorkingDirectory> {
        if let Some((_, directory)) = self.directories.iter().find(|(known, _)| known == start) {
            return directory.clone();
        }
        let directory = Arc::new(self.create(start));
        self.directories.push((start.clone(), directory.clone()));
        directory
    }

    fn create(&self, start: &StartDirectory) -> WorkingDirectory {
        let here = Path::new(".");
        let cases = || {
            self.cases.get_or_init(|| CaseLocations::new(self.layouts, self.suite).into()).clone()
        };
        match start {
            StartDirectory::Empty => WorkingDirectory::empty(),
            StartDirectory::LinkedTo(source) => WorkingDirectory::with_links_to(source, cases()),
            StartDirectory::CurrentUnlessItHoldsCases
                if cases().has_case_directly_in(&canonical_path(here)) =>
            {
                WorkingDirectory::with_links_to(here, cases())
            }
            StartDirectory::Current | StartDirectory::CurrentUnlessItHoldsCases => {
                WorkingDirectory::current(cases())
            }
        }
    }
}
