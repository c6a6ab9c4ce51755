//! A problem as a value: what is a valid input, what is its answer, and what output is right.

mod checker;
pub mod helper;
mod input;
pub mod package;
mod validator;

use anyhow::{Context, Result, anyhow};

use crate::program::{Limits, Runner};
use crate::snakes;
use crate::snakes::hunt::generate::{self, BoardKind};
use crate::snakes::hunt::{Evidence, shrink_input};
use crate::suite::{SizeLimit, Suite};
use crate::text::compare::{self, Difference};
use crate::text::{Code, Diagnostic};
use crate::workers::Cost;
pub use checker::{Checker, Convention};
use helper::{Helped, Helper};
pub use input::Input;
pub use validator::Validator;

pub struct Problem {
    pub validator: Validator,
    pub reference: Option<Reference>,
    pub generator: Option<Generator>,
    pub checker: Checker,
    pub limits: Limits,
    /// Runs its programs.
    pub runner: Runner,
}

/// Gives an input's answer.
pub enum Reference {
    Snakes,
    Program(Box<Helper>),
}

/// Makes inputs from a seed.
pub enum Generator {
    Snakes(BoardKind),
    Program(Box<Helper>),
}

/// The largest file of the game, or of any other problem.
pub fn size_limit(is_the_game: bool) -> SizeLimit {
    let other = SizeLimit { bytes: 256 << 20, help: "split it into smaller cases" };
    if is_the_game { snakes::SIZE_LIMIT } else { other }
}

impl Problem {
    pub fn snakes(boards: BoardKind, checker: Checker, limits: Limits) -> Problem {
        let (reference, generator) = (Some(Reference::Snakes), Some(Generator::Snakes(boards)));
        Problem {
            validator: Validator::Snakes,
            reference,
            generator,
            checker,
            limits,
            runner: Runner::default(),
        }
    }

    pub fn is_the_game(&self) -> bool {
        matches!(self.validator, Validator::Snakes)
    }

    /// That of loading a case. Another problem's files may be large, and its parts are programs.
    pub fn cost<'a>(&self, suite: &'a Suite) -> Cost<'a> {
        if self.is_the_game() { Cost::Reads(suite) } else { Cost::Run }
    }

    pub fn size_limit(&self) -> SizeLimit {
        size_limit(self.is_the_game())
    }

    /// What to call the reference in a report.
    pub fn reference_name(&self) -> &str {
        match &self.reference {
            Some(Reference::Program(helper)) => &helper.program.name,
            _ => "the built-in solver",
        }
    }

    /// `None` if there is no reference.
    pub fn answer(&self, input: &Input) -> Helped<Option<Vec<u8>>> {
        Ok(match (&self.reference, input) {
            (Some(Reference::Snakes), Input::Snakes(input)) => Ok(Some(input.answer())),
            (Some(Reference::Program(helper)), _) => {
                let said =
                    helper
                        .run(("reference", &self.runner), (&[], &input.text()), |code| code == 0)?;
                said.map(|said| Some(said.stdout))
            }
            _ => Ok(None),
        })
    }

    /// What is wrong with an expected `file`, read as `expected`, if it disagrees with `answer`.
    pub fn dispute(
        &self,
        input: &Input,
        (file, expected): (&[u8], &[u8]),
        answer: &[u8],
    ) -> Helped<Option<(Diagnostic, Difference)>> {
        if let Input::Snakes(input) = input {
            let dispute =
                || (snakes::wrong_output(file, input), compare::from_answer(expected, answer));
            return Ok(Ok((expected != answer).then(dispute)));
        }
        // A checker may never read the expected file, so each side has its turn as the output.
        let turned = match self.checker {
            Checker::Programs(..) => self.check(input, answer, expected)?,
            Checker::Compare(_) => Ok(None),
        };
        let difference = match turned {
            Ok(None) => self.check(input, expected, answer)?,
            other => other.map(|it| it.map(|it| compare::rejected(it.message, expected, answer))),
        };
        Ok(difference.map(|difference| {
            let difference = difference?;
            let message =
                format!("the expected output disagrees with the reference: {}", difference.message);
            let help = "if the reference is right, `snakejudge bless --force` writes its answer";
            Some((Diagnostic::new(Code::WrongOutput, message, help), difference))
        }))
    }

    /// How a program's `output` is wrong, if it is.
    pub fn check(
        &self,
        input: &Input,
        expected: &[u8],
        output: &[u8],
    ) -> Helped<Option<Difference>> {
        let mut checked = self.checker.check(input, [expected, output], &self.runner)?;
        if let (Input::Snakes(input), Ok(Some(difference))) = (input, &mut checked) {
            difference.message.insert_str(0, &input.place(difference.index));
        }
        Ok(checked)
    }

    /// The input at `index` of a seed's, with a word on what it tests.
    pub fn generate(&self, seed: u64, index: usize) -> Result<(&'static str, Vec<u8>)> {
        match self.generator.as_ref().context("another problem needs a --generator")? {
            &Generator::Snakes(boards) => Ok(generate::input(boards, seed, index)),
            Generator::Program(helper) => {
                // It fits any language's `int`, and near seeds share no input.
                let own = (seed.wrapping_mul(1_000_003).wrapping_add(index as u64) % (1 << 31))
                    .to_string();
                let said =
                    helper.run(("generator", &self.runner), (&[(&own).into()], b""), |code| {
                        code == 0
                    })?;
                Ok((
                    "generated",
                    said.map_err(|it| anyhow!("{}, on the seed {own}", it.message))?.stdout,
                ))
            }
        }
    }

    /// Makes an input smaller for as long as `pick` chooses one of the valid candidates.
    pub fn shrink<E>(
        &self,
        input: Vec<u8>,
        pick: impl FnMut(&[Vec<u8>]) -> Result<Option<usize>, E>,
    ) -> Result<Vec<u8>, E> {
        if self.is_the_game() { shrink_input(input, pick) } else { Ok(input) }
    }

    /// An input as SVG, with its size. Of one in several parts, it shows that at `index`.
    pub fn picture(&self, input: &[u8], index: usize) -> Option<(String, (f64, f64))> {
        let input = self.is_the_game().then(|| snakes::BoardFile::read(input).value)??;
        let board = input.boards().get(index).or(input.boards().last())?;
        Some((snakes::picture::picture(board), snakes::picture::SIZE))
    }

    /// A record of a program's answers, if there are known mistakes to hold them against.
    pub fn evidence(&self) -> Option<Evidence> {
        self.is_the_game().then(Evidence::default)
    }
}
