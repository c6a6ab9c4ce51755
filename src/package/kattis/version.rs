//! The versions of the Kattis package format.

use anyhow::{Result, bail};
use serde_json::Value;

use crate::text::escape;

/// The starts of the names that the current format and its drafts have had.
const CURRENT_NAMES: [&str; 3] = ["2023-07", "2025-09", "draft"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    Current,
}

impl Version {
    /// Reads the version from the contents of `problem.yaml`.
    pub fn of(metadata: &Value) -> Result<Version> {
        let name = metadata["problem_format_version"].as_str().unwrap_or("legacy");
        if name.starts_with("legacy") {
            Ok(Version::Legacy)
        } else if CURRENT_NAMES.iter().any(|known| name.starts_with(known)) {
            Ok(Version::Current)
        } else {
            bail!(
                "the format version {} in its problem.yaml is not known",
                escape::truncate(name, 40)
            )
        }
    }
}
