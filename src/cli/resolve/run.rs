//! Resolves the command line of `run` into a [`RunSpec`].

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::boards;
use super::choose::{ChosenProblems, ProblemLookup};
use super::directory::{ProblemDirectory, TypedFlags, cannot_judge};
use super::groups::{ProblemKey, SolutionGroup, SolutionGroups};
use super::problem::{apply_strict, named_paths, with_settings};
use super::reports::ONLY_NAMES;
use super::rerun::RerunFlags;
use super::resolver::{DEFAULT_CASES_DIR, Resolver, flag_or_setting};
use super::solutions::{
    NAME_A_SOLUTION, NamedSolutions, apply_limits_and_build_flags, limits_with_settings,
    reject_flags_that_need_a_solution, typed_limit_and_build_flags,
};
use crate::cli::args::{ProblemArgs, RunArgs, UnusedFlags};
use crate::cli::open;
use crate::package::named_roles::{Role, role_of};
use crate::program::Source;
use crate::spec::{
    CaseSpec, NotJudged, ProblemSpec, RunSpec, SolutionSpec, StartDirectory, Strictness, View,
};
use crate::suite::{BUILTIN_PREFIX, remove_source_paths};
use crate::text::{escape, shell};

/// The command line of `run`, with its PATHs separated into cases and solutions.
struct RunCommandLine<'a> {
    args: &'a RunArgs,
    typed_cases: Vec<PathBuf>,
    cases_from_settings: Vec<PathBuf>,
    /// Whether a source file is among the PATHs, as in `snakejudge main.py`.
    has_bare_source: bool,
    named: NamedSolutions,
}

impl RunCommandLine<'_> {
    fn typed_flags(&self) -> TypedFlags<'_> {
        let RunArgs { problem, solution, cases, .. } = self.args;
        TypedFlags { problem: Some(problem), limits: &solution.limits, layouts: &cases.layouts }
    }
}

impl Resolver<'_> {
    pub fn run(&self, args: &RunArgs) -> Result<RunSpec> {
        let config = &self.settings.config;
        let line = self.read_paths(args)?;
        let problem_flags = with_settings(&args.problem, config);

        let ChosenProblems { mut problems, remaining } = self.problems_of_solutions(&line)?;
        if problems.is_empty() || !remaining.is_empty() {
            match &problem_flags.package {
                Some(path) => problems.extend(self.problems_in(path, &remaining, &line)?),
                None => problems.push(self.problem_from_flags(&remaining, &line)?),
            }
        }

        let known_failures = self.known_failures(&args.known_failure, &problems)?;
        let is_strict = args.strict || config.strict;
        let mut input_files = [line.named.paths(), named_paths(&problem_flags)].concat();
        for problem in &mut problems {
            if problem.origin.is_some() {
                self.apply_paths(&mut problem.cases, &line.typed_cases, &[]);
                self.drop_unused_generators(problem, Some(&args.problem));
            }
            self.apply_name_flags(&mut problem.cases, &args.cases);
            problem.cases.selection.shard = args.shard.or(config.shard);
            if is_strict {
                apply_strict(problem);
            }
            self.apply_repeats(problem, &args.runs);
            problem.known_failures = known_failures.clone();
            input_files.extend(problem.definition_files.iter().cloned());
        }
        if problems.iter().any(|problem| problem.origin.is_some()) {
            self.warn_if_checker_decides(&args.problem, &problem_flags);
        }

        let view = choose_view(&line.named, &problems);
        let baseline = flag_or_setting(&args.baseline, &config.baseline);
        ensure!(baseline.is_none() || !view.is_table(), "--baseline takes one solution");
        if args.list {
            self.warn_about_reports_of_a_listing(&args.reports);
            if args.baseline.is_some() {
                self.warn_ignored("baseline", ONLY_NAMES);
            }
        }
        Ok(RunSpec {
            problems,
            excluded_solutions: 0,
            not_judged: line.named.not_judged,
            jobs: self.jobs(&args.cases.jobs),
            strictness: if is_strict { Strictness::Strict } else { Strictness::Lenient },
            max_failures: self.max_failures(&args.runs),
            baseline,
            reports: self.reports(&args.reports, view),
            input_files: self.input_files(input_files),
        })
    }

    fn read_paths<'a>(&self, args: &'a RunArgs) -> Result<RunCommandLine<'a>> {
        let mut typed_cases = args.cases.paths.clone();
        let mut cases_from_settings = self.settings.config.paths.clone();
        // In a problem directory, a program that prints one input also names that case.
        let names_a_case = |path: &mut PathBuf| {
            args.problem.package.is_some()
                && role_of(path.file_name().unwrap_or_default()) == Role::SingleGenerator
        };
        let generated_cases: Vec<PathBuf> = typed_cases.extract_if(.., names_a_case).collect();

        let paths_in_effect =
            if args.cases.paths.is_empty() { &mut cases_from_settings } else { &mut typed_cases };
        let bare_sources = remove_source_paths(paths_in_effect, |path| self.is_source_file(path));
        typed_cases.extend(generated_cases);
        Ok(RunCommandLine {
            args,
            typed_cases,
            cases_from_settings,
            has_bare_source: !bare_sources.is_empty(),
            named: self.named_solutions(
                &args.solution,
                &bare_sources,
                &self.layouts(&args.cases.layouts),
            )?,
        })
    }

    /// Chooses problems for the solutions, unless the command line says which cases to use.
    fn problems_of_solutions(&self, line: &RunCommandLine) -> Result<ChosenProblems> {
        let RunCommandLine { args, named, .. } = line;
        let names_cases = !line.typed_cases.is_empty() || args.problem.package.is_some();
        if names_cases || named.sources.is_empty() {
            if args.library.library.is_some() {
                self.warn_ignored("library", "it needs a solution, and no PATH or --package");
            }
            return Ok(ChosenProblems { problems: Vec::new(), remaining: named.sources.clone() });
        }
        let library = self.library(&args.library)?;
        let looks_at_solution = line.has_bare_source && !self.has_default_cases();
        let lookup = ProblemLookup { library: library.as_deref(), looks_at_solution };
        self.choose_problems(named, lookup, line.typed_flags())
    }

    /// Returns the problems for judging `sources` on a problem directory, or its own solutions if
    /// there are no `sources`. There are several if solutions have CPH files.
    fn problems_in(
        &self,
        path: &Path,
        sources: &[Source],
        line: &RunCommandLine,
    ) -> Result<Vec<ProblemSpec>> {
        let typed = line.typed_flags();
        let directory = self.open_named_directory(path)?;
        let mut solutions: Vec<SolutionSpec> =
            sources.iter().map(|source| line.named.spec_for_problem_directory(source)).collect();
        if solutions.is_empty() {
            let own = self.own_solutions(&directory, typed).with_context(|| cannot_judge(path))?;
            for NotJudged { path, reason } in own.not_judged {
                self.note(format!("{} is not judged: {reason}", escape::path(&path)));
            }
            solutions = own.solutions;
            if directory.listing.has_cph_directory {
                solutions.retain(|solution| self.has_cases_or_note(&directory, solution, typed));
            }
            // Unlike `verify`, `run` links every private directory to the current one.
            for solution in &mut solutions {
                if let StartDirectory::LinkedTo(source) = &mut solution.start_directory {
                    *source = ".".into();
                }
            }
        }
        if solutions.is_empty() {
            let problem = self.require_problem(&directory, None, typed)?;
            ensure!(line.args.list, "{} has no solutions: {NAME_A_SOLUTION}", escape::path(path));
            return Ok(vec![problem]);
        }

        let mut groups = SolutionGroups::default();
        for solution in solutions {
            groups.add(ProblemKey::new(&directory, &solution.source, None), solution);
        }
        let mut problems = Vec::new();
        for SolutionGroup { solutions, .. } in groups.into_vec() {
            let problem = self.require_problem(&directory, solutions[0].source.path(), typed)?;
            problems.push(ProblemSpec { solutions, ..problem });
        }
        Ok(problems)
    }

    /// Returns false, with a note, for a solution that has neither a CPH file nor any other cases.
    fn has_cases_or_note(
        &self,
        directory: &ProblemDirectory,
        solution: &SolutionSpec,
        typed: TypedFlags,
    ) -> bool {
        let Some(path) = solution.source.path() else { return true };
        // An error is reported when the problem is loaded.
        let has_cases = self.has_problem(directory, path, typed).unwrap_or(true);
        if !has_cases {
            self.note(format!("{} is not judged: it has no cases", escape::path(path)));
        }
        has_cases
    }

    /// Returns the problem that only flags, settings and defaults describe.
    fn problem_from_flags(&self, sources: &[Source], line: &RunCommandLine) -> Result<ProblemSpec> {
        let args = line.args;
        let flags = self.problem_flags(&args.problem, UnusedFlags::RUN);
        let limits = limits_with_settings(&args.solution.limits, &self.settings.config);
        let mut problem = self.described_problem(&flags);
        problem.solutions = sources.iter().map(|source| line.named.spec_of(source)).collect();
        if sources.is_empty() {
            self.check_run_without_solution(args, &flags)?;
        }
        apply_limits_and_build_flags(&mut problem, &limits)?;
        problem.cases.layouts = self.layouts(&args.cases.layouts);
        self.apply_paths(&mut problem.cases, &line.typed_cases, &line.cases_from_settings);
        if flags.describes_the_game() && line.typed_cases.is_empty() {
            self.offer_builtin_cases(&mut problem, line)?;
        }

        let mut rerun_flags = RerunFlags::new(self.settings, &problem.cases.layouts);
        // The settings may hold flags that would be errors on a command line with no solution.
        if !sources.is_empty() {
            rerun_flags.add_limit_flags(&limits);
        }
        if !sources.is_empty() || !flags.describes_the_game() {
            rerun_flags.add_problem_flags(&flags);
        }
        problem.rerun_flags = rerun_flags.into_arguments();
        Ok(problem)
    }

    /// Checks a run that has no solution, in which the problem's reference is judged instead.
    fn check_run_without_solution(&self, args: &RunArgs, flags: &ProblemArgs) -> Result<()> {
        let limits = &args.solution.limits;
        ensure!(flags.interactor.is_none(), "an interactor needs a solution: {NAME_A_SOLUTION}");
        if flags.reference.is_some() {
            for flag in typed_limit_and_build_flags(limits) {
                self.warn_ignored(flag, "it applies to solutions, and not to the reference");
            }
        } else {
            reject_flags_that_need_a_solution(limits, &args.problem)?;
            ensure!(
                flags.describes_the_game(),
                "only Snakes and Ladders has a built-in solver: {NAME_A_SOLUTION}"
            );
        }
        Ok(())
    }

    /// Gives a bare source the built-in cases if the user has no cases at all. Otherwise it says
    /// how to get them, where that helps.
    fn offer_builtin_cases(&self, problem: &mut ProblemSpec, line: &RunCommandLine) -> Result<()> {
        let no_cases = format!("there is no `{DEFAULT_CASES_DIR}` directory here");
        let user_has_cases =
            !line.cases_from_settings.is_empty() || self.environment.has_cases_directory;
        let first_solution = problem.solutions.iter().find_map(|solution| solution.source.path());

        if line.has_bare_source && user_has_cases {
            if let Some(solution) = first_solution {
                self.note_pairs_beside(solution, &problem.cases);
            }
            self.note_how_to_add_builtin_cases(&problem.cases);
        } else if line.has_bare_source {
            self.note(format!("{no_cases}, so the built-in cases are used"));
            problem.cases.paths = vec![BUILTIN_PREFIX.into()];
            problem.cases.has_default_path = false;
            problem.assumes_the_game = true;
        } else if !user_has_cases && let Some(path) = first_solution {
            let advice = match line.named.single() {
                Some(_) => format!("write `snakejudge {}`", shell::quote_path(path)),
                None => format!("give `{BUILTIN_PREFIX}` as the PATH"),
            };
            bail!("{no_cases}; to use the built-in cases, {advice}");
        }
        Ok(())
    }

    /// Gives the note only if the user's cases are boards and the built-in ones are not among them.
    fn note_how_to_add_builtin_cases(&self, cases: &CaseSpec) {
        let is_special = |path: &PathBuf| path == "-" || path == BUILTIN_PREFIX;
        if !cases.paths.iter().any(is_special)
            && open::list_cases(cases).is_ok_and(|suite| boards::are_boards(&suite))
        {
            let paths: Vec<String> =
                cases.paths.iter().map(|path| shell::quote_path(path)).collect();
            let paths = paths.join(" ");
            self.note(format!(
                "to add the built-in cases, give the PATHs `{paths} {BUILTIN_PREFIX}`"
            ));
        }
    }
}

/// Chooses the view from how the solutions were named, and not from their number, so that a script
/// gets the same shape of report however many files a directory or a package holds.
fn choose_view(named: &NamedSolutions, problems: &[ProblemSpec]) -> View {
    let judges_the_reference = problems.iter().all(|problem| problem.solutions.is_empty());
    if judges_the_reference || named.single().is_some() {
        View::SingleSolution
    } else {
        View::Table
    }
}
