//! A run for a spreadsheet: a row for each solution.

use anyhow::Result;

use super::console::Console;
use super::reporter::Reporter;
use crate::judge::{Results, Summary};
use crate::text::escape;

const HEADER: [&str; 7] =
    ["solution", "verdict", "passed", "total", "first_failure", "cpu_seconds", "peak_bytes"];

pub struct Csv;

impl Reporter for Csv {
    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(HEADER)?;
        results.rows.iter().try_for_each(|row| writer.write_record(record(row)))?;
        Ok(writer.flush()?)
    }
}

fn record(row: &Summary) -> [String; 7] {
    let failure = row.first_failure.as_ref().map(|(case, _)| cell(&case.file().name()));
    let cpu = row.slowest.filter(|_| !row.lacks_cpu_time);
    [
        cell(row.solution.name()),
        row.verdict().into(),
        row.passed.to_string(),
        row.total().to_string(),
        failure.unwrap_or_default(),
        cpu.map(|(time, _)| format!("{:.6}", time.as_secs_f64())).unwrap_or_default(),
        row.peak_memory.map(|(peak, _)| peak.to_string()).unwrap_or_default(),
    ]
}

/// A spreadsheet runs a cell that starts like a formula, and in some languages parts cells at `;`.
fn cell(name: &[u8]) -> String {
    let part = |part: &str| {
        let is_a_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_a_formula { format!("'{part}") } else { part.to_owned() }
    };
    escape::full_name(name).split(';').map(part).collect::<Vec<_>>().join(";")
}
