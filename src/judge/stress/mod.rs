//! The work of `stress`: finding an input that a solution gets wrong, and making it small.

mod candidates;
mod counterexample;
mod search;
mod shrink_text;
mod stored_cases;

pub use counterexample::{
    Counterexample, MissingHelper, Reduction, StressOptions, StressResult, stress,
};
pub use search::{Progress, Trial};
