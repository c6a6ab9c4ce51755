//! A token with which one thread can cancel work that other threads are doing.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::interrupt::interrupted;

/// A cancellation flag that is shared by all clones of the token.
///
/// Every token counts as cancelled once the user has interrupted the judge, such as with Ctrl-C.
#[derive(Clone, Default)]
pub struct CancellationToken(Arc<TokenState>);

#[derive(Default)]
struct TokenState {
    cancelled: AtomicBool,
    deadline: Option<Instant>,
    parent: Option<CancellationToken>,
}

impl CancellationToken {
    /// Returns a new token that is cancelled when this one is, or when `deadline` passes.
    ///
    /// Cancelling the new token does not affect this one.
    pub fn child(&self, deadline: Option<Instant>) -> CancellationToken {
        CancellationToken(Arc::new(TokenState {
            cancelled: AtomicBool::new(false),
            deadline,
            parent: Some(self.clone()),
        }))
    }

    /// Cancels this token, its clones and its descendants.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Returns true if this token or an ancestor was cancelled or has passed its deadline, or if
    /// the user has interrupted the judge.
    pub fn is_cancelled(&self) -> bool {
        let state = &self.0;
        if state.cancelled.load(Relaxed)
            || state.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            return true;
        }
        match &state.parent {
            Some(parent) => parent.is_cancelled(),
            None => interrupted(),
        }
    }
}
