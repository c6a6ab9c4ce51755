//! The work of `gen`: making new cases with the problem's generator and its reference.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};

use crate::os::{self, Content};
use crate::problem::input::Input;
use crate::problem::{GeneratedInput, Problem};
use crate::spec::{InputStyle, LIMIT_CASE_COUNT};
use crate::suite::{CaseWriter, GeneratorCall};
use crate::text::escape;
use crate::workers::{ItemCost, Workers};

/// After this many duplicates in a row, the generator is assumed to have no more new inputs.
const MAX_CONSECUTIVE_DUPLICATES: usize = 1000;

/// The number of attempts is not known in advance, so the workers get one that is never reached.
const UNLIMITED_ATTEMPTS: usize = usize::MAX / 2;

const QUOTED_INPUT_CHARS: usize = 200;

#[derive(Clone, Copy)]
pub struct GenerateOptions {
    pub style: InputStyle,
    pub seed: u64,
    pub count: usize,
}

/// A generated input that has been validated, with its answer.
pub(super) struct SolvedInput<'a> {
    pub input: Box<dyn Input + 'a>,
    /// It is empty if the problem has no reference. A checker program may not need an answer.
    pub answer: Content<'static>,
}

/// Validates a generated input and computes its answer.
///
/// A failure is an error, not a verdict, because it means that a helper program is wrong.
pub(super) fn solve_generated<'a>(
    problem: &'a dyn Problem,
    text: &'a [u8],
) -> Result<SolvedInput<'a>> {
    let error_on_input = |cause: &str| {
        anyhow!("{cause}; the generated input is `{}`", escape::truncate(text, QUOTED_INPUT_CHARS))
    };
    let parsed = problem.parse_input(text.into())?;
    let Some(input) = parsed.value else {
        let rejection = parsed.diagnostics.last();
        return Err(error_on_input(rejection.map_or("", |diagnostic| &diagnostic.message)));
    };
    match input.answer() {
        Ok(answer) => Ok(SolvedInput { input, answer: answer.unwrap_or_default() }),
        Err(error) => Err(error_on_input(&error.into_diagnostic()?.message)),
    }
}

/// Writes distinct cases until there are enough or the user interrupts, and returns their number.
pub fn generate_cases(
    problem: &dyn Problem,
    options: GenerateOptions,
    writer: &mut CaseWriter,
    workers: &Workers,
    mut on_case_written: impl FnMut() + Send,
) -> Result<usize> {
    let generate = |(): &mut (), index| -> Result<_> {
        let generated = problem.generate(options.style, options.seed, index)?;
        let SolvedInput { input, answer } = solve_generated(problem, &generated.text)?;
        let fingerprint = input.fingerprint()?;
        drop(input);
        Ok((generated, answer.into_bytes()?.into_owned(), fingerprint))
    };

    let mut fingerprints = HashSet::new();
    let mut last_new_index = 0;
    let number_width = options.count.to_string().len();
    let mut write = |index, (input, answer, fingerprint): (GeneratedInput, Vec<u8>, _)| {
        if fingerprints.insert(fingerprint) {
            let stem = format!("{:0number_width$}-{}", fingerprints.len(), input.purpose);
            writer.add_case(&stem, &input.text, &answer)?;
            on_case_written();
            last_new_index = index;
        }
        let count = fingerprints.len();
        let has_new_inputs = index - last_new_index < MAX_CONSECUTIVE_DUPLICATES;
        ensure!(has_new_inputs, "the generator gives only {count} different inputs");
        Ok(count)
    };
    let consume = |index, case: Result<_>| match case.and_then(|case| write(index, case)) {
        _ if os::interrupted() => ControlFlow::Break(Ok(())),
        Ok(count) if count < options.count => ControlFlow::Continue(()),
        result => ControlFlow::Break(result.map(drop)),
    };
    workers
        .run_in_order(UNLIMITED_ATTEMPTS, ItemCost::ProgramRun, generate, consume)
        .transpose()?;
    Ok(fingerprints.len())
}

/// Writes the limit cases of `validator` that the directory lacks, and returns their number.
pub fn save_limit_cases(
    problem: &dyn Problem,
    validator: &Path,
    writer: &mut CaseWriter,
) -> Result<usize> {
    let mut written = 0;
    for number in 1..=LIMIT_CASE_COUNT {
        let call = GeneratorCall { generator: validator, seed: NonZeroU32::new(number) };
        let text = match problem.run_generator(call) {
            Ok(Some(text)) => text.into_bytes()?,
            Ok(None) => continue,
            Err(_) if os::interrupted() => break,
            Err(error) => bail!(error.into_diagnostic()?.message),
        };
        let answer = solve_generated(problem, &text)?.answer.into_bytes()?;
        if writer.find_identical_case(&text, &answer).is_none() {
            writer.add_case(&format!("limit-{number}"), &text, &answer)?;
            written += 1;
        }
    }
    Ok(written)
}
