//! Writing expected outputs from the built-in solver.

use anyhow::Result;

use super::BATCH;
use super::load::{Policy, Readers, load};
use crate::suite::{Case, Owners, Suite, path_of, write};
use crate::text::{Code, Finding, escape};
use crate::workers::Workers;

#[derive(Clone, Copy)]
pub struct Options {
    /// Replace outputs that disagree.
    pub force: bool,
    pub dry_run: bool,
}

pub enum Action {
    AlreadyRight,
    /// The output was written, or in a dry run would have been.
    Wrote {
        output: String,
        answer: i64,
        replaced: bool,
    },
    /// The output is not this case's alone to write.
    InTheWay {
        output: String,
        objection: String,
    },
    /// The findings say why.
    Refused,
}

pub struct Blessed {
    /// An error is a failed write.
    pub action: Result<Action>,
    pub findings: Vec<Finding>,
}

/// Hands each case's result to `report`, in the suite's order, until the user interrupts.
pub fn suite(
    suite: &Suite,
    workers: &Workers,
    options: Options,
    mut report: impl FnMut(Blessed) + Send,
) {
    let owners = Owners::of(suite);
    let work =
        |readers: &mut Readers, index| case(suite, &owners, suite.case(index), readers, options);
    workers.until_interrupted(suite.len(), BATCH, work, |_, blessed| report(blessed));
}

fn case(
    suite: &Suite,
    owners: &Owners,
    case: Case,
    readers: &mut Readers,
    options: Options,
) -> Blessed {
    let loaded = load(case, readers, Policy::Lenient);
    let mut findings = loaded.findings;
    findings.retain(|finding| finding.code != Code::MissingOutput);
    let (board, replaced) = match (loaded.board, loaded.expected) {
        _ if loaded.agrees => {
            return Blessed { action: Ok(Action::AlreadyRight), findings: Vec::new() };
        }
        (Ok(board), Err(Code::MissingOutput)) => (board, false),
        (Ok(board), Ok(_)) if options.force => (board, true),
        _ => return Blessed { action: Ok(Action::Refused), findings },
    };
    findings.retain(|finding| finding.code != Code::WrongOutput);

    let name = suite.output_name(case);
    let (path, output, answer) =
        (path_of(&name), escape::name(&name), crate::snakes::answer_of(&board));
    if let Some(objection) = owners.objection(case) {
        return Blessed { action: Ok(Action::InTheWay { output, objection }), findings };
    }
    let written = match case.output() {
        _ if options.dry_run => Ok(()),
        None => write::create(&path, &format!("{answer}\n")),
        Some(_) => write::replace(&path, &format!("{answer}\n")),
    };
    Blessed { action: written.map(|()| Action::Wrote { output, answer, replaced }), findings }
}
