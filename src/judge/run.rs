//! The second half of the pipeline: run and check. Also a suite of cases in parallel.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::diagnose::diagnose;
use super::load::{Policy, Readers, load};
use super::outcome::{Head, Outcome, Run, Verdict};
use super::summary::Summary;
use crate::problem::{Input, Problem};
use crate::program::{Call, Program, Runner};
use crate::suite::{Case, Suite};
use crate::text::{Code, Severity};
use crate::workers::{BATCH, Workers};

pub struct Judge<'a> {
    pub problem: &'a Problem,
    /// Whose answers are judged, if not the reference's.
    pub program: Option<&'a Program>,
    pub runner: &'a Runner,
    pub policy: Policy,
    pub fail_fast: bool,
}

impl<'a> Judge<'a> {
    /// Hands every case's outcome to `report`, in the suite's order. An error is the judge's own.
    pub fn suite(
        &self,
        suite: &'a Suite,
        workers: &Workers,
        mut report: impl FnMut(Case<'a>, &Outcome) -> Result<()> + Send,
    ) -> Result<Summary<'a>> {
        let (started, given_up) = (Instant::now(), AtomicBool::new(false));
        let work = |readers: &mut Readers, index| {
            if given_up.load(Relaxed) || self.runner.is_cancelled() {
                return Ok(Outcome::new(Verdict::Skipped));
            }
            let started = Instant::now();
            let outcome = self.case(suite.case(index), readers);
            let outcome = outcome.inspect_err(|_| given_up.store(true, Relaxed))?;
            if self.fail_fast && outcome.verdict.is_failure() {
                given_up.store(true, Relaxed);
            }
            let time = outcome.run.as_ref().map_or_else(|| started.elapsed(), |run| run.usage.wall);
            Ok(Outcome { time, ..outcome })
        };
        let (mut summary, mut evidence) =
            (Summary::new(suite, self.program), self.problem.evidence());
        let mut take = |case, outcome: Outcome| {
            summary.add(case, &outcome);
            if self.problem.is_the_game() && !matches!(outcome.verdict, Verdict::Skipped) {
                summary.likeness.add(&outcome.findings);
            }
            evidence.iter_mut().for_each(|evidence| outcome.testify(evidence));
            report(case, &outcome)
        };
        let batch = if self.program.is_some() { 1 } else { BATCH };
        let error = workers.in_order(suite.len(), batch, work, |index, outcome: Result<_>| {
            let taken = outcome.and_then(|outcome| take(suite.case(index), outcome));
            taken.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        error.map_or(Ok(()), Err)?;
        summary.time = started.elapsed();
        if let Some(program) = self.program {
            summary.resembles = diagnose(self.problem, program, evidence, self.runner)?;
        }
        Ok(summary)
    }

    fn case(&self, case: Case, readers: &mut Readers) -> Result<Outcome> {
        let loaded = load(self.problem, case, readers, self.policy)?;
        let (is_valid, mut findings) = (!loaded.breaks_a_rule(), loaded.findings);
        let input = loaded.input.filter(|_| is_valid || self.policy == Policy::Lenient);
        let (Some(input), Some(expected)) = (input, loaded.expected) else {
            let cause = findings.iter().find(|finding| finding.severity == Severity::Error);
            let verdict = Verdict::Broken(cause.map_or(Code::Unreadable, |cause| cause.code));
            return Ok(Outcome { findings, ..Outcome::new(verdict) });
        };

        let outcome = match (self.program, loaded.dispute) {
            (None, None) => Outcome::new(Verdict::Pass),
            (None, Some(dispute)) => Outcome::new(Verdict::WrongAnswer(dispute)).on(&input),
            (Some(_), Some(dispute)) if is_valid => {
                Outcome::new(Verdict::BadExpected(dispute)).on(&input)
            }
            // Beyond the rules the problem promises no answer, so there the expected file decides.
            (Some(program), _) => {
                findings.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
                attempt(self.problem, program, &input, &expected, None, self.runner)?
            }
        };
        Ok(Outcome { findings, ..outcome })
    }
}

/// Runs a program on an input and checks its output. Skipped if it is cancelled.
pub fn attempt(
    problem: &Problem,
    program: &Program,
    input: &Input,
    expected: &[u8],
    cut_off: Option<Duration>,
    runner: &Runner,
) -> Result<Outcome> {
    let call =
        Call { input: &input.text(), expected_size: expected.len(), cut_off, ..Call::default() };
    let Some(run) = runner.run(program, call)? else {
        return Ok(Outcome::new(Verdict::Skipped));
    };
    let verdict = match run.fault {
        Some(fault) => Verdict::Faulted(fault),
        None => (problem.check(input, expected, &run.stdout))
            .map_or(Verdict::Pass, |difference| Verdict::WrongAnswer(Box::new(difference))),
    };
    let run = Run { usage: run.usage, stdout: Head::of(&run.stdout), stderr: run.stderr };
    Ok(Outcome { run: Some(Box::new(run)), ..Outcome::new(verdict) }.on(input))
}
