//! The example submissions of a Kattis package, and the verdicts that each is expected to get.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::pattern;
use super::version::Version;
use crate::package::files::{read_yaml_map, visible_entries};
use crate::program::Source;
use crate::spec::KattisVerdict::{
    self, Accepted as AC, RunTimeError as RTE, TimeLimit as TLE, WrongAnswer as WA,
};
use crate::spec::{ExpectedVerdicts, SolutionSpec, StartDirectory, VerdictRule};
use crate::suite::is_compiled_program;
use crate::text::escape;

/// The directory of the submissions that pass every case.
pub const ACCEPTED: &str = "accepted";

/// The names of the verdicts in `submissions.yaml`.
const VERDICT_NAMES: [(&str, KattisVerdict); 4] =
    [("AC", AC), ("WA", WA), ("TLE", TLE), ("RTE", RTE)];

const ANY: &[KattisVerdict] = &[AC, WA, TLE, RTE];

/// The starts of the keys in `submissions.yaml` that state rules about test groups or messages.
const UNCHECKED_KEYS: [&str; 3] = ["sample", "secret", "message"];

/// A directory under `submissions/` whose meaning the format defines.
struct StandardDirectory {
    name: &'static str,
    permitted: &'static [KattisVerdict],
    permitted_in_legacy: &'static [KattisVerdict],
    required: &'static [KattisVerdict],
}

const STANDARD_DIRECTORIES: [StandardDirectory; 6] = [
    StandardDirectory {
        name: ACCEPTED,
        permitted: &[AC],
        permitted_in_legacy: &[AC],
        required: &[AC],
    },
    StandardDirectory {
        name: "wrong_answer",
        permitted: &[AC, WA],
        permitted_in_legacy: &[AC, WA],
        required: &[WA],
    },
    StandardDirectory {
        name: "time_limit_exceeded",
        permitted: &[AC, TLE],
        permitted_in_legacy: &[AC, WA, TLE],
        required: &[TLE],
    },
    StandardDirectory {
        name: "run_time_error",
        permitted: &[AC, RTE],
        permitted_in_legacy: ANY,
        required: &[RTE],
    },
    StandardDirectory {
        name: "rejected",
        permitted: ANY,
        permitted_in_legacy: ANY,
        required: &[WA, TLE, RTE],
    },
    StandardDirectory {
        name: "brute_force",
        permitted: &[AC, TLE, RTE],
        permitted_in_legacy: &[AC, TLE, RTE],
        required: &[TLE, RTE],
    },
];

/// Lists the submissions under `directory`, and adds a note for each one that is not judged.
pub fn load(
    directory: &Path,
    version: Version,
    notes: &mut Vec<String>,
) -> Result<Vec<SolutionSpec>> {
    let config = read_yaml_map(&directory.join("submissions.yaml"))?;
    if let Some(key) = first_unchecked_key(&config) {
        let key = escape::truncate(key, 40);
        notes.push(format!("rules such as `{key}` in submissions.yaml are not checked"));
    }

    let mut solutions = Vec::new();
    for group in visible_entries(directory) {
        let group_name = file_name(&group);
        for path in visible_entries(&group) {
            let rules = rules_for(&group_name, &file_name(&path), version, &config);
            let shown = escape::path(&path);
            if is_compiled_program(&path) {
                notes.push(format!("{shown} is not judged: it is a compiled program"));
            } else if rules.is_empty() {
                notes.push(format!("{shown} is not judged: its directory has no expected verdict"));
            } else {
                solutions.push(SolutionSpec {
                    source: Source::Path(path),
                    expected_verdicts: Some(ExpectedVerdicts { name: group_name.clone(), rules }),
                    start_directory: StartDirectory::Empty,
                });
            }
        }
    }
    Ok(solutions)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn first_unchecked_key(config: &Value) -> Option<&String> {
    let entries = config.as_object()?.values().filter_map(Value::as_object);
    let mut keys = entries.flat_map(|entry| entry.keys());
    keys.find(|key| UNCHECKED_KEYS.iter().any(|start| key.starts_with(start)))
}

/// Returns the rules for the submission `group/name`. `config` holds `submissions.yaml`.
///
/// An entry whose key is exactly the name of a standard directory changes that directory's rule.
/// Every other entry that matches the submission adds a rule.
fn rules_for(group: &str, name: &str, version: Version, config: &Value) -> Vec<VerdictRule> {
    let mut rules = Vec::new();
    let standard = STANDARD_DIRECTORIES.iter().find(|standard| standard.name == group);
    if let Some(standard) = standard {
        let permitted = match version {
            Version::Legacy => standard.permitted_in_legacy,
            Version::Current => standard.permitted,
        };
        rules.push(rule_from(&config[group], permitted, standard.required));
    }

    for (key, entry) in config.as_object().into_iter().flatten() {
        let is_applied_above = standard.is_some() && key == group;
        let states_verdicts = entry["permitted"].is_array() || entry["required"].is_array();
        let (group_pattern, name_pattern) = key.split_once('/').unwrap_or((key, "*"));
        if !is_applied_above
            && states_verdicts
            && pattern::matches(group_pattern, group)
            && pattern::matches(name_pattern, name)
        {
            rules.push(rule_from(entry, ANY, ANY));
        }
    }
    rules
}

fn rule_from(
    entry: &Value,
    default_permitted: &[KattisVerdict],
    default_required: &[KattisVerdict],
) -> VerdictRule {
    VerdictRule {
        permitted: verdict_list(&entry["permitted"]).unwrap_or_else(|| default_permitted.to_vec()),
        required: verdict_list(&entry["required"]).unwrap_or_else(|| default_required.to_vec()),
    }
}

fn verdict_list(value: &Value) -> Option<Vec<KattisVerdict>> {
    let verdict_named = |name: &Value| {
        VERDICT_NAMES.iter().find(|(known, _)| name == known).map(|&(_, verdict)| verdict)
    };
    Some(value.as_array()?.iter().filter_map(verdict_named).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn rule(permitted: &[KattisVerdict], required: &[KattisVerdict]) -> VerdictRule {
        VerdictRule { permitted: permitted.to_vec(), required: required.to_vec() }
    }

    #[test]
    fn a_legacy_package_permits_wrong_answers_in_a_slow_submission() {
        let rules_in = |version| rules_for("time_limit_exceeded", "a.py", version, &Value::Null);
        assert_eq!(rules_in(Version::Legacy), [rule(&[AC, WA, TLE], &[TLE])]);
        assert_eq!(rules_in(Version::Current), [rule(&[AC, TLE], &[TLE])]);
    }

    #[test]
    fn the_exact_directory_name_changes_its_rule_and_a_pattern_adds_one() {
        let config = json!({
            "wrong_answer": {"permitted": ["AC", "WA", "RTE"]},
            "*/crash.{c,py}": {"required": ["RTE"]},
        });
        let rules_of = |group, name| rules_for(group, name, Version::Current, &config);
        let changed = rule(&[AC, WA, RTE], &[WA]);
        assert_eq!(rules_of("wrong_answer", "crash.py"), [changed.clone(), rule(ANY, &[RTE])]);
        assert_eq!(rules_of("wrong_answer", "other.py"), [changed]);
        assert_eq!(rules_of("unknown", "other.py"), []);
    }
}
