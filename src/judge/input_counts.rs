//! Notices when the inputs of a suite seem to belong to a different problem.

use crate::problem::Problem;
use crate::text::{Category, Code, Diagnostic};

/// How many inputs of a suite the problem could parse.
pub struct InputCounts {
    /// What to tell the user about the wrong problem. If it is `None`, nothing is counted.
    hint: Option<&'static str>,
    valid: usize,
    /// Inputs that parse but break a rule. They prove little, because a few inputs of any problem
    /// parse by accident, as `0 0` does for the game.
    rule_breaking: usize,
    unparsable: usize,
}

/// The evidence that a suite belongs to a different problem.
#[derive(Clone, Copy)]
pub struct WrongProblem {
    /// Whether most inputs could not be parsed, so that a few examples say all there is to say.
    pub is_clear: bool,
    pub hint: &'static str,
}

impl InputCounts {
    pub(super) fn new(problem: &dyn Problem) -> InputCounts {
        let hint = problem.properties().wrong_problem_hint;
        InputCounts { hint, valid: 0, rule_breaking: 0, unparsable: 0 }
    }

    /// Counts one case, going by its diagnostics.
    pub(super) fn add(&mut self, diagnostics: &[Diagnostic]) {
        let codes = || diagnostics.iter().map(|diagnostic| diagnostic.code);
        let has_no_input =
            codes().any(|code| matches!(code, Code::MissingInput | Code::Unreadable));
        if self.hint.is_none() || has_no_input {
            return;
        }
        if codes().any(|code| code.category() == Category::Unusable) {
            self.unparsable += 1;
        } else if codes().any(|code| code.category() == Category::RuleViolation) {
            self.rule_breaking += 1;
        } else {
            self.valid += 1;
        }
    }

    /// Returns true once an input has shown that the suite belongs to the problem.
    pub fn has_valid_input(&self) -> bool {
        self.valid > 0
    }

    /// Returns the evidence for a different problem, if no input is valid.
    pub fn wrong_problem(&self) -> Option<WrongProblem> {
        let hint = self.hint?;
        let is_clear = self.unparsable > self.rule_breaking.max(1);
        let has_only_invalid = self.valid == 0 && self.unparsable + self.rule_breaking > 0;
        has_only_invalid.then_some(WrongProblem { is_clear, hint })
    }
}
