//! What has changed since an earlier run, going by its JSON report.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Outcome, Verdict};
use crate::suite::{Case, CaseQuery, NaturalOrder, Suite, open_regular};
use crate::text::escape;

/// A case is slower if it takes so many times the CPU time, and this much more.
const SLOWER: (f64, Duration) = (2.0, Duration::from_millis(50));

/// The fields that every release has written.
#[derive(Deserialize)]
struct Report {
    schema: u32,
    cases: Option<Vec<Earlier>>,
}

#[derive(Deserialize)]
struct Earlier {
    name: String,
    verdict: Was,
    cpu_seconds: Option<f64>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Was {
    Pass,
    Skipped,
    #[serde(other)]
    Failure,
}

#[derive(Default, Serialize)]
pub struct Changes {
    pub newly_failing: Vec<String>,
    pub fixed: Vec<String>,
    pub added: Vec<String>,
    pub gone: Vec<String>,
    pub slower: Vec<String>,
}

pub struct Baseline {
    /// The earlier cases that this run has not come to.
    waiting: HashMap<String, (Was, Option<f64>)>,
    changes: Changes,
}

impl Baseline {
    pub fn read(path: &Path, suite: &Suite) -> Result<Baseline> {
        let read = || {
            // PowerShell's `>` writes a byte-order mark, and its older versions UTF-16.
            let text = encoding_rs_io::DecodeReaderBytes::new(open_regular(path)?).take(4 << 30);
            let Report { schema, cases } = serde_json::from_reader(std::io::BufReader::new(text))
                .map_err(|error| {
                anyhow!("it is no JSON report: {}", escape::truncate(error.to_string(), 200))
            })?;
            ensure!(schema == 1, "its schema is {schema}, and this release reads 1");
            let Some(cases) = cases else { bail!("it is not the report of a run of one solution") };
            let waiting: HashMap<_, _> =
                cases.into_iter().map(|it| (it.name, (it.verdict, it.cpu_seconds))).collect();
            let is_shared =
                |case: Case| waiting.contains_key(&*escape::json_name(&case.file().name()));
            ensure!(
                suite.selected_and_unselected_cases().any(is_shared)
                    || (waiting.is_empty() && suite.len() == 0),
                "it shares no case with this run; give both the same PATHs, as they are part of the names"
            );
            Ok(Baseline { waiting, changes: Changes::default() })
        };
        read().with_context(|| format!("cannot use the baseline {}", escape::path(path)))
    }

    pub fn add(&mut self, case: Case, outcome: &Outcome) {
        let name = escape::json_name(&case.file().name()).into_owned();
        let earlier = self.waiting.remove(&name);
        // An output that lacked its input was a case under its own name.
        if let (None, Some(output)) = (earlier, case.output()) {
            self.waiting.remove(&*escape::json_name(&output.name()));
        }
        let Some((was, cpu)) = earlier else { return self.changes.added.push(name) };
        let now = outcome.run.as_ref().and_then(|run| run.usage.cpu).map(|cpu| cpu.as_secs_f64());
        let is_slower = cpu.zip(now).is_some_and(|(before, now)| {
            now > before * SLOWER.0 && now > before + SLOWER.1.as_secs_f64()
        });
        self.changes.slower.extend(is_slower.then(|| name.clone()));
        match (was, &outcome.verdict) {
            (Was::Failure, Verdict::Pass) => self.changes.fixed.push(name),
            (Was::Pass, now) if now.is_failure() => self.changes.newly_failing.push(name),
            _ => {}
        }
    }

    pub fn finish(self, query: &CaseQuery) -> Changes {
        let mut gone: Vec<_> =
            self.waiting.into_keys().filter(|name| query.would_select(name.as_bytes())).collect();
        gone.sort_by(|a, b| NaturalOrder(a.as_bytes()).cmp(&NaturalOrder(b.as_bytes())));
        Changes { gone, ..self.changes }
    }
}
