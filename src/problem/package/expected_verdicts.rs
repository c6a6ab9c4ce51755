//! What a package says that each of its submissions does.

use std::collections::BTreeSet;

use serde_json::Value;

/// How a run ends, in the format's terms.
#[derive(Clone, Copy, PartialEq)]
pub enum KattisVerdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    /// Also the limits on memory and output.
    RunTimeError,
    /// The case or the checker is at fault, which no promise allows.
    Unjudged,
}

use KattisVerdict::{Accepted as AC, RunTimeError as RTE, TimeLimit as TLE, WrongAnswer as WA};

const NAMES: [(&str, KattisVerdict); 4] = [("AC", AC), ("WA", WA), ("TLE", TLE), ("RTE", RTE)];
const ANY: &[KattisVerdict] = &[AC, WA, TLE, RTE];

/// A folder, the endings that it permits, those of legacy packages, and those of which it needs one.
const FOLDERS: [(&str, [&[KattisVerdict]; 3]); 6] = [
    ("accepted", [&[AC], &[AC], &[AC]]),
    ("wrong_answer", [&[AC, WA], &[AC, WA], &[WA]]),
    ("time_limit_exceeded", [&[AC, TLE], &[AC, WA, TLE], &[TLE]]),
    ("run_time_error", [&[AC, RTE], ANY, &[RTE]]),
    ("rejected", [ANY, ANY, &[WA, TLE, RTE]]),
    ("brute_force", [&[AC, TLE, RTE], &[AC, TLE, RTE], &[TLE, RTE]]),
];

#[derive(Clone)]
pub struct ExpectedVerdicts {
    pub directory: String,
    /// The endings that are permitted and those of which one is required, for each of its rules.
    rules: Vec<[Vec<KattisVerdict>; 2]>,
}

impl ExpectedVerdicts {
    /// For the submission `name` in `folder`, with the rules of `submissions.yaml`, if any applies.
    pub fn of(
        directory: &str,
        name: &str,
        is_legacy: bool,
        file: &Value,
    ) -> Option<ExpectedVerdicts> {
        let rule = |entry: &Value, usual: [&[KattisVerdict]; 2]| {
            let kattis_verdict =
                |name: &Value| NAMES.iter().find(|(known, _)| name == known).map(|it| it.1);
            let list = |key: &str| {
                Some(entry[key].as_array()?.iter().filter_map(kattis_verdict).collect())
            };
            [("permitted", usual[0]), ("required", usual[1])]
                .map(|(key, usual)| list(key).unwrap_or(usual.to_vec()))
        };
        let usual = FOLDERS.iter().find(|(known, _)| *known == directory);
        let usual = usual
            .map(|(_, lists)| rule(&file[directory], [lists[usize::from(is_legacy)], lists[2]]));
        let applies = |(pattern, entry): &(&String, &Value)| {
            let (outer, inner) = pattern.split_once('/').unwrap_or((pattern, "*"));
            (*pattern != directory || usual.is_none())
                && matches(outer, directory)
                && matches(inner, name)
                && ["permitted", "required"].iter().any(|key| entry[key].is_array())
        };
        let more = file
            .as_object()
            .into_iter()
            .flatten()
            .filter(applies)
            .map(|(_, entry)| rule(entry, [ANY, ANY]));
        let rules: Vec<_> = usual.clone().into_iter().chain(more).collect();
        (!rules.is_empty()).then(|| ExpectedVerdicts { directory: directory.into(), rules })
    }

    pub fn is_kept_by(&self, kattis_verdicts: &[KattisVerdict]) -> bool {
        self.rules.iter().all(|[permitted, required]| {
            kattis_verdicts.iter().all(|it| permitted.contains(it))
                && kattis_verdicts.iter().any(|it| required.contains(it))
        })
    }
}

/// The format's patterns have `*` and `{a,b}`.
fn matches(pattern: &str, name: &str) -> bool {
    // The lengths of the name's starts that the pattern so far matches.
    let advance = |lengths: &BTreeSet<usize>, plain: &str| {
        plain.bytes().fold(lengths.clone(), |lengths, byte| match (byte, lengths.first()) {
            (b'*', Some(&least)) => (least..=name.len()).collect(),
            _ => lengths
                .iter()
                .filter(|&&at| name.as_bytes().get(at) == Some(&byte))
                .map(|at| at + 1)
                .collect(),
        })
    };
    let (mut lengths, mut rest) = (BTreeSet::from([0]), pattern);
    while let Some((before, group)) = rest.split_once('{')
        && let Some((choices, after)) = group.split_once('}')
    {
        let before = advance(&lengths, before);
        lengths = choices.split(',').flat_map(|choice| advance(&before, choice)).collect();
        rest = after;
    }
    advance(&lengths, rest).contains(&name.len())
}

#[cfg(test)]
mod tests {
    #[test]
    fn patterns_match_without_trying_every_choice() {
        let many = "{,a}".repeat(200);
        for (pattern, fits) in [
            ("*.{c,py}", true),
            ("a*a*.p{y*}", true),
            ("{a", false),
            ("*.c", false),
            (&format!("{many}.py"), true),
            (&many, false),
        ] {
            assert_eq!(super::matches(pattern, "aaa.py"), fits, "{pattern}");
        }
    }
}
