//! The files with which a package tests its own validators. Only `check` uses them.

use std::path::PathBuf;

use super::helpers::ExternalSpec;

/// Tests that call the validators with the same arguments.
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
