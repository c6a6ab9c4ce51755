//! The arguments and the report of a validator that is built against `writing_validator.h`.

use std::collections::BTreeMap;
use std::ffi::OsString;

use serde::{Deserialize, Serialize};

/// Identifies a read call in the validator's source. The low seven bits are the first letter of the
/// name that the call gives to its value.
pub type SiteId = u32;

/// How the values of one site follow each other. The header describes each pattern.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pattern {
    Random,
    Largest,
    Smallest,
    Middle,
    LowerHalf,
    UpperHalf,
    Small,
    First,
    Ascending,
    Descending,
    Distinct,
    Unseen,
    Tree,
    Path,
    Interval,
}

/// A bound on a number, or on the length of a text, that the read call does not state.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Cap {
    None,
    Fixed(i64),
    ValueOf(SiteId),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub pattern: Pattern,
    pub cap: Cap,
}

/// All that decides the contents of one input.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub seed: u32,
    pub default_pattern: Pattern,
    pub rules: BTreeMap<SiteId, Rule>,
}

#[derive(Clone, Copy, Debug)]
pub enum Mode {
    /// Every number is small, and failed checks are ignored.
    Probe,
    Try,
    Print,
}

impl Plan {
    pub fn new(default_pattern: Pattern) -> Plan {
        Plan { seed: 0, default_pattern, rules: BTreeMap::new() }
    }

    pub fn rule(&self, site: SiteId) -> Rule {
        let default = Rule { pattern: self.default_pattern, cap: Cap::None };
        self.rules.get(&site).copied().unwrap_or(default)
    }

    pub fn with(&self, site: SiteId, rule: Rule) -> Plan {
        let mut plan = self.clone();
        plan.rules.insert(site, rule);
        plan
    }

    pub fn with_pattern(&self, site: SiteId, pattern: Pattern) -> Plan {
        self.with(site, Rule { pattern, ..self.rule(site) })
    }

    pub fn arguments(&self, mode: Mode) -> Vec<OsString> {
        let mut words = format!("{mode:?} {} {:?}", self.seed, self.default_pattern);
        for (site, Rule { pattern, cap }) in &self.rules {
            words += &match cap {
                Cap::None => format!(" {site} {pattern:?} -1 -1"),
                Cap::Fixed(value) => format!(" {site} {pattern:?} {value} -1"),
                Cap::ValueOf(other) => format!(" {site} {pattern:?} -1 {other}"),
            };
        }
        words.to_lowercase().split(' ').map(OsString::from).collect()
    }
}

/// The worst ending comes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    #[default]
    #[serde(skip)]
    NoReport,
    TooLarge,
    Invalid,
    Valid,
}

/// What became of one plan.
#[derive(Clone, Default, Deserialize)]
pub struct Attempt {
    pub ending: Ending,
    /// The number of values and of passed checks.
    pub steps: u64,
    /// The number of numbers and letters.
    pub items: u64,
    pub hash: u64,
    /// Whether the validator has called `setTestCase`.
    pub has_tests: bool,
    pub sites: Vec<Site>,
}

#[derive(Clone, Deserialize)]
pub struct Site {
    pub id: SiteId,
    pub calls: u64,
    pub first_step: u64,
    pub last_step: u64,
    /// The first number that it gave.
    pub value: i64,
    pub is_text: bool,
    /// Whether nothing in the call bounds the length of its text.
    pub is_open: bool,
    /// Whether another site with nearly the same maximum follows it on its line.
    pub starts_pair: bool,
}

impl Attempt {
    pub fn is_valid(&self) -> bool {
        self.ending == Ending::Valid
    }

    pub fn progress(&self) -> (Ending, u64) {
        (self.ending, if self.ending == Ending::Invalid { self.steps } else { 0 })
    }

    /// Groups the sites that follow each other on a line with the same range.
    pub fn runs(&self) -> impl Iterator<Item = &[Site]> {
        self.sites.chunk_by(|site, _| site.starts_pair)
    }

    /// The latest site comes first, because it is the likeliest cause of a failed check.
    pub fn latest_sites(&self) -> Vec<&Site> {
        let mut sites: Vec<&Site> = self.sites.iter().collect();
        sites.sort_by_key(|site| std::cmp::Reverse(site.last_step));
        sites
    }
}
