//! Runs the programs that decide whether an input is valid.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::helper::{Helper, HelperBuilder, Question};
use crate::problem::input::Input;
use crate::program::MissingToolchain;
use crate::spec::{Convention, ValidatorSpec};
use crate::text::{Code, Diagnostic, escape};

/// For the fingerprint of each validated input, the reason for rejecting it, if there is one.
type Rejections = HashMap<Box<[u8]>, Option<Diagnostic>>;

/// The input validators of a problem. An input is valid if all of them accept it.
pub struct Validators {
    validators: Vec<Validator>,
    /// Several solutions run on the same input, and it should be validated only once.
    cache: Mutex<Rejections>,
}

struct Validator {
    helper: Helper,
    /// The exit codes that mean that the input is valid.
    valid_exit_codes: &'static [i32],
}

impl Validators {
    /// Builds the validators. An optional one whose toolchain is missing is left out, and `warn`
    /// is told.
    pub fn build(
        specs: &[ValidatorSpec],
        builder: &HelperBuilder,
        warn: &dyn Fn(String),
    ) -> Result<Validators> {
        let mut validators = Vec::new();
        for spec in specs {
            let valid_exit_codes: &[i32] = match spec.convention {
                Convention::Testlib => &[0, 42],
                Convention::Kattis => &[42],
            };
            match builder.build("validator", &spec.program) {
                Ok(helper) => validators.push(Validator { helper, valid_exit_codes }),
                Err(error) if spec.is_optional && error.is::<MissingToolchain>() => {
                    let cause = error.root_cause().to_string();
                    let cause = cause.lines().next().unwrap_or_default();
                    warn(format!("{} is not run: {cause}", escape::path(&spec.program.path)));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Validators { validators, cache: Mutex::default() })
    }

    /// Returns the reason why `input` cannot be used, or `None` if it is valid.
    pub fn rejection(&self, input: &dyn Input) -> Result<Option<Diagnostic>> {
        if self.validators.is_empty() {
            return Ok(None);
        }
        let fingerprint = input.fingerprint();
        if let Some(cached) = self.lock_cache().get(&fingerprint) {
            return Ok(cached.clone());
        }
        let rejection = self.run_all(&input.text())?;
        self.lock_cache().insert(fingerprint, rejection.clone());
        Ok(rejection)
    }

    fn run_all(&self, input: &[u8]) -> Result<Option<Diagnostic>> {
        for Validator { helper, valid_exit_codes } in &self.validators {
            let question = Question {
                arguments: &[],
                stdin: input,
                judged_text: input,
                accept_codes: valid_exit_codes,
                is_reject_code: &|_| true,
            };
            let output = match helper.judge(question) {
                Ok(None) => continue,
                Ok(Some(output)) => output,
                Err(error) => return error.into_diagnostic().map(Some),
            };
            let mut reason = output.message();
            if reason.is_empty() {
                reason = format!("exit code {}", output.exit_code);
            }
            let message = format!("{} rejects it: {reason}", helper.name());
            let help = "fix the input or, if the input is valid, the validator";
            return Ok(Some(Diagnostic::new(Code::Rejected, message, help)));
        }
        Ok(None)
    }

    fn lock_cache(&self) -> MutexGuard<'_, Rejections> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
