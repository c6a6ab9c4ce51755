//! Finding everything that is wrong with a suite's files, and mending their form.

use std::collections::HashMap;

use anyhow::Result;

use super::BoardCounts;
use super::load::{Policy, Readers, load};
use crate::problem::Problem;
use crate::suite::{Case, Suite, write};
use crate::text::{Code, Diagnostic, Severity};
use crate::workers::Workers;

#[derive(Default)]
pub struct Checked {
    /// What is left after any mending.
    pub diagnostics: Vec<Diagnostic>,
    /// For each file that needed mending, its name or why it could not be written.
    pub mended: Vec<Result<String>>,
}

#[derive(Default)]
pub struct Totals {
    pub cases: usize,
    pub errors: usize,
    pub warnings: usize,
    pub mended: usize,
    pub failed_writes: usize,
    pub board_counts: BoardCounts,
}

impl Totals {
    fn add(&mut self, Checked { diagnostics, mended }: &Checked) {
        self.cases += 1;
        for diagnostic in diagnostics {
            let is_error = diagnostic.severity == Severity::Error;
            *if is_error { &mut self.errors } else { &mut self.warnings } += 1;
        }
        for file in mended {
            *if file.is_ok() { &mut self.mended } else { &mut self.failed_writes } += 1;
        }
    }
}

/// Hands each case's result to `report`, in the suite's order, until the user interrupts.
pub fn suite(
    problem: &Problem,
    suite: &Suite,
    workers: &Workers,
    fix: bool,
    mut report: impl FnMut(Checked, &Totals) + Send,
) -> Result<Totals> {
    if fix {
        suite.ensure_writable()?;
    }
    let work = |readers: &mut Readers, index| {
        let case = suite.case(index);
        let mended = if fix { mend(problem, case, readers)? } else { Vec::new() };
        let loaded = load(problem, case, readers, Policy::Pedantic)?;
        Ok((
            Checked { diagnostics: loaded.diagnostics, mended },
            loaded.input.map(|it| it.fingerprint()),
        ))
    };
    let (mut seen, mut totals) = (HashMap::new(), Totals::default());
    workers.run_until_interrupted(
        suite.len(),
        problem.cost(suite),
        work,
        |index, (mut checked, fingerprint)| {
            let first = fingerprint.map_or(index, |print| *seen.entry(print).or_insert(index));
            if first != index {
                checked.diagnostics.extend(duplicate(
                    problem,
                    suite.case(index),
                    suite.case(first),
                ));
            }
            totals.add(&checked);
            if problem.is_the_game() {
                totals.board_counts.add(&checked.diagnostics);
            }
            report(checked, &totals);
            Ok(())
        },
    )?;
    Ok(totals)
}

fn duplicate(problem: &Problem, case: Case, first: Case) -> Option<Diagnostic> {
    let message = format!(
        "this {} as {}",
        if problem.is_the_game() { "board has the same jumps" } else { "input is the same" },
        first.file().display_name()
    );
    Policy::Pedantic.apply(
        case.file().name(),
        Diagnostic::new(Code::DuplicateBoard, message, "change or delete one of the two"),
    )
}

fn mend(problem: &Problem, case: Case, readers: &mut Readers) -> Result<Vec<Result<String>>> {
    // Another problem's numbers may read as a board, but hardly as a valid one or with its answer.
    let loaded = load(problem, case, readers, Policy::Lenient)?;
    let fits = loaded.agrees() || loaded.lacks_an_output();
    if loaded.input.is_none() || (loaded.breaks_a_rule() && !fits) {
        return Ok(Vec::new());
    }
    let input =
        case.input().and_then(|file| readers.input.read(file, problem.size_limit()).ok()?.ok());
    let output =
        case.output().and_then(|file| readers.output.read(file, problem.size_limit()).ok()?.ok());
    let files =
        [case.input(), case.output()].into_iter().zip(problem.validator.mend([input, output]));
    let mended = files.filter_map(|(file, clean)| file.zip(clean));
    Ok(mended
        .map(|(file, clean)| write::rewrite(&file.path(), &clean).map(|()| file.display_name()))
        .collect())
}
