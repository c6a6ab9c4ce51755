//! Finds the cases of a [`Place`], says what to do if there are none, and where `add` saves one.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;

use super::directory::{CASES, is_empty_input};
use super::own_cases::{Claim, FoundCases};
use super::place::{Cases, Place, Subject, is_in_no_directory};
use super::resolver::Resolver;
use crate::cli::command::Command;
use crate::cli::options::PATHS;
use crate::os;
use crate::package::named_roles::{self, GENERATED_CASE_COUNT};
use crate::package::number::NoNumber;
use crate::program::Language;
use crate::spec::{ExternalSpec, LIMIT_CASE_COUNT, ProblemSpec};
use crate::suite::left_out::{self, LeftOutFile};
use crate::suite::{
    BUILTIN_PREFIX, Case, CaseQuery, ListedCase, Suite, is_zip, looks_like_source, name_to_path,
    read_prefix,
};
use crate::text::words::abbreviated_list;
use crate::text::{escape, path_to_name, shell};

const MAX_PATHS_IN_MESSAGE: usize = 5;

/// The error of a command that has found nothing to work on. Its text is safe to print.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoCases(String);

impl Resolver {
    pub(super) fn stored_cases(&self, place: &Place) -> Result<FoundCases> {
        let Place { directory, claim, .. } = place;
        match &place.cases {
            Cases::OfDirectory => directory.own_cases(claim),
            Cases::Subdirectory => directory.other_cases(&Claim::All, || CaseQuery {
                paths: vec![directory.listing.path_of(CASES)],
                ..CaseQuery::default()
            }),
            Cases::Paths => {
                let (own, _) = directory.loaded()?;
                directory.other_cases(claim, || self.query_of_paths(own, place))
            }
            Cases::OfLibrary(beside) => {
                let mut found = beside.own_cases(claim)?;
                if !self.is_same_file(beside.path(), directory.path()) {
                    found.append(directory.own_cases(&Claim::All)?);
                }
                Ok(found)
            }
        }
    }

    /// A PATH may also name a case that only the problem knows, such as `generator.py#7`.
    fn query_of_paths(&self, own: &ProblemSpec, place: &Place) -> CaseQuery {
        let mut helpers = own.kind.helpers().cloned().unwrap_or_default();
        self.apply_helper_flags(&mut helpers, &place.directory.options);
        helpers.limit_validator = limit_validator(&helpers);
        let mut listed = [own.cases.listed.clone(), seeded_cases(&helpers)].concat();
        listed.extend(limit_cases(&helpers));

        let mut query =
            CaseQuery { is_in_package: own.cases.is_in_package, ..CaseQuery::default() };
        for path in self.case_paths() {
            match listed.iter().find_map(|case| case.with_name(path)) {
                Some(case) => query.listed.push(case),
                None if self.command.adds_cases()
                    && self.inventory.ensure_exists(path).is_err() => {}
                None => query.paths.push(path.clone()),
            }
        }
        query
    }

    /// Adds the cases that are stored nowhere, and drops those that the command cannot produce.
    pub(super) fn complete_cases(
        &self,
        place: &Place,
        problem: &ProblemSpec,
        mut found: FoundCases,
    ) -> Result<FoundCases> {
        if found.query.listed.iter().any(ListedCase::is_generated) {
            let can_run = |path: &Path| problem.kind.helper_paths().any(|helper| helper == path);
            found.suite_mut().retain(|case| {
                case.file().generator_call().is_none_or(|call| can_run(call.generator))
            });
        }

        let mut more = CaseQuery::default();
        let has_reference = problem.kind.reference().is_some();
        let may_generate = !matches!(place.cases, Cases::Subdirectory) && !self.options.fix;
        match problem.kind.helpers() {
            _ if place.has_paths() || !self.command.uses("generator") => {}
            None if place.has_game_number() => more.paths.push(BUILTIN_PREFIX.into()),
            Some(helpers) if has_reference && may_generate => {
                more.listed = problem.cases.listed.clone();
                more.listed.retain(is_empty_input);
                // The search of `stress` goes through the seeds itself.
                if self.command != Command::Stress {
                    more.listed.extend(seeded_cases(helpers));
                }
                more.listed.extend(limit_cases(helpers).filter(|_| self.command != Command::Gen));
            }
            _ => {}
        }
        if !more.paths.is_empty() || !more.listed.is_empty() {
            found.append(FoundCases::find(more, &self.inventory)?);
        }

        // `--reference` alone checks the expected outputs, and does not excuse a missing one.
        let is_problems_own = !self.typed.has("reference") || self.options.package.is_some();
        let writes_outputs = matches!(self.command, Command::Bless | Command::Export);
        if has_reference && is_problems_own && !writes_outputs {
            found.suite_mut().make_outputs_optional();
        }

        self.remarks.borrow_mut().warnings.extend_from_slice(&found.suite.warnings);
        let can_generate = self.command == Command::Stress && problem.kind.can_generate_cases();
        let needs_cases = !self.command.adds_cases() && !can_generate;
        if needs_cases && found.suite.len() == 0 && !os::interrupted() {
            bail!(self.no_cases(place, &found));
        }
        Ok(found)
    }

    /// Applies the filters and the shard, and decides which of the files that were left out fail.
    pub(super) fn select_cases(&self, place: &Place, problem: &mut ProblemSpec) -> Result<()> {
        let (directory, suite) = (&place.directory, &mut problem.suite);
        let is_derived = problem.derived_time_limit.is_some();
        if is_derived || self.names_cases_of_package(place) {
            let own = directory.own_cases(&place.claim).ok();
            problem.own_suite = own.map(|own| own.suite).filter(|suite| suite.len() > 0);
        }
        if let Some(cause) = problem.not_generated.as_ref().filter(|_| !place.has_paths()) {
            let name = path_to_name(directory.contents.path_of("data/secret"));
            let left_out = &mut Arc::make_mut(suite).left_out;
            left_out.retain(|file| file.name != name);
            left_out.push(LeftOutFile::failure(name, cause.clone()));
        }
        if !suite.left_out.is_empty() {
            let left_out = &mut Arc::make_mut(suite).left_out;
            // This includes the `--exclude` of `verify`, which otherwise selects only solutions.
            let users = self.options.selection();
            let is_source = |name: &[u8]| {
                Language::for_path(&name_to_path(name), &directory.languages).is_some()
            };
            left_out.retain(|file| !users.excludes(&file.name) && !is_source(&file.name));
            left_out.iter_mut().for_each(|file| file.is_failure |= self.options.strict);
        }
        let selection = &mut problem.cases.selection;
        *selection = directory.options.selection();
        selection.shard.take_if(|_| place.shards_divide_solutions);
        if suite.len() > 0 && !os::interrupted() && !selection.selects_everything() {
            Arc::make_mut(suite).select(selection)?;
        }
        Ok(())
    }

    pub(super) fn names_cases_of_package(&self, place: &Place) -> bool {
        place.has_paths() && self.options.package.is_some()
    }

    fn no_cases(&self, place: &Place, found: &FoundCases) -> NoCases {
        let (directory, paths) = (&place.directory, &found.query.paths);
        let searches_directory = !found.query.problem_directories.is_empty();
        let files = Vec::from_iter(found.suite.unassigned_files());
        let (places, detail) = if !searches_directory {
            let names = paths.iter().map(|path| escape::path(path));
            let detail = format!("but the search found {}", left_out::count_by_extension(&files));
            (abbreviated_list(names, MAX_PATHS_IN_MESSAGE), detail)
        } else if directory.listing.prefix() == "" {
            ("the current directory".into(), "there or under `tests`".into())
        } else {
            (escape::path(directory.path()), "there or under `tests`".into())
        };
        let mut lines = vec![format!(
            "no cases in {places}: a case is a pair of files such as `1.in` and `1.out`, {detail}"
        )];
        lines.extend(left_out::summary_lines(&found.suite.left_out));
        if searches_directory && directory.listing.has_file("input.txt") {
            lines.push("input.txt is taken for a scratch file, and not for a case".into());
        }
        let has_any = || directory.own_cases(&Claim::All).is_ok_and(|all| all.suite.len() > 0);
        if searches_directory && has_any() {
            lines.push("the cases there are named after other sources, and belong to those".into());
        }
        lines.extend(self.why_not_in_library(place));
        let has_sources = files.iter().any(|file| looks_like_source(&file.path()));
        if paths.len() == 1 && place.has_paths() && has_sources {
            let path = shell::quote_path(&paths[0]);
            lines.push(format!("if these are solutions, judge them with `snakejudge -s {path}`"));
        }

        let solution = self.options.solution.first().map_or(Path::new("main.py"), |path| path);
        let is_class = self.inventory.is_directory(solution) || is_zip(solution);
        let solution =
            String::from(if is_class { "-s " } else { "" }) + &shell::quote_path(solution);
        let command = if self.command == Command::Stress { "stress" } else { "run" };
        lines.extend([
            "to paste a case:          snakejudge add".to_owned(),
            format!("for Snakes and Ladders:   snakejudge {command} {BUILTIN_PREFIX} {solution}"),
            format!("for a Baekjoon problem:   snakejudge {command} {solution} --library DIR"),
        ]);
        NoCases(lines.join("\n"))
    }

    pub(super) fn why_not_in_library(&self, place: &Place) -> Option<String> {
        match &place.number {
            Ok(_) | Err(NoNumber::Missing) if self.options.library.is_none() => None,
            Ok(number) => Some(format!("the library has no cases for problem {number}")),
            Err(reason) => Some(reason.to_string()),
        }
    }
}

fn seeded_cases(helpers: &ExternalSpec) -> Vec<ListedCase> {
    let generators = Vec::from_iter(helpers.generators.iter().map(|helper| helper.path.clone()));
    ListedCase::share_among(&generators, GENERATED_CASE_COUNT)
}

/// Finds the testlib validator of a problem that can answer the inputs made from it.
pub fn limit_validator(helpers: &ExternalSpec) -> Option<PathBuf> {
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
        source.map(|path| self.inventory.ensure_exists(path)).transpose()?;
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
