//! Computes a time limit for a package that states none, by timing its submissions.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::open::OpenProblem;
use super::prepared::PreparedProblem;
use super::run::{Event, Judge};
use super::verdict::VerdictKind;
use crate::problem::Problem;
use crate::program::Source;
use crate::spec::{DerivedTimeLimit, ProblemSpec, SolutionSpec, StopRule, TimeLimit};
use crate::text::{escape, path_to_name, style};

/// The time limit under which the solutions are timed. One that reaches it is ignored.
const TIMING_LIMIT: Duration = Duration::from_secs(60);

const NOTHING_TO_TIME: &str = "the package states no time limit, and none of its accepted \
     submissions can run here to derive one; give -t SECONDS";

/// A computed time limit.
pub struct MeasuredLimit {
    pub limit: Duration,
    /// How the limit was computed, for the note that tells the user.
    pub explanation: String,
}

/// Times the solutions of `rule` and computes the limit from the slowest run. The result is `None`
/// if the run is cancelled.
pub fn measure(
    rule: &DerivedTimeLimit,
    spec: &ProblemSpec,
    definition: Arc<dyn Problem>,
    judge: Judge,
) -> Result<Option<MeasuredLimit>> {
    let mut paths = [&rule.accepted_solutions[..], &rule.other_solutions].concat();
    // A solution that never ends would take a minute on each case, so the timing starts again
    // without it.
    let times = loop {
        match time_solutions(&paths, spec, definition.clone(), judge)? {
            Timing::Finished(times) => break times,
            Timing::TimedOut(path) => paths.retain(|other| *other != path),
            Timing::Cancelled => return Ok(None),
        }
    };

    // Wrong solutions alone say little about the time that a correct one needs.
    let is_accepted = |run: &SlowestRun| rule.accepted_solutions.contains(&run.solution);
    ensure!(rule.accepted_solutions.is_empty() || times.iter().any(is_accepted), NOTHING_TO_TIME);
    let slowest = times.iter().max_by_key(|run| run.time).context(NOTHING_TO_TIME)?;
    let run = if is_accepted(slowest) { "accepted run" } else { "run that may not time out" };
    Ok(Some(MeasuredLimit {
        limit: limit_for(slowest.time, rule),
        explanation: format!(
            "{} times the slowest {run} ({} in {}), rounded up",
            rule.multiplier,
            escape::name(&path_to_name(&slowest.solution)),
            style::format_duration(slowest.time)
        ),
    }))
}

/// How one attempt to time the solutions ended.
enum Timing {
    /// It has an entry for each solution that could run.
    Finished(Vec<SlowestRun>),
    /// This solution reached [`TIMING_LIMIT`].
    TimedOut(PathBuf),
    Cancelled,
}

struct SlowestRun {
    solution: PathBuf,
    time: Duration,
}

fn time_solutions(
    paths: &[PathBuf],
    spec: &ProblemSpec,
    definition: Arc<dyn Problem>,
    judge: Judge,
) -> Result<Timing> {
    ensure!(!paths.is_empty(), NOTHING_TO_TIME);
    let solutions = paths
        .iter()
        .map(|path| SolutionSpec { source: Source::Path(path.clone()), expected_verdicts: None });
    let spec = ProblemSpec {
        solutions: solutions.collect(),
        time_limit: TimeLimit::Fixed(TIMING_LIMIT),
        repeats: NonZeroUsize::MIN,
        known_failures: Vec::new(),
        // The limit must not depend on which cases the user has selected.
        suite: spec.own_suite.as_ref().unwrap_or(&spec.suite).clone(),
        ..spec.clone()
    };
    let prepared = PreparedProblem::new(&spec);
    let problem = [OpenProblem::new(&spec, &prepared, definition)];

    let runner = &judge.runner.child(None);
    let mut timed_out = None;
    let results =
        Judge { stop_rule: StopRule::Never, runner, ..judge }.run(&problem, &mut |event| {
            if let Event::CaseFinished { solution, outcome, .. } = event
                && outcome.verdict.kind() == VerdictKind::TimeLimit
                && timed_out.is_none()
            {
                timed_out = solution.source.as_ref().and_then(Source::path).map(PathBuf::from);
                runner.cancel();
            }
            Ok(())
        })?;
    if judge.runner.is_cancelled() {
        return Ok(Timing::Cancelled);
    }
    if let Some(path) = timed_out {
        return Ok(Timing::TimedOut(path));
    }
    // Without one of the solutions, the limit could be too low for the others.
    for solution in &prepared.solutions {
        if let Some(error) = solution.build_error().filter(|_| solution.has_judge_error()) {
            bail!("{error}");
        }
    }

    let times = paths.iter().zip(&results).filter_map(|(path, result)| {
        Some(SlowestRun { solution: path.clone(), time: result.slowest?.value })
    });
    Ok(Timing::Finished(times.collect()))
}

fn limit_for(slowest_time: Duration, rule: &DerivedTimeLimit) -> Duration {
    let steps = (slowest_time.as_secs_f64() * rule.multiplier / rule.resolution).ceil().max(1.0);
    Duration::from_secs_f64(steps * rule.resolution)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_the_multiplied_time_rounded_up_to_at_least_one_step() {
        let rule = DerivedTimeLimit {
            accepted_solutions: Vec::new(),
            other_solutions: Vec::new(),
            multiplier: 2.0,
            resolution: 0.5,
        };
        for (slowest_ms, limit_ms) in [(0, 500), (250, 500), (251, 1000), (1600, 3500)] {
            let limit = limit_for(Duration::from_millis(slowest_ms), &rule);
            assert_eq!(limit, Duration::from_millis(limit_ms), "slowest run of {slowest_ms} ms");
        }
    }
}
