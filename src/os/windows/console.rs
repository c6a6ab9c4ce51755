//! Ctrl-C, Ctrl-Break, and the closing of the console's window.

use std::sync::Once;
use std::time::Duration;
use std::{io, thread};

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

use super::checked;
use crate::os::interrupt::{exit_if_write_is_stalled, record_interrupt};

/// Its number on Unix, so that the exit code is the same everywhere.
const SIGINT: u8 = 2;

#[expect(unsafe_code, reason = "console events have no safe interface")]
pub fn catch_interrupts() -> io::Result<()> {
    // SAFETY: the handler has the documented type, and lives as long as the process.
    unsafe {
        // A parent may have passed on that Ctrl-C is ignored.
        SetConsoleCtrlHandler(None, false.into());
        checked(SetConsoleCtrlHandler(Some(handle), true.into()))
    }
}

/// Runs on a new thread for each event.
extern "system" fn handle(event: u32) -> BOOL {
    static WATCHING: Once = Once::new();
    record_interrupt(SIGINT);
    WATCHING.call_once(|| {
        let _ = thread::Builder::new().spawn(|| {
            loop {
                thread::sleep(Duration::from_secs(1));
                exit_if_write_is_stalled();
            }
        });
    });
    // After any other event the process is ended on return, or else in 5 s: time for the reports.
    if event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT {
        thread::sleep(Duration::from_secs(60));
    }
    true.into()
}
