//! Makes the problem of a [`Place`]: its cases, limits and helper programs, or else the game.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bstr::ByteSlice;

use super::directory::{Access, CASES, ProblemDirectory, cannot_judge, read_settings};
use super::own_cases::Claim;
use super::place::{Cases, Place, is_in_no_directory};
use super::resolver::Resolver;
use crate::cli::command::Command;
use crate::cli::open;
use crate::cli::options::{COMPARISON, LIMITS_AND_BUILDS, OF_ANOTHER_PROBLEM, Options, PATHS};
use crate::cli::settings;
use crate::cli::values::{Epsilon, Megabytes, Seconds};
use crate::os;
use crate::package::named_roles::GENERATED_CASE_COUNT;
use crate::program::{Language, Limit};
use crate::spec::{
    BoardCount, CheckerSpec, Convention, ExternalSpec, HelperSpec, Io, LIMIT_CASE_COUNT,
    ProblemKind, ProblemOrigin, ProblemSpec, TimeLimit, ValidatorSpec,
};
use crate::suite::left_out::LeftOutFile;
use crate::suite::{
    BUILTIN_PREFIX, CaseQuery, ListedCase, Selection, Suite, looks_like_source, name_to_path,
    read_prefix,
};
use crate::text::compare::{Comparison, ComparisonMode};
use crate::text::words::describe_path_error;
use crate::text::{Tolerance, escape, path_to_name, shell};

const GAME_TITLE: &str = "Snakes and Ladders";

/// The number of inputs that are read to tell whether a directory holds boards.
const SAMPLE_SIZE: usize = 20;

/// Whether the cases are Snakes and Ladders boards.
#[derive(Clone, Copy, PartialEq)]
enum Game {
    Yes,
    No,
    /// Too few of the inputs are valid boards.
    Outnumbered(BoardCount),
}

impl Resolver {
    /// Chooses the problem for every command. `pasted` is the new case of `add`.
    pub(super) fn problem_for(&self, place: &Place, pasted: Option<&Suite>) -> Result<ProblemSpec> {
        let directory = &*place.directory;
        let (mut cases, mut suite) = self.stored_cases(place)?;
        let game = self.is_the_game(place, &cases, &suite, pasted)?;
        let mut problem = self.described_by(directory, place, game)?;
        for other in &place.others {
            ensure!(
                judges_alike(&problem, &self.described_by(other, place, game)?),
                "the PATHs are in {} and in {}, which have different helper programs or limits; \
                 judge them one at a time, or choose with `-p DIR`",
                escape::path(directory.path()),
                escape::path(other.path())
            );
        }

        self.adjust_cases(place, &mut problem, &mut cases, &mut suite)?;
        self.remarks.borrow_mut().warnings.extend_from_slice(&suite.warnings);
        let can_generate = self.command == Command::Stress && problem.kind.can_generate_cases();
        let is_empty = suite.len() == 0 && !os::interrupted();
        if is_empty && !self.command.adds_cases() && !can_generate {
            return Err(self.no_cases(place, &cases, &suite).into());
        }

        let has_typed_paths = matches!(place.cases, Cases::Paths) && self.options.package.is_some();
        if has_typed_paths || matches!(problem.time_limit, TimeLimit::Derived(_)) {
            let own = directory.own_cases(&place.claim, self.defaults());
            problem.own_suite = own.ok().map(|(_, suite)| suite).filter(|suite| suite.len() > 0);
        }
        self.decide_what_fails(place, &problem, &mut suite);
        cases.selection = selection(&directory.options);
        cases.selection.shard.take_if(|_| place.shards_divide_solutions);
        if !is_empty && !os::interrupted() && !cases.selection.selects_everything() {
            Arc::make_mut(&mut suite).select(&cases.selection)?;
        }
        self.reject_idle_flags(place, &problem)?;
        self.announce(directory)?;
        problem.rerun_flags = self.rerun_flags(place, &problem);
        Ok(ProblemSpec { cases, suite, ..problem })
    }

    fn stored_cases(&self, place: &Place) -> Result<(CaseQuery, Arc<Suite>)> {
        let Place { directory, claim, .. } = place;
        let of_paths = |paths| CaseQuery { paths, ..CaseQuery::default() };
        match &place.cases {
            Cases::OfDirectory => directory.own_cases(claim, self.defaults()),
            Cases::Subdirectory => {
                let query = || of_paths(vec![directory.listing.path_of(CASES)]);
                directory.other_cases(query, &Claim::All, &self.inventory)
            }
            Cases::Paths => {
                let own = &directory.loaded(&self.inventory)?.0;
                let query = || self.query_of_paths(own, &directory.options);
                directory.other_cases(query, claim, &self.inventory)
            }
            Cases::OfLibrary(beside) if self.is_same_directory(beside.path(), directory.path()) => {
                beside.own_cases(claim, self.defaults())
            }
            Cases::OfLibrary(beside) => {
                let (mut query, mut suite) = beside.own_cases(claim, self.defaults())?;
                let (of_library, more) = directory.own_cases(&Claim::All, self.defaults())?;
                query.paths.extend(of_library.paths);
                query.problem_directories.extend(of_library.problem_directories);
                query.listed.extend(of_library.listed);
                Arc::make_mut(&mut suite).append(&more);
                Ok((query, suite))
            }
        }
    }

    /// A PATH may also name a case that only the problem knows, such as `generator.py#7`.
    fn query_of_paths(&self, own: &ProblemSpec, options: &Options) -> CaseQuery {
        let mut helpers = own.kind.helpers().cloned().unwrap_or_default();
        apply_helper_flags(&mut helpers, options, false);
        helpers.limit_validator = limit_validator(&helpers);
        let mut listed = [own.cases.listed.clone(), seeded_cases(&helpers)].concat();
        listed.extend(limit_cases(&helpers));

        let mut query =
            CaseQuery { is_in_package: own.cases.is_in_package, ..CaseQuery::default() };
        for path in self.case_paths() {
            match listed.iter().find_map(|case| case.with_name(path)) {
                Some(case) => query.listed.push(case),
                None if self.command.adds_cases()
                    && self.inventory.check_is_directory(path).is_err() => {}
                None => query.paths.push(path.clone()),
            }
        }
        query
    }

    /// Applies the first rule that fits.
    fn is_the_game(
        &self,
        place: &Place,
        cases: &CaseQuery,
        suite: &Suite,
        pasted: Option<&Suite>,
    ) -> Result<Game> {
        let mut has_helpers = false;
        for directory in place.directories().filter(|_| self.command != Command::Grade) {
            let own = self.own_problem(directory, place)?;
            let decides_verdicts = own.kind.helpers().is_some_and(ExternalSpec::has_own_judge);
            let flag = directory.flags.first_of(&OF_ANOTHER_PROBLEM);
            if flag.is_some() || directory.is_package() || decides_verdicts {
                return Ok(Game::No);
            }
            has_helpers |= own.kind.helpers().is_some_and(ExternalSpec::has_programs);
        }
        if place.has_game_number() || cases.paths.iter().any(|path| is_in_no_directory(path)) {
            return Ok(Game::Yes);
        }
        let needs_boards = place.has_solution || has_helpers || self.command == Command::Add;
        if !needs_boards && self.command != Command::Gen {
            return Ok(Game::Yes);
        }

        let mut count = open::count_boards(&suite.first_inputs(SAMPLE_SIZE));
        if count.inputs == 0 && self.command.adds_cases() {
            let (_, own) = place.directory.own_cases(&Claim::All, self.defaults())?;
            let sample = pasted.filter(|_| own.len() == 0).unwrap_or(&own);
            count = open::count_boards(&sample.first_inputs(SAMPLE_SIZE));
        }
        if 2 * count.valid > count.inputs {
            Ok(Game::Yes)
        } else if needs_boards {
            Ok(if count.valid == 0 { Game::No } else { Game::Outnumbered(count) })
        } else if count.valid == 0 && count.inputs > 0 {
            bail!(
                "no input of the problem in {} is a valid board, so no boards are added; for \
                 another problem, give --generator FILE and --reference FILE",
                escape::path(place.directory.path())
            );
        } else {
            Ok(Game::Yes)
        }
    }

    fn own_problem(&self, directory: &ProblemDirectory, place: &Place) -> Result<ProblemSpec> {
        let mut problem = directory.loaded(&self.inventory)?.0.clone();
        if let Claim::Of(source) = &place.claim
            && !directory.is_package()
        {
            let applied = directory.cph.apply(source, &directory.listing, &mut problem);
            applied.with_context(|| cannot_judge(directory.path()))?;
        }
        Ok(problem)
    }

    /// Applies the flags and keys to a directory's problem, and keeps the programs that this command
    /// would run.
    fn described_by(
        &self,
        directory: &ProblemDirectory,
        place: &Place,
        game: Game,
    ) -> Result<ProblemSpec> {
        let options = &directory.options;
        let mut problem = self.own_problem(directory, place)?;
        let mut helpers = problem.kind.helpers().cloned().unwrap_or_default();
        let is_untrusted = directory.access == Access::Untrusted;
        let goes_on_without = is_untrusted && directory.flags.has("any-problem");
        if goes_on_without {
            helpers = helpers.without_programs();
            problem.validator_tests.clear();
        }
        if matches!(problem.time_limit, TimeLimit::Derived(_))
            && (goes_on_without || !place.has_solution)
        {
            problem.time_limit = TimeLimit::LanguageDefault;
        }
        let own_programs: Vec<PathBuf> =
            helpers.programs().map(|helper| helper.path.clone()).collect();

        let is_interactive = helpers.io.interactor().is_some() || directory.flags.has("interactor");
        ensure!(
            !(is_interactive && matches!(self.command, Command::Bless | Command::Gen)),
            "an interactive problem has no expected outputs to write"
        );
        if let Some(Epsilon(bound @ 1.0..)) = options.tolerance {
            bail!(
                "a tolerance of {bound} accepts 0 for every number, because it also bounds the \
                 relative error; give one below 1, such as `--tolerance 1e-6`"
            );
        }
        let replaces_checker = self.typed.first_of(&COMPARISON).is_some();
        apply_helper_flags(&mut helpers, options, replaces_checker);
        for group in &mut problem.validator_tests {
            apply_helper_flags(&mut group.helpers, options, replaces_checker);
        }
        self.drop_unused_helpers(&mut helpers, directory, place);
        apply_limit_flags(&mut problem, options)?;
        for path in &options.files {
            (self.inventory.check_is_directory(path))
                .map_err(|error| anyhow!(describe_path_error(path, &error)))?;
        }
        problem.build_options.data_files = options.files.clone();
        problem.definition_files.extend_from_slice(&options.files);
        problem.build_options.custom_languages = directory.languages.clone();
        problem.build_options.avoids_rebuilds = directory.access == Access::Library
            || self.command == Command::Verify
            || self.options.package.is_some();
        problem.definition_files.push(directory.listing.path_of(settings::FILE_NAME));

        let mut title = problem.origin.take().and_then(|origin| origin.title);
        problem.kind = match game {
            Game::Yes => {
                title = Some(GAME_TITLE.into());
                ProblemKind::Snakes(match helpers.checker {
                    CheckerSpec::Compare(comparison) => comparison,
                    CheckerSpec::Programs { .. } => Comparison::default(),
                })
            }
            Game::No => ProblemKind::External(helpers),
            Game::Outnumbered(count) => {
                problem.boards_among_inputs = Some(count);
                ProblemKind::External(helpers)
            }
        };
        problem.origin = Some(ProblemOrigin {
            directory: directory.contents.directory().into(),
            title,
            is_from_library: matches!(place.cases, Cases::OfLibrary(_)),
        });
        if is_untrusted && !goes_on_without {
            self.ensure_nothing_is_missed(directory, place, &problem, &own_programs)?;
        }
        Ok(problem)
    }

    fn drop_unused_helpers(
        &self,
        helpers: &mut ExternalSpec,
        directory: &ProblemDirectory,
        place: &Place,
    ) {
        let uses = |flag| self.command.uses(flag);
        if !uses("validator") {
            helpers.validators.clear();
        }
        helpers.reference.take_if(|_| !uses("reference"));
        if !uses("file-io") {
            helpers.io = Io::Streams;
        }
        let has_outputs_to_check =
            place.has_solution || helpers.reference.is_some() || self.command == Command::Add;
        if !uses("checker") || !has_outputs_to_check {
            helpers.checker = helpers.checker.without_programs();
        }

        // Whether a PATH names a generated case is known only from its name.
        let is_wanted = |generator: &HelperSpec, suffix: &str| match place.cases {
            Cases::Paths => {
                let name =
                    format!("{}{suffix}", generator.path.file_name().unwrap_or_default().display());
                self.case_paths().iter().any(|path| path.to_string_lossy().contains(&name))
            }
            Cases::Subdirectory => false,
            Cases::OfDirectory | Cases::OfLibrary(_) => true,
        };
        let makes_cases = uses("generator") && !self.options.fix && self.command != Command::Gen;
        helpers.single_generators.retain(|generator| makes_cases && is_wanted(generator, ""));
        if place.has_solution || self.command == Command::Gen {
            let is_used = |path: &PathBuf| {
                self.command == Command::Gen
                    || (!directory.is_package() && is_wanted(&path.clone().into(), "#"))
            };
            helpers.limit_validator = limit_validator(helpers).filter(is_used);
        }
        if !matches!(self.command, Command::Gen | Command::Stress) {
            let makes_cases = makes_cases && helpers.reference.is_some() && !directory.is_package();
            helpers.generators.retain(|generator| makes_cases && is_wanted(generator, "#"));
        }
    }

    /// Fails if a program or a key of an untrusted directory would matter to the command.
    fn ensure_nothing_is_missed(
        &self,
        directory: &ProblemDirectory,
        place: &Place,
        problem: &ProblemSpec,
        own_programs: &[PathBuf],
    ) -> Result<()> {
        let settings = read_settings(&directory.listing, self.defaults())?;
        let matters = |key: &str| {
            self.command.uses(key)
                && !self.typed.replaces(key)
                && !(key == PATHS && matches!(place.cases, Cases::Paths))
                && (place.has_solution || !(LIMITS_AND_BUILDS.contains(&key) || key == "compare"))
                || OF_ANOTHER_PROBLEM.contains(&key)
                    && matches!(problem.kind, ProblemKind::Snakes(_))
        };
        let settings_matter = settings.flags.names().any(matters)
            || (place.has_solution && !settings.languages.is_empty());
        let programs = problem.kind.helpers().into_iter().flat_map(ExternalSpec::programs);
        let mut needed =
            programs.map(|helper| &helper.path).filter(|path| own_programs.contains(path));

        let what = match needed.next().or(settings.path.as_ref().filter(|_| settings_matter)) {
            Some(path) => escape::path(path),
            None if matches!(problem.time_limit, TimeLimit::Derived(_)) => "its time limit".into(),
            None => return Ok(()),
        };
        bail!(
            "{}: {what} is used only if you name the directory, because it can run any code; give \
             `-p {}` to use it, or --any-problem to go on without it",
            cannot_judge(directory.path()),
            shell::quote_path(directory.path())
        )
    }

    /// Adds the cases that are stored nowhere, and drops those that the command cannot produce.
    fn adjust_cases(
        &self,
        place: &Place,
        problem: &mut ProblemSpec,
        query: &mut CaseQuery,
        suite: &mut Arc<Suite>,
    ) -> Result<()> {
        let helpers = problem.kind.helpers().cloned().unwrap_or_default();
        let is_the_game = matches!(problem.kind, ProblemKind::Snakes(_));
        if query.listed.iter().any(ListedCase::is_generated) {
            let can_run = |path: &Path| helpers.programs().any(|helper| helper.path == path);
            Arc::make_mut(suite).retain(|case| {
                case.file().generator_call().is_none_or(|call| can_run(call.generator))
            });
        }

        let mut more = CaseQuery::default();
        if !matches!(place.cases, Cases::Paths) && self.command.uses("generator") {
            if is_the_game && place.has_game_number() {
                more.paths.push(BUILTIN_PREFIX.into());
            }
            if helpers.reference.is_some()
                && !matches!(place.cases, Cases::Subdirectory)
                && !self.options.fix
            {
                more.listed.extend(
                    problem
                        .cases
                        .listed
                        .iter()
                        .filter(|case| matches!(case, ListedCase::EmptyInput(_)))
                        .cloned(),
                );
                // The search of `stress` goes through the seeds itself.
                more.listed.extend(
                    seeded_cases(&helpers).into_iter().filter(|_| self.command != Command::Stress),
                );
                more.listed.extend(limit_cases(&helpers).filter(|_| self.command != Command::Gen));
            }
        }
        if !more.paths.is_empty() || !more.listed.is_empty() {
            Arc::make_mut(suite).append(&more.find(&self.inventory)?);
            query.paths.append(&mut more.paths);
            query.listed.append(&mut more.listed);
        }

        // `--reference` alone checks the expected outputs, and does not excuse a missing one.
        let is_problems_own = !self.typed.has("reference") || self.options.package.is_some();
        let writes_outputs = matches!(self.command, Command::Bless | Command::Export);
        if helpers.reference.is_some() && is_problems_own && !writes_outputs {
            Arc::make_mut(suite).make_outputs_optional();
        }
        if self.options.strict {
            require_validators(problem);
        }
        Ok(())
    }

    /// Adds a package's missing cases to the files that were left out, and applies `--strict` and
    /// the `--exclude` of `verify`, which otherwise selects only solutions.
    fn decide_what_fails(&self, place: &Place, problem: &ProblemSpec, suite: &mut Arc<Suite>) {
        if let Some(cause) = &problem.not_generated
            && !matches!(place.cases, Cases::Paths)
        {
            let name = path_to_name(place.directory.contents.path_of("data/secret"));
            let left_out = &mut Arc::make_mut(suite).left_out;
            left_out.retain(|file| file.name != name);
            left_out.push(LeftOutFile::failure(name, cause.clone()));
        }
        if !suite.left_out.is_empty() {
            let left_out = &mut Arc::make_mut(suite).left_out;
            let users = selection(&self.options);
            let is_source = |name: &[u8]| {
                Language::for_path(&name_to_path(name), &place.directory.languages).is_some()
            };
            left_out.retain(|file| !users.excludes(&file.name) && !is_source(&file.name));
            left_out.iter_mut().for_each(|file| file.is_failure |= self.options.strict);
        }
    }

    /// Fails if a flag was typed that has no effect on this problem.
    fn reject_idle_flags(&self, place: &Place, problem: &ProblemSpec) -> Result<()> {
        let helpers = problem.kind.helpers();
        let has = |test: fn(&ExternalSpec) -> bool| helpers.is_some_and(test);
        // The command that reruns one case of a run repeats all its flags.
        let names_cases = matches!(place.cases, Cases::Paths) && self.options.package.is_some();
        let no_solution = "it needs a solution: give --solution FILE or --command CMD";
        let rules: [(bool, &[&str], &str); 6] = [
            (!place.has_solution, &LIMITS_AND_BUILDS, no_solution),
            (!place.has_solution, &["repeat", "library"], no_solution),
            (
                !place.has_solution && !has(|helpers| helpers.reference.is_some()),
                &["compare"],
                "no program's output is compared; name a solution, or give --reference FILE",
            ),
            (
                has(|helpers| helpers.io.interactor().is_some()),
                &COMPARISON,
                "the interactor decides what is correct",
            ),
            (
                has(|helpers| helpers.generators.is_empty()) && !names_cases,
                &["generator"],
                "cases are generated only if there is a reference, and no PATH or `cases` directory",
            ),
            (helpers.is_some(), &["kind"], "the generator program decides what the inputs are"),
        ];
        for (is_idle, flags, reason) in rules {
            if let Some(flag) = self.typed.first_of(flags).filter(|_| is_idle) {
                bail!("--{flag} has no effect: {reason}");
            }
        }
        Ok(())
    }

    /// Tells the user once about a directory's settings, and about what its loader has ignored.
    fn announce(&self, directory: &ProblemDirectory) -> Result<()> {
        if directory.has_been_announced.replace(true) {
            return Ok(());
        }
        let mut remarks = self.remarks.borrow_mut();
        if directory.settings.path.as_ref().is_some_and(|path| !self.is_users_settings_file(path)) {
            remarks.notes.push(directory.settings.announcement.clone());
        }
        let (_, own) = directory.loaded(&self.inventory)?;
        remarks.notes.extend_from_slice(&own.notes);
        remarks.warnings.extend_from_slice(&own.warnings);
        Ok(())
    }

    /// The flags that judge one case on the same problem again, when the case is the only PATH.
    fn rerun_flags(&self, place: &Place, problem: &ProblemSpec) -> Vec<OsString> {
        let directory = &*place.directory;
        let mut flags = self.typed.filtered(|name| {
            let is_about_the_case =
                ["config", "no-config", "layout", "compare", "package", "files"].contains(&name);
            is_about_the_case
                || LIMITS_AND_BUILDS.contains(&name)
                || OF_ANOTHER_PROBLEM.contains(&name)
        });
        let is_chosen = matches!(directory.access, Access::Named | Access::Library);
        if is_chosen && (directory.describes_a_problem() || directory.cph.has_files())
            || flags.has("generator")
        {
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
        && first.time_limit == second.time_limit
        && first.memory_limit == second.memory_limit
}

pub(super) fn selection(options: &Options) -> Selection {
    Selection {
        included: options.filter.iter().map(path_to_name).collect(),
        excluded: options.exclude.iter().map(path_to_name).collect(),
        shard: options.shard,
    }
}

fn seeded_cases(helpers: &ExternalSpec) -> Vec<ListedCase> {
    let generators: Vec<PathBuf> =
        helpers.generators.iter().map(|helper| helper.path.clone()).collect();
    ListedCase::share_among(&generators, GENERATED_CASE_COUNT)
}

/// Finds the testlib validator of a problem that can answer the inputs made from it.
fn limit_validator(helpers: &ExternalSpec) -> Option<PathBuf> {
    let uses_testlib =
        |path: &&PathBuf| read_prefix(path, 1 << 20).contains_str("registerValidation");
    let mut paths = helpers.validators.iter().map(|validator| &validator.program.path);
    let has_answers = helpers.reference.is_some() && helpers.io.interactor().is_none();
    paths.find(|path| has_answers && looks_like_source(path) && uses_testlib(path)).cloned()
}

fn limit_cases(helpers: &ExternalSpec) -> Option<ListedCase> {
    let generator = helpers.limit_validator.clone()?;
    Some(ListedCase::Seeded { generator, seeds: 1..=LIMIT_CASE_COUNT })
}

/// Under `--strict`, every validator must be able to run.
fn require_validators(problem: &mut ProblemSpec) {
    let of_tests = problem.validator_tests.iter_mut().map(|group| &mut group.helpers);
    let own =
        if let ProblemKind::External(helpers) = &mut problem.kind { Some(helpers) } else { None };
    for validator in of_tests.chain(own).flat_map(|helpers| &mut helpers.validators) {
        validator.is_optional = false;
    }
}

fn apply_limit_flags(problem: &mut ProblemSpec, options: &Options) -> Result<()> {
    if let Some(Seconds(limit)) = options.time_limit {
        problem.time_limit = TimeLimit::Fixed(limit);
    }
    if let Some(Megabytes(megabytes)) = options.memory_limit {
        problem.memory_limit = Limit::Exact(megabytes);
    }
    if let Some(flags) = &options.build_flags {
        problem.build_options.compiler_flags =
            shell::split(flags).context("cannot split --build-flags")?;
    }
    problem.build_options.sanitize = options.sanitize;
    Ok(())
}

/// A typed comparison replaces a checker program. A key does not, because it is a default for the
/// problems that have none.
fn apply_helper_flags(helpers: &mut ExternalSpec, options: &Options, replaces_checker: bool) {
    let helper = |path: &Option<PathBuf>| path.clone().map(HelperSpec::from);
    let convention = Convention::Testlib;
    if let Some(program) = helper(&options.validator) {
        helpers.validators = vec![ValidatorSpec { program, convention, is_optional: false }];
    }
    helpers.reference = helper(&options.reference).or(helpers.reference.take());
    if let Some(generator) = helper(&options.generator) {
        helpers.generators = vec![generator];
    }
    if let Some(program) = helper(&options.interactor) {
        helpers.io = Io::Interactive { program, convention };
    } else if let Some(names) = &options.file_io {
        helpers.io = Io::Files(names.clone());
    }

    if let Some(program) = helper(&options.checker) {
        helpers.checker = CheckerSpec::Programs { programs: vec![program], convention };
    } else if replaces_checker {
        helpers.checker = helpers.checker.without_programs();
    }
    if let CheckerSpec::Compare(comparison) = &mut helpers.checker {
        *comparison = with_comparison_flags(*comparison, options);
    }
}

fn with_comparison_flags(base: Comparison, options: &Options) -> Comparison {
    let tolerance = options.tolerance.map(|Epsilon(epsilon)| Tolerance::new(epsilon));
    Comparison {
        mode: options.compare.or(tolerance.and(Some(ComparisonMode::Tokens))).unwrap_or(base.mode),
        tolerance: tolerance.or(base.tolerance),
        ignore_case: options.ignore_case || base.ignore_case,
    }
}
