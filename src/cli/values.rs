//! The types of the values that flags take.

use std::num::{IntErrorKind, ParseIntError};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{PathBufValueParser, PossibleValue, TypedValueParser};

use crate::os;
use crate::spec::{Format, InputStyle};
use crate::text::compare::ComparisonMode;

/// Parses the path of a file to read. Where file names ignore case, the path gets the spelling that
/// it has on disk, so that one file always has the same name in reports.
pub fn input_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(os::paths::with_disk_case)
}

/// Parses a count into one of the `NonZero` integer types.
pub fn parse_count<T: FromStr<Err = ParseIntError>>(text: &str) -> Result<T, &'static str> {
    text.parse().map_err(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => "the number is too large",
        _ => "give a whole number of at least 1",
    })
}

/// A length of time that was given in seconds.
#[derive(Clone, Copy)]
pub struct Seconds(pub Duration);

impl FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Seconds, Self::Err> {
        match text.parse() {
            Ok(seconds @ 0.001..=1e7) => Ok(Seconds(Duration::from_secs_f64(seconds))),
            _ => Err("give a number of seconds from 0.001 to 10000000, such as 2 or 0.5"),
        }
    }
}

/// An amount of memory in MB.
#[derive(Clone, Copy)]
pub struct Megabytes(pub u64);

impl FromStr for Megabytes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Megabytes, Self::Err> {
        match text.parse() {
            Ok(megabytes @ 1..=16_777_216) => Ok(Megabytes(megabytes)),
            _ => Err("give a whole number of MB from 1 to 16777216, such as 256"),
        }
    }
}

/// The largest error that `--tolerance` allows.
#[derive(Clone, Copy)]
pub struct Epsilon(pub f64);

impl FromStr for Epsilon {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Epsilon, Self::Err> {
        match text.parse::<f64>() {
            Ok(epsilon) if epsilon.is_finite() && epsilon >= 0.0 => Ok(Epsilon(epsilon)),
            _ => Err("give a number that is not negative, such as 1e-6"),
        }
    }
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Format] {
        &[Format::Human, Format::Json, Format::Github, Format::Csv]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Format::Human => "human",
            Format::Json => "json",
            Format::Github => "github",
            Format::Csv => "csv",
        }))
    }
}

impl ValueEnum for ComparisonMode {
    fn value_variants<'a>() -> &'a [ComparisonMode] {
        &[
            ComparisonMode::Tokens,
            ComparisonMode::Lines,
            ComparisonMode::Baekjoon,
            ComparisonMode::Exact,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            ComparisonMode::Tokens => "tokens",
            ComparisonMode::Lines => "lines",
            ComparisonMode::Baekjoon => "baekjoon",
            ComparisonMode::Exact => "exact",
        }))
    }
}

impl ValueEnum for InputStyle {
    fn value_variants<'a>() -> &'a [InputStyle] {
        &[InputStyle::Hard, InputStyle::Uniform]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        // A value with help of its own would make clap use its long layout for the whole page.
        match self {
            InputStyle::Hard => Some(PossibleValue::new("hard")),
            InputStyle::Uniform => Some(PossibleValue::new("uniform")),
            InputStyle::Mixed => None,
        }
    }
}
