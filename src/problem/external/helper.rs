//! Building and running a problem's helper programs.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::os::Exit;
use crate::problem::input::HelperError;
use crate::program::{
    BuildOptions, Program, RequestedLimits, RunFailure, RunRequest, Runner, Source,
};
use crate::spec::HelperSpec;
use crate::text::{Code, Diagnostic, escape};

/// Helper programs get generous limits, whatever the limits for solutions are.
const LIMITS: RequestedLimits =
    RequestedLimits { cpu_time: Some(Duration::from_secs(30)), memory_megabytes: Some(4096) };

/// The size of output that is normal for a helper program. It may print twice as much, which is
/// the size of the largest case file.
const NORMAL_OUTPUT_BYTES: usize = 128 << 20;

/// The number of bytes of a helper program's output that a message quotes.
const QUOTED_BYTES: usize = 300;

/// Builds the helper programs of one problem.
pub struct HelperBuilder<'a> {
    pub options: BuildOptions,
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
    runner: Runner,
}

/// The result of a helper program that exited by itself with an exit code that its role allows.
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

    /// Runs the program once. An exit code for which `is_allowed` returns false is a failure.
    pub fn run(
        &self,
        arguments: &[OsString],
        stdin: &[u8],
        is_allowed: &dyn Fn(i32) -> bool,
    ) -> Result<HelperOutput, HelperError> {
        let request = RunRequest {
            arguments: &[arguments, &self.fixed_arguments].concat(),
            input: stdin,
            expected_output_size: NORMAL_OUTPUT_BYTES,
            ..RunRequest::default()
        };
        let execution = self.runner.run(&self.program, request)?.context("interrupted")?;

        let exit_code = match &execution.failure {
            None => 0,
            Some(RunFailure::Crash(Exit::Code(code))) => *code,
            Some(failure) => return Err(self.failure(&failure.to_string(), &execution.stderr)),
        };
        if !is_allowed(exit_code) {
            return Err(self.failure(&format!("exited with code {exit_code}"), &execution.stderr));
        }
        Ok(HelperOutput { exit_code, stdout: execution.stdout, stderr: execution.stderr })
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
