//! From results to what the user sees. Nothing here decides anything.

pub mod bless;
pub mod check;
pub mod console;
mod csv;
mod failure;
mod github;
pub mod grade;
mod html;
mod human;
pub mod json;
mod junit;
mod progress;
pub mod snippet;
mod stderr;
pub mod stress;
mod summary;
mod table;

use std::io::{self, BufWriter, Seek, Write};

use anyhow::Result;
use tempfile::SpooledTempFile;

use crate::judge::{Outcome, Results, Solution, Summary};
use crate::suite::{Case, Suite, left_out};
use crate::text::escape;
use crate::text::style::{WARNING, paint};
pub use console::Console;
pub use csv::Csv;
pub use failure::Rerun;
pub use github::Github;
pub use html::Html;
pub use human::{Human, Verbosity};
pub use json::Json;
pub use junit::Junit;
pub use table::Table;

/// One form of a run's report. It is fed each outcome once and in order, and keeps few or none.
pub trait Reporter: Send {
    fn case(&mut self, _: &mut Console, _: &Solution, _: Case, _: &Outcome) -> Result<()> {
        Ok(())
    }

    /// Follows an entrant's cases.
    fn row(&mut self, _: &mut Console, _: &Summary) -> Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()>;
}

/// The names of the cases, one to a line.
pub fn list(suite: &Suite) -> Result<()> {
    let mut out = Console::for_programs();
    suite.cases().for_each(|case| out.line(escape::full_name(&case.file().name())));
    left_out::lines(&suite.left_out).into_iter().for_each(console::aside);
    out.close()
}

/// Said once, in place of advice on each of several files.
const ANOTHER_PROBLEM: &str = "no input is a valid board; if these are another problem's cases, use `run --any-problem -s FILE`";

/// Of several inputs that are no boards, so many are named.
const STRANGERS_SHOWN: usize = 3;

/// The account of what was not judged, which comes just before a report's totals.
pub fn show_left_out(out: &mut Console, suite: &Suite) {
    for (index, line) in left_out::lines(&suite.left_out).into_iter().enumerate() {
        out.line(if index == 0 { paint(WARNING, line) } else { line });
    }
}

/// For what must come last in a report but is known first. It moves to disk if it grows.
fn spool() -> BufWriter<SpooledTempFile> {
    BufWriter::new(SpooledTempFile::new(1 << 20))
}

fn unspool(spool: BufWriter<SpooledTempFile>, to: &mut impl Write) -> io::Result<()> {
    let mut file = spool.into_inner()?;
    file.rewind()?;
    io::copy(&mut file, to).map(drop)
}
