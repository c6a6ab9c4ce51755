//! Catching wrong solutions: known mistakes, boards that expose them, and grading a suite.

mod anneal;
mod bounds;
mod explosions;
pub mod generate;
mod goals;
pub mod grade;
mod measure;
mod mistakes;
mod resemble;
mod shrink;
mod solvers;
mod strong;

pub use explosions::is_small;
pub use mistakes::Mistake;
pub use resemble::{Evidence, Observation};
pub use shrink::shrink_input;

#[cfg(test)]
mod tests;
