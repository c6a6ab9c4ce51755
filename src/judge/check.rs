//! Finding everything that is wrong with a suite's files, and mending their form.

use std::collections::HashMap;

use super::BATCH;
use super::load::{Policy, Readers, load};
use crate::snakes::JumpSet;
use crate::suite::{BOARD_LIMIT, Case, Suite, write};
use crate::text::{Code, Finding};
use crate::workers::Workers;

#[derive(Default)]
pub struct Checked {
    /// What is left after any mending.
    pub findings: Vec<Finding>,
    /// For each file that needed mending, its name or why it could not be written.
    pub mended: Vec<anyhow::Result<String>>,
}

/// Hands each case's result to `report`, in the suite's order, until the user interrupts.
pub fn suite(suite: &Suite, workers: &Workers, fix: bool, mut report: impl FnMut(Checked) + Send) {
    let work = |readers: &mut Readers, index| {
        let case = suite.case(index);
        let mended = if fix { mend(case, readers) } else { Vec::new() };
        let loaded = load(case, readers, Policy::Pedantic);
        let jumps = loaded.board.ok().as_ref().map(JumpSet::of);
        (Checked { findings: loaded.findings, mended }, jumps)
    };
    let mut seen = HashMap::new();
    workers.until_interrupted(suite.len(), BATCH, work, |index, (mut checked, jumps)| {
        let first = jumps.map_or(index, |jumps| *seen.entry(jumps).or_insert(index));
        if first != index {
            checked.findings.extend(duplicate(suite.case(index), suite.case(first)));
        }
        report(checked);
    });
}

fn duplicate(case: Case, first: Case) -> Option<Finding> {
    let message = format!("this board has the same jumps as {}", first.file().shown());
    Policy::Pedantic.apply(
        case.file().name(),
        Finding::new(Code::DuplicateBoard, message, "change or delete one of the two"),
    )
}

fn mend(case: Case, readers: &mut Readers) -> Vec<anyhow::Result<String>> {
    // Another problem's numbers may read as a board, but hardly as a valid one or with its answer.
    let loaded = load(case, readers, Policy::Lenient);
    let fits = loaded.agrees || matches!(loaded.expected, Err(Code::MissingOutput));
    if loaded.board.is_err() || (loaded.breaks_a_rule() && !fits) {
        return Vec::new();
    }
    let board = case.input().and_then(|file| {
        Some((file, crate::snakes::mend_board(readers.input.read(file, BOARD_LIMIT).ok()?)?))
    });
    let answer = case.output().and_then(|file| {
        Some((file, crate::snakes::mend_answer(readers.output.read(file, BOARD_LIMIT).ok()?)?))
    });
    board
        .into_iter()
        .chain(answer)
        .map(|(file, clean)| write::rewrite(&file.path(), &clean).map(|()| file.shown()))
        .collect()
}
