//! Stores what a process printed, and discards the parts that are too long to be useful.

/// The number of bytes kept from the start of a long standard error, and also from its end.
const STDERR_BYTES_KEPT: usize = 16 << 10;

/// The number of bytes kept from the start of a standard output that exceeds the output limit.
const OVERSIZED_STDOUT_BYTES_KEPT: usize = 64 << 10;

/// The standard output and standard error of a process.
#[derive(Debug, Default)]
pub struct CapturedOutput {
    /// All of standard output, or only its start if it exceeded the output limit.
    pub stdout: Vec<u8>,
    /// All of standard error, or only its start and its end if it was long.
    pub stderr: Vec<u8>,
}

impl CapturedOutput {
    /// Returns the number of bytes of standard output that are stored.
    pub(super) fn stdout_size(&self) -> u64 {
        self.stdout.len() as u64
    }

    /// Discards all but the start of standard output if it is longer than `limit` bytes.
    pub(super) fn truncate_stdout_if_over(&mut self, limit: u64) {
        if self.stdout_size() > limit {
            self.stdout.truncate(OVERSIZED_STDOUT_BYTES_KEPT);
        }
    }

    /// Appends `bytes` to standard error, and removes its middle if it has become too long.
    pub(super) fn append_stderr(&mut self, bytes: &[u8]) {
        self.stderr.extend_from_slice(bytes);
        if self.stderr.len() > 2 * STDERR_BYTES_KEPT {
            let cut_start = character_start(&self.stderr, STDERR_BYTES_KEPT);
            let cut_end = character_start(&self.stderr, self.stderr.len() - STDERR_BYTES_KEPT);
            self.stderr.drain(cut_start..cut_end);
        }
    }
}

/// Returns the index at which the UTF-8 character that contains `bytes[index]` starts, or `index`
/// itself if the bytes there are not UTF-8. `index` must be at least 3.
fn character_start(bytes: &[u8], index: usize) -> usize {
    const MAX_CONTINUATION_BYTES: usize = 3;

    let is_continuation = |byte: u8| byte & 0b1100_0000 == 0b1000_0000;
    (index - MAX_CONTINUATION_BYTES..=index)
        .rfind(|&candidate| !is_continuation(bytes[candidate]))
        .unwrap_or(index)
}
