//! Catching wrong solutions: known mistakes, boards that expose them, and grading a suite.

mod anneal;
mod bounds;
mod builtin_boards;
mod evidence;
pub mod generate;
pub mod grade;
mod known_mistakes;
mod metrics;
mod objectives;
mod shrink;
mod slow_boards;
mod wrong_solvers;

pub use evidence::{Evidence, Observation};
pub use known_mistakes::Mistake;
pub use shrink::shrink_input;
pub use slow_boards::is_small;

#[cfg(test)]
mod tests;
