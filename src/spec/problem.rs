//! One problem, with its cases, solutions and limits.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bstr::ByteSlice;

use super::expected_verdicts::ExpectedVerdicts;
use super::helpers::{CheckerSpec, ExternalSpec, Io};
use super::validator_tests::ValidatorTests;
use crate::program::{BuildOptions, Limit, RequestedLimits, Source};
use crate::suite::{Layout, ListedCase, Selection};
use crate::text::compare::Comparison;
use crate::text::path_to_name;

/// The extension of the directory `X.files/`. On the case `X.in`, every solution starts in a
/// private copy of that directory, whatever its [`StartDirectory`] is.
pub const ATTACHED_FILES_EXTENSION: &str = "files";

/// The endings of the files that a package shows to contestants in place of a case.
const SHOWN_FILE_ENDINGS: [&str; 3] = [".interaction", ".statement", ".download"];

/// Returns true for a file in `X.files/`, and for one that is only shown in place of a case.
pub fn is_attached_file(name: &[u8]) -> bool {
    name.contains_str(format!(".{ATTACHED_FILES_EXTENSION}/"))
        || SHOWN_FILE_ENDINGS.iter().any(|ending| name.ends_with_str(ending))
}

/// Everything that is needed to judge solutions to one problem.
#[derive(Clone)]
pub struct ProblemSpec {
    pub kind: ProblemKind,
    /// It is `None` if only flags and settings describe the problem.
    pub origin: Option<ProblemOrigin>,
    /// Whether the game was chosen only because nothing named another problem.
    pub assumes_the_game: bool,
    pub cases: CaseSpec,
    /// What `check` tests in addition to the cases.
    pub validator_tests: Vec<ValidatorTests>,
    /// The solutions to judge. If there are none, `run` judges the problem's reference.
    pub solutions: Vec<SolutionSpec>,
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
            assumes_the_game: false,
            cases: CaseSpec::default(),
            validator_tests: Vec::new(),
            solutions: Vec::new(),
            time_limit: TimeLimit::LanguageDefault,
            memory_limit: Limit::LanguageDefault,
            output_limit: None,
            repeats: NonZeroUsize::MIN,
            known_failures: Vec::new(),
            build_options: BuildOptions::default(),
            definition_files: Vec::new(),
            rerun_flags: Vec::new(),
            run_only_flags: Vec::new(),
        }
    }

    /// Returns where `solution` starts. Named files are never written to the user's directory.
    pub fn start_directory_of(&self, solution: &SolutionSpec) -> StartDirectory {
        use StartDirectory::{Current, CurrentUnlessItHoldsCases, LinkedTo};

        let uses_files =
            matches!(self.kind, ProblemKind::External(ExternalSpec { io: Io::Files(_), .. }));
        match &solution.start_directory {
            Current | CurrentUnlessItHoldsCases if uses_files => LinkedTo(".".into()),
            start => start.clone(),
        }
    }

    /// Returns the limits for solutions. A derived time limit is not included, because it takes a
    /// run to compute it.
    pub fn limits(&self) -> RequestedLimits {
        let cpu_time = match self.time_limit {
            TimeLimit::LanguageDefault | TimeLimit::Derived(_) => Limit::LanguageDefault,
            TimeLimit::Fixed { limit, .. } => Limit::Exact(limit),
            TimeLimit::WithAllowance { limit, .. } => Limit::WithAllowance(limit),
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
}

/// What decides whether an input is valid and whether an output is correct.
#[derive(Clone)]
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

/// Where the cases are, and which of them are wanted.
#[derive(Clone, Default)]
pub struct CaseSpec {
    pub paths: Vec<PathBuf>,
    /// Whether `paths` holds only the default, because the user has named none.
    pub has_default_path: bool,
    /// The directories whose own files are cases, without all their subdirectories.
    pub problem_directories: Vec<PathBuf>,
    pub listed: Vec<ListedCase>,
    /// Whether the reference supplies the expected output of an input that has none.
    pub outputs_are_optional: bool,
    /// The user's own rules for pairing file names.
    pub layouts: Vec<Layout>,
    pub selection: Selection,
    /// The problem's own cases, if the user has named others in their place. Expected verdicts and
    /// a derived time limit still refer to these.
    pub replaced_cases: Option<Box<CaseSpec>>,
    /// Whether the files that are attached to a case are never cases themselves, whatever their
    /// names. See [`is_attached_file`].
    pub ignores_attached_files: bool,
    /// Says which of a package's cases have not been generated yet. It is safe to print.
    pub not_generated: Option<String>,
}

impl CaseSpec {
    /// Returns true if no place to look for cases has been chosen.
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.problem_directories.is_empty() && self.listed.is_empty()
    }
}

/// A solution before it is built.
#[derive(Clone)]
pub struct SolutionSpec {
    pub source: Source,
    /// What a package says about the solution. Without this, it must pass every case.
    pub expected_verdicts: Option<ExpectedVerdicts>,
    pub start_directory: StartDirectory,
}

/// Where the runs of a solution start. A private directory shows nothing that another run created.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StartDirectory {
    /// An empty private directory.
    Empty,
    /// The current directory.
    Current,
    /// A private directory with links to the entries of this directory, apart from cases.
    LinkedTo(PathBuf),
    /// Linked to the current directory if that directly holds one of the cases, and otherwise
    /// `Current`.
    CurrentUnlessItHoldsCases,
}

/// The CPU time that a solution may use on one case.
#[derive(Clone, Debug, PartialEq)]
pub enum TimeLimit {
    /// Each language has its own default.
    LanguageDefault,
    /// One limit for all languages. If `origin` names the file or flag that set it, a note tells
    /// the user.
    Fixed { limit: Duration, origin: Option<&'static str> },
    /// The limit for C and C++. Slower languages get an allowance on top of it.
    WithAllowance { limit: Duration, origin: &'static str },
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
