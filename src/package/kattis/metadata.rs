//! The version, the type and the limits of a package, from `problem.yaml` and DOMjudge's files.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::audit::{Audit, DOMJUDGE_KEYS, LIMIT_KEYS, MULTIPLIER_KEYS, PROBLEM_KEYS, quote};
use super::yaml::{self, to_words};
use crate::package::files::{entries, read_if_present};
use crate::text::escape;

pub const METADATA_FILE: &str = "problem.yaml";
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";

/// The file in which DOMjudge and BAPCtools may keep a time limit.
pub const TIME_LIMIT_FILE: &str = ".timelimit";

/// The starts of the names that the versions of the format and their drafts have had.
const VERSIONS: [&str; 4] = ["legacy", "2023-07", "2025-09", "draft"];

/// The words of `type` and `validation` that can be judged.
const TYPES: [&str; 5] = ["pass-fail", "default", "custom", "scoring", "interactive"];

pub struct Metadata {
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// What asks for an output validator, as a legacy package must. It is safe to print.
    pub validator_request: Option<String>,
    /// The arguments of the output validator that come before those of a case.
    pub validator_flags: Vec<String>,
    pub memory_megabytes: u64,
    pub output_megabytes: u64,
    pub time_limit: Option<Duration>,
    /// The factor that the format wants between the slowest accepted run and the limit.
    pub time_multiplier: f64,
    /// The factor that it wants between the limit and a submission that must time out.
    pub timeout_margin: f64,
    pub time_resolution: f64,
}

impl Metadata {
    pub fn read(audit: &mut Audit) -> Result<Metadata> {
        let values = yaml::read(&audit.root.join(METADATA_FILE), audit.inventory)?;
        let ini_file = audit.root.join(DOMJUDGE_FILE);
        let ini = parse_ini(&read_if_present(&ini_file, audit.inventory)?.unwrap_or_default());
        let version = values["problem_format_version"].as_str().unwrap_or("legacy");
        if !VERSIONS.iter().any(|known| version.starts_with(known)) {
            let version = escape::truncate(version, 40);
            bail!("the format version {version} in its problem.yaml is not known");
        }
        let types = problem_types(&values)?;
        check_keys(&values, audit)?;
        audit.check_keys(&DOMJUDGE_KEYS, &ini_file, &ini)?;

        let is_legacy = version.starts_with("legacy");
        let has_type = |word: &str| types.iter().any(|other| other == word);
        let is_interactive = has_type("interactive");
        // DOMjudge's default programs are named after their roles.
        let special = |role: &str| {
            let name = ini[format!("special_{role}")].as_str()?;
            (!name.is_empty() && name != role)
                .then(|| format!("its `special_{role}` is {}", quote(name)))
        };
        // DOMjudge runs an interactive validator as the problem's `special_run` script.
        if let Some(script) = special("run").filter(|_| !is_interactive) {
            bail!("{script}, and a script that runs the solution is not supported");
        }

        let limits = &values["limits"];
        let limit = |key| number(&limits[key], &format!("`{key}` in {METADATA_FILE}"));
        let factor =
            |key| number(&limits["time_multipliers"][key], &format!("`{key}` in {METADATA_FILE}"));
        let (legacy, current) = (limit("time_multiplier")?, factor("ac_to_time_limit")?);
        let margin = factor("time_limit_to_tle")?.or(limit("time_safety_margin")?);
        let seconds = match limit("time_limit")? {
            Some(seconds) => Some(seconds),
            None => match read_if_present(&audit.root.join(TIME_LIMIT_FILE), audit.inventory)? {
                Some(text) => number(&text.into(), TIME_LIMIT_FILE)?,
                None => number(&ini["timelimit"], &format!("timelimit in {DOMJUDGE_FILE}"))?,
            },
        };
        Ok(Metadata {
            is_legacy,
            is_scoring: has_type("scoring"),
            is_interactive,
            validator_request: special("compare")
                .or(is_interactive.then(|| "it is interactive".into()))
                .or(has_type("custom").then(|| "its validation is custom".into())),
            validator_flags: to_words(&values["validator_flags"]),
            memory_megabytes: limit("memory")?.unwrap_or(2048.0).ceil() as u64,
            output_megabytes: limit("output")?.unwrap_or(8.0).ceil() as u64,
            time_limit: seconds.map(Duration::from_secs_f64),
            time_multiplier: match is_legacy {
                true => legacy.or(current).unwrap_or(5.0),
                false => current.or(legacy).unwrap_or(2.0),
            },
            timeout_margin: margin.unwrap_or(if is_legacy { 2.0 } else { 1.5 }),
            time_resolution: limit("time_resolution")?.unwrap_or(1.0),
        })
    }
}

/// Fails for a type whose verdicts would be wrong if it were judged like the others.
fn problem_types(values: &Value) -> Result<Vec<String>> {
    let words = [to_words(&values["type"]), to_words(&values["validation"])].concat();
    match words.iter().map(String::as_str).find(|word| !TYPES.contains(word)) {
        None => Ok(words),
        Some("score") => bail!(
            "its `validation` says that the output validator gives partial scores, and scoring is \
             supported only if each case is right or wrong"
        ),
        Some(word) => {
            bail!("its problem.yaml gives the type {}, which is not supported", quote(word))
        }
    }
}

fn check_keys(values: &Value, audit: &mut Audit) -> Result<()> {
    let file = &audit.root.join(METADATA_FILE);
    let name = escape::path(file);
    let limits = &values["limits"];
    let multipliers = &limits["time_multipliers"];
    for (key, value) in [("limits", limits), ("time_multipliers", multipliers)] {
        ensure!(value.is_null() || value.is_object(), "{name}: `{key}` must hold keys and values");
    }
    for (key, _) in entries(values) {
        let is_key = |known: &str| known == key || known.replace('_', "") == *key;
        ensure!(
            !LIMIT_KEYS.supported_names().any(is_key),
            "{name}: `{key}` is read only under `limits`"
        );
    }
    audit.check_keys(&PROBLEM_KEYS, file, values)?;
    audit.check_keys(&LIMIT_KEYS, file, limits)?;
    audit.check_keys(&MULTIPLIER_KEYS, file, multipliers)
}

/// Gives a map of strings, without their quotes and any comment after them. A line without `=`
/// becomes a key of its own, so that it is reported like any unknown key.
fn parse_ini(text: &str) -> Value {
    let is_setting = |line: &&str| !line.is_empty() && !line.starts_with([';', '#', '[']);
    let lines = text.split(['\r', '\n']).map(str::trim).filter(is_setting);
    Value::from_iter(lines.map(|line| {
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        let value = value.split([';', '#']).next().unwrap_or_default();
        (key.trim(), value.trim().trim_matches(['\'', '"']))
    }))
}

fn number(value: &Value, name: &str) -> Result<Option<f64>> {
    // YAML allows underscores between digits.
    match value.as_str().unwrap_or_default().trim().replace('_', "").parse() {
        Ok(number @ 0.001..=1e7) => Ok(Some(number)),
        _ if value.is_null() => Ok(None),
        _ => bail!("its {name} is not a number from 0.001 to 10000000"),
    }
}
