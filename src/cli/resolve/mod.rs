//! Decides what a command works on. Nothing is built, run or printed here, and the disk is seen
//! only through the [`Inventory`](crate::suite::Inventory).
//!
//! | Question | Module |
//! |---|---|
//! | What do the flags and the settings say? | `resolver` |
//! | Which solutions are judged? | `solutions`, with `submissions` for a class and `repository` for `verify` |
//! | What does one directory say? | `directory` and `own_cases` |
//! | Which directory is a solution's? | `place` |
//! | What is its problem, and is that the game? | `problem` |
//! | How do the problems make a run? | `run` |

mod directory;
mod extracted;
mod new_case;
mod no_cases;
mod own_cases;
mod place;
mod problem;
mod repository;
mod resolver;
mod run;
mod solutions;
mod submissions;

pub use no_cases::NoCases;
pub use resolver::Resolver;

#[cfg(test)]
mod tests;
