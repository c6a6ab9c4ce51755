//! Catches wrong solutions and works out what is wrong with them.
//!
//! Everything here rests on `known_mistakes`, a table of common mistakes with a model of what each
//! one does on any board. `generate` searches for boards that expose mistakes, `shrink` makes a
//! failing board smaller, `evidence` and `probes` match a solution's results against the table, and
//! `grade` measures how many of the mistakes a suite catches.

mod anneal;
mod builtin_boards;
pub mod generate;
pub mod grade;
mod known_mistakes;
mod probes;
mod queue_growth;
mod search;
mod shrink;
mod slow_boards;
mod wrong_solvers;

pub use builtin_boards::builtin_case_files;
pub use probes::Evidence;
pub use shrink::shrink_input;
pub use slow_boards::is_small_board;

#[cfg(test)]
mod tests;
