//! Tests when the runner retries a run and whom it blames for a failure. No real process is
//! started.

use std::sync::{Barrier, Mutex};
use std::time::Duration;

use super::*;
use crate::os::Usage;

/// A launcher that returns prepared results and records what it was asked to start.
struct FakeLauncher {
    /// The results that have not been returned yet, in order.
    results: Mutex<Vec<ProcessResult>>,
    launched: Mutex<Vec<ProcessSpec>>,
    /// If this is set, the first two launches wait for each other, so that they overlap.
    barrier: Option<Barrier>,
}

impl FakeLauncher {
    fn launch(&self, spec: &ProcessSpec) -> io::Result<Option<ProcessResult>> {
        let mut launched = self.launched.lock().unwrap();
        launched.push(spec.clone());
        let launch_count = launched.len();
        let result = self.results.lock().unwrap().remove(0);
        drop(launched);

        if let Some(barrier) = &self.barrier
            && launch_count <= 2
        {
            barrier.wait();
        }
        Ok(Some(result))
    }
}

/// The failures that [`program`] gets for exceeding its two time limits.
const CPU_FAILURE: Option<RunFailure> =
    Some(RunFailure::CpuTimeLimit { limit: Duration::from_secs(1), is_cpu_time_measured: true });
const CLOCK_FAILURE: Option<RunFailure> =
    Some(RunFailure::WallClockLimit { limit: Duration::from_secs(3) });

/// Returns a program with a CPU limit of 1 s, and therefore a wall-clock limit of 3 s.
fn program() -> Program {
    Program {
        argv: vec!["a".into()],
        time_limit: Duration::from_secs(1),
        megabytes: 512,
        ..Program::default()
    }
}

/// Returns the result of a process that exited with code 0 after the given times.
fn exited(cpu_ms: u64, asleep_ms: u64, wall_ms: u64) -> ProcessResult {
    let usage = Usage {
        cpu_time: Some(Duration::from_millis(cpu_ms)),
        sleep_time: Duration::from_millis(asleep_ms),
        wall_time: Duration::from_millis(wall_ms),
        ..Usage::default()
    };
    ProcessResult { exit: Exit::Code(0), usage, interference: None, output: Default::default() }
}

/// Changes `result` into that of a process that was killed after `interference`.
fn killed(interference: Interference, result: ProcessResult) -> ProcessResult {
    let exit = Exit::Killed("killed".into());
    ProcessResult { exit, interference: Some(interference), ..result }
}

fn fake_runner(
    results: Vec<ProcessResult>,
    barrier: Option<Barrier>,
) -> (Runner, Arc<FakeLauncher>) {
    let launcher =
        Arc::new(FakeLauncher { results: results.into(), launched: Mutex::default(), barrier });
    let fake = launcher.clone();
    (
        Runner { launcher: Arc::new(move |spec, _, _| fake.launch(spec)), ..Runner::default() },
        launcher,
    )
}

/// Runs [`program`] and returns its failure. Panics unless the runner makes exactly one attempt for
/// each of the `attempts`.
fn failure_after(attempts: Vec<ProcessResult>) -> Result<Option<RunFailure>> {
    let (runner, launcher) = fake_runner(attempts, None);
    let execution = runner.run(&program(), RunRequest::default());
    assert!(launcher.results.lock().unwrap().is_empty());
    Ok(execution?.unwrap().failure)
}

#[test]
fn time_spent_waiting_for_the_machine_does_not_count() {
    assert_eq!(failure_after(vec![exited(30, 0, 90_000)]).unwrap(), None);
    assert_eq!(failure_after(vec![exited(900, 2000, 90_000)]).unwrap(), None);
    assert_eq!(failure_after(vec![exited(1, 3010, 3020)]).unwrap(), CLOCK_FAILURE);
    assert_eq!(failure_after(vec![exited(1310, 0, 90_000)]).unwrap(), CPU_FAILURE);
}

#[test]
fn wall_clock_time_is_used_where_cpu_time_is_not_measured() {
    let message_after = |wall_ms| {
        let mut result = exited(0, 0, wall_ms);
        result.usage.cpu_time = None;
        failure_after(vec![result]).unwrap().map(|failure| failure.to_string())
    };
    assert_eq!(message_after(990), None);
    assert_eq!(message_after(1010).unwrap(), "took more than 1 s of wall-clock time");
}

#[test]
fn a_near_miss_is_retried_once_if_it_was_delayed() {
    let undelayed_miss = exited(1100, 0, 1110);
    assert_eq!(failure_after(vec![undelayed_miss]).unwrap(), CPU_FAILURE);

    let delayed_miss = || exited(1100, 0, 5000);
    assert_eq!(failure_after(vec![delayed_miss(), exited(950, 0, 5000)]).unwrap(), None);
    assert_eq!(failure_after(vec![delayed_miss(), delayed_miss()]).unwrap(), CPU_FAILURE);
}

#[test]
fn a_near_miss_is_retried_if_it_overlapped_another_run() {
    let results = vec![exited(1100, 0, 1100), exited(5, 0, 5), exited(950, 0, 950)];
    let (runner, launcher) = fake_runner(results, Some(Barrier::new(2)));
    let run = || runner.run(&program(), RunRequest::default()).unwrap().unwrap().failure;

    std::thread::scope(|scope| {
        let other_thread = scope.spawn(run);
        assert_eq!(run(), None);
        assert_eq!(other_thread.join().unwrap(), None);
    });
    assert_eq!(launcher.launched.lock().unwrap().len(), 3);
}

#[test]
fn interference_from_the_machine_never_becomes_a_verdict() {
    let out_of_memory = || killed(Interference::OutOfMemory, exited(5, 0, 5));
    assert_eq!(failure_after(vec![out_of_memory(), exited(5, 0, 5)]).unwrap(), None);
    let error = failure_after(vec![out_of_memory(), out_of_memory()]).unwrap_err();
    assert!(error.to_string().contains("out of memory"));

    let starved = killed(Interference::Starved, exited(5, 0, 900_000));
    assert!(failure_after(vec![starved]).is_err());
}

#[test]
fn a_program_is_blamed_only_if_it_is_suspended_twice() {
    let suspended = || killed(Interference::Suspended, exited(1, 3010, 3020));
    assert_eq!(failure_after(vec![suspended(), exited(5, 0, 5)]).unwrap(), None);
    assert_eq!(failure_after(vec![suspended(), suspended()]).unwrap(), CLOCK_FAILURE);
}

#[test]
fn arguments_and_a_raised_output_limit_apply_to_one_run_only() {
    let (runner, launcher) = fake_runner(vec![exited(1, 0, 1), exited(1, 0, 1)], None);
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(100 << 20).unwrap();
    let stamp = crate::os::FileStamp::of(file.path()).unwrap();
    let expected = Content::of_file(file.path().into(), stamp);
    let request =
        RunRequest { arguments: &["7".into()], expected: Some(&expected), ..RunRequest::default() };
    runner.run(&program(), request).unwrap();
    runner.run(&program(), RunRequest::default()).unwrap();

    let launched = launcher.launched.lock().unwrap();
    assert_eq!(launched[0].argv, ["a", "7"]);
    assert_eq!(launched[0].limits.output_bytes, 200 << 20);
    assert_eq!(launched[1].argv, ["a"]);
    assert_eq!(launched[1].limits.output_bytes, 64 << 20);
}

#[test]
fn cancelling_a_runner_cancels_its_children_but_not_its_parent() {
    let can_run =
        |runner: &Runner| runner.run(&program(), RunRequest::default()).unwrap().is_some();
    let (parent, _) = fake_runner(vec![exited(1, 0, 1)], None);
    let child = parent.child(None);
    let grandchild = child.child(None);

    child.cancel();
    assert!(!can_run(&child));
    assert!(!can_run(&grandchild));
    assert!(can_run(&parent));
}
