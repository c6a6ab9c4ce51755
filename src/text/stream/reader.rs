//! Gives random access to a large text through one small buffer.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

/// A block of this size stays in the processor's cache while it is examined.
const BLOCK_BYTES: usize = 64 << 10;

trait ReadAndSeek: Read + Seek {}

impl<T: Read + Seek> ReadAndSeek for T {}

/// A text that is read one block at a time. Every range that is passed to it must lie within the
/// text.
pub struct Stream<'a> {
    reader: Box<dyn ReadAndSeek + 'a>,
    length: usize,
    block_bytes: usize,
    /// The bytes that were read last.
    buffer: Vec<u8>,
    /// The offset in the text of the first byte of `buffer`.
    buffer_start: usize,
}

impl<'a> Stream<'a> {
    /// Measures the text of `reader`, which must not change while the stream exists.
    pub fn new(reader: impl Read + Seek + 'a) -> io::Result<Stream<'a>> {
        Stream::with_block_size(reader, BLOCK_BYTES)
    }

    pub(super) fn with_block_size(
        mut reader: impl Read + Seek + 'a,
        block_bytes: usize,
    ) -> io::Result<Stream<'a>> {
        let length = reader.seek(SeekFrom::End(0))?;
        let length = usize::try_from(length).or(Err(io::ErrorKind::FileTooLarge))?;
        let reader = Box::new(reader);
        Ok(Stream { reader, length, block_bytes, buffer: Vec::new(), buffer_start: 0 })
    }

    /// Returns the length of the text in bytes.
    pub(super) fn len(&self) -> usize {
        self.length
    }

    /// Returns true if `predicate` holds for some part of the text. The parts overlap, so that any
    /// `pattern_length` consecutive bytes are together in one of them. Each byte is read only once.
    pub fn any_part(
        &mut self,
        pattern_length: usize,
        predicate: impl Fn(&[u8]) -> bool,
    ) -> io::Result<bool> {
        let overlap = pattern_length - 1;
        // This holds the bytes on both sides of the boundary between two blocks.
        let mut seam = Vec::new();
        let found = self.find(0..self.length, |block| {
            let (head, rest) = block.split_at(overlap.min(block.len()));
            seam.extend_from_slice(head);
            let is_found = predicate(&seam) || predicate(block);
            seam.extend_from_slice(&rest[rest.len().saturating_sub(overlap)..]);
            seam.drain(..seam.len().saturating_sub(overlap));
            is_found.then_some(0)
        })?;
        Ok(found < self.length)
    }

    /// Returns all the bytes in `range`, which must be small enough to hold in memory.
    #[inline]
    pub(super) fn get(&mut self, range: Range<usize>) -> io::Result<&[u8]> {
        if range.start < self.buffer_start || range.end > self.buffer_start + self.buffer.len() {
            self.load(range.clone())?;
        }
        Ok(&self.buffer[range.start - self.buffer_start..range.end - self.buffer_start])
    }

    /// Returns at most `max_bytes` bytes from the start of `range`.
    pub(super) fn prefix(&mut self, range: Range<usize>, max_bytes: usize) -> io::Result<&[u8]> {
        self.get(range.start..range.end.min(range.start + max_bytes))
    }

    /// Returns the part of `range` that is at most `radius` bytes away from `center`, which counts
    /// from the start of the range. A center beyond the end of the range is treated as its end.
    pub(super) fn window(
        &mut self,
        range: Range<usize>,
        center: usize,
        radius: usize,
    ) -> io::Result<Window<'_>> {
        let skipped = center.min(range.len()).saturating_sub(radius);
        let center = center - skipped;
        Ok(Window {
            bytes: self.prefix(range.start + skipped..range.end, center + radius)?,
            center,
        })
    }

    /// Returns as much of the start of `range` as one block holds. The result is empty only if
    /// `range` is.
    #[inline]
    pub(super) fn first_block(&mut self, range: Range<usize>) -> io::Result<&[u8]> {
        if range.is_empty() {
            return Ok(&[]);
        }
        if !self.is_buffered(range.start) {
            self.load(range.start..range.start + 1)?;
        }
        let rest = &self.buffer[range.start - self.buffer_start..];
        Ok(&rest[..rest.len().min(range.len())])
    }

    /// Passes the bytes in `range` to `visit`, one block at a time.
    pub(super) fn for_each_block(
        &mut self,
        mut range: Range<usize>,
        mut visit: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        while !range.is_empty() {
            let block = self.first_block(range.clone())?;
            range.start += block.len();
            visit(block)?;
        }
        Ok(())
    }

    /// Returns the offset of the first byte that `search` finds in a block of `range`, or the end
    /// of the range if it finds none.
    #[inline]
    pub(super) fn find(
        &mut self,
        mut range: Range<usize>,
        mut search: impl FnMut(&[u8]) -> Option<usize>,
    ) -> io::Result<usize> {
        while !range.is_empty() {
            let block = self.first_block(range.clone())?;
            match search(block) {
                Some(index) => return Ok(range.start + index),
                None => range.start += block.len(),
            }
        }
        Ok(range.end)
    }

    /// Searches backwards. Returns the offset that follows the last byte that `search` finds in a
    /// block of `range`, or the start of the range if it finds none.
    #[inline]
    fn find_backwards(
        &mut self,
        mut range: Range<usize>,
        search: impl Fn(&[u8]) -> Option<usize>,
    ) -> io::Result<usize> {
        while !range.is_empty() {
            let block_start = if self.is_buffered(range.end - 1) {
                self.buffer_start
            } else {
                range.end.saturating_sub(self.block_bytes)
            };
            let start = block_start.max(range.start);
            match search(self.get(start..range.end)?) {
                Some(index) => return Ok(start + index + 1),
                None => range.end = start,
            }
        }
        Ok(range.start)
    }

    /// Returns the start of `range` after the leading bytes that satisfy `predicate` are removed.
    #[inline]
    pub(super) fn skip(
        &mut self,
        range: Range<usize>,
        predicate: impl Fn(&u8) -> bool,
    ) -> io::Result<usize> {
        self.find(range, |block| block.iter().position(|byte| !predicate(byte)))
    }

    /// Returns the end of `range` after the trailing bytes that satisfy `predicate` are removed.
    #[inline]
    pub(super) fn skip_backwards(
        &mut self,
        range: Range<usize>,
        predicate: impl Fn(&u8) -> bool,
    ) -> io::Result<usize> {
        self.find_backwards(range, |block| block.iter().rposition(|byte| !predicate(byte)))
    }

    /// Returns `range` without the whitespace at its end.
    pub(super) fn trim_end(&mut self, range: Range<usize>) -> io::Result<Range<usize>> {
        Ok(range.start..self.skip_backwards(range, u8::is_ascii_whitespace)?)
    }

    /// Returns the start of the line that contains the byte at `offset`.
    pub(super) fn line_start(&mut self, offset: usize) -> io::Result<usize> {
        self.find_backwards(0..offset, |block| memchr::memrchr(b'\n', block))
    }

    /// Returns the offset of the first newline from `offset` on, or the length of the text.
    pub(super) fn line_end(&mut self, offset: usize) -> io::Result<usize> {
        self.find(offset..self.length, |block| memchr::memchr(b'\n', block))
    }

    /// Returns the number of the line that contains the byte at `offset`, starting from 1.
    pub(super) fn line_number_at(&mut self, offset: usize) -> io::Result<usize> {
        let mut number = 1;
        self.for_each_block(0..offset, |block| {
            number += memchr::memchr_iter(b'\n', block).count();
            Ok(())
        })?;
        Ok(number)
    }

    #[inline]
    fn is_buffered(&self, offset: usize) -> bool {
        offset.wrapping_sub(self.buffer_start) < self.buffer.len()
    }

    /// Fills the buffer with `range`, and with what follows it if that is less than a block.
    #[cold]
    fn load(&mut self, range: Range<usize>) -> io::Result<()> {
        let length = range.len().max(self.block_bytes).min(self.length - range.start);
        self.buffer.resize(length, 0);
        self.buffer_start = range.start;
        self.reader.seek(SeekFrom::Start(range.start as u64))?;
        self.reader.read_exact(&mut self.buffer).inspect_err(|_| self.buffer.clear())
    }
}

/// The bytes around one place in a line or a token.
pub(super) struct Window<'a> {
    pub bytes: &'a [u8],
    /// The offset of that place from the start of `bytes`.
    pub center: usize,
}
