//! Catching wrong solutions: known mistakes, boards that expose them, and grading a suite.

mod anneal;
mod bounds;
pub mod generate;
mod goals;
pub mod grade;
mod measure;
mod mistakes;
mod resemble;
pub mod shrink;
mod solvers;
pub mod strong;

pub use mistakes::Mistake;
pub use resemble::Evidence;

#[cfg(test)]
mod tests;
