//! Decides whether an output is correct, by comparing it or by running checker programs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::call::{Caller, CheckRequest};
use super::helper::{Helper, HelperContext, Question};
use crate::os::{Content, MAX_BYTES_IN_MEMORY};
use crate::problem::comparison::{compare_with_hint, rejection_by_program};
use crate::problem::input::{HelperError, Review};
use crate::spec::CheckerSpec;
use crate::text::compare::Comparison;

/// The way in which a problem checks outputs.
pub enum Checker {
    Compare(Comparison),
    Programs(CheckerPrograms),
}

/// Checker programs. An output is correct if all of them accept it.
pub struct CheckerPrograms {
    helpers: Vec<Helper>,
    caller: Caller,
    /// Whether the programs have been given a wrong output, to see if they reject it.
    is_probed: AtomicBool,
    warn: fn(String),
}

impl Checker {
    pub fn new(spec: &CheckerSpec, context: &Arc<HelperContext>) -> Checker {
        match spec {
            CheckerSpec::Compare(comparison) => Checker::Compare(*comparison),
            CheckerSpec::Programs { programs, convention } => {
                let helpers = programs.iter().map(|spec| Helper::new("checker", spec, context));
                Checker::Programs(CheckerPrograms {
                    helpers: helpers.collect(),
                    caller: Caller::new(*convention),
                    is_probed: AtomicBool::new(false),
                    warn: context.warn,
                })
            }
        }
    }

    pub fn helpers(&self) -> &[Helper] {
        match self {
            Checker::Compare(_) => &[],
            Checker::Programs(programs) => &programs.helpers,
        }
    }

    /// Decides whether the output is correct.
    pub fn check(&self, request: CheckRequest) -> Result<Review, HelperError> {
        match self {
            Checker::Compare(comparison) => {
                let difference = compare_with_hint(comparison, request.expected, request.output)?;
                Ok(difference.map_or(Review::ACCEPTED, |found| Review::Rejected(Box::new(found))))
            }
            Checker::Programs(programs) => programs.check(request),
        }
    }
}

impl CheckerPrograms {
    fn check(&self, request: CheckRequest) -> Result<Review, HelperError> {
        let accept_code = self.caller.accept_code();
        let mut checker_message = String::new();
        for helper in &self.helpers {
            let call = self.caller.prepare(request)?;
            let result = helper.ask(Question {
                arguments: &call.arguments,
                stdin: call.stdin,
                judged_text: request.output,
                accept_codes: &[accept_code],
                is_reject_code: &|code| self.caller.is_reject_code(code),
            })?;
            checker_message = call.read_message(&result);
            if result.exit_code != accept_code {
                if checker_message.is_empty() {
                    checker_message = "the checker rejects it".to_owned();
                }
                let difference =
                    rejection_by_program(checker_message, request.expected, request.output)?;
                return Ok(Review::Rejected(Box::new(difference)));
            }
            call.ensure_no_score(helper)?;
        }

        let expects_an_answer =
            || !request.expected.prefix(MAX_BYTES_IN_MEMORY).trim_ascii().is_empty();
        if expects_an_answer()
            && !self.is_probed.swap(true, Relaxed)
            && let Some(warning) = self.probe(request)
        {
            (self.warn)(warning);
        }
        Ok(Review::Accepted { checker_message })
    }

    /// Returns a warning if the programs also accept an empty output for this case, as one does
    /// that prints a score and always exits normally. Any other wrong output could be a second
    /// correct answer.
    fn probe(&self, accepted: CheckRequest) -> Option<String> {
        let request = CheckRequest { output: &Content::EMPTY, ..accepted };
        let mut warning = None;
        for helper in &self.helpers {
            let call = self.caller.prepare(request).ok()?;
            let result = helper.probe(&call.arguments, call.stdin)?;
            if result.exit_code != self.caller.accept_code() {
                return None;
            }

            let message = call.read_message(&result);
            let printed =
                if message.is_empty() { message } else { format!(" (it printed `{message}`)") };
            let reject_code = self.caller.usual_reject_code();
            warning = Some(format!(
                "the checker {} accepts an empty output where an answer is expected{printed}, so \
                 it may pass wrong solutions; to reject an output, it must exit with code \
                 {reject_code}",
                helper.name()
            ));
        }
        warning
    }
}
