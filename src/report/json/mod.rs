//! Writes JSON documents, and the parts that the JSON of several commands shares.
//!
//! The field names are part of the public output format, so they must not change.

pub(super) mod run;

use std::borrow::Cow;
use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Serializer, Value, json};

use super::spool::{Spool, copy_spool, new_spool};
use crate::judge::Ending;
use crate::suite::Suite;
use crate::suite::left_out::LeftOutFile;
use crate::text::{Diagnostic, escape};

const SCHEMA_VERSION: u32 = 1;

/// The record of a passing case usually fits in a buffer of this size.
const VALUE_BUFFER_CAPACITY: usize = 128;

#[derive(Serialize)]
struct Document<'a, T> {
    schema: u32,
    status: &'a str,
    error: Option<&'a str>,
    #[serde(flatten)]
    body: T,
}

/// Writes a complete document on one line. Closing the console reports any write error.
pub fn write_document(out: &mut impl Write, body: impl Serialize, ending: &Ending) {
    let (status, error) = (ending.status(), ending.error());
    let _ = write_value(out, &Document { schema: SCHEMA_VERSION, status, error, body });
    let _ = out.write_all(b"\n");
}

/// A document with one long array, whose items are written as they arrive, one per line. They wait
/// in a spool until the document is complete, so that an error never leaves half of one.
///
/// ```text
/// {"schema":1,"cases":[
/// {"name":"1.in",…},
/// {"name":"2.in",…}
/// ],"summary":{…}}
/// ```
pub(super) struct StreamingDocument {
    array_name: &'static str,
    items: Spool,
    /// Whether the innermost open array has an item.
    has_item: bool,
}

impl StreamingDocument {
    pub fn new(array_name: &'static str) -> StreamingDocument {
        StreamingDocument { array_name, items: new_spool(), has_item: false }
    }

    pub fn push(&mut self, item: &impl Serialize) -> io::Result<()> {
        self.start_item()?;
        write_value(&mut self.items, item)
    }

    fn start_item(&mut self) -> io::Result<()> {
        let has_item = std::mem::replace(&mut self.has_item, true);
        self.items.write_all(if has_item { b",\n" } else { b"\n" })
    }

    /// Starts an item that has a name and an array of its own, into which the next items go.
    fn open_item(&mut self, name: &str, array_name: &str) -> io::Result<()> {
        self.start_item()?;
        self.has_item = false;
        self.items.write_all(b"{\"name\":")?;
        write_value(&mut self.items, &name)?;
        write!(self.items, ",\"{array_name}\":[")
    }

    /// Closes the innermost array, and then its object after these further fields.
    fn close_item(&mut self, fields: &[(&str, Value)]) -> io::Result<()> {
        self.has_item = true;
        self.items.write_all(b"\n]")?;
        for (name, value) in fields {
            write!(self.items, ",\"{name}\":")?;
            write_value(&mut self.items, value)?;
        }
        self.items.write_all(b"}")
    }

    pub fn finish(
        mut self,
        out: &mut dyn Write,
        mut fields: Vec<(&str, Value)>,
        suites: &[&Suite],
        ending: &Ending,
    ) -> Result<()> {
        let warnings = suites.iter().flat_map(|suite| suite.warnings.clone());
        fields.extend([
            ("warnings", warnings.collect()),
            (
                "left_out",
                suites.iter().flat_map(|suite| left_out_records(&suite.left_out)).collect(),
            ),
            ("status", json!(ending.status())),
            ("error", json!(ending.error())),
        ]);
        self.close_item(&fields)?;
        self.items.flush()?;
        write!(out, "{{\"schema\":{SCHEMA_VERSION},\"{}\":[", self.array_name)?;
        copy_spool(self.items, out)?;
        Ok(out.write_all(b"\n")?)
    }
}

/// `line` and `column` are `null` if the diagnostic is about a whole file.
#[derive(Serialize)]
pub(super) struct DiagnosticRecord<'a> {
    severity: &'static str,
    code: &'static str,
    file: Cow<'a, str>,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
}

impl<'a> From<&'a Diagnostic> for DiagnosticRecord<'a> {
    fn from(diagnostic: &'a Diagnostic) -> Self {
        let span = diagnostic.span();
        DiagnosticRecord {
            severity: diagnostic.severity.name(),
            code: diagnostic.code.name(),
            file: escape::json_name(&diagnostic.file),
            line: span.map(|span| span.line),
            column: span.map(|span| span.column),
            message: &diagnostic.message,
        }
    }
}

pub fn left_out_records(files: &[LeftOutFile]) -> Vec<Value> {
    let to_record = |LeftOutFile { name, advice, is_failure, .. }: &LeftOutFile| json!({ "name": escape::json_name(name), "advice": advice, "fails": is_failure });
    files.iter().map(to_record).collect()
}

/// Writes `value` as compact JSON that is safe to print in a terminal or a CI log.
fn write_value(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // The serializer makes many tiny writes, which would be slow through `dyn Write`.
    let mut buffer = Vec::with_capacity(VALUE_BUFFER_CAPACITY);
    value.serialize(&mut Serializer::with_formatter(&mut buffer, LogSafeFormatter))?;
    out.write_all(&buffer)
}

/// A formatter that also escapes text which JSON allows but a terminal or a CI log would act on:
/// DEL, the C1 control characters, and `##[`, which starts a GitHub Actions command.
struct LogSafeFormatter;

impl Formatter for LogSafeFormatter {
    #[inline]
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        const DEL: u8 = 0x7f;
        // This runs for every string. It avoids early exits so that the compiler can vectorise it.
        let is_plain_ascii =
            fragment.bytes().fold(true, |is_plain, byte| is_plain & (byte != b'#') & (byte < DEL));
        if is_plain_ascii {
            return writer.write_all(fragment.as_bytes());
        }

        for (offset, c) in fragment.char_indices() {
            let starts_command = c == '[' && fragment[..offset].ends_with("##");
            if c.is_control() || starts_command {
                write!(writer, "\\u{:04x}", u32::from(c))?;
            } else {
                write!(writer, "{c}")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_a_log_would_act_on_is_escaped_without_changing_its_value() {
        let text = "##[error] #[ok] \u{7f} \u{9b} 뱀";
        let mut json = Vec::new();
        write_value(&mut json, &text).unwrap();

        let json = String::from_utf8(json).unwrap();
        assert_eq!(json, r###""##\u005berror] #[ok] \u007f \u009b 뱀""###);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
