//! Parses input and expected output files, reports what is wrong with them, and fixes their
//! formatting.
//!
//! A file is *clean* if it is UTF-8 and holds only plain numbers, with single spaces between them
//! and LF after every line. Clean, valid files take the allocation-free route in `fast_path`. Any
//! other file is split into tokens by `tokenize`, which accepts many kinds of untidy formatting
//! and records each one, so that the diagnostics can point at the exact place.

mod answer;
mod board;
mod fast_path;
mod fix;
mod formatting;
mod input;
mod tokenize;

pub use answer::{diagnose_wrong_output, parse_expected_output};
pub use fix::{fix_expected_output, fix_input};
pub use input::parse_board;

#[cfg(test)]
mod tests;
