//! The signals that only Unix has.

use std::io;

use signal_hook::low_level::register;

/// Calls `each_second` from the first of the `interrupts` on. It runs in a signal handler, so it
/// may only use atomics and exit.
///
/// Also makes a write beyond `ulimit -f` an error to report, not the end of the process.
#[expect(unsafe_code, reason = "a timer thread would slow every start, and an alarm is free")]
pub fn handle_signals(interrupts: [i32; 2], each_second: fn()) -> io::Result<()> {
    // SAFETY: `alarm` takes no pointers.
    let wind_up = || _ = unsafe { libc::alarm(1) };
    let ring = move || {
        each_second();
        wind_up();
    };
    // SAFETY: the handlers call only `alarm` and `each_second`, which are safe in one.
    unsafe {
        register(libc::SIGXFSZ, || {})?;
        register(libc::SIGALRM, ring)?;
        interrupts.into_iter().try_for_each(|signal| register(signal, wind_up).map(drop))
    }
}
