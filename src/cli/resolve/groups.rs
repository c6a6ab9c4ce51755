//! Groups the solutions that share a problem, so that the problem is loaded only once.

use std::collections::HashMap;
use std::path::PathBuf;

use super::directory::ProblemDirectory;
use crate::package::library::NumberedProblem;
use crate::program::Source;
use crate::spec::SolutionSpec;

/// The facts that decide a solution's problem. Solutions that agree in all of them share one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ProblemKey {
    pub directory: PathBuf,
    /// The problem, if it is not the directory's own.
    pub number: Option<NumberedProblem>,
    /// The solution itself if it has a CPH file, and with that a problem of its own.
    pub cph_source: Option<PathBuf>,
}

impl ProblemKey {
    pub fn new(
        directory: &ProblemDirectory,
        source: &Source,
        number: Option<NumberedProblem>,
    ) -> ProblemKey {
        let cph_source = source.path().filter(|path| directory.cph.has_file_for(path));
        ProblemKey {
            directory: directory.listing.directory().into(),
            number,
            cph_source: cph_source.map(PathBuf::from),
        }
    }
}

/// One or more solutions that have the same key.
pub(super) struct SolutionGroup {
    pub key: ProblemKey,
    pub solutions: Vec<SolutionSpec>,
}

/// Collects solutions into groups. The groups and their members keep the order of their addition.
#[derive(Default)]
pub(super) struct SolutionGroups {
    groups: Vec<SolutionGroup>,
    positions: HashMap<ProblemKey, usize>,
}

impl SolutionGroups {
    pub fn add(&mut self, key: ProblemKey, solution: SolutionSpec) {
        let position = *self.positions.entry(key.clone()).or_insert(self.groups.len());
        match self.groups.get_mut(position) {
            Some(group) => group.solutions.push(solution),
            None => self.groups.push(SolutionGroup { key, solutions: vec![solution] }),
        }
    }

    pub fn into_vec(self) -> Vec<SolutionGroup> {
        self.groups
    }
}
