//! Resolves the command line of `run` into a [`RunSpec`].

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use super::problem::{named_paths, require_all_validators};
use super::rerun::RerunFlags;
use super::resolver::{DEFAULT_CASES_DIR, Resolver, flag_or_setting};
use super::solutions::{
    NAME_A_SOLUTION, NamedSolutions, apply_limits_and_build_flags,
    reject_flags_that_need_a_solution, typed_limit_and_build_flags,
};
use crate::cli::args::{ProblemArgs, RunArgs, SolutionArgs, UnusedFlags};
use crate::program::{Language, Source};
use crate::spec::{
    Format, ProblemKind, ProblemSpec, ReportSpec, RunSpec, SolutionSpec, Strictness, Verbosity,
    View,
};
use crate::suite::{BUILTIN_PREFIX, remove_source_paths};
use crate::text::{path_to_name, shell};

/// The PATHs of `run`, separated into cases and solutions.
struct RunPaths {
    typed_cases: Vec<PathBuf>,
    cases_from_settings: Vec<PathBuf>,
    /// The source files among the PATHs. `snakejudge main.py` means `snakejudge run -s main.py`.
    bare_sources: Vec<PathBuf>,
}

impl Resolver<'_> {
    pub fn run(&self, args: &RunArgs) -> Result<RunSpec> {
        let config = &self.settings.config;
        let is_strict = args.strict || config.strict;
        let paths = self.split_paths(&args.cases.paths);
        let problem_flags = self.problem_flags(&args.problem, UnusedFlags::RUN);
        let solution_flags = self.solution_flags(&args.solution, &paths.bare_sources);

        let mut problem = self.problem(&problem_flags)?;
        let named = self.named_solutions(&solution_flags)?;
        let view = choose_view(&named, &problem);
        if !named.sources.is_empty() {
            problem.solutions = named.specs(&problem_flags);
        }
        if problem.solutions.is_empty() {
            self.check_run_without_solution(args, &problem_flags)?;
        }
        apply_limits_and_build_flags(&mut problem, &solution_flags)?;
        if is_strict {
            require_all_validators(&mut problem);
        }

        self.apply_run_paths(&mut problem, &paths, view)?;
        self.apply_name_flags(&mut problem.cases, &args.cases);
        problem.cases.selection.shard = args.shard.or(config.shard);

        let baseline = flag_or_setting(&args.baseline, &config.baseline);
        ensure!(
            baseline.is_none() || view == View::SingleSolution,
            "--baseline takes one solution"
        );
        if args.list {
            self.warn_about_reports_of_a_listing(args);
        }

        let mut rerun_flags = self.rerun_flags(&problem, &problem_flags, &solution_flags);
        rerun_flags.add_switch("--strict", is_strict);
        problem.rerun_flags = rerun_flags.0;
        let input_files =
            [named.paths(), named_paths(&problem_flags), problem.definition_files.clone()].concat();
        Ok(RunSpec {
            problems: vec![problem],
            jobs: self.jobs(&args.cases.jobs),
            strictness: if is_strict { Strictness::Strict } else { Strictness::Lenient },
            max_failures: self.max_failures(args),
            baseline,
            reports: ReportSpec {
                format: self.format(args.format, Format::value_variants()),
                verbosity: self.verbosity(args),
                view,
                junit: flag_or_setting(&args.junit, &config.junit),
                html: flag_or_setting(&args.html, &config.html),
                json: flag_or_setting(&args.json, &config.json),
            },
            input_files: self.input_files(input_files),
        })
    }

    fn split_paths(&self, typed: &[PathBuf]) -> RunPaths {
        let is_source = |path: &Path| Language::for_path(path, &self.settings.languages).is_some();
        let mut typed_cases = typed.to_vec();
        let mut cases_from_settings = self.settings.config.paths.clone();
        let paths_in_effect =
            if typed.is_empty() { &mut cases_from_settings } else { &mut typed_cases };
        let bare_sources = remove_source_paths(paths_in_effect, is_source);
        RunPaths { typed_cases, cases_from_settings, bare_sources }
    }

    /// Checks a run that has no solution, in which the problem's reference is judged instead.
    fn check_run_without_solution(&self, args: &RunArgs, flags: &ProblemArgs) -> Result<()> {
        if flags.package.is_some() {
            ensure!(args.list, "the package has no submissions: {NAME_A_SOLUTION}");
        } else if flags.reference.is_some() {
            for flag in typed_limit_and_build_flags(&args.solution) {
                self.warn_ignored(flag, "it applies to solutions, and not to the reference");
            }
        } else {
            reject_flags_that_need_a_solution(&args.solution, &args.problem)?;
            ensure!(
                flags.describes_the_game(),
                "only Snakes and Ladders has a built-in solver: {NAME_A_SOLUTION}"
            );
        }
        Ok(())
    }

    /// Sets the paths of the cases. A bare source for the game gets the built-in cases if the user
    /// has no cases at all.
    fn apply_run_paths(
        &self,
        problem: &mut ProblemSpec,
        paths: &RunPaths,
        view: View,
    ) -> Result<()> {
        self.apply_paths(&mut problem.cases, &paths.typed_cases, &paths.cases_from_settings);
        let user_has_cases = !paths.typed_cases.is_empty()
            || !paths.cases_from_settings.is_empty()
            || self.environment.has_cases_directory;
        if user_has_cases || !matches!(problem.kind, ProblemKind::Snakes(_)) {
            return Ok(());
        }

        if !paths.bare_sources.is_empty() {
            self.note(format!(
                "there is no `{DEFAULT_CASES_DIR}` directory here, so the built-in cases are used"
            ));
            problem.cases.paths = vec![BUILTIN_PREFIX.into()];
        } else if let Some(SolutionSpec { source: Source::Path(path), .. }) =
            problem.solutions.first()
        {
            let advice = match view {
                View::Table => format!("give `{BUILTIN_PREFIX}` as the PATH"),
                View::SingleSolution => {
                    format!("write `snakejudge {}`", shell::quote(&path_to_name(path)))
                }
            };
            bail!(
                "there is no `{DEFAULT_CASES_DIR}` directory here; to use the built-in cases, {advice}"
            );
        }
        Ok(())
    }

    fn warn_about_reports_of_a_listing(&self, args: &RunArgs) {
        let report_flags = [
            ("format", args.format.is_some()),
            ("junit", args.junit.is_some()),
            ("html", args.html.is_some()),
            ("json", args.json.is_some()),
            ("baseline", args.baseline.is_some()),
        ];
        for (flag, _) in report_flags.into_iter().filter(|&(_, is_typed)| is_typed) {
            self.warn_ignored(flag, "--list only prints the names of the cases");
        }
    }

    fn max_failures(&self, args: &RunArgs) -> Option<NonZeroUsize> {
        let config = &self.settings.config;
        let limit =
            |fail_fast: bool, max_fail| if fail_fast { Some(NonZeroUsize::MIN) } else { max_fail };
        limit(args.fail_fast, args.max_fail).or(limit(config.fail_fast, config.max_fail))
    }

    fn verbosity(&self, args: &RunArgs) -> Verbosity {
        let config = &self.settings.config;
        let choice = |quiet, verbose| match (quiet, verbose) {
            (true, _) => Some(Verbosity::Quiet),
            (_, true) => Some(Verbosity::Verbose),
            _ => None,
        };
        choice(args.quiet, args.verbose)
            .or(choice(config.quiet, config.verbose))
            .unwrap_or(Verbosity::Normal)
    }

    fn rerun_flags(
        &self,
        problem: &ProblemSpec,
        problem_flags: &ProblemArgs,
        solution_flags: &SolutionArgs,
    ) -> RerunFlags {
        let mut flags = RerunFlags(self.settings.file_choice_flags.clone());
        flags.add_layouts(&problem.cases.layouts);
        // The settings may hold flags that would be errors on a command line with no solution.
        let has_solutions = !problem.solutions.is_empty();
        if has_solutions {
            flags.add_solution_flags(solution_flags);
        }
        if has_solutions || !problem_flags.describes_the_game() {
            flags.add_problem_flags(problem_flags);
        }
        flags
    }
}

/// Chooses the view from how the solutions were named, and not from their number, so that a script
/// gets the same shape of report however many files a directory or a package holds.
fn choose_view(named: &NamedSolutions, problem: &ProblemSpec) -> View {
    let judges_the_reference = named.sources.is_empty() && problem.solutions.is_empty();
    if judges_the_reference || named.single().is_some() {
        View::SingleSolution
    } else {
        View::Table
    }
}
