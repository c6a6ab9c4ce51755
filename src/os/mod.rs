//! All that depends on the operating system: signals, files' identities, and running a process
//! under limits.

mod cancel;
mod interrupt;
mod meter;
pub mod paths;
mod process;
pub mod stack;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

pub use cancel::CancellationToken;
pub use interrupt::{exit_on_interrupt, interrupt_exit_code, interrupted, interruptible_write};
pub use process::{EnvVar, Exit, Interference, ProcessLimits, ProcessResult, ProcessSpec, Usage};
pub use system::{
    Supervisor, catch_interrupts, files, open_file_limit, run_supervisor_if_requested,
};
