//! Windows.
//!
//! Each run has a job object of its own, which holds the program and all that it starts, counts
//! their time, and kills them when its handle closes. So the judge needs no second process.

mod console;
pub mod files;
mod process_tree;
mod supervisor;
mod threads;

use std::io;
use std::os::windows::io::{HandleOrNull, OwnedHandle};
use std::process::ExitCode;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::core::BOOL;

pub use console::catch_interrupts;
pub use supervisor::Supervisor;

pub fn run_supervisor_if_requested() -> Option<ExitCode> {
    None
}

pub fn open_file_limit() -> usize {
    usize::MAX
}

/// The result of a call that returns zero when it fails.
fn checked(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// The result of a call that returns null when it fails.
///
/// # Safety
/// Nothing else may own the handle.
#[expect(unsafe_code, reason = "only the caller knows where the handle is from")]
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: see above.
    unsafe { HandleOrNull::from_raw_handle(handle) }
        .try_into()
        .map_err(|_| io::Error::last_os_error())
}
