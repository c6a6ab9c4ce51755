//! The verdicts that a submission is expected to get, by its directory, by `submissions.yaml` and
//! by DOMjudge's tag in its source.

use std::collections::BTreeSet;

use bstr::ByteSlice;
use serde_json::Value;

use super::audit::quote;
use super::yaml::{is_false, to_words};
use crate::package::files::entries;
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

/// The directories whose meaning the format defines, with their permitted and required verdicts.
const STANDARD_DIRECTORIES: [(&str, &[KattisVerdict], &[KattisVerdict]); 7] = [
    (ACCEPTED, &[AC], &[AC]),
    ("wrong_answer", &[AC, WA], &[WA]),
    ("time_limit_exceeded", &[AC, TLE], &[TLE]),
    ("run_time_error", &[AC, RTE], &[RTE]),
    ("rejected", ANY, &[WA, TLE, RTE]),
    ("brute_force", &[AC, TLE, RTE], &[TLE, RTE]),
    (PARTIALLY_ACCEPTED, ANY, &[WA, TLE, RTE]),
];

/// The tag that lists the verdicts which a submission may get.
pub const RESULTS_TAG: &str = "@EXPECTED_RESULTS@";

/// The names of the verdicts in that tag, where `-` and `_` are the same.
const RESULT_NAMES: [(KattisVerdict, &str); 4] = [
    (AC, "CORRECT ACCEPTED"),
    (WA, "WRONG_ANSWER NO_OUTPUT"),
    (TLE, "TIMELIMIT TIME_LIMIT_EXCEEDED"),
    (RTE, "RUN_ERROR RUN_TIME_ERROR MEMORY_LIMIT OUTPUT_LIMIT"),
];

/// Where a submission is: `submissions/GROUP/NAME`. The group of a loose file is empty.
pub struct Place {
    pub group: String,
    pub name: String,
}

impl Place {
    /// Returns true if a key of `submissions.yaml` matches the submission or its directory.
    pub fn is_matched_by(&self, key: &str) -> bool {
        let key = key.trim_end_matches('/');
        matches(key, &self.group) || matches(key, &format!("{}/{}", self.group, self.name))
    }
}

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
    pub fn of(place: &Place, is_legacy: bool, config: &Value) -> Expectation {
        let mut expectation = Expectation::default();
        let group = place.group.as_str();
        let standard = STANDARD_DIRECTORIES.into_iter().find(|&(name, ..)| name == group);
        if let Some((_, permitted, required)) = standard {
            expectation.add(&config[group], rule_from(&config[group], permitted, required));
        }
        if group == PARTIALLY_ACCEPTED {
            expectation.rules.push(rule(ANY, &[AC]));
        }

        // In the legacy format, only the accepted submissions are timed.
        let mut is_excluded = is_legacy && group != ACCEPTED;
        for (key, entry) in
            entries(config).filter(|(key, _)| !group.is_empty() && place.is_matched_by(key))
        {
            if standard.is_some() && key == group {
                // The rule of this entry has been added above.
            } else if !entry["permitted"].is_null() || !entry["required"].is_null() {
                expectation.add(entry, rule_from(entry, ANY, ANY));
            } else {
                // With no rule of its own to exclude, the entry can only mean the whole submission.
                is_excluded |= is_false(&entry["use_for_time_limit"]);
            }
            match entry["use_for_time_limit"].as_str() {
                Some("lower") => expectation.add(entry, rule(&[AC, WA, RTE], ANY)),
                Some("upper") => expectation.add(entry, rule(ANY, &[TLE])),
                _ => {}
            }
        }
        expectation.bounds_time_limit &= !is_excluded;
        expectation
    }

    /// Adds a rule that comes from `entry` in `submissions.yaml`.
    fn add(&mut self, entry: &Value, rule: VerdictRule) {
        self.bounds_time_limit |=
            !rule.permitted.contains(&TLE) && !is_false(&entry["use_for_time_limit"]);
        self.rules.push(rule);
    }
}

pub fn verdict_named(name: &str) -> Option<KattisVerdict> {
    VERDICT_NAMES.iter().find(|(known, _)| name == *known).map(|&(_, verdict)| verdict)
}

fn rule(permitted: &[KattisVerdict], required: &[KattisVerdict]) -> VerdictRule {
    VerdictRule { permitted: permitted.to_vec(), required: required.to_vec() }
}

/// The verdicts that are given apply where `entry` has none of its own.
fn rule_from(
    entry: &Value,
    permitted: &[KattisVerdict],
    required: &[KattisVerdict],
) -> VerdictRule {
    let verdicts = |key: &str, default: &[KattisVerdict]| match &entry[key] {
        Value::Null => default.to_vec(),
        names => to_words(names).iter().filter_map(|name| verdict_named(name)).collect(),
    };
    rule(&verdicts("permitted", permitted), &verdicts("required", required))
}

/// Every case must pass or get one of the listed verdicts, and at least one must get one of them.
/// An error says why the tag cannot be checked, and is safe to print.
pub fn parse_results_tag(source: &[u8]) -> Option<Result<VerdictRule, String>> {
    let start = source.to_ascii_uppercase().find(format!("{RESULTS_TAG}:"))?;
    let line = source[start + RESULTS_TAG.len()..].lines().next()?.to_str_lossy();
    let is_separator = |character: char| !character.is_alphabetic() && !"-_".contains(character);
    let words = line.split(is_separator).filter(|word| word.contains(char::is_alphabetic));

    let mut required = Vec::new();
    for word in words {
        let name = word.to_ascii_uppercase().replace('-', "_");
        let known = RESULT_NAMES.iter().find(|(_, names)| names.split(' ').any(|one| one == name));
        let Some(&(verdict, _)) = known else {
            return Some(Err(format!(
                "its {RESULTS_TAG} has {}, which cannot be checked",
                quote(word)
            )));
        };
        required.push(verdict);
    }
    if required.is_empty() {
        return Some(Err(format!("its {RESULTS_TAG} lists no verdict")));
    }
    Some(Ok(rule(&[&[AC], &required[..]].concat(), &required)))
}

/// Matches a pattern that has only `*` and `{a,b}`. A glob library would also give `?` and `[` a
/// meaning. It follows all possible matches at once, so no pattern can take exponential time.
fn matches(pattern: &str, name: &str) -> bool {
    let mut lengths = BTreeSet::from([0]);
    let mut rest = pattern;
    while let Some((before_group, group_start)) = rest.split_once('{')
        && let Some((choices, after_group)) = group_start.split_once('}')
    {
        let at_group = advance(&lengths, before_group, name);
        lengths = choices.split(',').flat_map(|choice| advance(&at_group, choice, name)).collect();
        rest = after_group;
    }
    advance(&lengths, rest, name).contains(&name.len())
}

/// Extends each matched prefix of `name`, given by its length, by a `piece` that has no braces.
fn advance(lengths: &BTreeSet<usize>, piece: &str, name: &str) -> BTreeSet<usize> {
    let name = name.as_bytes();
    let end_of_part =
        |start: usize| name[start..].find_byte(b'/').map_or(name.len(), |end| start + end);
    piece.bytes().fold(lengths.clone(), |lengths, byte| match byte {
        b'*' => lengths.into_iter().flat_map(|at| at..=end_of_part(at)).collect(),
        _ => {
            lengths.into_iter().filter(|&at| name.get(at) == Some(&byte)).map(|at| at + 1).collect()
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn expectation(group: &str, name: &str, is_legacy: bool, config: &Value) -> Expectation {
        Expectation::of(&Place { group: group.into(), name: name.into() }, is_legacy, config)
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
        let bounds = |path: &str, is_legacy| {
            let (group, name) = path.split_once('/').unwrap();
            expectation(group, name, is_legacy, &config).bounds_time_limit
        };
        for path in ["accepted/a.py", "wrong_answer/a.py", "brute_force/quick.py", "rejected/a.c"] {
            assert!(bounds(path, false), "{path}");
            assert_eq!(bounds(path, true), path.starts_with(ACCEPTED), "{path}");
        }
        for path in ["accepted/slow.py", "run_time_error/a.py", "brute_force/a.py", "rejected/a.js"]
        {
            assert!(!bounds(path, false), "{path}");
        }
    }

    #[test]
    fn the_exact_directory_name_changes_its_rule_and_a_pattern_adds_one() {
        let config = json!({
            "wrong_answer": {"permitted": ["AC", "WA", "RTE"]},
            "*/crash.{c,py}": {"required": ["RTE"]},
        });
        let rules_of = |group, name| expectation(group, name, false, &config).rules;
        let changed = rule(&[AC, WA, RTE], &[WA]);
        assert_eq!(rules_of("wrong_answer", "crash.py"), [changed.clone(), rule(ANY, &[RTE])]);
        assert_eq!(rules_of("wrong_answer", "other.py"), [changed]);
        assert_eq!(rules_of("unknown", "other.py"), []);
    }

    #[test]
    fn the_tag_takes_both_spellings_and_ends_with_its_line() {
        let tag =
            parse_results_tag(b"/* @EXPECTED_RESULTS@: Wrong-Answer,TIME_LIMIT_EXCEEDED */\r\nx");
        let required = vec![WA, TLE];
        let permitted = vec![AC, WA, TLE];
        assert_eq!(tag, Some(Ok(VerdictRule { permitted, required })));

        let tag = parse_results_tag(b"# @EXPECTED_RESULTS@: CHECK-MANUALLY");
        assert!(matches!(tag, Some(Err(_))));
        assert_eq!(parse_results_tag(b"# CORRECT"), None);
    }

    #[test]
    fn patterns_match_without_trying_every_choice() {
        let many_choices = "{,a}".repeat(200);
        for (pattern, is_match) in [
            ("*.{c,py}", true),
            ("a*a*.p{y*}", true),
            ("{a", false),
            ("*.c", false),
            (&format!("{many_choices}.py"), true),
            (&many_choices, false),
        ] {
            assert_eq!(matches(pattern, "aaa.py"), is_match, "{pattern}");
        }
    }
}
