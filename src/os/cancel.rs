//! Calling off work that is under way.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

/// A token that clones share. Every token is cancelled once the user interrupts.
#[derive(Clone, Default)]
pub struct CancellationToken(Arc<State>);

#[derive(Default)]
struct State {
    cancelled: AtomicBool,
    deadline: Option<Instant>,
    parent: Option<CancellationToken>,
}

impl CancellationToken {
    /// A token that is cancelled with this one or at `deadline`, and can be cancelled by itself.
    pub fn child(&self, deadline: Option<Instant>) -> CancellationToken {
        CancellationToken(Arc::new(State {
            deadline,
            parent: Some(self.clone()),
            ..State::default()
        }))
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        let State { cancelled, deadline, parent } = &*self.0;
        cancelled.load(Relaxed)
            || deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || parent.as_ref().map_or_else(super::interrupted, CancellationToken::is_cancelled)
    }
}
