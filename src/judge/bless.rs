//! Writing expected outputs from the reference.

use anyhow::Result;

use super::load::{Loaded, Policy, Readers, load};
use crate::problem::Problem;
use crate::suite::{Case, OutputOwners, Suite, name_to_path, write};
use crate::text::{Code, Diagnostic, compare, escape};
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
        /// Its start, safe to print.
        answer: String,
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
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Totals {
    pub written: usize,
    pub right: usize,
    pub refused: usize,
    pub failed_writes: usize,
}

/// Hands each case's result to `report`, in the suite's order, until the user interrupts.
pub fn suite(
    problem: &Problem,
    suite: &Suite,
    workers: &Workers,
    options: Options,
    mut report: impl FnMut(Blessed) + Send,
) -> Result<Totals> {
    suite.ensure_writable()?;
    let blesser = Blesser { suite, owners: OutputOwners::of(suite), options };
    let work = |readers: &mut Readers, index| {
        let case = suite.case(index);
        Ok(blesser.case(case, load(problem, case, readers, Policy::Lenient)?))
    };
    let mut totals = Totals::default();
    workers.run_until_interrupted(suite.len(), problem.cost(suite), work, |_, blessed| {
        *match blessed.action {
            Ok(Action::AlreadyRight) => &mut totals.right,
            Ok(Action::Wrote { .. }) => &mut totals.written,
            Ok(Action::InTheWay { .. } | Action::Refused) => &mut totals.refused,
            Err(_) => &mut totals.failed_writes,
        } += 1;
        report(blessed);
        Ok(())
    })?;
    Ok(totals)
}

struct Blesser<'a> {
    suite: &'a Suite,
    owners: OutputOwners<'a>,
    options: Options,
}

impl Blesser<'_> {
    fn case(&self, case: Case, loaded: Loaded) -> Blessed {
        if loaded.agrees() {
            return Blessed { action: Ok(Action::AlreadyRight), diagnostics: Vec::new() };
        }
        let replaced = loaded.dispute.is_some();
        let may_write = loaded.lacks_an_output() || (replaced && self.options.force);
        let mut diagnostics = loaded.diagnostics;
        diagnostics.retain(|diagnostic| diagnostic.code != Code::MissingOutput);
        let Some(answer) = loaded.answer.filter(|_| may_write) else {
            return Blessed { action: Ok(Action::Refused), diagnostics };
        };
        diagnostics.retain(|diagnostic| diagnostic.code != Code::WrongOutput);

        let name = self.suite.output_name(case);
        let (path, output) = (name_to_path(&name), escape::name(&name));
        if let Some(objection) = self.owners.objection(case) {
            return Blessed { action: Ok(Action::InTheWay { output, objection }), diagnostics };
        }
        let written = match case.output() {
            _ if self.options.dry_run => Ok(()),
            None => write::create(&path, &answer),
            Some(_) => write::replace(&path, &answer),
        };
        let answer = escape::truncate(compare::sample(&answer), 40);
        Blessed {
            action: written.map(|()| Action::Wrote { output, answer, replaced }),
            diagnostics,
        }
    }
}
