//! Starts a solution and an interactor, and connects the output of each to the input of the other.
//!
//! The pipes lead straight from one program to the other, unless the dialogue is being recorded.
//! Each program has a supervisor of its own, so the two are measured separately.

mod dialogue;
mod referee;

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::thread::{self, Scope};

use dialogue::Dialogue;
use referee::{Decision, Referee, Side};

use super::launcher::{LaunchResult, Launcher};
use super::prepared::Program;
use super::run_request::Interactor;
use crate::os::{
    CHUNK_BYTES, CancellationToken, Connection, Exit, ProcessResult, ProcessSpec, Streams,
    create_pipe, lock,
};

/// One dialogue that is to be run.
pub struct Session<'a> {
    pub solution: &'a Program,
    pub interactor: &'a Interactor<'a>,
    /// The process of each [`Side`].
    pub specs: [&'a ProcessSpec; 2],
    pub launcher: &'a Launcher,
    pub cancellation: &'a CancellationToken,
}

/// What became of the interactor.
pub enum Ending {
    /// It ended by itself, or passed one of its own limits.
    InteractorEnded(Box<ProcessResult>),
    /// It was stopped because the solution had failed.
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
    /// What the solution has printed, if the dialogue is being recorded.
    solution_bytes: u64,
}

impl Session<'_> {
    /// The result is the solution's, and its standard output is the recorded dialogue.
    pub fn run(&self) -> io::Result<Option<(ProcessResult, Ending)>> {
        let [solution_limit, interactor_limit] =
            self.specs.map(|spec| spec.limits.cpu_and_sleep_time);
        let state = Mutex::new(State {
            referee: Referee::new(solution_limit, interactor_limit),
            held_outputs: [None, None],
            dialogue: Dialogue::default(),
            solution_bytes: 0,
        });
        let results = thread::scope(|relays| {
            let results = self.connect_and_run(relays, &state);
            // After an error, a relay may still be waiting for one of these to close.
            lock(&state).held_outputs = [None, None];
            results
        })?;
        Ok(results.map(|(solution, interactor)| lock(&state).conclude(solution, interactor)))
    }

    fn connect_and_run<'scope>(
        &'scope self,
        relays: &'scope Scope<'scope, '_>,
        state: &'scope Mutex<State>,
    ) -> io::Result<Option<(ProcessResult, ProcessResult)>> {
        let connect = |speaker: Side| {
            let (reader, writer) = create_pipe()?;
            lock(state).held_outputs[speaker as usize] = Some(writer.try_clone()?);
            if !self.interactor.records_dialogue {
                return io::Result::Ok((reader, writer));
            }
            let (relayed_reader, relayed_writer) = create_pipe()?;
            let relay = move || self.relay(speaker, reader, relayed_writer, state);
            thread::Builder::new().spawn_scoped(relays, relay)?;
            Ok((relayed_reader, writer))
        };
        // The judge's copies of the read ends stay open until both programs have ended, so neither
        // of them ever writes to a broken pipe.
        let (interactor_input, solution_output) = connect(Side::Solution)?;
        let (solution_input, interactor_output) = connect(Side::Interactor)?;

        thread::scope(|scope| {
            let interactor = thread::Builder::new().spawn_scoped(scope, || {
                self.run_side(Side::Interactor, &interactor_input, interactor_output, state)
            })?;
            let solution = self.run_side(Side::Solution, &solution_input, solution_output, state);
            let interactor =
                interactor.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok(solution?.zip(interactor?))
        })
    }

    /// Records what `speaker` prints and passes it on, until either pipe is closed.
    fn relay(&self, speaker: Side, mut from: PipeReader, mut to: PipeWriter, state: &Mutex<State>) {
        let mut buffer = vec![0; CHUNK_BYTES];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let mut state = lock(state);
            state.dialogue.record(speaker, &buffer[..length]);
            if speaker == Side::Solution {
                state.solution_bytes += length as u64;
            }
            if state.solution_bytes > self.specs[Side::Solution as usize].limits.output_bytes {
                state.referee.interrupt(Decision::OutputLimit);
            }
            drop(state);
            if to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
    }

    fn run_side(
        &self,
        side: Side,
        mut input: &PipeReader,
        stdout: PipeWriter,
        state: &Mutex<State>,
    ) -> LaunchResult {
        let spec = self.specs[side as usize];
        let observer = &|usage| match lock(state).update(|referee| referee.observe(side, usage)) {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        };
        let result = input.try_clone().and_then(|stdin| {
            let streams = Streams::Connected(Connection { stdin, stdout, observer });
            (self.launcher)(spec, streams, self.cancellation)
        });

        let has_succeeded = match (&result, side) {
            (Ok(Some(run)), Side::Solution) => {
                self.solution.failure_of(run, &spec.limits).is_none()
            }
            (Ok(Some(run)), Side::Interactor) => {
                run.exit == Exit::Code(self.interactor.accept_code)
            }
            _ => {
                lock(state).referee.interrupt(Decision::Aborted);
                false
            }
        };
        lock(state).update(|referee| referee.end(side, has_succeeded));
        if has_succeeded {
            // The other program may go on printing, and must not block on a full pipe.
            let _ = io::copy(&mut input, &mut io::sink());
        }
        result
    }
}

impl State {
    /// Tells the referee something, and closes the pipes that it releases.
    fn update(&mut self, tell: impl FnOnce(&mut Referee)) -> Option<Decision> {
        tell(&mut self.referee);
        for side in [Side::Solution, Side::Interactor] {
            if !self.referee.holds_output_of(side) {
                self.held_outputs[side as usize] = None;
            }
        }
        self.referee.decision()
    }

    /// Corrects the two results with what only the referee knows.
    fn conclude(
        &self,
        mut solution: ProcessResult,
        mut interactor: ProcessResult,
    ) -> (ProcessResult, Ending) {
        // The way in which a program dies when the judge stops it says nothing about the program.
        let excuse = |result: &mut ProcessResult| {
            result.exit = Exit::Code(0);
            result.interference = None;
        };
        solution.output.stdout = self.dialogue.to_text().into();

        match self.referee.decision() {
            Some(Decision::Stop(Side::Interactor)) => return (solution, Ending::SolutionFailed),
            Some(Decision::Deadlock) => {
                excuse(&mut solution);
                return (solution, Ending::Deadlock);
            }
            Some(Decision::OutputLimit) => {
                excuse(&mut solution);
                solution.usage.output_bytes = self.solution_bytes;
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
}
