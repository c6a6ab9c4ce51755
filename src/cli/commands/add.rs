//! The `add` command, which validates a pasted case and saves it.

use std::io::{self, IsTerminal};

use anyhow::{Result, anyhow};

use super::remarks::resolved;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::judge::Ending;
use crate::judge::add::{PastedCase, PastedCaseResult, SEPARATOR};
use crate::os;
use crate::problem::external;
use crate::problem::input::CaseText;
use crate::program::Runner;
use crate::report::{Console, console, snippet};
use crate::suite::{CaseWriter, read_limited};
use crate::text::excerpt::preview;
use crate::text::style::{SUCCESS, paint};
use crate::text::{Diagnostic, escape};
use crate::workers::Workers;

pub fn execute(resolver: &Resolver) -> Result<Ending> {
    // An error in the command line should not wait until the user has typed a whole case.
    if io::stdin().is_terminal() {
        resolver.new_case(None)?;
    }
    let pasted = read_case()?;
    let spec = resolved(resolver, |resolver| {
        resolver.new_case(Some(&pasted.to_suite(&resolver.inventory)))
    })?;
    let problem = open::problem(&spec.problem, &Runner::default(), &Workers::new(None))?;

    let mut out = Console::with_colors();
    let cases = match pasted.validate(&*problem, &resolver.inventory)? {
        PastedCaseResult::Valid { cases, warnings } => {
            print_diagnostics(&mut out, &warnings);
            cases
        }
        PastedCaseResult::Invalid(diagnostics) => {
            print_diagnostics(&mut out, &diagnostics);
            out.line("nothing was written");
            out.close()?;
            return Ok(Ending::Fail);
        }
    };

    let mut writer =
        CaseWriter::new(&spec.directory, &spec.problem.cases.layouts, &resolver.inventory)?;
    for CaseText { input, expected } in &cases {
        if let Some(name) = writer.find_identical_case(input, expected) {
            console::note(format_args!("{} is the same case", escape::name(&name)));
        }
        let name = escape::name(&match &spec.source {
            Some(source) => writer.add_case_for(source, input, expected)?,
            None => writer.add_numbered_case(input, expected)?,
        });
        let detail = match expected[..] {
            [] => "with an empty expected output".to_owned(),
            _ => format!("which expects `{}`", escape::text(preview(expected))),
        };
        out.line(format_args!("{} {name}, {detail}", paint(SUCCESS, "added")));
        out.flush_buffer();
    }
    out.close()?;
    Ok(Ending::Pass.unless_interrupted())
}

fn read_case() -> Result<PastedCase> {
    if io::stdin().is_terminal() {
        console::print_to_stderr(format_args!(
            "Type or paste the input. To give the expected output, add a line `{SEPARATOR}` and\n\
             then the output. Finish with {} on an empty line.",
            open::END_OF_INPUT_KEYS
        ));
    }
    let text = os::exit_on_interrupt(|| read_limited(Ok(io::stdin()), external::SIZE_LIMIT))
        .map_err(|diagnostic| anyhow!("standard input: {}", diagnostic.message))?;
    PastedCase::parse(&text)
}

fn print_diagnostics(out: &mut Console, diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        out.line(format_args!("{}\n", snippet::format_full(diagnostic)));
    }
}
