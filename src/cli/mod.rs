//! The command line: from arguments to an exit code.
//!
//! `parse` and `settings` read flags, `resolve` turns them into plain data that says what to do, and
//! a file in `commands` does it.

mod command;
mod commands;
mod dispatch;
mod flags;
mod open;
mod options;
mod parse;
mod parser;
mod reports;
mod resolve;
mod settings;
mod values;

pub use dispatch::main;
