//! All that depends on the operating system: signals, files' identities, and running a process
//! under limits.

mod cancel;
mod interrupt;
mod job;
mod meter;
pub mod paths;
pub mod stack;

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

pub use cancel::CancellationToken;
pub use interrupt::{exit_on_interrupt, interrupt_exit_code, interrupted, interruptible_write};
pub use job::{EnvVar, Exit, Interference, ProcessLimits, ProcessResult, ProcessSpec, Usage};
pub use system::{
    Supervisor, catch_interrupts, files, open_file_limit, run_supervisor_if_requested,
};
