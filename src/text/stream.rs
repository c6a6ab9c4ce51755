//! Searches and decodes a text that may be too large to hold in memory. The memory that this needs
//! is constant, however long a line or a token is.

use std::borrow::Cow;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use bstr::ByteSlice;
use encoding_rs::{DecoderResult, UTF_8};

use super::decode::{Encoding, UTF8_BOM, with_lf_for_crlf};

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
    buffer: Vec<u8>,
    buffer_start: usize,
}

impl<'a> Stream<'a> {
    /// Reads from offset 0. The text must not change while the stream exists.
    pub fn new(mut reader: impl Read + Seek + 'a) -> io::Result<Stream<'a>> {
        let length = reader.seek(SeekFrom::End(0))?;
        let length = usize::try_from(length).or(Err(io::ErrorKind::FileTooLarge))?;
        let reader = Box::new(reader);
        Ok(Stream { reader, length, block_bytes: BLOCK_BYTES, buffer: Vec::new(), buffer_start: 0 })
    }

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

    /// The range must be small enough to hold in memory.
    #[inline]
    pub(super) fn get(&mut self, range: Range<usize>) -> io::Result<&[u8]> {
        if range.start < self.buffer_start || range.end > self.buffer_start + self.buffer.len() {
            self.load(range.clone())?;
        }
        Ok(&self.buffer[range.start - self.buffer_start..range.end - self.buffer_start])
    }

    pub(super) fn prefix(&mut self, range: Range<usize>, max_bytes: usize) -> io::Result<&[u8]> {
        self.get(range.start..range.end.min(range.start + max_bytes))
    }

    /// The part of `range` that is at most `radius` bytes away from `center`, and the position of
    /// `center` in that part. It counts from the start of the range, and may be beyond its end.
    pub(super) fn window(
        &mut self,
        range: Range<usize>,
        center: usize,
        radius: usize,
    ) -> io::Result<(&[u8], usize)> {
        let skipped = center.min(range.len()).saturating_sub(radius);
        let center = center - skipped;
        Ok((self.prefix(range.start + skipped..range.end, center + radius)?, center))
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

    pub(super) fn trim_end(&mut self, range: Range<usize>) -> io::Result<Range<usize>> {
        Ok(range.start..self.skip_backwards(range, u8::is_ascii_whitespace)?)
    }

    pub(super) fn line_start(&mut self, offset: usize) -> io::Result<usize> {
        self.find_backwards(0..offset, |block| memchr::memrchr(b'\n', block))
    }

    /// The offset of the next newline, or the length of the text.
    pub(super) fn line_end(&mut self, offset: usize) -> io::Result<usize> {
        self.find(offset..self.length, |block| memchr::memchr(b'\n', block))
    }

    /// Lines are counted from 1.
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

/// The counterpart of [`decode`](crate::text::decode()). It passes the text to `visit` in pieces,
/// and stops at the first invalid byte.
pub fn decode_stream(
    file: &mut Stream,
    mut visit: impl FnMut(&str) -> io::Result<()>,
) -> io::Result<Encoding> {
    let encoding = declared_encoding(file)?;
    // This decoder changes to UTF-16 if it finds that byte-order mark.
    let mut decoder = UTF_8.new_decoder();
    let mut text = String::with_capacity(BLOCK_BYTES);
    let mut rest = 0..file.len();
    loop {
        let block = file.first_block(rest.clone())?;
        let (result, bytes_read) =
            decoder.decode_to_string_without_replacement(block, &mut text, rest.is_empty());
        visit(&text)?;
        text.clear();
        match result {
            DecoderResult::Malformed(..) => return Ok(Encoding::Unknown),
            DecoderResult::InputEmpty if rest.is_empty() => return Ok(encoding),
            DecoderResult::InputEmpty | DecoderResult::OutputFull => rest.start += bytes_read,
        }
    }
}

/// Returns the encoding that a file has if all its bytes are valid.
fn declared_encoding(file: &mut Stream) -> io::Result<Encoding> {
    Ok(match encoding_rs::Encoding::for_bom(file.prefix(0..file.len(), UTF8_BOM.len())?) {
        None => Encoding::Utf8,
        Some((codec, _)) if codec == UTF_8 => Encoding::Utf8WithBom,
        Some(_) => Encoding::Utf16,
    })
}

/// Prepares a case file of any problem for judging. It removes a byte-order mark, converts UTF-16
/// to UTF-8, and replaces CRLF with LF. All other bytes are kept, even if they are not valid text,
/// and a binary file is not changed at all.
pub fn normalize_for_judging(bytes: &[u8]) -> Cow<'_, [u8]> {
    if encoding_rs::Encoding::for_bom(bytes).is_none() && !has_crlf(bytes) {
        return bytes.into();
    }
    let changed = normalize_stream_for_judging(Cursor::new(bytes), || Ok(Vec::new()));
    changed.expect("nothing in memory fails to be read or written").map_or(bytes.into(), Cow::Owned)
}

/// Works like [`normalize_for_judging`], but creates and returns a writer only if the file changes.
pub fn normalize_stream_for_judging<W: Write>(
    file: impl Read + Seek,
    create_writer: impl FnOnce() -> io::Result<W>,
) -> io::Result<Option<W>> {
    normalize(&mut Stream::new(file)?, create_writer)
}

fn normalize<W: Write>(
    file: &mut Stream,
    create_writer: impl FnOnce() -> io::Result<W>,
) -> io::Result<Option<W>> {
    let encoding = declared_encoding(file)?;
    let is_converted = match encoding {
        Encoding::Utf16 => is_utf16_text(file)?,
        _ => file.any_part(2, has_crlf)? && !is_binary(file)?,
    };
    let bom_length = if encoding == Encoding::Utf8WithBom { UTF8_BOM.len() } else { 0 };
    if !is_converted && bom_length == 0 {
        return Ok(None);
    }

    let mut output = LfWriter { writer: create_writer()?, pending_crs: 0 };
    let text = bom_length..file.len();
    if encoding == Encoding::Utf16 {
        decode_stream(file, |piece| output.write(piece.as_bytes()))?;
    } else if is_converted {
        file.for_each_block(text, |block| output.write(block))?;
    } else {
        file.for_each_block(text, |block| output.writer.write_all(block))?;
    }
    output.write_pending_crs()?;
    output.writer.flush()?;
    Ok(Some(output.writer))
}

fn has_crlf(bytes: &[u8]) -> bool {
    // Most files have no CR, and searching for one byte is the fastest.
    bytes.find_byte(b'\r').is_some_and(|start| bytes[start..].contains_str("\r\n"))
}

/// Returns false for UTF-32 and binary data that start with the same two bytes as UTF-16.
fn is_utf16_text(file: &mut Stream) -> io::Result<bool> {
    let mut has_nul = false;
    let encoding = decode_stream(file, |text| {
        has_nul |= text.contains('\0');
        Ok(())
    })?;
    Ok(encoding == Encoding::Utf16 && !has_nul)
}

/// The bytes of CR and LF may mean something else in such a file. In the legacy encodings that
/// extend ASCII, such as CP949 and GBK, they never do, and no byte is NUL.
fn is_binary(file: &mut Stream) -> io::Result<bool> {
    Ok(file.any_part(1, |part| part.find_byte(0).is_some())?
        && decode_stream(file, |_| Ok(()))? == Encoding::Unknown)
}

/// Replaces CRLF with LF in what is written through it.
struct LfWriter<W> {
    writer: W,
    /// The number of CRs at the end of the bytes so far, which are dropped if an LF follows.
    pending_crs: usize,
}

impl<W: Write> LfWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let end = bytes.rfind_not_byteset("\r").map_or(0, |last| last + 1);
        let text = with_lf_for_crlf(&bytes[..end]);
        match text.first() {
            Some(b'\n') => self.pending_crs = 0,
            Some(_) => self.write_pending_crs()?,
            None => {}
        }
        self.pending_crs += bytes.len() - end;
        self.writer.write_all(&text)
    }

    fn write_pending_crs(&mut self) -> io::Result<()> {
        let count = std::mem::take(&mut self.pending_crs);
        io::copy(&mut io::repeat(b'\r').take(count as u64), &mut self.writer).map(drop)
    }
}

#[cfg(test)]
pub mod tests;
