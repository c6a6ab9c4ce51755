//! A progress bar on standard error.
//!
//! It is plain ASCII, far shorter than a line, and redrawn with CR alone. A Windows console may wrap
//! a line that is full, and a Korean one gives a block two columns.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// A run shorter than this gets none.
const LONG_RUN: Duration = Duration::from_millis(400);
const FRAME: Duration = Duration::from_millis(50);
const WIDTH: usize = 30;

/// Dropping it clears it.
pub struct Progress {
    started: Instant,
    next_frame: Duration,
    done: usize,
    total: usize,
    /// How many columns it takes now.
    shown: usize,
}

impl Progress {
    /// `None` unless a terminal would show it.
    pub fn start(total: usize) -> Option<Progress> {
        let start =
            || Progress { started: Instant::now(), next_frame: LONG_RUN, done: 0, total, shown: 0 };
        io::stderr().is_terminal().then(start)
    }

    pub fn advance(&mut self, steps: usize) {
        self.done += steps;
        let (Progress { done, total, .. }, time) = (&*self, self.started.elapsed());
        if time >= self.next_frame {
            let bar = "=".repeat((done * WIDTH / total.max(&1)).min(WIDTH));
            let line = format!("[{bar:WIDTH$}] {done}/{total} {} s", time.as_secs());
            let _ = io::stderr().write_all(format!("{line}\r").as_bytes());
            (self.shown, self.next_frame) = (line.len(), time + FRAME);
        }
    }

    /// Makes way for other output, until the next frame.
    pub fn clear(&mut self) {
        if let columns @ 1.. = std::mem::take(&mut self.shown) {
            let _ = io::stderr().write_all(format!("{:columns$}\r", "").as_bytes());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
