//! Writes JSON documents, either all at once or one array item at a time.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Serializer, Value, json};

use super::records::left_out_records;
use crate::judge::Ending;
use crate::report::console::Console;
use crate::suite::left_out::LeftOutFile;

/// The value of the `schema` field, which is the first field of every document.
const SCHEMA_VERSION: u32 = 1;

/// The initial size of the buffer for one value. The record of a passing case usually fits in it.
const VALUE_BUFFER_CAPACITY: usize = 128;

/// Writes a complete document on one line: `schema`, the ending, and then the fields of `body`.
pub fn write_document(out: &mut Console, body: impl Serialize, ending: &Ending) {
    // `Console::close` reports any write error.
    let _ = write_document_to(out, body, ending);
}

pub(super) fn write_document_to(
    out: &mut dyn Write,
    body: impl Serialize,
    ending: &Ending,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a, T> {
        schema: u32,
        status: &'a str,
        error: Option<&'a str>,
        #[serde(flatten)]
        body: T,
    }
    let (status, error) = (ending.status(), ending.error());
    write_value(out, &Document { schema: SCHEMA_VERSION, status, error, body })?;
    out.write_all(b"\n")
}

/// A JSON object with one long array, whose items are written as they arrive, one per line.
///
/// The object has one field before the array and any number after it:
///
/// ```text
/// {"schema":1,"cases":[
/// {"name":"1.in",…},
/// {"name":"2.in",…}
/// ],"summary":{…}}
/// ```
pub struct StreamingObject {
    /// What to write before the next item. It has no comma before the first item.
    separator: &'static [u8],
}

impl StreamingObject {
    /// Starts a top-level object with the `schema` field, and opens its array.
    pub fn start_document(out: &mut dyn Write, array_name: &str) -> io::Result<StreamingObject> {
        StreamingObject::start(out, "schema", &SCHEMA_VERSION, array_name)
    }

    /// Starts an object with the given first field, and opens its array. Field names are written
    /// without escaping.
    pub(super) fn start(
        out: &mut dyn Write,
        field_name: &str,
        field_value: &impl Serialize,
        array_name: &str,
    ) -> io::Result<StreamingObject> {
        write!(out, "{{\"{field_name}\":")?;
        write_value(out, field_value)?;
        write!(out, ",\"{array_name}\":[")?;
        Ok(StreamingObject { separator: b"\n" })
    }

    /// Writes the separator before an item that the caller then writes itself.
    pub(super) fn start_item(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let separator = std::mem::replace(&mut self.separator, b",\n");
        out.write_all(separator)
    }

    /// Appends an item to the array.
    pub fn write_item(&mut self, out: &mut dyn Write, item: &impl Serialize) -> io::Result<()> {
        self.start_item(out)?;
        write_value(out, item)
    }

    /// Closes the array of the innermost open object, writes `fields` and closes that object.
    pub(super) fn end(out: &mut dyn Write, fields: &[(&str, Value)]) -> io::Result<()> {
        out.write_all(b"\n]")?;
        for (name, value) in fields {
            write!(out, ",\"{name}\":")?;
            write_value(out, value)?;
        }
        out.write_all(b"}")
    }

    /// Ends a top-level object with `fields`, followed by `warnings`, `left_out` and the ending.
    pub fn end_document(
        out: &mut dyn Write,
        mut fields: Vec<(&str, Value)>,
        warnings: &[String],
        left_out: &[LeftOutFile],
        ending: &Ending,
    ) -> io::Result<()> {
        fields.push(("warnings", json!(warnings)));
        fields.push(("left_out", json!(left_out_records(left_out))));
        fields.extend([("status", json!(ending.status())), ("error", json!(ending.error()))]);
        StreamingObject::end(out, &fields)?;
        out.write_all(b"\n")
    }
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
