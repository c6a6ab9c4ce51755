//! Whether a suite's inputs look like those of another problem.

use crate::text::{Code, Finding, Kind};

#[derive(Default)]
pub struct Likeness {
    valid: usize,
    /// A few of any problem's inputs read as a board that breaks a rule, as `0 0` does.
    doubtful: usize,
    foreign: usize,
}

impl Likeness {
    /// Counts a case of the game by its findings.
    pub(super) fn add(&mut self, findings: &[Finding]) {
        let has = |such: fn(Code) -> bool| findings.iter().any(|finding| such(finding.code));
        if has(|code| matches!(code, Code::MissingInput | Code::Unreadable)) {
            return;
        }
        if has(|code| code.kind() == Kind::NoAnswer) {
            self.foreign += 1;
        } else if has(|code| code.kind() == Kind::Rule) {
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
