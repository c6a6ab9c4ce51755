//! Runs the programs that decide whether an input is valid.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::call::KATTIS_ACCEPT_CODE;
use super::helper::{Helper, HelperContext, Question};
use crate::os::Content;
use crate::problem::input::{HelperError, Input};
use crate::program::RunRequest;
use crate::spec::{Convention, ValidatorSpec};
use crate::text::{Code, Diagnostic};

/// For the fingerprint of each validated input, the reason for rejecting it, if there is one.
type Rejections = HashMap<Box<[u8]>, Option<Diagnostic>>;

/// The input validators of a problem. An input is valid if all of them accept it.
pub struct InputValidators {
    validators: Vec<Validator>,
    /// Several solutions run on the same input, and it should be validated only once.
    cache: Mutex<Rejections>,
}

struct Validator {
    helper: Helper,
    /// The exit codes that mean that the input is valid.
    valid_exit_codes: &'static [i32],
}

impl InputValidators {
    pub fn new(specs: &[ValidatorSpec], context: &Arc<HelperContext>) -> InputValidators {
        let to_validator = |spec: &ValidatorSpec| Validator {
            helper: Helper::new("validator", &spec.program, context)
                .optional_if(spec.is_optional)
                .among_own_files_if(spec.convention.is_kattis()),
            valid_exit_codes: match spec.convention {
                Convention::Kattis | Convention::KattisScoring => &[KATTIS_ACCEPT_CODE],
                Convention::Testlib | Convention::TrimmedTestlib | Convention::Cph => {
                    &[0, KATTIS_ACCEPT_CODE]
                }
            },
        };
        InputValidators {
            validators: specs.iter().map(to_validator).collect(),
            cache: Mutex::default(),
        }
    }

    pub fn helpers(&self) -> impl Iterator<Item = &Helper> {
        self.validators.iter().map(|validator| &validator.helper)
    }

    /// Returns true if there is a validator, and none is left out for lack of its toolchain.
    pub fn can_all_run(&self) -> bool {
        !self.validators.is_empty()
            && self.helpers().all(|helper| matches!(helper.build(), Ok(Some(_))))
    }

    /// Returns the reason why `input` cannot be used, or `None` if it is valid.
    pub fn rejection(&self, input: &dyn Input) -> Result<Option<Diagnostic>> {
        if self.validators.is_empty() {
            return Ok(None);
        }
        let fingerprint = input.fingerprint()?;
        if let Some(cached) = self.lock_cache().get(&fingerprint) {
            return Ok(cached.clone());
        }
        let rejection = self.run_all(&input.text(), &fingerprint)?;
        self.lock_cache().insert(fingerprint, rejection.clone());
        Ok(rejection)
    }

    fn run_all(&self, input: &Content, fingerprint: &[u8]) -> Result<Option<Diagnostic>> {
        for validator in &self.validators {
            if validator.helper.build()?.is_some()
                && let Err(error) =
                    validator.helper.cached(&fingerprint, || validator.accept(input))
            {
                return error.into_diagnostic().map(Some);
            }
        }
        Ok(None)
    }

    fn lock_cache(&self) -> MutexGuard<'_, Rejections> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Validator {
    /// A rejection is an error, so that only an acceptance is cached.
    fn accept(&self, input: &Content) -> Result<Content<'static>, HelperError> {
        let question = Question {
            request: RunRequest { input, ..RunRequest::default() },
            judged_text: Some(input),
            accept_codes: self.valid_exit_codes,
            is_reject_code: &|_| true,
        };
        let output = self.helper.ask(question)?;
        if self.valid_exit_codes.contains(&output.exit_code) {
            return Ok(Content::EMPTY);
        }
        let mut reason = output.message();
        if reason.is_empty() || output.exit_code == 0 {
            reason =
                format!("{} {reason}", question.describe_exit(output.exit_code)).trim_end().into();
        }
        let message = format!("{} rejects it: {reason}", self.helper.name());
        let help = "fix the input or, if the input is valid, the validator";
        Err(HelperError::Failed(Box::new(Diagnostic::new(Code::Rejected, message, help))))
    }
}
