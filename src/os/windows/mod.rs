//! The implementation for Windows.
//!
//! Each run has its own job object. The job object contains the program and every process that it
//! starts, adds up their CPU time, and kills them when its handle is closed. So unlike on Unix, the
//! judge does not need a separate supervisor process.

mod console;
pub mod files;
mod job_object;
mod process_tree;
mod supervisor;

pub use console::catch_interrupts;
pub use files::open_file_limit;
pub use std::io::pipe as create_pipe;
pub use supervisor::{Supervisor, run_supervisor_if_requested};

pub fn can_confine() -> bool {
    false
}
