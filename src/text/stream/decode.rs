//! Decodes a stream, and normalises it for judging.

use std::io::{self, Read, Seek, Write};

use bstr::ByteSlice;
use encoding_rs::{DecoderResult, UTF_8};

use super::reader::Stream;
use crate::text::decode::{Encoding, UTF8_BOM, with_lf_for_crlf};

/// The size of the buffer that receives decoded text.
const DECODED_BYTES: usize = 64 << 10;

/// The counterpart of [`decode`](crate::text::decode()). It passes the text to `visit` in pieces,
/// and stops at the first invalid byte.
pub fn decode_stream(
    file: &mut Stream,
    mut visit: impl FnMut(&str) -> io::Result<()>,
) -> io::Result<Encoding> {
    let encoding = declared_encoding(file)?;
    // This decoder changes to UTF-16 if it finds that byte-order mark.
    let mut decoder = UTF_8.new_decoder();
    let mut text = String::with_capacity(DECODED_BYTES);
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

/// The counterpart of [`normalize_for_judging`](crate::text::normalize_for_judging).
///
/// If the file needs no change, it returns `None` and does not call `create_writer`. Otherwise it
/// returns the writer, which has received the normalised bytes and has been flushed.
pub fn normalize_stream_for_judging<W: Write>(
    file: impl Read + Seek,
    create_writer: impl FnOnce() -> io::Result<W>,
) -> io::Result<Option<W>> {
    normalize(&mut Stream::new(file)?, create_writer)
}

pub(super) fn normalize<W: Write>(
    file: &mut Stream,
    create_writer: impl FnOnce() -> io::Result<W>,
) -> io::Result<Option<W>> {
    let encoding = declared_encoding(file)?;
    if encoding == Encoding::Utf16 {
        if !is_utf16_text(file)? {
            return Ok(None);
        }
        let mut writer = LfWriter::new(create_writer()?);
        decode_stream(file, |text| writer.write(text.as_bytes()))?;
        return writer.finish().map(Some);
    }

    let bom_length = if encoding == Encoding::Utf8WithBom { UTF8_BOM.len() } else { 0 };
    let text = bom_length..file.len();
    if file.any_part(2, has_crlf)? && !is_binary(file)? {
        let mut writer = LfWriter::new(create_writer()?);
        file.for_each_block(text, |block| writer.write(block))?;
        writer.finish().map(Some)
    } else if bom_length > 0 {
        let mut writer = create_writer()?;
        file.for_each_block(text, |block| writer.write_all(block))?;
        writer.flush()?;
        Ok(Some(writer))
    } else {
        Ok(None)
    }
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

/// Returns true if the file has a NUL and is not valid UTF-8.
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
    fn new(writer: W) -> LfWriter<W> {
        LfWriter { writer, pending_crs: 0 }
    }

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

    fn finish(mut self) -> io::Result<W> {
        self.write_pending_crs()?;
        self.writer.flush()?;
        Ok(self.writer)
    }
}
