//! Everything that depends on the operating system: signals, paths, file operations, stack sizes,
//! and running a process under resource limits.
//!
//! `unix` and `windows` export the same items. All the `unsafe` code of the crate is in those two.

mod cancel;
mod content;
mod file_stamp;
mod interrupt;
mod meter;
mod output;
pub mod paths;
mod process;
mod rights;
pub mod stack;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use cancel::CancellationToken;
pub use content::{
    CHUNK_BYTES, Content, ContentWriter, MAX_BYTES_IN_MEMORY, TEMPORARY_PREFIX,
    private_temp_directory,
};
pub use file_stamp::FileStamp;
pub use interrupt::{exit_on_interrupt, interrupt_exit_code, interrupted, interruptible_write};
pub use output::OutputCollector;
pub use process::{
    Connection, EnvChange, Exit, Interference, ProcessLimits, ProcessResult, ProcessSpec, Streams,
    Usage,
};
pub use rights::Rights;
#[cfg(unix)]
pub use unix::{
    Supervisor, can_confine, catch_interrupts, create_pipe, files, open_file_limit,
    run_supervisor_if_requested,
};
#[cfg(windows)]
pub use windows::{
    Supervisor, can_confine, catch_interrupts, create_pipe, files, open_file_limit,
    run_supervisor_if_requested,
};
