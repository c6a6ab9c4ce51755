//! What a command is to do, as plain data.
//!
//! `cli/resolve` and the loaders in `package/` create these values. Everything after them only
//! reads the values, and does not know which flag, setting or package each one came from.

mod expected_verdicts;
mod helpers;
mod problem;
mod run;
mod validator_tests;

pub use expected_verdicts::{ExpectedVerdicts, KattisVerdict, VerdictRule};
pub use helpers::{
    CheckerSpec, Convention, ExternalSpec, HelperSpec, Io, KATTIS_SCORE_FILES, LIMIT_CASE_COUNT,
    ValidatorSpec,
};
pub use problem::{
    BoardCount, DerivedTimeLimit, InputStyle, ProblemKind, ProblemOrigin, ProblemSpec,
    SolutionSpec, TimeLimit,
};
pub use run::{
    FileFormat, Format, NotJudged, ReportSpec, RunSpec, StopRule, Strictness, Verbosity, View,
};
pub use validator_tests::{ValidatorTest, ValidatorTestKind, ValidatorTests};
