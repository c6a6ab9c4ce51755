//! Prints the names of cases or solutions, for `--list`.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::console::{self, Console};
use super::{json, summary};
use crate::judge::Ending;
use crate::spec::{Format, NotJudged};
use crate::suite::{Suite, left_out};
use crate::text::{escape, path_to_name};

/// The notice about files that were left out goes to standard error, so that a script reading the
/// list sees only names.
pub fn print_case_names(suites: &[&Suite], format: Format) -> Result<()> {
    let names =
        suites.iter().flat_map(|suite| suite.cases()).map(|case| (case.file().name(), None));
    print_names("cases", names, format, &Ending::Pass.unless_interrupted())?;
    for line in suites.iter().flat_map(|suite| left_out::summary_lines(&suite.left_out)) {
        console::print_to_stderr(line);
    }
    Ok(())
}

/// Does the same for the solutions that `verify` has found.
pub fn print_solution_names(
    names: &[(Vec<u8>, &Path)],
    shows_problems: bool,
    not_judged: &[NotJudged],
    format: Format,
    ending: &Ending,
) -> Result<()> {
    let names =
        names.iter().map(|(name, problem)| (name.clone(), shows_problems.then_some(*problem)));
    print_names("solutions", names, format, ending)?;
    for line in summary::not_judged_lines(not_judged, summary::MAX_NOT_JUDGED_LINES) {
        console::print_to_stderr(line);
    }
    Ok(())
}

fn print_names<'a>(
    field: &str,
    names: impl Iterator<Item = (Vec<u8>, Option<&'a Path>)>,
    format: Format,
    ending: &Ending,
) -> Result<()> {
    let mut out = Console::plain();
    if format == Format::Json {
        let to_record = |(name, problem): (Vec<u8>, Option<&Path>)| {
            let mut record = json!({ "name": escape::json_name(&name) });
            if let Some(problem) = problem {
                record["problem"] = json!(escape::json_name(&path_to_name(problem)));
            }
            record
        };
        let records: Value = names.map(to_record).collect();
        json::write_document(&mut out, json!({ field: records }), ending);
    } else {
        for (name, problem) in names {
            let problem = problem.map(|path| format!("\t{}", escape::path(path)));
            out.line(escape::full_name(&name) + &problem.unwrap_or_default());
        }
    }
    out.close()
}
