//! What `bless` did.

use super::console;
use super::console::Console;
use super::snippet;
use crate::judge::bless::{Action, Blessed, Totals};
use crate::suite::Suite;
use crate::text::style::{ERROR, SUCCESS, paint};
use crate::text::words::{count, skipped_suffix};

pub fn case(out: &mut Console, Blessed { action, diagnostics }: Blessed, dry_run: bool) {
    let refused = matches!(action, Ok(Action::Refused));
    for diagnostic in &diagnostics {
        out.line(if refused {
            snippet::in_full(diagnostic) + "\n"
        } else {
            snippet::one_line(diagnostic)
        });
    }
    match action {
        Ok(Action::AlreadyRight | Action::Refused) => {}
        Ok(Action::Wrote { output, answer, replaced }) => {
            let verb = match (dry_run, replaced) {
                (false, false) => "wrote",
                (false, true) => "replaced",
                (true, false) => "would write",
                (true, true) => "would replace",
            };
            out.line(format_args!("{} {output}: {answer}", paint(SUCCESS, verb)));
        }
        Ok(Action::InTheWay { output, objection }) => {
            out.line(format_args!("{}: {output} {objection}", paint(ERROR.bold(), "error")));
        }
        Err(error) => console::error(&error),
    }
}

pub fn finish(out: &mut Console, totals: &Totals, suite: &Suite, dry_run: bool) {
    super::notices::show_left_out(out, suite);
    let Totals { written, right, refused, failed_writes } = *totals;
    let left = refused + failed_writes;
    out.line(format_args!(
        "{} {}, {right} already right, {left} left with errors{}",
        count(written, "output"),
        if dry_run { "to write" } else { "written" },
        skipped_suffix(suite.len() - written - right - left)
    ));
}
