//! Any problem other than the game. Its behaviour comes from helper programs: validators, a
//! reference solution, generators, checkers and an interactor. All of them are optional.
//!
//! `helper` builds and runs any of these programs, and `call` prepares their files. `normalize`,
//! `form` and `debris` look at a case file without knowing its format.

mod call;
mod checker;
mod communication;
mod debris;
mod form;
mod helper;
mod limit_cases;
mod normalize;
mod own_error;
mod probe;
mod problem;
mod validator;

pub use problem::{ExternalProblem, SIZE_LIMIT};
