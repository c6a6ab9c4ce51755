//! Turns a [`ProblemSpec`] into a suite of cases and an implementation of [`Problem`].
//!
//! This is the one place that chooses between the game and any other problem.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::judge::WorkingDirectories;
use crate::problem::Problem;
use crate::problem::external::{self, ExternalProblem};
use crate::program::Runner;
use crate::report::console;
use crate::snakes::{self, SnakesProblem};
use crate::spec::{
    CaseSpec, CheckerSpec, ProblemKind, ProblemSpec, StartDirectory, is_attached_file,
};
use crate::suite::{CaseQuery, Selection, Suite};
use crate::text::compare::Comparison;
use crate::text::escape;
use crate::workers::{ItemCost, Workers};

/// The keys with which a user at a terminal ends standard input.
pub const END_OF_INPUT_KEYS: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// What a user who has named no cases, and has none, can do next.
const FIRST_STEPS: &str = "\
to judge a solution on the built-in cases:  snakejudge main.py
to judge it on cases in another directory:  snakejudge DIR main.py
to type or paste a case of your own:        snakejudge add
to see every command:                       snakejudge --help";

/// Returns the problem that `spec` describes. Its helper programs have not been built yet.
///
/// They start in private directories, which hide the cases in `suite` from them.
pub fn unbuilt_problem(
    spec: &ProblemSpec,
    suite: Option<&Suite>,
    runner: &Runner,
) -> Arc<dyn Problem> {
    match &spec.kind {
        ProblemKind::Snakes(comparison) => Arc::new(SnakesProblem::new(*comparison)),
        // No case of such a problem is ever judged.
        ProblemKind::Unreadable(_) => game(),
        ProblemKind::External(helpers) => {
            warn_about_large_tolerance(&helpers.checker);
            // Planning links takes time with a large suite, so it is done only if they are needed.
            let start = if helpers.has_programs() {
                StartDirectory::LinkedTo(helpers.data_directory.clone().unwrap_or(".".into()))
            } else {
                StartDirectory::Empty
            };
            let directory = WorkingDirectories::new(&spec.cases.layouts, suite).get(&start);
            let options = &spec.build_options;
            Arc::new(ExternalProblem::new(helpers, options, directory, runner, console::warning))
        }
    }
}

/// Warns of a tolerance under which 0 matches every number, such as the typo `1e6` for `1e-6`.
fn warn_about_large_tolerance(checker: &CheckerSpec) {
    if let CheckerSpec::Compare(Comparison { tolerance: Some(tolerance), .. }) = checker
        && tolerance.relative >= 1.0
    {
        let bound = tolerance.relative;
        let exponent = if bound >= 10.0 { libm::round(libm::log10(bound)) } else { 6.0 };
        console::warning(format_args!(
            "a tolerance of {bound:?} accepts nearly any number, because it also bounds the \
             relative error; did you mean `--tolerance 1e-{exponent}`?"
        ));
    }
}

/// Returns the game.
pub fn game() -> Arc<dyn Problem> {
    Arc::new(SnakesProblem::new(Comparison::default()))
}

/// Does the same as [`unbuilt_problem`], and then builds the helper programs in parallel.
pub fn problem(
    spec: &ProblemSpec,
    suite: Option<&Suite>,
    runner: &Runner,
    workers: &Workers,
) -> Result<Arc<dyn Problem>> {
    let problem = unbuilt_problem(spec, suite, runner);
    let build = |(): &mut (), index| problem.build_helper(index);
    let count = problem.helper_count();
    workers.run_until_interrupted(count, ItemCost::ProgramRun, build, |_, ()| Ok(()))?;
    Ok(problem)
}

/// Returns the query for the cases that the user has selected.
pub fn case_query(cases: &CaseSpec) -> CaseQuery {
    CaseQuery {
        paths: cases.paths.clone(),
        problem_directories: cases.problem_directories.clone(),
        listed_cases: cases.listed.clone(),
        outputs_are_optional: cases.outputs_are_optional,
        custom_layouts: cases.layouts.clone(),
        selection: cases.selection.clone(),
        is_ignored: cases.ignores_attached_files.then_some(is_attached_file),
        stdin_size_limit: external::SIZE_LIMIT,
        builtin_files: snakes::builtin_case_files,
    }
}

/// Finds the cases that the user has selected, and prints the warnings of the search.
pub fn cases(spec: &ProblemSpec, workers: &Workers) -> Result<Suite> {
    if let [path] = &spec.cases.paths[..]
        && spec.cases.has_default_path
        && path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    {
        let name = escape::path(path);
        bail!("cannot find a directory named `{name}`, and no other PATH was given\n{FIRST_STEPS}");
    }
    if reads_standard_input(&spec.cases.paths) {
        let is_the_game = matches!(spec.kind, ProblemKind::Snakes(_));
        prompt_for(if is_the_game { "a board" } else { "the input" });
    }
    let stdin_size_limit = match &spec.kind {
        ProblemKind::Snakes(_) => snakes::SIZE_LIMIT,
        ProblemKind::External(_) => external::SIZE_LIMIT,
        ProblemKind::Unreadable(message) => bail!("{message}"),
    };
    let query = CaseQuery { stdin_size_limit, ..case_query(&spec.cases) };
    query.find(workers, |warning| console::warning(warning))
}

/// Finds all of the problem's own cases, whichever the user has named or selected.
pub fn own_cases(spec: &ProblemSpec, workers: &Workers) -> Result<Suite> {
    let cases = spec.cases.replaced_cases.as_deref().unwrap_or(&spec.cases);
    let query = CaseQuery {
        custom_layouts: spec.cases.layouts.clone(),
        selection: Selection::default(),
        ..case_query(cases)
    };
    query.find(workers, |_| ())
}

/// Lists all of `cases` on one thread, whichever are selected. It prints no warnings, and the suite
/// may be empty.
pub fn list_cases(cases: &CaseSpec) -> Result<Suite> {
    case_query(cases).find_all(&Workers::new(Some(NonZeroUsize::MIN)))
}

/// Returns true if one of the PATHs is `-`.
pub fn reads_standard_input(paths: &[PathBuf]) -> bool {
    paths.iter().any(|path| path.as_os_str() == "-")
}

/// Tells a user at a terminal that the command is waiting for input.
pub fn prompt_for(what: &str) {
    if io::stdin().is_terminal() {
        console::print_to_stderr(format_args!("type {what}, then press {END_OF_INPUT_KEYS}"));
    }
}
