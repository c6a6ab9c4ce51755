//! Finding a solution's likely mistake, from the cases that it ran on and from further inputs that
//! tell the known mistakes apart.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use anyhow::Result;

use super::case::SolutionRunner;
use super::generate::solve_generated;
use super::outcome::{Outcome, Verdict};
use crate::os::lock;
use crate::problem::Problem;
use crate::problem::diagnosis::{Behaviour, Diagnosis, LikelyMistake};

/// Runs `solution` on the further inputs that `diagnosis` asks for, and returns its mistake.
///
/// Each input is judged like a case, under the solution's own limits. There is no time budget,
/// because the result would then depend on the speed and the load of the machine.
pub fn diagnose(
    problem: &dyn Problem,
    solution: SolutionRunner,
    diagnosis: &mut dyn Diagnosis,
) -> Result<Option<LikelyMistake>> {
    diagnosis.find_mistake(&mut |input| {
        let solved = solve_generated(problem, input)?;
        let outcome = solution.run_and_check(&*solved.input, &solved.answer)?;
        Ok(observe(&outcome).map(|(_, behaviour)| behaviour))
    })
}

/// Tells `diagnosis` what the solution did, if it ran.
pub fn record(diagnosis: &mut dyn Diagnosis, outcome: &Outcome) {
    if let Some((input, behaviour)) = observe(outcome) {
        diagnosis.record(&input, &behaviour);
    }
}

/// An input, and what the solution did on it.
type Observation = (Vec<u8>, Behaviour);

/// It is `None` if no program ran, or if the input was too long to keep.
fn observe(outcome: &Outcome) -> Option<Observation> {
    let run = outcome.run.as_ref()?;
    let behaviour = match (&outcome.verdict, run.stdout.whole()) {
        // A run on an input with no expected output has no verdict of its own.
        (Verdict::BrokenCase(_), _) => return None,
        (verdict, _) if verdict.is_out_of_resources() => Behaviour::OutOfResources,
        (Verdict::RunFailed(_), _) | (_, None) => Behaviour::OtherFailure,
        (_, Some(output)) => Behaviour::Printed(output.to_vec()),
    };
    Some((outcome.input.as_ref()?.whole()?.to_vec(), behaviour))
}

/// Feeds a diagnosis with the outcomes of one solution, which arrive from several workers.
///
/// The outcomes are recorded in the order of the cases, so the result does not depend on `-j`.
pub struct EvidenceCollector {
    case_count: usize,
    state: Mutex<CollectorState>,
    all_recorded: Condvar,
}

#[derive(Default)]
struct CollectorState {
    /// It is `None` after [`EvidenceCollector::wait`] has taken it.
    diagnosis: Option<Box<dyn Diagnosis>>,
    /// The index of the first case that has not been recorded.
    next_case: usize,
    /// The cases that finished before an earlier one.
    finished_early: BTreeMap<usize, Option<Observation>>,
}

impl EvidenceCollector {
    pub fn new(diagnosis: Box<dyn Diagnosis>, case_count: usize) -> EvidenceCollector {
        let state = CollectorState { diagnosis: Some(diagnosis), ..CollectorState::default() };
        EvidenceCollector { case_count, state: Mutex::new(state), all_recorded: Condvar::new() }
    }

    /// This must be called once for every case, even one that has no outcome, or else
    /// [`EvidenceCollector::wait`] never returns.
    pub fn add(&self, case: usize, outcome: Option<&Outcome>) {
        let observation = outcome.and_then(observe);
        let state = &mut *lock(&self.state);
        state.finished_early.insert(case, observation);
        while let Some(observation) = state.finished_early.remove(&state.next_case) {
            state.next_case += 1;
            if let (Some((input, behaviour)), Some(diagnosis)) = (observation, &mut state.diagnosis)
            {
                diagnosis.record(&input, &behaviour);
            }
        }
        if state.next_case == self.case_count {
            self.all_recorded.notify_all();
        }
    }

    /// Waits until every case has been added, and takes the diagnosis.
    pub fn wait(&self) -> Option<Box<dyn Diagnosis>> {
        let state = lock(&self.state);
        let state = self.all_recorded.wait_while(state, |state| state.next_case < self.case_count);
        state.unwrap_or_else(PoisonError::into_inner).diagnosis.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::outcome::{RunRecord, TextPrefix};
    use crate::os::Content;
    use crate::problem::diagnosis::RunSolution;
    use crate::program::OutputOrigin;

    /// A diagnosis whose one further input is all the inputs that it was told about, in order.
    struct RecordedInputs(Vec<u8>);

    impl Diagnosis for RecordedInputs {
        fn record(&mut self, input: &[u8], _: &Behaviour) {
            self.0.extend(input);
        }

        fn find_mistake(&mut self, run: &mut RunSolution) -> Result<Option<LikelyMistake>> {
            run(&self.0).map(|_| None)
        }

        fn smaller_slow_inputs(&self, _: &[u8]) -> Option<Vec<Vec<u8>>> {
            None
        }
    }

    fn passed_on(input: &[u8]) -> Outcome {
        let run = RunRecord {
            checker_message: String::new(),
            usage: Default::default(),
            stdout: TextPrefix::of(&Content::EMPTY),
            origin: OutputOrigin::StandardOutput,
            stderr: Vec::new(),
            was_denied: false,
        };
        Outcome {
            input: Some(TextPrefix::of(&input.into())),
            run: Some(Box::new(run)),
            ..Outcome::new(Verdict::Pass)
        }
    }

    #[test]
    fn the_collector_waits_for_every_case_and_records_them_in_order() {
        let collector = EvidenceCollector::new(Box::new(RecordedInputs(Vec::new())), 4);
        let mut diagnosis = std::thread::scope(|scope| {
            let waiter = scope.spawn(|| collector.wait());
            collector.add(3, Some(&passed_on(b"d")));
            collector.add(1, None);
            collector.add(0, Some(&passed_on(b"a")));
            collector.add(2, Some(&passed_on(b"c")));
            waiter.join().unwrap().unwrap()
        });
        let mut recorded = Vec::new();
        let mut run = |input: &[u8]| {
            recorded = input.to_vec();
            Ok(None)
        };
        diagnosis.find_mistake(&mut run).unwrap();
        assert_eq!(recorded, b"acd");
    }
}
