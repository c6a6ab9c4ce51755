//! Starts one run of a program, in the way that its [`Channel`] asks for.

use anyhow::{Context, Result};

use super::execution::OutputOrigin;
use super::interaction::{Ending, Participant, Session};
use super::launcher::Launcher;
use super::named_files::read_output;
use super::prepared::Program;
use super::run_request::{Channel, Interactor, RunRequest};
use super::sandbox::Sandbox;
use crate::os::{CancellationToken, Exit, ProcessResult, ProcessSpec, Streams};

/// One run that is about to start.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub program: &'a Program,
    /// The process, in its working directory.
    pub spec: &'a ProcessSpec,
    pub request: RunRequest<'a>,
    pub sandbox: &'a Sandbox,
    pub launcher: &'a dyn Launcher,
    pub cancellation: &'a CancellationToken,
}

/// What one run did, before the limits of its program are applied.
pub struct RawRun {
    pub result: ProcessResult,
    pub origin: OutputOrigin,
    /// How the dialogue ended, if there was one.
    pub ending: Option<Ending>,
}

impl Launch<'_> {
    /// Runs the process once. Returns `None` if it is cancelled before or during the run.
    pub fn run(self) -> Result<Option<RawRun>> {
        if self.cancellation.is_cancelled() {
            return Ok(None);
        }
        let run = match self.request.channel {
            Channel::Streams => self.run_with_streams(),
            Channel::Files { names, input } => names
                .write_input(self.spec, input)
                .context("cannot write its input file")
                .and_then(|()| self.run_with_output_file()),
            Channel::Interactive(interactor) => self.run_with_interactor(interactor),
        };
        run.with_context(|| format!("cannot run {}", self.program.name))
    }

    fn run_with_streams(self) -> Result<Option<RawRun>> {
        let RunRequest { input, expected, .. } = self.request;
        let streams = Streams::Captured { input, expected };
        let result = self.launcher.launch(self.spec, streams, self.cancellation)?;
        let origin = OutputOrigin::StandardOutput;
        Ok(result.map(|result| RawRun { result, origin, ending: None }))
    }

    fn run_with_output_file(self) -> Result<Option<RawRun>> {
        let Some(mut run) = self.run_with_streams()? else { return Ok(None) };
        run.origin = OutputOrigin::InsteadOfFile;
        if let Some(output) = read_output(self.spec, self.request.expected)? {
            run.result.output.stdout = output;
            run.origin = OutputOrigin::File;
        }
        Ok(Some(run))
    }

    fn run_with_interactor(self, interactor: &Interactor) -> Result<Option<RawRun>> {
        let Launch { program, spec, launcher, cancellation, .. } = self;
        let limits = spec.limits;
        let has_passed = |result: &ProcessResult| program.check_result(result, &limits).is_none();
        let accept_exit = Exit::Code(interactor.accept_code);
        let has_accepted = |result: &ProcessResult| result.exit == accept_exit;

        let run_session = |interactor_spec: &ProcessSpec| {
            let session = Session {
                solution: Participant { spec, has_succeeded: &has_passed },
                interactor: Participant { spec: interactor_spec, has_succeeded: &has_accepted },
                records_dialogue: interactor.records_dialogue,
                launcher,
                cancellation,
            };
            session
                .run()
                .with_context(|| format!("with the interactor {}", interactor.program.name))
        };
        let request = interactor.request();
        let interactor_spec = request.process_spec(interactor.program);
        let result =
            self.sandbox.enter(interactor.program, request, &interactor_spec, run_session)?;
        let origin = OutputOrigin::Dialogue;
        Ok(result.map(|(result, ending)| RawRun { result, origin, ending: Some(ending) }))
    }
}
