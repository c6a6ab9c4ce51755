//! Ctrl-C and SIGTERM as a flag, so that a command can stop in good order.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Each signal, with the exit code that shells give it.
const SIGNALS: [(i32, u8); 2] = [(SIGINT, 130), (SIGTERM, 143)];

static EXIT_CODE: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn catch_interrupts() -> io::Result<()> {
    super::system::survive_file_size_limit()?;
    SIGNALS.iter().try_for_each(|&(signal, code)| {
        flag::register_usize(signal, EXIT_CODE.clone(), code.into()).map(drop)
    })
}

/// Runs something that may wait for the keyboard, and lets an interrupt end the process meanwhile.
pub fn abortable<T>(wait: impl FnOnce() -> T) -> io::Result<T> {
    let waiting = Arc::new(AtomicBool::new(true));
    for (signal, code) in SIGNALS {
        flag::register_conditional_shutdown(signal, code.into(), waiting.clone())?;
    }
    let result = wait();
    waiting.store(false, Ordering::SeqCst);
    Ok(result)
}

/// The exit code to end with, once the user has asked to stop.
pub fn interruption() -> Option<u8> {
    match EXIT_CODE.load(Ordering::Relaxed) {
        0 => None,
        code => Some(code as u8),
    }
}
