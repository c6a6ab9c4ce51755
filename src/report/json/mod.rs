//! What the JSON of every command shares.

mod run;

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Serializer, Value, json};

use super::console::Console;
use crate::snakes::hunt::Mistake;
use crate::suite::Suite;
use crate::text::{Diagnostic, escape};
pub use run::Json;

const SCHEMA: u32 = 1;

/// Writes one document: the schema, then the fields of `body`.
pub fn document(out: &mut Console, body: impl Serialize) {
    #[derive(Serialize)]
    struct Document<T> {
        schema: u32,
        #[serde(flatten)]
        body: T,
    }
    // The console keeps its errors for the end.
    let _ = write(out, &Document { schema: SCHEMA, body });
    out.line("");
}

/// An object whose one long list is written as it comes, an item to a line.
pub struct Stream {
    separator: &'static [u8],
}

impl Stream {
    /// A whole document.
    pub fn start(out: &mut dyn Write, list: &str) -> io::Result<Stream> {
        Stream::after(out, ("schema", &SCHEMA), list)
    }

    fn after(
        out: &mut dyn Write,
        first: (&str, &impl Serialize),
        list: &str,
    ) -> io::Result<Stream> {
        write!(out, "{{\"{}\":", first.0)?;
        write(out, first.1)?;
        write!(out, ",\"{list}\":[").map(|()| Stream { separator: b"\n" })
    }

    fn separate(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(std::mem::replace(&mut self.separator, b",\n"))
    }

    pub fn item(&mut self, out: &mut dyn Write, item: &impl Serialize) -> io::Result<()> {
        self.separate(out).and_then(|()| write(out, item))
    }

    /// Ends the list, and then the object with `fields`.
    fn end(out: &mut dyn Write, fields: &[(&str, Value)]) -> io::Result<()> {
        out.write_all(b"\n]")?;
        for (name, value) in fields {
            write!(out, ",\"{name}\":").and_then(|()| write(out, value))?;
        }
        out.write_all(b"}")
    }

    /// Ends a document.
    pub fn finish(
        out: &mut dyn Write,
        mut fields: Vec<(&str, Value)>,
        suite: &Suite,
    ) -> io::Result<()> {
        fields.extend([("warnings", json!(suite.warnings)), ("left_out", json!(left_out(suite)))]);
        Stream::end(out, &fields).and_then(|()| out.write_all(b"\n"))
    }
}

fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // In one piece, as each write through `dyn` has its cost.
    let mut text = Vec::with_capacity(128);
    value.serialize(&mut Serializer::with_formatter(&mut text, Inert))?;
    out.write_all(&text)
}

/// Also escapes what JSON allows but a log would act on: GitHub's `##[`, DEL and the C1 controls.
struct Inert;

impl Formatter for Inert {
    #[inline]
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if fragment.bytes().fold(true, |harmless, byte| harmless & (byte != b'#') & (byte < 0x7f)) {
            return writer.write_all(fragment.as_bytes());
        }
        fragment.char_indices().try_for_each(|(at, c)| {
            if c.is_control() || (c == '[' && fragment[..at].ends_with("##")) {
                write!(writer, "\\u{:04x}", u32::from(c))
            } else {
                write!(writer, "{c}")
            }
        })
    }
}

pub fn left_out(suite: &Suite) -> Vec<impl Serialize> {
    #[derive(Serialize)]
    struct Record<'a> {
        name: Cow<'a, str>,
        advice: &'a str,
    }
    suite
        .left_out
        .iter()
        .map(|file| Record { name: escape::json_name(&file.name), advice: &file.advice })
        .collect()
}

pub fn ids(mistakes: Option<&Mistake>) -> Vec<&'static str> {
    mistakes.iter().map(|mistake| mistake.id).collect()
}

#[derive(Serialize)]
pub struct DiagnosticRecord<'a> {
    severity: &'static str,
    code: &'static str,
    file: Cow<'a, str>,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
}

impl<'a> From<&'a Diagnostic> for DiagnosticRecord<'a> {
    fn from(diagnostic: &'a Diagnostic) -> Self {
        let Diagnostic { severity, file, .. } = diagnostic;
        let (line, column) = diagnostic.span().map(|span| (span.line, span.column)).unzip();
        DiagnosticRecord {
            severity: severity.name(),
            code: diagnostic.code.name(),
            file: escape::json_name(file),
            line,
            column,
            message: &diagnostic.message,
        }
    }
}
