//! The game's implementation of [`Problem`], through which the judge uses everything else here.

use std::io;

use anyhow::Result;

use super::board_file::{BoardFile, SIZE_LIMIT, clean_text, fingerprint};
use super::mistakes::{Evidence, generate, is_small_board, shrink_input};
use super::parse::{diagnose_wrong_output, fix_expected_output, fix_input, parse_expected_output};
use super::picture;
use super::route::justify_answer;
use crate::os::Content;
use crate::problem::diagnosis::Diagnosis;
use crate::problem::input::{
    CaseText, Disagreement, ExpectedOutput, HelperError, Input, Review, compare_outputs,
};
use crate::problem::{
    FindFailingInput, FixedFiles, GeneratedInput, Picture, Problem, Properties, Shrinker,
};
use crate::spec::InputStyle;
use crate::text::Parsed;
use crate::text::compare::{Comparison, Difference};
use crate::text::words::pluralize;

const PROPERTIES: Properties = Properties {
    size_limit: SIZE_LIMIT,
    has_cheap_cases: true,
    input_noun: "board",
    duplicate_message: "this board has the same jumps as",
    wrong_problem_hint: Some(
        "no input is a valid board; if these cases are for another problem, add `--any-problem`",
    ),
    draw,
};

pub struct SnakesProblem {
    comparison: Comparison,
}

impl SnakesProblem {
    pub fn new(comparison: Comparison) -> SnakesProblem {
        SnakesProblem { comparison }
    }
}

impl Problem for SnakesProblem {
    fn properties(&self) -> &'static Properties {
        &PROPERTIES
    }

    fn parse_input<'a>(&'a self, file: Content<'a>) -> Result<Parsed<Option<Box<dyn Input + 'a>>>> {
        let to_input = |boards| {
            Box::new(SnakesInput { boards, comparison: &self.comparison }) as Box<dyn Input>
        };
        Ok(BoardFile::parse(&file.into_bytes()?).map(|boards| boards.map(to_input)))
    }

    fn parse_expected<'a>(
        &self,
        file: Content<'a>,
        input: Option<&dyn Input>,
    ) -> Result<Parsed<Option<Content<'a>>>> {
        let board_count = input.map_or(1, Input::answer_count);
        let parsed = parse_expected_output(file.into_bytes()?, board_count);
        Ok(parsed.map(|text| text.map(Content::Bytes)))
    }

    fn fix(&self, input: Option<&[u8]>, expected: Option<&[u8]>) -> FixedFiles {
        let boards = input.and_then(|file| BoardFile::parse(file).value);
        let board_count = boards.map_or(1, |boards| boards.boards().len());
        let expected = expected.and_then(|file| fix_expected_output(file, board_count));
        FixedFiles { input: input.and_then(fix_input), expected }
    }

    fn generate(&self, style: InputStyle, seed: u64, index: usize) -> Result<GeneratedInput> {
        let generated = generate::generate_board(style, seed, index);
        Ok(GeneratedInput {
            purpose: generated.name,
            generator_seed: None,
            text: clean_text(&generated.board),
        })
    }

    fn shrinker(&self) -> Option<&dyn Shrinker> {
        Some(self)
    }

    fn start_diagnosis(&self) -> Option<Box<dyn Diagnosis>> {
        Some(Box::new(Evidence::default()))
    }
}

fn draw(input: &[u8], answer_index: usize) -> Option<Picture> {
    let file = BoardFile::parse(input).value?;
    // A solution that prints too many answers has no board for the first wrong one.
    let board = file.boards().get(answer_index).or(file.boards().last())?;
    Some(Picture { svg: picture::draw_svg(board), width: picture::WIDTH, height: picture::HEIGHT })
}

impl Shrinker for SnakesProblem {
    fn shrink(&self, input: &[u8], first_failing: &mut FindFailingInput) -> Result<()> {
        shrink_input(input, first_failing)
    }

    fn is_small(&self, input: &[u8]) -> bool {
        is_small_board(input)
    }
}

struct SnakesInput<'a> {
    boards: BoardFile,
    comparison: &'a Comparison,
}

impl Input for SnakesInput<'_> {
    fn text(&self) -> Content<'_> {
        self.boards.to_clean_text().into()
    }

    fn answer(&self) -> Result<Option<Content<'static>>, HelperError> {
        Ok(Some(self.boards.expected_output().into()))
    }

    fn review_output(&self, expected: &Content, output: &Content) -> Result<Review, HelperError> {
        let Some(mut difference) = compare_outputs(self.comparison, expected, output)? else {
            return Ok(Review::ACCEPTED);
        };
        difference.message.insert_str(0, &self.boards.message_prefix(difference.matched_units));
        Ok(Review::Rejected(Box::new(difference)))
    }

    fn check_expected(
        &self,
        expected: ExpectedOutput,
        answer: &Content,
    ) -> Result<Option<Disagreement>, HelperError> {
        // Both texts are in clean form, so equal numbers have equal bytes.
        let (text, answer) = (expected.text.to_bytes()?, answer.to_bytes()?);
        if text == answer {
            return Ok(None);
        }
        let diagnostic = diagnose_wrong_output(&expected.file.to_bytes()?, &self.boards);
        let difference = Difference::from_correct_answer(&text, &answer)?;
        Ok(difference.map(|difference| Disagreement { diagnostic, difference }))
    }

    fn explain(&self, difference: &Difference) -> Option<String> {
        let index = match self.boards {
            BoardFile::Standard(_) => 0,
            BoardFile::HackerRank(_) => difference.matched_units,
        };
        Some(self.boards.message_prefix(index) + &justify_answer(self.boards.boards().get(index)?))
    }

    fn answer_count(&self) -> usize {
        self.boards.boards().len()
    }

    fn clean_copies(&self, _expected: &Content) -> io::Result<Vec<CaseText>> {
        let single_boards = self.boards.boards().iter().cloned().map(BoardFile::Standard);
        let to_case = |file: BoardFile| CaseText {
            input: file.to_clean_text(),
            expected: file.expected_output(),
        };
        Ok(single_boards.map(to_case).collect())
    }

    fn describe_size(&self) -> String {
        pluralize(self.boards.boards().iter().map(|board| board.jumps().len()).sum(), "jump")
    }

    fn fingerprint(&self) -> io::Result<Box<[u8]>> {
        // No square has the number 0, so that byte can separate the boards.
        Ok(self.boards.boards().iter().map(fingerprint).collect::<Vec<_>>().join(&0).into())
    }
}
