//! Decides whether an output is correct, by comparing it or by running checker programs.

use std::sync::Arc;

use super::call::{Caller, CheckRequest};
use super::helper::{Helper, HelperContext, Question};
use super::probe::Probe;
use crate::os::{Content, MAX_BYTES_IN_MEMORY};
use crate::problem::comparison::{compare_with_hint, rejection_by_program};
use crate::problem::input::{HelperError, Review};
use crate::spec::{CheckerSpec, ExternalSpec};
use crate::text::compare::Comparison;
use crate::text::{Code, Diagnostic};

/// The way in which a problem checks outputs.
pub enum Checker {
    Compare(Comparison),
    /// The problem accepts several outputs but has no checker, so a difference proves nothing.
    Missing(Comparison),
    Programs(CheckerPrograms),
}

/// Checker programs. An output is correct if all of them accept it.
pub struct CheckerPrograms {
    helpers: Vec<Helper>,
    caller: Caller,
    probe: Probe,
}

impl Checker {
    pub fn new(spec: &ExternalSpec, context: &Arc<HelperContext>) -> Checker {
        match &spec.checker {
            CheckerSpec::Compare(comparison)
                if spec.needs_checker && comparison.tolerance.is_none() =>
            {
                Checker::Missing(*comparison)
            }
            CheckerSpec::Compare(comparison) => Checker::Compare(*comparison),
            CheckerSpec::Programs { programs, convention } => {
                let helpers = programs.iter().map(|spec| Helper::new("checker", spec, context));
                Checker::Programs(CheckerPrograms {
                    helpers: helpers.collect(),
                    caller: Caller::new(*convention),
                    probe: Probe::default(),
                })
            }
        }
    }

    pub fn helpers(&self) -> &[Helper] {
        match self {
            Checker::Compare(_) | Checker::Missing(_) => &[],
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
            Checker::Missing(comparison) => {
                let Some(difference) =
                    compare_with_hint(comparison, request.expected, request.output)?
                else {
                    return Ok(Review::ACCEPTED);
                };
                let message = format!(
                    "the problem accepts several outputs but has no checker, and this one differs: {}",
                    difference.message
                );
                let help = "give --checker FILE, or --tolerance EPS";
                Err(HelperError::Failed(Box::new(Diagnostic::new(Code::JudgeError, message, help))))
            }
            Checker::Programs(programs) => programs.check(request),
        }
    }
}

impl CheckerPrograms {
    fn check(&self, request: CheckRequest) -> Result<Review, HelperError> {
        // In a package, the answer file may hold anything that the checker wants to know.
        let has_correct_output = !self.caller.convention.is_kattis()
            && !request.expected.prefix(MAX_BYTES_IN_MEMORY).trim_ascii().is_empty();
        let mut checker_message = String::new();
        for helper in &self.helpers {
            let ask =
                |output| self.ask(helper, CheckRequest { output, ..request }, has_correct_output);
            let rejection = match ask(request.output)? {
                Answer::Accepted(message) => {
                    checker_message = message;
                    continue;
                }
                Answer::Rejected(message) => message,
            };
            if has_correct_output && let Answer::Rejected(message) = ask(request.expected)? {
                let cause = format!(
                    "it rejects even the expected output, so one of the two is wrong: {message}"
                );
                return Err(helper.failure(&cause, b""));
            }
            let difference = rejection_by_program(rejection, request.expected, request.output)?;
            return Ok(Review::Rejected(Box::new(difference)));
        }

        let accepts = |output: &Content| {
            self.helpers.iter().all(|helper| {
                let call = self.caller.prepare(CheckRequest { output, ..request });
                call.is_ok_and(|call| {
                    helper.probe(call.request()) == Some(self.caller.accept_code())
                })
            })
        };
        self.probe.ensure_it_can_reject(&self.helpers[0], &self.caller, accepts)?;
        Ok(Review::Accepted { checker_message })
    }

    fn ask(
        &self,
        helper: &Helper,
        request: CheckRequest,
        can_be_tested: bool,
    ) -> Result<Answer, HelperError> {
        let accept_code = self.caller.accept_code();
        let call = self.caller.prepare(request)?;
        let result = helper.ask(Question {
            request: call.request(),
            judged_text: (!can_be_tested).then_some(request.output),
            accept_codes: &[accept_code],
            is_reject_code: &|code| self.caller.is_reject_code(code),
        })?;
        let message = call.read_message(&result);
        if result.exit_code == accept_code {
            call.ensure_no_score(helper, &result)?;
            return Ok(Answer::Accepted(message));
        }
        Ok(Answer::Rejected(if message.is_empty() {
            "the checker rejects it".into()
        } else {
            message
        }))
    }
}

/// What one checker program has said about one output.
enum Answer {
    Accepted(String),
    Rejected(String),
}
