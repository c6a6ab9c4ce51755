//! The time limit and the memory limit of a Kattis package.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::Value;

use super::submissions::ACCEPTED;
use super::version::Version;
use crate::package::files::read_text;
use crate::program::Source;
use crate::spec::{DerivedTimeLimit, SolutionSpec, TimeLimit};

/// The memory limit in MB of a package that states none.
const DEFAULT_MEMORY_LIMIT: u64 = 2048;

/// The two files in which DOMjudge keeps a time limit.
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
pub const TIME_LIMIT_FILE: &str = ".timelimit";

/// Every limit and multiplier must be in this range.
const VALID_RANGE: RangeInclusive<f64> = 0.001..=1e7;

/// Returns the memory limit in MB.
pub fn memory_limit(metadata: &Value) -> Result<u64> {
    let stated = optional_number(&metadata["limits"]["memory"], "memory")?;
    Ok(stated.map_or(DEFAULT_MEMORY_LIMIT, |megabytes| megabytes.ceil() as u64))
}

/// Returns the output limit in MB, if the package states one.
pub fn output_limit(metadata: &Value) -> Result<Option<u64>> {
    let stated = optional_number(&metadata["limits"]["output"], "output limit")?;
    Ok(stated.map(|megabytes| megabytes.ceil() as u64))
}

/// Returns the limit that the package states, or else the rule for deriving one from `solutions`.
pub fn time_limit(
    root: &Path,
    metadata: &Value,
    version: Version,
    solutions: &[SolutionSpec],
) -> Result<TimeLimit> {
    let limits = &metadata["limits"];
    // The rule is read even if it is not needed, so that an invalid value is always reported.
    let rule = derivation_rule(limits, version, solutions)?;
    let stated_in = |file, seconds| TimeLimit::Fixed {
        limit: Duration::from_secs_f64(seconds),
        origin: Some(file),
    };

    if let Some(seconds) = optional_number(&limits["time_limit"], "time_limit")? {
        return Ok(stated_in("problem.yaml", seconds));
    }
    if let Some(text) = read_text(&root.join(TIME_LIMIT_FILE))? {
        let seconds = in_range(text.trim().parse().ok(), TIME_LIMIT_FILE)?;
        return Ok(stated_in(TIME_LIMIT_FILE, seconds));
    }
    let settings = read_text(&root.join(DOMJUDGE_FILE))?.unwrap_or_default();
    if let Some(value) = ini_value(&settings, "timelimit") {
        let seconds = in_range(value.parse().ok(), &format!("timelimit in {DOMJUDGE_FILE}"))?;
        return Ok(stated_in(DOMJUDGE_FILE, seconds));
    }
    Ok(TimeLimit::Derived(rule))
}

/// Returns the last value of `key` in an INI file, without its quotes and any comment after it.
fn ini_value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut entries = text.lines().filter_map(|line| line.split_once('='));
    let (_, value) = entries.rfind(|(name, _)| name.trim() == key)?;
    Some(value.split([';', '#']).next()?.trim().trim_matches(['\'', '"']))
}

fn derivation_rule(
    limits: &Value,
    version: Version,
    solutions: &[SolutionSpec],
) -> Result<DerivedTimeLimit> {
    let (multiplier, default_multiplier) = match version {
        Version::Legacy => (&limits["time_multiplier"], 5.0),
        Version::Current => (&limits["time_multipliers"]["ac_to_time_limit"], 2.0),
    };
    let mut accepted = Vec::new();
    for solution in solutions {
        if let (Source::Path(path), Some(expected)) =
            (&solution.source, &solution.expected_verdicts)
            && expected.name == ACCEPTED
        {
            accepted.push(path.clone());
        }
    }
    Ok(DerivedTimeLimit {
        solutions: accepted,
        multiplier: optional_number(multiplier, "time multiplier")?.unwrap_or(default_multiplier),
        resolution: optional_number(&limits["time_resolution"], "time_resolution")?.unwrap_or(1.0),
    })
}

fn optional_number(value: &Value, name: &str) -> Result<Option<f64>> {
    if value.is_null() { Ok(None) } else { in_range(value.as_f64(), name).map(Some) }
}

fn in_range(number: Option<f64>, name: &str) -> Result<f64> {
    match number {
        Some(number) if VALID_RANGE.contains(&number) => Ok(number),
        _ => bail!("its {name} is not a number from 0.001 to 10000000"),
    }
}
