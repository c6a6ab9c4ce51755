//! The verdicts that a submission is expected to get, by its directory and by `submissions.yaml`.

use serde_json::Value;

use super::pattern;
use super::version::Version;
use super::yaml::{self, is_false, to_words};
use crate::spec::KattisVerdict::{
    self, Accepted as AC, RunTimeError as RTE, TimeLimit as TLE, WrongAnswer as WA,
};
use crate::spec::VerdictRule;

/// The directory of the submissions that pass every case.
pub const ACCEPTED: &str = "accepted";

/// The directory of the submissions that earn some of the points, but not all.
const PARTIALLY_ACCEPTED: &str = "partially_accepted";

/// The names of the verdicts in `submissions.yaml`.
const VERDICT_NAMES: [(&str, KattisVerdict); 4] =
    [("AC", AC), ("WA", WA), ("TLE", TLE), ("RTE", RTE)];

const ANY: &[KattisVerdict] = &[AC, WA, TLE, RTE];

/// A directory under `submissions/` whose meaning the format defines.
struct StandardDirectory {
    name: &'static str,
    permitted: &'static [KattisVerdict],
    required: &'static [KattisVerdict],
}

const STANDARD_DIRECTORIES: [StandardDirectory; 7] = [
    StandardDirectory { name: ACCEPTED, permitted: &[AC], required: &[AC] },
    StandardDirectory { name: "wrong_answer", permitted: &[AC, WA], required: &[WA] },
    StandardDirectory { name: "time_limit_exceeded", permitted: &[AC, TLE], required: &[TLE] },
    StandardDirectory { name: "run_time_error", permitted: &[AC, RTE], required: &[RTE] },
    StandardDirectory { name: "rejected", permitted: ANY, required: &[WA, TLE, RTE] },
    StandardDirectory { name: "brute_force", permitted: &[AC, TLE, RTE], required: &[TLE, RTE] },
    StandardDirectory { name: PARTIALLY_ACCEPTED, permitted: ANY, required: &[WA, TLE, RTE] },
];

/// Where a submission is: `submissions/GROUP/NAME`.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub group: &'a str,
    pub name: &'a str,
}

impl Place<'_> {
    /// Returns true if a key of `submissions.yaml` matches the submission or its directory.
    pub fn is_matched_by(self, key: &str) -> bool {
        let key = key.trim_end_matches('/');
        pattern::matches(key, self.group)
            || pattern::matches(key, &format!("{}/{}", self.group, self.name))
    }
}

/// What is expected of one submission.
#[derive(Default)]
pub struct Expectation {
    pub rules: Vec<VerdictRule>,
    /// Whether a derived time limit must be high enough for the submission.
    pub bounds_time_limit: bool,
}

impl Expectation {
    /// Collects the rules for a submission. `config` holds `submissions.yaml`.
    ///
    /// An entry whose key is exactly the name of a standard directory changes that directory's
    /// rule. Every other entry that matches the submission adds a rule.
    pub fn of(place: Place, version: Version, config: &Value) -> Expectation {
        let mut expectation = Expectation::default();
        let standard = STANDARD_DIRECTORIES.iter().find(|standard| standard.name == place.group);
        if let Some(standard) = standard {
            let entry = &config[place.group];
            expectation.add(entry, rule_from(entry, standard.permitted, standard.required));
        }
        if place.group == PARTIALLY_ACCEPTED {
            expectation.rules.push(rule_from(&Value::Null, ANY, &[AC]));
        }

        // In the legacy format, only the accepted submissions are timed.
        let mut is_excluded = version == Version::Legacy && place.group != ACCEPTED;
        for (key, entry) in yaml::entries(config).filter(|(key, _)| place.is_matched_by(key)) {
            if standard.is_some() && key == place.group {
                // The rule of this entry has been added above.
            } else if !entry["permitted"].is_null() || !entry["required"].is_null() {
                expectation.add(entry, rule_from(entry, ANY, ANY));
            } else {
                // With no rule of its own to exclude, the entry can only mean the whole submission.
                is_excluded |= is_false(&entry["use_for_time_limit"]);
            }
            match entry["use_for_time_limit"].as_str() {
                Some("lower") => {
                    expectation.add(entry, rule_from(&Value::Null, &[AC, WA, RTE], ANY))
                }
                Some("upper") => expectation.add(entry, rule_from(&Value::Null, ANY, &[TLE])),
                _ => {}
            }
        }
        expectation.bounds_time_limit &= !is_excluded;
        expectation
    }

    /// Adds a rule that comes from `entry` in `submissions.yaml`.
    pub fn add(&mut self, entry: &Value, rule: VerdictRule) {
        self.bounds_time_limit |=
            !rule.permitted.contains(&TLE) && !is_false(&entry["use_for_time_limit"]);
        self.rules.push(rule);
    }
}

/// Returns the verdict that has this name in `submissions.yaml`.
pub fn verdict_named(name: &str) -> Option<KattisVerdict> {
    VERDICT_NAMES.iter().find(|(known, _)| name == *known).map(|&(_, verdict)| verdict)
}

fn rule_from(
    entry: &Value,
    default_permitted: &[KattisVerdict],
    default_required: &[KattisVerdict],
) -> VerdictRule {
    let verdicts = |key: &str, default: &[KattisVerdict]| match &entry[key] {
        Value::Null => default.to_vec(),
        names => to_words(names).iter().filter_map(|name| verdict_named(name)).collect(),
    };
    VerdictRule {
        permitted: verdicts("permitted", default_permitted),
        required: verdicts("required", default_required),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn rule(permitted: &[KattisVerdict], required: &[KattisVerdict]) -> VerdictRule {
        VerdictRule { permitted: permitted.to_vec(), required: required.to_vec() }
    }

    fn rules_for(group: &str, name: &str, version: Version, config: &Value) -> Vec<VerdictRule> {
        Expectation::of(Place { group, name }, version, config).rules
    }

    #[test]
    fn every_submission_that_may_not_time_out_bounds_the_limit_unless_it_opts_out() {
        let config = json!({
            "accepted/slow.py": {"use_for_time_limit": "false"},
            "run_time_error": {"use_for_time_limit": "false"},
            "{brute_force/quick.py,other}": {"use_for_time_limit": "lower"},
            "rejected/*.c": {"permitted": ["AC", "WA"]},
            "rejected/*.js": {"permitted": ["AC", "WA"], "use_for_time_limit": "false"},
        });
        let bounds = |path: &str, version| {
            let (group, name) = path.split_once('/').unwrap();
            Expectation::of(Place { group, name }, version, &config).bounds_time_limit
        };
        for path in ["accepted/a.py", "wrong_answer/a.py", "brute_force/quick.py", "rejected/a.c"] {
            assert!(bounds(path, Version::Current), "{path}");
            assert_eq!(bounds(path, Version::Legacy), path.starts_with(ACCEPTED), "{path}");
        }
        for path in ["accepted/slow.py", "run_time_error/a.py", "brute_force/a.py", "rejected/a.js"]
        {
            assert!(!bounds(path, Version::Current), "{path}");
        }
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
