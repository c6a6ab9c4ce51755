//! New cases from the problem's generator and its reference.

use std::collections::HashSet;
use std::ops::ControlFlow;

use anyhow::{Context, Result};

use crate::os;
use crate::problem::{Input, Problem};
use crate::suite::NewCases;
use crate::workers::Workers;

/// The input at `index` of a seed's, with a word on what it tests.
pub(super) fn input(problem: &Problem, seed: u64, index: usize) -> Result<(&str, Vec<u8>)> {
    problem.generate(seed, index).context("the problem has no generator")
}

/// A generated input, validated, and its answer.
pub(super) fn solve<'a>(problem: &Problem, text: &'a [u8]) -> Result<(Input<'a>, Vec<u8>)> {
    let input = problem.validate(text).value.context("a generated input is not valid")?;
    let answer = problem.answer(&input).context("the problem has no reference")?;
    Ok((input, answer))
}

/// Adds `count` distinct cases to `folder`, or fewer if the user interrupts, and says how many.
pub fn cases(
    problem: &Problem,
    (seed, count): (u64, usize),
    folder: &mut NewCases,
    workers: &Workers,
    mut progress: impl FnMut() + Send,
) -> Result<usize> {
    let work = |(): &mut (), index| {
        let (purpose, text) = input(problem, seed, index)?;
        let (fingerprint, answer) =
            solve(problem, &text).map(|(input, answer)| (input.fingerprint(), answer))?;
        anyhow::Ok((purpose, fingerprint, text, answer))
    };
    let (mut seen, digits) = (HashSet::new(), count.to_string().len());
    let finished = workers.in_order(usize::MAX / 2, 1, work, |_, made| {
        let added = made.and_then(|(purpose, fingerprint, text, answer)| {
            if seen.insert(fingerprint) {
                folder.add(&format!("{:0digits$}-{purpose}", seen.len()), &text, &answer)?;
                progress();
            }
            Ok(())
        });
        if added.is_err() || seen.len() >= count || os::interrupted() {
            ControlFlow::Break(added)
        } else {
            ControlFlow::Continue(())
        }
    });
    finished.unwrap_or(Ok(())).map(|()| seen.len())
}
