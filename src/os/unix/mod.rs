//! Linux and macOS.
//!
//! Programs are started by a supervisor: this executable run again, one for each worker. It
//! stays small, because a child's peak memory counts that of the process that spawned it. And it
//! outlives a killed judge long enough to kill the program.

mod client;
pub mod files;
mod kernel;
mod process_tree;
mod rlimits;
mod server;
mod signals;
mod wire;

use rustix::process::{Resource, getrlimit};

pub use client::Supervisor;
pub use server::run_supervisor_if_requested;
pub use signals::catch_interrupts;

pub fn open_file_limit() -> usize {
    getrlimit(Resource::Nofile).current.map_or(usize::MAX, |limit| limit as usize)
}
