//! The time limit and the memory limit of a Kattis package.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::Value;

use super::domjudge;
use super::submissions::Submissions;
use super::version::Version;
use crate::package::files::read_text;
use crate::spec::{DerivedTimeLimit, KattisVerdict, TimeLimit};
use crate::suite::Inventory;

/// The limits in MB of a package that states none.
const DEFAULT_MEMORY_LIMIT: u64 = 2048;
const DEFAULT_OUTPUT_LIMIT: u64 = 8;

/// The file in which DOMjudge and BAPCtools may keep a time limit.
pub const TIME_LIMIT_FILE: &str = ".timelimit";

/// Every limit and multiplier must be in this range.
const VALID_RANGE: RangeInclusive<f64> = 0.001..=1e7;

/// Returns the memory limit in MB.
pub fn memory_limit(metadata: &Value) -> Result<u64> {
    let stated = stated_number(&metadata["limits"], "memory")?;
    Ok(stated.map_or(DEFAULT_MEMORY_LIMIT, |megabytes| megabytes.ceil() as u64))
}

/// Returns the output limit in MB.
pub fn output_limit(metadata: &Value) -> Result<u64> {
    let stated = stated_number(&metadata["limits"], "output")?;
    Ok(stated.map_or(DEFAULT_OUTPUT_LIMIT, |megabytes| megabytes.ceil() as u64))
}

/// Returns the limit that the package states, or else the rule for deriving one from its
/// submissions.
pub fn time_limit(
    root: &Path,
    metadata: &Value,
    domjudge_settings: &Value,
    submissions: &Submissions,
    inventory: &Inventory,
) -> Result<TimeLimit> {
    let limits = &metadata["limits"];
    // The rule is read even if it is not needed, so that an invalid value is always reported.
    let rule = derivation_rule(limits, Version::of(metadata)?, submissions)?;
    let stated = |seconds| TimeLimit::Fixed(Duration::from_secs_f64(seconds));

    if let Some(seconds) = stated_number(limits, "time_limit")? {
        return Ok(stated(seconds));
    }
    if let Some(text) = read_text(&root.join(TIME_LIMIT_FILE), inventory)? {
        let seconds = parse_number(&text, TIME_LIMIT_FILE)?;
        return Ok(stated(seconds));
    }
    let name = format!("timelimit in {}", domjudge::SETTINGS_FILE);
    if let Some(seconds) = optional_number(&domjudge_settings["timelimit"], &name)? {
        return Ok(stated(seconds));
    }
    Ok(TimeLimit::Derived(rule))
}

/// Gives each submission the margin that the format wants between it and the time limit. A derived
/// limit has its margin above the fast submissions already, and a legacy package states no such one.
pub fn set_margins(
    submissions: &mut Submissions,
    metadata: &Value,
    limit: &TimeLimit,
) -> Result<()> {
    let (limits, version) = (&metadata["limits"], Version::of(metadata)?);
    let rule = derivation_rule(limits, version, submissions)?;
    let stated = stated_number(&limits["time_multipliers"], "time_limit_to_tle")?
        .or(stated_number(limits, "time_safety_margin")?);
    let above = stated.unwrap_or(if version == Version::Legacy { 2.0 } else { 1.5 });
    let is_stated = version == Version::Current && matches!(limit, TimeLimit::Fixed(_));
    let timed = [rule.accepted_solutions, rule.other_solutions].concat();
    for solution in &mut submissions.solutions {
        let Some(expected) = &mut solution.expected_verdicts else { continue };
        if expected.rules.iter().any(|rule| rule.required == [KattisVerdict::TimeLimit]) {
            expected.time_margin = Some(above);
        } else if is_stated && timed.iter().any(|path| solution.source.path() == Some(path)) {
            expected.time_margin = Some(1.0 / rule.multiplier);
        }
    }
    Ok(())
}

fn derivation_rule(
    limits: &Value,
    version: Version,
    submissions: &Submissions,
) -> Result<DerivedTimeLimit> {
    let legacy = stated_number(limits, "time_multiplier")?;
    let current = stated_number(&limits["time_multipliers"], "ac_to_time_limit")?;
    Ok(DerivedTimeLimit {
        accepted_solutions: submissions.timed_accepted.clone(),
        other_solutions: submissions.timed_others.clone(),
        multiplier: match version {
            Version::Legacy => legacy.or(current).unwrap_or(5.0),
            Version::Current => current.or(legacy).unwrap_or(2.0),
        },
        resolution: stated_number(limits, "time_resolution")?.unwrap_or(1.0),
    })
}

/// Returns the number under `key` in a map of `problem.yaml`, if it has one.
fn stated_number(map: &Value, key: &str) -> Result<Option<f64>> {
    optional_number(&map[key], &format!("`{key}` in problem.yaml"))
}

fn optional_number(value: &Value, name: &str) -> Result<Option<f64>> {
    if value.is_null() {
        Ok(None)
    } else {
        parse_number(value.as_str().unwrap_or_default(), name).map(Some)
    }
}

fn parse_number(text: &str, name: &str) -> Result<f64> {
    // YAML allows underscores between digits.
    match text.trim().replace('_', "").parse() {
        Ok(number) if VALID_RANGE.contains(&number) => Ok(number),
        _ => bail!("its {name} is not a number from 0.001 to 10000000"),
    }
}
