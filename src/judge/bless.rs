//! The work of `bless`: writing expected outputs from the reference's answers.

use anyhow::Result;

use super::load::{self, LoadedCase, Readers};
use crate::os::Content;
use crate::problem::Problem;
use crate::spec::Strictness;
use crate::suite::{Case, OutputOwners, Suite, name_to_path, write};
use crate::text::{Code, Diagnostic, escape, excerpt};
use crate::workers::Workers;

const ANSWER_PREVIEW_CHARS: usize = 40;

#[derive(Clone, Copy)]
pub struct BlessOptions {
    /// Whether to replace an expected output that disagrees with the reference.
    pub force: bool,
    pub dry_run: bool,
}

/// What `bless` did with one case. File names and answers are safe to print.
pub enum BlessAction {
    AlreadyCorrect,
    /// The output was written, or would have been in a dry run.
    Wrote {
        output: String,
        answer_preview: String,
        replaced: bool,
    },
    /// The output file must not be written, because it also serves another purpose.
    Blocked {
        output: String,
        reason: String,
    },
    /// Nothing was written, and the diagnostics say why.
    Refused,
    WriteFailed(anyhow::Error),
}

pub struct BlessedCase {
    pub action: BlessAction,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct BlessTotals {
    pub written: usize,
    pub already_correct: usize,
    pub refused: usize,
    pub failed_writes: usize,
}

/// Blesses the cases until the user interrupts, and passes each to `report` in the suite's order.
pub fn bless_suite(
    problem: &dyn Problem,
    suite: &Suite,
    workers: &Workers,
    options: BlessOptions,
    mut report: impl FnMut(BlessedCase) + Send,
) -> Result<BlessTotals> {
    suite.ensure_writable()?;
    let owners = OutputOwners::new(suite);
    let bless_case = |readers: &mut Readers, index| {
        let case = suite.case(index);
        let loaded = load::load(problem, case, readers, Strictness::Lenient)?;
        Ok(bless(case, loaded, &owners, options))
    };

    let mut totals = BlessTotals::default();
    let cost = load::cost(problem, suite);
    workers.run_until_interrupted(suite.len(), cost, bless_case, |_, blessed| {
        match blessed.action {
            BlessAction::AlreadyCorrect => totals.already_correct += 1,
            BlessAction::Wrote { .. } => totals.written += 1,
            BlessAction::Blocked { .. } | BlessAction::Refused => totals.refused += 1,
            BlessAction::WriteFailed(_) => totals.failed_writes += 1,
        }
        report(blessed);
        Ok(())
    })?;
    Ok(totals)
}

fn bless(
    case: Case,
    loaded: LoadedCase,
    owners: &OutputOwners,
    options: BlessOptions,
) -> BlessedCase {
    if loaded.is_confirmed() {
        return BlessedCase { action: BlessAction::AlreadyCorrect, diagnostics: Vec::new() };
    }
    let replaced = loaded.disagreement.is_some();
    let may_write = loaded.lacks_an_output() || (replaced && options.force);

    // The user runs `bless` to fix these two problems, so they are not worth reporting.
    let mut diagnostics = loaded.diagnostics;
    diagnostics.retain(|diagnostic| diagnostic.code != Code::MissingOutput);
    let Some(answer) = loaded.answer.filter(|_| may_write) else {
        return BlessedCase { action: BlessAction::Refused, diagnostics };
    };
    diagnostics.retain(|diagnostic| diagnostic.code != Code::WrongOutput);

    let output = escape::name(&case.output_name());
    let action = match owners.reason_not_to_write(case) {
        Some(reason) => BlessAction::Blocked { output, reason },
        None => match write_output(case, answer, options.dry_run) {
            Ok(answer_preview) => BlessAction::Wrote { output, answer_preview, replaced },
            Err(error) => BlessAction::WriteFailed(error),
        },
    };
    BlessedCase { action, diagnostics }
}

/// The result is the start of the answer, for the report.
fn write_output(case: Case, answer: Content, is_dry_run: bool) -> Result<String> {
    let (name, answer) = (case.output_name(), answer.into_bytes()?);
    let path = name_to_path(&name);
    match case.output() {
        None if is_dry_run => {}
        None => write::create_new(&path, &answer)?,
        Some(_) if is_dry_run => write::ensure_replaceable(&path)?,
        Some(_) => write::replace(&path, &answer)?,
    }
    Ok(escape::truncate(excerpt::preview(&answer), ANSWER_PREVIEW_CHARS))
}
