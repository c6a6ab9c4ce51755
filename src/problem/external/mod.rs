//! Any problem other than the game. Its behaviour comes from helper programs: validators, a
//! reference solution, a generator and checkers. All of them are optional.

mod checker;
mod debris;
mod form;
mod helper;
mod normalize;
mod own_error;
mod problem;
mod validator;

pub use problem::{ExternalProblem, SIZE_LIMIT};
