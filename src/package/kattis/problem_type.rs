//! The type of a problem, which `type` and `validation` in `problem.yaml` state together.

use anyhow::{Result, bail};
use serde_json::Value;

use super::audit::quote;
use super::yaml::to_words;

/// The features of a problem that can be judged.
#[derive(Clone, Copy, Default)]
pub struct ProblemType {
    /// Whether the package asks for its own output validator, as a legacy one must.
    pub has_custom_validation: bool,
    pub is_scoring: bool,
    pub is_interactive: bool,
}

impl ProblemType {
    /// Fails for a type whose verdicts would be wrong if it were judged like the others.
    pub fn of(metadata: &Value) -> Result<ProblemType> {
        let mut found = ProblemType::default();
        for word in [to_words(&metadata["type"]), to_words(&metadata["validation"])].concat() {
            match word.as_str() {
                "pass-fail" | "default" => {}
                "custom" => found.has_custom_validation = true,
                "scoring" => found.is_scoring = true,
                "interactive" => found.is_interactive = true,
                "score" => bail!(
                    "its `validation` says that the output validator gives partial scores, and \
                     scoring is supported only if each case is right or wrong"
                ),
                _ => bail!(
                    "its problem.yaml gives the type {}, which is not supported",
                    quote(&word)
                ),
            }
        }
        Ok(found)
    }
}
