//! Treats Ctrl-C, Ctrl-Break and the closing of the console window as interrupts.

use std::sync::Once;
use std::time::Duration;
use std::{io, thread};

use windows_sys::Win32::Foundation::{FALSE, TRUE};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

use super::job_object::check_success;
use crate::os::interrupt::{exit_if_write_is_stalled, record_interrupt};

/// The number of SIGINT on Unix. Using it gives Ctrl-C the same exit code on every system.
const SIGINT: u8 = 2;

/// How long the handler blocks when the console is closing. It only has to outlast the 5 seconds
/// after which Windows ends the process anyway.
const CLOSE_DELAY: Duration = Duration::from_secs(60);

#[expect(unsafe_code, reason = "Console events have no safe interface.")]
pub fn catch_interrupts() -> io::Result<()> {
    // SAFETY: The handler has the documented signature, and it exists as long as the process does.
    unsafe {
        // This turns Ctrl-C back on, in case the parent process had set it to be ignored.
        SetConsoleCtrlHandler(None, FALSE);
        check_success(SetConsoleCtrlHandler(Some(handle_console_event), TRUE))
    }
}

/// Records an interrupt. Windows calls this on a new thread for each console event.
extern "system" fn handle_console_event(event: u32) -> BOOL {
    static WATCHDOG: Once = Once::new();

    record_interrupt(SIGINT);
    WATCHDOG.call_once(|| {
        let _ = thread::Builder::new().spawn(watch_for_stalled_write);
    });

    // After any other event, Windows ends the process as soon as the handler returns. Blocking
    // here gives the main thread time to write its reports.
    if event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT {
        thread::sleep(CLOSE_DELAY);
    }
    TRUE
}

fn watch_for_stalled_write() {
    loop {
        thread::sleep(Duration::from_secs(1));
        exit_if_write_is_stalled();
    }
}
