//! Starts a solution and an interactor, and connects the output of each to the input of the other.
//!
//! The pipes lead straight from one program to the other, unless the dialogue is being recorded.
//! Each program has a supervisor of its own, so the two are measured separately.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

use super::dialogue::Dialogue;
use super::referee::{Decision, Referee, Side};
use crate::os::{
    CHUNK_BYTES, CancellationToken, Connection, Exit, ProcessResult, ProcessSpec, Streams,
    create_pipe,
};
use crate::program::launcher::Launcher;

/// One of the two programs.
#[derive(Clone, Copy)]
pub struct Participant<'a> {
    pub spec: &'a ProcessSpec,
    /// Decides whether the program has succeeded, which for an interactor means that it accepts.
    pub has_succeeded: &'a (dyn Fn(&ProcessResult) -> bool + Sync),
}

/// One dialogue that is to be run.
pub struct Session<'a> {
    pub solution: Participant<'a>,
    pub interactor: Participant<'a>,
    pub records_dialogue: bool,
    pub launcher: &'a dyn Launcher,
    pub cancellation: &'a CancellationToken,
}

/// How a dialogue ended.
pub enum Ending {
    /// The interactor ended by itself, or passed one of its own limits.
    InteractorEnded(Box<ProcessResult>),
    /// The interactor was stopped because the solution had failed.
    SolutionFailed,
    Deadlock,
}

/// What the threads of a session have in common.
struct State {
    referee: Referee,
    /// The judge's copy of the standard output of each [`Side`]. While it is open, the other side
    /// cannot see the end of its input.
    held_outputs: [Option<PipeWriter>; 2],
    dialogue: Dialogue,
    /// The number of bytes that the solution has printed, if the dialogue is being recorded.
    solution_bytes: u64,
}

struct SharedState(Mutex<State>);

impl SharedState {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells the referee something, and closes the pipes that it releases. Returns its decision.
    fn update(&self, tell: impl FnOnce(&mut Referee)) -> Option<Decision> {
        let mut state = self.lock();
        tell(&mut state.referee);
        for side in [Side::Solution, Side::Interactor] {
            if !state.referee.holds_output_of(side) {
                state.held_outputs[side as usize] = None;
            }
        }
        state.referee.decision()
    }
}

/// The two ends that one program gets as its standard input and output.
struct PipeEnds {
    stdin: PipeReader,
    stdout: PipeWriter,
}

impl Session<'_> {
    /// Runs both programs, and returns the solution's result. Its standard output is the recorded
    /// dialogue. Returns `None` if the run was cancelled.
    pub fn run(&self) -> io::Result<Option<(ProcessResult, Ending)>> {
        let limit_of = |participant: Participant| participant.spec.limits.cpu_and_sleep_time;
        let shared = SharedState(Mutex::new(State {
            referee: Referee::new(limit_of(self.solution), limit_of(self.interactor)),
            held_outputs: [None, None],
            dialogue: Dialogue::default(),
            solution_bytes: 0,
        }));
        let results = thread::scope(|relays| {
            let results = self.connect_and_run(relays, &shared);
            // After an error, a relay may still be waiting for one of these to close.
            shared.lock().held_outputs = [None, None];
            results
        })?;
        let [Some(solution), Some(interactor)] = results else { return Ok(None) };
        Ok(Some(conclude(&shared.lock(), solution, interactor)))
    }

    fn connect_and_run<'scope>(
        &'scope self,
        relays: &'scope Scope<'scope, '_>,
        shared: &'scope SharedState,
    ) -> io::Result<[Option<ProcessResult>; 2]> {
        let (interactor_stdin, solution_stdout) = self.connect(Side::Solution, relays, shared)?;
        let (solution_stdin, interactor_stdout) = self.connect(Side::Interactor, relays, shared)?;
        // The judge's copies of the read ends stay open until both programs have ended, so neither
        // of them ever writes to a broken pipe.
        let solution_ends =
            PipeEnds { stdin: solution_stdin.try_clone()?, stdout: solution_stdout };
        let interactor_ends =
            PipeEnds { stdin: interactor_stdin.try_clone()?, stdout: interactor_stdout };

        thread::scope(|scope| {
            let interactor = thread::Builder::new().spawn_scoped(scope, || {
                self.run_side(Side::Interactor, interactor_ends, &interactor_stdin, shared)
            })?;
            let solution = self.run_side(Side::Solution, solution_ends, &solution_stdin, shared);
            let interactor =
                interactor.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok([solution?, interactor?])
        })
    }

    /// Creates the way from `speaker` to the other side, and returns its two ends.
    fn connect<'scope>(
        &'scope self,
        speaker: Side,
        relays: &'scope Scope<'scope, '_>,
        shared: &'scope SharedState,
    ) -> io::Result<(PipeReader, PipeWriter)> {
        let (reader, writer) = create_pipe()?;
        shared.lock().held_outputs[speaker as usize] = Some(writer.try_clone()?);
        if !self.records_dialogue {
            return Ok((reader, writer));
        }
        let (relayed_reader, relayed_writer) = create_pipe()?;
        let relay = move || self.relay(speaker, reader, relayed_writer, shared);
        thread::Builder::new().spawn_scoped(relays, relay)?;
        Ok((relayed_reader, writer))
    }

    /// Records what `speaker` prints and passes it on, until either pipe is closed.
    fn relay(&self, speaker: Side, mut from: PipeReader, mut to: PipeWriter, shared: &SharedState) {
        let mut buffer = vec![0; CHUNK_BYTES];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let mut state = shared.lock();
            state.dialogue.record(speaker, &buffer[..length]);
            if speaker == Side::Solution {
                state.solution_bytes += length as u64;
            }
            if state.solution_bytes > self.solution.spec.limits.output_bytes {
                state.referee.interrupt(Decision::OutputLimit);
            }
            drop(state);
            if to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
    }

    /// Runs one program. `held_input` is the judge's copy of its standard input.
    fn run_side(
        &self,
        side: Side,
        PipeEnds { stdin, stdout }: PipeEnds,
        mut held_input: &PipeReader,
        shared: &SharedState,
    ) -> io::Result<Option<ProcessResult>> {
        let Participant { spec, has_succeeded } = match side {
            Side::Solution => self.solution,
            Side::Interactor => self.interactor,
        };
        let observer = &|usage| match shared.update(|referee| referee.observe(side, usage)) {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        };
        let streams = Streams::Connected(Connection { stdin, stdout, observer });
        let result = self.launcher.launch(spec, streams, self.cancellation);

        let is_success = matches!(&result, Ok(Some(result)) if has_succeeded(result));
        shared.update(|referee| {
            if !matches!(result, Ok(Some(_))) {
                referee.interrupt(Decision::Aborted);
            }
            referee.end(side, is_success);
        });
        if is_success {
            // The other program may go on printing, and must not block on a full pipe.
            let _ = io::copy(&mut held_input, &mut io::sink());
        }
        result
    }
}

/// Corrects the two results with what only the referee knows.
fn conclude(
    state: &State,
    mut solution: ProcessResult,
    mut interactor: ProcessResult,
) -> (ProcessResult, Ending) {
    // The way in which a program dies when the judge stops it says nothing about the program.
    let excuse = |result: &mut ProcessResult| {
        result.exit = Exit::Code(0);
        result.interference = None;
    };
    solution.output.stdout = state.dialogue.to_text().into();

    match state.referee.decision() {
        Some(Decision::Stop(Side::Interactor)) => return (solution, Ending::SolutionFailed),
        Some(Decision::Deadlock) => {
            excuse(&mut solution);
            return (solution, Ending::Deadlock);
        }
        Some(Decision::OutputLimit) => {
            excuse(&mut solution);
            solution.usage.output_bytes = state.solution_bytes;
            return (solution, Ending::SolutionFailed);
        }
        Some(Decision::Stop(Side::Solution)) => excuse(&mut solution),
        Some(Decision::SleptTooLong { side, sleep_time }) => {
            let sleeper = if side == Side::Solution { &mut solution } else { &mut interactor };
            excuse(sleeper);
            sleeper.usage.sleep_time = sleep_time;
        }
        Some(Decision::BothEnded | Decision::Aborted) | None => {}
    }
    (solution, Ending::InteractorEnded(Box::new(interactor)))
}
