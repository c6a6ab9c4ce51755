//! Records Ctrl-C and other requests to terminate in a flag, so that a command can stop cleanly.
//!
//! Code that is blocked on input or output cannot check the flag. It uses [`exit_on_interrupt`] or
//! [`interruptible_write`], which let the interrupt end the process instead.
//!
//! [`record_interrupt`] and [`exit_if_write_is_stalled`] run inside signal handlers, so they may
//! only use atomics and exit.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU8, AtomicUsize};

/// Shells report death by a signal as this exit code plus the number of the signal.
pub(super) const SIGNAL_EXIT_CODE_BASE: u8 = 128;

/// The exit code for the latest interrupt, or zero if there has been none.
static EXIT_CODE: AtomicU8 = AtomicU8::new(0);

/// The number of calls to [`exit_on_interrupt`] that are in progress.
static ACTIVE_WAITS: AtomicUsize = AtomicUsize::new(0);

/// Incremented when an [`interruptible_write`] starts and again when it ends, so the value is odd
/// during a write.
static WRITE_SEQUENCE: AtomicUsize = AtomicUsize::new(0);

/// Returns true once the user has asked the judge to stop.
pub fn interrupted() -> bool {
    interrupt_exit_code().is_some()
}

/// Returns the code that the judge should exit with, if the user has asked it to stop.
pub fn interrupt_exit_code() -> Option<u8> {
    match EXIT_CODE.load(SeqCst) {
        0 => None,
        code => Some(code),
    }
}

/// Calls `wait`, and exits the process at once if an interrupt arrives during the call.
///
/// Use it for a blocking call, such as reading standard input, when there is no work to lose.
pub fn exit_on_interrupt<T>(wait: impl FnOnce() -> T) -> T {
    ACTIVE_WAITS.fetch_add(1, SeqCst);
    let result = wait();
    ACTIVE_WAITS.fetch_sub(1, SeqCst);
    result
}

/// Calls `write`, which may block for ever because the other end has stopped reading.
///
/// Once the user has asked the judge to stop, a write that takes over a second exits the process.
pub fn interruptible_write<T>(write: impl FnOnce() -> T) -> T {
    WRITE_SEQUENCE.fetch_add(1, SeqCst);
    let result = write();
    WRITE_SEQUENCE.fetch_add(1, SeqCst);
    result
}

/// Records that the user asked the judge to stop by sending `signal`.
///
/// Exits the process if some thread is inside [`exit_on_interrupt`].
pub(super) fn record_interrupt(signal: u8) {
    let code = SIGNAL_EXIT_CODE_BASE + signal;
    EXIT_CODE.store(code, SeqCst);
    if ACTIVE_WAITS.load(SeqCst) > 0 {
        exit_immediately(code);
    }
}

/// Exits the process if one [`interruptible_write`] has been in progress since the previous call.
///
/// After the first interrupt, a timer calls this once a second.
pub(super) fn exit_if_write_is_stalled() {
    static PREVIOUS_SEQUENCE: AtomicUsize = AtomicUsize::new(0);

    let sequence = WRITE_SEQUENCE.load(SeqCst);
    let is_unchanged = PREVIOUS_SEQUENCE.swap(sequence, SeqCst) == sequence;
    let is_writing = sequence % 2 == 1;
    if is_unchanged
        && is_writing
        && let Some(code) = interrupt_exit_code()
    {
        exit_immediately(code);
    }
}

/// Exits through `_exit`, which unlike `exit` is safe to call in a signal handler.
#[cfg(unix)]
fn exit_immediately(code: u8) -> ! {
    signal_hook::low_level::exit(code.into())
}

/// Exits in the normal way, because Windows runs console handlers on ordinary threads.
#[cfg(windows)]
fn exit_immediately(code: u8) -> ! {
    std::process::exit(code.into())
}
