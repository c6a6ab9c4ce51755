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
    empty: OnceCell<Arc<WorkingDirectory>>,
    current: OnceCell<Arc<WorkingDirectory>>,
    linked: OnceCell<Arc<WorkingDirectory>>,
}

impl<'a> WorkingDirectories<'a> {
    /// `layouts` are the user's own, and `suite` holds the cases of the command, if it has any.
    pub fn new(layouts: &'a [Layout], suite: Option<&'a Suite>) -> WorkingDirectories<'a> {
        WorkingDirectories {
            layouts,
            suite,
            cases: OnceCell::new(),
            empty: OnceCell::new(),
            current: OnceCell::new(),
            linked: OnceCell::new(),
        }
    }

    pub fn get(&self, start: StartDirectory) -> Arc<WorkingDirectory> {
        let here = Path::new(".");
        let cases = || {
            self.cases.get_or_init(|| CaseLocations::new(self.layouts, self.suite).into()).clone()
        };
        let directory = match start {
            StartDirectory::Empty => self.empty.get_or_init(|| WorkingDirectory::empty().into()),
            StartDirectory::Current => {
                self.current.get_or_init(|| WorkingDirectory::current(cases()).into())
            }
            StartDirectory::Linked => {
                self.linked.get_or_init(|| WorkingDirectory::with_links_to(here, cases()).into())
            }
            StartDirectory::CurrentUnlessItHoldsCases => {
                return if cases().has_case_directly_in(&canonical_path(here)) {
                    self.get(StartDirectory::Linked)
                } else {
                    self.get(StartDirectory::Current)
                };
            }
        };
        directory.clone()
    }
}
