//! Clean copies of a suite's cases, for another judge.

use anyhow::{Result, ensure};

use super::load::{Policy, Readers, load};
use crate::os;
use crate::problem::Problem;
use crate::suite::Suite;
use crate::suite::export::Export;
use crate::workers::Workers;

/// Writes a suite in which `check` found no error, and says how many cases that made. After an
/// interrupt, nothing is left of it.
pub fn suite(
    problem: &Problem,
    (suite, root): (&Suite, &[u8]),
    (mut export, extension): (Export, &str),
    workers: &Workers,
) -> Result<usize> {
    let work = |readers: &mut Readers, index| {
        let loaded = load(problem, suite.case(index), readers, Policy::Lenient)?;
        let sound = loaded.input.zip(loaded.expected).filter(|_| loaded.dispute.is_none());
        let copies =
            sound.map(|(input, expected)| input.clean_copies(&expected)).unwrap_or_default();
        ensure!(
            !copies.is_empty(),
            "{} changed meanwhile",
            suite.case(index).file().display_name()
        );
        Ok(copies)
    };
    let mut written = 0;
    workers.run_until_interrupted(suite.len(), problem.cost(suite), work, |index, copies| {
        let stem = suite.export_stem(suite.case(index), root);
        for (number, [input, output]) in (1..).zip(&copies) {
            let stem = if copies.len() > 1 { format!("{stem}-{number}") } else { stem.clone() };
            export.add(&stem, [("in", input), (extension, output)])?;
            written += 1;
        }
        Ok(())
    })?;
    if os::interrupted() { Ok(0) } else { export.finish().map(|()| written) }
}
