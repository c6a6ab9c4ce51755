//! From cases to outcomes. Nothing here prints.

pub mod bless;
pub mod check;
mod load;
mod outcome;
mod run;
pub mod stress;

pub use load::{Policy, Readers, load};
pub use outcome::{Outcome, Verdict};
pub use run::{Contestant, Judge, judge_board};

/// Cases that a worker takes at a time when each costs only two small reads.
pub const BATCH: usize = 128;
