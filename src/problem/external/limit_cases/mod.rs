//! Makes inputs at a problem's limits, by running its testlib validator backwards.
//!
//! The validator is built against `writing_validator.h` in place of testlib, and then writes an
//! input that follows a plan. Only the plans are cached, because the inputs are large and quick to
//! make again.

mod plan;
mod search;

use std::fs;
use std::num::NonZeroU32;
use std::path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::helper::{Helper, HelperContext};
use crate::os::Content;
use crate::program::{BuildOptions, RunRequest, cache, is_machine_error};
use crate::text::decode;
use plan::{Attempt, Mode, Plan};

const HEADER: &str = include_str!("writing_validator.h");
const SOURCE_COPY: &str = "validator.cpp";

/// The CPU time for one attempt. Writing the largest input takes a fraction of it.
const ATTEMPT_TIME_LIMIT: Duration = Duration::from_secs(2);

pub struct LimitCases {
    writer: Helper,
    plans: Vec<Plan>,
}

impl LimitCases {
    /// An error is never the validator's fault. One that cannot be run backwards has no cases.
    pub fn find(validator: &Helper) -> Result<LimitCases> {
        let source = fs::read(validator.path())?;
        let copy = cache::get_or_build(&(HEADER, &source), &|directory| {
            fs::write(directory.join("testlib.h"), HEADER)?;
            Ok(fs::write(directory.join(SOURCE_COPY), &source)?)
        })?;
        // The validator may have headers of its own beside it.
        let directories = [copy.path.clone(), path::absolute(validator.path())?.with_file_name("")];
        let compiler_flags = directories.map(|path| format!("-I{}", path.display())).into();
        let options = BuildOptions { compiler_flags, ..validator.context.options.clone() };
        let runner = validator.context.runner.child_with_own_log();
        let context = Arc::new(HelperContext { options, runner, ..*validator.context });
        let writer = Helper::new("validator", &copy.path.join(SOURCE_COPY).into(), &context);

        let json = validator.cached(&HEADER, || {
            let run = &mut |plan: &Plan, mode| attempt(&writer, plan, mode);
            let plans = match writer.build() {
                Ok(_) => search::find_plans(&decode(&source).0, run)?,
                Err(error) if is_machine_error(&error) || context.runner.is_cancelled() => {
                    return Err(error);
                }
                Err(_) => Vec::new(),
            };
            Ok(serde_json::to_vec(&plans)?.into())
        })?;
        let plans: Vec<Plan> = serde_json::from_slice(&json.to_bytes()?)?;
        if !plans.is_empty() {
            writer.build()?;
        }
        Ok(LimitCases { writer, plans })
    }

    /// The real validator has not seen the input yet.
    pub fn input(&self, number: NonZeroU32) -> Result<Option<Content<'static>>> {
        let Some(plan) = self.plans.get(number.get() as usize - 1) else { return Ok(None) };
        let arguments = &plan.arguments(Mode::Print);
        let execution = self.writer.run(RunRequest { arguments, ..RunRequest::default() })?;
        Ok(execution.failure.is_none().then_some(execution.stdout))
    }
}

fn attempt(writer: &Helper, plan: &Plan, mode: Mode) -> Result<Attempt> {
    let execution = writer.run(RunRequest {
        arguments: &plan.arguments(mode),
        time_limit_override: Some(ATTEMPT_TIME_LIMIT),
        ..RunRequest::default()
    })?;
    Ok(serde_json::from_reader(&*execution.stdout.prefix(1 << 20)).unwrap_or_default())
}
