//! Writes JSON output: the report of a run, and the parts that the JSON of every command shares.

mod records;
mod run;
mod writer;

pub use records::{DiagnosticRecord, left_out_records, mistake_ids};
pub use run::JsonReporter;
pub use writer::{StreamingObject, write_document};
