//! The implementation for Linux and macOS.
//!
//! The judge does not start programs itself. Each worker thread uses a supervisor, which is a
//! second copy of this executable that runs in a hidden mode. There are three reasons for this:
//!
//! - On Linux, the peak memory of a child starts at the size of the process that spawned it, so
//!   that process must be small.
//! - If the judge is killed, the supervisor survives long enough to kill the program.
//! - The supervisor keeps reading the program's output while the judge is stopped or busy.
//!
//! `client` is the judge's side of the connection, `server` is the supervisor's side, and `wire` is
//! the protocol between them.

mod client;
mod confined_thread;
pub mod files;
mod kernel;
mod process_info;
mod process_tree;
mod rlimits;
mod server;
mod signals;
mod wire;

pub use client::{Supervisor, create_pipe};
pub use kernel::can_confine;
pub use rlimits::open_file_limit;
pub use server::run_supervisor_if_requested;
pub use signals::catch_interrupts;
