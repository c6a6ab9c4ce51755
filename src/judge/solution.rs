//! Somebody whose answers are judged.

use std::sync::OnceLock;

use crate::problem::Problem;
use crate::problem::package::ExpectedVerdicts;
use crate::program::{MissingToolchain, Program, Source};
use crate::text::escape;

pub struct Solution {
    /// `None` for the problem's reference.
    pub source: Option<Source>,
    name: Vec<u8>,
    /// What a package says that it does.
    pub expected_verdicts: Option<ExpectedVerdicts>,
    /// `None` inside is a build that was cancelled.
    pub(super) built: OnceLock<Option<Result<Program, Unbuilt>>>,
}

pub(super) struct Unbuilt {
    /// Safe to print.
    why: String,
    lacks_a_tool: bool,
}

impl From<anyhow::Error> for Unbuilt {
    fn from(error: anyhow::Error) -> Unbuilt {
        Unbuilt { why: format!("{error:#}"), lacks_a_tool: error.is::<MissingToolchain>() }
    }
}

impl Solution {
    pub fn new(source: Source, expected_verdicts: Option<ExpectedVerdicts>) -> Solution {
        Solution {
            name: source.name(),
            source: Some(source),
            expected_verdicts,
            built: OnceLock::new(),
        }
    }

    pub fn reference(problem: &Problem) -> Solution {
        Solution {
            source: None,
            name: problem.reference_name().into(),
            expected_verdicts: None,
            built: OnceLock::new(),
        }
    }

    pub fn name(&self) -> &[u8] {
        &self.name
    }

    /// Whether it is a package's submission that cannot be judged on this machine.
    pub fn is_excused(&self) -> bool {
        self.expected_verdicts.is_some()
            && matches!(self.built.get(), Some(Some(Err(it))) if it.lacks_a_tool)
    }

    /// The name, safe to print.
    pub fn display_name(&self) -> String {
        escape::name(self.name())
    }

    pub fn program(&self) -> Option<&Program> {
        self.built.get()?.as_ref()?.as_ref().ok()
    }

    /// Why it could not be built.
    pub fn build_error(&self) -> Option<&str> {
        self.built.get()?.as_ref()?.as_ref().err().map(|unbuilt| &*unbuilt.why)
    }
}
