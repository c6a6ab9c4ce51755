//! Combines the flags with the settings file into plain data that says what a command is to do.
//!
//! Every precedence rule is here: a flag overrides a setting, a setting overrides a package, and
//! all of them override a default. Nothing is built or run in this module.

mod cases;
mod commands;
mod problem;
mod rerun;
mod resolver;
mod run;
mod solutions;

pub use resolver::Resolver;

#[cfg(test)]
mod tests;
