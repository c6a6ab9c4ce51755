//! Converts the return values of Windows API calls to `io::Result`.

use std::io;
use std::os::windows::io::{HandleOrNull, OwnedHandle};

use windows_sys::Win32::Foundation::{FALSE, HANDLE};
use windows_sys::core::BOOL;

/// Checks the return value of a call that returns `FALSE` when it fails.
pub fn check_success(succeeded: BOOL) -> io::Result<()> {
    if succeeded == FALSE { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Takes ownership of the handle from a call that returns null when it fails.
///
/// # Safety
///
/// `handle` must be null, or an open handle that nothing else owns.
#[expect(unsafe_code, reason = "Only the caller knows whether the handle has another owner.")]
pub unsafe fn take_handle(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: The caller guarantees that the handle is null, or is open and has no other owner.
    let handle = unsafe { HandleOrNull::from_raw_handle(handle) };
    OwnedHandle::try_from(handle).map_err(|_| io::Error::last_os_error())
}
