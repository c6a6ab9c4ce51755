//! The work of `bless`: writing expected outputs from the reference's answers.

use anyhow::Result;

use super::load::{self, LoadedCase, Readers};
use crate::problem::Problem;
use crate::spec::Strictness;
use crate::suite::{Case, OutputOwners, Suite, name_to_path, write};
use crate::text::{Code, Diagnostic, escape, excerpt};
use crate::workers::Workers;

/// The number of characters of an answer that the report shows.
const ANSWER_PREVIEW_LENGTH: usize = 40;

#[derive(Clone, Copy)]
pub struct BlessOptions {
    /// Whether to replace an expected output that disagrees with the reference.
    pub force: bool,
    /// Whether to report what would be written without writing it.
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

/// The number of cases that ended in each way.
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
    let blesser = Blesser { owners: OutputOwners::new(suite), options };
    let bless_case = |readers: &mut Readers, index| {
        let case = suite.case(index);
        Ok(blesser.bless(case, load::load(problem, case, readers, Strictness::Lenient)?))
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

struct Blesser<'a> {
    owners: OutputOwners<'a>,
    options: BlessOptions,
}

impl Blesser<'_> {
    fn bless(&self, case: Case, loaded: LoadedCase) -> BlessedCase {
        if loaded.is_confirmed() {
            return BlessedCase { action: BlessAction::AlreadyCorrect, diagnostics: Vec::new() };
        }
        let disagrees = loaded.disagreement.is_some();
        let may_write = loaded.lacks_an_output() || (disagrees && self.options.force);

        // The user runs `bless` to fix these two problems, so they are not worth reporting.
        let mut diagnostics = loaded.diagnostics;
        diagnostics.retain(|diagnostic| diagnostic.code != Code::MissingOutput);
        let action = match loaded.answer {
            Some(answer) if may_write => {
                diagnostics.retain(|diagnostic| diagnostic.code != Code::WrongOutput);
                match answer.into_bytes() {
                    Ok(answer) => self.write_output(case, &answer, disagrees),
                    Err(error) => BlessAction::WriteFailed(error.into()),
                }
            }
            _ => BlessAction::Refused,
        };
        BlessedCase { action, diagnostics }
    }

    fn write_output(&self, case: Case, answer: &[u8], replaced: bool) -> BlessAction {
        let name = case.output_name();
        let output = escape::name(&name);
        if let Some(reason) = self.owners.reason_not_to_write(case) {
            return BlessAction::Blocked { output, reason };
        }
        let path = name_to_path(&name);
        let written = match case.output() {
            None if self.options.dry_run => Ok(()),
            None => write::create_new(&path, answer),
            Some(_) if self.options.dry_run => write::ensure_replaceable(&path),
            Some(_) => write::replace(&path, answer),
        };
        if let Err(error) = written {
            return BlessAction::WriteFailed(error);
        }
        let answer_preview = escape::truncate(excerpt::preview(answer), ANSWER_PREVIEW_LENGTH);
        BlessAction::Wrote { output, answer_preview, replaced }
    }
}
