//! A problem as a value: what is a valid input, what is its answer, and what output is right.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hasher};

use crate::program::Limits;
use crate::snakes;
use crate::snakes::hunt::generate::{self, Boards};
use crate::snakes::hunt::{Evidence, shrink_input};
use crate::suite::SizeLimit;
use crate::text::compare::{self, Difference, Mode, compare};
use crate::text::{Finding, Reading, clean_text, normalize};

const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 256 << 20, help: "split it into smaller cases" };

pub struct Problem {
    validator: Validator,
    reference: Option<Reference>,
    generator: Option<Generator>,
    checker: Checker,
    pub limits: Limits,
}

/// Says what an input is. The game's also reads outputs, in any of the forms that people write.
#[derive(Clone, Copy, PartialEq)]
enum Validator {
    None,
    Snakes,
}

/// Gives an input's answer.
enum Reference {
    Snakes,
}

/// Makes inputs from a seed.
enum Generator {
    Snakes(Boards),
}

/// Says whether an output is right.
pub enum Checker {
    Compare(Mode),
}

/// An input that the validator has let through.
pub enum Input<'a> {
    Bytes(Cow<'a, [u8]>),
    Snakes(snakes::Input),
}

impl Problem {
    pub fn snakes(boards: Boards, checker: Checker, limits: Limits) -> Problem {
        Problem {
            validator: Validator::Snakes,
            reference: Some(Reference::Snakes),
            generator: Some(Generator::Snakes(boards)),
            checker,
            limits,
        }
    }

    /// One of which nothing is known but its expected outputs.
    pub fn other(checker: Checker, limits: Limits) -> Problem {
        Problem { validator: Validator::None, reference: None, generator: None, checker, limits }
    }

    pub fn is_the_game(&self) -> bool {
        self.validator == Validator::Snakes
    }

    pub fn has_a_reference(&self) -> bool {
        self.reference.is_some()
    }

    pub fn size_limit(&self) -> SizeLimit {
        if self.is_the_game() { snakes::SIZE_LIMIT } else { SIZE_LIMIT }
    }

    /// The value is `None` for an input that no program can be judged on.
    pub fn validate<'a>(&self, file: &'a [u8]) -> Reading<Option<Input<'a>>> {
        match self.validator {
            Validator::None => Reading::clean(Some(Input::Bytes(normalize(file)))),
            Validator::Snakes => snakes::Input::read(file).map(|input| input.map(Input::Snakes)),
        }
    }

    /// The output that an expected file stands for, or `None` if it counts as missing.
    pub fn read_output<'a>(
        &self,
        input: Option<&Input>,
        file: &'a [u8],
    ) -> Reading<Option<Cow<'a, [u8]>>> {
        match self.validator {
            Validator::None => Reading::clean(Some(normalize(file))),
            Validator::Snakes => snakes::read_answer(file, input.map_or(1, Input::parts)),
        }
    }

    /// An input and an output in clean form, each unless it is clean already.
    pub fn mend(&self, files: [Option<&[u8]>; 2]) -> [Option<Vec<u8>>; 2] {
        let [input, output] = files;
        match self.validator {
            Validator::None => [None, None],
            Validator::Snakes => {
                let boards =
                    input.and_then(|file| self.validate(file).value).map_or(1, |it| it.parts());
                let output = output.and_then(|file| snakes::mend_answer(file, boards));
                [input.and_then(snakes::mend_board), output]
                    .map(|text| text.map(String::into_bytes))
            }
        }
    }

    /// `None` if there is no reference.
    pub fn answer(&self, input: &Input) -> Option<Vec<u8>> {
        match (&self.reference, input) {
            (Some(Reference::Snakes), Input::Snakes(input)) => Some(input.answer()),
            _ => None,
        }
    }

    /// What is wrong with an expected `file`, read as `expected`, if it disagrees with `answer`.
    pub fn dispute(
        &self,
        input: &Input,
        (file, expected): (&[u8], &[u8]),
        answer: &[u8],
    ) -> Option<(Finding, Difference)> {
        match input {
            Input::Snakes(input) if expected != answer => {
                Some((snakes::wrong_output(file, input), compare::from_answer(expected, answer)))
            }
            _ => None,
        }
    }

    /// How a program's `output` is wrong, if it is.
    pub fn check(&self, input: &Input, expected: &[u8], output: &[u8]) -> Option<Difference> {
        let mut difference = match self.checker {
            Checker::Compare(mode) => compare(mode, expected, output)?,
        };
        if let Input::Snakes(input) = input {
            difference.message.insert_str(0, &input.place(difference.index));
        }
        Some(difference)
    }

    /// The input at `index` of a seed's, with a word on what it tests.
    pub fn generate(&self, seed: u64, index: usize) -> Option<(&'static str, Vec<u8>)> {
        self.generator
            .as_ref()
            .map(|&Generator::Snakes(boards)| generate::input(boards, seed, index))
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
        let input = self.is_the_game().then(|| snakes::Input::read(input).value)??;
        let board = input.boards().get(index).or(input.boards().last())?;
        Some((snakes::picture::picture(board), snakes::picture::SIZE))
    }

    /// A record of a program's answers, if there are known mistakes to hold them against.
    pub fn evidence(&self) -> Option<Evidence> {
        self.is_the_game().then(Evidence::default)
    }
}

impl Input<'_> {
    /// What a program is given.
    pub fn text(&self) -> Cow<'_, [u8]> {
        match self {
            Input::Bytes(bytes) => Cow::Borrowed(bytes),
            Input::Snakes(input) => input.text().into(),
        }
    }

    /// How many answers it asks for, where the problem knows.
    fn parts(&self) -> usize {
        match self {
            Input::Bytes(_) => 1,
            Input::Snakes(input) => input.boards().len(),
        }
    }

    /// Words that show the answer to be right, at the place of a `difference`.
    pub fn proof(&self, difference: &Difference) -> Option<String> {
        match self {
            Input::Bytes(_) => None,
            Input::Snakes(input) => input.proof(difference.index),
        }
    }

    /// The input and the output of each case that another judge should get for this one.
    pub fn clean_copies(&self, expected: &[u8]) -> Vec<[Vec<u8>; 2]> {
        match self {
            Input::Bytes(bytes) => {
                vec![[bytes, expected].map(|file| clean_text(file).into_owned())]
            }
            Input::Snakes(input) => {
                let alone = input.boards().iter().cloned().map(snakes::Input::One);
                alone.map(|input| [input.text(), input.answer()]).collect()
            }
        }
    }

    /// Such as "3 jumps".
    pub fn size(&self) -> String {
        match self {
            Input::Bytes(bytes) => crate::text::words::count(bytes.len(), "byte"),
            Input::Snakes(input) => input.size(),
        }
    }

    /// What two inputs share if they test the same.
    pub fn fingerprint(&self) -> Box<[u8]> {
        match self {
            Input::Bytes(bytes) => {
                let mut hasher = DefaultHasher::new();
                hasher.write(bytes);
                hasher.finish().to_le_bytes().into()
            }
            Input::Snakes(input) => input.fingerprint(),
        }
    }
}
