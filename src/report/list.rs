//! Prints the names of cases or solutions, for `--list`.

use anyhow::Result;
use serde_json::{Value, json};

use super::console::{self, Console};
use super::{json, summary};
use crate::judge::Ending;
use crate::spec::{Format, NotJudged};
use crate::suite::{Suite, left_out};
use crate::text::escape;

/// The notice about files that were left out goes to standard error, so that a script reading the
/// list sees only names.
pub fn print_case_names(suites: &[&Suite], format: Format) -> Result<()> {
    let names = suites.iter().flat_map(|suite| suite.cases()).map(|case| case.file().name());
    print_names("cases", names, format, &Ending::Pass.unless_interrupted())?;
    for line in suites.iter().flat_map(|suite| left_out::summary_lines(&suite.left_out)) {
        console::print_to_stderr(line);
    }
    Ok(())
}

/// Does the same for the solutions that `verify` has found.
pub fn print_solution_names(
    names: &[Vec<u8>],
    not_judged: &[NotJudged],
    format: Format,
    ending: &Ending,
) -> Result<()> {
    print_names("solutions", names.iter().cloned(), format, ending)?;
    for line in summary::not_judged_lines(not_judged, summary::MAX_NOT_JUDGED_LINES) {
        console::print_to_stderr(line);
    }
    Ok(())
}

fn print_names(
    field: &str,
    names: impl Iterator<Item = Vec<u8>>,
    format: Format,
    ending: &Ending,
) -> Result<()> {
    let mut out = Console::plain();
    if format == Format::Json {
        let records: Value =
            names.map(|name| json!({ "name": escape::json_name(&name) })).collect();
        json::write_document(&mut out, json!({ field: records }), ending);
    } else {
        names.for_each(|name| out.line(escape::full_name(&name)));
    }
    out.close()
}
