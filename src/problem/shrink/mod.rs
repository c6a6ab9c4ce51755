//! Shrinks an input whose format is unknown.
//!
//! The input is read as a table of words. A *pass* is a pure function that proposes edits to that
//! table, and the text after one edit is a *candidate*. Passes only guess at the format. The caller
//! tests each candidate with the problem's validator, so a wrong guess costs time and nothing else.
//!
//! `groups` and `counts` make the guesses. The passes are in `counted`, `uncounted` and `numbers`,
//! and `reducer` runs them.

mod counted;
mod counts;
mod groups;
mod numbers;
mod pass;
mod reducer;
mod references;
mod sequence;
mod table;
mod uncounted;

pub use reducer::{Candidates, SearchResult, is_simpler, reduce};
