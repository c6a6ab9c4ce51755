//! What `bless` did.

use super::{Console, console, snippet};
use crate::judge::bless::{Action, Blessed};
use crate::text::style::{BAD, GOOD, paint};
use crate::text::words::{count, cut_short};

#[derive(Default)]
pub struct BlessReport {
    dry_run: bool,
    written: usize,
    right: usize,
    pub refused: usize,
    pub failed_writes: usize,
}

impl BlessReport {
    pub fn new(dry_run: bool) -> BlessReport {
        BlessReport { dry_run, ..BlessReport::default() }
    }

    pub fn case(&mut self, out: &mut Console, Blessed { action, findings }: Blessed) {
        let refused = matches!(action, Ok(Action::Refused));
        for finding in &findings {
            out.line(if refused {
                snippet::in_full(finding) + "\n"
            } else {
                snippet::one_line(finding)
            });
        }
        match action {
            Ok(Action::AlreadyRight) => self.right += 1,
            Ok(Action::Refused) => self.refused += 1,
            Ok(Action::Wrote { output, answer, replaced }) => {
                self.written += 1;
                let verb = match (self.dry_run, replaced) {
                    (false, false) => "wrote",
                    (false, true) => "replaced",
                    (true, false) => "would write",
                    (true, true) => "would replace",
                };
                out.line(format_args!("{} {output}: {answer}", paint(GOOD, verb)));
            }
            Ok(Action::InTheWay { output, objection }) => {
                self.refused += 1;
                out.line(format_args!("{}: {output} {objection}", paint(BAD.bold(), "error")));
            }
            Err(error) => {
                self.failed_writes += 1;
                console::error(&error);
            }
        }
    }

    pub fn finish(&self, out: &mut Console, total: usize) {
        let left = self.refused + self.failed_writes;
        let written = format!(
            "{} {}",
            count(self.written, "output"),
            if self.dry_run { "to write" } else { "written" }
        );
        out.line(format_args!(
            "{written}, {} already right, {left} left with errors{}",
            self.right,
            cut_short(total - self.written - self.right - left)
        ));
    }
}
