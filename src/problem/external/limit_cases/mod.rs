//! Makes inputs at a problem's limits, by running its testlib validator backwards.
//!
//! The validator is built against `writing_validator.h` in place of testlib, and then writes an
//! input that follows a plan. Only the plans are cached, because the inputs are large and quick to
//! make again.

mod plan;
mod search;

use std::fs;
use std::path::{self, Path};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};

use super::helper::{Helper, HelperContext};
use crate::os::Content;
use crate::problem::input::HelperError;
use crate::program::{BuildOptions, RunRequest, cache, is_machine_error};
use crate::text::decode;
use plan::{Attempt, Mode, Plan};

const HEADER: &str = include_str!("writing_validator.h");
const SOURCE_COPY: &str = "validator.cpp";

/// The CPU time for one attempt. Writing the largest input takes a fraction of it.
const ATTEMPT_TIME_LIMIT: Duration = Duration::from_secs(2);

/// The limit cases of one validator.
pub struct LimitCases {
    context: Arc<HelperContext>,
    /// The error is safe to print. It is never the validator's fault.
    writer: OnceLock<Result<Option<InputWriter>, String>>,
}

struct InputWriter {
    program: Helper,
    plans: Vec<Plan>,
}

impl LimitCases {
    pub fn new(context: &Arc<HelperContext>) -> LimitCases {
        LimitCases { context: context.clone(), writer: OnceLock::new() }
    }

    /// Finds the plans, or waits for the thread that does.
    pub fn prepare(&self, validator: &Helper) -> Result<()> {
        self.writer(validator).map(drop)
    }

    /// Returns the input with this number, counting from 1. The real validator has not seen it yet.
    pub fn input(&self, validator: &Helper, number: u32) -> Result<Option<Content<'static>>> {
        let Some(InputWriter { program, plans }) = self.writer(validator)? else { return Ok(None) };
        let Some(plan) = plans.get(number as usize - 1) else { return Ok(None) };
        let arguments = &plan.arguments(Mode::Print);
        let execution = program.run_unchecked(RunRequest { arguments, ..RunRequest::default() })?;
        Ok(execution.failure.is_none().then_some(execution.stdout))
    }

    fn writer(&self, validator: &Helper) -> Result<Option<&InputWriter>> {
        let find = || self.find_writer(validator).map_err(|error| format!("{error:#}"));
        match self.writer.get_or_init(find) {
            Ok(writer) => Ok(writer.as_ref()),
            Err(message) => bail!("{message}"),
        }
    }

    fn find_writer(&self, validator: &Helper) -> Result<Option<InputWriter>> {
        let source = fs::read(validator.path())?;
        let copy = cache::get_or_build(&(HEADER, &source), &|directory| {
            fs::write(directory.join("testlib.h"), HEADER)?;
            Ok(fs::write(directory.join(SOURCE_COPY), &source)?)
        })?;
        // The validator may have headers of its own beside it.
        let directories = [copy.path.clone(), path::absolute(validator.path())?.with_file_name("")];
        let include_flag = |directory: &Path| format!("-I{}", directory.display());
        let HelperContext { options, runner, .. } = &*self.context;
        let options = BuildOptions {
            compiler_flags: directories.iter().map(|path| include_flag(path)).collect(),
            ..options.clone()
        };
        let runner = runner.child_with_own_log();
        let context = Arc::new(HelperContext { options, runner, ..*self.context });
        let program = Helper::new("validator", &copy.path.join(SOURCE_COPY).into(), &context);

        let json = validator.cached(&HEADER, || {
            let plans = match program.build() {
                Ok(_) => search::find_plans(&decode(&source).0, &mut |plan, mode| {
                    attempt(&program, plan, mode)
                })?,
                Err(error) if is_machine_error(&error) || context.runner.is_cancelled() => {
                    return Err(HelperError::Fatal(error));
                }
                Err(_) => Vec::new(),
            };
            Ok(serde_json::to_vec(&plans).map_err(anyhow::Error::from)?.into())
        });
        let plans: Vec<Plan> = match json {
            Ok(json) => serde_json::from_slice(&json.to_bytes()?)?,
            Err(error) => bail!(error.into_diagnostic()?.message),
        };
        if plans.is_empty() {
            return Ok(None);
        }
        program.build()?;
        Ok(Some(InputWriter { program, plans }))
    }
}

fn attempt(program: &Helper, plan: &Plan, mode: Mode) -> Result<Attempt> {
    let execution = program.run_unchecked(RunRequest {
        arguments: &plan.arguments(mode),
        time_limit_override: Some(ATTEMPT_TIME_LIMIT),
        ..RunRequest::default()
    })?;
    Ok(serde_json::from_reader(&*execution.stdout.prefix(1 << 20)).unwrap_or_default())
}
