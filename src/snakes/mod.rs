//! Everything that is specific to the Snakes and Ladders problem: reading and fixing its case
//! files, explaining and drawing routes, and finding the mistakes in wrong solutions.
//!
//! The rules of the game and the search for the answer are in the library (`src/game`).

mod board_file;
pub mod explain;
pub mod mistakes;
mod parse;
pub mod picture;
mod problem;
mod route;

pub use board_file::{BoardFile, SIZE_LIMIT};
pub use mistakes::builtin_case_files;
pub use problem::SnakesProblem;
