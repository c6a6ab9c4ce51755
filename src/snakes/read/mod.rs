//! Text to numbers with places, to boards and findings.

mod answer;
mod board;
mod fast_path;
mod fix;
mod formatting;
mod hackerrank;
mod header;
mod tokenize;
mod violations;

pub use answer::{answer_of, read_answer, wrong_output};
pub use board::read_board;
pub use fix::{fix_answer, fix_board};
pub use hackerrank::read_boards;
pub use violations::wall;

#[cfg(test)]
mod tests;
