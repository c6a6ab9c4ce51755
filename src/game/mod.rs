//! Implements the game for the public library. This module does no I/O and has no dependencies.

pub mod board;
pub mod rules;
pub mod search;
pub mod square;
