//! Notices when the inputs of a suite seem to belong to a different problem.

use crate::problem::Problem;
use crate::text::{Category, Code, Diagnostic};

/// How many inputs of a suite the problem could parse.
pub struct InputCounts {
    /// What to tell the user about the wrong problem. If it is `None`, nothing is counted.
    hint: Option<&'static str>,
    valid: usize,
    /// This includes inputs that only break a rule, because a few inputs of any problem parse by
    /// accident, as `0 0` does for the game.
    invalid: usize,
}

impl InputCounts {
    pub(super) fn new(problem: &dyn Problem) -> InputCounts {
        let hint = problem.properties().wrong_problem_hint;
        InputCounts { hint, valid: 0, invalid: 0 }
    }

    /// Counts one case, going by its diagnostics.
    pub(super) fn add(&mut self, diagnostics: &[Diagnostic]) {
        let codes = || diagnostics.iter().map(|diagnostic| diagnostic.code);
        let has_no_input =
            codes().any(|code| matches!(code, Code::MissingInput | Code::Unreadable));
        if self.hint.is_none() || has_no_input {
            return;
        }
        if codes()
            .any(|code| matches!(code.category(), Category::Unusable | Category::RuleViolation))
        {
            self.invalid += 1;
        } else {
            self.valid += 1;
        }
    }

    /// Returns advice on judging another problem, if no input is valid.
    pub fn wrong_problem_hint(&self) -> Option<&'static str> {
        self.hint.filter(|_| self.valid == 0 && self.invalid > 0)
    }
}
