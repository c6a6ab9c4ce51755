//! Decides where `add` saves a case.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::directory::CASES;
use super::own_cases::{Claim, FoundCases};
use super::place::{Cases, Place, Subject, is_in_no_directory};
use super::resolver::Resolver;
use crate::cli::options::PATHS;
use crate::package::named_roles;
use crate::spec::ProblemSpec;
use crate::suite::{Case, Suite};
use crate::text::escape;

/// The directory for the first case beside a source. Unlike `cases`, it hides no other case.
const TESTS: &str = "tests";

pub struct NewCase {
    pub problem: ProblemSpec,
    pub directory: PathBuf,
    /// The source in that directory after which the case is named.
    pub source: Option<PathBuf>,
}

impl Resolver {
    pub fn new_case(&self, pasted: Option<&Suite>) -> Result<NewCase> {
        let source = self.options.solution.first();
        source.map(|path| self.ensure_exists(path)).transpose()?;
        let place =
            self.place_of(source.map_or(Subject::NoSolution, |path| self.subject(path, true)))?;

        // The case goes where a run of that source will look for it.
        let source = source.filter(|path| {
            matches!(place.cases, Cases::OfDirectory)
                && !place.directory.settings.flags.has(PATHS)
                && self.lives_in(path, place.directory.contents.directory())
        });
        let directory = match source {
            Some(_) => place.directory.path().to_owned(),
            None => self.directory_for_cases(&place)?,
        };
        let is_file = matches!(self.inventory.check_is_directory(&directory), Ok(false));
        ensure!(!is_file, "{} is not a directory", escape::path(&directory));
        let problem = self.problem_for(&place, pasted)?;
        Ok(NewCase { problem, directory, source: source.cloned() })
    }

    fn directory_for_cases(&self, place: &Place) -> Result<PathBuf> {
        let directory = &place.directory;
        let may_be_directory = |path: &&Path| {
            !is_in_no_directory(path) && self.inventory.check_is_directory(path).unwrap_or(true)
        };
        let own_paths = directory.settings.flags.paths(PATHS);
        let mut paths = self.case_paths().iter().map(PathBuf::as_path).chain(own_paths);
        if let Some(path) = paths.find(|path| self.typed.has(PATHS) || may_be_directory(path)) {
            return Ok(path.into());
        }
        if matches!(place.cases, Cases::Subdirectory) {
            return Ok(directory.listing.path_of(CASES));
        }

        let FoundCases { query, suite } = directory.own_cases(&Claim::All)?;
        let last_file = suite.cases().map(Case::file).filter(|file| !file.is_in_archive()).last();
        let is_source = |name: Cow<Path>| named_roles::is_source(&name, &directory.languages);
        let has_source = directory.listing.files().any(is_source);
        Ok(match (last_file, query.paths.last()) {
            (_, Some(secret_cases)) if directory.is_package() => secret_cases.clone(),
            (Some(file), _) => {
                let subdirectory = query.paths.iter().find(|path| file.path().starts_with(path));
                subdirectory.map_or(directory.contents.directory(), |path| path).into()
            }
            (None, _) => directory.listing.path_of(if has_source { TESTS } else { CASES }),
        })
    }
}
