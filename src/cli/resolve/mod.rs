//! Decides what a command works on. Nothing is built, run or printed here, and the disk is seen
//! only through the [`Inventory`](crate::suite::Inventory).
//!
//! | Question | Module |
//! |---|---|
//! | What do the flags and the settings say? | `resolver` |
//! | Which solutions are judged? | `submissions` for those that are named, and `repository` for those that are found |
//! | What does one directory say? | `directory` and `own_cases` |
//! | Which directory is a solution's? | `place` |
//! | Which cases does it get? | `cases` |
//! | What is its problem, and is that the game? | `problem` |
//! | How do the problems make a run? | `run` |
//! | Where does `add` save a case? | `new_case` |

mod cases;
mod directory;
mod own_cases;
mod place;
mod problem;
mod repository;
mod resolver;
mod run;
mod submissions;

pub use cases::NoCases;
pub use resolver::Resolver;

#[cfg(test)]
mod tests;
