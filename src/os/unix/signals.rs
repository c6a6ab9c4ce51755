//! The signals that only Unix has.

use std::{io, ptr};

use signal_hook::low_level::register;

use crate::os::interrupt::{exit_if_write_is_stalled, record_interrupt};

/// The signals that ask for an orderly stop. One that `nohup` has switched off stays off.
#[expect(unsafe_code, reason = "only sigaction tells whether a signal is ignored")]
fn interrupts() -> Vec<i32> {
    // SAFETY: all zeros is a value of the structure, and a null action only reads the present one.
    let hangup_is_ignored = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    };
    let hangup = (!hangup_is_ignored).then_some(libc::SIGHUP);
    [libc::SIGINT, libc::SIGTERM].into_iter().chain(hangup).collect()
}

/// Also makes a write beyond `ulimit -f` an error to report, not the end of the process.
#[expect(unsafe_code, reason = "a timer thread would slow every start, and an alarm is free")]
pub fn catch_interrupts() -> io::Result<()> {
    // SAFETY: `alarm` takes no pointers.
    let wind_up = || _ = unsafe { libc::alarm(1) };
    let ring = move || {
        exit_if_write_is_stalled();
        wind_up();
    };
    // SAFETY: the handlers only use atomics, `alarm` and `_exit`, which are all safe in one.
    unsafe {
        register(libc::SIGXFSZ, || {})?;
        register(libc::SIGALRM, ring)?;
        for signal in interrupts() {
            register(signal, move || {
                record_interrupt(signal as u8);
                wind_up();
            })?;
        }
    }
    Ok(())
}

/// Undoes what this process inherited and its programs would: blocked and ignored signals.
#[expect(unsafe_code, reason = "masks and default actions have no safe interface")]
pub fn reset() {
    // SAFETY: the set is made empty before it is read, and the default action runs no code of ours.
    unsafe {
        let mut none: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
        // Rust ignores SIGPIPE on purpose, and restores it for a child.
        for signal in (1..=64).filter(|&signal| signal != libc::SIGPIPE) {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
}
