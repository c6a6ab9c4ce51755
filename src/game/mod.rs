//! The library's insides. No I/O and no dependencies.

pub mod board;
pub mod rules;
pub mod search;
pub mod square;
