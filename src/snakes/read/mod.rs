//! Text to numbers with places, to boards and findings.

mod answer;
mod board;
mod clean;
mod count;
mod form;
mod hackerrank;
mod mend;
mod rules;
mod scan;

pub use answer::{answer_of, read_answer, wrong_output};
pub use board::read_board;
pub use hackerrank::read_boards;
pub use mend::{fix_answer, fix_board};
pub use rules::wall;

#[cfg(test)]
mod tests;
