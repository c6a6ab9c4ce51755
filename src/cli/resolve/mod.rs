//! Combines the flags with the settings file into plain data that says what a command is to do.
//!
//! Every precedence rule is here: a flag overrides a setting, a setting overrides a problem
//! directory, and all of them override a default. The settings file in a problem directory
//! overrides the user's own. Nothing is built or run in this module.
//!
//! [`Resolver`] has a public method for each command. They are in `run`, `verify`, `stress`, `add`,
//! `check` and `commands`, and use these parts:
//!
//! | Question | Modules |
//! |---|---|
//! | What do the flags and settings say? | `cases`, `problem`, `reports`, `solutions` |
//! | Which solutions are in a directory? | `submissions` for `-s`, `repository` for `verify` |
//! | Which problem does a solution have? | `choose`, `groups`, `boards` |
//! | What is a directory's problem? | `directory`, then `draft`, then `directory_problem` |
//! | What else should the user be told? | `overlooked`, `rerun` |

mod add;
mod boards;
mod cases;
mod check;
mod choose;
mod commands;
mod directory;
mod directory_problem;
mod draft;
mod extracted;
mod generated;
mod groups;
mod overlooked;
mod problem;
mod reports;
mod repository;
mod rerun;
mod resolver;
mod run;
mod solutions;
mod stress;
mod submissions;
mod verify;

pub use check::CheckSpec;
pub use resolver::Resolver;

#[cfg(test)]
mod tests;
