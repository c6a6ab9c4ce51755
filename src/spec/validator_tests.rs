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
    ValidOutput,
    InvalidOutput,
}
