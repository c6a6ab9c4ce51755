//! Resolves the command line of `add`: where a new case goes, and which problem it belongs to.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::boards;
use super::directory::{Access, ProblemDirectory, TypedFlags};
use super::draft::unused_helpers_message;
use super::problem::game;
use super::resolver::{DEFAULT_CASES_DIR, Resolver};
use crate::cli::args::{AddArgs, LimitArgs, UnusedFlags};
use crate::cli::open;
use crate::package::{self, Listing, named_roles};
use crate::spec::{CaseSpec, ExternalSpec, ProblemKind, ProblemSpec};
use crate::suite::{BUILTIN_PREFIX, Suite, canonical_path, parent_directory};
use crate::text::escape;

/// The directory for the first case beside a solution. Unlike `cases`, it does not take the place
/// of the built-in cases.
const FIRST_CASE_DIRECTORY: &str = "tests";

/// What `add` is to do.
pub struct AddSpec {
    pub directory: PathBuf,
    pub problem: ProblemSpec,
    /// The game, which replaces `problem` if the new input is a valid board. It is `None` if the
    /// existing cases, the flags or the helper programs have already decided.
    game_for_a_board: Option<ProblemKind>,
}

impl AddSpec {
    /// Makes the problem the game if nothing else has decided and the new input is a valid board.
    pub fn consider_new_case(&mut self, new_case: &Suite) {
        if let Some(game) =
            self.game_for_a_board.take().filter(|_| boards::has_valid_board(new_case))
        {
            self.problem.kind = game;
        }
    }
}

impl Resolver<'_> {
    pub fn add(&self, args: &AddArgs) -> Result<AddSpec> {
        let flags = self.problem_flags(&args.problem, UnusedFlags::ADD);
        let limits = &LimitArgs::default();
        let typed = TypedFlags { problem: Some(&args.problem), limits, layouts: &args.layouts };
        let problem_directory = match &flags.package {
            Some(path) => self.open_named_directory(path)?,
            None => self.open_current_directory()?,
        };
        let directory = match &args.dir {
            Some(directory) => directory.clone(),
            None => self.default_directory(&problem_directory, typed)?,
        };
        let name = escape::path(&directory);
        ensure!(directory.is_dir() || !directory.exists(), "{name} is not a directory");

        // The programs in a directory describe only its own cases.
        let is_in_problem =
            flags.package.is_some() || is_place_for_cases(&directory, &problem_directory);
        let mut problem = if is_in_problem {
            self.problem_without_cases(&problem_directory, typed)?
        } else {
            if flags.validator.is_none() && flags.reference.is_none() {
                self.note_unused_helpers(&directory, &problem_directory);
            }
            self.described_problem(&flags)
        };
        problem.cases = CaseSpec { layouts: self.layouts(&args.layouts), ..CaseSpec::default() };

        // The problem starts as one that is not the game, and only boards make it the game.
        let mut may_be_the_game =
            self.problem_flags_in(&problem_directory, typed).describes_the_game();
        match &mut problem.kind {
            ProblemKind::External(helpers) => {
                helpers.generators.clear();
                helpers.single_generators.clear();
                may_be_the_game &= helpers.reference.is_none() && helpers.validators.is_empty();
                may_be_the_game &=
                    !(is_in_problem && package::is_package(&problem_directory.listing));
            }
            kind => *kind = ProblemKind::External(ExternalSpec::default()),
        }

        let existing = if is_in_problem {
            self.cases_beside(&problem_directory, None, typed)
        } else {
            let paths = Some(directory.clone()).filter(|path| path.exists()).into_iter().collect();
            CaseSpec { paths, ..problem.cases.clone() }
        };
        let existing = open::list_cases(&existing)?;
        if may_be_the_game && boards::are_boards(&existing) {
            problem.kind = game(&flags);
        }
        let game_for_a_board = (may_be_the_game && existing.len() == 0).then(|| game(&flags));
        Ok(AddSpec { directory, problem, game_for_a_board })
    }

    /// Says so if the new case goes to a problem whose helper programs will not check it.
    fn note_unused_helpers(&self, directory: &Path, current: &ProblemDirectory) {
        let is_case_directory = directory.file_name().is_some_and(named_roles::is_case_directory);
        let place = if is_case_directory { parent_directory(directory) } else { directory };
        if let Ok(listing) = Listing::read(place)
            && let Ok(problem) = named_roles::load(&listing, &current.languages)
            && matches!(problem.kind, ProblemKind::External(helpers) if helpers.has_programs())
        {
            self.note(unused_helpers_message(&listing));
        }
    }

    /// Returns the directory that holds the problem's cases, or else the one for a first case.
    fn default_directory(
        &self,
        problem_directory: &ProblemDirectory,
        typed: TypedFlags,
    ) -> Result<PathBuf> {
        // The user's own settings and `cases` directory say nothing about a named directory.
        let is_named = problem_directory.access == Access::Everything;
        let users_config = Some(&self.settings.config).filter(|_| !is_named);
        let setting =
            problem_directory.config().or(users_config).map_or(&[][..], |config| &config.paths);
        let may_be_directory = |path: &&PathBuf| {
            path.is_dir() || !(path.exists() || path.to_string_lossy().starts_with(BUILTIN_PREFIX))
        };
        if let Some(path) = setting.iter().find(may_be_directory) {
            return Ok(path.clone());
        }
        if let Some(package) =
            package::load_package(&problem_directory.listing, &mut package::Remarks::default())?
        {
            return package.cases.paths.last().cloned().context("the package has no cases");
        }
        if self.environment.has_cases_directory && !is_named {
            return Ok(DEFAULT_CASES_DIR.into());
        }

        let mut stored = named_roles::stored_cases(&problem_directory.listing);
        stored.layouts = self.layouts(typed.layouts);
        if let Some(last_case) = open::list_cases(&stored)?.cases().last() {
            let path = last_case.file().path();
            let subdirectory = stored.paths.iter().find(|directory| path.starts_with(directory));
            return Ok(subdirectory
                .map_or(problem_directory.listing.directory(), PathBuf::as_path)
                .into());
        }
        let has_source =
            problem_directory.listing.files.iter().any(|name| self.is_source_file(name.as_ref()));
        Ok(problem_directory.listing.path_of(if has_source {
            FIRST_CASE_DIRECTORY
        } else {
            DEFAULT_CASES_DIR
        }))
    }
}

/// Returns true if cases in `directory` would be those of `problem_directory`.
fn is_place_for_cases(directory: &Path, problem_directory: &ProblemDirectory) -> bool {
    let directory = canonical_path(directory);
    let Ok(inside) = directory.strip_prefix(canonical_path(problem_directory.listing.directory()))
    else {
        return false;
    };
    inside.iter().next().is_none_or(named_roles::is_case_directory)
}
