//! The commands that write cases into a suite: `add`, `bless` and `gen`.

use std::io::{self, IsTerminal};

use anyhow::{Result, anyhow, ensure};

use super::session::{END_OF_INPUT_KEYS, Session};
use crate::cli::resolve::Resolver;
use crate::judge::Ending;
use crate::judge::add::{PastedCase, PastedCaseResult, SEPARATOR};
use crate::judge::bless::{BlessOptions, bless_suite};
use crate::judge::generate::{GenerateOptions, generate_cases, save_limit_cases};
use crate::os;
use crate::problem::external;
use crate::problem::input::CaseText;
use crate::report::{self, Console, console, snippet};
use crate::spec::InputStyle;
use crate::suite::read_limited;
use crate::text::escape;
use crate::text::excerpt::preview;
use crate::text::style::{SUCCESS, paint};
use crate::text::words::pluralize;

const DEFAULT_GENERATED_COUNT: usize = 100;

const NEEDS_A_GENERATOR: &str =
    "to generate cases for another problem, give --generator FILE and --reference FILE";

pub fn add(session: &Session, out: &mut Console) -> Result<Ending> {
    let resolver = &session.resolver;
    if io::stdin().is_terminal() {
        // An error in the command line should not wait until the user has typed a whole case.
        resolver.new_case(None)?;
        console::print_to_stderr(format_args!(
            "Type or paste the input. To give the expected output, add a line `{SEPARATOR}` and\n\
             then the output. Finish with {END_OF_INPUT_KEYS} on an empty line."
        ));
    }
    let text = os::exit_on_interrupt(|| read_limited(Ok(io::stdin()), external::SIZE_LIMIT))
        .map_err(|diagnostic| anyhow!("standard input: {}", diagnostic.message))?;
    let pasted = PastedCase::parse(&text)?;
    let spec =
        session.resolve(|_| resolver.new_case(Some(&pasted.to_suite(&resolver.inventory))))?;

    let problem = session.open(&spec.problem)?;
    let (cases, diagnostics) = match pasted.validate(&*problem, &resolver.inventory)? {
        PastedCaseResult::Valid { cases, warnings } => (Some(cases), warnings),
        PastedCaseResult::Invalid(diagnostics) => (None, diagnostics),
    };
    for diagnostic in &diagnostics {
        out.line(format_args!("{}\n", snippet::format_full(diagnostic)));
    }
    let Some(cases) = cases else {
        out.line("nothing was written");
        return Ok(Ending::Fail);
    };

    let mut writer = session.case_writer(&spec.directory, &spec.problem)?;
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
    Ok(Ending::Pass.unless_interrupted())
}

pub fn bless(session: &Session, out: &mut Console) -> Result<Ending> {
    let spec = session.resolve(Resolver::problem)?;
    let has_answers = spec.kind.helpers().is_none_or(|helpers| helpers.reference.is_some());
    ensure!(has_answers, "to write the outputs of another problem, give --reference FILE");
    let options =
        BlessOptions { force: session.options().force, dry_run: session.options().dry_run };
    let (suite, workers) = (&*spec.suite, &session.workers);
    let problem = session.open(&spec)?;

    out.start_progress(suite.len());
    let totals = bless_suite(&*problem, suite, workers, options, |blessed| {
        report::bless::print_case(out, blessed, options);
        out.advance_progress(1);
    })?;
    out.stop_progress();
    report::bless::print_totals(out, &totals, suite, options);

    if totals.failed_writes > 0 {
        let message = format!("{} could not be written", pluralize(totals.failed_writes, "output"));
        return Ok(Ending::Error(message).unless_interrupted());
    }
    Ok(Ending::failure_if(totals.refused > 0))
}

pub fn generate(session: &Session, out: &mut Console) -> Result<Ending> {
    let spec = session.resolve(Resolver::problem)?;
    let helpers = spec.kind.helpers();
    let has_generator =
        helpers.is_none_or(|helpers| !helpers.generators.is_empty() && helpers.reference.is_some());
    let limit_validator = helpers.and_then(|helpers| helpers.limit_validator.as_ref());
    ensure!(has_generator || limit_validator.is_some(), NEEDS_A_GENERATOR);
    let flags = session.options();
    let options = GenerateOptions {
        style: flags.kind.unwrap_or(InputStyle::Hard),
        seed: session.resolver.seed(),
        count: flags.count.map_or(DEFAULT_GENERATED_COUNT, |count| count.get() as usize),
    };
    let (directory, workers) = (&flags.paths[0], &session.workers);
    let problem = session.open(&spec)?;
    let mut writer = session.case_writer(directory, &spec)?;

    out.start_progress(options.count);
    let mut written = 0;
    if has_generator {
        let on_case = || out.advance_progress(1);
        written += generate_cases(&*problem, options, &mut writer, workers, on_case)?;
    }
    if let Some(validator) = limit_validator {
        written += save_limit_cases(&*problem, validator, &mut writer)?;
        let is_useful = has_generator || written > 0;
        ensure!(is_useful, "the validator gives no new limit case; {NEEDS_A_GENERATOR}");
    }
    out.stop_progress();
    let (cases, directory) = (pluralize(written, "case"), escape::path(directory));
    out.line(format_args!("wrote {cases} to {directory} (seed {})", options.seed));
    Ok(Ending::Pass.unless_interrupted())
}
