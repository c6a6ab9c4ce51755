//! The command line: from arguments to an exit code.
//!
//! A command passes through four steps. `args` parses the flags, `config` reads the settings file,
//! `resolve` combines the two into plain data, and a file in `commands` executes that.

mod args;
mod commands;
mod config;
mod dispatch;
mod open;
mod resolve;
mod status;

pub use dispatch::main;
