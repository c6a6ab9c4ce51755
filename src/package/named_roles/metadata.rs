//! Reads `metadata.yaml`, in which testcase.ac keeps a problem's title and limits.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::Value;

use crate::package::files::read_yaml_map;
use crate::package::misspelling::reject_misspelt_key;
use crate::suite::{Inventory, Listing};
use crate::text::escape;

pub const FILE_NAME: &str = "metadata.yaml";

const KEYS_THAT_AFFECT_VERDICTS: [&str; 4] =
    ["timeLimitMs", "memoryLimitMb", "isSpecialJudge", "outputOnly"];

/// What testcase.ac means by a limit of 0.
const DEFAULT_MILLISECONDS: u64 = 2000;
const DEFAULT_MEGABYTES: u64 = 256;

/// A limit must be below this.
const MAX_LIMIT: f64 = 1e9;

/// A program's peak memory starts at that of the process which starts it, so even the smallest
/// program would exceed a lower limit than this.
const MIN_MEGABYTES: u64 = 8;

/// The language tags that ask for an older standard than the default. A source that needs a newer
/// one gets it anyway.
const STANDARD_FLAGS: [(&str, &str); 2] = [("c99", "-std=gnu99"), ("cpp14", "-std=gnu++14")];

#[derive(Default)]
pub struct Metadata {
    pub title: Option<String>,
    pub time_limit: Option<Duration>,
    /// The memory limit in MB.
    pub memory_limit: Option<u64>,
    /// Whether the original judge accepts more than one output.
    pub needs_checker: bool,
    /// Whether the problem has no input.
    pub is_output_only: bool,
    /// See [`BuildOptions::standard_flags`](crate::program::BuildOptions::standard_flags).
    pub standard_flags: Vec<(PathBuf, String)>,
}

impl Metadata {
    /// Reads the directory's file, if it has one.
    pub fn read(listing: &Listing, inventory: &Inventory) -> Result<Metadata> {
        if !listing.has_file(FILE_NAME) {
            return Ok(Metadata::default());
        }
        let path = listing.path_of(FILE_NAME);
        let values = read_yaml_map(&path, inventory)?;

        let keys = values.as_object().into_iter().flat_map(|map| map.keys());
        for key in keys.filter(|key| !KEYS_THAT_AFFECT_VERDICTS.contains(&key.as_str())) {
            reject_misspelt_key(&path, key, KEYS_THAT_AFFECT_VERDICTS.into_iter())?;
        }

        let limit = |key: &str, default| match (&values[key], values[key].as_f64()) {
            (Value::Null, _) => Ok(None),
            (_, Some(0.0)) => Ok(Some(default)),
            (_, Some(number)) if (1.0..MAX_LIMIT).contains(&number) => {
                Ok(Some(number.ceil() as u64))
            }
            _ => bail!("{}: `{key}` must be a positive number", escape::path(&path)),
        };
        let switch = |key: &str| match values[key] {
            Value::Null => Ok(false),
            Value::Bool(is_on) => Ok(is_on),
            _ => bail!("{}: `{key}` must be true or false", escape::path(&path)),
        };

        let mut standard_flags = Vec::new();
        for (file, tag) in values["codes"].as_object().into_iter().flatten() {
            if let Some((_, flag)) = STANDARD_FLAGS.iter().find(|(known, _)| tag == known) {
                standard_flags.push((listing.path_of(file), flag.to_string()));
            }
        }
        Ok(Metadata {
            title: values["title"].as_str().map(str::to_owned),
            time_limit: limit("timeLimitMs", DEFAULT_MILLISECONDS)?.map(Duration::from_millis),
            memory_limit: limit("memoryLimitMb", DEFAULT_MEGABYTES)?
                .map(|megabytes| megabytes.max(MIN_MEGABYTES)),
            needs_checker: switch("isSpecialJudge")?,
            is_output_only: switch("outputOnly")?,
            standard_flags,
        })
    }
}
