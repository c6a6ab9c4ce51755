//! Makes the problem of a [`Place`]: its limits and helper programs, or else the game.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::cases::limit_validator;
use super::directory::{Access, ProblemDirectory, cannot_judge};
use super::own_cases::{Claim, FoundCases};
use super::place::{Cases, Place, is_in_no_directory};
use super::resolver::Resolver;
use crate::cli::command::Command;
use crate::cli::options::{
    COMPARISON, LIMITS_AND_BUILDS, Options, PATHS, describes_a_problem, is_of_another_problem,
};
use crate::cli::{open, settings};
use crate::program::Limit;
use crate::spec::{
    BoardCount, CheckerSpec, Convention, ExternalSpec, HelperSpec, Io, ProblemKind, ProblemOrigin,
    ProblemSpec, ValidatorSpec,
};
use crate::suite::Suite;
use crate::text::compare::ComparisonMode;
use crate::text::{Tolerance, escape, shell};

const GAME_TITLE: &str = "Snakes and Ladders";

/// The number of inputs that are read to tell whether a directory holds boards.
const SAMPLE_SIZE: usize = 20;

/// Whether the cases are Snakes and Ladders boards.
#[derive(Clone, Copy, PartialEq)]
enum Game {
    Yes,
    /// The count is given if some inputs are valid boards, but too few.
    No(Option<BoardCount>),
}

impl Resolver {
    /// Chooses the problem for every command. `pasted` is the new case of `add`.
    pub(super) fn problem_for(&self, place: &Place, pasted: Option<&Suite>) -> Result<ProblemSpec> {
        let found = self.stored_cases(place)?;
        let game = self.is_the_game(place, &found, pasted)?;
        let mut problem = self.described_by(place, game)?;
        for other in &place.others {
            ensure!(
                judges_alike(&problem, &self.described_by(other, game)?),
                "the PATHs are in {} and in {}, which have different helper programs or limits; \
                 judge them one at a time, or choose with `-p DIR`",
                escape::path(place.directory.path()),
                escape::path(other.directory.path())
            );
        }
        let FoundCases { query, suite } = self.complete_cases(place, &problem, found)?;
        (problem.cases, problem.suite) = (query, suite);
        self.select_cases(place, &mut problem)?;
        self.reject_idle_flags(place, &problem)?;
        self.announce(&place.directory)?;
        Ok(ProblemSpec { rerun_flags: self.rerun_flags(&place.directory, &problem), ..problem })
    }

    /// Applies the first rule that fits.
    fn is_the_game(
        &self,
        place: &Place,
        found: &FoundCases,
        pasted: Option<&Suite>,
    ) -> Result<Game> {
        let mut needs_boards = place.has_solution || self.command == Command::Add;
        let places = [place].into_iter().chain(&place.others);
        for place in places.filter(|_| self.command != Command::Grade) {
            let own = place.own_problem()?.kind;
            let has_flag = place.directory.flags.names().any(is_of_another_problem);
            let has_own_judge = own.helpers().is_some_and(ExternalSpec::has_own_judge);
            if has_flag || place.directory.is_package() || has_own_judge {
                return Ok(Game::No(None));
            }
            needs_boards |= own.helper_paths().next().is_some();
        }
        let is_named = place.has_game_number()
            || found.query.paths.iter().any(|path| is_in_no_directory(path));
        if is_named || (!needs_boards && self.command != Command::Gen) {
            return Ok(Game::Yes);
        }

        let mut count = open::count_boards(&found.suite.first_inputs(SAMPLE_SIZE));
        if count.inputs == 0 && self.command.adds_cases() {
            let own = place.directory.own_cases(&Claim::All)?.suite;
            let sample = pasted.filter(|_| own.len() == 0).unwrap_or(&own);
            count = open::count_boards(&sample.first_inputs(SAMPLE_SIZE));
        }
        if needs_boards && 2 * count.valid <= count.inputs {
            return Ok(Game::No((count.valid > 0).then_some(count)));
        }
        ensure!(
            count.valid > 0 || count.inputs == 0,
            "no input of the problem in {} is a valid board, so no boards are added; for another \
             problem, give --generator FILE and --reference FILE",
            escape::path(place.directory.path())
        );
        Ok(Game::Yes)
    }

    /// Applies the flags and keys to a directory's problem, and keeps the programs that this
    /// command would run.
    fn described_by(&self, place: &Place, game: Game) -> Result<ProblemSpec> {
        let (directory, options) = (&place.directory, &place.directory.options);
        let mut problem = place.own_problem()?;
        let mut helpers = problem.kind.helpers().cloned().unwrap_or_default();
        let is_untrusted = directory.access == Access::Untrusted;
        let goes_on_without = is_untrusted && directory.flags.has("any-problem");
        if goes_on_without {
            let checker = CheckerSpec::Compare(helpers.checker.comparison());
            helpers = ExternalSpec { checker, ..ExternalSpec::default() };
            problem.validator_tests.clear();
        }
        if goes_on_without || !place.has_solution {
            problem.derived_time_limit = None;
        }

        let is_interactive = helpers.io.interactor().is_some() || directory.flags.has("interactor");
        ensure!(
            !(is_interactive && matches!(self.command, Command::Bless | Command::Gen)),
            "an interactive problem has no expected outputs to write"
        );
        if let Some(bound @ 1.0..) = options.tolerance {
            bail!(
                "a tolerance of {bound} accepts 0 for every number, because it also bounds the \
                 relative error; give one below 1, such as `--tolerance 1e-6`"
            );
        }
        self.apply_helper_flags(&mut helpers, options);
        for group in &mut problem.validator_tests {
            self.apply_helper_flags(&mut group.helpers, options);
        }
        self.drop_unused_helpers(&mut helpers, place);
        self.apply_limit_and_build_flags(&mut problem, place)?;

        let mut title = problem.origin.take().and_then(|origin| origin.title);
        if let Game::No(count) = game {
            problem.kind = ProblemKind::External(helpers);
            problem.boards_among_inputs = count;
        } else {
            problem.kind = ProblemKind::Snakes(helpers.checker.comparison());
            title = Some(GAME_TITLE.into());
        }
        problem.origin = Some(ProblemOrigin {
            directory: directory.contents.directory().into(),
            title,
            is_from_library: matches!(place.cases, Cases::OfLibrary(_)),
        });
        if is_untrusted && !goes_on_without {
            self.ensure_nothing_is_missed(place, &problem)?;
        }
        Ok(problem)
    }

    fn apply_limit_and_build_flags(&self, problem: &mut ProblemSpec, place: &Place) -> Result<()> {
        let directory = &place.directory;
        let (options, build) = (&directory.options, &mut problem.build_options);
        if let Some(limit) = options.time_limit {
            problem.limits.cpu_time = Limit::Exact(limit);
            problem.derived_time_limit = None;
        }
        let memory = &mut problem.limits.memory_megabytes;
        *memory = options.memory_limit.map_or(*memory, Limit::Exact);
        if let Some(flags) = &options.build_flags {
            build.compiler_flags = shell::split(flags).context("cannot split --build-flags")?;
        }
        options.files.iter().try_for_each(|path| self.inventory.ensure_exists(path).map(drop))?;
        build.sanitize = options.sanitize;
        build.data_files = options.files.clone();
        build.custom_languages = directory.languages.clone();
        build.avoids_rebuilds = directory.access == Access::Library
            || self.command == Command::Verify
            || self.options.package.is_some();
        problem.definition_files.extend_from_slice(&options.files);
        problem.definition_files.push(directory.listing.path_of(settings::FILE_NAME));
        Ok(())
    }

    pub(super) fn apply_helper_flags(&self, helpers: &mut ExternalSpec, options: &Options) {
        let helper = |path: &Option<PathBuf>| path.clone().map(HelperSpec::from);
        let convention = Convention::Testlib;
        if let Some(program) = helper(&options.validator) {
            helpers.validators = vec![ValidatorSpec { program, convention, is_optional: false }];
        }
        helpers.validators.iter_mut().for_each(|each| each.is_optional &= !self.options.strict);
        helpers.reference = helper(&options.reference).or(helpers.reference.take());
        if let Some(generator) = helper(&options.generator) {
            helpers.generators = vec![generator];
        }
        if let Some(program) = helper(&options.interactor) {
            helpers.io = Io::Interactive { program, convention };
        } else if let Some(names) = &options.file_io {
            helpers.io = Io::Files(names.clone());
        }

        // A typed comparison replaces a checker program. A key does not, because it is a default
        // for the problems that have none.
        let compares = matches!(helpers.checker, CheckerSpec::Compare(_));
        if let Some(program) = helper(&options.checker) {
            helpers.checker = CheckerSpec::Programs { programs: vec![program], convention };
        } else if compares || self.typed.first_of(&COMPARISON).is_some() {
            let mut how = helpers.checker.comparison();
            let mode = options.compare.or(options.tolerance.and(Some(ComparisonMode::Tokens)));
            how.mode = mode.unwrap_or(how.mode);
            how.tolerance = options.tolerance.map(Tolerance::new).or(how.tolerance);
            how.ignore_case |= options.ignore_case;
            helpers.checker = CheckerSpec::Compare(how);
        }
    }

    fn drop_unused_helpers(&self, helpers: &mut ExternalSpec, place: &Place) {
        let uses = |flag| self.command.uses(flag);
        helpers.validators.retain(|_| uses("validator"));
        helpers.reference.take_if(|_| !uses("reference"));
        if !uses("file-io") {
            helpers.io = Io::Streams;
        }
        let has_outputs_to_check =
            place.has_solution || helpers.reference.is_some() || self.command == Command::Add;
        if !uses("checker") || !has_outputs_to_check {
            helpers.checker = CheckerSpec::Compare(helpers.checker.comparison());
        }

        // Whether a PATH names a generated case is known only from its name.
        let is_wanted = |generator: &Path, suffix: &str| match place.cases {
            Cases::Paths => {
                let name = generator.file_name().unwrap_or_default().display().to_string() + suffix;
                self.case_paths().iter().any(|path| path.to_string_lossy().contains(&name))
            }
            Cases::Subdirectory => false,
            Cases::OfDirectory | Cases::OfLibrary(_) => true,
        };
        let (is_gen, is_package) = (self.command == Command::Gen, place.directory.is_package());
        let makes_cases = uses("generator") && !self.options.fix && !is_gen;
        helpers.single_generators.retain(|generator| makes_cases && is_wanted(&generator.path, ""));
        if place.has_solution || is_gen {
            let is_used = |path: &PathBuf| is_gen || (!is_package && is_wanted(path, "#"));
            helpers.limit_validator = limit_validator(helpers).filter(is_used);
        }
        if !is_gen && self.command != Command::Stress {
            let makes_cases = makes_cases && helpers.reference.is_some() && !is_package;
            helpers.generators.retain(|generator| makes_cases && is_wanted(&generator.path, "#"));
        }
    }

    /// Fails if a program or a key of an untrusted directory would matter to the command.
    fn ensure_nothing_is_missed(&self, place: &Place, problem: &ProblemSpec) -> Result<()> {
        let (directory, own) = (&place.directory, place.own_problem()?.kind);
        let settings = self.settings_in(&directory.listing)?;
        let matters = |key: &str| {
            self.command.uses(key)
                && !self.typed.replaces(key)
                && !(key == PATHS && place.has_paths())
                && (place.has_solution || !(LIMITS_AND_BUILDS.contains(&key) || key == "compare"))
                || (is_of_another_problem(key) && problem.kind.helpers().is_none())
        };
        let settings_matter = settings.flags.names().any(matters)
            || (place.has_solution && !settings.languages.is_empty());
        let own_programs = Vec::from_iter(own.helper_paths());
        let needed = problem.kind.helper_paths().find(|path| own_programs.contains(path));
        let what = match needed.or(settings.path.as_ref().filter(|_| settings_matter)) {
            Some(path) => escape::path(path),
            None if problem.derived_time_limit.is_some() => "its time limit".into(),
            None => return Ok(()),
        };
        bail!(
            "{}: {what} is used only if you name the directory, because it can run any code; give \
             `-p {}` to use it, or --any-problem to go on without it",
            cannot_judge(directory.path()),
            shell::quote_path(directory.path())
        )
    }

    /// Fails if a flag was typed that has no effect on this problem.
    fn reject_idle_flags(&self, place: &Place, problem: &ProblemSpec) -> Result<()> {
        let reject = |flags: &[&str], reason: &str| match self.typed.first_of(flags) {
            Some(flag) => bail!("--{flag} has no effect: {reason}"),
            None => Ok(()),
        };
        if !place.has_solution {
            let flags = [&LIMITS_AND_BUILDS[..], &["repeat", "library"]].concat();
            reject(&flags, "it needs a solution: give --solution FILE or --command CMD")?;
        }
        if !place.has_solution && problem.kind.reference().is_none() {
            let reason =
                "no program's output is compared; name a solution, or give --reference FILE";
            reject(&["compare"], reason)?;
        }
        let Some(helpers) = problem.kind.helpers() else { return Ok(()) };
        if problem.kind.is_interactive() {
            reject(&COMPARISON, "the interactor decides what is correct")?;
        }
        // The command that reruns one case of a run repeats all its flags.
        if helpers.generators.is_empty() && !self.names_cases_of_package(place) {
            let reason = "cases are generated only if there is a reference, and no PATH or `cases` \
                          directory";
            reject(&["generator"], reason)?;
        }
        reject(&["kind"], "the generator program decides what the inputs are")
    }

    /// Tells the user about a directory's settings, and about what its loader has ignored.
    fn announce(&self, directory: &ProblemDirectory) -> Result<()> {
        let mut remarks = self.remarks.borrow_mut();
        if directory.settings.path.is_some() && !self.has_users_settings(directory) {
            remarks.notes.push(directory.settings.announcement.clone());
        }
        let (_, own) = directory.loaded()?;
        remarks.notes.extend_from_slice(&own.notes);
        remarks.warnings.extend_from_slice(&own.warnings);
        Ok(())
    }

    /// The flags that judge one case on the same problem again, when the case is the only PATH.
    fn rerun_flags(&self, directory: &ProblemDirectory, problem: &ProblemSpec) -> Vec<OsString> {
        let is_kept =
            |name: &str| describes_a_problem(name) || name == "config" || name == "no-config";
        let mut flags = self.typed.filtered(is_kept);
        let is_chosen = matches!(directory.access, Access::Named | Access::Library);
        let has_problem = || directory.describes_a_problem() || directory.cph.has_files();
        if (is_chosen && has_problem()) || flags.has("generator") {
            flags.set("package", [directory.path()]);
        }
        // One case alone may look like a board.
        if problem.boards_among_inputs.is_some() {
            flags.switch_on("any-problem");
        }
        flags.to_arguments()
    }
}

fn judges_alike(first: &ProblemSpec, second: &ProblemSpec) -> bool {
    first.kind == second.kind
        && first.limits == second.limits
        && first.derived_time_limit == second.derived_time_limit
}
