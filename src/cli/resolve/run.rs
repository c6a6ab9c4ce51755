//! Gives each solution its problem, and makes a [`RunSpec`] of them.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::place::{Cases, Place, Subject};
use super::problem::selection;
use super::repository::Repository;
use super::resolver::Resolver;
use super::solutions::NamedSolutions;
use crate::cli::options::PATHS;
use crate::os;
use crate::program::Source;
use crate::spec::{
    NotJudged, ProblemKind, ProblemOrigin, ProblemSpec, ReportSpec, RunSpec, SolutionSpec,
    StopRule, Strictness, Verbosity, View,
};
use crate::suite::{CaseQuery, NaturalOrder};
use crate::text::{escape, path_to_name};

const NAME_A_SOLUTION: &str = "give --solution FILE or --command CMD";

const NOT_CONFINED: &str = "this system has no Landlock, so a submission can read and change your files by their full paths";

impl Resolver {
    /// The problem of a command that judges no solution.
    pub fn problem(&self) -> Result<ProblemSpec> {
        let problem = self.problem_for(&self.place_of(Subject::NoSolution)?, None)?;
        Ok(ProblemSpec { solutions: Vec::new(), ..problem })
    }

    /// The problem of `stress`, with its one solution.
    pub fn problem_with_solution(&self) -> Result<ProblemSpec> {
        let named = self.named_solutions()?;
        ensure!(named.single().is_some(), "stress needs one solution: {NAME_A_SOLUTION}");
        let (place, solutions) = group(self.places_of(&named)?).remove(0);
        let problem = self.problem_for(&place, None)?;
        if let Some(reference) =
            problem.kind.helpers().and_then(|helpers| helpers.reference.as_ref())
        {
            ensure!(
                !self.is_file(&solutions[0].source, &reference.path),
                "{} is the reference, so it would only be compared with itself",
                escape::path(&reference.path)
            );
        }
        Ok(ProblemSpec { solutions, ..problem })
    }

    pub fn run(&self) -> Result<RunSpec> {
        let named = self.named_solutions()?;
        let mut not_judged = named.not_judged.clone();
        let mut solutions = match &self.options.package {
            Some(path) if named.sources.is_empty() => self.solutions_in(path, &mut not_judged)?,
            _ => self.places_of(&named)?,
        };
        // A script gets the same shape of report however many files a class or a package holds.
        let is_table = !solutions.is_empty() && named.single().is_none();
        let has_one_solution = solutions.len() <= 1;
        let selected = selection(&self.options);
        solutions.retain(|(solution, place)| {
            !place.shards_divide_solutions || selected.is_in_shard(&solution.source.name())
        });
        let mut problems = Vec::new();
        for (place, solutions) in group(solutions) {
            let mut class_files = named.entries.clone();
            if !named.classes.is_empty() {
                class_files.extend(place.directory.own_programs());
            }
            problems.push(ProblemSpec {
                solutions,
                class_files,
                ..self.problem_for(&place, None)?
            });
        }
        if problems.is_empty() && !is_table {
            problems.push(self.problem_of_reference()?);
        }
        if !named.classes.is_empty() && !os::can_confine() && !self.options.list {
            self.remarks.borrow_mut().notes.push(NOT_CONFINED.into());
        }
        if has_one_solution {
            not_judged
                .extend(problems.iter().filter_map(|problem| self.unchecked_reference(problem)));
        }
        not_judged.retain(|file| !selected.excludes(&path_to_name(&file.path)));
        ensure!(self.options.baseline.is_none() || !is_table, "--baseline takes one solution");
        self.ensure_known_failures_exist(&problems)?;

        let view = if is_table { View::Table } else { View::SingleSolution };
        let mut spec = RunSpec { not_judged, ..self.run_spec(problems, view) };
        let solutions = spec.problems.iter().flat_map(|problem| &problem.solutions);
        spec.input_files.extend(solutions.flat_map(|solution| solution.source.candidate_files()));
        // A student's mark is the number of cases passed.
        if !named.classes.is_empty() && spec.stop_rule == StopRule::AfterThreeLimits {
            spec.stop_rule = StopRule::Never;
        }
        spec.input_files.extend(named.classes);
        Ok(spec)
    }

    pub fn verify(&self) -> Result<RunSpec> {
        let Repository { solutions, errors, mut not_judged, excluded_count, solution_counts } =
            self.repository()?;
        let mut problems: Vec<ProblemSpec> =
            errors.iter().map(|(directory, error)| unreadable(directory, error)).collect();
        for (place, solutions) in group(solutions).into_iter().take_while(|_| !os::interrupted()) {
            let problem = self.problem_for(&place, None);
            let problem =
                problem.unwrap_or_else(|error| unreadable(place.directory.path(), &error));
            let problem = ProblemSpec { solutions, ..problem };
            if solution_counts[&place.key()] == 1 {
                not_judged.extend(self.unchecked_reference(&problem));
            }
            problems.push(problem);
        }
        // The solutions to one problem of the library come together, wherever they were found.
        problems.sort_by(|first, second| directory_order(first).cmp(directory_order(second)));
        Ok(RunSpec {
            not_judged,
            excluded_solutions: excluded_count,
            ..self.run_spec(problems, View::TableOfProblems)
        })
    }

    fn places_of(&self, named: &NamedSolutions) -> Result<Vec<(SolutionSpec, Place)>> {
        if self.typed.has("library") {
            ensure!(
                !self.typed.has(PATHS),
                "--library has no effect, because the PATHs choose the problem; give `-p DIR` for a problem of the library"
            );
        }
        if !named.sources.is_empty() && !self.typed.has(PATHS) && !self.typed.has("package") {
            self.ensure_library_exists()?;
        }
        let with_place = |source: &Source| {
            let place = self.place_of(self.subject_of(source, named))?;
            Ok((SolutionSpec { source: source.clone(), expected_verdicts: None }, place))
        };
        named.sources.iter().map(with_place).collect()
    }

    /// The solutions that lie in the `-p` directory, and that have cases.
    fn solutions_in(
        &self,
        path: &Path,
        not_judged: &mut Vec<NotJudged>,
    ) -> Result<Vec<(SolutionSpec, Place)>> {
        let directory = self.named_directory(path)?;
        let own = directory.own_solutions(&self.inventory)?;
        let place_of = |path: &Path| {
            self.place_of(if directory.is_package() {
                Subject::Command
            } else {
                self.subject(path, true)
            })
        };
        let shards_divide_solutions =
            own.solutions.iter().any(|solution| solution.expected_verdicts.is_some());
        let mut solutions = Vec::new();
        for solution in own.solutions {
            let Some(path) = solution.source.path() else { continue };
            let place = place_of(path)?;
            if !matches!(place.cases, Cases::Paths) && !self.has_cases(&directory, &place) {
                not_judged.push(NotJudged {
                    path: path.into(),
                    reason: "it has no cases".into(),
                    is_failure: false,
                });
                continue;
            }
            solutions.push((solution, Place { shards_divide_solutions, ..place }));
        }
        not_judged.extend(self.with_failures(own.not_judged, &directory, &solutions, place_of)?);
        Ok(solutions)
    }

    /// Returns the reference if it is the problem's only solution, and supplies every answer itself.
    fn unchecked_reference(&self, problem: &ProblemSpec) -> Option<NotJudged> {
        let helpers = problem.kind.helpers().filter(|helpers| !helpers.has_own_judge())?;
        let path = &helpers.reference.as_ref()?.path;
        let mut cases = problem.suite.selected_and_unselected_cases();
        let is_alone =
            problem.solutions.iter().all(|solution| self.is_file(&solution.source, path));
        (is_alone && cases.all(|case| case.output().is_none())).then(|| NotJudged {
            path: path.clone(),
            reason: "it is the reference, and no expected output or other solution checks it"
                .into(),
            is_failure: true,
        })
    }

    fn is_file(&self, source: &Source, path: &Path) -> bool {
        let real_path = |path| self.inventory.real_path(path).ok();
        source.path().and_then(real_path).is_some_and(|own| Some(own) == real_path(path))
    }

    /// The problem of a run that has no solution, in which the reference is judged instead.
    fn problem_of_reference(&self) -> Result<ProblemSpec> {
        let problem = self.problem()?;
        if let Some(helpers) = problem.kind.helpers().filter(|_| !self.options.list) {
            ensure!(
                helpers.io.interactor().is_none(),
                "an interactor needs a solution: {NAME_A_SOLUTION}"
            );
            ensure!(
                helpers.reference.is_some(),
                "only Snakes and Ladders has a built-in solver: {NAME_A_SOLUTION}"
            );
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
            if !exists {
                bail!(
                    "the known failure {} does not exist; name a case's input file, or a directory",
                    escape::path(name)
                );
            }
        }
        Ok(())
    }

    fn run_spec(&self, mut problems: Vec<ProblemSpec>, view: View) -> RunSpec {
        let options = &*self.options;
        let run_only_flags =
            self.typed.filtered(|name| ["strict", "repeat"].contains(&name)).to_arguments();
        for problem in &mut problems {
            problem.repeats = options
                .repeat
                .filter(|_| !problem.solutions.is_empty())
                .unwrap_or(NonZeroUsize::MIN);
            problem.caches_outputs = !problem.solutions.is_empty();
            problem.known_failures = options.known_failure.clone();
            for solution in problem.solutions.iter_mut().filter(|_| !options.strict) {
                solution
                    .expected_verdicts
                    .iter_mut()
                    .for_each(|expected| expected.time_margin = None);
            }
            problem.run_only_flags = run_only_flags.clone();
        }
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
            reports: ReportSpec {
                format: self.format(),
                verbosity,
                view,
                files: options.report_files(),
            },
        }
    }

    /// The files, other than cases and solutions, that the command reads and must not overwrite.
    pub fn input_files(&self, problems: &[ProblemSpec]) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.settings.path.clone());
        for problem in problems {
            files.extend_from_slice(&problem.definition_files);
            let programs =
                problem.kind.helpers().into_iter().flat_map(|helpers| helpers.programs());
            files.extend(programs.map(|helper| helper.path.clone()));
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
    ProblemSpec {
        origin: Some(ProblemOrigin {
            directory: directory.into(),
            title: None,
            is_from_library: false,
        }),
        ..ProblemSpec::new(ProblemKind::Unreadable(format!("{error:#}")))
    }
}
