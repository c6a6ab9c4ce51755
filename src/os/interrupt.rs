//! Ctrl-C and SIGTERM as a flag, so that a command can stop in good order.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Each signal, with the exit code that shells give it.
const SIGNALS: [(i32, u8); 2] = [(SIGINT, 130), (SIGTERM, 143)];

static EXIT_CODE: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Counts the starts and the ends of [`may_stall`], so it is odd during one.
static WRITES: AtomicUsize = AtomicUsize::new(0);

pub fn catch_interrupts() -> io::Result<()> {
    for (signal, code) in SIGNALS {
        flag::register_usize(signal, EXIT_CODE.clone(), code.into())?;
    }
    super::system::handle_signals(SIGNALS.map(|(signal, _)| signal), exit_if_stalled)
}

/// Runs a write to a reader that may have stopped reading. Once the user has asked to stop, a
/// write that takes over a second ends the process.
pub fn may_stall<T>(write: impl FnOnce() -> T) -> T {
    WRITES.fetch_add(1, Ordering::Relaxed);
    let result = write();
    WRITES.fetch_add(1, Ordering::Relaxed);
    result
}

fn exit_if_stalled() {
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
    for (signal, code) in SIGNALS {
        flag::register_conditional_shutdown(signal, code.into(), waiting.clone())?;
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
