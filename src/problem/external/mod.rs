//! Any problem other than the game. Its behaviour comes from helper programs: validators, a
//! reference solution, generators, checkers and an interactor. All of them are optional.

mod call;
mod checker;
mod communication;
mod debris;
mod form;
mod helper;
mod normalize;
mod own_error;
mod problem;
mod validator;

pub use problem::{ExternalProblem, SIZE_LIMIT};
