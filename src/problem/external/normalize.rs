//! Prepares a case file of any size for judging.

use std::borrow::Cow;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::form;
use crate::os::{CHUNK_BYTES, Content, ContentWriter};
use crate::text::{Parsed, normalize_for_judging};

/// Returns the text that programs receive for `file`, and what is wrong with the file's form.
pub fn normalize(file: Content) -> io::Result<Parsed<Content>> {
    let Content::Bytes(bytes) = file else {
        let Parsed { value: changed, diagnostics } =
            form::prepare_stream(file.open()?, || Ok(ContentWriter::default()))?;
        let text = changed.map(ContentWriter::finish).transpose()?;
        return Ok(Parsed { value: text.unwrap_or(file), diagnostics });
    };
    let diagnostics = form::diagnostics(&bytes);
    let text = match bytes {
        Cow::Borrowed(bytes) => normalize_for_judging(bytes),
        Cow::Owned(bytes) => normalize_for_judging(&bytes).into_owned().into(),
    };
    Ok(Parsed { value: Content::Bytes(text), diagnostics })
}

/// Supplies the final newline that editors leave out, and that a program which reads lines needs.
/// An empty input stays as it is, and so does one that starts like binary data.
pub fn with_final_newline(text: Content) -> io::Result<Content> {
    let mut last_byte = [b'\n'];
    if text.size() > 0 {
        let mut reader = text.open()?;
        reader.seek(SeekFrom::End(-1))?;
        reader.read_exact(&mut last_byte)?;
    }
    if last_byte == [b'\n'] || memchr::memchr2(0, 0xff, &text.prefix(CHUNK_BYTES)).is_some() {
        return Ok(text);
    }
    let mut writer = ContentWriter::default();
    text.write_to(&mut writer)?;
    writer.write_all(b"\n")?;
    writer.finish()
}
