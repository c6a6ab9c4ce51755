//! The interface that every output format of the `run` command implements.

use std::io::Write;

use anyhow::Result;

use super::console::Console;
use crate::judge::{Event, Results};

pub trait Reporter: Send {
    /// A suite can have 100,000 cases, so a reporter should keep few outcomes in memory, or none.
    fn handle(&mut self, _out: &mut Console, _event: Event) -> Result<()> {
        Ok(())
    }

    /// Completes the report. `out` is its file, or else standard output.
    fn finish(self: Box<Self>, out: &mut dyn Write, results: &Results) -> Result<()>;
}
