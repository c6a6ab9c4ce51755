//! Turns the cases of a problem directory into the first inputs that `stress` tries.

use anyhow::{Result, bail};

use super::search::Candidate;
use crate::judge::case::attached_files;
use crate::judge::load::{Readers, load};
use crate::problem::Problem;
use crate::spec::Strictness;
use crate::suite::Case;
use crate::text::{Code, Severity};

/// Loads a case. Returns `None` if it is no use as a counterexample: it has no expected output, it
/// breaks a rule of the problem, or a solution needs further files to run on it.
///
/// Any other fault in the case is an error, because a search must not rest on a broken case.
pub(super) fn load_candidate(problem: &dyn Problem, case: Case) -> Result<Option<Candidate>> {
    let mut readers = Readers::default();
    let loaded = load(problem, case, &mut readers, Strictness::Lenient)?;
    if loaded.breaks_a_rule() || attached_files(case).is_some() {
        return Ok(None);
    }
    let mut errors = loaded.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    if let Some(error) = errors.find(|error| error.code != Code::MissingOutput) {
        bail!("the case {} cannot be used: {}", case.file().display_name(), error.message);
    }

    let expected = loaded.expected.or(loaded.answer);
    Ok(match (loaded.input, expected) {
        (Some(input), Some(expected)) => {
            let seed = case.file().generator_call().and_then(|call| call.seed);
            let generator_seed = seed.map(|seed| seed.get().into());
            Some(Candidate {
                text: input.text().into_bytes()?.into_owned(),
                expected: Some(expected.into_bytes()?.into_owned()),
                generator_seed,
            })
        }
        _ => None,
    })
}
