//! Collects what a process prints, in constant memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;

use bstr::ByteSlice;

use super::content::{CHUNK_BYTES, Content, ContentWriter};
use crate::text::escape::last_bytes;

/// The number of bytes kept from the start of a long standard error, and also from its end.
const STDERR_BYTES_KEPT: usize = 16 << 10;

#[derive(Debug, Default)]
pub struct CapturedOutput {
    /// Standard output, up to about the output limit.
    pub stdout: Content<'static>,
    /// All of standard error, or only its start and its end if it was long.
    pub stderr: Vec<u8>,
}

/// For as long as the output equals a large expected output, it is only compared, and not stored.
pub struct OutputCollector {
    /// The expected output, for as long as the output is the same as its start.
    expected: Option<BufReader<File>>,
    stored: ContentWriter,
    size: u64,
    /// Whatever arrives after the output has exceeded this size is counted, but not kept.
    limit: u64,
    /// Whether CRLF becomes LF. Runtimes on Windows write CRLF for each newline, which they would
    /// not do on an online judge.
    converts_line_ends: bool,
    /// A final CR is held back, because an LF may follow.
    has_pending_return: bool,
}

impl OutputCollector {
    /// `expected` is the path of the expected output, if that is large.
    pub fn new(expected: Option<&Path>, limit: u64) -> io::Result<OutputCollector> {
        let expected = expected.map(File::open).transpose()?;
        Ok(OutputCollector {
            expected: expected.map(|file| BufReader::with_capacity(CHUNK_BYTES, file)),
            stored: ContentWriter::default(),
            size: 0,
            limit,
            converts_line_ends: cfg!(windows),
            has_pending_return: false,
        })
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let is_over_limit = self.size > self.limit;
        self.size += bytes.len() as u64;
        if is_over_limit {
            return Ok(());
        }
        if !self.converts_line_ends {
            return self.compare_or_store(bytes);
        }

        let pending: &[u8] = if self.has_pending_return { b"\r" } else { b"" };
        let mut converted = [pending, bytes].concat().replace("\r\n", "\n");
        self.has_pending_return = converted.pop_if(|byte| *byte == b'\r').is_some();
        self.compare_or_store(&converted)
    }

    /// `expected` must be the one whose path was given to `new`. If the output is the same, the two
    /// share one file.
    pub fn finish(mut self, expected: Option<&Content>) -> io::Result<Content<'static>> {
        if self.has_pending_return {
            self.compare_or_store(b"\r")?;
        }
        if let (Some(unmatched), Some(Content::File(file))) = (&mut self.expected, expected)
            && unmatched.fill_buf()?.is_empty()
        {
            return Ok(Content::File(file.clone()));
        }
        self.stop_comparing()?;
        self.stored.finish()
    }

    fn compare_or_store(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty()
            && let Some(expected) = &mut self.expected
        {
            let available = expected.fill_buf()?;
            let length = available.len().min(bytes.len());
            if length > 0 && available[..length] == bytes[..length] {
                expected.consume(length);
                bytes = &bytes[length..];
            } else {
                self.stop_comparing()?;
            }
        }
        self.stored.write_all(bytes)
    }

    /// Stores the part of the output that has matched so far, by copying it from the expected one.
    fn stop_comparing(&mut self) -> io::Result<()> {
        let Some(mut expected) = self.expected.take() else { return Ok(()) };
        let matched_bytes = expected.stream_position()?;
        expected.rewind()?;
        io::copy(&mut expected.take(matched_bytes), &mut self.stored).map(drop)
    }
}

impl Write for OutputCollector {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn append_stderr(stderr: &mut Vec<u8>, bytes: &[u8]) {
    stderr.extend_from_slice(bytes);
    if stderr.len() > 2 * STDERR_BYTES_KEPT {
        // Neither cut may split a character.
        let cut_start = stderr.len() - last_bytes(stderr, stderr.len() - STDERR_BYTES_KEPT).len();
        let cut_end = stderr.len() - last_bytes(stderr, STDERR_BYTES_KEPT).len();
        stderr.drain(cut_start..cut_end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::os::FileStamp;

    /// Collects `output` in two parts, for every way to split it.
    fn collect_each_split(expected: &[u8], output: &[u8], check: impl Fn(&Content, &Content)) {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(expected).unwrap();
        let expected = Content::of_file(file.path().into(), FileStamp::of(file.path()).unwrap());
        for split in 0..=output.len() {
            let mut collector = OutputCollector::new(expected.path(), 100).unwrap();
            collector.converts_line_ends = true;
            collector.append(&output[..split]).unwrap();
            collector.append(&output[split..]).unwrap();
            check(&expected, &collector.finish(Some(&expected)).unwrap());
        }
    }

    #[test]
    fn an_output_that_equals_the_expected_one_is_not_stored() {
        collect_each_split(b"12\n34\n", b"12\r\n34\n", |expected, collected| {
            assert_eq!(collected.path(), expected.path());
        });
    }

    #[test]
    fn any_other_output_is_kept_whole() {
        for output in ["", "12\n3", "12\n35\n", "02\n34\n", "12\n34\n5", "12\n34\n\r", "1\r\r\n"] {
            collect_each_split(b"12\n34\n", output.as_bytes(), |_, collected| {
                assert_eq!(collected.as_bytes(), Some(output.replace("\r\n", "\n").as_bytes()));
            });
        }
    }
}
