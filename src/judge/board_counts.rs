//! Whether a suite's inputs look like those of another problem.

use crate::text::{Category, Code, Diagnostic};

#[derive(Default)]
pub struct BoardCounts {
    valid: usize,
    /// A few of any problem's inputs read as a board that breaks a rule, as `0 0` does.
    doubtful: usize,
    foreign: usize,
}

impl BoardCounts {
    /// Counts a case of the game by its findings.
    pub(super) fn add(&mut self, diagnostics: &[Diagnostic]) {
        let has =
            |such: fn(Code) -> bool| diagnostics.iter().any(|diagnostic| such(diagnostic.code));
        if has(|code| matches!(code, Code::MissingInput | Code::Unreadable)) {
            return;
        }
        if has(|code| code.kind() == Category::NoAnswer) {
            self.foreign += 1;
        } else if has(|code| code.kind() == Category::Rule) {
            self.doubtful += 1;
        } else {
            self.valid += 1;
        }
    }

    pub fn has_seen_a_board(&self) -> bool {
        self.valid > 0
    }

    /// How many inputs are no board, if that is most of them and none is a valid one.
    pub fn strangers(&self) -> usize {
        if self.valid == 0 && self.foreign > self.doubtful { self.foreign } else { 0 }
    }
}
