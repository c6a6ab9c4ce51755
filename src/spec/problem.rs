//! One problem, with its cases, solutions and limits.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::expected_verdicts::ExpectedVerdicts;
use super::helpers::{CheckerSpec, ExternalSpec};
use super::validator_tests::ValidatorTests;
use crate::os;
use crate::program::{BuildOptions, Limit, RequestedLimits, Source};
use crate::suite::{Case, CaseGuard, CaseQuery, ListedCase, Secrets, Suite};
use crate::text::compare::Comparison;
use crate::text::path_to_name;

/// Everything that is needed to judge solutions to one problem.
#[derive(Clone)]
pub struct ProblemSpec {
    pub kind: ProblemKind,
    pub origin: Option<ProblemOrigin>,
    /// It is set if some inputs are valid boards, but too few for the problem to be the game.
    pub boards_among_inputs: Option<BoardCount>,
    pub cases: CaseQuery,
    /// What `cases` has found and selected.
    pub suite: Arc<Suite>,
    /// All the problem's own cases, if `suite` may lack some. Expected verdicts and a derived time
    /// limit refer to these.
    pub own_suite: Option<Arc<Suite>>,
    /// Says which of a package's cases have not been generated yet. It is safe to print.
    pub not_generated: Option<String>,
    /// What `check` tests in addition to the cases.
    pub validator_tests: Vec<ValidatorTests>,
    /// The solutions to judge. If there are none, `run` judges the problem's reference.
    pub solutions: Vec<SolutionSpec>,
    /// The entries of a class, and the solutions that come with the problem. No submission may read them.
    pub class_files: Vec<PathBuf>,
    pub time_limit: TimeLimit,
    /// The memory limit in MB.
    pub memory_limit: Limit<u64>,
    /// The output limit in MB, if the problem states one.
    pub output_limit: Option<u64>,
    /// How many times a solution runs on each case.
    pub repeats: NonZeroUsize,
    /// The cases, and directories of cases, that are expected to fail.
    pub known_failures: Vec<PathBuf>,
    /// How the solutions are built.
    pub build_options: BuildOptions,
    /// Whether what the helper programs print is kept for the next run.
    pub caches_outputs: bool,
    /// The files that this description was read from, including optional ones that do not exist.
    pub definition_files: Vec<PathBuf>,
    /// The flags that judge a single case in the same way as this run, apart from the solution.
    pub rerun_flags: Vec<OsString>,
    /// The further flags of that kind that `run` has but `stress` does not.
    pub run_only_flags: Vec<OsString>,
}

impl ProblemSpec {
    /// Returns a problem with no cases, no solutions, and each language's default limits.
    pub fn new(kind: ProblemKind) -> ProblemSpec {
        ProblemSpec {
            kind,
            origin: None,
            boards_among_inputs: None,
            cases: CaseQuery::default(),
            suite: Arc::default(),
            own_suite: None,
            not_generated: None,
            validator_tests: Vec::new(),
            solutions: Vec::new(),
            class_files: Vec::new(),
            time_limit: TimeLimit::LanguageDefault,
            memory_limit: Limit::LanguageDefault,
            output_limit: None,
            repeats: NonZeroUsize::MIN,
            known_failures: Vec::new(),
            build_options: BuildOptions::default(),
            caches_outputs: false,
            definition_files: Vec::new(),
            rerun_flags: Vec::new(),
            run_only_flags: Vec::new(),
        }
    }

    pub fn has_empty_input(&self) -> bool {
        self.cases.listed.iter().any(|case| matches!(case, ListedCase::EmptyInput(_)))
    }

    pub fn is_limit_case(&self, case: Case) -> bool {
        let validator = self.kind.helpers().and_then(|helpers| helpers.limit_validator.as_deref());
        case.file().generator_call().is_some_and(|call| Some(call.generator) == validator)
    }

    /// The options for building solutions, with what they may not read.
    pub fn options_for_solutions(&self) -> BuildOptions {
        if !os::can_confine()
            || self.solutions.iter().all(|solution| solution.source.path().is_none())
        {
            return self.build_options.clone();
        }
        let secrets = Secrets::of(&self.suite);
        let mut of_class = secrets.clone();
        of_class.hide(self.class_files.iter().cloned());
        let helpers = self.kind.helpers().into_iter().flat_map(ExternalSpec::programs);
        of_class.hide(helpers.map(|helper| helper.path.clone()));
        BuildOptions {
            secrets: Some(secrets.into()),
            secrets_of_class: Some(of_class.into()),
            ..self.build_options.clone()
        }
    }

    /// Starts to guard the cases, unless the system keeps every solution from changing them.
    pub fn guard<'a>(&self, suite: &'a Suite) -> anyhow::Result<Option<CaseGuard<'a>>> {
        let has_command =
            self.solutions.iter().any(|solution| matches!(solution.source, Source::Command(_)));
        let is_needed = has_command || (!self.solutions.is_empty() && !os::can_confine());
        is_needed.then(|| CaseGuard::new(suite, has_command)).transpose()
    }

    /// Returns the limits for solutions. A derived time limit is not included, because it takes a
    /// run to compute it.
    pub fn limits(&self) -> RequestedLimits {
        let cpu_time = match self.time_limit {
            TimeLimit::LanguageDefault | TimeLimit::Derived(_) => Limit::LanguageDefault,
            TimeLimit::Fixed(limit) => Limit::Exact(limit),
            TimeLimit::WithAllowance(limit) => Limit::WithAllowance(limit),
        };
        RequestedLimits {
            cpu_time,
            memory_megabytes: self.memory_limit,
            output_megabytes: self.output_limit,
        }
    }
}

/// Where a problem was found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProblemOrigin {
    pub directory: PathBuf,
    /// The title that the directory gives it. It is not escaped.
    pub title: Option<String>,
    /// Whether the number of a solution has chosen it.
    pub is_from_library: bool,
}

/// What decides whether an input is valid and whether an output is correct.
#[derive(Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "Where there are many problems, most are external.")]
pub enum ProblemKind {
    /// The built-in game. The comparison applies to the output of solutions.
    Snakes(Comparison),
    /// Any other problem.
    External(ExternalSpec),
    /// The problem's directory could not be understood. The message is safe to print.
    Unreadable(String),
}

impl ProblemKind {
    pub fn helpers(&self) -> Option<&ExternalSpec> {
        if let ProblemKind::External(helpers) = self { Some(helpers) } else { None }
    }

    /// Returns true if the problem can generate inputs, and check outputs for them.
    pub fn can_generate_cases(&self) -> bool {
        match self {
            ProblemKind::Snakes(_) => true,
            ProblemKind::External(ExternalSpec { generators, reference, checker, .. }) => {
                let has_checker = matches!(checker, CheckerSpec::Programs { .. });
                !generators.is_empty()
                    && (reference.is_some() || has_checker || self.is_interactive())
            }
            ProblemKind::Unreadable(_) => false,
        }
    }

    /// Returns true if solutions talk to an interactor.
    pub fn is_interactive(&self) -> bool {
        matches!(self, ProblemKind::External(helpers) if helpers.io.interactor().is_some())
    }

    /// Returns the name that reports give to the reference. It is empty if there is no reference.
    pub fn reference_name(&self) -> Vec<u8> {
        match self {
            ProblemKind::Snakes(_) => "the built-in solver".into(),
            ProblemKind::External(ExternalSpec { reference: Some(reference), .. }) => {
                path_to_name(&reference.path)
            }
            ProblemKind::External(_) | ProblemKind::Unreadable(_) => Vec::new(),
        }
    }
}

/// How many of the first inputs of a directory are valid boards.
#[derive(Clone, Copy, PartialEq)]
pub struct BoardCount {
    pub valid: usize,
    pub inputs: usize,
}

/// A solution before it is built.
#[derive(Clone)]
pub struct SolutionSpec {
    pub source: Source,
    /// What a package says about the solution. Without this, it must pass every case.
    pub expected_verdicts: Option<ExpectedVerdicts>,
}

/// The CPU time that a solution may use on one case.
#[derive(Clone, Debug, PartialEq)]
pub enum TimeLimit {
    /// Each language has its own default.
    LanguageDefault,
    /// One limit for all languages.
    Fixed(Duration),
    /// The limit for C and C++. Slower languages get an allowance on top of it.
    WithAllowance(Duration),
    /// The limit is computed by timing solutions that are known to be correct.
    Derived(DerivedTimeLimit),
}

/// The rule for computing a time limit.
#[derive(Clone, Debug, PartialEq)]
pub struct DerivedTimeLimit {
    /// The correct solutions to time. If there are any, one of them must be able to run.
    pub accepted_solutions: Vec<PathBuf>,
    /// The wrong solutions that must also finish in time.
    pub other_solutions: Vec<PathBuf>,
    /// The slowest run is multiplied by this.
    pub multiplier: f64,
    /// The product is rounded up to a multiple of this many seconds.
    pub resolution: f64,
}

/// What kind of inputs to generate. A generator program has only one kind, and ignores this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputStyle {
    /// Inputs that are built to break wrong solutions.
    Hard,
    /// Inputs that are drawn uniformly at random.
    Uniform,
    /// The built-in cases first, then hard inputs with a few uniform ones among them.
    Mixed,
}
