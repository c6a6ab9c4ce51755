//! Prepares a case file of any size for judging.

use std::borrow::Cow;
use std::io;

use super::form;
use crate::os::{Content, ContentWriter};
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
