//! Compares and decodes texts that may be too large to hold in memory.
//!
//! Each function here needs a constant amount of memory however long a line or a token is. It reads
//! from offset 0, does its own buffering, and leaves the position of its readers unspecified.

mod decode;
mod difference;
mod excerpt;
mod mismatch;
mod reader;

pub use decode::{decode_stream, normalize_stream_for_judging};
pub use difference::{compare, tolerance_hint};
pub use reader::Stream;

#[cfg(test)]
pub mod tests;
