//! The work of `stress`: finding an input that a solution gets wrong, and making it small.

mod counterexample;
mod search;
mod stored_cases;

pub use counterexample::{Counterexample, Reduction, StressOptions, StressResult, stress};
pub use search::Trial;
