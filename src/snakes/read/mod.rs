//! Text to numbers with places, to boards and findings.

mod answer;
mod board;
mod fast_path;
mod fix;
mod formatting;
mod hackerrank;
mod header;
mod input;
mod tokenize;
mod violations;

pub use answer::{read_answer, wrong_output};
pub use board::read_board;
pub use fix::{fix_answer, fix_board};

#[cfg(test)]
mod tests;
