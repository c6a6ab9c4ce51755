//! A problem's own programs. What goes wrong with one is never a solution's fault.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::os::Exit;
use crate::program::{Limits, Program, RunFailure, RunRequest, Runner};
use crate::text::{Code, Diagnostic, escape};

/// Generous, whatever the solution's are.
pub const LIMITS: Limits = Limits { time: Some(Duration::from_secs(30)), megabytes: Some(4096) };

/// The characters of a helper's words that a message keeps.
const SAID_LENGTH: usize = 300;

pub struct Helper {
    pub program: Program,
    /// Those that follow a call's own.
    pub arguments: Vec<OsString>,
}

/// A helper's run that ended by itself.
pub struct HelperOutput {
    pub code: i32,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// The inner error is a `judge-error`. The outer one is an interrupt, or the machine's trouble.
pub type Helped<T> = Result<Result<T, Diagnostic>>;

impl Helper {
    /// Runs it as the `role`, in which it may end with the codes that are `listed`.
    pub fn run(
        &self,
        (role, runner): (&str, &Runner),
        (arguments, input): (&[OsString], &[u8]),
        listed: impl Fn(i32) -> bool,
    ) -> Helped<HelperOutput> {
        let arguments = [arguments, &self.arguments].concat();
        let call = RunRequest {
            arguments: &arguments,
            input,
            expected_size: 128 << 20,
            ..RunRequest::default()
        };
        let run = runner.run(&self.program, call)?.context("interrupted")?;
        let said = |code| HelperOutput { code, stdout: run.stdout, stderr: run.stderr };
        let (how, said) = match run.fault {
            None if listed(0) => return Ok(Ok(said(0))),
            Some(RunFailure::Crash(Exit::Code(code))) if listed(code) => return Ok(Ok(said(code))),
            None => ("exited with code 0".to_owned(), said(0)),
            Some(fault) => (fault.to_string(), said(0)),
        };
        let words =
            Some(one_line(&said.stderr)).filter(|it| !it.is_empty()).map(|it| format!(": {it}"));
        let message =
            format!("the {role} {} failed: {how}{}", self.program.name, words.unwrap_or_default());
        Ok(Err(Diagnostic::new(
            Code::JudgeError,
            message,
            format!("mend the {role}; no solution is at fault"),
        )))
    }
}

impl HelperOutput {
    /// What it printed, safe to show.
    pub fn words(&self) -> String {
        one_line(&[self.stdout.trim_ascii(), b" ", &self.stderr].concat())
    }
}

/// The end, since a runtime names the error last.
pub fn one_line(text: &[u8]) -> String {
    let end = escape::tail(text.trim_ascii(), SAID_LENGTH);
    let words: Vec<&[u8]> =
        end.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
    let ellipsis = if end.len() < text.trim_ascii().len() { "…" } else { "" };
    ellipsis.to_owned() + &escape::text(words.join(&b' '))
}
