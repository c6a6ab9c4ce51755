//! Judging one case, and a suite of them in parallel.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Result;
use snakejudge::Board;

use super::BATCH;
use super::load::{Notes, Policy, Readers, load};
use super::outcome::{Outcome, Run, Verdict};
use crate::program::{Call, Program, Runner};
use crate::snakes::answer_of;
use crate::suite::{Case, Suite};
use crate::text::compare::{self, Mode, compare};
use crate::text::{Code, Severity, escape, normalize};
use crate::workers::Workers;

/// The largest file of another problem, in bytes.
const ANY_LIMIT: u64 = 256 << 20;

/// The bytes kept from the end of standard error.
const STDERR_TAIL: usize = 2048;

/// Whose answers are judged.
#[derive(Clone, Copy)]
pub enum Contestant<'a> {
    BuiltIn,
    Program(&'a Program, Mode),
    /// A program for some other problem, whose inputs are not boards.
    AnyProblem(&'a Program, Mode),
}

pub struct Judge<'a> {
    pub contestant: Contestant<'a>,
    pub runner: &'a Runner,
    pub policy: Policy,
    pub fail_fast: bool,
}

impl Judge<'_> {
    /// Hands every case's outcome to `report`, in the suite's order. An error is the judge's own.
    pub fn suite<'s>(
        &self,
        suite: &'s Suite,
        workers: &Workers,
        mut report: impl FnMut(Case<'s>, Outcome) -> Result<()> + Send,
    ) -> Result<()> {
        let given_up = AtomicBool::new(false);
        let work = |readers: &mut Readers, index| {
            if given_up.load(Relaxed) || self.runner.is_cancelled() {
                return Ok(Outcome::new(Verdict::Skipped));
            }
            let outcome = self.case(suite.case(index), readers);
            if outcome
                .as_ref()
                .map_or(true, |outcome| self.fail_fast && outcome.verdict.is_failure())
            {
                given_up.store(true, Relaxed);
            }
            outcome
        };
        let take = |index, outcome: Result<Outcome>| match outcome
            .and_then(|outcome| report(suite.case(index), outcome))
        {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => ControlFlow::Break(error),
        };
        let batch = if matches!(self.contestant, Contestant::BuiltIn) { BATCH } else { 1 };
        workers.in_order(suite.len(), batch, work, take).map_or(Ok(()), Err)
    }

    fn case(&self, case: Case, readers: &mut Readers) -> Result<Outcome> {
        let started = Instant::now();
        let outcome = match self.contestant {
            Contestant::BuiltIn => self.board_case(case, readers, None),
            Contestant::Program(program, mode) => {
                self.board_case(case, readers, Some((program, mode)))
            }
            Contestant::AnyProblem(program, mode) => self.any_case(case, readers, program, mode),
        }?;
        let time = outcome.run.as_ref().map_or_else(|| started.elapsed(), |run| run.usage.wall);
        Ok(Outcome { time, ..outcome })
    }

    fn board_case(
        &self,
        case: Case,
        readers: &mut Readers,
        program: Option<(&Program, Mode)>,
    ) -> Result<Outcome> {
        let loaded = load(case, readers, self.policy);
        let valid = !loaded.breaks_a_rule();
        let mut findings = loaded.findings;
        let board = loaded.board.and_then(|board| {
            if valid || self.policy == Policy::Lenient { Ok(board) } else { Err(Code::Unreachable) }
        });
        let (board, expected) = match (board, loaded.expected) {
            (Ok(board), Ok(expected)) => (board, expected),
            (Err(code), _) | (_, Err(code)) => {
                return Ok(Outcome { findings, ..Outcome::new(Verdict::Broken(code)) });
            }
        };

        let outcome = match program {
            None if loaded.agrees => {
                return Ok(Outcome { findings, ..Outcome::new(Verdict::Pass) });
            }
            // Beyond the rules the problem promises no answer, so there the expected file decides.
            Some((program, mode)) if loaded.agrees || !valid => {
                findings.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
                judge_program(
                    program,
                    mode,
                    board.to_string().as_bytes(),
                    expected.text().as_bytes(),
                    self.runner,
                )?
            }
            _ => {
                let difference =
                    Box::new(compare::from_answer(&expected.text(), answer_of(&board)));
                Outcome::new(if program.is_some() {
                    Verdict::BadExpected(difference)
                } else {
                    Verdict::WrongAnswer(difference)
                })
            }
        };
        Ok(Outcome { findings, board: Some(Box::new(board)), ..outcome })
    }

    fn any_case(
        &self,
        case: Case,
        readers: &mut Readers,
        program: &Program,
        mode: Mode,
    ) -> Result<Outcome> {
        let mut notes = Notes::new(self.policy);
        let input = notes.input(case, &mut readers.input, ANY_LIMIT);
        match (input, notes.output(case, &mut readers.output, ANY_LIMIT)) {
            (Ok(input), Ok((_, expected))) => {
                judge_program(program, mode, &normalize(input), &normalize(expected), self.runner)
            }
            (Err(code), _) | (_, Err(code)) => {
                Ok(Outcome { findings: notes.findings, ..Outcome::new(Verdict::Broken(code)) })
            }
        }
    }
}

/// Judges a program on a board, against the built-in solver. Skipped if it is cancelled.
pub fn judge_board(program: &Program, board: &Board, runner: &Runner) -> Result<Outcome> {
    let expected = format!("{}\n", answer_of(board));
    let outcome = judge_program(
        program,
        Mode::Tokens,
        board.to_string().as_bytes(),
        expected.as_bytes(),
        runner,
    )?;
    Ok(Outcome { board: Some(Box::new(board.clone())), ..outcome })
}

fn judge_program(
    program: &Program,
    mode: Mode,
    input: &[u8],
    expected: &[u8],
    runner: &Runner,
) -> Result<Outcome> {
    let call = Call { arguments: &[], input, expected_size: expected.len() };
    let Some(finished) = runner.run(program, call)? else {
        return Ok(Outcome::new(Verdict::Skipped));
    };
    let verdict = match finished.fault {
        Some(fault) => Verdict::Faulted(fault),
        None => compare(mode, expected, &finished.stdout)
            .map_or(Verdict::Pass, |difference| Verdict::WrongAnswer(Box::new(difference))),
    };
    let stderr = escape::tail(&finished.stderr, STDERR_TAIL).to_vec();
    let run = Run { usage: finished.usage, printed: compare::sample(&finished.stdout), stderr };
    Ok(Outcome { run: Some(Box::new(run)), ..Outcome::new(verdict) })
}
