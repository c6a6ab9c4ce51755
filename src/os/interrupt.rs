//! Records Ctrl-C and other requests to terminate in a flag, so that a command can stop cleanly.
//!
//! Code that is blocked on input or output cannot check the flag. It uses [`exit_on_interrupt`] or
//! [`interruptible_write`], which let the interrupt end the process instead.
//!
//! [`record_interrupt`] and [`exit_if_write_is_stalled`] run inside signal handlers, so they may
//! only use atomics and exit.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// Shells report death by a signal as this exit code plus the number of the signal.
pub(super) const SIGNAL_EXIT_CODE_BASE: u8 = 128;

/// The exit code for the latest interrupt, or zero if there has been none.
static EXIT_CODE: AtomicU8 = AtomicU8::new(0);

static ACTIVE_WAITS: AtomicUsize = AtomicUsize::new(0);

/// Incremented when an [`interruptible_write`] starts and again when it ends, so the value is odd
/// during a write.
static WRITE_SEQUENCE: AtomicUsize = AtomicUsize::new(0);

pub fn interrupted() -> bool {
    interrupt_exit_code().is_some()
}

pub fn interrupt_exit_code() -> Option<u8> {
    Some(EXIT_CODE.load(SeqCst)).filter(|&code| code != 0)
}

/// An interrupt during `wait` exits the process at once. This is for a blocking call, such as
/// reading standard input, when there is no work to lose.
pub fn exit_on_interrupt<T>(wait: impl FnOnce() -> T) -> T {
    ACTIVE_WAITS.fetch_add(1, SeqCst);
    let result = wait();
    ACTIVE_WAITS.fetch_sub(1, SeqCst);
    result
}

/// A write may block for ever because the other end has stopped reading. Once the user has asked
/// the judge to stop, one that takes over a second exits the process.
pub fn interruptible_write<T>(write: impl FnOnce() -> T) -> T {
    WRITE_SEQUENCE.fetch_add(1, SeqCst);
    let result = write();
    WRITE_SEQUENCE.fetch_add(1, SeqCst);
    result
}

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

/// Lets one thread cancel work that others are doing. Its clones share the flag, and every token
/// counts as cancelled once the user has interrupted the judge.
#[derive(Clone, Default)]
pub struct CancellationToken(Arc<TokenState>);

#[derive(Default)]
struct TokenState {
    cancelled: AtomicBool,
    deadline: OnceLock<Instant>,
    parent: Option<CancellationToken>,
}

impl CancellationToken {
    /// The new token is also cancelled when this one is, but not the other way round.
    pub fn child(&self, deadline: Option<Instant>) -> CancellationToken {
        let parent = Some(self.clone());
        let deadline = deadline.map(OnceLock::from).unwrap_or_default();
        CancellationToken(Arc::new(TokenState { cancelled: false.into(), deadline, parent }))
    }

    /// It has no effect if the token has a deadline already.
    pub fn cancel_at(&self, deadline: Instant) {
        let _ = self.0.deadline.set(deadline);
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        let TokenState { cancelled, deadline, parent } = &*self.0;
        cancelled.load(Relaxed)
            || deadline.get().is_some_and(|&deadline| Instant::now() >= deadline)
            || parent.as_ref().map_or_else(interrupted, CancellationToken::is_cancelled)
    }
}
