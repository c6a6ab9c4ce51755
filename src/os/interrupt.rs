//! Ctrl-C, SIGTERM and SIGHUP as a flag, so that a command can stop in good order.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::flag;

use super::system;

/// Shells report a signal as an exit code of this much more.
const BY_SIGNAL: i32 = 128;

static EXIT_CODE: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Counts the starts and the ends of [`may_stall`], so it is odd during one.
static WRITES: AtomicUsize = AtomicUsize::new(0);

pub fn catch_interrupts() -> io::Result<()> {
    let interrupts = system::interrupts();
    for &signal in &interrupts {
        flag::register_usize(signal, EXIT_CODE.clone(), (BY_SIGNAL + signal) as usize)?;
    }
    system::watch_for_stalls(&interrupts)
}

/// Runs a write to a reader that may have stopped reading. Once the user has asked to stop, a
/// write that takes over a second ends the process.
pub fn may_stall<T>(write: impl FnOnce() -> T) -> T {
    WRITES.fetch_add(1, Ordering::Relaxed);
    let result = write();
    WRITES.fetch_add(1, Ordering::Relaxed);
    result
}

/// It runs in a signal handler, so it may only use atomics and exit.
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), allow(dead_code))]
pub(super) fn exit_if_stalled() {
    static A_SECOND_AGO: AtomicUsize = AtomicUsize::new(0);
    let now = WRITES.load(Ordering::Relaxed);
    if A_SECOND_AGO.swap(now, Ordering::Relaxed) == now
        && now % 2 == 1
        && let Some(code) = interruption()
    {
        signal_hook::low_level::exit(code.into());
    }
}

/// Runs a wait that has no work to lose, and lets an interrupt end the process meanwhile.
pub fn abortable<T>(wait: impl FnOnce() -> T) -> io::Result<T> {
    let waiting = Arc::new(AtomicBool::new(true));
    for signal in system::interrupts() {
        flag::register_conditional_shutdown(signal, BY_SIGNAL + signal, waiting.clone())?;
    }
    let result = wait();
    waiting.store(false, Ordering::SeqCst);
    Ok(result)
}

pub fn interrupted() -> bool {
    interruption().is_some()
}

/// The exit code to end with, once the user has asked to stop.
pub fn interruption() -> Option<u8> {
    match EXIT_CODE.load(Ordering::Relaxed) {
        0 => None,
        code => Some(code as u8),
    }
}
