//! Computes a time limit for a package that states none, by timing its submissions.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::outcome::VerdictKind;
use super::prepared::{OpenProblem, PreparedProblem, Solution};
use super::results::SolutionResult;
use super::run::{Event, Judge};
use crate::problem::Problem;
use crate::program::{Limit, RequestedLimits, Source};
use crate::spec::{DerivedTimeLimit, ProblemSpec, SolutionSpec, StopRule};
use crate::text::{path_to_name, style};

/// The time limit under which the solutions are timed. One that reaches it is ignored.
const TIMING_LIMIT: Duration = Duration::from_secs(60);

const NOTHING_TO_TIME: &str = "the package states no time limit, and none of its accepted \
     submissions can run here to derive one; give -t SECONDS";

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
    let paths = rule.accepted_solutions.iter().chain(&rule.other_solutions);
    let solutions = paths
        .map(|path| SolutionSpec { source: Source::Path(path.clone()), expected_verdicts: None });
    let mut spec = ProblemSpec {
        solutions: solutions.collect(),
        limits: RequestedLimits { cpu_time: Limit::Exact(TIMING_LIMIT), ..spec.limits },
        repeats: None,
        known_failures: Vec::new(),
        // The limit must not depend on which cases the user has selected.
        suite: spec.own_suite.as_ref().unwrap_or(&spec.suite).clone(),
        ..spec.clone()
    };

    // A solution that never ends would take a minute on each case, so the timing starts again
    // without it.
    loop {
        ensure!(!spec.solutions.is_empty(), NOTHING_TO_TIME);
        let prepared = PreparedProblem::new(&spec);
        let problem = [OpenProblem::new(&prepared, definition.clone())];
        let runner = &judge.runner.child(None);
        let mut timed_out = None;
        let results =
            Judge { stop_rule: StopRule::Never, runner, ..judge }.run(&problem, &mut |event| {
                if let Event::CaseFinished { result, outcome, .. } = event
                    && outcome.verdict.kind() == VerdictKind::TimeLimit
                {
                    timed_out.get_or_insert_with(|| result.solution.name.clone());
                    runner.cancel();
                }
                Ok(())
            })?;
        match timed_out {
            _ if judge.runner.is_cancelled() => return Ok(None),
            Some(name) => spec.solutions.retain(|solution| solution.source.name() != name),
            None => return derive_limit(&results, rule).map(Some),
        }
    }
}

fn derive_limit(results: &[SolutionResult], rule: &DerivedTimeLimit) -> Result<MeasuredLimit> {
    // Without one of the solutions, the limit could be too low for the others.
    for SolutionResult { solution, .. } in results {
        if let Some(error) = solution.build_error().filter(|_| solution.has_judge_error()) {
            bail!("{error}");
        }
    }
    let is_accepted = |solution: &Solution| {
        rule.accepted_solutions.iter().any(|path| path_to_name(path) == solution.name)
    };
    let times = results.iter().filter_map(|result| Some((result.slowest?.0, result.solution)));
    // Wrong solutions alone say little about the time that a correct one needs.
    let has_accepted = times.clone().any(|(_, solution)| is_accepted(solution));
    ensure!(has_accepted || rule.accepted_solutions.is_empty(), NOTHING_TO_TIME);
    let (time, solution) = times.max_by_key(|&(time, _)| time).context(NOTHING_TO_TIME)?;

    let run = if is_accepted(solution) { "accepted run" } else { "run that may not time out" };
    let slowest = format!("{} in {}", solution.display_name(), style::format_duration(time));
    let explanation =
        format!("{} times the slowest {run} ({slowest}), rounded up", rule.multiplier);
    Ok(MeasuredLimit { limit: limit_for(time, rule), explanation })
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
