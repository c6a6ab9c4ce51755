//! The work of `export`: writing clean copies of a suite's cases for another judge.

use anyhow::{Result, bail};

use super::load::{self, Readers};
use crate::os;
use crate::problem::Problem;
use crate::spec::Strictness;
use crate::suite::Suite;
use crate::suite::export::Export;
use crate::workers::Workers;

/// Copies a suite in which `check` has found no error, and returns the number of cases written.
///
/// The names of the copies are relative to the directory `root`. If the user interrupts, the
/// destination is left without any of them.
pub fn export_suite(
    problem: &dyn Problem,
    suite: &Suite,
    workers: &Workers,
    mut destination: Export,
    root: &[u8],
) -> Result<usize> {
    let copy_case = |readers: &mut Readers, index| {
        let case = suite.case(index);
        let loaded = load::load(problem, case, readers, Strictness::Lenient)?;
        match (loaded.input, loaded.expected, loaded.disagreement) {
            (Some(input), Some(expected), None) => Ok(input.clean_copies(&expected)),
            _ => bail!("{} changed during the export", case.file().display_name()),
        }
    };

    let mut written = 0;
    let cost = load::cost(problem, suite);
    workers.run_until_interrupted(suite.len(), cost, copy_case, |index, copies| {
        let stem = suite.export_stem(suite.case(index), root);
        for (number, copy) in (1..).zip(&copies) {
            let stem = if copies.len() > 1 { format!("{stem}-{number}") } else { stem.clone() };
            destination.add_case(&stem, &copy.input, &copy.expected)?;
            written += 1;
        }
        Ok(())
    })?;

    if os::interrupted() {
        return Ok(0);
    }
    destination.finish()?;
    Ok(written)
}
