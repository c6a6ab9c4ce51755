//! The helper programs that describe a problem other than the game.

use std::path::PathBuf;

use crate::program::FileNames;
use crate::text::compare::Comparison;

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
    /// Returns all the helper programs.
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

    /// Returns true if there is any helper program.
    pub fn has_programs(&self) -> bool {
        self.programs().next().is_some()
    }

    /// Returns true if a checker or an interactor decides what is correct.
    pub fn has_own_judge(&self) -> bool {
        self.io.interactor().is_some() || matches!(self.checker, CheckerSpec::Programs { .. })
    }

    pub fn without_programs(&self) -> ExternalSpec {
        ExternalSpec { checker: self.checker.without_programs(), ..ExternalSpec::default() }
    }
}

/// How a solution gets its input and delivers its output.
#[derive(Clone, Default, PartialEq)]
pub enum Io {
    /// It reads standard input and writes standard output.
    #[default]
    Streams,
    /// It reads one file and writes another, in a private directory.
    Files(FileNames),
    /// It talks to this program, which is called like a checker and has a checker's exit codes.
    Interactive { program: HelperSpec, convention: Convention },
}

impl Io {
    pub fn interactor(&self) -> Option<&HelperSpec> {
        match self {
            Io::Interactive { program, .. } => Some(program),
            Io::Streams | Io::Files(_) => None,
        }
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

/// A program that decides whether an input is valid.
#[derive(Clone, PartialEq)]
pub struct ValidatorSpec {
    pub program: HelperSpec,
    pub convention: Convention,
    /// Whether the command may go on without this validator if its toolchain is not installed.
    pub is_optional: bool,
}

/// How an output is checked.
#[derive(Clone, PartialEq)]
pub enum CheckerSpec {
    /// The output must match the expected output.
    Compare(Comparison),
    /// All of these programs must accept the output.
    Programs { programs: Vec<HelperSpec>, convention: Convention },
}

impl CheckerSpec {
    pub fn without_programs(&self) -> CheckerSpec {
        match self {
            CheckerSpec::Compare(_) => self.clone(),
            CheckerSpec::Programs { .. } => CheckerSpec::default(),
        }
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
