//! Resolves the command line of `stress`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::boards::are_boards;
use super::choose::ProblemLookup;
use super::directory::TypedFlags;
use super::problem::with_settings;
use super::resolver::Resolver;
use super::solutions::{
    NAME_A_SOLUTION, NamedSolutions, apply_limits_and_build_flags, limits_with_settings,
};
use crate::cli::args::{HUMAN_OR_JSON, Seconds, StressArgs, UnusedFlags};
use crate::cli::open;
use crate::judge::stress::StressOptions;
use crate::package::named_roles::{Role, role_of};
use crate::program::Source;
use crate::spec::{CaseSpec, Format, ProblemSpec, SolutionSpec};
use crate::suite::{BUILTIN_PREFIX, ListedCase};
use crate::text::escape;

// The help texts in `args/solution_commands.rs` repeat these defaults.
const DEFAULT_COUNT: usize = 1000;
const DEFAULT_TIME: Duration = Duration::from_secs(30);

/// What `stress` is to do.
pub struct StressSpec {
    /// Its cases, if it has any, are tried before any input is generated.
    pub problem: ProblemSpec,
    pub jobs: Option<NonZeroUsize>,
    pub solution: SolutionSpec,
    pub options: StressOptions,
    /// The directory in which to save a counterexample.
    pub save_directory: Option<PathBuf>,
    pub format: Format,
}

impl Resolver<'_> {
    pub fn stress(&self, args: &StressArgs) -> Result<StressSpec> {
        let case = self.case_to_stress(args)?;
        let bare_source = if case.is_some() { &[] } else { args.file.as_slice() };
        let named = self.named_solutions(&args.solution, bare_source, &[])?;
        let Some(source) = named.single() else {
            bail!("stress needs one solution: {NAME_A_SOLUTION}");
        };
        let mut problem = match self.directory_to_stress(args, &named, source, case)? {
            Some(problem) => problem,
            None => {
                let solutions = vec![named.spec_of(source)];
                ProblemSpec { solutions, ..self.described_problem_to_stress(args, case)? }
            }
        };
        if let Some(case) = case {
            self.apply_paths(&mut problem.cases, &[case.into()], &[]);
        } else {
            // The search itself covers the built-in cases and the generators' seeds.
            problem.cases.paths.retain(|path| path != BUILTIN_PREFIX);
            problem.cases.listed.retain(|case| !matches!(case, ListedCase::Seeded { .. }));
        }
        if args.save.is_none() && problem.cases.is_empty() && !args.layouts.layout.is_empty() {
            self.warn_ignored("layout", "without --save, no case is written");
        }

        let seconds = args.seconds.or(self.settings.config.seconds);
        Ok(StressSpec {
            solution: problem.solutions.remove(0),
            jobs: self.jobs(&args.jobs),
            options: StressOptions {
                seed: self.seed(args.seed),
                count: self.count(args.count).unwrap_or(DEFAULT_COUNT),
                can_generate: problem.kind.can_generate_cases(),
                time: seconds.map_or(DEFAULT_TIME, |Seconds(time)| time),
            },
            problem,
            save_directory: args.save.clone(),
            format: self.format(args.format, HUMAN_OR_JSON),
        })
    }

    /// Returns FILE if it names a case, which it does when a flag names the solution.
    fn case_to_stress<'a>(&self, args: &'a StressArgs) -> Result<Option<&'a Path>> {
        let Some(path) = args.file.as_deref().filter(|_| args.solution.names_a_solution()) else {
            return Ok(None);
        };
        // In a problem directory, a program that prints one input also names that case.
        let prints_a_case = role_of(path.file_name().unwrap_or_default()) == Role::SingleGenerator;
        ensure!(
            prints_a_case || !self.is_source_file(path),
            "stress needs one solution, but both {} and a flag name one",
            escape::path(path)
        );
        Ok(Some(path))
    }

    /// Returns the problem that `--package`, the library or the solution's directory gives, if any.
    fn directory_to_stress(
        &self,
        args: &StressArgs,
        named: &NamedSolutions,
        source: &Source,
        case: Option<&Path>,
    ) -> Result<Option<ProblemSpec>> {
        let flags = with_settings(&args.problem, &self.settings.config);
        let limits = &args.solution.limits;
        let typed = TypedFlags { problem: Some(&args.problem), limits, layouts: &args.layouts };

        let mut problem = None;
        // A library that only the settings name does not choose the problem of a typed case.
        let may_choose = case.is_none() || args.library.library.is_some();
        if may_choose && args.problem.package.is_none() && flags.generator.is_none() {
            let library = self.library(&args.library)?;
            let looks_at_solution = case.is_none() && !self.has_default_cases();
            let lookup = ProblemLookup { library: library.as_deref(), looks_at_solution };
            problem = self.choose_problems(named, lookup, typed)?.problems.pop();
        } else if args.library.library.is_some() {
            self.warn_ignored("library", "a package or a generator describes the problem");
        }
        if let (None, Some(path)) = (&problem, &flags.package) {
            let chosen =
                self.require_problem(&self.open_named_directory(path)?, source.path(), typed)?;
            problem = Some(ProblemSpec {
                solutions: vec![named.spec_for_problem_directory(source)],
                ..chosen
            });
        }
        if problem.is_some() {
            self.warn_if_checker_decides(&args.problem, &flags);
        }
        Ok(problem)
    }

    fn described_problem_to_stress(
        &self,
        args: &StressArgs,
        case: Option<&Path>,
    ) -> Result<ProblemSpec> {
        let flags = self.problem_flags(&args.problem, UnusedFlags::STRESS);
        let mut problem = self.described_problem(&flags);
        ensure!(
            case.is_some() || problem.kind.can_generate_cases(),
            "to stress another problem, give --generator FILE, and --reference FILE or --checker \
             FILE or --interactor FILE"
        );
        problem.cases.layouts = self.layouts(&args.layouts);
        if case.is_none() && flags.describes_the_game() && self.has_default_cases() {
            self.note_if_cases_are_not_boards(problem.cases.clone());
        }
        let limits = limits_with_settings(&args.solution.limits, &self.settings.config);
        apply_limits_and_build_flags(&mut problem, &limits)?;
        Ok(problem)
    }

    /// Adds a note if the user's default cases are not boards, because `stress` will use boards.
    fn note_if_cases_are_not_boards(&self, mut cases: CaseSpec) {
        self.apply_paths(&mut cases, &[], &self.settings.config.paths);
        cases.paths.retain(|path| path.is_dir());
        if open::list_cases(&cases).is_ok_and(|suite| suite.len() > 0 && !are_boards(&suite)) {
            self.note(
                "the problem is taken to be Snakes and Ladders, although your cases are not \
                 boards; for another problem, give `-p DIR`, or --generator and --reference"
                    .into(),
            );
        }
    }
}
