//! The work of `add`: validating a pasted case, and turning it into clean files.

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;

use super::load::{self, Readers};
use crate::problem::Problem;
use crate::problem::input::CaseText;
use crate::spec::Strictness;
use crate::suite::{Inventory, Suite};
use crate::text::{Code, Diagnostic, first_error, to_utf8_with_lf};

/// The line between the input and the expected output.
pub const SEPARATOR: &str = "---";

/// A case as the user has pasted it. Both texts are UTF-8 where possible, and end in LF.
#[derive(Debug, PartialEq)]
pub struct PastedCase {
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
}

pub enum PastedCaseResult {
    /// An input in HackerRank's layout gives several cases. The warnings are about the clean form.
    Valid {
        cases: Vec<CaseText>,
        warnings: Vec<Diagnostic>,
    },
    Invalid(Vec<Diagnostic>),
}

impl PastedCaseResult {
    /// No file has been written, so this drops the advice to run a command that rewrites files.
    fn invalid(mut diagnostics: Vec<Diagnostic>) -> PastedCaseResult {
        for diagnostic in &mut diagnostics {
            let lines = diagnostic.help.lines().filter(|line| !line.contains("`snakejudge "));
            let mut help: Vec<String> = lines.map(String::from).collect();
            if diagnostic.code == Code::WrongOutput {
                help.push(format!(
                    "to save the computed answer, leave out `{SEPARATOR}` and the output"
                ));
            }
            diagnostic.help = help.join("\n");
        }
        PastedCaseResult::Invalid(diagnostics)
    }
}

impl PastedCase {
    pub fn parse(pasted: &[u8]) -> Result<PastedCase> {
        let text = to_utf8_with_lf(pasted);
        ensure!(
            !text.trim_ascii().is_empty(),
            "standard input is empty, so there is no case to add"
        );

        let lines: Vec<&[u8]> = text.lines().collect();
        let parts = lines.split(|line| line.trim_ascii() == SEPARATOR.as_bytes());
        let join = |lines: &[&[u8]]| {
            lines.iter().flat_map(|line| [*line, b"\n"]).collect::<Vec<_>>().concat()
        };
        let (input, expected) = match parts.collect::<Vec<_>>()[..] {
            [input] => (join(input), None),
            [input, expected] => (join(input), Some(join(expected))),
            _ => bail!(
                "more than one line is `{SEPARATOR}`, so it is unclear where the input ends; save \
                 this case as two files yourself"
            ),
        };
        Ok(PastedCase { input, expected: expected.filter(|text| !text.trim_ascii().is_empty()) })
    }

    pub fn to_suite(&self, inventory: &Inventory) -> Suite {
        Suite::of_pasted_case(&self.input, self.expected.as_deref(), inventory)
    }

    /// Checks the case as `check` does. It is an error if a helper program fails, or if there is no
    /// expected output and nothing can supply one.
    pub fn validate(
        &self,
        problem: &dyn Problem,
        inventory: &Inventory,
    ) -> Result<PastedCaseResult> {
        let suite = self.to_suite(inventory);
        let mut readers = Readers::default();
        let loaded = load::load(problem, suite.case(0), &mut readers, Strictness::Pedantic)?;
        match first_error(&loaded.diagnostics).map(|error| (error.code, &error.message)) {
            Some((Code::JudgeError, message)) => bail!("{message}"),
            Some((Code::MissingOutput, _)) => bail!(
                "the case needs an expected output: put it after a line `{SEPARATOR}`, or give \
                 --reference FILE"
            ),
            Some(_) => return Ok(PastedCaseResult::invalid(loaded.diagnostics)),
            None => {}
        }
        let (Some(input), Some(expected)) = (&loaded.input, &loaded.expected) else {
            return Ok(PastedCaseResult::invalid(loaded.diagnostics));
        };

        if let Err(error) = input.review_output(expected, expected) {
            let diagnostic =
                load::classify(error.into_diagnostic()?, "output".into(), Strictness::Pedantic);
            return Ok(PastedCaseResult::invalid(Vec::from_iter(diagnostic)));
        }

        let cases = input.clean_copies(expected)?;
        let mut warnings = Vec::new();
        for case in &cases {
            let diagnostics = problem.parse_input(case.input[..].into())?.diagnostics;
            let classify = |found| load::classify(found, "input".into(), Strictness::Pedantic);
            warnings.extend(diagnostics.into_iter().filter_map(classify));
        }
        Ok(PastedCaseResult::Valid { cases, warnings })
    }
}

#[cfg(test)]
mod tests {
    use super::PastedCase;

    #[test]
    fn the_separator_divides_the_text_and_each_part_ends_in_a_line_feed() {
        for (pasted, input, expected) in [
            ("1 2", "1 2\n", None),
            ("1\r\n\r\n2\r\n --- \r\n3", "1\n\n2\n", Some("3\n")),
            ("1\n---\n\n", "1\n", None),
            ("---\nHello\n", "", Some("Hello\n")),
            ("----\n", "----\n", None),
        ] {
            let wanted = PastedCase { input: input.into(), expected: expected.map(Into::into) };
            assert_eq!(PastedCase::parse(pasted.as_bytes()).unwrap(), wanted, "{pasted:?}");
        }
        assert!(PastedCase::parse(b"1\n---\n---\n2").is_err());
    }
}
