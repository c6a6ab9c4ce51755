//! Settles the limits of a problem, which for some packages takes a run of its own.

use std::sync::Arc;

use anyhow::Result;

use crate::judge::{Judge, time_limit};
use crate::problem::Problem;
use crate::program::{Limit, RequestedLimits};
use crate::report::console;
use crate::spec::{ProblemSpec, TimeLimit};
use crate::text::{escape, style};

/// Returns the limits for solutions. If the time limit has to be derived, a note gives the result.
pub fn settle(
    spec: &ProblemSpec,
    definition: Arc<dyn Problem>,
    judge: Judge,
) -> Result<RequestedLimits> {
    let TimeLimit::Derived(rule) = &spec.time_limit else { return Ok(spec.limits()) };
    let Some(measured) = time_limit::measure(rule, spec, definition, judge)? else {
        return Ok(spec.limits());
    };

    let place = spec.origin.as_ref().map(|origin| escape::path(&origin.directory) + ": ");
    console::note(format_args!(
        "{}the time limit is {}: {}",
        place.unwrap_or_default(),
        style::format_seconds(measured.limit),
        measured.explanation
    ));
    Ok(RequestedLimits { cpu_time: Limit::Exact(measured.limit), ..spec.limits() })
}
