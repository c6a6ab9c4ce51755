//! Trying further inputs on a program that failed, until its mistake is known or time is up.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::generate::solve;
use super::run::attempt;
use crate::problem::Problem;
use crate::program::{Program, RunRequest, Runner};
use crate::snakes::hunt::{Evidence, Mistake};

/// What the program may take in all, by its own time, and by the clock on a busy machine.
const BUDGET: Duration = Duration::from_millis(1500);
const DEADLINE: Duration = Duration::from_secs(10);

/// On any one board, a program that is not stuck needs less than this.
const CUT_OFF: Duration = Duration::from_millis(400);

pub fn diagnose(
    problem: &Problem,
    program: &Program,
    evidence: Option<&mut Evidence>,
    runner: &Runner,
) -> Result<Option<&'static Mistake>> {
    let Some(evidence) = evidence else { return Ok(None) };
    let (runner, mut spent) = (runner.child(Some(Instant::now() + DEADLINE)), Duration::ZERO);
    while spent < BUDGET
        && let Some(text) = evidence.next_probe()
    {
        let (input, answer) = solve(problem, &text)?;
        let how = RunRequest { time_limit_override: Some(CUT_OFF), ..RunRequest::default() };
        let outcome = attempt(problem, program, (&input, &answer), how, &runner)?;
        let Some(run) = &outcome.run else { break };
        spent += run.usage.cpu_and_sleep_time();
        outcome.record(evidence);
    }
    Ok(evidence.likely_mistake())
}
