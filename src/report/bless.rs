//! Reports which expected outputs the `bless` command wrote, and which it could not write.

use super::console::{self, Console, print_left_out};
use super::snippet;
use crate::judge::bless::{BlessAction, BlessOptions, BlessTotals, BlessedCase};
use crate::suite::Suite;
use crate::text::style::{ERROR, SUCCESS, paint};
use crate::text::words::{pluralize, skipped_suffix};

pub fn print_case(out: &mut Console, blessed: BlessedCase, options: BlessOptions) {
    // When a case is refused, its diagnostics are the only explanation, so they are shown in full.
    let was_refused = matches!(blessed.action, BlessAction::Refused);
    for diagnostic in &blessed.diagnostics {
        if was_refused {
            out.line(snippet::format_full(diagnostic) + "\n");
        } else {
            out.line(snippet::format_one_line(diagnostic));
        }
    }

    match blessed.action {
        BlessAction::AlreadyCorrect | BlessAction::Refused => {}
        BlessAction::Wrote { output, answer_preview, replaced } => {
            let verb = match (options.dry_run, replaced) {
                (false, false) => "wrote",
                (false, true) => "replaced",
                (true, false) => "would write",
                (true, true) => "would replace",
            };
            out.line(format_args!("{} {output}: {answer_preview}", paint(SUCCESS, verb)));
        }
        BlessAction::Blocked { output, reason } => {
            out.line(format_args!("{}: {output} {reason}", paint(ERROR.bold(), "error")));
        }
        BlessAction::WriteFailed(error) => console::error(&error),
    }
}

pub fn print_totals(out: &mut Console, totals: &BlessTotals, suite: &Suite, options: BlessOptions) {
    print_left_out(out, &suite.left_out);

    let BlessTotals { written, already_correct, refused, failed_writes } = *totals;
    let with_errors = refused + failed_writes;
    let skipped = suite.len() - written - already_correct - with_errors;
    out.line(format_args!(
        "{} {}, {already_correct} already correct, {with_errors} not written because of errors{}",
        pluralize(written, "output"),
        if options.dry_run { "would be written" } else { "written" },
        skipped_suffix(skipped)
    ));
}
