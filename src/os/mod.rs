//! Everything that depends on the operating system: signals, paths, file operations, stack sizes,
//! and running a process under resource limits.
//!
//! `unix` and `windows` export the same items. All the `unsafe` code of the crate is in those two.

mod content;
mod file_stamp;
mod interrupt;
mod meter;
mod output;
pub mod paths;
mod process;
pub mod stack;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use content::{
    CHUNK_BYTES, Content, ContentWriter, MAX_BYTES_IN_MEMORY, TEMPORARY_PREFIX,
    private_temp_directory, temp_directories,
};
pub use file_stamp::FileStamp;
pub use interrupt::{
    CancellationToken, exit_on_interrupt, interrupt_exit_code, interrupted, interruptible_write,
};
pub use output::OutputCollector;
pub use process::{
    Connection, EnvChange, Exit, Interference, ProcessLimits, ProcessResult, ProcessSpec, Rights,
    Streams, Usage,
};
pub use system::{
    Supervisor, can_confine, catch_interrupts, create_pipe, files, open_file_limit,
    run_supervisor_if_requested,
};
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

/// A panic ends the whole program, so a poisoned lock needs no handling of its own.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
