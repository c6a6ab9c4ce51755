//! The runner's policy, against runs that are only described.

use std::sync::Barrier;
use std::time::Duration;

use super::*;

/// Gives the runs in turn, and notes the jobs.
#[derive(Default)]
struct Script {
    runs: Mutex<Vec<ProcessResult>>,
    jobs: Mutex<Vec<ProcessSpec>>,
    /// The first two launches wait here for each other.
    meeting: Option<Barrier>,
}

impl Launcher for Arc<Script> {
    fn launch(
        &self,
        job: &ProcessSpec,
        _: &[u8],
        _: &CancellationToken,
    ) -> io::Result<Option<ProcessResult>> {
        let (run, number) = {
            let mut jobs = self.jobs.lock().unwrap();
            jobs.push(job.clone());
            (self.runs.lock().unwrap().remove(0), jobs.len())
        };
        self.meeting.iter().filter(|_| number <= 2).for_each(|meeting| _ = meeting.wait());
        Ok(Some(run))
    }
}

/// In milliseconds, against a limit of 1 s.
fn took(cpu: u64, asleep: u64, wall: u64) -> ProcessResult {
    let [cpu, asleep, wall] = [cpu, asleep, wall].map(Duration::from_millis);
    let usage = Usage { cpu: Some(cpu), asleep, wall, ..Usage::default() };
    ProcessResult { exit: Exit::Code(0), usage, interference: None, printed: Default::default() }
}

fn hindered(interference: Interference, run: ProcessResult) -> ProcessResult {
    ProcessResult { exit: Exit::Killed("killed".into()), interference: Some(interference), ..run }
}

fn program() -> Program {
    Program::new(vec!["a".into()], Duration::from_secs(1), 512)
}

fn scripted(runs: Vec<ProcessResult>, meeting: Option<Barrier>) -> (Runner, Arc<Script>) {
    let script = Arc::new(Script { runs: runs.into(), meeting, ..Script::default() });
    (Runner::with(script.clone()), script)
}

/// The fault, after checking that exactly these runs were asked for.
fn judged(runs: Vec<ProcessResult>) -> Result<Option<RunFailure>> {
    let (runner, script) = scripted(runs, None);
    let run = runner.run(&program(), RunRequest::default());
    assert!(script.runs.lock().unwrap().is_empty());
    Ok(run?.unwrap().fault)
}

const CPU: Option<RunFailure> =
    Some(RunFailure::Cpu { limit: Duration::from_secs(1), is_measured: true });
const CLOCK: Option<RunFailure> = Some(RunFailure::Clock { limit: Duration::from_secs(3) });

#[test]
fn only_a_program_s_own_time_counts() {
    assert_eq!(judged(vec![took(30, 0, 90_000)]).unwrap(), None);
    assert_eq!(judged(vec![took(900, 2000, 90_000)]).unwrap(), None);
    assert_eq!(judged(vec![took(1, 3010, 3020)]).unwrap(), CLOCK);
    assert_eq!(judged(vec![took(1310, 0, 90_000)]).unwrap(), CPU);
}

#[test]
fn the_clock_stands_in_where_cpu_time_is_not_measured() {
    let unmeasured = |wall| {
        let mut run = took(0, 0, wall);
        run.usage.cpu = None;
        judged(vec![run]).unwrap().map(|fault| fault.to_string())
    };
    assert_eq!(unmeasured(990), None);
    assert_eq!(unmeasured(1010).unwrap(), "took more than 1 s on the clock");
}

#[test]
fn a_near_miss_gets_one_more_try_unless_it_had_the_machine() {
    assert_eq!(judged(vec![took(1100, 0, 1110)]).unwrap(), CPU);
    assert_eq!(judged(vec![took(1100, 0, 5000), took(950, 0, 5000)]).unwrap(), None);
    assert_eq!(judged(vec![took(1100, 0, 5000), took(1100, 0, 5000)]).unwrap(), CPU);
}

#[test]
fn a_near_miss_beside_another_run_is_tried_again() {
    let runs = vec![took(1100, 0, 1100), took(5, 0, 5), took(950, 0, 950)];
    let (runner, script) = scripted(runs, Some(Barrier::new(2)));
    let fault = || runner.run(&program(), RunRequest::default()).unwrap().unwrap().fault;
    std::thread::scope(|scope| {
        let other = scope.spawn(fault);
        assert_eq!((fault(), other.join().unwrap()), (None, None));
    });
    assert_eq!(script.jobs.lock().unwrap().len(), 3);
}

#[test]
fn what_the_machine_did_is_never_a_verdict() {
    let short = || hindered(Interference::OutOfMemory, took(5, 0, 5));
    assert_eq!(judged(vec![short(), took(5, 0, 5)]).unwrap(), None);
    assert!(judged(vec![short(), short()]).unwrap_err().to_string().contains("out of memory"));
    assert!(judged(vec![hindered(Interference::Starved, took(5, 0, 900_000))]).is_err());

    // One that is suspended twice does it to itself.
    let suspended = || hindered(Interference::Suspended, took(1, 3010, 3020));
    assert_eq!(judged(vec![suspended(), took(5, 0, 5)]).unwrap(), None);
    assert_eq!(judged(vec![suspended(), suspended()]).unwrap(), CLOCK);
}

#[test]
fn each_run_has_its_arguments_and_room_for_its_answer() {
    let (runner, script) = scripted(vec![took(1, 0, 1), took(1, 0, 1)], None);
    let call = RunRequest {
        time_limit_override: None,
        directory: None,
        arguments: &["7".into()],
        input: b"",
        expected_size: 100 << 20,
    };
    for call in [call, RunRequest::default()] {
        runner.run(&program(), call).unwrap();
    }
    let jobs = script.jobs.lock().unwrap();
    assert_eq!((&jobs[0].words[1..], jobs[0].limits.output), (call.arguments, 200 << 20));
    assert_eq!((jobs[1].words.len(), jobs[1].limits.output), (1, 64 << 20));
}

#[test]
fn cancelling_reaches_the_parts_of_a_runner_but_not_the_whole() {
    let (runner, _) = scripted(vec![took(1, 0, 1)], None);
    let runs = |runner: &Runner| runner.run(&program(), RunRequest::default()).unwrap().is_some();
    let part = runner.child(None);
    let smaller = part.child(None);
    part.cancel();
    assert_eq!([&part, &smaller, &runner].map(runs), [false, false, true]);
}
