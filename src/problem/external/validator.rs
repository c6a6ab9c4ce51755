//! Runs the programs that decide whether an input is valid.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::helper::{ExitCodes, Helper, HelperContext, printed_message};
use crate::os::{Content, lock};
use crate::problem::input::{HelperError, Input};
use crate::program::RunRequest;
use crate::spec::ValidatorSpec;
use crate::text::{Code, Diagnostic};

pub struct Validator {
    pub helper: Helper,
    codes: ExitCodes,
    /// The result for each fingerprint, because several solutions run on the same input.
    rejections: Mutex<HashMap<Box<[u8]>, Option<Diagnostic>>>,
}

impl Validator {
    pub fn new(spec: &ValidatorSpec, context: &Arc<HelperContext>) -> Validator {
        let accept: &[i32] = if spec.convention.is_kattis() { &[42] } else { &[0, 42] };
        Validator {
            helper: Helper::validator(spec, context),
            codes: ExitCodes { accept, reject: None },
            rejections: Mutex::default(),
        }
    }

    /// A rejection is an error, so that only an acceptance is cached on disk.
    fn accept(&self, input: &Content) -> Result<Content<'static>, HelperError> {
        let execution = self.helper.run(RunRequest { input, ..RunRequest::default() })?;
        let code = self.helper.answer_code(&execution, self.codes, Some(input))?;
        if self.codes.accept.contains(&code) {
            return Ok(Content::EMPTY);
        }
        let mut reason = printed_message(&execution);
        if reason.is_empty() || code == 0 {
            reason = format!("{} {reason}", self.codes.describe(code));
        }
        let message = format!("{} rejects it: {}", self.helper.name(), reason.trim_end());
        let help = "fix the input or, if the input is valid, the validator";
        Err(HelperError::Failed(Box::new(Diagnostic::new(Code::Rejected, message, help))))
    }

    fn rejection(&self, input: &Content, fingerprint: &[u8]) -> Result<Option<Diagnostic>> {
        if let Some(known) = lock(&self.rejections).get(fingerprint) {
            return Ok(known.clone());
        }
        let error = self.helper.cached(&fingerprint, || self.accept(input)).err();
        let rejection = error.map(HelperError::into_diagnostic).transpose()?;
        lock(&self.rejections).insert(fingerprint.into(), rejection.clone());
        Ok(rejection)
    }
}

/// Returns the reason why `input` cannot be used, or `None` if all the validators accept it.
pub fn first_rejection(validators: &[Validator], input: &dyn Input) -> Result<Option<Diagnostic>> {
    if validators.is_empty() {
        return Ok(None);
    }
    let fingerprint = input.fingerprint()?;
    for validator in validators {
        if validator.helper.build()?.is_some()
            && let Some(rejection) = validator.rejection(&input.text(), &fingerprint)?
        {
            return Ok(Some(rejection));
        }
    }
    Ok(None)
}
