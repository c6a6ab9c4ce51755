//! What a command is to do, as plain data.
//!
//! `cli/resolve` and the loaders in `package/` create these values. Everything after them only
//! reads the values, and does not know which flag, setting or package each one came from.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;

use crate::os;
use crate::program::{BuildOptions, FileNames, RequestedLimits, Source};
use crate::suite::{CaseQuery, LargeDirectories, Secrets, Suite};
use crate::text::compare::Comparison;
use crate::text::path_to_name;

/// Everything that `snakejudge run` is to do.
pub struct RunSpec {
    pub problems: Vec<ProblemSpec>,
    /// The source files that `verify` cannot judge, or the other files in a directory of solutions.
    pub not_judged: Vec<NotJudged>,
    /// The number of solutions that the filters of `verify` have dropped.
    pub excluded_solutions: usize,
    pub strictness: Strictness,
    pub stop_rule: StopRule,
    /// The JSON report of an earlier run to compare with.
    pub baseline: Option<PathBuf>,
    pub reports: ReportSpec,
    /// The settings file and the programs that the user named. `--watch` watches them, and no
    /// report may overwrite them.
    pub input_files: Vec<PathBuf>,
}

/// When a solution's remaining cases are skipped.
#[derive(Clone, Copy, PartialEq)]
pub enum StopRule {
    Never,
    AfterFailures(NonZeroUsize),
    /// Each time or memory limit is a long wait, and further ones show nothing new.
    AfterThreeLimits,
}

impl StopRule {
    pub fn max_count(self) -> usize {
        match self {
            StopRule::Never => usize::MAX,
            StopRule::AfterFailures(count) => count.get(),
            StopRule::AfterThreeLimits => 3,
        }
    }
}

/// A file that may be a solution, but has no row in the report.
#[derive(Clone)]
pub struct NotJudged {
    pub path: PathBuf,
    /// The text is safe to print.
    pub reason: String,
    /// Whether it is so likely to be a solution with cases that the run fails.
    pub is_failure: bool,
}

impl NotJudged {
    pub fn new(path: impl Into<PathBuf>, reason: impl Into<String>, is_failure: bool) -> NotJudged {
        NotJudged { path: path.into(), reason: reason.into(), is_failure }
    }
}

/// How seriously a command takes the diagnostics of a case file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Formatting is ignored, and breaking a rule of the problem is a warning.
    Lenient,
    /// Formatting is ignored, and breaking a rule of the problem is an error.
    Strict,
    /// Bad formatting is a warning, and breaking a rule of the problem is an error. `check` uses
    /// it.
    Pedantic,
}

pub struct ReportSpec {
    pub format: Format,
    pub verbosity: Verbosity,
    pub view: View,
    pub files: Vec<(FileFormat, PathBuf)>,
}

/// The format of a report that is written to a file.
#[derive(Clone, Copy)]
pub enum FileFormat {
    Junit,
    Html,
    Json,
}

/// The format of a report on standard output. `Github` is the human report, with annotations and a
/// step summary for GitHub Actions.
// A doc comment on a variant would become help text, and make clap use its long layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Human,
    Json,
    Github,
    Csv,
}

impl Format {
    pub fn is_for_people(self) -> bool {
        matches!(self, Format::Human | Format::Github)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

/// How the reports arrange the results. The results themselves have the same shape in every view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// The cases of the only solution.
    SingleSolution,
    /// One row for each solution.
    Table,
    /// One row for each solution, with its problem. A problem that cannot be opened has a row too.
    TableOfProblems,
}

impl View {
    pub fn is_table(self) -> bool {
        self != View::SingleSolution
    }
}

/// Everything that is needed to judge solutions to one problem.
#[derive(Clone, Default)]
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
    /// The entries of a class, and the solutions that come with the problem. No submission may
    /// read them.
    pub class_files: Vec<PathBuf>,
    pub large_directories: Arc<LargeDirectories>,
    pub limits: RequestedLimits,
    /// How to compute the time limit, if `limits` has none. That takes a run of its own.
    pub derived_time_limit: Option<DerivedTimeLimit>,
    /// How many times a solution runs on each case, if the user has said so.
    pub repeats: Option<NonZeroUsize>,
    /// The cases, and directories of cases, that are expected to fail.
    pub known_failures: Vec<PathBuf>,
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
    /// The options for building solutions, with what they may not read.
    pub fn options_for_solutions(&self) -> BuildOptions {
        let has_files = self.solutions.iter().any(|solution| solution.source.path().is_some());
        if !has_files || !os::can_confine() {
            return self.build_options.clone();
        }
        let secrets = Secrets::of(&self.suite, self.large_directories.clone());
        let mut of_class = secrets.clone();
        of_class.hide(self.class_files.iter().cloned());
        of_class.hide(self.kind.helper_paths().cloned());
        BuildOptions {
            secrets: Some(secrets.into()),
            secrets_of_class: Some(of_class.into()),
            ..self.build_options.clone()
        }
    }
}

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
    External(ExternalSpec),
    /// The problem's directory could not be understood. The message is safe to print.
    Unreadable(String),
}

impl Default for ProblemKind {
    fn default() -> ProblemKind {
        ProblemKind::External(ExternalSpec::default())
    }
}

impl ProblemKind {
    pub fn helpers(&self) -> Option<&ExternalSpec> {
        if let ProblemKind::External(helpers) = self { Some(helpers) } else { None }
    }

    pub fn helper_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.helpers().into_iter().flat_map(ExternalSpec::programs).map(|helper| &helper.path)
    }

    pub fn reference(&self) -> Option<&Path> {
        Some(&self.helpers()?.reference.as_ref()?.path)
    }

    pub fn is_interactive(&self) -> bool {
        self.helpers().is_some_and(|helpers| helpers.io.interactor().is_some())
    }

    /// Whether the problem can generate inputs, and check outputs for them.
    pub fn can_generate_cases(&self) -> bool {
        self.helpers().is_none_or(|helpers| {
            !helpers.generators.is_empty()
                && (helpers.reference.is_some() || helpers.has_own_judge())
        })
    }

    /// The name that reports give to the reference. It is empty if there is no reference.
    pub fn reference_name(&self) -> Vec<u8> {
        match self {
            ProblemKind::Snakes(_) => "the built-in solver".into(),
            _ => self.reference().map(path_to_name).unwrap_or_default(),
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

/// A time limit that is computed by timing solutions that are known to be correct.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum InputStyle {
    // These are built to break wrong solutions.
    Hard,
    Uniform,
    /// The built-in cases first, then hard inputs with a few uniform ones among them.
    #[value(skip)]
    Mixed,
}

/// The most cases that are made from a validator.
pub const LIMIT_CASE_COUNT: u32 = 6;

/// The parts of a problem other than the game. With no parts, the expected files alone decide.
#[derive(Clone, Default, PartialEq)]
pub struct ExternalSpec {
    /// An input is valid if all of these accept it.
    pub validators: Vec<ValidatorSpec>,
    /// A solution that is trusted to be correct.
    pub reference: Option<HelperSpec>,
    /// Programs that print an input for the seed in their argument.
    pub generators: Vec<HelperSpec>,
    /// Programs that take no argument and always print the same input.
    pub single_generators: Vec<HelperSpec>,
    /// The validator from which limit cases are made. It is one of `validators`.
    pub limit_validator: Option<PathBuf>,
    pub checker: CheckerSpec,
    pub io: Io,
    /// Whether the problem is known to accept several outputs, which only a program can check.
    pub needs_checker: bool,
}

impl ExternalSpec {
    pub fn programs(&self) -> impl Iterator<Item = &HelperSpec> {
        let checkers = match &self.checker {
            CheckerSpec::Programs { programs, .. } => &programs[..],
            CheckerSpec::Compare(_) => &[],
        };
        (self.reference.iter())
            .chain(self.io.interactor())
            .chain(checkers)
            .chain(self.validators.iter().map(|validator| &validator.program))
            .chain(&self.generators)
            .chain(&self.single_generators)
    }

    /// Whether a checker or an interactor decides what is correct.
    pub fn has_own_judge(&self) -> bool {
        self.io.interactor().is_some() || matches!(self.checker, CheckerSpec::Programs { .. })
    }
}

/// How a solution gets its input and delivers its output.
#[derive(Clone, Default, PartialEq)]
pub enum Io {
    #[default]
    Streams,
    /// It reads one file and writes another, in a private directory.
    Files(FileNames),
    /// It talks to this program, which is called like a checker and has a checker's exit codes.
    Interactive { program: HelperSpec, convention: Convention },
}

impl Io {
    pub fn interactor(&self) -> Option<&HelperSpec> {
        if let Io::Interactive { program, .. } = self { Some(program) } else { None }
    }
}

/// A helper program before it is built.
#[derive(Clone, Debug, PartialEq)]
pub struct HelperSpec {
    /// A source file, a directory of sources, or an executable.
    pub path: PathBuf,
    /// The arguments that follow those of each call.
    pub arguments: Vec<String>,
    /// The programs that take its place, in turn, if it cannot be built.
    pub substitutes: Vec<PathBuf>,
}

impl From<PathBuf> for HelperSpec {
    fn from(path: PathBuf) -> HelperSpec {
        HelperSpec { path, arguments: Vec::new(), substitutes: Vec::new() }
    }
}

#[derive(Clone, PartialEq)]
pub struct ValidatorSpec {
    pub program: HelperSpec,
    pub convention: Convention,
    /// Whether the command may go on without this validator if its toolchain is not installed.
    pub is_optional: bool,
}

#[derive(Clone, PartialEq)]
pub enum CheckerSpec {
    /// The output must match the expected output.
    Compare(Comparison),
    /// All of these programs must accept the output.
    Programs { programs: Vec<HelperSpec>, convention: Convention },
}

impl CheckerSpec {
    /// How outputs are compared if no program is run.
    pub fn comparison(&self) -> Comparison {
        if let CheckerSpec::Compare(how) = self { *how } else { Comparison::default() }
    }
}

impl Default for CheckerSpec {
    fn default() -> CheckerSpec {
        CheckerSpec::Compare(Comparison::default())
    }
}

/// How a validator, a checker or an interactor is called, and what its exit codes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// A checker is called with `INPUT OUTPUT EXPECTED`. It exits with 0 to accept, and with 1, 2,
    /// 4 or 8 to reject. A validator accepts with 0 or 42.
    Testlib,
    /// The same, but a checker gets both outputs without whitespace at the ends of their lines and
    /// without the last newline. The checkers of testcase.ac rely on that.
    TrimmedTestlib,
    /// A checker is called with `INPUT EXPECTED FEEDBACK/`, and reads the output from standard
    /// input. It exits with 42 to accept and with 43 to reject. A validator accepts with 42.
    Kattis,
    /// The same, for a scoring package. A checker or an interactor that writes one of the
    /// [`KATTIS_SCORE_FILES`] has failed, because points are not computed.
    KattisScoring,
    /// A checker is called with `INPUT OUTPUT`, as by the CPH editor extension. It exits with 0 to
    /// accept, and with any other code to reject.
    Cph,
}

/// The files in which a Kattis output validator reports the score of a case.
pub const KATTIS_SCORE_FILES: [&str; 2] = ["score.txt", "score_multiplier.txt"];

impl Convention {
    pub fn is_kattis(self) -> bool {
        matches!(self, Convention::Kattis | Convention::KattisScoring)
    }
}

/// Files with which a package tests its validators, which all get the same arguments. Only `check`
/// uses them.
#[derive(Clone)]
pub struct ValidatorTests {
    pub helpers: ExternalSpec,
    pub tests: Vec<ValidatorTest>,
}

/// One test. Only a test of an output reads `expected` and `output`.
#[derive(Clone)]
pub struct ValidatorTest {
    pub kind: ValidatorTestKind,
    pub input: PathBuf,
    pub expected: PathBuf,
    pub output: PathBuf,
}

/// What the validators must say about a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValidatorTestKind {
    /// The input is that of a case, and the validators need arguments that only some cases have.
    ValidInput,
    InvalidInput,
    /// The input is that of a case, which must have its answer in `expected`.
    HasAnswer,
    /// The answer of a sample is shown to contestants, so the output validator must accept it.
    SampleAnswer,
    ValidOutput,
    InvalidOutput,
}

impl ValidatorTestKind {
    pub fn is_only_for_strict(self) -> bool {
        matches!(self, ValidatorTestKind::HasAnswer | ValidatorTestKind::SampleAnswer)
    }
}

/// The verdict of one case, in the terms of the Kattis package format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KattisVerdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    /// A crash. In this format, passing the memory limit or the output limit counts as one too.
    RunTimeError,
    /// The case or a helper program is at fault. No rule permits this.
    NotJudged,
}

impl KattisVerdict {
    /// A noun phrase for messages.
    pub fn description(self) -> &'static str {
        match self {
            KattisVerdict::Accepted => "a pass",
            KattisVerdict::WrongAnswer => "a wrong answer",
            KattisVerdict::TimeLimit => "a timeout",
            KattisVerdict::RunTimeError => "a runtime error",
            KattisVerdict::NotJudged => "a case that could not be judged",
        }
    }
}

/// What a solution is expected to do. It must satisfy every rule.
#[derive(Clone, Debug)]
pub struct ExpectedVerdicts {
    /// The name of the expectation, such as `wrong_answer`. JSON reports call it `expected`.
    pub name: String,
    pub rules: Vec<VerdictRule>,
    /// Whether the rules are only about the first failure by name, as in a legacy package, whose
    /// judges stop there.
    pub first_failure_decides: bool,
    /// Under `--strict`, the time limit is multiplied by this, so that a close result fails.
    pub time_margin: Option<f64>,
}

/// One condition on the verdicts that a solution gets over all the cases.
#[derive(Clone, Debug, PartialEq)]
pub struct VerdictRule {
    /// Every case must get one of these verdicts.
    pub permitted: Vec<KattisVerdict>,
    /// At least one case must get one of these verdicts.
    pub required: Vec<KattisVerdict>,
}

impl ExpectedVerdicts {
    /// Whether a single case with this verdict refutes the expectation, wherever it is and
    /// even if the remaining cases do not run.
    pub fn is_refuted_by(&self, verdict: KattisVerdict) -> bool {
        use KattisVerdict::{NotJudged, RunTimeError, TimeLimit, WrongAnswer};
        let may_follow_a_failure = self.first_failure_decides
            && verdict != NotJudged
            && [WrongAnswer, TimeLimit, RunTimeError].into_iter().any(|other| self.permits(other));
        !self.permits(verdict) && !may_follow_a_failure
    }

    pub fn permits(&self, verdict: KattisVerdict) -> bool {
        self.rules.iter().all(|rule| rule.permitted.contains(&verdict))
    }

    /// The required verdicts of the first rule that none of the `seen` verdicts satisfies.
    /// This refutes the expectation only if every case has run.
    pub fn unmet_requirement(&self, seen: &[KattisVerdict]) -> Option<&[KattisVerdict]> {
        let mut requirements = self.rules.iter().map(|rule| rule.required.as_slice());
        requirements.find(|required| !seen.iter().any(|verdict| required.contains(verdict)))
    }
}
