//! The problems and the solutions of a run, and the state of their builds.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::problem::Problem;
use crate::program::{
    BuildOptions, MissingToolchain, Program, RequestedLimits, Runner, Source, is_machine_error,
};
use crate::spec::{ExpectedVerdicts, ProblemKind, ProblemSpec, SolutionSpec};
use crate::suite::{Case, CaseFile, Suite, canonical_path, name_to_path, parent_directory};
use crate::text::{escape, path_to_name};

/// The cases and the solutions of one problem. It lives until the reports are written, and a run
/// may have thousands, so everything that is needed only while judging is in [`OpenProblem`].
pub struct PreparedProblem<'a> {
    pub spec: &'a ProblemSpec,
    pub suite: Arc<Suite>,
    /// There is always at least one.
    pub solutions: Vec<Solution>,
    /// If `suite` lacks some of the problem's cases, a solution's expected verdict can be refuted
    /// but not confirmed.
    pub has_all_cases: bool,
}

impl<'a> PreparedProblem<'a> {
    /// A problem that could not be understood has one row, which is named after its solution if it
    /// has exactly one, and otherwise after its directory.
    pub fn new(spec: &'a ProblemSpec) -> Self {
        let error =
            if let ProblemKind::Unreadable(message) = &spec.kind { Some(message) } else { None };
        let solutions = match (&spec.solutions[..], error.and(spec.origin.as_ref())) {
            ([] | [_, _, ..], Some(origin)) => {
                vec![Solution::named(path_to_name(&origin.directory))]
            }
            ([], None) => vec![Solution::named(spec.kind.reference_name())],
            (solutions, _) => solutions.iter().map(Solution::new).collect(),
        };
        let has_all_cases = error.is_none()
            && match &spec.own_suite {
                Some(own) => Arc::ptr_eq(&spec.suite, own) || contains_all(&spec.suite, own),
                None => spec.suite.deselected_count == 0,
            };
        let problem = PreparedProblem { spec, suite: spec.suite.clone(), solutions, has_all_cases };
        if let Some(message) = error {
            problem.set_error(&anyhow::anyhow!("{message}"));
        }
        problem
    }

    /// Records why nothing can be judged on this problem. Only the first reason is kept.
    pub fn set_error(&self, error: &anyhow::Error) {
        for solution in &self.solutions {
            solution.problem_error.get_or_init(|| format!("{error:#}"));
        }
    }

    pub fn error(&self) -> Option<&str> {
        self.solutions.first()?.problem_error.get().map(String::as_str)
    }
}

/// Whether every case of `other` is in `suite`, under any name.
fn contains_all(suite: &Suite, other: &Suite) -> bool {
    let path_of = |case: Case| canonical_path(&case.file().path());
    let present: HashSet<PathBuf> = suite.cases().map(path_of).collect();
    other.cases().all(|case| present.contains(&path_of(case)))
}

/// A problem while it is being judged. It holds temporary directories, so a run keeps only a few
/// problems open at a time.
pub struct OpenProblem<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    pub definition: Arc<dyn Problem>,
    pub limits: RequestedLimits,
    /// The indices of the cases that are expected to fail.
    pub(super) known_failures: HashSet<usize>,
    pub(super) build_options: BuildOptions,
}

impl<'a> OpenProblem<'a> {
    /// A derived time limit is not set here.
    pub fn new(prepared: &'a PreparedProblem, definition: Arc<dyn Problem>) -> Self {
        let spec = prepared.spec;
        let known_failures = find_cases(&spec.known_failures, &prepared.suite);
        let build_options = spec.options_for_solutions();
        OpenProblem { prepared, definition, limits: spec.limits, known_failures, build_options }
    }
}

/// The indices of the cases that `names` cover. A name is either file of a case, or a
/// directory, an archive or a CPH file that holds cases.
fn find_cases(names: &[PathBuf], suite: &Suite) -> HashSet<usize> {
    if names.is_empty() {
        return HashSet::new();
    }
    // The PATHs and the names may spell a directory differently. A file is not resolved, because
    // several cases may be links to it.
    let resolve = |name: &PathBuf| match name.file_name().filter(|_| !name.is_dir()) {
        Some(file_name) => canonical_path(parent_directory(name)).join(file_name),
        None => canonical_path(name),
    };
    let known: HashSet<PathBuf> = names.iter().map(resolve).collect();

    let mut directories = HashMap::new();
    let mut is_known = |file: CaseFile| {
        let [directory, name] = file.name_parts();
        let directory = (directories.entry(directory.to_vec()))
            .or_insert_with(|| canonical_path(&name_to_path(directory)));
        let container = name.split(|&byte| byte == b'#').next().filter(|_| file.is_in_archive());
        let mut names = [Some(name), container].into_iter().flatten();
        names.any(|name| known.contains(&directory.join(name_to_path(name))))
            || directory.ancestors().any(|ancestor| known.contains(ancestor))
    };
    (0..suite.len()).filter(|&index| suite.case(index).files().any(&mut is_known)).collect()
}

/// A user's solution, or the problem's reference when the user has named no solution.
#[derive(Default)]
pub struct Solution {
    /// It is not escaped.
    pub name: Vec<u8>,
    /// It is `None` for the reference, whose answers are computed when a case is loaded, and for
    /// the row of a problem that could not be opened.
    pub source: Option<Source>,
    pub expected_verdicts: Option<ExpectedVerdicts>,
    /// The first worker that needs the program builds it, and any others wait for that one.
    build: OnceLock<Build>,
    /// Why nothing can be judged on the solution's problem, such as a checker that does not build.
    problem_error: OnceLock<String>,
}

enum Build {
    Succeeded(Box<Program>),
    /// The message is safe to print.
    Failed(BuildFault, String),
    Cancelled,
}

/// What is to blame for a solution that has no program.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BuildFault {
    Solution,
    MissingToolchain,
    /// The toolchain of a package's own submission is missing. It is skipped instead of failing,
    /// because the user did not choose it.
    Unavailable,
    /// The machine, the judge or the problem is at fault, which says nothing about the solution.
    Judge,
}

impl Solution {
    fn new(SolutionSpec { source, expected_verdicts }: &SolutionSpec) -> Solution {
        let mut solution = Solution::named(source.name());
        solution.source = Some(source.clone());
        solution.expected_verdicts = expected_verdicts.clone();
        if let Source::Missing { reason, .. } = source {
            solution.build = Build::Failed(BuildFault::Solution, reason.clone()).into();
        }
        solution
    }

    fn named(name: Vec<u8>) -> Solution {
        Solution { name, ..Solution::default() }
    }

    /// Builds the solution unless that has been done.
    pub(super) fn build(
        &self,
        options: &BuildOptions,
        limits: RequestedLimits,
        runner: &Runner,
    ) -> Option<&Program> {
        let source = self.source.as_ref()?;
        let came_with_package = options.is_for_package && self.expected_verdicts.is_some();
        let fault_of = |error: &anyhow::Error| match error.is::<MissingToolchain>() {
            true if came_with_package => BuildFault::Unavailable,
            true => BuildFault::MissingToolchain,
            false if is_machine_error(error) => BuildFault::Judge,
            false => BuildFault::Solution,
        };
        self.build.get_or_init(|| match options.prepare(source, limits, runner) {
            Ok(program) => Build::Succeeded(Box::new(program)),
            Err(_) if runner.is_cancelled() => Build::Cancelled,
            Err(error) => Build::Failed(fault_of(&error), format!("{error:#}")),
        });
        self.program()
    }

    pub fn display_name(&self) -> String {
        escape::name(&self.name)
    }

    pub fn program(&self) -> Option<&Program> {
        if let Build::Succeeded(program) = self.build.get()? { Some(program) } else { None }
    }

    pub(super) fn build_failure(&self) -> Option<(BuildFault, &str)> {
        match (self.problem_error.get(), self.build.get()) {
            (Some(message), _) => Some((BuildFault::Judge, message)),
            (None, Some(Build::Failed(fault, message))) => Some((*fault, message)),
            _ => None,
        }
    }

    /// Why the solution, or something that its problem needs, could not be built.
    pub fn build_error(&self) -> Option<&str> {
        self.build_failure().map(|(_, message)| message)
    }

    pub fn has_judge_error(&self) -> bool {
        matches!(self.build_failure(), Some((BuildFault::Judge, _)))
    }

    pub(super) fn is_unavailable(&self) -> bool {
        matches!(self.build_failure(), Some((BuildFault::Unavailable, _)))
    }

    /// Whether it is a student's directory or archive that has no program. It is always skipped.
    pub fn is_missing(&self) -> bool {
        self.source.as_ref().is_some_and(Source::is_missing)
    }
}
