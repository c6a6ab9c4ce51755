//! Installs the signal handlers of the judge and its supervisors, and resets inherited ones.

use std::{io, ptr};

use signal_hook::low_level::register;

use crate::os::interrupt::{exit_if_write_is_stalled, record_interrupt};

/// The highest signal number on Linux. macOS has fewer signals, and rejects the others harmlessly.
const MAX_SIGNAL: libc::c_int = 64;

/// Makes SIGINT, SIGTERM and SIGHUP set the interrupt flag instead of ending the process.
///
/// It also catches SIGXFSZ, so that a write beyond `ulimit -f` fails with an error that can be
/// reported.
#[expect(unsafe_code, reason = "Only a raw signal handler can act without a helper thread.")]
pub fn catch_interrupts() -> io::Result<()> {
    let mut interrupt_signals = vec![libc::SIGINT, libc::SIGTERM];
    // Under `nohup`, SIGHUP is ignored and must stay ignored.
    if !is_ignored(libc::SIGHUP) {
        interrupt_signals.push(libc::SIGHUP);
    }

    // SAFETY: The handlers only use atomics, `alarm` and `_exit`, which are all async-signal-safe.
    unsafe {
        register(libc::SIGXFSZ, || {})?;
        register(libc::SIGALRM, || {
            exit_if_write_is_stalled();
            schedule_alarm();
        })?;
        for signal in interrupt_signals {
            register(signal, move || {
                record_interrupt(signal as u8);
                schedule_alarm();
            })?;
        }
    }
    Ok(())
}

#[expect(unsafe_code, reason = "A timer thread would slow every start, and `alarm` costs nothing.")]
fn schedule_alarm() {
    // SAFETY: `alarm` takes no pointers and has no preconditions.
    unsafe { libc::alarm(1) };
}

#[expect(unsafe_code, reason = "Only `sigaction` tells whether a signal is ignored.")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: All zeros is a valid `sigaction` structure. Because the new action is null, the call
    // only writes the current action into that structure.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Unblocks every signal and restores its default action.
///
/// A supervisor calls this so that its programs do not inherit blocked or ignored signals from
/// whatever started the judge.
#[expect(unsafe_code, reason = "Signal masks and default actions have no safe interface.")]
pub fn reset_to_defaults() {
    // SAFETY: `sigemptyset` initialises the set before it is read. `SIG_DFL` is not a handler,
    // so none of our code runs in a signal context because of this.
    unsafe {
        let mut empty_set: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&mut empty_set);
        libc::sigprocmask(libc::SIG_SETMASK, &empty_set, ptr::null_mut());

        for signal in 1..=MAX_SIGNAL {
            // Rust ignores SIGPIPE on purpose, and `spawn` restores it for a program.
            if signal != libc::SIGPIPE {
                libc::signal(signal, libc::SIG_DFL);
            }
        }
    }
}
