//! The work of `export`: writing clean copies of a suite's cases for another judge.

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::load::{self, Readers};
use crate::os;
use crate::problem::Problem;
use crate::spec::Strictness;
use crate::suite::Suite;
use crate::suite::export::Export;
use crate::workers::Workers;

#[derive(Default)]
pub struct ExportTotals {
    pub cases: usize,
    /// The number of copies that are not UTF-8, because the encoding of the original is unknown.
    pub unconverted_files: usize,
}

/// Copies a suite in which `check` has found no error.
///
/// The names of the copies are relative to the directory `root`. If the user interrupts, the
/// destination is left without any of them.
pub fn export_suite(
    problem: &dyn Problem,
    suite: &Suite,
    workers: &Workers,
    mut destination: Export,
    root: &[u8],
) -> Result<ExportTotals> {
    let copy_case = |readers: &mut Readers, index| {
        let case = suite.case(index);
        let loaded = load::load(problem, case, readers, Strictness::Lenient)?;
        match (loaded.input, loaded.expected, loaded.disagreement) {
            (Some(input), Some(expected), None) => Ok(input.clean_copies(&expected)?),
            _ => bail!("{} changed during the export", case.file().display_name()),
        }
    };

    let mut totals = ExportTotals::default();
    let cost = load::cost(problem, suite);
    workers.run_until_interrupted(suite.len(), cost, copy_case, |index, copies| {
        let stem = suite.case(index).export_stem(root);
        for (number, copy) in (1..).zip(&copies) {
            let stem = if copies.len() > 1 { format!("{stem}-{number}") } else { stem.clone() };
            destination.add_case(&stem, &copy.input, &copy.expected)?;
            totals.cases += 1;
            totals.unconverted_files +=
                [&copy.input, &copy.expected].iter().filter(|file| !file.is_utf8()).count();
        }
        Ok(())
    })?;

    if os::interrupted() {
        return Ok(ExportTotals::default());
    }
    destination.finish()?;
    Ok(totals)
}
