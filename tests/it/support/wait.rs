//! Waiting for conditions, and the durations that keep the tests independent of load.
//!
//! A passing test never waits for any of these durations to end, so they can be long. Their order
//! matters. [`DEADLINE`] is the shortest, so a test that waits for a program to be killed fails
//! before the program exits by itself or reaches its time limit.

use std::thread;
use std::time::{Duration, Instant};

/// How long [`wait_until`] waits before it fails the test.
const DEADLINE: Duration = Duration::from_secs(120);

/// How long a runaway test program lives if nothing kills it. `act` and `right.c` have the same
/// number built in, so only the Linux tests, which write programs of their own, need this.
#[cfg(target_os = "linux")]
pub const RUNAWAY_SECONDS: u32 = 300;

/// A value for `-t` or `--seconds` that a test never reaches.
pub const UNREACHABLE_LIMIT_SECONDS: u32 = 600;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Waits until `condition` holds. The `description` completes the phrase "waiting until".
#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < DEADLINE, "gave up waiting until {description}");
        thread::sleep(POLL_INTERVAL);
    }
}
