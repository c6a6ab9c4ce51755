//! A run as one page, which needs no other file, no script and no network.

mod charts;
mod failures;

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use charts::{Bar, Mark};
use failures::{Failure, Pictures};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::console::Console;
use super::failure;
use super::reporter::Reporter;
use super::summary;
use crate::judge::{Outcome, Results, Solution, Summary};
use crate::problem::Problem;
use crate::suite::write::AtomicFile;
use crate::suite::{Case, FileSignature, left_out};
use crate::text::escape;
use crate::text::style::{self, strip_colors};
use crate::text::words::count;

/// Beyond so many cases, a column of the grid and a bar of the plot stand for several.
const COLUMNS: usize = 200;

/// The failures that are kept for all solutions together, though each keeps at least one.
const FAILURES: usize = 600;

/// The bytes that a part of the page may take. Together they stay under 5 MB.
struct Budget(usize);

const TABLE: Budget = Budget(600_000);
const GRID: Budget = Budget(700_000);
const TEXTS: Budget = Budget(1_000_000);
const PICTURES: Budget = Budget(2_200_000);
const NOTES: Budget = Budget(150_000);

impl Budget {
    fn fit(&mut self, markup: Markup) -> Option<Markup> {
        self.0 = self.0.checked_sub(markup.0.len())?;
        Some(markup)
    }

    /// As many of the `parts` as fit, and a note that counts the others.
    fn fill(mut self, mut parts: impl ExactSizeIterator<Item = Markup>) -> (Markup, Markup) {
        let total = parts.len();
        let fitting: Vec<Markup> = parts.by_ref().map_while(|part| self.fit(part)).collect();
        let note = html! { @if fitting.len() < total {
            p.note { "There is no room for " (total - fitting.len()) " more." }
        } };
        (html! { @for part in fitting { (part) } }, note)
    }
}

pub struct Html<'a> {
    destination: AtomicFile,
    problem: &'a Problem,
    cases_per_column: usize,
    failures_per_row: usize,
    rows: Vec<Row>,
    row: Row,
}

#[derive(Default)]
struct Row {
    cases: usize,
    marks: Vec<Mark>,
    /// The longest of each column.
    times: Vec<Duration>,
    /// The smallest, in order of size.
    failures: Vec<Failure>,
}

impl Html<'_> {
    pub const SIGNATURE: FileSignature =
        FileSignature { extension: "html", mark: "content=\"snakejudge" };

    pub fn new(
        destination: AtomicFile,
        problem: &Problem,
        cases: usize,
        solutions: usize,
    ) -> Html<'_> {
        Html {
            destination,
            problem,
            cases_per_column: cases.div_ceil(COLUMNS).max(1),
            failures_per_row: (FAILURES / solutions).max(1),
            rows: Vec::new(),
            row: Row::default(),
        }
    }

    fn page(&self, results: &Results) -> Markup {
        let headline = strip_colors(&summary::headline(results, results.rows.len() > 1));
        let notes =
            [summary::baseline_changes(results, 100), left_out::lines(&results.suite.left_out)];
        let notes = NOTES
            .fill(notes.concat().into_iter().map(|line| html! { div { (strip_colors(&line)) } }));
        let table = TABLE.fill(results.rows.iter().map(table_row));
        let names: Vec<String> = (results.suite.cases().step_by(self.cases_per_column))
            .map(|case| {
                escape::truncate(case.file().name(), 80)
                    + if self.cases_per_column > 1 { " and after" } else { "" }
            })
            .collect();
        let titles = (names.len() * self.rows.len() <= 2500).then_some(&names[..]);
        let grid = GRID.fill(results.rows.iter().zip(&self.rows).map(|(summary, row)| {
            html! { span { (summary.solution.display_name()) } (charts::strip(&row.marks, titles)) }
        }));
        let mut pictures = Pictures::new(self.problem, PICTURES);
        let failed: Vec<_> =
            results.rows.iter().zip(&self.rows).filter(|(it, _)| it.has_failed()).collect();
        let failures = self.failures(&failed, &mut pictures);
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="generator" content={ "snakejudge " (env!("CARGO_PKG_VERSION")) };
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    title { (headline) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { (headline) }
                    (notes.0) (notes.1)
                    table {
                        tr { @for title in ["Solution", "Verdict", "Passed", "Slowest", "Memory"] { th { (title) } } }
                        (table.0)
                    }
                    (table.1)
                    h2 { "Cases" }
                    div.grid { (grid.0) }
                    (grid.1) (charts::legend())
                    @if self.cases_per_column > 1 {
                        p.note { "A column shows the worst of " (self.cases_per_column) " cases." }
                    }
                    (self.times(results, &names))
                    @if !failed.is_empty() { h2 { "Failures" } (failures) }
                    svg width="0" height="0" { defs { (PreEscaped(pictures.definitions)) } }
                }
            }
        }
    }

    fn times(&self, results: &Results, names: &[String]) -> Markup {
        let limit = |row: &Summary| row.solution.program().map(|program| program.time_limit);
        let bar = |time: Duration, top: Duration, mark, name: &str| Bar {
            share: time.div_duration_f64(top.max(Duration::from_nanos(1))),
            mark,
            title: format!("{}: {}", escape::truncate(name, 80), style::time(time)),
        };
        if let ([summary], [row]) = (&results.rows[..], &self.rows[..]) {
            let top = limit(summary).or(summary.slowest.map(|(time, _)| time)).unwrap_or_default();
            let columns = row.times.iter().zip(&row.marks).zip(names);
            let bars: Vec<_> =
                columns.map(|((&time, &mark), name)| bar(time, top, mark, name)).collect();
            return html! { h2 { "Time of each case" } (charts::plot(&bars, Some(top), limit(summary).is_some())) };
        }
        let slowest = |summary: &Summary| {
            let mark =
                summary.first_failure.as_ref().map_or(Mark::Pass, |(_, it)| Mark::of(&it.verdict));
            Some(bar(summary.slowest?.0, limit(summary)?, mark, &summary.solution.display_name()))
        };
        let bars: Vec<_> = results.rows.iter().filter_map(slowest).take(2 * COLUMNS).collect();
        html! { h2 { "Slowest case of each solution, against its limit" } (charts::plot(&bars, None, true)) }
    }

    fn failures(&self, failed: &[(&Summary, &Row)], pictures: &mut Pictures) -> Markup {
        let (mut budget, mut lists) = (TEXTS, vec![Vec::new(); failed.len()]);
        // Every solution's smallest comes before any second one, while there is room.
        'full: for rank in 0..self.failures_per_row {
            for (list, (summary, row)) in lists.iter_mut().zip(failed) {
                let is_open = rank == 0 && failed.len() <= 3;
                let item = match (summary.solution.build_error(), row.failures.get(rank)) {
                    (Some(error), _) if rank == 0 => html! { pre { (error) } },
                    (_, Some(failure)) => failure.markup(pictures, is_open),
                    _ => continue,
                };
                let heading = html! { @if rank == 0 { h3 { (summary.solution.display_name()) } (advice(summary)) } };
                let Some(item) = budget.fit(html! { (heading) (item) }) else { break 'full };
                list.push(item);
            }
        }
        let shown = lists.iter().take_while(|list| !list.is_empty()).count();
        html! {
            @for (list, (summary, _)) in lists.iter().zip(failed).take(shown) {
                @for item in list { (item) }
                @if summary.failed > list.len() {
                    p.note { "And " (count(summary.failed - list.len(), "larger failure")) "." }
                }
            }
            @if shown < failed.len() { p.note { "There is no room for " (failed.len() - shown) " more." } }
        }
    }
}

fn advice(row: &Summary) -> Markup {
    let advice = failure::advice(row).unwrap_or_default();
    html! { @for line in strip_colors(&advice).lines() { div { (line) } } }
}

fn table_row(row: &Summary) -> Markup {
    let class = match &row.first_failure {
        Some((_, outcome)) => Mark::of(&outcome.verdict).class(),
        None if row.verdict() == "pass" => "good",
        None => "other",
    };
    html! { tr {
        td {
            (row.solution.display_name())
            @if let Some(why) = summary::failure_reason(row) { small { (why) } }
            @if let Some(mistake) = row.likely_mistake { small { "likely mistake: " (mistake.description) } }
        }
        td.(class) { (failure::verdict_name_to_label(row.verdict())) }
        td { (row.passed) "/" (row.total()) }
        td { @if let Some((time, _)) = row.slowest { (style::time(time)) } }
        td { @if let Some((peak, _)) = row.peak_memory { (style::megabytes(peak)) } }
    } }
}

impl Reporter for Html<'_> {
    fn case(&mut self, _: &mut Console, _: &Solution, case: Case, outcome: &Outcome) -> Result<()> {
        let Row { cases, marks, times, failures } = &mut self.row;
        let column = *cases / self.cases_per_column;
        *cases += 1;
        marks.resize(column + 1, Mark::Pass);
        times.resize(column + 1, Duration::ZERO);
        marks[column] = marks[column].max(Mark::of(&outcome.verdict));
        times[column] =
            times[column].max(outcome.run.as_ref().map_or(outcome.time, |run| run.usage.time()));
        let rank = failures.partition_point(|other| other.size <= Failure::size_of(outcome));
        if outcome.verdict.is_failure() && rank < self.failures_per_row {
            failures.insert(rank, Failure::new(case, outcome));
            failures.truncate(self.failures_per_row);
        }
        Ok(())
    }

    fn row(&mut self, _: &mut Console, _: &Summary) -> Result<()> {
        self.rows.push(std::mem::take(&mut self.row));
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        // The destination may be standard output itself.
        out.show();
        let page = self.page(results);
        self.destination.finish(|file| file.write_all(page.0.as_bytes()))
    }
}
