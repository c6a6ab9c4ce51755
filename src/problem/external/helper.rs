//! Building and running a problem's helper programs.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::own_error::find_own_error;
use crate::os::Exit;
use crate::problem::input::HelperError;
use crate::program::{
    BuildOptions, Execution, Limit, Program, RequestedLimits, RunFailure, RunRequest, Runner,
    Source, WorkingDirectory,
};
use crate::spec::HelperSpec;
use crate::text::{Code, Diagnostic, escape};

/// Helper programs get generous limits, whatever the limits for solutions are.
const LIMITS: RequestedLimits = RequestedLimits {
    cpu_time: Limit::Exact(Duration::from_secs(30)),
    memory_megabytes: Limit::Exact(4096),
};

/// The size of output that is normal for a helper program. It may print twice as much, which is
/// the size of the largest case file.
const NORMAL_OUTPUT_BYTES: usize = 128 << 20;

/// The number of bytes of a helper program's output that a message quotes.
const QUOTED_BYTES: usize = 300;

/// Builds the helper programs of one problem.
pub struct HelperBuilder<'a> {
    pub options: BuildOptions,
    pub directory: Arc<WorkingDirectory>,
    pub runner: &'a Runner,
}

impl HelperBuilder<'_> {
    /// Builds one program. Messages refer to it by its `role`, such as "checker".
    pub fn build(&self, role: &'static str, spec: &HelperSpec) -> Result<Helper> {
        let source = Source::Path(spec.path.clone());
        Ok(Helper {
            role,
            program: self.options.prepare(&source, LIMITS, self.runner)?,
            fixed_arguments: spec.arguments.iter().map(OsString::from).collect(),
            directory: self.directory.clone(),
            runner: self.runner.child(None),
        })
    }
}

/// A helper program that is ready to run.
pub struct Helper {
    role: &'static str,
    program: Program,
    /// The arguments that follow those of each call.
    fixed_arguments: Vec<OsString>,
    directory: Arc<WorkingDirectory>,
    runner: Runner,
}

/// One call of a checker or a validator.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub arguments: &'a [OsString],
    pub stdin: &'a [u8],
    /// The output or the input that the program is to accept or reject.
    pub judged_text: &'a [u8],
    pub accept_codes: &'a [i32],
    /// An exit code that neither accepts nor rejects is a failure of the program.
    pub is_reject_code: &'a dyn Fn(i32) -> bool,
}

/// The result of a checker or a validator that rejected a text.
pub struct HelperOutput {
    pub exit_code: i32,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Helper {
    /// Returns the program's name, safe to print.
    pub fn name(&self) -> &str {
        &self.program.name
    }

    /// Runs a reference or a generator, and returns what it prints.
    pub fn produce(&self, arguments: &[OsString], stdin: &[u8]) -> Result<Vec<u8>, HelperError> {
        // Nothing checks this output, so even a run that succeeded may have been disturbed.
        let execution = self.execute(arguments, stdin, &|_| false)?;
        match &execution.failure {
            None => Ok(execution.stdout),
            Some(failure) => Err(self.failure(&failure.to_string(), &execution.stderr)),
        }
    }

    /// Runs a checker or a validator. Returns what it printed if it rejects the text.
    pub fn judge(&self, question: Question) -> Result<Option<HelperOutput>, HelperError> {
        let is_accepted = |execution: &Execution| {
            exit_code(execution).is_ok_and(|code| question.accept_codes.contains(&code))
        };
        let execution = self.execute(question.arguments, question.stdin, &is_accepted)?;
        if is_accepted(&execution) {
            return Ok(None);
        }

        let exit_code = exit_code(&execution)
            .map_err(|failure| self.failure(&failure.to_string(), &execution.stderr))?;
        let Execution { stdout, stderr, .. } = execution;
        let own_error = find_own_error(exit_code, &stderr, question.judged_text);
        if own_error.is_some() || !(question.is_reject_code)(exit_code) {
            let cause = format!("exited with code {exit_code}");
            return Err(self.failure(&cause, own_error.unwrap_or(&stderr)));
        }
        Ok(Some(HelperOutput { exit_code, stdout, stderr }))
    }

    /// Runs the program. Unless the result `is_trusted`, a run that may have been disturbed by a
    /// write to a shared file is repeated alone.
    fn execute(
        &self,
        arguments: &[OsString],
        stdin: &[u8],
        is_trusted: &dyn Fn(&Execution) -> bool,
    ) -> Result<Execution> {
        let Helper { program, directory, runner, .. } = self;
        let request = RunRequest {
            arguments: &[arguments, &self.fixed_arguments].concat(),
            input: stdin,
            expected_output_size: NORMAL_OUTPUT_BYTES,
            ..RunRequest::default()
        };
        let execution = runner.run_in(directory, program, request)?.context("interrupted")?;
        if !is_trusted(&execution)
            && let Some(start) = execution.parallel_since
            && directory.shared_file_written_since(start).is_some()
        {
            return runner.run_alone_in(directory, program, request)?.context("interrupted");
        }
        Ok(execution)
    }

    fn failure(&self, cause: &str, stderr: &[u8]) -> HelperError {
        let role = self.role;
        let mut message = format!("the {role} {} failed: {cause}", self.name());
        let error_text = last_words(stderr);
        if !error_text.is_empty() {
            message += &format!(": {error_text}");
        }
        let help = format!("fix the {role}; no solution is at fault");
        HelperError::Failed(Box::new(Diagnostic::new(Code::JudgeError, message, help)))
    }
}

impl HelperOutput {
    /// Returns what the program printed on both streams as one line that is safe to print.
    pub fn message(&self) -> String {
        last_words(&[self.stdout.trim_ascii(), b" ", &self.stderr].concat())
    }
}

/// Returns the code that a program exited with, or the reason why it did not exit by itself.
fn exit_code(execution: &Execution) -> Result<i32, &RunFailure> {
    match &execution.failure {
        None => Ok(0),
        Some(RunFailure::Crash(Exit::Code(code))) => Ok(*code),
        Some(failure) => Err(failure),
    }
}

/// Returns the end of `text` as one line that is safe to print. The end is kept because most
/// language runtimes name the error last.
pub fn last_words(text: &[u8]) -> String {
    let text = text.trim_ascii();
    let end = escape::last_bytes(text, QUOTED_BYTES);
    let words: Vec<&[u8]> =
        end.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
    let ellipsis = if end.len() < text.len() { "…" } else { "" };
    format!("{ellipsis}{}", escape::text(words.join(&b' ')))
}
