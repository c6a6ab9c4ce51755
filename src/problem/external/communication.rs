//! Runs a solution in the way that the problem's [`Io`] prescribes.

use std::sync::Arc;

use anyhow::Result;

use super::call::{Caller, CheckRequest};
use super::helper::{Helper, HelperContext, Question};
use super::own_error::lacked_third_argument;
use super::probe::Probe;
use crate::os::Content;
use crate::problem::input::HelperError;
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
    probe: Probe,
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
                    probe: Probe::default(),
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

    pub fn file_names(&self) -> Option<&FileNames> {
        if let Communication::Files(names) = self { Some(names) } else { None }
    }

    /// Runs a solution on `input`. Returns `None` if the run was cancelled.
    pub fn run(&self, input: &Content, run: SolutionRun) -> Result<Option<FinishedRun>> {
        match self {
            Communication::Streams => run.with_streams(input),
            Communication::Files(names) => run_with_files(names, input, run),
            Communication::Interactive(interactor) => interactor.run(input, run),
        }
    }

    /// Returns the interactor if a correct solution must be able to satisfy it.
    pub fn testable_interactor(&self) -> Option<&Helper> {
        let Communication::Interactive(interactor) = self else { return None };
        (!interactor.caller.convention.is_kattis()).then_some(&interactor.helper)
    }

    /// Does the same as [`Communication::run`] for the reference. Where solutions use files, it may use either those or its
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
        let request = CheckRequest { input, expected, output: empty };
        let mut call = self.caller.prepare(request)?;
        let omits_expected =
            run.expected.is_none() && self.caller.convention == Convention::Testlib;
        if omits_expected {
            // testlib's last argument, the expected output, is optional.
            call.arguments.pop();
        }

        let accept_code = self.caller.accept_code();
        let arguments = self.helper.all_arguments(&call.arguments);
        let interactor = self.helper.as_interactor(
            &arguments,
            self.caller.root()?,
            accept_code,
            run.records_dialogue,
        )?;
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
            request: call.request(),
            judged_text: Some(empty),
            accept_codes: &[accept_code],
            is_reject_code: &|code| self.caller.is_reject_code(code),
        };
        let answer = self.helper.interpret(*interactor_run, question).and_then(|answer| {
            if omits_expected && lacked_third_argument(&answer.stderr) {
                let cause = "it reads its EXPECTED argument, but the case has no expected output";
                return Err(self.helper.failure(cause, b""));
            }
            if answer.exit_code == accept_code {
                call.ensure_no_score(&self.helper, &answer)?;
                if !self.has_checker && execution.failure.is_none() {
                    self.ensure_it_can_reject(request, call.arguments.len())?;
                }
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
            (Ok(answer), None) => RunResult::Accepted(call.read_message(&answer)),
        };
        Ok(Some(FinishedRun { execution, result }))
    }

    /// An interactor that accepts anything probably leaves the decision to a checker.
    fn ensure_it_can_reject(
        &self,
        request: CheckRequest,
        argument_count: usize,
    ) -> Result<(), HelperError> {
        self.probe.ensure_it_can_reject(&self.helper, &self.caller, |output| {
            self.caller.prepare(request).is_ok_and(|call| {
                self.helper.probe(RunRequest {
                    arguments: &call.arguments[..argument_count],
                    input: output,
                    ..call.request()
                }) == Some(self.caller.accept_code())
            })
        })
    }
}
