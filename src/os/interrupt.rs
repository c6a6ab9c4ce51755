//! Ctrl-C and its like as a flag, so that a command can stop in good order.
//!
//! What the system calls here may run in a signal handler, and so only uses atomics and exits.

use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::SeqCst};

use super::system;

static EXIT_CODE: AtomicU8 = AtomicU8::new(0);

/// How many calls of [`exit_on_interrupt`] are under way.
static WAITS: AtomicUsize = AtomicUsize::new(0);

/// Counts the starts and the ends of [`interruptible_write`], so it is odd during one.
static WRITES: AtomicUsize = AtomicUsize::new(0);

/// Called when the user asks to stop. Shells report a signal as an exit code of 128 more.
pub(super) fn interrupt(signal: u8) {
    EXIT_CODE.store(128 + signal, SeqCst);
    if WAITS.load(SeqCst) > 0 {
        system::exit_at_once(128 + signal);
    }
}

/// Called each second from then on.
pub(super) fn exit_if_stalled() {
    static A_SECOND_AGO: AtomicUsize = AtomicUsize::new(0);
    let now = WRITES.load(SeqCst);
    if A_SECOND_AGO.swap(now, SeqCst) == now
        && now % 2 == 1
        && let Some(code) = interrupt_exit_code()
    {
        system::exit_at_once(code);
    }
}

/// Runs a write to a reader that may have stopped reading. Once the user has asked to stop, a
/// write that takes over a second ends the process.
pub fn interruptible_write<T>(write: impl FnOnce() -> T) -> T {
    WRITES.fetch_add(1, SeqCst);
    let result = write();
    WRITES.fetch_add(1, SeqCst);
    result
}

/// Runs a wait that has no work to lose, and lets an interrupt end the process meanwhile.
pub fn exit_on_interrupt<T>(wait: impl FnOnce() -> T) -> T {
    WAITS.fetch_add(1, SeqCst);
    let result = wait();
    WAITS.fetch_sub(1, SeqCst);
    result
}

pub fn interrupted() -> bool {
    interrupt_exit_code().is_some()
}

/// The exit code to end with, once the user has asked to stop.
pub fn interrupt_exit_code() -> Option<u8> {
    Some(EXIT_CODE.load(SeqCst)).filter(|&code| code != 0)
}
