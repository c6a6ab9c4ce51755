//! New cases from the problem's generator and its reference.

use std::collections::HashSet;
use std::ops::ControlFlow;

use anyhow::{Result, anyhow, ensure};

use crate::os;
use crate::problem::{Input, Problem};
use crate::suite::CaseWriter;
use crate::text::{Parsed, escape};
use crate::workers::{Cost, Workers};

/// A generator that gives nothing new so many times in a row has no more to give.
const PATIENCE: usize = 1000;

/// A generated input, validated, and its answer.
pub(super) fn solve<'a>(problem: &Problem, text: &'a [u8]) -> Result<(Input<'a>, Vec<u8>)> {
    let on = |why: &str| anyhow!("{why}; the generated input is `{}`", escape::truncate(text, 200));
    let Parsed { value, diagnostics } = problem.validator.validate(text, &problem.runner)?;
    let input = value.ok_or_else(|| on(diagnostics.last().map_or("", |it| &it.message)))?;
    let answer = problem.answer(&input)?.map_err(|diagnostic| on(&diagnostic.message))?;
    // A checker may need no answer to compare with.
    Ok((input, answer.unwrap_or_default()))
}

/// Adds `count` distinct cases to `folder`, or fewer if the user interrupts, and says how many.
pub fn cases(
    problem: &Problem,
    (seed, count): (u64, usize),
    directory: &mut CaseWriter,
    workers: &Workers,
    mut progress: impl FnMut() + Send,
) -> Result<usize> {
    let work = |(): &mut (), index| {
        let (purpose, text) = problem.generate(seed, index)?;
        let (fingerprint, answer) =
            solve(problem, &text).map(|(input, answer)| (input.fingerprint(), answer))?;
        anyhow::Ok((purpose, fingerprint, text, answer))
    };
    let (mut seen, digits) = (HashSet::new(), count.to_string().len());
    let mut last_new = 0;
    let finished = workers.run_in_order(usize::MAX / 2, Cost::Run, work, |index, made| {
        let added = made.and_then(|(purpose, fingerprint, text, answer)| {
            if seen.insert(fingerprint) {
                directory.add(&format!("{:0digits$}-{purpose}", seen.len()), &text, &answer)?;
                progress();
                last_new = index;
            }
            ensure!(
                index - last_new < PATIENCE,
                "the generator gives only {} different inputs",
                seen.len()
            );
            Ok(())
        });
        if added.is_err() || seen.len() >= count || os::interrupted() {
            ControlFlow::Break(if os::interrupted() { Ok(()) } else { added })
        } else {
            ControlFlow::Continue(())
        }
    });
    finished.unwrap_or(Ok(())).map(|()| seen.len())
}
