//! Compares a run with the JSON report of an earlier run.

use std::collections::HashMap;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::outcome::{Outcome, Verdict};
use crate::suite::{Case, CaseFile, CaseQuery, NaturalOrder, Suite, open_regular};
use crate::text::escape;

/// A case counts as slower if its CPU time has grown both by this factor and by this many seconds.
const SLOWER_FACTOR: f64 = 2.0;
const SLOWER_SECONDS: f64 = 0.05;

/// Reading stops after this many bytes, in case the file is a stream with no end.
const MAX_REPORT_BYTES: u64 = 4 << 30;

/// The part of a JSON report that is needed here.
#[derive(Deserialize)]
struct Report {
    schema: u32,
    /// Releases before 0.4.0 wrote no report after an error.
    error: Option<String>,
    cases: Option<Vec<EarlierCase>>,
}

#[derive(Deserialize)]
struct EarlierCase {
    name: String,
    verdict: EarlierVerdict,
    cpu_seconds: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum EarlierVerdict {
    Pass,
    Skipped,
    #[serde(other)]
    Failure,
}

/// The names of the cases that have changed since the baseline. These fields appear in JSON.
#[derive(Default, Serialize)]
pub struct Changes {
    pub newly_failing: Vec<String>,
    pub fixed: Vec<String>,
    pub added: Vec<String>,
    pub gone: Vec<String>,
    pub slower: Vec<String>,
}

/// An earlier run, and the changes that have been found so far.
pub struct Baseline {
    /// The earlier cases that the current run has not reached yet, by name.
    unmatched: HashMap<String, EarlierCase>,
    changes: Changes,
}

impl Baseline {
    /// Reads a report, and checks that it is about the same cases as `suites`.
    pub fn read(path: &Path, suites: &[&Suite]) -> Result<Baseline> {
        Baseline::read_report(path, suites)
            .with_context(|| format!("cannot use the baseline {}", escape::path(path)))
    }

    fn read_report(path: &Path, suites: &[&Suite]) -> Result<Baseline> {
        // PowerShell's `>` writes a byte-order mark, and its older versions write UTF-16.
        let text = encoding_rs_io::DecodeReaderBytes::new(open_regular(path)?);
        let report: Report = serde_json::from_reader(BufReader::new(text.take(MAX_REPORT_BYTES)))
            .map_err(|error| {
            anyhow!("it is not a JSON report: {}", escape::truncate(error.to_string(), 200))
        })?;
        ensure!(report.schema == 1, "its schema is {}, and this release reads 1", report.schema);
        let has_cases = report.cases.as_ref().is_some_and(|cases| !cases.is_empty());
        ensure!(has_cases || report.error.is_none(), "its run ended before any case was judged");
        let cases = report.cases.context("it is not the report of a run of one solution")?;

        let unmatched: HashMap<_, _> =
            cases.into_iter().map(|mut case| (std::mem::take(&mut case.name), case)).collect();
        let mut current = suites.iter().flat_map(|suite| suite.selected_and_unselected_cases());
        let shares_a_case = current.any(|case| unmatched.contains_key(&name_of(case.file())));
        let both_are_empty = unmatched.is_empty() && suites.iter().all(|suite| suite.len() == 0);
        ensure!(
            shares_a_case || both_are_empty,
            "it shares no case with this run; give both runs the same PATHs, because a PATH is \
             part of each case's name"
        );
        Ok(Baseline { unmatched, changes: Changes::default() })
    }

    /// Whether a limit case is dropped can depend on the machine, so it never counts as gone.
    pub fn forget(&mut self, case: Case) {
        self.unmatched.remove(&name_of(case.file()));
    }

    pub fn add(&mut self, case: Case, outcome: &Outcome) {
        let name = name_of(case.file());
        let Some(earlier) = self.unmatched.remove(&name) else {
            // If the input was missing last time, the report has the case under its output's name.
            if let Some(output) = case.output() {
                self.unmatched.remove(&name_of(output));
            }
            self.changes.added.push(name);
            return;
        };

        let cpu_time = outcome.run.as_ref().and_then(|run| run.usage.cpu_time);
        if let (Some(before), Some(now)) = (earlier.cpu_seconds, cpu_time)
            && now.as_secs_f64() > (before * SLOWER_FACTOR).max(before + SLOWER_SECONDS)
        {
            self.changes.slower.push(name.clone());
        }
        match (earlier.verdict, &outcome.verdict) {
            (EarlierVerdict::Failure, Verdict::Pass) => self.changes.fixed.push(name),
            (EarlierVerdict::Pass, now) if now.is_failure() => {
                self.changes.newly_failing.push(name)
            }
            _ => {}
        }
    }

    /// An earlier case is gone if one of `queries` would have selected it.
    pub fn finish(self, queries: &[CaseQuery]) -> Changes {
        let is_selected =
            |name: &String| queries.iter().any(|query| query.would_select(name.as_bytes()));
        let mut gone: Vec<String> = self.unmatched.into_keys().filter(is_selected).collect();
        gone.sort_by(|a, b| NaturalOrder(a.as_bytes()).cmp(&NaturalOrder(b.as_bytes())));
        Changes { gone, ..self.changes }
    }
}

fn name_of(file: CaseFile) -> String {
    escape::json_name(&file.name()).into_owned()
}
