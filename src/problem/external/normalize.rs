//! Prepares a case file of any size for judging.

use std::borrow::Cow;
use std::io;

use super::form;
use crate::os::Content;
use crate::text::{Parsed, normalize_for_judging};

/// Returns the text that programs receive for `file`, and what is wrong with the file's form.
pub fn normalize(file: Content) -> io::Result<Parsed<Content>> {
    let bytes = file.into_bytes()?;
    let diagnostics = form::diagnostics(&bytes);
    let text = match bytes {
        Cow::Borrowed(bytes) => normalize_for_judging(bytes),
        Cow::Owned(bytes) => normalize_for_judging(&bytes).into_owned().into(),
    };
    Ok(Parsed { value: Content::Bytes(text), diagnostics })
}
