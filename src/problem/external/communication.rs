//! Runs a solution in the way that the problem's [`Io`] prescribes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::call::{Call, Caller, CheckRequest};
use super::helper::{Helper, HelperContext, Question};
use super::own_error::lacked_third_argument;
use crate::os::Content;
use crate::problem::run::{FinishedRun, RunResult, SolutionRun};
use crate::program::{Channel, FileNames, OutputOrigin, RunRequest};
use crate::spec::{CheckerSpec, Convention, ExternalSpec, Io};
use crate::text::escape;

/// An [`Io`] that is ready for use.
pub enum Communication {
    Streams,
    Files(FileNames),
    Interactive(Box<InteractorProgram>),
}

/// A problem's interactor, with the convention for calling it.
pub struct InteractorProgram {
    helper: Helper,
    caller: Caller,
    /// Whether a checker program reads what the interactor has written to `OUTPUT`.
    pub has_checker: bool,
    /// Whether the interactor has been tried on a silent solution, to see if it rejects that.
    is_probed: AtomicBool,
    warn: fn(String),
}

impl Communication {
    pub fn new(spec: &ExternalSpec, context: &Arc<HelperContext>) -> Communication {
        match &spec.io {
            Io::Streams => Communication::Streams,
            Io::Files(names) => Communication::Files(names.clone()),
            Io::Interactive { program, convention } => {
                Communication::Interactive(Box::new(InteractorProgram {
                    helper: Helper::new("interactor", program, context),
                    caller: Caller::new(*convention),
                    has_checker: matches!(spec.checker, CheckerSpec::Programs { .. }),
                    is_probed: AtomicBool::new(false),
                    warn: context.warn,
                }))
            }
        }
    }

    pub fn helper(&self) -> Option<&Helper> {
        match self {
            Communication::Interactive(interactor) => Some(&interactor.helper),
            Communication::Streams | Communication::Files(_) => None,
        }
    }

    /// Runs a solution on `input`. Returns `None` if the run was cancelled.
    pub fn run(&self, input: &Content, run: SolutionRun) -> Result<Option<FinishedRun>> {
        match self {
            Communication::Streams => run.with_streams(input),
            Communication::Files(names) => run_with_files(names, input, run),
            Communication::Interactive(interactor) => interactor.run(input, run),
        }
    }

    /// Does the same for the reference. Where solutions use files, it may use either those or its
    /// standard streams.
    pub fn run_reference(&self, input: &Content, run: SolutionRun) -> Result<Option<FinishedRun>> {
        let Communication::Files(names) = self else { return self.run(input, run) };
        let channel = Channel::Files { names, input };
        let request = RunRequest { input, channel, ..RunRequest::default() };
        let Some(execution) = (run.start)(request)? else { return Ok(None) };
        let has_no_output =
            execution.origin == OutputOrigin::InsteadOfFile && execution.stdout.size() == 0;
        if execution.failure.is_some() || !has_no_output {
            return Ok(Some(execution.into()));
        }

        let name = escape::text(&names.output);
        let message = format!("it did not write the file {name}, and printed nothing");
        Ok(Some(FinishedRun { execution, result: RunResult::Rejected(message) }))
    }
}

fn run_with_files(
    names: &FileNames,
    input: &Content,
    SolutionRun { start, expected, .. }: SolutionRun,
) -> Result<Option<FinishedRun>> {
    let channel = Channel::Files { names, input };
    let Some(execution) = start(RunRequest { channel, expected, ..RunRequest::default() })? else {
        return Ok(None);
    };
    if execution.failure.is_some() || execution.origin == OutputOrigin::File {
        return Ok(Some(execution.into()));
    }

    let mut message =
        format!("the solution did not write the file {}", escape::text(&names.output));
    if execution.stdout.size() > 0 {
        message += "; it printed to standard output instead";
    }
    Ok(Some(FinishedRun { execution, result: RunResult::Rejected(message) }))
}

impl InteractorProgram {
    fn run(&self, input: &Content, run: SolutionRun) -> Result<Option<FinishedRun>> {
        let empty = &Content::EMPTY;
        let expected = run.expected.unwrap_or(empty);
        let mut call = self.caller.prepare(CheckRequest { input, expected, output: empty })?;
        let omits_expected =
            run.expected.is_none() && self.caller.convention == Convention::Testlib;
        if omits_expected {
            // testlib's last argument, the expected output, is optional.
            call.arguments.pop();
        }

        let accept_code = self.caller.accept_code();
        let arguments = self.helper.all_arguments(&call.arguments);
        let interactor =
            self.helper.as_interactor(&arguments, accept_code, run.records_dialogue)?;
        let channel = Channel::Interactive(&interactor);
        let Some(mut execution) = (run.start)(RunRequest { channel, ..RunRequest::default() })?
        else {
            return Ok(None);
        };
        // There is no such run if the interactor was stopped because the solution had failed.
        let Some(interactor_run) = execution.interactor.take() else {
            return Ok(Some(execution.into()));
        };

        // A rejection by the interactor overrides a failure of the solution. The interactor sees
        // the end of its input only if the solution has succeeded, so a crash cannot cause one.
        let question = Question {
            arguments: &arguments,
            stdin: empty,
            judged_text: empty,
            accept_codes: &[accept_code],
            is_reject_code: &|code| self.caller.is_reject_code(code),
        };
        let answer = self.helper.interpret(*interactor_run, question).and_then(|answer| {
            if omits_expected && lacked_third_argument(&answer.stderr) {
                let cause = "it reads its EXPECTED argument, but the case has no expected output";
                return Err(self.helper.failure(cause, b""));
            }
            if answer.exit_code == accept_code {
                call.ensure_no_score(&self.helper)?;
            }
            Ok(answer)
        });
        let result = match (answer, &execution.failure) {
            (Err(error), _) => RunResult::InteractorFailed(Box::new(error.into_diagnostic()?)),
            (Ok(answer), _) if answer.exit_code != accept_code => {
                let message = Some(call.read_message(&answer)).filter(|text| !text.is_empty());
                RunResult::Rejected(message.unwrap_or("the interactor rejects it".to_owned()))
            }
            (Ok(_), Some(failure)) => RunResult::Failed(failure.clone()),
            (Ok(_), None) if self.has_checker => RunResult::Output(call.read_output()?),
            (Ok(answer), None) => {
                let message = call.read_message(&answer);
                self.warn_once_if_silence_is_accepted(&call);
                RunResult::Accepted(message)
            }
        };
        Ok(Some(FinishedRun { execution, result }))
    }

    /// Repeats an accepted call without a solution. An interactor that accepts again probably
    /// leaves the decision to a checker, which the user has not given.
    fn warn_once_if_silence_is_accepted(&self, accepted: &Call) {
        if !self.is_probed.swap(true, Relaxed)
            && let Some(result) = self.helper.probe(&accepted.arguments, &Content::EMPTY)
            && result.exit_code == self.caller.accept_code()
        {
            (self.warn)(format!(
                "the interactor {} accepts a solution that prints nothing, so it may pass wrong \
                 solutions; it must exit with code {} to reject one, unless a --checker decides",
                self.helper.name(),
                self.caller.usual_reject_code()
            ));
        }
    }
}
