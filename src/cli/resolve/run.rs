//! Gives each solution its problem, and makes a [`RunSpec`] of them.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::own_cases::Claim;
use super::place::{Place, PlaceKey, Subject};
use super::repository::Repository;
use super::resolver::Resolver;
use super::submissions::NamedSolutions;
use crate::cli::options::PATHS;
use crate::os;
use crate::program::Source;
use crate::spec::{
    NotJudged, ProblemKind, ProblemOrigin, ProblemSpec, ReportSpec, RunSpec, SolutionSpec,
    StopRule, Strictness, Verbosity, View,
};
use crate::suite::{CaseQuery, LargeDirectories, NaturalOrder};
use crate::text::{escape, path_to_name};

const NAME_A_SOLUTION: &str = "give --solution FILE or --command CMD";

const NOT_CONFINED: &str = "this system has no Landlock, so a submission can read and change \
                            your files by their full paths";

impl Resolver {
    /// The problem of a command that judges no solution.
    pub fn problem(&self) -> Result<ProblemSpec> {
        self.problem_of(&self.place_of(Subject::NoSolution)?, Vec::new())
    }

    fn problem_of(&self, place: &Place, solutions: Vec<SolutionSpec>) -> Result<ProblemSpec> {
        Ok(ProblemSpec { solutions, ..self.problem_for(place, None)? })
    }

    /// The problem of `stress`, with its one solution.
    pub fn problem_with_solution(&self) -> Result<ProblemSpec> {
        let named = self.named_solutions()?;
        ensure!(named.is_single(), "stress needs one solution: {NAME_A_SOLUTION}");
        let (place, solutions) = group(self.places_of(&named)?).remove(0);
        let problem = self.problem_of(&place, solutions)?;
        if let Some(path) = self.reference_if_alone(&problem) {
            let name = escape::path(path);
            bail!("{name} is the reference, so it would only be compared with itself");
        }
        Ok(problem)
    }

    pub fn run(&self) -> Result<RunSpec> {
        let named = self.named_solutions()?;
        let mut found =
            Repository { not_judged: named.not_judged.clone(), ..Repository::default() };
        match &self.options.package {
            Some(path) if named.sources.is_empty() => self.add_package(path, &mut found)?,
            _ => found.solutions = self.places_of(&named)?,
        }
        let Repository { mut solutions, mut not_judged, .. } = found;
        // A script gets the same shape of report however many files a class or a package holds.
        let is_table = !solutions.is_empty() && !named.is_single();
        let (is_class, has_one_solution) = (!named.classes.is_empty(), solutions.len() <= 1);
        let selected = self.options.selection();
        solutions.retain(|(solution, place)| {
            !place.shards_divide_solutions || selected.is_in_shard(&solution.source.name())
        });
        let mut problems = Vec::new();
        for (place, solutions) in group(solutions) {
            let mut class_files = named.entries.clone();
            if is_class {
                class_files.extend(place.directory.own_programs());
            }
            problems.push(ProblemSpec { class_files, ..self.problem_of(&place, solutions)? });
        }
        if problems.is_empty() && !is_table {
            problems.push(self.problem_of_reference()?);
        }
        if is_class && !os::can_confine() && !self.options.list {
            self.remarks.borrow_mut().notes.push(NOT_CONFINED.into());
        }
        if let ([problem], true) = (&problems[..], has_one_solution) {
            not_judged.extend(self.unchecked_reference(problem));
        }
        not_judged.retain(|file| !selected.excludes(&path_to_name(&file.path)));
        ensure!(self.options.baseline.is_none() || !is_table, "--baseline takes one solution");
        self.ensure_known_failures_exist(&problems)?;

        let view = if is_table { View::Table } else { View::SingleSolution };
        let mut spec = RunSpec { not_judged, ..self.run_spec(problems, view) };
        let solutions = spec.problems.iter().flat_map(|problem| &problem.solutions);
        spec.input_files.extend(solutions.flat_map(|solution| solution.source.candidate_files()));
        spec.input_files.extend(named.classes);
        // A student's mark is the number of cases passed.
        if is_class && spec.stop_rule == StopRule::AfterThreeLimits {
            spec.stop_rule = StopRule::Never;
        }
        Ok(spec)
    }

    pub fn verify(&self) -> Result<RunSpec> {
        let Repository { solutions, errors, mut not_judged, excluded_count, solution_counts } =
            self.repository()?;
        let large_directories = Arc::new(self.large_directories(solution_counts.keys()));
        let mut problems: Vec<ProblemSpec> =
            errors.iter().map(|(directory, error)| unreadable(directory, error)).collect();
        for (place, solutions) in group(solutions).into_iter().take_while(|_| !os::interrupted()) {
            let failed = |error| unreadable(place.directory.path(), &error);
            let problem = self.problem_for(&place, None).unwrap_or_else(failed);
            let problem =
                ProblemSpec { solutions, large_directories: large_directories.clone(), ..problem };
            if solution_counts[&place.key()] == 1 {
                not_judged.extend(self.unchecked_reference(&problem));
            }
            problems.push(problem);
        }
        // The solutions to one problem of the library come together, wherever they were found.
        problems.sort_by(|first, second| directory_order(first).cmp(directory_order(second)));
        let spec = self.run_spec(problems, View::TableOfProblems);
        Ok(RunSpec { not_judged, excluded_solutions: excluded_count, ..spec })
    }

    /// The problems that are not selected, and those of the library, count towards the size too.
    fn large_directories<'k>(&self, keys: impl Iterator<Item = &'k PlaceKey>) -> LargeDirectories {
        let mut problems = Vec::from_iter(keys.map(|(directory, _, claim, _)| match claim {
            Claim::Of(source) => source.clone(),
            _ => directory.clone(),
        }));
        for library in self.options.library.iter().map(|path| self.inventory.list_or_empty(path)) {
            let is_number = |name: &&Path| name.to_string_lossy().parse::<u32>().is_ok();
            let numbers = library.subdirectories().filter(is_number);
            problems.extend(numbers.map(|name| library.path_of(name)));
        }
        let real_paths = problems.iter().flat_map(|path| self.inventory.real_path(path));
        LargeDirectories::of(&Vec::from_iter(real_paths))
    }

    fn places_of(&self, named: &NamedSolutions) -> Result<Vec<(SolutionSpec, Place)>> {
        ensure!(
            !(self.typed.has("library") && self.typed.has(PATHS)),
            "--library has no effect, because the PATHs choose the problem; give `-p DIR` for a \
             problem of the library"
        );
        if !named.sources.is_empty() && !self.typed.has(PATHS) && !self.typed.has("package") {
            self.ensure_library_exists()?;
        }
        let with_place = |source: &Source| {
            let place =
                self.place_of(match source.path().filter(|path| !named.is_in_class(path)) {
                    Some(path) => self.subject(path, named.is_single()),
                    None if matches!(source, Source::Command(_)) => Subject::Command,
                    None => Subject::Submission,
                })?;
            Ok((SolutionSpec { source: source.clone(), expected_verdicts: None }, place))
        };
        named.sources.iter().map(with_place).collect()
    }

    /// The reference, if the problem has no other solution.
    fn reference_if_alone<'p>(&self, problem: &'p ProblemSpec) -> Option<&'p Path> {
        let reference = problem.kind.reference()?;
        let is_it = |path| self.is_same_file(path, reference);
        let mut solutions = problem.solutions.iter();
        solutions.all(|solution| solution.source.path().is_some_and(is_it)).then_some(reference)
    }

    fn unchecked_reference(&self, problem: &ProblemSpec) -> Option<NotJudged> {
        let path = self.reference_if_alone(problem)?;
        let mut cases = problem.suite.selected_and_unselected_cases();
        let is_checked =
            problem.kind.helpers()?.has_own_judge() || cases.any(|case| case.output().is_some());
        let reason = "it is the reference, and no expected output or other solution checks it";
        (!is_checked).then(|| NotJudged::new(path, reason, true))
    }

    /// The problem of a run that has no solution, in which the reference is judged instead.
    fn problem_of_reference(&self) -> Result<ProblemSpec> {
        let problem = self.problem()?;
        if problem.kind.helpers().is_some() && !self.options.list {
            let is_interactive = problem.kind.is_interactive();
            ensure!(!is_interactive, "an interactor needs a solution: {NAME_A_SOLUTION}");
            let has_solver = problem.kind.reference().is_some();
            ensure!(has_solver, "only Snakes and Ladders has a built-in solver: {NAME_A_SOLUTION}");
        }
        Ok(problem)
    }

    /// Each name must exist, so that the list cannot go stale.
    fn ensure_known_failures_exist(&self, problems: &[ProblemSpec]) -> Result<()> {
        for name in &self.options.known_failure {
            // The case may be built in, generated, or inside an archive.
            let mut listed = problems.iter().flat_map(|problem| &problem.cases.listed);
            let as_path = CaseQuery { paths: vec![name.clone()], ..CaseQuery::default() };
            let exists = self.inventory.check_is_directory(name).is_ok()
                || listed.any(|case| case.with_name(name).is_some())
                || (name != "-" && as_path.find(&self.inventory).is_ok());
            ensure!(
                exists,
                "the known failure {} does not exist; name a case's input file, or a directory",
                escape::path(name)
            );
        }
        Ok(())
    }

    fn run_spec(&self, mut problems: Vec<ProblemSpec>, view: View) -> RunSpec {
        let options = &self.options;
        let run_only_flags = self.typed.filtered(|name| ["strict", "repeat"].contains(&name));
        for problem in &mut problems {
            let has_solutions = !problem.solutions.is_empty();
            problem.repeats = options.repeat.filter(|_| has_solutions);
            problem.caches_outputs = has_solutions;
            problem.known_failures = options.known_failure.clone();
            problem.run_only_flags = run_only_flags.to_arguments();
            let solutions = problem.solutions.iter_mut();
            for expected in solutions.flat_map(|solution| &mut solution.expected_verdicts) {
                expected.time_margin.take_if(|_| !options.strict);
            }
        }
        let (format, files) = (self.command.format(options.format), options.report_files());
        let verbosity = match (options.quiet, options.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        };
        RunSpec {
            input_files: self.input_files(&problems),
            problems,
            not_judged: Vec::new(),
            excluded_solutions: 0,
            strictness: if options.strict { Strictness::Strict } else { Strictness::Lenient },
            stop_rule: (options.max_fail.or(options.fail_fast.then_some(NonZeroUsize::MIN)))
                .map_or(StopRule::AfterThreeLimits, StopRule::AfterFailures),
            baseline: options.baseline.clone(),
            reports: ReportSpec { format, verbosity, view, files },
        }
    }

    /// The files, other than cases and solutions, that the command reads and must not overwrite.
    pub fn input_files(&self, problems: &[ProblemSpec]) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.settings.path.clone());
        for problem in problems {
            files.extend_from_slice(&problem.definition_files);
            files.extend(problem.kind.helper_paths().cloned());
        }
        files
    }
}

/// Collects the solutions that share a problem. The groups and their members keep their order.
fn group(solutions: Vec<(SolutionSpec, Place)>) -> Vec<(Place, Vec<SolutionSpec>)> {
    let mut groups: Vec<(Place, Vec<SolutionSpec>)> = Vec::new();
    let mut positions = HashMap::new();
    for (solution, place) in solutions {
        let position = *positions.entry(place.key()).or_insert(groups.len());
        match groups.get_mut(position) {
            Some((_, solutions)) => solutions.push(solution),
            None => groups.push((place, vec![solution])),
        }
    }
    groups
}

fn directory_order(problem: &ProblemSpec) -> impl Iterator<Item = NaturalOrder<'_>> {
    let names = problem.origin.iter().flat_map(|origin| &origin.directory);
    names.map(|name| NaturalOrder(name.as_encoded_bytes()))
}

fn unreadable(directory: &Path, error: &anyhow::Error) -> ProblemSpec {
    let origin = ProblemOrigin { directory: directory.into(), title: None, is_from_library: false };
    let kind = ProblemKind::Unreadable(format!("{error:#}"));
    ProblemSpec { kind, origin: Some(origin), ..ProblemSpec::default() }
}
