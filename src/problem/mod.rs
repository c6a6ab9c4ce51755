//! The interface between the judge and a problem.
//!
//! The judge knows a problem only through the [`Problem`] trait. There are two implementations:
//! the game, in `snakes/`, and [`external::ExternalProblem`], which gets its behaviour from helper
//! programs.

pub mod diagnosis;
pub mod external;
pub mod input;
pub mod shrink;

use anyhow::{Result, anyhow};

use crate::os::Content;
use crate::spec::InputStyle;
use crate::suite::{GeneratorCall, SizeLimit};
use crate::text::{Diagnostic, Parsed};
use diagnosis::Diagnosis;
use input::{HelperError, Input};

pub trait Problem: Send + Sync {
    fn properties(&self) -> &'static Properties;

    /// Returns the number of helper programs. Each is built when it is first needed.
    fn helper_count(&self) -> usize {
        0
    }

    /// Builds the helper program with this index, or waits for the thread that is building it.
    /// After an error, nothing can be judged on this problem.
    fn build_helper(&self, _index: usize) -> Result<()> {
        Ok(())
    }

    /// Parses and validates an input file.
    ///
    /// The value is `None` if no solution can be judged on the file, and then a diagnostic says
    /// why. An error means that the run was interrupted or that the machine failed.
    fn parse_input<'a>(&'a self, file: Content<'a>) -> Result<Parsed<Option<Box<dyn Input + 'a>>>>;

    /// Asks the validator programs about a file whose line endings have not been repaired.
    fn rejection_as_stored(&self, _file: Content) -> Result<Option<Diagnostic>> {
        Ok(None)
    }

    /// Parses an expected output file into the text that a correct solution would print.
    ///
    /// The value is `None` if the file counts as missing, for example because it is blank.
    fn parse_expected<'a>(
        &self,
        file: Content<'a>,
        input: Option<&dyn Input>,
    ) -> Result<Parsed<Option<Content<'a>>>>;

    /// Rewrites the two files of a case in clean form, without changing their meaning.
    fn fix(&self, input: Option<&[u8]>, expected: Option<&[u8]>) -> FixedFiles;

    /// Generates the input at position `index` of the sequence for `seed`.
    ///
    /// The result depends only on the arguments, so the number of workers does not change it.
    fn generate(&self, style: InputStyle, seed: u64, index: usize) -> Result<GeneratedInput>;

    /// Runs one of the problem's generator programs, and returns the input that it prints. There
    /// is none for a limit case that is dropped.
    fn run_generator(&self, _call: GeneratorCall) -> Result<Option<Content<'static>>, HelperError> {
        Err(anyhow!("this problem has no generator programs").into())
    }

    fn shrinker(&self) -> Option<&dyn Shrinker> {
        None
    }

    /// Returns true if validator programs check every input. Their answers let [`shrink`] make an
    /// input smaller without knowing its format.
    fn has_validator(&self) -> bool {
        false
    }

    fn has_reference(&self) -> bool {
        true
    }

    /// Returns true if solutions talk to an interactor. A case then needs no expected output.
    fn is_interactive(&self) -> bool {
        false
    }

    /// Starts the diagnosis of one solution, if the problem has a list of known mistakes.
    fn start_diagnosis(&self) -> Option<Box<dyn Diagnosis>> {
        None
    }
}

/// The fixed facts about a problem, including the words that messages use for it.
pub struct Properties {
    /// The size of the largest case file that is read.
    pub size_limit: SizeLimit,
    /// Whether loading a case costs no more than two small reads. Such cases are handed to the
    /// workers in batches.
    pub has_cheap_cases: bool,
    /// What one input is called, such as "board".
    pub input_noun: &'static str,
    /// The start of the message about a duplicate input. The name of the earlier case follows it.
    pub duplicate_message: &'static str,
    /// The advice to give when the inputs seem to belong to a different problem. It is `None` for
    /// a problem that cannot recognise its own inputs.
    pub wrong_problem_hint: Option<&'static str>,
    /// Draws an input, if the problem has pictures. For an input that asks for several answers, it
    /// draws the part that the answer at `answer_index` belongs to.
    pub draw: fn(input: &[u8], answer_index: usize) -> Option<Picture>,
}

/// The new contents of a case's files. A field is `None` if that file needs no change.
pub struct FixedFiles {
    pub input: Option<Vec<u8>>,
    pub expected: Option<Vec<u8>>,
}

/// An input that a generator made. It has not been validated yet.
pub struct GeneratedInput {
    /// A word that says what the input tests. It becomes part of the file name.
    pub purpose: &'static str,
    /// The argument that made a generator program print it.
    pub generator_seed: Option<u64>,
    pub text: Vec<u8>,
}

pub struct Picture {
    pub svg: String,
    pub width: f64,
    pub height: f64,
}

/// Runs a solution on smaller inputs, and returns the index of the first on which it still fails.
pub type FindFailingInput<'a> = dyn FnMut(&[Vec<u8>]) -> Result<Option<usize>> + 'a;

pub trait Shrinker {
    /// Offers valid, smaller inputs to `first_failing` until it accepts none of them.
    fn shrink(&self, input: &[u8], first_failing: &mut FindFailingInput) -> Result<()>;

    /// Returns true if `input` is already so small that shrinking it is not worth waiting for a
    /// time limit on every attempt.
    fn is_small(&self, input: &[u8]) -> bool;
}
