//! Tests that a checker or an interactor is able to reject, since one that always exits normally
//! would pass every solution.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::call::Caller;
use super::helper::Helper;
use crate::os::Content;
use crate::problem::input::HelperError;

/// Either of these could be a correct answer, but not both.
const WRONG_OUTPUTS: [&[u8]; 2] = [b"", b"qzxjvkwqzxjvkw\n"];

/// The state of this test for one problem.
#[derive(Default)]
pub struct Probe {
    /// Once a program has passed the test, it costs no further run.
    is_over: AtomicBool,
}

impl Probe {
    /// Fails if `accepts` holds for both silence and a nonsense word. The Kattis format allows such a
    /// program, so a package only gets a warning.
    pub fn ensure_it_can_reject(
        &self,
        program: &Helper,
        caller: &Caller,
        accepts: impl Fn(&Content) -> bool,
    ) -> Result<(), HelperError> {
        if self.is_over.load(Relaxed) || !WRONG_OUTPUTS.iter().all(|&text| accepts(&text.into())) {
            self.is_over.store(true, Relaxed);
            return Ok(());
        }
        let cause = format!(
            "it accepts both silence and a nonsense word; to reject, it must exit with code {}",
            caller.usual_reject_code()
        );
        if !caller.convention.is_kattis() {
            return Err(program.failure(&cause, b""));
        }
        if !self.is_over.swap(true, Relaxed) {
            program.warn(&cause);
        }
        Ok(())
    }
}
