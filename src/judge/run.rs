//! Executes a [`Schedule`] on the workers, and turns the finished tasks into events and results.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;

use super::case::{CaseJudge, SolutionRunner};
use super::diagnose::{EvidenceCollector, diagnose};
use super::load::Readers;
use super::outcome::{Outcome, Verdict, VerdictKind};
use super::prepared::{OpenProblem, PreparedProblem, Solution};
use super::results::SolutionResult;
use super::schedule::{ProblemSize, Schedule, Task};
use crate::problem::diagnosis::LikelyMistake;
use crate::program::{Limit, Runner};
use crate::spec::{StopRule, Strictness};
use crate::suite::Case;
use crate::workers::{ItemCost, ReadAhead, Workers};

/// The options and the resources that all the problems of a run share.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub runner: &'a Runner,
    pub workers: &'a Workers,
    pub strictness: Strictness,
    pub stop_rule: StopRule,
}

/// What a run tells its reports. Events arrive in the order of the schedule.
#[derive(Clone, Copy)]
pub enum Event<'e> {
    /// The helper programs of a problem have been built, and its solutions come next.
    ProblemStarted(&'e PreparedProblem<'e>),
    /// The build of a solution has ended, successfully or not.
    Built(&'e Solution),
    /// A case has been judged or skipped. A solution that does not build has no such events.
    /// `result` does not count this case yet.
    CaseFinished { result: &'e SolutionResult<'e>, case: Case<'e>, outcome: &'e Outcome },
    /// A limit case has turned out not to exist.
    CaseDropped(Case<'e>),
    /// The diagnosis of a solution has ended, after all its cases.
    SolutionFinished(&'e SolutionResult<'e>),
}

/// Receives the events of a run. An error stops the run.
pub type EventHandler<'a> = dyn FnMut(Event) -> Result<()> + Send + 'a;

impl Judge<'_> {
    /// Builds, judges and diagnoses every solution of every problem, in one pool of workers.
    ///
    /// An error is never a solution's fault. It comes from the judge itself or from `on_event`.
    pub fn run<'a>(
        &self,
        problems: &[OpenProblem<'a>],
        on_event: &mut EventHandler,
    ) -> Result<Vec<SolutionResult<'a>>> {
        let executor = Executor::new(*self, problems);
        let states = executor.solutions.iter();
        let mut results: Vec<_> =
            states.map(|state| SolutionResult::new(state.problem, state.solution)).collect();

        let schedule = &executor.schedule;
        let error = self.workers.run_in_order(
            schedule.len(),
            executor.cost(),
            |readers, position| executor.execute(schedule.task(position), readers),
            |position, outcome| {
                let task = schedule.task(position);
                outcome
                    .and_then(|outcome| executor.report(task, outcome, &mut results, on_event))
                    .map_or_else(ControlFlow::Break, ControlFlow::Continue)
            },
        );
        error.map_or(Ok(results), Err)
    }
}

/// The state that the workers share while they execute tasks.
struct Executor<'a, 'j> {
    judge: Judge<'j>,
    problems: &'j [OpenProblem<'a>],
    schedule: Schedule,
    /// The solutions of all problems, numbered as in the schedule.
    solutions: Vec<SolutionState<'a, 'j>>,
}

struct SolutionState<'a, 'j> {
    problem: &'j OpenProblem<'a>,
    solution: &'a Solution,
    /// Whether all the helper programs of the problem could be built.
    helpers_are_ready: OnceLock<bool>,
    /// The failures that count towards the [`StopRule`].
    failures: AtomicUsize,
    /// It is `None` if there is no program to diagnose, or the problem has no known mistakes.
    evidence: Option<EvidenceCollector>,
    mistake: OnceLock<Option<LikelyMistake>>,
}

impl<'a, 'j> Executor<'a, 'j> {
    fn new(judge: Judge<'j>, problems: &'j [OpenProblem<'a>]) -> Executor<'a, 'j> {
        let mut sizes = Vec::new();
        let mut states = Vec::new();
        for problem in problems {
            let PreparedProblem { suite, solutions, .. } = problem.prepared;
            let helpers = problem.definition.helper_count();
            sizes.push(ProblemSize { helpers, solutions: solutions.len(), cases: suite.len() });
            for solution in solutions {
                let diagnosis =
                    solution.source.as_ref().and_then(|_| problem.definition.start_diagnosis());
                states.push(SolutionState {
                    problem,
                    solution,
                    helpers_are_ready: OnceLock::new(),
                    failures: 0.into(),
                    evidence: diagnosis.map(|known| EvidenceCollector::new(known, suite.len())),
                    mistake: OnceLock::new(),
                });
            }
        }
        Executor { judge, problems, schedule: Schedule::new(&sizes), solutions: states }
    }

    /// Adds a finished task to the results, and sends its event.
    fn report(
        &self,
        task: Task,
        outcome: Option<Outcome>,
        results: &mut [SolutionResult],
        on_event: &mut EventHandler,
    ) -> Result<()> {
        match task {
            Task::BuildHelper { problem, helper } => {
                let OpenProblem { prepared, definition, .. } = &self.problems[problem];
                if let Err(error) = definition.build_helper(helper)
                    && !self.judge.runner.is_cancelled()
                {
                    prepared.set_error(&error);
                }
                Ok(())
            }
            Task::Build { solution } => {
                let SolutionResult { problem, solution, .. } = results[solution];
                if std::ptr::eq(solution, &problem.solutions[0]) {
                    on_event(Event::ProblemStarted(problem))?;
                }
                on_event(Event::Built(solution))
            }
            Task::Case { solution, case } => {
                let result = &mut results[solution];
                let case = result.problem.suite.case(case);
                let Some(outcome) = outcome else {
                    result.dropped += 1;
                    return on_event(Event::CaseDropped(case));
                };
                if result.solution.build_error().is_none() {
                    on_event(Event::CaseFinished { result, case, outcome: &outcome })?;
                }
                result.add(case, outcome);
                Ok(())
            }
            Task::Diagnose { solution } => {
                results[solution].likely_mistake = self.diagnose(&self.solutions[solution]);
                on_event(Event::SolutionFinished(&results[solution]))
            }
        }
    }

    fn cost(&self) -> ItemCost<'_> {
        let only_reads_files = |state: &SolutionState| {
            state.solution.source.is_none() && state.problem.definition.properties().has_cheap_cases
        };
        if self.solutions.iter().all(only_reads_files) {
            ItemCost::SmallReads(self)
        } else {
            ItemCost::ProgramRun
        }
    }

    /// Only a case has an outcome. Every other task remembers its result, and `report` asks again.
    fn execute(&self, task: Task, readers: &mut Readers) -> Result<Option<Outcome>> {
        match task {
            Task::BuildHelper { problem, helper } => {
                _ = self.problems[problem].definition.build_helper(helper);
            }
            Task::Build { solution } => _ = self.build(&self.solutions[solution]),
            Task::Diagnose { solution } => _ = self.diagnose(&self.solutions[solution]),
            Task::Case { solution, case } => {
                let state = &self.solutions[solution];
                let outcome = self.judge_case(state, case, readers);
                if let Some(evidence) = &state.evidence {
                    evidence.add(case, outcome.iter().flatten().next());
                }
                return outcome;
            }
        }
        Ok(None)
    }

    /// Builds the solution, or waits for the worker that does.
    fn build<'s>(&'s self, state: &'s SolutionState) -> Option<SolutionRunner<'s>> {
        let OpenProblem { prepared, build_options, limits, .. } = state.problem;
        if prepared.error().is_some() {
            return None;
        }
        let runner = self.judge.runner;
        let mut limits = *limits;
        let expected = state.solution.expected_verdicts.as_ref();
        let margin = expected.and_then(|expected| expected.time_margin);
        if let (Limit::Exact(time), Some(margin)) = (&mut limits.cpu_time, margin) {
            *time = time.mul_f64(margin);
        }
        let program = state.solution.build(build_options, limits, runner)?;
        Some(SolutionRunner::new(program, runner))
    }

    fn judge_case(
        &self,
        state: &SolutionState,
        case: usize,
        readers: &mut Readers,
    ) -> Result<Option<Outcome>> {
        let Judge { runner, strictness, stop_rule, .. } = self.judge;
        let solution = self.build(state);
        let is_unbuilt = state.solution.source.is_some() && solution.is_none();
        let has_failed_enough = state.failures.load(Relaxed) >= stop_rule.max_count();
        if is_unbuilt || has_failed_enough || !state.helpers_are_ready() || runner.is_cancelled() {
            return Ok(Some(Outcome::new(Verdict::Skipped)));
        }

        let case_judge = CaseJudge { problem: state.problem, solution, runner, strictness };
        let Some(outcome) = case_judge.judge(case, readers)? else { return Ok(None) };
        let is_counted =
            stop_rule != StopRule::AfterThreeLimits || state.is_forbidden_limit(&outcome);
        if outcome.counts_as_failure() && is_counted {
            state.failures.fetch_add(1, Relaxed);
        }
        Ok(Some(outcome))
    }

    fn diagnose(&self, state: &SolutionState) -> Option<LikelyMistake> {
        *state.mistake.get_or_init(|| {
            let solution = self.build(state)?;
            let mut diagnosis = state.evidence.as_ref()?.wait()?;
            // An error on a further input costs only the diagnosis. The verdicts still stand.
            diagnose(&*state.problem.definition, solution, &mut *diagnosis).ok()?
        })
    }
}

impl SolutionState<'_, '_> {
    fn is_forbidden_limit(&self, outcome: &Outcome) -> bool {
        let expected = self.solution.expected_verdicts.as_ref();
        matches!(outcome.verdict.kind(), VerdictKind::TimeLimit | VerdictKind::MemoryLimit)
            && expected.is_none_or(|expected| expected.is_refuted_by(outcome.verdict.to_kattis()))
    }

    /// Waits for the helper programs of the problem, and says whether nothing is wrong with it.
    fn helpers_are_ready(&self) -> bool {
        *self.helpers_are_ready.get_or_init(|| {
            let problem = &self.problem.definition;
            self.problem.prepared.error().is_none()
                && (0..problem.helper_count()).all(|index| problem.build_helper(index).is_ok())
        })
    }
}

impl ReadAhead for Executor<'_, '_> {
    fn read_ahead(&self, positions: Range<usize>) {
        for (solution, cases) in self.schedule.cases_at(positions) {
            self.solutions[solution].problem.prepared.suite.read_ahead(cases);
        }
    }
}
