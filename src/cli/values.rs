//! The values that flags take.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{PathBufValueParser, PossibleValue, TypedValueParser};

use crate::os;
use crate::snakes::hunt::generate::BoardKind;
use crate::text::compare::ComparisonMode;

/// A path that a command writes to.
#[derive(Clone)]
pub struct Destination(pub PathBuf);

impl From<OsString> for Destination {
    fn from(path: OsString) -> Destination {
        Destination(path.into())
    }
}

/// A path to read, under the one name that its file has in reports.
pub fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(os::paths::with_disk_case)
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e7).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds from 0.001 to 10000000, such as 2 or 0.5")
}

pub fn tolerance(text: &str) -> Result<f64, &'static str> {
    let bound = text.parse().ok().filter(|bound: &f64| bound.is_finite() && *bound >= 0.0);
    bound.ok_or("give a number that is not negative, such as 1e-6")
}

pub fn megabytes(text: &str) -> Result<u64, &'static str> {
    let megabytes = text.parse().ok().filter(|megabytes| (1..=1 << 24).contains(megabytes));
    megabytes.ok_or("give a whole number of MB from 1 to 16777216, such as 256")
}

impl ValueEnum for ComparisonMode {
    fn value_variants<'a>() -> &'a [ComparisonMode] {
        &[ComparisonMode::Tokens, ComparisonMode::Lines, ComparisonMode::Exact]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            ComparisonMode::Tokens => "tokens",
            ComparisonMode::Lines => "lines",
            ComparisonMode::Exact => "exact",
        }))
    }
}

impl ValueEnum for BoardKind {
    fn value_variants<'a>() -> &'a [BoardKind] {
        &[BoardKind::Hard, BoardKind::Uniform]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            BoardKind::Hard => ("hard", "Boards built to break wrong solutions"),
            BoardKind::Uniform => ("uniform", "N, M and the squares drawn evenly"),
            BoardKind::Mixed => return None,
        };
        Some(PossibleValue::new(name).help(help))
    }
}
